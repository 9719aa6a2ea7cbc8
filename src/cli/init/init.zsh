# Lets the command of `ask step` and `ask spin` be a shell function.
ask() {
    local __ask_word __ask_previous=
    if [[ ${1-} == step || ${1-} == spin ]]; then
        for __ask_word in "$@"; do
            if [[ $__ask_previous == -- ]]; then
                if [[ $__ask_word == ask ]] || ! functions -- "$__ask_word" >/dev/null; then break; fi
                command ask "$1" --shell-function <(__ask_describe "$__ask_word" "${(@kv)options[@]}") "${@:2}"
                return
            fi
            __ask_previous=$__ask_word
        done
    fi
    command ask "$@"
}

# Prints the shell, $0, the function, and code that restores the script's state. Each ends in NUL.
__ask_describe() {
    emulate -L zsh
    setopt no_err_exit no_xtrace
    local __ask_name __ask_value
    printf '%s\0' "${commands[zsh]:-zsh}" "$ZSH_ARGZERO"
    functions -- "$1"
    printf '\0'
    zmodload -L
    typeset -p fpath
    functions
    typeset -p IFS
    for __ask_name __ask_value in "${(@kv)parameters}"; do
        # The shell and the step set these themselves.
        case $__ask_name:$__ask_value in
            __ask_* | ZSH_* | signals:* | *:*special* | *:undefined) ;;
            ASK_RUN:* | ASK_WATCHERS:* | ASK_SECRET_GUARDS:* | PAGER:* | GIT_PAGER:*) ;;
            *:*hideval*) typeset -g +H -- "$__ask_name" && typeset -p -- "$__ask_name" ;;
            *) typeset -p -- "$__ask_name" ;;
        esac
    done
    for __ask_name __ask_value in "${@:2}"; do
        case $__ask_name in
            interactive | login | monitor | onecmd | privileged | restricted | shinstdin | singlecommand | stdin | zle) ;;
            *) print -r -- "options[$__ask_name]=$__ask_value" ;;
        esac
    done
    printf '\0'
}
