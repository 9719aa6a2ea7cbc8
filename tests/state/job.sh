#!/usr/bin/env bash
# Saves something of every kind. The folders beside it hold what each format version made of it,
# and must never change.
ask select --id env "Where?" staging production
ask select --id extras "Extras?" --multi a b $'caf\xe9'
ask input --id host "Host?"
ask input --id host "Host?"
ask form - <<<'[{"id": "name", "question": "Name?"}]'
ask step --once build -- sh -c 'ask confirm -q --id build Build? --phrase build && touch built && echo built'
ask toast --level warn "Half-way"
ask step --max-failures 1 flaky -- false
echo data | ask run --name inner ask gate --id gate "Pass it on?" -- cat
ask confirm --id merge "Merge?" --feedback
ask input --id again "Not cached?" --no-cache --default x >/dev/null
ask select --id when "When?" now later
