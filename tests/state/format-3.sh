#!/usr/bin/env bash
# Saves what format 3 has added, after all that job.sh saves.
ask input --id none "No answer?" --pattern x --default y
ask form - <<<'[{"id": "db", "question": "Db?"}, {"id": "port", "question": "Port?", "when": {"db": "pg"}}]'
for host in a b; do
    echo "$host"
    ask input --id name "Name?"
    ask step --once --retry --delay 1ms --key "$host" restart -- sh -c 'test -e tried || ! touch tried' </dev/null
done
echo "1 to add in $REGION"
ask confirm --id go "Apply?" && ask step --once apply -- sh -c 'touch applied; echo applied' </dev/null
exit 1
