#!/bin/sh
# Usage: install.sh BINARY PREFIX. Installs proviso, and its completions where shells look for them.
set -eu
binary=$1 prefix=$2

mkdir -p "$prefix/bin"
install -m 755 "$binary" "$prefix/bin/proviso"

# A script is made in full before it takes the place of an earlier one.
draft=$(mktemp)
trap 'rm -f "$draft"' EXIT
completions() {
  "$binary" completion "$1" >"$draft" && mkdir -p "$(dirname "$2")" && install -m 644 "$draft" "$2" ||
    echo "proviso is installed, but without completions for $1" >&2
}
completions bash "$prefix/share/bash-completion/completions/proviso"
completions zsh "$prefix/share/zsh/site-functions/_proviso"
completions fish "$prefix/share/fish/vendor_completions.d/proviso.fish"
