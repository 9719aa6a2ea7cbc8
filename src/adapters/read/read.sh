# Puts `read` through ask in a POSIX shell such as dash. The adapter only gets the text, and the builtin
# then assigns it. ask run sets __ask_program, __ask_stdin and __ask_loop_names.
# shellcheck disable=SC2162,SC2154,SC3013,SC2317 # Every such shell has -ef, and the script calls these.

__ask_piped_call='' __ask_list_call='' __ask_first_ifs=$IFS

# In some old shells, the IFS of `IFS=: read` would last beyond a function.
__ask_leak=
__ask_nothing() { :; }
__ask_leak=yes __ask_nothing

read() {
    __ask_status=0
    if __ask_is_question "$@"; then __ask_question "$@"; else command read "$@" || __ask_status=$?; fi
    [ -z "$__ask_leak" ] || IFS=$__ask_first_ifs
    return "$__ask_status"
}

__ask_is_question() {
    if [ -t 0 ]; then
        :
    elif [ -e "$__ask_stdin" ]; then
        [ /dev/fd/0 -ef "$__ask_stdin" ] || return
    else
        "$__ask_program" __read inherited || return
    fi
    # The builtin reports an option that this shell lacks.
    command read "$@" </dev/null 2>/dev/null || [ $? = 1 ]
}

__ask_question() {
    __ask_options=$- __ask_reason=first __ask_call=" $*"
    # A trace would print a secret.
    set +x
    [ "$__ask_call" != "$__ask_piped_call" ] || __ask_reason=loop
    [ "$__ask_call" != "$__ask_list_call" ] || __ask_reason=list
    while :; do
        __ask_status=0
        { __ask_text=$("$__ask_program" __read "$__ask_reason" --result-on-9 "$@" 9>&1 >&8); } 8>&1 ||
            __ask_status=$?
        [ "$__ask_status" = 130 ] || break
        __ask_reason=interrupted
    done
    # Only in the condition of a loop may a `read` find the end of its input.
    for __ask_name; do :; done
    case $__ask_loop_names in *" ${__ask_name-} "*) ;; *) __ask_call= ;; esac
    __ask_list_call='' __ask_text=${__ask_text%.}
    case $__ask_status:$__ask_text in
        0:item:*) __ask_list_call=$__ask_call ;;
        4:*) __ask_piped_call=$__ask_call ;;
    esac
    case $__ask_status in
        0) command read "$@" <<TEXT || __ask_status=$? ;;
${__ask_text#*:}
TEXT
        [345]) command read "$@" && __ask_status=0 || __ask_status=$? ;;
    esac
    __ask_text=
    case $__ask_options in *x*) set -x ;; esac
}

# Without a terminal on stdin, `stty -echo` would fail, and a password be taken for ordinary text.
stty() { if [ -t 0 ]; then env stty "$@"; else env stty "$@" </dev/tty; fi; }
