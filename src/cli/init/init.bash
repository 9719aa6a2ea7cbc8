# Lets the command of `ask step` and `ask spin` be a shell function.
__ask_level=$BASH_SUBSHELL __ask_errexit=${-//[^e]/}
ask() {
    local __ask_word __ask_previous=
    # Bash turns set -e off inside $(...), so what the script itself had last is remembered.
    if ((BASH_SUBSHELL == __ask_level)); then __ask_errexit=${-//[^e]/}; fi
    if [[ ${1-} == step || ${1-} == spin ]]; then
        for __ask_word; do
            if [[ $__ask_previous == -- ]]; then
                if [[ $__ask_word == ask ]] || ! declare -F -- "$__ask_word" >/dev/null; then break; fi
                __ask_binary "$1" --shell-function <(__ask_describe "$__ask_word" "$-$__ask_errexit") "${@:2}"
                return
            fi
            __ask_previous=$__ask_word
        done
    fi
    __ask_binary "$@"
}

# In bash 3.2, a failed `command` ends a script under set -e even in a condition.
__ask_binary() { if ((BASH_VERSINFO[0] >= 4)); then command ask "$@"; else env ask "$@"; fi; }

# Prints the shell, $0, the function, all functions, and code that restores the rest of the script's
# state. Each ends in NUL.
__ask_describe() {
    set +euxv
    trap - ERR DEBUG RETURN
    local __ask_name
    printf '%s\0' "$BASH" "$0"
    declare -f -- "$1"
    printf '\0'
    while IFS= builtin read -r __ask_name; do
        declare -f -- "$__ask_name"
        printf '\0'
    done < <(compgen -A function)
    shopt -p
    declare -p __ask_errexit
    echo '__ask_level=0'
    declare -p IFS 2>/dev/null
    local IFS=$'\n'
    shopt -u nocasematch
    for __ask_name in $(compgen -v); do
        case $__ask_name in
            # The shell and the step set these themselves.
            __ask_* | _ | IFS | BASH | BASHOPTS | BASHPID | SHELLOPTS | SHLVL | FUNCNAME) ;;
            BASH_ALIASES | BASH_ARG[CV] | BASH_ARGV0 | BASH_CMDS | BASH_COMMAND | BASH_EXECUTION_STRING) ;;
            BASH_LINENO | BASH_MONOSECONDS | BASH_REMATCH | BASH_SOURCE | BASH_SUBSHELL | BASH_TRAPSIG) ;;
            BASH_VERSINFO | BASH_VERSION | BASH_XTRACEFD) ;;
            EUID | UID | PPID | GROUPS | DIRSTACK | HISTCMD | LINENO | PIPESTATUS) ;;
            RANDOM | SRANDOM | EPOCHSECONDS | EPOCHREALTIME | SECONDS) ;;
            ASK_RUN | ASK_WATCHERS | ASK_SECRET_GUARDS | PAGER | GIT_PAGER) ;;
            *) declare -p -- "$__ask_name" ;;
        esac
    done
    shopt -po pipefail posix
    printf 'set -h%s\n\0' "${2//[^aefuxCET]/}"
}
