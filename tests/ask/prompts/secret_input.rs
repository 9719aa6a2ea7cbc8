//! No part of a secret reaches the screen, the next prompt, a log or the state folder.

use crate::support::*;

#[test]
fn several_lines_pasted_into_one_go_nowhere() {
    let key = format!("top\r{}end\r", "keybody\r".repeat(1000));
    for plain in ["0", "1"] {
        for pasted in [paste(&key), key.clone()] {
            let sh = Sandbox::new().with("ASK_PLAIN", plain);
            let mut terminal =
                sh.prompt("ask run sh -c 'ask input --secret Q?; ask input Name?'", "Q?");
            terminal.send(&pasted).see("--multiline").press(&["short", ENTER]);
            sh.ends(terminal.see("Name?").press(&["kim", ENTER]), 0, "short\nkim\n");
            assert!(!terminal.wrote("keybody") && !sh.stored().contains("keybody"));
        }
    }
}

#[test]
fn two_equal_lines_answer_twice() {
    let sh = Sandbox::new();
    for pasted in [paste("pw\rpw\r"), "pw\rpw\r".to_owned()] {
        sh.ends(sh.prompt("ask input --secret --twice Q?", "Q?").send(&pasted), 0, "pw\n");
    }
    sh.prompt("ask input --secret --twice Q?", "Q?").send("pw\rother\r").see("--multiline");
}

#[test]
fn the_rest_of_a_secret_is_discarded_when_time_runs_out() {
    let sh = Sandbox::new();
    let mut terminal = sh.types_in_time("ask input --secret Q? -t $T; ask input Name?", &["hunt"]);
    terminal.see("ran out");
    // A pause that would end the discarding of an ordinary word.
    std::thread::sleep(std::time::Duration::from_millis(500));
    terminal.press(&["er2", ENTER]).see("Name?").press(&["kim", ENTER]);
    sh.ends(&mut terminal, 0, "kim\n");
    assert!(!terminal.wrote("er2"));
}

#[test]
fn a_step_learns_of_a_secret_from_another_user_or_without_any_folder() {
    if !is_possible(&format!("{AS_STRANGER} true && unshare --mount true")) {
        return;
    }
    let sh = Sandbox::new().shared();
    let login = "env -i ASK_ANSWER_KEY=hunter2 $(command -v ask) input --secret --id key Key?";
    sh.write("login", format!("$1 {login}; exit 1"));
    let step = "ask step --retry --max-failures 1 s -- sh login";
    let no_folders = "for folder in /tmp/.ask-0 /dev/shm; do mkdir -p $folder; mount -o ro -t tmpfs none $folder; done; unset HOME";
    for call in [
        format!("ask run {step} '{AS_STRANGER}'"),
        format!("unshare --mount sh -c '{no_folders}; ask run {step}'"),
    ] {
        assert!(!sh.fails(&call, 125, &["1 failure"]).contains("hunter2"), "{call}");
        assert!(!sh.stored().contains("hunter2"), "{call}");
    }
}

#[test]
fn output_is_hidden_if_the_guard_cannot_be_set_up() {
    if can_trace() {
        let step = "ask step --retry --max-failures 1 s -- sh -c 'echo hunter2; false'";
        let call = format!("strace -o trace -e inject=bind:error=EROFS {step}");
        assert!(!Sandbox::new().fails(&call, 125, &["not kept or shown"]).contains("hunter2"));
    }
}
