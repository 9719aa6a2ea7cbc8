//! Short messages from any process on the terminal.

use serde_json::json;

use crate::support::*;

const SCRIPT: &str =
    "mkfifo go; (cat go; ask toast saved; ask toast --level error 'disk low') & ask input Q?";

#[test]
fn they_stack_above_the_prompt_and_go_again() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(SCRIPT, "Q?");
    terminal.press(&["ab"]).see("ab");
    sh.write("go", "");
    terminal.see("info saved\nerror disk low\n? Q? › ab").see_gone("disk low").press(&["c", ENTER]);
    sh.ends(&mut terminal, 0, "abc\n");
    assert_eq!(terminal.text(), "✔ Q? · abc");
}

#[test]
fn in_plain_mode_the_line_is_repeated_under_them() {
    let sh = Sandbox::new().with("TERM", "dumb");
    let mut terminal = sh.prompt(SCRIPT, "Q?");
    terminal.press(&["ab"]).see("ab");
    sh.write("go", "");
    terminal.see("error: disk low\nQ? ab").press(&["c", ENTER]);
    sh.ends(&mut terminal, 0, "abc\n");
}

#[test]
fn without_a_prompt_it_is_one_line_on_stderr_and_in_the_history() {
    let sh = Sandbox::new();
    let mut elsewhere = sh.prompt("ask input Q?", "Q?");
    assert_eq!(
        sh.gives(r"ask run ask toast --level warn $'disk\nlow'", 0, ""),
        "ask: warn: disk^Jlow\n"
    );
    let row = &sh.rows("ask log --json")[0];
    assert_eq!(
        json!([row["type"], row["level"], row["text"]]),
        json!(["toast", "warn", "disk\nlow"])
    );
    assert!(elsewhere.press(&[ENTER]).wait() == 0 && !elsewhere.wrote("disk"));
}

#[test]
fn another_calls_message_stays_above_the_prompt() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        "mkfifo go; (cat go; ask input Other? --headless -d x >/dev/null) & ask input Q?",
        "Q?",
    );
    sh.write("go", "");
    sh.ends(terminal.see("given)\n? Q?").press(&["a", ENTER]), 0, "a\n");
    assert_eq!(terminal.text(), "✔ Other? · x (the default: --headless is given)\n✔ Q? · a");
}

#[test]
fn a_stopped_prompt_does_not_block_toasts() {
    let sh = Sandbox::new();
    let script = "mkfifo go; ask input Q? </dev/tty & cat go; kill -STOP $!; for n in $(seq 600); do ask toast $n; done 2>/dev/null";
    let mut terminal = sh.prompt(script, "Q?");
    sh.write("go", "");
    assert_eq!(terminal.wait(), 0);
}
