
# Run names, open questions' ids, and their answers. They are matched and quoted here rather than by
# `compgen -W`, which would expand them.
_ask_with_names() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} names='' name quoted index
    local -a given=()
    # bash splits --flag=value into three words.
    if [[ $word == = ]]; then
        word=''
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD-2]}
    fi
    for ((index = 2; index < COMP_CWORD; index++)); do
        case ${COMP_WORDS[index-1]}:${COMP_WORDS[index]} in
            *:-* | *:= | =:* | --step:* | --file:* | --id:* | --question:* | --by:* | --feedback:*) ;;
            *) given+=("${COMP_WORDS[index]}") ;;
        esac
    done
    case $word:${COMP_WORDS[1]}:${#given[@]}:$before in
        -* | *:--step | *:--file | *:--id | *:--question | *:--by | *:--feedback) ;;
        *:log:0:* | *:timeline:0:* | *:inspect:0:* | *:export:0:* | *:forget:0:*) names=runs ;;
        *:run:*:--name | *:run:*:--from) names=runs ;;
        *:answer:0:*) names=questions ;;
        *:answer:*) names=answers ;;
        *:confirm:*:--default | *:confirm:*:--initial | *:gate:*:--default | *:gate:*:--initial) names=booleans ;;
    esac
    if [[ -z $names || $COMP_CWORD -lt 2 ]]; then
        _ask "$@"
        return
    fi
    COMPREPLY=()
    while IFS= read -r name; do
        printf -v quoted %q "$name"
        if [[ $quoted == "$word"* ]]; then COMPREPLY+=("$quoted"); fi
    done < <(
        if [[ $names == booleans ]]; then
            printf '%s\n' yes no
        elif [[ $names == answers ]]; then
            ask __complete answers "${given[0]}" 2>/dev/null
        else
            ask __complete "$names" 2>/dev/null
        fi
    )
}

complete -F _ask_with_names -o bashdefault -o default ask
