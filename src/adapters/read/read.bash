# Puts `read -p` through ask. The adapter only gets the text, and the builtin then assigns it.
read() {
    case $* in
        -*p*) case ${*##[!-]*} in *p*) __ask_read "$@" ;; *) builtin read "$@" ;; esac ;;
        *) builtin read "$@" ;;
    esac
}

# shellcheck disable=SC2162
__ask_read() {
    local __ask_text __ask_status=0
    __ask_text=$("$__ask_program" __read "${BASH_SOURCE[2]-}" "${BASH_LINENO[1]-}" "$@") || __ask_status=$?
    case $__ask_status:$__ask_text in
        # An older bash would write a here-string to disk. A pipe changes $!, so only a secret gets one.
        0:secret:*) builtin read "$@" < <(printf '%s\n' "${__ask_text#*:}") ;;
        0:*) builtin read "$@" <<<"${__ask_text#*:}" ;;
        3:*) builtin read "$@" ;;
        *)
            builtin read "$@" </dev/null || :
            return "$__ask_status"
            ;;
    esac
}
