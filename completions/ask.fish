# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_ask_global_optspecs
    string join \n h/help V/version
end

function __fish_ask_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_ask_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_ask_using_subcommand
    set -l cmd (__fish_ask_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c ask -n "__fish_ask_needs_command" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_needs_command" -s V -l version -d 'Print version'
complete -c ask -n "__fish_ask_needs_command" -f -a "confirm" -d 'Ask yes or no; the exit code is the answer'
complete -c ask -n "__fish_ask_needs_command" -f -a "select" -d 'Ask for one or several of a list of choices'
complete -c ask -n "__fish_ask_needs_command" -f -a "input" -d 'Ask for text'
complete -c ask -n "__fish_ask_needs_command" -f -a "auto" -d 'Ask, inferring the kind from the choices and the default'
complete -c ask -n "__fish_ask_needs_command" -f -a "file" -d 'Ask for a file or a folder, by browsing'
complete -c ask -n "__fish_ask_needs_command" -f -a "gate" -d 'Show piped data, and start a command on it only on yes'
complete -c ask -n "__fish_ask_needs_command" -f -a "form" -d 'Ask several questions on one panel'
complete -c ask -n "__fish_ask_needs_command" -f -a "toast" -d 'Show a short message, above the prompt if one is open'
complete -c ask -n "__fish_ask_needs_command" -f -a "note" -d 'Show a message in a frame'
complete -c ask -n "__fish_ask_needs_command" -f -a "spin" -d 'Run a command as a step, with a spinner in place of its output'
complete -c ask -n "__fish_ask_needs_command" -f -a "progress" -d 'Show a progress bar for the lines of a pipeline'
complete -c ask -n "__fish_ask_needs_command" -f -a "view" -d 'Scroll through a long text, and search it'
complete -c ask -n "__fish_ask_needs_command" -f -a "run" -d 'Run a script so that its answers are saved and it can resume'
complete -c ask -n "__fish_ask_needs_command" -f -a "step" -d 'Run a command and keep its result, to skip or retry it'
complete -c ask -n "__fish_ask_needs_command" -f -a "runs" -d 'List the runs, newest first'
complete -c ask -n "__fish_ask_needs_command" -f -a "log" -d 'Print a run\'s answers and steps, oldest first'
complete -c ask -n "__fish_ask_needs_command" -f -a "timeline" -d 'Browse the same history as log, with a preview of each entry'
complete -c ask -n "__fish_ask_needs_command" -f -a "inspect" -d 'Read what one step has printed'
complete -c ask -n "__fish_ask_needs_command" -f -a "export" -d 'Print a run\'s answers as a file for --answers'
complete -c ask -n "__fish_ask_needs_command" -f -a "forget" -d 'Have a question asked, or a step run, again'
complete -c ask -n "__fish_ask_needs_command" -f -a "prune" -d 'Delete old runs'
complete -c ask -n "__fish_ask_needs_command" -f -a "pending" -d 'List the open questions, without asking them'
complete -c ask -n "__fish_ask_needs_command" -f -a "answer" -d 'Answer an open question from any terminal'
complete -c ask -n "__fish_ask_needs_command" -f -a "inbox" -d 'Ask you each open question as it comes, from here or from ntfy'
complete -c ask -n "__fish_ask_needs_command" -f -a "mcp" -d 'Serve a coding agent tools that ask you, over MCP'
complete -c ask -n "__fish_ask_needs_command" -f -a "hook" -d 'Ask you whether a coding agent may use a tool, as its hook'
complete -c ask -n "__fish_ask_needs_command" -f -a "init" -d 'Print code that lets a function be a step, or an agent\'s settings'
complete -c ask -n "__fish_ask_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ask -n "__fish_ask_needs_command" -f -a "man" -d 'Print a man page'
complete -c ask -n "__fish_ask_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c ask -n "__fish_ask_using_subcommand confirm" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r -f -a "yes\t''
no\t''"
complete -c ask -n "__fish_ask_using_subcommand confirm" -l initial -d 'What the prompt starts with; only a person can take it' -r -f -a "yes\t''
no\t''"
complete -c ask -n "__fish_ask_using_subcommand confirm" -l phrase -d 'A yes needs TEXT typed exactly' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l yes-label -d 'The text of the Yes button' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l no-label -d 'The text of the No button' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand confirm" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand confirm" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand confirm" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand confirm" -l feedback -d 'After a no, ask what should be done differently, and print it'
complete -c ask -n "__fish_ask_using_subcommand confirm" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand confirm" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand confirm" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand confirm" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand confirm" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand confirm" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand confirm" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand select" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l initial -d 'What the prompt starts with; only a person can take it' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l min -d 'The fewest choices under --multi, or the lowest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l max -d 'The most choices under --multi, or the highest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l recommended -d 'Show this choice first, and mark it; it is not a default' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l preview -d 'Show what CMD prints for the current choice; {} is its value, {N} its N-th word or column' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l query -d 'Start the filter with TEXT' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l height -d 'Show N rows of choices [default: half of the terminal]' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l separator -d 'Read each choice as: value S label S description' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l delimiter -d 'What separates the table\'s cells, if that cannot be detected' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l field -d 'The value is the column named F, or else the F-th word or column; 9- is the rest of the line from the 9th' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l header-lines -d 'The first N lines are a heading' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l pattern -d 'Reject text that REGEX does not match whole' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l check -d 'Reject text on which CMD, reading it from stdin, fails' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l error -d 'What to say when text is rejected' -r
complete -c ask -n "__fish_ask_using_subcommand select" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand select" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand select" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand select" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand select" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand select" -s m -l multi -d 'Checkboxes: print one value a line; --default repeats'
complete -c ask -n "__fish_ask_using_subcommand select" -l other -d 'Let the person write a custom answer'
complete -c ask -n "__fish_ask_using_subcommand select" -l index -d 'Print the position, from 1, instead of the value'
complete -c ask -n "__fish_ask_using_subcommand select" -l if-one -d 'If there is only one choice, take it without asking'
complete -c ask -n "__fish_ask_using_subcommand select" -l table -d 'Read stdin as CSV or TSV with a header row'
complete -c ask -n "__fish_ask_using_subcommand select" -l ansi -d 'Leave colour codes out of the value'
complete -c ask -n "__fish_ask_using_subcommand select" -s z -l null -d 'Separate choices and answers by NUL'
complete -c ask -n "__fish_ask_using_subcommand select" -l required -d 'Reject empty text'
complete -c ask -n "__fish_ask_using_subcommand select" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand select" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand select" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand select" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand select" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand select" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand select" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand input" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l initial -d 'What the prompt starts with; only a person can take it' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l placeholder -d 'A hint, which is never the answer' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l min -d 'The fewest choices under --multi, or the lowest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l max -d 'The most choices under --multi, or the highest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l pattern -d 'Reject text that REGEX does not match whole' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l check -d 'Reject text on which CMD, reading it from stdin, fails' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l error -d 'What to say when text is rejected' -r
complete -c ask -n "__fish_ask_using_subcommand input" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand input" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand input" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand input" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand input" -l secret -d 'Mask the text, and never store it'
complete -c ask -n "__fish_ask_using_subcommand input" -l twice -d 'Have the secret typed twice'
complete -c ask -n "__fish_ask_using_subcommand input" -l multiline -d 'Enter adds a line, Ctrl-D submits'
complete -c ask -n "__fish_ask_using_subcommand input" -l editor -d 'Enter opens $VISUAL or $EDITOR'
complete -c ask -n "__fish_ask_using_subcommand input" -l path -d 'Tab completes file names, and ~ is expanded'
complete -c ask -n "__fish_ask_using_subcommand input" -l integer -d 'Only take a whole number'
complete -c ask -n "__fish_ask_using_subcommand input" -l required -d 'Reject empty text'
complete -c ask -n "__fish_ask_using_subcommand input" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand input" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand input" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand input" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand input" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand input" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand input" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand auto" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l initial -d 'What the prompt starts with; only a person can take it' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l phrase -d 'A yes needs TEXT typed exactly' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l yes-label -d 'The text of the Yes button' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l no-label -d 'The text of the No button' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l recommended -d 'Show this choice first, and mark it; it is not a default' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l preview -d 'Show what CMD prints for the current choice; {} is its value, {N} its N-th word or column' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l query -d 'Start the filter with TEXT' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l height -d 'Show N rows of choices [default: half of the terminal]' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l separator -d 'Read each choice as: value S label S description' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l delimiter -d 'What separates the table\'s cells, if that cannot be detected' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l field -d 'The value is the column named F, or else the F-th word or column; 9- is the rest of the line from the 9th' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l header-lines -d 'The first N lines are a heading' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l placeholder -d 'A hint, which is never the answer' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l min -d 'The fewest choices under --multi, or the lowest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l max -d 'The most choices under --multi, or the highest --integer' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l pattern -d 'Reject text that REGEX does not match whole' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l check -d 'Reject text on which CMD, reading it from stdin, fails' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l error -d 'What to say when text is rejected' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand auto" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand auto" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand auto" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand auto" -l feedback -d 'After a no, ask what should be done differently, and print it'
complete -c ask -n "__fish_ask_using_subcommand auto" -s m -l multi -d 'Checkboxes: print one value a line; --default repeats'
complete -c ask -n "__fish_ask_using_subcommand auto" -l other -d 'Let the person write a custom answer'
complete -c ask -n "__fish_ask_using_subcommand auto" -l index -d 'Print the position, from 1, instead of the value'
complete -c ask -n "__fish_ask_using_subcommand auto" -l if-one -d 'If there is only one choice, take it without asking'
complete -c ask -n "__fish_ask_using_subcommand auto" -l table -d 'Read stdin as CSV or TSV with a header row'
complete -c ask -n "__fish_ask_using_subcommand auto" -l ansi -d 'Leave colour codes out of the value'
complete -c ask -n "__fish_ask_using_subcommand auto" -s z -l null -d 'Separate choices and answers by NUL'
complete -c ask -n "__fish_ask_using_subcommand auto" -l secret -d 'Mask the text, and never store it'
complete -c ask -n "__fish_ask_using_subcommand auto" -l twice -d 'Have the secret typed twice'
complete -c ask -n "__fish_ask_using_subcommand auto" -l multiline -d 'Enter adds a line, Ctrl-D submits'
complete -c ask -n "__fish_ask_using_subcommand auto" -l editor -d 'Enter opens $VISUAL or $EDITOR'
complete -c ask -n "__fish_ask_using_subcommand auto" -l path -d 'Tab completes file names, and ~ is expanded'
complete -c ask -n "__fish_ask_using_subcommand auto" -l integer -d 'Only take a whole number'
complete -c ask -n "__fish_ask_using_subcommand auto" -l required -d 'Reject empty text'
complete -c ask -n "__fish_ask_using_subcommand auto" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand auto" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand auto" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand auto" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand auto" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand auto" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand auto" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand file" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l initial -d 'What the prompt starts with; only a person can take it' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l glob -d 'Only files whose name matches PATTERN; it may be repeated' -r
complete -c ask -n "__fish_ask_using_subcommand file" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand file" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand file" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand file" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand file" -l folder -d 'Pick a folder instead of a file'
complete -c ask -n "__fish_ask_using_subcommand file" -l hidden -d 'Show names that begin with a dot'
complete -c ask -n "__fish_ask_using_subcommand file" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand file" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand file" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand file" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand file" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand file" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand file" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand gate" -s d -l default -d 'Taken headless, on timeout and on a bare Enter' -r -f -a "yes\t''
no\t''"
complete -c ask -n "__fish_ask_using_subcommand gate" -l initial -d 'What the prompt starts with; only a person can take it' -r -f -a "yes\t''
no\t''"
complete -c ask -n "__fish_ask_using_subcommand gate" -l phrase -d 'A yes needs TEXT typed exactly' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l yes-label -d 'The text of the Yes button' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l no-label -d 'The text of the No button' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand gate" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand gate" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand gate" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand gate" -l feedback -d 'After a no, ask what should be done differently, and print it'
complete -c ask -n "__fish_ask_using_subcommand gate" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand gate" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand gate" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand gate" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand gate" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand gate" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand gate" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand form" -l check -d 'Reject an answer to the question ID on which CMD, reading it from stdin, fails' -r
complete -c ask -n "__fish_ask_using_subcommand form" -s t -l timeout -d 'Take the default after D (30, 500ms, 2m, 1h)' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l id -d 'Name it, for ASK_ANSWER_<NAME> and ask answer' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l detail -d 'Lines to show under the question' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l detail-file -d 'The same from a file or a pipe; - is stdin' -r -F
complete -c ask -n "__fish_ask_using_subcommand form" -l cancel-label -d 'What the hint calls Esc, such as Back; Esc then leaves no line behind' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand form" -l max-age -d 'Ask again if the saved answer is older than D' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l answers -d 'Take the answer from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand form" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l while -d 'Take the prompt down, with exit 5, when this process ends' -r
complete -c ask -n "__fish_ask_using_subcommand form" -l shell -d 'Print ask_ID=\'value\' lines that are safe to eval'
complete -c ask -n "__fish_ask_using_subcommand form" -l template -d 'Ask nothing, and print an answers file that describes each question'
complete -c ask -n "__fish_ask_using_subcommand form" -l no-cache -d 'Log the answer, but never replay it'
complete -c ask -n "__fish_ask_using_subcommand form" -l stdin -d 'Take the answer from the next line of stdin'
complete -c ask -n "__fish_ask_using_subcommand form" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand form" -l wait -d 'When headless, wait for ask answer'
complete -c ask -n "__fish_ask_using_subcommand form" -l json -d 'Print one line of JSON, whatever the outcome'
complete -c ask -n "__fish_ask_using_subcommand form" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand form" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand toast" -l level -d 'How urgent it is' -r -f -a "info\t''
warn\t''
error\t''
success\t''"
complete -c ask -n "__fish_ask_using_subcommand toast" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand note" -l title -d 'A title for the frame' -r
complete -c ask -n "__fish_ask_using_subcommand note" -l level -d 'How urgent it is' -r -f -a "info\t''
warn\t''
error\t''
success\t''"
complete -c ask -n "__fish_ask_using_subcommand note" -s t -l timeout -d 'Go on after D (30, 500ms, 2m, 1h) even without Enter' -r
complete -c ask -n "__fish_ask_using_subcommand note" -l pause -d 'Wait for Enter, if a person is there'
complete -c ask -n "__fish_ask_using_subcommand note" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand spin" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand spin" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand spin" -l confirm -d 'Ask this before the command runs. A no is exit 1' -r
complete -c ask -n "__fish_ask_using_subcommand spin" -l delay -d 'Wait this long between tries' -r
complete -c ask -n "__fish_ask_using_subcommand spin" -l max-failures -d 'After N failed steps in a row, ask whether to continue' -r
complete -c ask -n "__fish_ask_using_subcommand spin" -l shell-function -d 'The pipe through which the code of ask init describes a shell function' -r -F
complete -c ask -n "__fish_ask_using_subcommand spin" -l once -d 'On a resume, skip it and print its saved stdout'
complete -c ask -n "__fish_ask_using_subcommand spin" -l retry -d 'Repeat it until it succeeds or is stopped'
complete -c ask -n "__fish_ask_using_subcommand spin" -l stdin -d 'Read all of stdin first, and give every try the same data'
complete -c ask -n "__fish_ask_using_subcommand spin" -l no-record -d 'Keep no output'
complete -c ask -n "__fish_ask_using_subcommand spin" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand spin" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand progress" -l total -d 'How many lines there will be' -r
complete -c ask -n "__fish_ask_using_subcommand progress" -l percent -d 'Read a number from 0 to 100 on each line, and pass nothing on'
complete -c ask -n "__fish_ask_using_subcommand progress" -s q -l quiet -d 'Print no lines that stay on stderr'
complete -c ask -n "__fish_ask_using_subcommand progress" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand view" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand run" -l name -d 'The run\'s name [default: from the folder and command]' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l from -d 'Resume the run with this name or id, even if it is not the newest' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l answers -d 'Take answers from this JSON file' -r -F
complete -c ask -n "__fish_ask_using_subcommand run" -l approvers -d 'Take a yes only on the pull request in ASK_FORGE, and from these people' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l approvals -d 'The same, from this many different people' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l not-by -d 'The same, from anybody but this person' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l outdated -d 'Decide for every finished step that is out of date' -r -f -a "again\t''
skip\t''"
complete -c ask -n "__fish_ask_using_subcommand run" -l skip -d 'Mark the step of this name, which has failed or was interrupted, as done by hand, and resume' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l ignore-variable -d 'Do not count a change of this variable. The host is HOSTNAME, and the starting folder is PWD' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l ignore-output -d 'Do not count the lines of output in which this regular expression is found' -r
complete -c ask -n "__fish_ask_using_subcommand run" -l resume -d 'Resume the newest run of that name if it is unfinished'
complete -c ask -n "__fish_ask_using_subcommand run" -l replay -d 'Resume it, finished or not'
complete -c ask -n "__fish_ask_using_subcommand run" -l fresh -d 'Start a new run'
complete -c ask -n "__fish_ask_using_subcommand run" -l again -d 'Start a new run, and offer the last run\'s answers'
complete -c ask -n "__fish_ask_using_subcommand run" -l adopt -d 'Take over the script\'s whiptail, dialog, gum and read'
complete -c ask -n "__fish_ask_using_subcommand run" -l defaults -d 'With --adopt: if nobody is there, press Enter at each question but a secret'
complete -c ask -n "__fish_ask_using_subcommand run" -l yes -d 'Say yes at every confirm and gate without --phrase'
complete -c ask -n "__fish_ask_using_subcommand run" -l no-capture -d 'Hand the streams on untouched. Only a yes that has a --key is then replayed'
complete -c ask -n "__fish_ask_using_subcommand run" -l headless -d 'Do not prompt'
complete -c ask -n "__fish_ask_using_subcommand run" -s q -l quiet -d 'Print no notes of its own on stderr'
complete -c ask -n "__fish_ask_using_subcommand run" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand step" -l key -d 'Replay only while TEXT is the same; it is neither shown nor stored' -r
complete -c ask -n "__fish_ask_using_subcommand step" -l key-file -d 'Replay only while this file or folder has the same content' -r -F
complete -c ask -n "__fish_ask_using_subcommand step" -l confirm -d 'Ask this before the command runs. A no is exit 1' -r
complete -c ask -n "__fish_ask_using_subcommand step" -l delay -d 'Wait this long between tries' -r
complete -c ask -n "__fish_ask_using_subcommand step" -l max-failures -d 'After N failed steps in a row, ask whether to continue' -r
complete -c ask -n "__fish_ask_using_subcommand step" -l shell-function -d 'The pipe through which the code of ask init describes a shell function' -r -F
complete -c ask -n "__fish_ask_using_subcommand step" -l once -d 'On a resume, skip it and print its saved stdout'
complete -c ask -n "__fish_ask_using_subcommand step" -l retry -d 'Repeat it until it succeeds or is stopped'
complete -c ask -n "__fish_ask_using_subcommand step" -l stdin -d 'Read all of stdin first, and give every try the same data'
complete -c ask -n "__fish_ask_using_subcommand step" -l no-record -d 'Keep no output'
complete -c ask -n "__fish_ask_using_subcommand step" -s q -l quiet -d 'Print no notes on stderr'
complete -c ask -n "__fish_ask_using_subcommand step" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand runs" -l json -d 'Print one JSON object a line'
complete -c ask -n "__fish_ask_using_subcommand runs" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand log" -l full -d 'Add each attempt, how each answer was given, and the detail that was shown'
complete -c ask -n "__fish_ask_using_subcommand log" -l json -d 'Print one JSON object a line'
complete -c ask -n "__fish_ask_using_subcommand log" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand timeline" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand inspect" -l step -d 'The last step of this name [default: the last step]' -r
complete -c ask -n "__fish_ask_using_subcommand inspect" -l file -d 'Any file instead' -r -F
complete -c ask -n "__fish_ask_using_subcommand inspect" -l full -d 'Print the whole original to stdout'
complete -c ask -n "__fish_ask_using_subcommand inspect" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand export" -l template -d 'Describe each question in a comment, and add those without an answer as null'
complete -c ask -n "__fish_ask_using_subcommand export" -l partial -d 'Print an adopted script\'s answers even if another program was answered by hand'
complete -c ask -n "__fish_ask_using_subcommand export" -l json -d 'Accepted for symmetry: an export is always JSON'
complete -c ask -n "__fish_ask_using_subcommand export" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand forget" -l id -d 'The question with this id' -r
complete -c ask -n "__fish_ask_using_subcommand forget" -l question -d 'The question with this text' -r
complete -c ask -n "__fish_ask_using_subcommand forget" -l step -d 'The --once step of this name' -r
complete -c ask -n "__fish_ask_using_subcommand forget" -l all -d 'Delete the whole run from disk'
complete -c ask -n "__fish_ask_using_subcommand forget" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand prune" -l older-than -d 'Delete the runs that have not been used for this long' -r
complete -c ask -n "__fish_ask_using_subcommand prune" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand pending" -l json -d 'Print one JSON object a line'
complete -c ask -n "__fish_ask_using_subcommand pending" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand answer" -l feedback -d 'With a no: what should be done differently' -r
complete -c ask -n "__fish_ask_using_subcommand answer" -l by -d 'Record NAME as who has answered' -r
complete -c ask -n "__fish_ask_using_subcommand answer" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand inbox" -l by -d 'Record NAME as who has answered' -r
complete -c ask -n "__fish_ask_using_subcommand inbox" -l once -d 'End when every question is answered or skipped'
complete -c ask -n "__fish_ask_using_subcommand inbox" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand mcp" -s t -l timeout -d 'After D, a call returns as pending, and its question stays open' -r
complete -c ask -n "__fish_ask_using_subcommand mcp" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand hook" -s t -l timeout -d 'After D, give no permission' -r
complete -c ask -n "__fish_ask_using_subcommand hook" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand init" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand completions" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand man" -s h -l help -d 'Print help'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "confirm" -d 'Ask yes or no; the exit code is the answer'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "select" -d 'Ask for one or several of a list of choices'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "input" -d 'Ask for text'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "auto" -d 'Ask, inferring the kind from the choices and the default'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "file" -d 'Ask for a file or a folder, by browsing'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "gate" -d 'Show piped data, and start a command on it only on yes'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "form" -d 'Ask several questions on one panel'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "toast" -d 'Show a short message, above the prompt if one is open'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "note" -d 'Show a message in a frame'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "spin" -d 'Run a command as a step, with a spinner in place of its output'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "progress" -d 'Show a progress bar for the lines of a pipeline'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "view" -d 'Scroll through a long text, and search it'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "run" -d 'Run a script so that its answers are saved and it can resume'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "step" -d 'Run a command and keep its result, to skip or retry it'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "runs" -d 'List the runs, newest first'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "log" -d 'Print a run\'s answers and steps, oldest first'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "timeline" -d 'Browse the same history as log, with a preview of each entry'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "inspect" -d 'Read what one step has printed'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "export" -d 'Print a run\'s answers as a file for --answers'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "forget" -d 'Have a question asked, or a step run, again'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "prune" -d 'Delete old runs'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "pending" -d 'List the open questions, without asking them'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "answer" -d 'Answer an open question from any terminal'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "inbox" -d 'Ask you each open question as it comes, from here or from ntfy'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "mcp" -d 'Serve a coding agent tools that ask you, over MCP'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "hook" -d 'Ask you whether a coding agent may use a tool, as its hook'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "init" -d 'Print code that lets a function be a step, or an agent\'s settings'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "completions" -d 'Print the completion script for a shell'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "man" -d 'Print a man page'
complete -c ask -n "__fish_ask_using_subcommand help; and not __fish_seen_subcommand_from confirm select input auto file gate form toast note spin progress view run step runs log timeline inspect export forget prune pending answer inbox mcp hook init completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'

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
