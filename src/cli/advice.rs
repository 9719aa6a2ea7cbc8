//! What to write in place of a command or flag that people know from gum, fzf or `read`.

use std::ffi::OsString;

const COMMANDS: [(&[&str], &str); 10] = [
    (
        &["choose", "filter", "menu"],
        "ask select QUESTION CHOICE..., or pipe the choices in; typing filters them",
    ),
    (&["write"], "ask input QUESTION --multiline"),
    (&["read", "prompt"], "ask input QUESTION"),
    (&["password"], "ask input QUESTION --secret"),
    (&["table"], "ask select QUESTION --table"),
    (&["list", "ls", "status"], "ask runs, or ask pending for the open questions"),
    (&["history", "show"], "ask log"),
    (&["yesno", "yn"], "ask confirm QUESTION"),
    (&["pager"], "ask view FILE"),
    (&["style", "format", "msgbox"], "ask note TEXT"),
];

const FLAGS: [(&[&str], &str); 13] = [
    (&["--password", "-s"], "ask input QUESTION --secret"),
    (&["--no-limit"], "ask select QUESTION --multi"),
    (&["--limit"], "ask select QUESTION --multi --max N"),
    (&["--header", "--prompt", "-p", "--title"], "the text as the first argument, without a flag"),
    (&["--value", "--selected", "-i"], "--initial V"),
    (&["--affirmative"], "--yes-label TEXT"),
    (&["--negative"], "--no-label TEXT"),
    (&["--select-if-one", "--select-1"], "--if-one"),
    (&["--label-delimiter", "--delimiter"], "--separator S or --field N"),
    (&["--directory"], "ask file QUESTION --folder"),
    (&["--char-limit", "-n"], "--pattern '.{0,N}'"),
    (&["--show-output"], "ask step in place of ask spin"),
    (&["-r"], "nothing in its place, since a backslash is always text"),
];

fn look_up(table: &[(&[&str], &str)], word: &str) -> Option<String> {
    table
        .iter()
        .find(|(words, _)| words.contains(&word))
        .map(|(_, instead)| format!("for {word}, write: {instead}"))
}

/// Returns advice on the command, which does not exist, and on its flags.
pub fn for_command(word: &str, arguments: &[OsString]) -> Option<Vec<String>> {
    Some([vec![look_up(&COMMANDS, word)?], for_flags(arguments)].concat())
}

/// Returns advice on the flags. It never repeats their values, which may be secrets.
pub fn for_flags(arguments: &[OsString]) -> Vec<String> {
    let words = arguments.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--");
    words.filter_map(|word| look_up(&FLAGS, word.split('=').next()?)).collect()
}
