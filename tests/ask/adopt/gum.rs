//! gum's behaviour, as its source has it in version 2.0.0.

use crate::support::*;

const ADOPT: &str = "ask run --adopt bash s.sh";

#[track_caller]
fn answers(line: &str, keys: &str, status: i32, result: &str) {
    Sandbox::with_script(line).answers(ADOPT, &[keys], status, result);
}

/// Runs the line where the real gum cannot be found.
fn without_real_gum(line: &str) -> Sandbox {
    Sandbox::with_script(&format!("PATH=${{PATH%%:*}}\n{line}"))
}

#[test]
fn piped_input_preselects_among_the_operands() {
    answers("echo b | gum choose --header Q? a b c", ENTER, 0, "b\n");
    answers("printf 'a\\nc\\n' | gum choose --header Q? --no-limit a b c", ENTER, 0, "a\nc\n");
    answers("echo b | gum choose --header Q? --selected c a b c", ENTER, 0, "c\n");
}

#[test]
fn ordered_sorts_the_options() {
    answers("gum choose --header Q? --ordered b a C", ENTER, 0, "C\n");
}

#[test]
fn select_if_one_counts_the_matches_of_the_value() {
    let filter = |flags| Sandbox::with_script(&format!("gum filter --select-if-one {flags}"));
    filter("--value EM oak elm").gives(ADOPT, 0, "elm\n");
    filter("--value em --no-fuzzy oak elm").fails(ADOPT, 3, &["Filter"]);
    filter("--value x oak").fails(ADOPT, 3, &["Filter"]);
}

#[test]
fn the_pager_ends_with_its_timeout() {
    let sh = Sandbox::with_script("gum pager --timeout 300ms text");
    let mut terminal = sh.tty(ADOPT);
    assert!(terminal.wait() == 124 && terminal.is_restored());
}

#[test]
fn short_flags_may_be_bundled() {
    let stderr = without_real_gum("gum log -sl warn done k v").gives(ADOPT, 0, "");
    assert_eq!(stderr, "WARN done k=v\n");
}

#[test]
fn a_variable_sets_the_lowest_level_of_the_log() {
    let sh = without_real_gum("gum log -l info a; gum log -l error b; gum log c");
    assert_eq!(sh.with("GUM_LOG_LEVEL", "warn").gives(ADOPT, 0, ""), "ERROR b\nc\n");
}

#[test]
fn esc_in_a_table_is_an_empty_row() {
    answers("printf 'Q?,n\\na,1\\n' | gum table", ESC, 0, "\n");
}

#[test]
fn a_separator_need_not_be_ascii() {
    answers("printf 'Q?│n\\né│\"1│2\"\\n' | gum table -s │", ENTER, 0, "é│\"1│2\"\n");
}

#[test]
fn a_value_of_the_wrong_type_is_rejected_as_gum_does() {
    for call in ["choose --limit many a", "confirm --default=perhaps", "log -l loud a"] {
        assert!(
            without_real_gum(&format!("gum {call}")).gives(ADOPT, 80, "").contains("not valid")
        );
    }
}

/// A call, the keys to press, and the status and text that a script gets from the real gum. Its versions
/// differ in the line end after that text.
const CASES: [(&str, &[&str], i32, &str); 19] = [
    ("gum confirm Q?", &["y"], 0, ""),
    ("gum confirm Q?", &["n"], 1, ""),
    ("gum confirm Q?", &[ENTER], 0, ""),
    ("gum confirm --default=false Q?", &[ENTER], 1, ""),
    ("gum input --header Q?", &["a b", ENTER], 0, "a b"),
    ("gum input --header Q? --value demo", &["x", ENTER], 0, "demox"),
    ("gum input --header Q? --password", &["pw", ENTER], 0, "pw"),
    ("gum input --header Q?", &[ENTER], 0, ""),
    ("gum choose --header Q? a 'b c'", &[DOWN, ENTER], 0, "b c"),
    ("printf 'a\\nb\\n' | gum choose --header Q?", &[DOWN, ENTER], 0, "b"),
    ("gum choose --header Q? --selected b a b", &[ENTER], 0, "b"),
    ("gum choose --header Q? --no-limit a b c", &[" ", DOWN, DOWN, " ", ENTER], 0, "a\nc"),
    ("gum choose --header Q? --no-limit --selected c,a a b c", &[ENTER], 0, "a\nc"),
    ("gum choose --select-if-one a", &[], 0, "a"),
    ("gum filter --header Q? oak elm", &["el", ENTER], 0, "elm"),
    ("printf 'Q?,n\\na,1\\nb,2\\n' | gum table", &[DOWN, ENTER], 0, "b,2"),
    ("gum spin -- sh -c 'exit 7'", &[], 7, ""),
    ("gum spin --show-output -- echo shown", &[], 0, "shown"),
    ("gum join a b", &[], 0, "ab"),
];

#[test]
fn the_real_gum_agrees() {
    let commands = [Some(ADOPT), installed("gum").then_some("bash s.sh")];
    for ((call, keys, status, stdout), command) in
        CASES.iter().flat_map(|case| commands.iter().flatten().map(move |it| (case, it)))
    {
        // With this terminal, gum does not wait for a reply about its colours.
        let sh = Sandbox::with_script(&format!(
            "got=$({call}); status=$?; printf %s \"$got\" >out; exit $status"
        ))
        .with("TERM", "screen-256color");
        println!("{command}: {call} {keys:?}");
        let mut terminal = sh.tty(command);
        if !keys.is_empty() {
            terminal.see("Q?").until("reads keys", |it| it.is_raw());
        }
        keys.iter().for_each(|key| _ = terminal.send(key).drained());
        assert_eq!(
            (terminal.wait(), &*sh.read("out")),
            (*status, *stdout),
            "{command}: {call} {keys:?}"
        );
    }
}

#[test]
fn a_spinner_keeps_its_title_while_its_command_waits_for_a_key() {
    for command in ["bash -c 'read -n 1 -s'", "sh -c 'stty -icanon; head -c1 >key; stty icanon'"] {
        let sh = Sandbox::with_script(&format!("gum spin --title 'Press a key' -- {command}"));
        let mut terminal = sh.prompt(ADOPT, "Press a key");
        terminal.until("keys are read", |it| it.is_raw()).resize(20, 60).see("Press a key");
        sh.ends(terminal.press(&["x"]), 0, "");
    }
}
