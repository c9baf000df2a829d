#!/bin/sh
# Usage: lint-workflows.sh ACTIONLINT. Checks our own GitHub workflows, and those that the manual shows.
set -eu
actionlint=$1
shown=$(mktemp -d)
trap 'rm -rf "$shown"' EXIT

# A workflow is a fenced block that opens with its name.
awk -v to="$shown" '
  /^```/ { file = ""; opening = ($0 == "```yaml"); next }
  opening && /^name:/ { file = to "/line-" NR ".yml" }
  { opening = 0 }
  file { print > file }
' chapters/reference/ci.md
"$actionlint" .github/workflows/*.yml "$shown"/*.yml
