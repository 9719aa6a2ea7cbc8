# Shows ask what the script prints to /dev/tty, which may be the question of its next `read`.
# shellcheck disable=SC2059,SC2154,SC2317 # The script calls these, and ask run sets __ask_program.

echo() { if [[ -t 1 && /dev/fd/1 -ef /dev/tty ]]; then __ask_print echo "$@"; else builtin echo "$@"; fi; }
printf() { if [[ -t 1 && /dev/fd/1 -ef /dev/tty ]]; then __ask_print printf "$@"; else builtin printf "$@"; fi; }

__ask_print() {
    builtin "$@" 2>/dev/null | "$__ask_program" __printed || :
    builtin "$@"
}
