#!/usr/bin/env bash
# Saves what format 2 has added, after all that job.sh saves.
while ask input --id name "Name?" && ! ask input --id disk "Disk?"; do :; done
ask step --once --key inputs keyed -- sh -c 'touch keyed; echo keyed'
ask step plan -- echo "1 to add"
ask confirm --id go "Apply?" && echo applied
exit 1
