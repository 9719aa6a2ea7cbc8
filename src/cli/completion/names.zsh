
# Run names, or open questions' ids. zsh puts compadd's options before the kind.
_ask_names() {
    local -a names=(${(f)"$(ask __complete "${@[-1]}" 2>/dev/null)"})
    compadd -a names
}
