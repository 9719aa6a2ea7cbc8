#!/usr/bin/env bash
# A project set-up wizard on one form. It makes a folder in the current one.
# shellcheck disable=SC2154  # The form sets the ask_ variables.
set -euo pipefail

# In two moves: `eval "$(ask …)"` would hide the exit code.
answers=$(ask form "$(dirname "$0")/setup.json" --shell)
eval "$answers"

mkdir "$ask_name"
{
    echo "database = $ask_db"
    if [[ $ask_db == postgres ]]; then echo "port = $ask_port"; fi
    echo "extras = ${ask_extras//$'\n'/, }"
} >"$ask_name/settings.ini"
if [[ $ask_readme == true ]]; then echo "# $ask_name" >"$ask_name/README.md"; fi
echo "Made $ask_name/."
