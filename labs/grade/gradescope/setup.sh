#!/usr/bin/env bash
# Gradescope runs this once, with a network, as it builds the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source/fruitninjas"
export HOME=${HOME:-$root} GOTOOLCHAIN=local GOFLAGS=-buildvcs=false GOWORK=off CGO_ENABLED=0

# This fails if Go is missing, or older than go.mod asks for.
if ! go list -m >/dev/null 2>&1; then
	command -v curl >/dev/null || { apt-get update && apt-get install -y curl ca-certificates; }
	version=$(awk '$1 == "go" { print $2 }' go.mod | tr -d '\r')
	arch=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
	url=https://dl.google.com/go/go$version.linux-$arch.tar.gz
	curl -fsSL --retry 3 -o "$root/go.tar.gz" "$url"
	echo "$(curl -fsSL --retry 3 "$url.sha256")  $root/go.tar.gz" | sha256sum -c -
	tar -xzf "$root/go.tar.gz" -C "$root"
	rm "$root/go.tar.gz"
	export PATH=$root/go/bin:$PATH
fi

go build -o ../autograder ./labs/grade/internal/autograder
../autograder ../rubric.toml

# run_autograder starts with another environment, and must find the same Go and caches.
printf 'export PATH=%q GOCACHE=%q GOMODCACHE=%q\n' "$PATH" "$(go env GOCACHE)" "$(go env GOMODCACHE)" >../go.env
