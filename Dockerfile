FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN sh scripts/build-image.sh /app

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4600 THROUGHLINE_DATA_DIR=/data
COPY --from=build /app /app
RUN ln -s /app/dist/main.js /usr/local/bin/throughline && install -d -o node -g node -m 700 /data
USER node
VOLUME /data
EXPOSE 4600
HEALTHCHECK --interval=15s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/health/ready`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["throughline"]
CMD ["serve", "--no-secrets"]
