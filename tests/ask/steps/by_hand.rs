//! A step that has failed is marked as done by hand.

use crate::support::*;

fn failed(flags: &str) -> Sandbox {
    let sh = Sandbox::with_script(&format!(
        "ask step --once build -- true; ask step {flags} upload -- sh -c 'echo half; exit 7' || exit; exit 9"
    ));
    sh.with("ASK_YES", "1").gives(RESUME, 7, "half\n");
    sh
}

fn skipping(name: &str) -> String {
    RESUME.replace("--resume", &format!("--skip {name}"))
}

#[test]
fn it_prints_nothing_and_counts_as_a_success_from_then_on() {
    for flags in ["--once", "", "--once --confirm Q?"] {
        let sh = failed(flags);
        sh.fails(&skipping("upload"), 9, &["done by hand"]);
        sh.gives(RESUME, 9, "");
    }
}

#[test]
fn a_step_that_was_interrupted_can_be_marked() {
    let sh =
        Sandbox::with_script("ask step --once upload -- sh -c 'kill -9 $PPID' || exit; exit 9");
    sh.gives(RESUME, 137, "");
    sh.gives(&skipping("upload"), 9, "");
}

#[test]
fn a_name_must_fit_one_step_that_has_not_finished() {
    for name in ["build", "uplaod"] {
        failed("--once").fails(&skipping(name), 2, &["fits no step", "\"upload\""]);
    }
    Sandbox::with_script("").fails(&skipping("upload"), 2, &["no unfinished run"]);
    let sh = Sandbox::with_script("for n in 1 2; do ask step --once upload -- false $n; done");
    sh.gives(RESUME, 1, "");
    sh.fails(&skipping("upload"), 2, &["fits 2 steps"]);
}

#[test]
fn the_resume_screen_can_mark_it() {
    let sh = failed("--once");
    let mut terminal = sh.prompt("ask run --name n bash s.sh", "Resume");
    terminal.press(&["e"]).see("done by hand").press(&[DOWN, " ", ENTER]);
    sh.ends(&mut terminal, 9, "");
}
