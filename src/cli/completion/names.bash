
# Run names, and open questions' ids. They are matched and quoted here rather than by
# `compgen -W`, which would expand them.
_ask_with_names() {
    local word=${COMP_WORDS[COMP_CWORD]} kind='' name quoted
    case $word:${COMP_WORDS[1]}:$COMP_CWORD:${COMP_WORDS[COMP_CWORD-1]} in
        -*) ;;
        *:log:2:* | *:timeline:2:* | *:inspect:2:* | *:export:2:* | *:forget:2:*) kind=runs ;;
        *:log:3:--json | *:inspect:3:--full | *:forget:3:--all | *:run:*:--name) kind=runs ;;
        *:answer:2:*) kind=questions ;;
    esac
    if [[ -z $kind ]]; then
        _ask "$@"
        return
    fi
    COMPREPLY=()
    while IFS= read -r name; do
        printf -v quoted %q "$name"
        if [[ $quoted == "$word"* ]]; then COMPREPLY+=("$quoted"); fi
    done < <(ask __complete "$kind" 2>/dev/null)
}

complete -F _ask_with_names -o bashdefault -o default ask
