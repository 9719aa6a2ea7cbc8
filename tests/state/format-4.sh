#!/usr/bin/env bash
# Saves what format 4 has added, after all that job.sh saves. Its second attempt had another REGION,
# which was accepted, and the upload was marked as done by hand.
set -e
mkdir -p a b
for folder in a b; do
    (cd "$folder" && ask step --once build -- touch built </dev/null)
done
ask step --once backup -- sh -c 'touch saved' "$$" </dev/null
echo "$(date +%T) 1 to add in $REGION"
ask confirm --id go "Apply?"
ask step --once upload -- false </dev/null
echo uploaded
exit 1
