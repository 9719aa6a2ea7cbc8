#!/usr/bin/env -S ask run bash
# Three questions before a deployment. It only pretends, and without a terminal it takes the
# defaults. To see it fail, `touch cluster-is-down`. Delete that file and start it again: it offers
# to resume, and asks nothing twice.
# shellcheck shell=bash
set -euo pipefail

env=$(ask select --id env "Deploy where?" staging production --default staging)
tag=$(ask input --id tag "Which tag?" --default latest)

# Only staging goes ahead when nobody answers.
if [[ $env == staging ]]; then default=yes; else default=no; fi
ask confirm --id go "Deploy $tag to $env?" --timeout 2m --default "$default" || exit

if [[ -e cluster-is-down ]]; then
    echo "The cluster did not answer." >&2
    exit 1
fi
echo "Deployed $tag to $env."
