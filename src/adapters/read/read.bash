# Puts `read` through ask. The adapter only gets the text, and the builtin then assigns it.
# The script chooses whether to use -r, and ask run sets __ask_program and __ask_stdin.
# shellcheck disable=SC2162,SC2154

# Loops spend their time here, and every word counts. The lines of the script that have read a file
# are not examined again, and __ask_line is the latest of them.
__ask_line=none __ask_folder=$PWD
read() {
    # shellcheck disable=SC2015,SC2053,SC2128
    [[ $BASH_LINENO = $__ask_line && ! -t 0 ]] && builtin read "$@" || __ask_read "$?" "$@"
}

# Succeeds if a descriptor may be the stdin of the run. Without /proc, any may.
__ask_may_be_inherited() { [[ ! -e $__ask_stdin || /dev/fd/$1 -ef $__ask_stdin ]]; }

# Succeeds if it is. Without /proc, only ask can tell.
__ask_is_inherited() {
    __ask_may_be_inherited "$1" && { [[ -e $__ask_stdin ]] || "$__ask_program" __read inherited <&"$1"; }
}

# Sets __ask_fd to the descriptor that `read` would use, and __ask_prompt to its prompt.
__ask_parse() {
    local OPTIND=1 OPTARG __ask_option
    __ask_fd=0 __ask_prompt=
    while getopts :a:d:i:n:N:p:t:u:eErs __ask_option; do
        case $__ask_option in
            p) __ask_prompt=$OPTARG ;;
            u) [[ $OPTARG == *[!0-9]* || ! -e /dev/fd/$OPTARG ]] || __ask_fd=$OPTARG ;;
            *) ;;
        esac
    done
}

# In both of these, the first argument is the status of the builtin, if that has been tried.
__ask_read() {
    if [[ ${BASH_LINENO[1]} != "$__ask_line" && ${__ask_lines[BASH_LINENO[1]]-} && ! -t 0 ]]; then
        __ask_line=${BASH_LINENO[1]}
        builtin read "${@:2}" || __ask_examine "$?" "${@:2}"
    else
        __ask_examine "$@"
    fi
}

__ask_examine() {
    local __ask_fd __ask_prompt __ask_status=$1 __ask_call
    shift
    if [[ ${BASH_LINENO[2]} == "$__ask_line" && ! -t 0 ]]; then
        # This time, the line may have found the end of the run's stdin instead of a file's.
        __ask_parse "$@"
        __ask_is_inherited "$__ask_fd" || return "$__ask_status"
    fi
    __ask_call="${BASH_LINENO[*]} $*"
    if [[ $__ask_call == "${__ask_piped_call-}" ]] && __ask_may_be_inherited 0 && builtin read -t 0; then
        builtin read "$@"
        return
    fi
    __ask_parse "$@"
    if [[ -t $__ask_fd ]] || __ask_is_inherited "$__ask_fd"; then
        __ask_question "$@"
    else
        __ask_line=${BASH_LINENO[2]}
        __ask_lines[__ask_line]=1
        builtin read "$@"
    fi
}

__ask_question() {
    local __ask_text __ask_status __ask_reason=first __ask_options=$-
    # A trace would print a secret.
    set +x
    [[ $__ask_call != "${__ask_piped_call-}" ]] || __ask_reason=loop
    [[ $__ask_call != "${__ask_list_call-}" ]] || __ask_reason=list
    # As the builtin does, it goes on waiting after a Ctrl-C whose trap does not end the script.
    while :; do
        __ask_status=0
        # The text comes through a spare descriptor, so that ask can see where the script's stdout leads.
        { __ask_text=$("$__ask_program" __read "$__ask_reason" "$@" <&"$__ask_fd" 253>&1 >&252); } 252>&1 ||
            __ask_status=$?
        ((__ask_status == 130)) || break
        __ask_reason=interrupted
    done
    __ask_list_call='' __ask_text=${__ask_text%.}
    [[ $__ask_text != item:* ]] || __ask_list_call=$__ask_call
    case $__ask_status:$__ask_text in
        0:line:* | 0:item:*) eval "builtin read \"\$@\" $__ask_fd"'<<<"${__ask_text#*:}"' || __ask_status=$? ;;
        # An older bash would write a here-string to disk. A pipe changes $!, so it is not the rule.
        0:*) eval "builtin read \"\$@\" $__ask_fd"'< <(builtin printf %s "${__ask_text#*:}")' || : ;;
        [345]:*) __ask_builtin "$__ask_status" "$@" && __ask_status=0 || __ask_status=$? ;;
        *) eval "builtin read \"\$@\" $__ask_fd</dev/null" || : ;;
    esac
    [[ $__ask_options != *x* ]] || set -x
    return "$__ask_status"
}

# The first argument says why ask has left the call to the builtin.
__ask_builtin() {
    local __ask_name=${!#}
    # A loop over the run's stdin ends with that, whereas a prompt needs an answer every time.
    [[ $1 != 4 || $__ask_prompt ]] || __ask_is_unchecked || __ask_piped_call=$__ask_call
    builtin read "${@:2}" || return
    # An arrow key starts with Esc too, and has more to come. Before bash 4, -t 0 cannot tell.
    if [[ $1 == 5 && ${!__ask_name-} == $'\e' ]] && ((BASH_VERSINFO[0] >= 4)) && ! builtin read -t 0; then
        "$__ask_program" __read escape
    fi
}

# Succeeds if the script's line has `read` as a command of its own, and so not in the condition of a
# loop. The script would then take the end of its input for an empty answer.
__ask_is_unchecked() {
    local __ask_file=${BASH_SOURCE[6]-} __ask_code=${BASH_EXECUTION_STRING-}
    local __ask_unchecked='(^|[;{)]|do|then|else)[[:space:]]*(IFS=[^ ]* +)?read( [^;|&]*)?(;|$)'
    [[ $__ask_file == /* ]] || __ask_file=$__ask_folder/$__ask_file
    [[ ! -f $__ask_file ]] || __ask_code=$(<"$__ask_file")
    builtin command -p sed -n "${BASH_LINENO[5]}p" <<<"$__ask_code" |
        builtin command -p grep -E "$__ask_unchecked" >/dev/null
}

# Without a terminal on stdin, `stty -echo` would fail, and a password be taken for ordinary text.
stty() { if [[ -t 0 ]]; then env stty "$@"; else env stty "$@" </dev/tty; fi; }
