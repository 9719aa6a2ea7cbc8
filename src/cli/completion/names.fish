
# Run names, open questions' ids, and their answers.
function __fish_ask_questions_or_answers
    set -l words (commandline -opc)
    argparse -i by= feedback= -- $words[3..-1] 2>/dev/null
    or return
    if set -q argv[1]
        ask __complete answers $argv[1] 2>/dev/null
    else
        ask __complete questions 2>/dev/null
    end
end

complete -c ask -n "__fish_ask_using_subcommand log timeline inspect export forget" -f -a "(ask __complete runs 2>/dev/null)"
complete -c ask -n "__fish_ask_using_subcommand run" -l name -l from -x -a "(ask __complete runs 2>/dev/null)"
complete -c ask -n "__fish_ask_using_subcommand answer" -f -a "(__fish_ask_questions_or_answers)"
