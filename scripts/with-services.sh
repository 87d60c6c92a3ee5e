#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL with pgvector and a Redis, named by TEST_DATABASE_URL and TEST_REDIS_URL:
#   scripts/with-services.sh npm test
# Without a command, it prints the two settings and keeps the servers up until interrupted.
set -euo pipefail
source "$(dirname "$0")/conda.sh"

bin=$(conda_prefix services postgresql pgvector redis-server)/bin
data=$(mktemp -d /tmp/throughline-services.XXXXXX)

# PostgreSQL refuses to run as root.
as_postgres() {
  if ((EUID == 0)); then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

free_port() {
  node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${s.address().port}`); s.close(); })'
}

stop() {
  [[ -z ${redis_pid-} ]] || { kill "$redis_pid" 2>/dev/null && wait "$redis_pid"; } || true
  [[ ! -f $data/postgres/postmaster.pid ]] || as_postgres "$bin/pg_ctl" stop -s -D "$data/postgres" -m immediate || true
  rm -rf "$data"
}

start_postgres() {
  local port
  port=$(free_port)
  ((EUID != 0)) || chown nobody "$data"
  # The embedded database sorts by byte. Most servers sort by language, so this one does, to catch SQL that assumes either.
  as_postgres "$bin/initdb" -D "$data/postgres" -U postgres --auth=trust --no-sync \
    --encoding=UTF8 --locale=C --locale-provider=icu --icu-locale=en >/dev/null
  as_postgres "$bin/pg_ctl" start -s -D "$data/postgres" -l "$data/postgres.log" \
    -o "-h 127.0.0.1 -p $port -k $data -c fsync=${FSYNC:-off} -c max_connections=200" || { cat "$data/postgres.log" >&2 && false; }
  export TEST_DATABASE_URL=postgres://postgres@127.0.0.1:$port/postgres
}

start_redis() {
  local port
  port=$(free_port)
  "$bin/redis-server" --bind 127.0.0.1 --port "$port" --dir "$data" --save '' >"$data/redis.log" &
  redis_pid=$!
  export TEST_REDIS_URL=redis://127.0.0.1:$port
  for _ in {1..100}; do
    "$bin/redis-cli" -p "$port" ping &>/dev/null && return
    sleep 0.1
  done
  cat "$data/redis.log" >&2 && false
}

trap stop EXIT
start_postgres
start_redis
if (($# > 0)); then
  "$@"
else
  printf 'export TEST_DATABASE_URL=%s\nexport TEST_REDIS_URL=%s\n' "$TEST_DATABASE_URL" "$TEST_REDIS_URL"
  wait
fi
