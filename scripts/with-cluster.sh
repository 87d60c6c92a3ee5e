#!/usr/bin/env bash
# Runs a command against two instances behind a round-robin nginx, named by THROUGHLINE_URL and THROUGHLINE_KEY:
#   scripts/with-cluster.sh node --test checks/
# The instances start together on a throwaway PostgreSQL and Redis, and everything stays on loopback.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)

(($# > 0)) || { echo "Usage: $0 COMMAND [ARGUMENT...]" >&2 && exit 2; }
nginx=$(PATH=$PATH:/usr/sbin command -v nginx) || { echo 'nginx is needed. On Debian: apt-get install nginx-light' >&2 && exit 1; }
[[ -n ${IN_CLUSTER_SERVICES-} ]] || IN_CLUSTER_SERVICES=1 exec bash "$scripts/with-services.sh" bash "$0" "$@"

node "$scripts/prepare.js"
scratch=$(mktemp -d /tmp/throughline-cluster.XXXXXX)
pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

read -r proxy first second key < <(node -e '
  const servers = [0, 1, 2].map(() => net.createServer().listen(0, "127.0.0.1"));
  Promise.all(servers.map((server) => events.once(server, "listening"))).then(() => {
    console.log(servers.map((server) => server.address().port).join(" "), crypto.randomUUID());
    servers.forEach((server) => server.close());
  });')
url=http://127.0.0.1:$proxy

for port in "$first" "$second"; do
  env HOST=127.0.0.1 PORT="$port" DATABASE_URL="$TEST_DATABASE_URL" REDIS_URL="$TEST_REDIS_URL" \
    THROUGHLINE_DATA_DIR="$scratch/$port" THROUGHLINE_PUBLIC_URL="$url" THROUGHLINE_OWNER_KEY="$key" \
    THROUGHLINE_SECRET="$key" THROUGHLINE_RATE_LIMIT=0 THROUGHLINE_EMBEDDINGS=off \
    node "$scripts/../dist/main.js" serve --no-secrets >"$scratch/$port.log" &
  pids+=($!)
done
for port in "$first" "$second"; do
  until grep -q listening "$scratch/$port.log"; do
    for pid in "${pids[@]}"; do kill -0 "$pid"; done
    sleep 0.2
  done
done

sed -e "s/@PROXY@/$proxy/" -e "s/@FIRST@/$first/" -e "s/@SECOND@/$second/" "$scripts/cluster.nginx.conf" >"$scratch/nginx.conf"
"$nginx" -p "$scratch" -c nginx.conf -e stderr &
pids+=($!)
until (: <>"/dev/tcp/127.0.0.1/$proxy") 2>/dev/null; do
  kill -0 "${pids[2]}"
  sleep 0.1
done

status=0
THROUGHLINE_URL=$url THROUGHLINE_KEY=$key "$@" || status=$?
echo 'Requests served by each instance:' >&2
sort "$scratch/upstreams.log" | uniq -c >&2
exit "$status"
