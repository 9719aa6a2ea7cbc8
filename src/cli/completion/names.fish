
# Run names, and open questions' ids.
complete -c ask -n "__fish_ask_using_subcommand log timeline inspect export forget" -f -a "(ask __complete runs 2>/dev/null)"
complete -c ask -n "__fish_ask_using_subcommand run" -l name -x -a "(ask __complete runs 2>/dev/null)"
complete -c ask -n "__fish_ask_using_subcommand answer" -f -a "(ask __complete questions 2>/dev/null)"
