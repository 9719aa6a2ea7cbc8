#!/usr/bin/env -S ask run bash
# An installer with menus, a Back key, downloads and a summary. It only pretends to download, and
# writes to ./app-demo. After `touch disk-is-full` it fails at the last step. Delete that file and
# start it again, and it resumes there.
# shellcheck shell=bash
set -euo pipefail
eval "$(ask init bash)"

edition=standard plugins=search port=8080

edition_page() {
    answer=$(ask select --id edition "Which edition?" --initial "$edition" --separator : \
        "minimal:Minimal:Only the server" "standard:Standard:With the web interface") && edition=$answer
}

plugins_page() {
    local name ticked=()
    for name in $plugins; do ticked+=(--initial "$name"); done
    answer=$(ask select --id plugins "Which plugins?" --multi --cancel-label Back \
        ${ticked[@]+"${ticked[@]}"} search metrics backup) && plugins=$answer
}

port_page() {
    answer=$(ask input --id port "Which port?" --integer --min 1 --max 65535 \
        --initial "$port" --cancel-label Back) && port=$answer
}

summary_page() {
    ask confirm --id go "Install now?" --yes-label Install --no-label Quit --initial yes --cancel-label Back \
        --detail "Edition: $edition"$'\n'"Plugins: ${plugins//$'\n'/, }"$'\n'"Port:    $port"
}

download() {
    for part in {1..20}; do
        echo "$1, part $part"
        sleep 0.02
    done | ask progress "Downloading $1" --total 20 >"app-demo/$1"
}

configure() {
    echo "Writing the settings"
    [[ ! -e disk-is-full ]] || { echo "The disk is full." >&2 && return 1; }
    echo "port = $1" >app-demo/settings
}

ask note "This installs the demo application." --title Welcome

# Esc is exit 4. It goes back one page, and leaves the installer from the first.
pages=(edition_page plugins_page port_page summary_page) page=0
while ((page < ${#pages[@]})); do
    status=0
    "${pages[page]}" || status=$?
    case $status:$page in
        0:*) page=$((page + 1)) ;;
        4:[1-9]) page=$((page - 1)) ;;
        *) exit "$status" ;;
    esac
done

mkdir -p app-demo
for package in "$edition" $plugins; do
    ask step --once "download $package" -- download "$package"
done
ask spin --once "Configuring" -- configure "$port"
ask note "The $edition edition will listen on port $port." --title Installed
