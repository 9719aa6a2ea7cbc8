//! Signals, Ctrl-Z, the background, and prompts that take turns, under each shell.

use crate::support::*;

fn shells() -> impl Iterator<Item = &'static str> {
    ["bash", "dash", "zsh", "busybox sh"]
        .into_iter()
        .filter(|shell| installed(shell.split(' ').next().unwrap()))
}

fn interactive(sh: &Sandbox) -> Terminal {
    let mut terminal =
        sh.with("INPUTRC", "/dev/null").tty("PS1='ready> ' exec bash --norc --noediting -i");
    terminal.see("ready>");
    terminal
}

#[test]
fn ctrl_c_stops_the_whole_script() {
    for shell in shells() {
        for wrapper in ["", "ask run"] {
            let sh = Sandbox::new();
            sh.write("s.sh", "for n in 1 2; do v=$(ask input 'Q?'); echo went on; done");
            let mut terminal = sh.prompt(&format!("exec {wrapper} {shell} s.sh"), "Q?");
            assert_eq!(terminal.press(&[CTRL_C]).wait(), -libc::SIGINT, "{shell}");
            terminal.until("restored", |terminal| terminal.is_restored());
            assert_eq!(sh.read("out"), "", "{shell}");
        }
    }
    Sandbox::new().answers(
        "trap 'echo trapped; exit 9' INT; ask confirm Q?; echo went on",
        &[CTRL_C],
        9,
        "trapped\n",
    );
}

#[test]
fn prompts_work_in_a_read_loop_in_each_shell() {
    for shell in shells() {
        let sh = Sandbox::new();
        sh.write("s.sh", r#"printf 'oak\nelm\n' | while read -r t; do ask confirm "Fell $t?" && ask input "Why $t?"; done"#);
        let mut terminal = sh.prompt(&format!("{shell} s.sh"), "Fell oak?");
        terminal
            .press(&["yes\r"])
            .see("Why oak?")
            .press(&[&paste("old\r"), ENTER])
            .see("Fell elm?")
            .press(&["no\r"]);
        sh.ends(&mut terminal, 1, "old\n");
    }
}

#[test]
fn a_signal_restores_the_terminal_and_kills() {
    let sh = Sandbox::new();
    sh.write("file", "Q?");
    for call in ["confirm Q? -d yes", "input Q? --secret", "inspect --file file"] {
        for signal in [libc::SIGTERM, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGUSR1] {
            let mut terminal = sh.prompt(&format!("exec ask {call}"), "Q?");
            terminal.signal(signal);
            sh.ends(&mut terminal, -signal, "");
        }
    }
}

#[test]
fn a_closed_terminal_is_no_answer() {
    let sh = Sandbox::new();
    assert_eq!(sh.prompt("trap '' HUP; ask confirm Q? -d yes", "Q?").close().wait(), 6);
    assert!(
        [-libc::SIGHUP, 6].contains(&sh.prompt("exec ask confirm Q? -d yes", "Q?").close().wait())
    );
}

#[test]
fn a_panic_restores_the_terminal() {
    use ask::terminal::{Canvas, RawMode, Tty, TtyLock, restore_on_panic};
    if std::env::var_os("PANIC_HERE").is_some() {
        restore_on_panic();
        let tty = Tty::open().unwrap();
        // The guard is leaked, because a release build aborts without dropping it.
        let lock = TtyLock::try_take(&tty).unwrap().unwrap();
        std::mem::forget(RawMode::enter(&tty, &lock, Canvas::FullScreen).unwrap());
        tty.write("\x1b[?1049h").unwrap();
        panic!("on purpose");
    }
    let this = std::env::current_exe().unwrap();
    let sh = Sandbox::new().with("PANIC_HERE", "1").with("TESTS", this.to_str().unwrap());
    let mut terminal =
        sh.tty(r#""$TESTS" --exact terminal::job_control::a_panic_restores_the_terminal"#);
    assert_eq!((terminal.wait(), terminal.is_restored()), (6, true));
    assert!(terminal.wrote("on purpose"));
}

#[test]
fn ctrl_z_suspends_the_job_and_fg_redraws() {
    for shell in shells() {
        let sh = Sandbox::new();
        sh.write("s.sh", r#"v=$(ask input 'Name?'); echo "got $v""#);
        let mut terminal = interactive(&sh);
        terminal
            .press(&[&format!("ask run {shell} s.sh"), ENTER])
            .see("Name?")
            .press(&["ab", CTRL_Z])
            .see("Stopped");
        assert!(terminal.is_restored(), "{shell}");
        terminal
            .press(&["ask confirm Meanwhile?", ENTER])
            .see("Meanwhile? ›")
            .press(&["y", ENTER])
            .see("· yes\nready>");
        terminal.press(&["fg", ENTER]).see("Name? › ab").press(&["c", ENTER]).see("got abc");
    }
}

#[test]
fn ctrl_z_without_a_shell_to_return_to_changes_nothing() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask input Q?", "Q?");
    terminal.press(&["ab"]).see("ab").raw.clear();
    terminal.press(&[CTRL_Z]).until("redrew", |terminal| terminal.wrote("Q?")).press(&["c", ENTER]);
    sh.ends(&mut terminal, 0, "abc\n");
}

#[test]
fn in_the_background_it_waits_without_touching_the_terminal() {
    let sh = Sandbox::new();
    let mut terminal = interactive(&sh);
    terminal.press(&["ask input Name? >out &", ENTER]).see("timeout --foreground");
    assert!(terminal.is_restored() && !terminal.wrote("\x1b[?2004h"));
    terminal.press(&["fg", ENTER]).see("Name? ›").press(&["x", ENTER]).see("· x\nready>");
    assert_eq!(sh.read("out"), "x\n");
    assert_eq!(sh.tty("set -m; ask confirm Q? -d no -t 300ms & wait $!").wait(), 1);
}

#[test]
fn parallel_prompts_take_turns() {
    let makefile = "all: red blue green\nred blue green:\n\t@echo $@=$$(ask input 'Paint $@?')\n";
    let xargs =
        r#"printf '%s\n' red blue green | xargs -P3 -I{} sh -c 'echo {}=$(ask input "Paint {}?")'"#;
    for script in [Some(xargs), installed("make").then_some("make -j3")].into_iter().flatten() {
        let sh = Sandbox::new();
        sh.write("Makefile", makefile);
        let mut terminal = sh.prompt(&format!("{script} | sort"), "Paint");
        for answered in 0..3 {
            terminal.until("asked", |it| {
                it.text().matches('✔').count() == answered && it.text().contains("esc cancel")
            });
            assert_eq!(terminal.text().matches('›').count(), 1);
            let colour = terminal.cursor_row().replace("? Paint ", "").replace("? ›", "");
            terminal.press(&[&colour.to_uppercase(), ENTER]);
        }
        sh.ends(&mut terminal, 0, "blue=BLUE\ngreen=GREEN\nred=RED\n");
    }
}

#[test]
fn a_killed_holder_frees_the_terminal_and_its_raw_mode_is_undone() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        "mkfifo go; ask input First? </dev/tty & cat go; kill -9 $!; ask input Second?",
        "First?",
    );
    sh.write("go", "");
    terminal.see("Second?").press(&["x", ENTER]);
    sh.ends(&mut terminal, 0, "x\n");
}

#[test]
fn a_prompt_whose_turn_never_came_does_not_take_its_default() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        "mkfifo go; ask input First? </dev/tty & cat go; ask confirm Second? -d yes -t 300ms",
        "First?",
    );
    sh.write("go", "");
    assert_eq!(terminal.wait(), 124);
}

#[test]
fn wrappers_pass_on_signals_and_ctrl_c_only_once() {
    let sh = Sandbox::new();
    let counter = "trap 'echo INT' INT; trap 'echo TERM; exit 7' TERM; echo Q? >&2; while :; do sleep 0.01; done";
    sh.write("s.sh", counter);
    let mut terminal = sh.prompt("exec ask run -q ask step s -- bash s.sh", "Q?");
    terminal.press(&[CTRL_C]).until("heard", |_| !sh.read("out").is_empty()).signal(libc::SIGTERM);
    sh.ends(&mut terminal, 7, "INT\nTERM\n");
    sh.gives("exec ask run ask step s -- sh -c 'kill -SEGV $$'", -libc::SIGSEGV, "");
    sh.gives(
        "trap '' HUP; ask run ask step s -- sh -c 'kill -HUP $$ $PPID; echo alive'",
        0,
        "alive\n",
    );
}
