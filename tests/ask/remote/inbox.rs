//! The inbox, all that `ask pending` says, and waiting outside a run.

use serde_json::json;

use crate::support::*;

#[test]
fn pending_has_all_that_a_front_end_needs() {
    let sh = Sandbox::new();
    let call = "ask run ask select --id e Extras? -m --min 1 -d b --separator : a:Ash b:Box --wait -t 5m --json";
    let mut asker = sh.with("CI", "1").prompt(call, "waiting");
    let row = sh.pending(1).remove(0);
    let fields =
        ["labels", "multi", "min", "max", "default", "phrase"].map(|field| row[field].clone());
    assert_eq!(json!(fields), json!([["Ash", "Box"], true, 1, null, ["b"], null]));
    assert!(row["host"].is_string() && row["expires"].is_string());
    sh.gives("ask answer e a --by kim", 0, "");
    assert!(asker.wait() == 0 && sh.read("out").contains(r#""by":"kim""#));
    assert_eq!(sh.column("ask log --json", "by"), json!(["kim"]));
    sh.done("echo data | ask run ask gate Q? --phrase go -- cat");
    assert_eq!(sh.column("ask pending --json", "detail"), json!(["1 line, 5 bytes:\n| data"]));
}

#[test]
fn a_locked_run_holds_up_neither_listing_nor_answering() {
    let sh = Sandbox::new();
    sh.done("ask run --name stuck ask confirm Stuck?");
    let stuck = std::fs::File::open(sh.journal()).unwrap();
    sh.done("ask run --name other ask confirm --id go Go?");
    stuck.lock().unwrap();
    sh.pending(2);
    sh.gives("ask answer go yes", 0, "");
}

#[test]
fn waiting_outside_a_run_leaves_nothing_behind() {
    let sh = Sandbox::new().with("CI", "1");
    let mut asker = sh.prompt("ask input --id t Q? --wait -t 5m", "waiting");
    sh.gives("ask answer t v2", 0, "");
    sh.ends(&mut asker, 0, "v2\n");
    assert!(!sh.fails("ask input Q? --wait -t 100ms", 124, &[]).contains("resume"));
    sh.prompt("exec ask input Q? --wait -t 5m", "waiting").signal(libc::SIGTERM).wait();
    assert_eq!(sh.stored(), "");
    sh.prompt("exec ask input Q? --wait -t 5m", "waiting").signal(libc::SIGKILL).wait();
    sh.pending(0);
    assert_eq!(sh.stored(), "");
}

#[test]
fn a_notifier_that_fails_is_a_warning_and_a_note() {
    let sh = Sandbox::new().with("ASK_NOTIFY", "no-such-notifier");
    let _asker = sh
        .with("CI", "1")
        .prompt("ask run ask confirm Q? --wait -t 5m", "ASK_NOTIFY failed with exit 127");
    until("it was noted", || sh.column("ask log --json", "type") == json!(["note"]));
}

#[test]
fn the_inbox_shows_questions_as_they_come_and_go() {
    let sh = Sandbox::new();
    let mut inbox = sh.prompt("ask inbox --by kim", "Ctrl-C");
    sh.write("f.json", r#"[{"id": "a", "question": "Town?"}, {"id": "b", "question": "Street?"}]"#);
    let script = "ask confirm --id m Migrate? && ask form f.json --json >result";
    let mut job = sh
        .with("CI", "1")
        .with("ASK_WAIT", "1")
        .with("ASK_TIMEOUT", "5m")
        .tty(&format!("ask run --name nightly sh -c '{script}'"));
    assert!(inbox.see("Migrate?").see("\"nightly\"").wrote("\x07"));
    sh.gives("ask answer m yes", 0, "");
    inbox
        .see("? Town?")
        .see_gone("Migrate?")
        .press(&["Oslo", ENTER, "Storgata", ENTER])
        .see("Submit")
        .press(&[ENTER]);
    assert!(
        job.wait() == 0
            && sh.read("result").contains(r#"{"a":"Oslo","b":"Storgata"}"#)
            && sh.read("result").contains("kim")
    );
    inbox.see("✔ Street?").press(&[CTRL_C]).wait();
    assert!(inbox.is_restored());
}

#[test]
fn esc_skips_a_question_and_leaves_it_open() {
    let sh = Sandbox::new();
    sh.done("ask run --name a ask confirm First?; ask run --name b ask confirm Second?");
    sh.ends(sh.prompt("ask answer", "First?").press(&[ESC]).see("? Second?").press(&["n"]), 0, "");
    assert_eq!(sh.column("ask pending --json", "question"), json!(["First?"]));
    sh.fails("ask inbox", 3, &["ask pending"]);
}

#[test]
fn a_no_stands_if_the_inbox_is_interrupted_at_its_reason() {
    let sh = Sandbox::with_script("ask confirm Q? --feedback");
    sh.gives(RESUME, 3, "");
    let mut terminal = sh.prompt("ask inbox", "Q?");
    terminal.press(&["n"]).see("done differently").press(&[CTRL_C]).wait();
    assert_eq!(sh.done(RESUME).code, 1);
}
