#!/usr/bin/env bash
# Runs the main job outside the checkout: from the release archive, and from a new module that requires
# the committed one by a local git URL. Each runs with no HOME, no network and a read-only disk.
# Needs Linux, and the right to make namespaces.
set -euo pipefail
repository=$PWD
dir=$(mktemp -d)
trap 'chmod -R u+w "$dir"; rm -rf "$dir"' EXIT
cd "$dir"

bare() {
	unshare --map-root-user --mount --net sh -ec '
		for disk in / "$(stat --format=%m .)"; do mount -o remount,bind,ro "$disk"; done
		if touch written 2>/dev/null; then echo "the disk can be written"; fi
		exec env -i "$@"' - "$@" 2>&1
}
want() { [ "$2" = "$1" ] || { echo "want: $1"; echo "got: $2"; exit 1; }; }

tar xzf "$repository"/dist/sentizoo-*.tar.gz --strip-components=1
want negative "$(bare ./sentizoo predict --text "Stopped working after a week." | awk 'END {print $1}')"
SENTIZOO_CACHE='' ./sentizoo train ngrams --data examples/reviews.csv --out model 2>/dev/null
want positive "$(bare ./sentizoo predict --model model --text "Excellent, I love it." | awk 'END {print $1}')"

mkdir program
cd program
cat >main.go <<'GO'
package main

import (
	"context"
	"fmt"

	"github.com/sentizoo/sentizoo/zoo"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
)

func main() {
	m, err := zoo.Load(context.Background(), "reviews-en")
	if err != nil {
		panic(err)
	}
	predictions, err := m.Predict(context.Background(), []string{"Stopped working after a week."})
	fmt.Println(predictions[0].Label, err)
}
GO
export GOPRIVATE=github.com/sentizoo GOFLAGS=-mod=mod GOEXPERIMENT=''
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$repository.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/sentizoo/sentizoo
go mod init example.com/program 2>/dev/null
go get "github.com/sentizoo/sentizoo/zoo@$(git -C "$repository" rev-parse HEAD)" 2>/dev/null
for cgo in 0 1; do
	CGO_ENABLED=$cgo go build -o program .
	want "negative <nil>" "$(bare ./program)"
done
echo ok
