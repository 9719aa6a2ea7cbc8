//! `ask run` and steps see all that a command prints, and the command cannot tell.

use crate::support::*;

const WRAPPERS: [&str; 3] = ["ask run", "ask run ask step s --", "ask run ask step --once s --"];

fn interactive(sh: &Sandbox) -> Terminal {
    let mut terminal = sh.tty("PS1='ready> ' exec bash --norc --noediting -i");
    terminal.see("ready>");
    terminal
}

/// less misses a signal that comes while it is drawing.
fn until_less_waits(sh: &Sandbox) {
    let is_running =
        r#"for pid in $(pgrep -x less); do grep -q '^State:.R' /proc/$pid/status && exit; done"#;
    until("less waits for a key", || sh.done(is_running).code != 0);
}

/// A watcher needs a few milliseconds to notice an editor, and to leave the process group of that.
/// No person is as quick as a test.
fn until_the_watchers_are_ready(sh: &Sandbox) {
    let in_group = "pgrep -fg $(ps -o pgid= $(cat pid)) '^[^ ]*ask '";
    until("the watchers step aside", || sh.done(in_group).code == 1);
}

#[test]
fn two_streams_that_go_to_one_place_keep_their_order() {
    let sh = Sandbox::new();
    sh.write("s.sh", "for n in $(seq 500); do echo out$n; echo err$n >&2; done");
    let expected = String::from_utf8(sh.done("sh s.sh 2>&1").stdout).unwrap();
    for wrapper in ["ask run", "ask run ask step s --"] {
        sh.gives(&format!("{wrapper} sh s.sh 2>&1"), 0, &expected);
    }
}

#[test]
fn a_terminal_gets_the_same_bytes() {
    let sh = Sandbox::new();
    sh.write("bytes", b"a\r\nb\n\xff\0\x1b[1mc\td\r");
    let bytes_of = |call: &str| {
        let mut terminal = sh.tty(&format!("{call} cat bytes"));
        assert_eq!(terminal.wait(), 0);
        terminal.raw.clone()
    };
    for wrapper in WRAPPERS {
        // A `--once` step would add its line of the checklist.
        let wrapper = wrapper.replace("--once", "--once --quiet");
        assert_eq!(bytes_of(&wrapper), bytes_of(""), "{wrapper}");
    }
}

#[test]
fn a_reader_that_leaves_ends_the_writer() {
    let sh = Sandbox::new();
    sh.gives("ask run yes | head -1; echo ${PIPESTATUS[0]}", 0, "y\n141\n");
}

#[test]
fn a_sigpipe_that_the_caller_ignores_stays_ignored() {
    for wrapper in WRAPPERS {
        let sh = Sandbox::new();
        sh.gives(
            &format!("trap '' PIPE; {wrapper} sh -c 'kill -PIPE $$; echo alive'"),
            0,
            "alive\n",
        );
        sh.gives(&format!("{wrapper} sh -c 'kill -PIPE $$; echo alive'; echo $?"), 0, "141\n");
    }
}

#[test]
fn a_child_that_outlives_the_run_can_still_write() {
    let sh = Sandbox::new();
    let job = "ask run sh -c '(cat go; echo late) & echo early'; echo returned; : >go";
    sh.gives(&format!("mkfifo go; {{ {job}; }} | cat"), 0, "early\nreturned\nlate\n");
    let mut terminal = sh.tty(&format!("{job}; read -r line"));
    assert_eq!(terminal.see("early\nreturned\nlate").press(&[ENTER]).wait(), 0);
}

#[test]
fn a_signal_ends_a_run_whose_reader_has_stalled() {
    let sh = Sandbox::new();
    let job = "ask run sh -c 'head -c 99999 /dev/zero; touch full; exec yes' >stalled 3>&- &";
    let end = "until [ -e full ]; do sleep 0.01; done; kill $!; wait $!";
    sh.gives(&format!("mkfifo stalled; exec 3<>stalled; {job} {end}"), 143, "");
}

#[test]
fn a_curses_editor_gets_its_modes() {
    for wrapper in WRAPPERS.into_iter().filter(|_| installed("nano")) {
        let sh = Sandbox::new();
        let mut terminal = sh.tty(&format!("{wrapper} nano file"));
        terminal.see("Exit").press(&["one", ENTER, "two", CTRL_O]).see("File Name");
        terminal.press(&[ENTER]).see("Wrote").press(&["\x18"]);
        assert_eq!((terminal.wait(), &*sh.read("file")), (0, "one\ntwo\n"), "{wrapper}");
        assert!(terminal.is_restored(), "{wrapper}");
    }
}

#[test]
fn an_editor_that_writes_back_older_modes_still_gets_single_keys() {
    for wrapper in WRAPPERS {
        let sh = Sandbox::new();
        let script = r#"
            old=$(stty -g)
            stty -icanon -echo <&1
            until stty -a | grep -q -e -icanon; do :; done
            stty "$old" -isig 2>/dev/null
            echo ready
            dd bs=1 count=1 of=key 2>/dev/null
            stty icanon echo <&1
            stty "$old"
        "#;
        sh.write("editor", script);
        let mut terminal = sh.tty(&format!("{wrapper} sh editor"));
        assert_eq!(terminal.see("ready").press(&["k"]).wait(), 0, "{wrapper}");
        assert_eq!(sh.read("key"), "k");
        assert!(terminal.is_restored(), "{wrapper}");
    }
}

#[test]
fn an_editor_that_stops_its_whole_job_gives_the_screen_back() {
    for wrapper in WRAPPERS.into_iter().filter(|_| installed("nano")) {
        let sh = Sandbox::new();
        let mut terminal = interactive(&sh);
        sh.write("nanorc", "bind ^Z suspend main");
        terminal
            .press(&[&format!("{wrapper} sh -c 'echo $$ >pid; nano -f nanorc file; :'"), ENTER]);
        for _ in 0..rounds(4, 40) {
            terminal.see("Exit").press(&["a"]).drained();
            until_the_watchers_are_ready(&sh);
            terminal.press(&[CTRL_Z]).see("Stopped");
            terminal.until("restored", |terminal| terminal.is_restored());
            terminal.press(&["clear; fg", ENTER]);
        }
        terminal.see("Exit").press(&[CTRL_O]).see("File Name").press(&[ENTER]).see("Wrote");
        terminal.press(&["\x18"]).until("restored", |terminal| terminal.is_restored());
        assert_eq!(sh.read("file").trim(), "a".repeat(rounds(4, 40)), "{wrapper}");
    }
}

#[test]
fn a_pager_gets_its_keys_and_the_new_size() {
    for wrapper in WRAPPERS.into_iter().filter(|_| installed("less")) {
        let sh = Sandbox::new();
        let mut terminal =
            sh.tty(&format!("seq -f line%g 99 >text; {wrapper} sh -c 'less text; :'"));
        terminal.see("line23").press(&["G"]).see("line99");
        until_less_waits(&sh);
        terminal.resize(40, 80).until("used the new rows", |it| it.cursor().0 == 39);
        // It also drops a key that comes together with a signal.
        terminal.until("quit", |it| it.press(&["q"]).pump(patience() / 600) && !it.is_raw());
        assert_eq!(terminal.wait(), 0);
        assert!(terminal.is_restored(), "{wrapper}");
    }
}

#[test]
fn a_pager_is_suspended_with_a_clean_terminal() {
    for wrapper in WRAPPERS.into_iter().filter(|_| installed("less")) {
        let sh = Sandbox::new();
        let mut terminal = interactive(&sh);
        terminal.press(&[&format!("seq -f line%g 99 >text; {wrapper} less text"), ENTER]);
        terminal.see("line23").press(&["j"]).see("line24");
        until_less_waits(&sh);
        terminal.press(&[CTRL_Z]).see("Stopped");
        terminal.until("restored", |terminal| terminal.is_restored());
        terminal.press(&["fg", ENTER]).see("line24").press(&["G"]).see("line99").press(&["q"]);
        terminal.see_gone("line99").until("restored", |terminal| terminal.is_restored());
    }
}

#[test]
fn a_line_can_be_read_from_the_terminal_on_stderr() {
    for wrapper in WRAPPERS {
        let sh = Sandbox::new();
        let mut terminal =
            sh.tty(&format!("{wrapper} sh -c 'echo Q?; read -r a <&2; echo got $a'"));
        assert_eq!(terminal.see("Q?").press(&["it", ENTER]).see("got it").wait(), 0);
    }
}

#[test]
fn a_pager_works_in_a_shell_that_has_job_control() {
    if installed("less") && installed("dash") {
        let sh = Sandbox::new();
        let mut terminal =
            sh.tty("seq -f line%g 99 >text; PS1='inner> ' ask run sh -c 'dash -i; :'");
        terminal.see("inner>").press(&["less text", ENTER]).see("line23");
        terminal.press(&["G"]).see("line99").press(&["q"]).see_gone("line99");
        terminal.until("restored", |terminal| terminal.is_restored());
        assert_eq!(terminal.press(&["exit", ENTER]).wait(), 0);
    }
}

#[test]
fn a_run_sets_no_pager() {
    let sh = Sandbox::new();
    let mut terminal = sh.tty("ask run sh -c 'echo \"[$PAGER$GIT_PAGER]\"'");
    assert_eq!((terminal.wait(), terminal.text()), (0, "[]".to_owned()));
}

#[test]
fn part_of_a_line_passes_without_delay() {
    for wrapper in WRAPPERS {
        let job = "sh -c 'printf part; until [ -e go ]; do sleep 0.01; done'";
        Sandbox::new().gives(&format!("{wrapper} {job} | {{ head -c 4; touch go; }}"), 0, "part");
    }
}

/// The command shows the size of its terminal, and reads a line from it.
const SIZE_AND_LINE: &str = r#"stty size; read -r line; echo "got $line""#;

fn has_a_working_terminal(sh: &Sandbox, command: &str) {
    for wrapper in WRAPPERS {
        let mut terminal = sh.sized(20, 70).tty(&format!("{wrapper} {command}"));
        assert_eq!(terminal.see("20 70").press(&["it\r"]).see("got it").wait(), 0, "{wrapper}");
        assert!(terminal.is_restored());
    }
}

#[test]
fn sudo_works() {
    if is_possible("sudo -n true") {
        has_a_working_terminal(&Sandbox::new(), &format!("sudo -n sh -c '{SIZE_AND_LINE}'"));
    }
}

#[test]
fn ssh_with_a_terminal_works() {
    let sh = Sandbox::new();
    if let Some(server) = SshServer::start(&sh, "") {
        let options = "-t -o StrictHostKeyChecking=no";
        has_a_working_terminal(&sh, &format!("{} '{SIZE_AND_LINE}'", server.login(options)));
    }
}
