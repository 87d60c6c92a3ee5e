#!/usr/bin/env bash
# All that can be checked of the containers without an engine: the compose file, and the image's build steps and health check.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

compose=("$(conda_prefix compose docker-compose)/bin/docker-compose" --env-file /dev/null config --quiet)
secrets=(POSTGRES_PASSWORD=a REDIS_PASSWORD=b THROUGHLINE_SECRET=c THROUGHLINE_PUBLIC_URL=https://example.com)
env "${secrets[@]}" "${compose[@]}"
for secret in "${secrets[@]}"; do
  if env "${secrets[@]}" "${secret%=*}=" "${compose[@]}" 2>/dev/null; then echo "${secret%=*} has a default." >&2 && exit 1; fi
done

scratch=$(mktemp -d)
trap '[[ -z ${server-} ]] || { kill "$server" && wait "$server"; } || true; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
mkdir "$scratch/source" "$scratch/data"
sed -n 's/^!//p' .dockerignore | xargs cp -r -t "$scratch/source"
(cd "$scratch/source" && umask 022 && sh scripts/build-image.sh "$scratch/app")

# As in the image, the server's user owns the data and not the code.
run=(env PORT=0 THROUGHLINE_EMBEDDINGS=off "THROUGHLINE_DATA_DIR=$scratch/data")
if ((EUID == 0)); then
  chown nobody "$scratch/data"
  cp "$(command -v node)" "$scratch/node"
  run=(setpriv --reuid nobody --regid nogroup --clear-groups "${run[@]}" "$scratch/node")
fi
"${run[@]}" "$scratch/app/dist/main.js" serve --no-secrets >"$scratch/log" 2>&1 &
server=$!
until grep -q 'key create' "$scratch/log"; do
  kill -0 "$server" || { cat "$scratch/log" >&2 && exit 1; }
  sleep 0.5
done
if grep -E 'tl_|/join#' "$scratch/log"; then echo 'The first start printed a secret.' >&2 && exit 1; fi

health_check=$(sed -n 's/^  CMD //p' Dockerfile)
PORT=$(sed -n 's/.*listening on .*://p' "$scratch/log") node -e "$(node -p "$health_check[2]")"
"${run[@]}" "$scratch/app/dist/main.js" doctor >/dev/null
echo "The image's build steps give a server of $(du -sh "$scratch/app" | cut -f1) that passes its health check."
