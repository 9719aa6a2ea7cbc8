#!/usr/bin/env -S ask run bash
# A release whose upload fails the first time. Start it again, and it repeats neither a question
# nor a finished step. It works in ./release-demo.
# shellcheck shell=bash
set -euo pipefail
mkdir -p release-demo
cd release-demo

version=$(ask input --id version "Which version?" --pattern '[0-9]+\.[0-9]+\.[0-9]+' \
    --error "Write it as 1.2.3" --default 1.0.0)
channel=$(ask select --id channel "Which channel?" beta stable --default beta)

# shellcheck disable=SC2016  # The inner shell expands $1.
archive=$(ask step --once build -- sh -c 'echo "$1" >>builds.log; echo "app-$1.tar"' sh "$version")
ask step --once test -- echo "12 tests passed"

ask confirm --id publish "Publish $archive to $channel?" --default yes || exit
ask step --once upload -- sh -c 'test -e network-is-up || { touch network-is-up; echo "connection reset" >&2; exit 1; }'
ask toast --level success "Published $archive to $channel"
