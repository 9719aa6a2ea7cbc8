# Puts `read -p` through ask. The adapter only gets the text, and the builtin then assigns it.
# The script chooses whether to use -r, and ask run sets __ask_program.
# shellcheck disable=SC2162,SC2154
read() {
    case $* in
        -*p*) case ${*##[!-]*} in *p*) __ask_read "$@" ;; *) builtin read "$@" ;; esac ;;
        *) builtin read "$@" ;;
    esac
}

__ask_read() {
    local __ask_text __ask_status=130 __ask_options=$-
    # A trace would print a secret.
    set +x
    # As the builtin does, it goes on waiting after a Ctrl-C whose trap does not end the script.
    while ((__ask_status == 130)); do
        __ask_status=0
        __ask_text=$("$__ask_program" __read "${BASH_SOURCE[2]-}" "${BASH_LINENO[1]-}" "$@") || __ask_status=$?
    done
    case $__ask_status:$__ask_text in
        # An older bash would write a here-string to disk. A pipe changes $!, so only a secret gets one.
        0:secret:*) builtin read "$@" < <(printf '%s\n' "${__ask_text#*:}") || __ask_status=$? ;;
        0:*) builtin read "$@" <<<"${__ask_text#*:}" || __ask_status=$? ;;
        3:*) builtin read "$@" && __ask_status=0 || __ask_status=$? ;;
        *) builtin read "$@" </dev/null || : ;;
    esac
    [[ $__ask_options != *x* ]] || set -x
    return "$__ask_status"
}
