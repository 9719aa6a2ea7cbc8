# Lets the command of `ask step` and `ask spin` be a shell function.
ask() {
    local __ask_word __ask_previous=
    if [[ ${1-} == step || ${1-} == spin ]]; then
        for __ask_word; do
            if [[ $__ask_previous == -- ]]; then
                if [[ $__ask_word == ask ]] || ! declare -F -- "$__ask_word" >/dev/null; then break; fi
                command ask "$1" --shell-function <(__ask_describe "$__ask_word" "$-") "${@:2}"
                return
            fi
            __ask_previous=$__ask_word
        done
    fi
    command ask "$@"
}

# Prints the shell, $0, the function, and code that restores the script's state. Each ends in NUL.
__ask_describe() {
    set +euxv
    trap - ERR DEBUG RETURN
    printf '%s\0' "$BASH" "$0"
    declare -f -- "$1"
    printf '\0'
    shopt -p
    declare -f
    declare -p IFS 2>/dev/null
    local IFS=$'\n' __ask_name
    shopt -u nocasematch
    for __ask_name in $(compgen -v); do
        case $__ask_name in
            # The shell and the step set these themselves.
            __ask_* | _ | IFS | BASH | BASHOPTS | BASHPID | BASH_* | SHELLOPTS | SHLVL | FUNCNAME) ;;
            EUID | UID | PPID | GROUPS | DIRSTACK | HISTCMD | LINENO | PIPESTATUS) ;;
            RANDOM | SRANDOM | EPOCHSECONDS | EPOCHREALTIME | SECONDS) ;;
            ASK_RUN | ASK_TAPS | ASK_TRIES | PAGER | GIT_PAGER) ;;
            *) declare -p -- "$__ask_name" ;;
        esac
    done
    shopt -po pipefail posix
    printf 'set -h%s\n\0' "${2//[^aefuxCET]/}"
}
