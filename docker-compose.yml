# Throughline with PostgreSQL and Redis. docs/deploying.md says what to put in .env; no secret has a default.
name: throughline

services:
  app:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 40s
    # For a proxy on this host, which adds TLS.
    ports: ['127.0.0.1:4600:4600']
    # Any other setting can be added there.
    env_file: [{ path: .env, required: false }]
    environment:
      DATABASE_URL: postgres://throughline:${POSTGRES_PASSWORD:?Set it in .env, to the output of "openssl rand -hex 32"}@postgres/throughline
      REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env, to the output of "openssl rand -hex 32"}@redis
      THROUGHLINE_SECRET: ${THROUGHLINE_SECRET:?Set it in .env, to the output of "openssl rand -hex 32"}
      THROUGHLINE_PUBLIC_URL: ${THROUGHLINE_PUBLIC_URL:?Set it in .env, to the address that people will use}
    volumes: [app:/data]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: throughline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      # Over TCP, which the temporary server of a first start does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=throughline]
      interval: 5s
      retries: 20

  # It only carries what PostgreSQL also has, so it keeps nothing on disk.
  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --save, '', --requirepass, '${REDIS_PASSWORD:?}']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 20

volumes:
  app:
  postgres:
