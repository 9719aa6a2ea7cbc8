#!/usr/bin/env -S ask run bash
# Goes through the *.bak files under a folder, and deletes those that you choose. Stop half-way
# with Esc or Ctrl-C: a resume does not ask again about the files that you kept.
# shellcheck shell=bash
set -euo pipefail

# The prompt uses the terminal, so the loop keeps its stdin. The file's name is in the question,
# so each answer stays with its file when the list shrinks.
find "${1:?usage: clean-up.sh FOLDER}" -type f -name '*.bak' -print0 | sort -z |
    while IFS= read -r -d '' file; do
        action=$(ask select --id action --default keep -- "What about $file?" keep delete)
        if [[ $action == delete ]]; then rm -- "$file"; fi
    done
