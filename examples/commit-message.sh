#!/usr/bin/env bash
# Prints a conventional commit message: message=$(commit-message.sh) && git commit -m "$message"
set -euo pipefail

type=$(ask select --id type "What kind of change?" --separator : --default fix \
    "fix::Mends a fault" "feat::Adds something" "docs::Only documentation" "refactor::Changes no behaviour")
scope=$(ask input --id scope "In which part?" --placeholder "optional" --pattern '[a-z-]*' --default "")
summary=$(ask input --id summary "In one line?" --pattern '.{1,60}' --error "Write 1 to 60 characters")
body=$(ask input --id body "Why?" --multiline --default "")

printf '%s%s: %s\n' "$type" "${scope:+($scope)}" "$summary"
if [[ $body ]]; then printf '\n%s\n' "$body"; fi
