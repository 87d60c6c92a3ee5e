#!/usr/bin/env bash
# Runs the named benchmarks, or all that have a target: on the embedded database, then on DATABASE_URL's server, or else
# on a throwaway one. See docs/performance.md.
set -euo pipefail
cd "$(dirname "$0")"

if [[ -z ${DATABASE_URL:=${TEST_DATABASE_URL-}} ]]; then FSYNC=on exec bash ../scripts/with-services.sh bash run.sh "$@"; fi
(($# > 0)) || set -- start cards maps knowledge load

status=0
for name in "$@"; do
  # Many writers at once are what PostgreSQL is for.
  [[ $name == load ]] || env -u DATABASE_URL node "$name.js" || status=1
  env DATABASE_URL="$DATABASE_URL" node "$name.js" || status=1
done
exit "$status"
