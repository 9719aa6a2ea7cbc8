#!/usr/bin/env bash
# An installer with a dozen settings. It writes ./server.conf. To run it unattended elsewhere:
#   ask export >answers.json
#   ASK_ANSWER_PASSWORD=… ask run --headless --answers answers.json ./install-server.sh
[ -n "${ASK_RUN-}" ] || [ ! -f "$0" ] || exec ask run bash "$0" "$@"
set -euo pipefail

number=(--pattern '[1-9][0-9]{0,4}' --error "Write a number")
host=$(ask input --id host "Host name?" --pattern '[a-z0-9.-]+' --default localhost)
port=$(ask input --id port "Port?" "${number[@]}" --default 8443)
data=$(ask input --id data "Data folder?" --path --required --default /var/lib/server)
user=$(ask input --id user "Run as which user?" --required --default server)
workers=$(ask input --id workers "How many workers?" "${number[@]}" --default 4)
# A setting is a select, since ASK_YES would say yes to a confirm.
tls=$(ask select --id tls "Certificates?" acme self-signed none --recommended acme --default self-signed)
telemetry=$(ask select --id telemetry "Send usage statistics?" off on --default off)
log=$(ask select --id log "Log level?" error warn info debug --default info)
modules=$(ask select --id modules "Which modules?" --multi --min 1 web api metrics --default web)
backup=$(ask select --id backup "Back up how often?" daily weekly never --other --default daily)
admin=$(ask input --id admin "Administrator's name?" --required --default admin)
password=$(ask input --id password "Administrator's password?" --secret --twice \
    --pattern '.{8,}' --error "Use 8 characters or more")

settings="listen = $host:$port
data = $data
user = $user
workers = $workers
tls = $tls
telemetry = $telemetry
log = $log
modules = ${modules//$'\n'/ }
backup = $backup
admin = $admin"
ask confirm --id install "Install with these settings?" --detail "$settings" || exit

umask 077
printf '%s\npassword = %s\n' "$settings" "$password" >server.conf
echo "Wrote server.conf."
