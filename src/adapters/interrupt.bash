# Asks a box again after a Ctrl-C whose trap returns. The script would take its status for a no.
# bash runs a trap only once the box has ended, so that takes a function around it.
# shellcheck disable=SC2317 # The script calls these.

whiptail() { __ask_box whiptail "$@"; }
dialog() { __ask_box dialog "$@"; }
gum() { __ask_box gum "$@"; }

__ask_box() {
    local __ask_status __ask_tool
    __ask_tool=$(builtin type -P "$1") || return 127
    case " $* " in " gum spin "* | " gum pager "* | *" --gauge "*) "$__ask_tool" "${@:2}"; return ;; esac
    # In a subshell such as $(...), the script's trap waits until that has ended.
    if ((BASH_SUBSHELL > 0)); then
        if __ask_trap_may_exit; then
            ASK_CALLER_TRAPS=1 "$__ask_tool" "${@:2}"
            return
        fi
        trap : INT
    fi
    while :; do
        __ask_status=0
        ASK_CALLER_TRAPS=1 "$__ask_tool" "${@:2}" || __ask_status=$?
        ((__ask_status == 130)) || return "$__ask_status"
    done
}

# Succeeds unless INT has a trap in which, and in whose functions, nothing can end the script.
__ask_trap_may_exit() {
    local __ask_code __ask_seen=' ' __ask_word __ask_new=1 IFS=$' \t\n'
    __ask_code=$(trap -p INT)
    [[ $__ask_code ]] || return 0
    while ((__ask_new)); do
        __ask_new=0
        for __ask_word in ${__ask_code//[!a-zA-Z0-9_:-]/ }; do
            case $__ask_word in exit | exec | kill | false | return) return 0 ;; esac
            if [[ $__ask_seen != *" $__ask_word "* ]] && declare -F -- "$__ask_word" >/dev/null; then
                __ask_code+=" $(declare -f -- "$__ask_word")" __ask_seen+="$__ask_word " __ask_new=1
            fi
        done
    done
    return 1
}

# A script that looks for one of the tools must still find a file.
__ask_define_command() {
    command() {
        case $* in -v\ whiptail | -v\ dialog | -v\ gum) builtin type -P "$2"; return ;; esac
        # Under `set -e`, `builtin command` would end the script even in a condition.
        unset -f command
        command "$@"
        __ask_define_command "$?"
    }
    return "$1"
}
__ask_define_command 0
type() {
    case $* in -p\ whiptail | -p\ dialog | -p\ gum) builtin type -P "$2" ;; *) builtin type "$@" ;; esac
}
