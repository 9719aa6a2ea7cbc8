# The run in v2-adopted was made from this script, under --adopt. It failed at the last question.
set -e
whiptail --title Disk --yesno "Erase it?" 8 40
read -rp "Host: " host && echo "$host"
ask file "Script?" --glob '*.sh'
printf 'name,size\nweb,1\ndb,2\n' | ask select --id server "Server?" --table --field name
