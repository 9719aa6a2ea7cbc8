#!/usr/bin/env bash
# Stops at an approval that nobody has given yet, after an answer and a finished step.
set -e
ask input --id env "Where?"
ask step --once plan -- sh -c 'touch planned; echo "1 to add"'
ask confirm --id go "Apply?"
echo applied
