#!/usr/bin/env bash
# The run "hosts" in v2-parked was made from this script, with the hosts a, b and c.
for host in $(cat hosts); do
    ask step --once --key "$host" restart -- sh -c 'echo "$0" >>restarted' "$host" </dev/null
done
exit 1
