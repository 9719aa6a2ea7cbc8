#!/usr/bin/env -S ask run bash
# A runbook: it restarts the hosts in ./hosts one by one, each after a yes, between two manual steps.
# It only pretends, and notes what it does in ./restarts.log. After `touch web02.down`, that host
# fails. Delete that file, edit ./hosts if you like, and start it again: no host that has been
# restarted is asked about or restarted again.
# Afterwards, ask log --full is the record.
# shellcheck shell=bash
set -euo pipefail
eval "$(ask init bash)"

restart() {
    echo "Draining $1"
    [[ ! -e $1.down ]] || { echo "$1 does not answer." >&2 && return 1; }
    echo "$1" >>restarts.log
}

[[ -e hosts ]] || printf '%s\n' web01 web02 web03 >hosts

change=$(ask input --id change "Which change request is this for?" --required)

# With a key, a yes or a step depends only on that, and not on which hosts the list has.
ask confirm --id silenced "Have you silenced the alerts?" --key "$change" \
    --detail "In the monitoring system, silence the web tier for two hours, and name $change."

while read -r host <&3; do
    [[ -z $host ]] || ask spin --once --key "$change" --confirm "Restart $host?" "$host" -- restart "$host"
done 3< <(awk '!seen[$0]++' hosts)

ask confirm --id alerts-on "Have you turned the alerts on again?" --key "$change"
