#!/usr/bin/env -S ask run bash
# Plan, review and apply, in a way that is safe to resume. The "infrastructure" is the files in
# ./plan-demo/live, and ./plan-demo/wanted lists those that should exist. The apply fails for as
# long as there is a file called ./api-is-down.
# shellcheck shell=bash disable=SC2016  # The inner shells expand their own variables.
set -euo pipefail
mkdir -p plan-demo/live
cd plan-demo
[ -e wanted ] || printf '%s\n' database web >wanted

# The plan has no --once, so every attempt makes it anew from how things are now.
ask step plan -- sh -c '
    ls live >existing
    { grep -vxFf existing wanted | sed "s/^/add /"; grep -vxFf wanted existing | sed "s/^/destroy /"; } >plan'
[ -s plan ] || { echo "Nothing to do."; exit; }

# The yes is tied to the plan's content. A resume with the same plan does not ask again, and one
# with another plan does.
ask confirm --id apply "Apply this plan?" --detail "$(cat plan)" --key-file plan || exit

ask step apply -- sh -ec '
    [ ! -e ../api-is-down ] || { echo "the API is not reachable" >&2; exit 1; }
    while read -r action name; do
        if [ "$action" = add ]; then touch "live/$name"; else rm "live/$name"; fi
    done <plan'
echo "Applied."
