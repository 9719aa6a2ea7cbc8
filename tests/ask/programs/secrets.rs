//! A secret that is typed in the inbox.

use crate::support::*;

#[test]
fn it_comes_only_from_the_inbox_and_is_stored_nowhere() {
    let sh = Sandbox::new();
    let call = "ask run ask input --id pw Password? --secret -d daisy55 --check '[ \"$(cat)\" != rose66 ] || { echo rose66 is wrong; false; }' --wait -t 5m";
    let mut asker = sh.with("CI", "1").prompt(call, "ask inbox");
    sh.fails("ask answer pw tulip77", 2, &["ask inbox"]);
    let mut inbox = sh.tty("ask inbox >/dev/null");
    inbox.see("Password?").see("from ask in /").press(&["rose66", ENTER]).see("was rejected");
    let stored = sh.stored();
    assert!(
        stored.contains("Password?") && !stored.contains("daisy55") && !stored.contains("rose66")
    );
    inbox.press(&["tulip77", ENTER]);
    sh.ends(&mut asker, 0, "tulip77\n");
    assert!(!inbox.see_gone("? Password?").wrote("tulip77") && !sh.stored().contains("tulip77"));
}

#[test]
fn it_is_not_left_open() {
    let sh = Sandbox::new();
    sh.fails("ask run ask input Password? --secret --wait -t 100ms", 124, &[]);
    sh.pending(0);
}

#[test]
fn it_is_not_echoed_if_it_is_typed_a_moment_too_late() {
    let sh = Sandbox::new();
    let mut asker =
        sh.with("CI", "1").prompt("exec ask input Password? --secret --wait -t 5m", "waiting");
    let mut inbox = sh.tty("ask inbox");
    inbox.see("? Password?");
    asker.signal(libc::SIGTERM).wait();
    inbox.see("no longer asked").press(&["tulip77", ENTER]).see_gone("? Password?");
    assert!(!inbox.wrote("tulip77"));
}

#[test]
fn neither_it_nor_a_question_for_approvers_goes_to_ntfy() {
    let github = GitHub::start();
    let sh = github.thread.job(&Sandbox::new());
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    for question in ["input Password? --secret", "confirm Go? --approvers ann"] {
        sh.with("ASK_NTFY", &ntfy.url()).fails(&format!("ask {question} --wait -t 1"), 124, &[]);
    }
    assert!(ntfy.messages("").is_empty() && ntfy.messages("-reply").is_empty());
}
