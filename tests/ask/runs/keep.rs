//! Keep accepts exactly the changes that were shown.

use crate::support::*;

const KEEP: &str = "k\r";
const DEPLOY: &str = "set -e; : $ZONE; cat plan >&2; ask confirm Q? -d yes
    ask step --once apply -- sh -c 'echo >>ran'; ask confirm Later?; exit 9";

/// Returns a sandbox in which all questions have had a yes, for the plan `a` in the zone 1.
fn approved(script: &str) -> Sandbox {
    let sh = Sandbox::with_script(script).sized(40, 100).with("ZONE", "1");
    sh.gives(&format!("echo a >plan; ASK_YES=1 {RESUME} >/dev/null"), 9, "");
    sh
}

#[test]
fn it_shows_the_changes_and_reuses_what_follows_also_in_later_attempts() {
    let sh = approved(DEPLOY).with("ZONE", "2");
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "k+enter keep");
    for shown in ["$ZONE has changed", "+ b", "step apply: done", "Later? yes"] {
        terminal.see(shown);
    }
    sh.ends(terminal.press(&[KEEP]), 9, "");
    sh.gives(RESUME, 9, "");
    assert_eq!(sh.read("ran"), "\n");
}

#[test]
fn nothing_is_preselected_whatever_the_default() {
    let sh = approved(DEPLOY);
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "k+enter keep");
    sh.ends(terminal.press(&[ENTER, "n"]), 1, "");
}

#[test]
fn yes_is_a_new_yes_which_puts_the_step_after_it_out_of_date() {
    let sh = approved(DEPLOY);
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "k+enter keep");
    terminal.press(&["y"]).see("Step apply is out of date").see("was given anew");
}

#[test]
fn a_further_change_is_shown_in_its_turn() {
    let sh = approved(&DEPLOY.replace("-d yes", ""));
    sh.answers(&format!("echo b >plan; ZONE=2 {RESUME}"), &[KEEP], 9, "");
    sh.fails(&format!("ZONE=3 {RESUME}"), 3, &["$ZONE"]);
    sh.fails(&format!("echo c >plan; ZONE=2 {RESUME}"), 3, &["+ c"]);
}

#[test]
fn a_change_that_comes_after_the_question_is_not_covered() {
    let sh = approved("set -e; cat plan; ask confirm Q?; cat plan; ask confirm Later?; exit 9");
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "k+enter keep");
    terminal.press(&[KEEP]).see("? Later?").see("1 line is new, and 1 is gone");
}

#[test]
fn a_gate_has_it_too() {
    let sh = approved("cat plan >&2; echo data | ask gate Q? -- cat || exit; exit 9");
    sh.answers(&format!("echo b >plan; {RESUME}"), &[KEEP], 9, "data\n");
}

#[test]
fn a_form_has_it_too() {
    let sh = approved(
        "cat plan >&2; ask form - <<<'[{\"id\": \"go\", \"kind\": \"confirm\", \"question\": \"Q?\"}]' || exit; exit 9",
    );
    sh.answers(&format!("echo b >plan; {RESUME}"), &[KEEP], 9, "{\"go\":true}\n");
}

#[test]
fn plain_mode_has_it_too() {
    let sh = approved(DEPLOY).with("TERM", "dumb");
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "+ b");
    sh.ends(terminal.see("k: Keep").press(&[KEEP]), 9, "");
}

#[test]
fn it_holds_in_all_parallel_branches() {
    let sh = Sandbox::with_script(
        ": $ZONE; for host in a b c; do { ask confirm \"Q? $host\" --id $host --key k && echo done; } & done; wait; exit 9",
    );
    // All three are open at once. Supplied answers could come in a row, which looks like a sequence.
    sh.gives(&format!("{RESUME}; set -e; for id in a b c; do ask answer $id yes; done"), 0, "");
    sh.answers(&format!("ZONE=2 {RESUME}"), &[KEEP], 9, "done\ndone\ndone\n");
}

#[test]
fn a_long_difference_opens_in_the_viewer() {
    let sh = approved(&DEPLOY.replace("plan >&2", "plan"));
    let mut terminal = sh.prompt(&format!("seq -f host%g 500 >plan; {RESUME}"), "ctrl-o");
    terminal.press(&[CTRL_O]).see("q close").press(&["G"]).see("+ host500");
}

#[test]
fn it_is_not_offered_after_another_answer_or_other_arguments() {
    let script = "ask input --id a A? >&2; ask confirm Q? || exit; exit 9";
    for call in [format!("ASK_ANSWER_A=2 {RESUME}"), format!("{RESUME} other")] {
        let sh = Sandbox::with_script(script);
        sh.gives(&format!("ASK_ANSWER_A=1 ASK_YES=1 {RESUME}"), 9, "");
        let screen = sh.prompt(&call, "y/n answer").see("esc cancel").text();
        assert!(screen.contains("asked again") && !screen.contains("Keep"), "{screen}");
    }
}

#[test]
fn it_is_not_offered_after_keys_that_another_program_has_read() {
    let sh = approved("echo Which? >&2; read -r a; cat plan; ask confirm Q? || exit; exit 9");
    let mut terminal = sh.prompt(&format!("echo b >plan; {RESUME}"), "Which?");
    assert!(!terminal.press(&["a\r"]).see("read keys").see("esc cancel").text().contains("Keep"));
}

#[test]
fn it_covers_no_phrase_and_no_equal_question_in_a_loop() {
    for later in ["ask confirm --id b B? --phrase sure", "for n in 1 2; do ask confirm B?; done"] {
        let sh = Sandbox::with_script(&format!("set -e; : $ZONE; ask confirm Q?; {later}; exit 9"));
        sh.gives(&format!("ZONE=1 ASK_YES=1 ASK_ANSWER_B=sure {RESUME}"), 9, "");
        let mut terminal = sh.prompt(&format!("ZONE=2 {RESUME}"), "k+enter keep");
        assert!(!terminal.text().contains("B? yes"));
        let screen = terminal.press(&[KEEP]).see("? B?").see("esc cancel").text();
        assert!(screen.contains("$ZONE has changed") && !screen.contains("Keep"), "{screen}");
    }
}

#[test]
fn with_nobody_there_nothing_is_kept() {
    let sh = approved(&DEPLOY.replace("Q? -d yes", "--id go Q?")).with("ZONE", "2");
    sh.fails(RESUME, 3, &["$ZONE"]);
    sh.fails("ask answer go keep", 2, &["not valid"]);
    sh.fails(&format!("ASK_YES=1 {RESUME}"), 3, &["Step apply is out of date"]);
}

const OFFER: &str = "ask run --name n bash s.sh";

#[test]
fn the_resume_screen_shows_the_setup_and_has_keep() {
    let sh = approved(DEPLOY).with("ZONE", "2");
    let mut terminal = sh.prompt(&format!("printf '\\n# fixed' >>s.sh; {OFFER}"), "Resume");
    sh.ends(terminal.see("+ # fixed").see("$ZONE has changed").press(&[KEEP]), 9, "");
    assert!(!sh.prompt(OFFER, "Resume").see("esc cancel").text().contains("Keep"));
}

#[test]
fn yes_on_the_resume_screen_asks_about_each_thing() {
    let sh = approved(DEPLOY).with("ZONE", "2");
    sh.prompt(OFFER, "k+enter keep").press(&["y"]).see("? Q?").see("$ZONE has changed");
}

#[test]
fn what_is_edited_while_the_resume_screen_is_open_is_not_kept() {
    let sh = approved(DEPLOY).with("ZONE", "2");
    let mut terminal = sh.prompt(OFFER, "k+enter keep");
    sh.write("s.sh", format!(": unseen\n{DEPLOY}"));
    terminal.press(&[KEEP]).see("? Q?").see("+ : unseen");
}

#[test]
fn a_long_difference_hides_no_other_change() {
    let steps = "for n in {1..8}; do ask step --once s$n -- true; done";
    for (start, script) in [(OFFER, DEPLOY), (RESUME, DEPLOY), (RESUME, ": $ZONE; exit 9")] {
        let script = script.replace("exit 9", &format!("{steps}; exit 9"));
        let sh = approved(&script).sized(24, 80).with("ZONE", "2");
        let edit = "seq -f '# note %g' 30 | cat - s.sh >new; mv new s.sh";
        let mut terminal = sh.prompt(&format!("{edit}; {start}"), "ctrl-o");
        terminal.see("+ # note 1\n").see("more lines").see("$ZONE has changed");
    }
}

#[test]
fn whoever_answers_from_elsewhere_is_told_what_has_changed() {
    let sh = approved(&DEPLOY.replace("Q? -d yes", "--id go Q?")).with("ZONE", "2");
    sh.fails(RESUME, 3, &[]);
    for call in ["ask answer go", "ask inbox"] {
        sh.prompt(call, "asked again: $ZONE has changed");
    }
}
