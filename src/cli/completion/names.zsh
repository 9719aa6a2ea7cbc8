
# Run names, open questions' ids, or their answers. zsh puts compadd's options before the kind.
_ask_names() {
    local -a wanted=("${@[-1]}")
    if [[ $wanted == answers ]]; then wanted+=("${(Q)line[1]}"); fi
    local -a names=(${(f)"$(ask __complete "${wanted[@]}" 2>/dev/null)"})
    compadd -a names
}
