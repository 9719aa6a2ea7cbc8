//! A terminal that other users, containers and processes use too.

use crate::support::*;

const WAIT_FOR_GO: &str = "until [ -e go ]; do sleep 0.02; done";

#[test]
fn prompts_take_turns_across_users_and_without_any_folder() {
    if !is_possible(&format!("{AS_STRANGER} true && unshare --mount true")) {
        return;
    }
    let no_folders = "unshare --mount sh -c 'mount -o ro -t tmpfs none /tmp/.ask-0; mount -o ro -t tmpfs none /dev/shm; HOME= exec \"$@\"' sh";
    for wrapper in [AS_STRANGER, no_folders] {
        let sh = Sandbox::new().shared();
        let second = format!("{wrapper} ask confirm Second? -d yes -t 300ms");
        let mut terminal = sh.prompt(
            &format!("({WAIT_FOR_GO}; {second}; echo $?) </dev/tty & ask confirm Q?"),
            "Q?",
        );
        sh.write("go", "");
        terminal.until("gave up", |_| sh.read("out") == "124\n");
        assert!(!terminal.wrote("Second? (") && !terminal.wrote("enter yes"));
        sh.ends(terminal.press(&["n"]), 1, "124\n");
    }
}

#[test]
fn two_containers_with_the_same_session_id_do_not_share_a_queue() {
    if !is_possible("unshare --pid --fork true") {
        return;
    }
    let sh = Sandbox::new();
    let call = "exec unshare --pid --fork setsid --ctty ask confirm Q?";
    let (mut first, mut second) = (sh.tty(call), sh.tty(call));
    first.see("Q?");
    assert_eq!(second.see("Q?").press(&["n"]).wait(), 1);
    assert_eq!(first.press(&["y"]).wait(), 0);
}

#[test]
fn without_any_lock_nothing_is_asked() {
    if can_trace() {
        let sh = Sandbox::new();
        let refuse = "strace -o trace -P /dev/tty -e inject=fcntl:error=EINVAL:when=1";
        sh.answers(&format!("{refuse} ask confirm Q?"), &["y"], 0, "");
        let refuse_both = "strace -o trace -e inject=flock,fcntl:error=ENOLCK";
        assert_eq!(sh.tty(&format!("{refuse_both} ask confirm Q?")).see("cannot lock").wait(), 6);
    }
}

#[test]
fn the_timeout_and_ctrl_c_hold_while_another_process_reads_keys() {
    let sh = Sandbox::new();
    for (flags, key, code) in [("-t 1", "", 124), ("", CTRL_C, 130)] {
        let script =
            format!("trap : INT; cat </dev/tty >stolen & ask input Q? {flags}; echo $? >out");
        let mut terminal = sh.tty(&script);
        terminal.see("Q?");
        (0..50).for_each(|_| _ = terminal.send("x").pump(std::time::Duration::from_millis(2)));
        terminal.send(key).wait();
        assert_eq!(sh.read("out"), format!("{code}\n"));
    }
}

#[test]
fn the_timeout_holds_when_the_terminal_takes_no_output() {
    let sh = Sandbox::new();
    let terminal = sh.tty(
        "until [ -e go ]; do sleep 0.02; done; ask confirm Q? -d yes -t 300ms 2>err; echo $? >out",
    );
    terminal.stall();
    sh.write("go", "");
    until("the prompt gives up", || !sh.read("out").is_empty());
    assert_eq!(sh.read("out"), "124\n");
}

#[test]
fn a_producers_errors_do_not_break_up_the_list() {
    let sh = Sandbox::new();
    sh.write(
        "list",
        format!("echo alpha; echo beta; {WAIT_FOR_GO}; ls a b; echo gamma; sleep 1000"),
    );
    let mut terminal = sh.prompt("sh list | ask select Q?", "beta");
    sh.write("go", "");
    terminal.see("❯ alpha\n  beta\n  gamma");
}

#[test]
fn a_note_from_inside_a_step_appears_above_another_prompt() {
    let sh = Sandbox::new();
    sh.write("step", format!("{WAIT_FOR_GO}; ask input --headless Tag? -d v1 >/dev/null"));
    let mut terminal = sh.tty("ask run -q ask step s -- sh step </dev/tty & ask input Q?");
    terminal.see("Q?");
    sh.write("go", "");
    terminal.see("is given)\n? Q? ›");
    assert!(terminal.text().starts_with("✔ Tag?"), "{}", terminal.text());
}

#[test]
fn every_fatal_signal_restores_the_terminal() {
    let sh = Sandbox::new();
    for name in
        ["ALRM", "PROF", "ABRT", "SEGV", "BUS", "ILL", "FPE", "SYS", "TRAP", "XFSZ", "IO", "RTMIN"]
    {
        let script = format!(
            "rm -f go; ulimit -c 0; ({WAIT_FOR_GO}; kill -{name} $$) & exec ask confirm Q? -d yes"
        );
        let mut terminal = sh.prompt(&script, "Q?");
        sh.write("go", "");
        assert!(terminal.wait() < 0 && terminal.is_restored(), "{name}");
    }
}

#[test]
fn running_out_of_memory_restores_the_terminal() {
    let sh = Sandbox::new();
    let list = format!("echo first; {WAIT_FOR_GO}; yes $(printf %01000d 0)");
    let mut terminal =
        sh.prompt(&format!("({list}) | (ulimit -c 0 -d 50000; ask select Q?)"), "first");
    sh.write("go", "");
    sh.ends(&mut terminal, 128 + libc::SIGABRT, "");
}

#[test]
fn a_call_that_is_headless_only_by_redirection_names_the_way_to_a_prompt() {
    let sh = Sandbox::new();
    for flags in ["", "-d yes"] {
        sh.tty(&format!("ask confirm Q? {flags} </dev/null 2>&1 | cat >log")).wait();
        assert!(sh.read("log").contains("ASK_HEADLESS=0"), "{flags}");
    }
    assert!(!sh.fails("ask confirm Q?", 3, &[]).contains("ASK_HEADLESS=0"));
}
