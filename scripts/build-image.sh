#!/bin/sh
# The image's build steps: from a copy of the sources in the working directory, puts what the server needs into a folder.
# They are a script so that CI can run them without a container engine.
set -eu
target=$1

npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
node scripts/prepare.js --no-install
npm prune --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
mkdir -p "$target"
mv dist guides node_modules package.json LICENSE "$target"
