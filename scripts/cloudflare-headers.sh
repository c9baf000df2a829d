#!/bin/sh
# Prints the _headers file for the built site in the folder $1.
# Each asset is named, since a rule for /assets/* would have a 404 there cached for ever too.
set -eu
cd "$1"

printf '/*\n  X-Content-Type-Options: nosniff\n'
# Cloudflare takes 100 rules. Past those, the smallest files are checked on each use, as pages are.
# shellcheck disable=SC2012 # the bundler chose these names
ls -S assets | head -n 99 | while read -r name; do
  printf '\n/assets/%s\n  Cache-Control: public, max-age=31536000, immutable\n' "$name"
done
