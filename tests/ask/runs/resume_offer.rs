//! Choosing which run to resume: the offer, `--resume` and `--from`.

use crate::support::*;

fn failed() -> Sandbox {
    let sh = Sandbox::new();
    sh.write(
        "s.sh",
        "ask input --id town Town?; ask confirm Go? || exit
        ask step upload -- sh -c 'echo quota exceeded >&2; exit 7'",
    );
    sh.gives("ASK_ANSWER_TOWN=Oslo ASK_YES=1 ask run bash s.sh --password=hunter2", 7, "Oslo\n");
    sh
}

const START: &str = "ask run bash s.sh --password=hunter2";

#[test]
fn the_offer_shows_what_failed_and_lets_answers_be_changed() {
    let sh = failed();
    let mut terminal = sh.prompt(START, "✘ Step \"upload\" failed with exit 7");
    terminal.see("quota exceeded").see("Town? · Oslo").press(&["e"]).see("Change which?");
    terminal
        .press(&[" \r"])
        .see("? Town? › Oslo")
        .press(&[CTRL_U, "Rome\r"])
        .see("? Go?")
        .press(&["n"]);
    sh.ends(&mut terminal, 1, "Rome\n");
}

#[test]
fn the_offer_is_shown_again_if_the_run_has_changed() {
    let sh = failed();
    let mut terminal = sh.prompt(START, "Town? · Oslo");
    sh.gives(&format!("ASK_RESUME=1 ASK_YES=1 ASK_ANSWER_TOWN=Rome {START}"), 7, "Rome\n");
    terminal.press(&["y"]).see("has changed while").see("Town? · Rome").press(&["y"]);
    sh.ends(&mut terminal, 7, "Rome\n");
}

#[test]
fn from_resumes_any_run_and_asks_again_under_other_arguments() {
    let sh = failed();
    let row = sh.rows("ask runs --json").remove(0);
    let (id, folder) = (row["id"].as_str().unwrap(), row["folder"].as_str().unwrap());
    assert_eq!(row["script"], format!("{folder}/s.sh"));
    assert!(!sh.stored().contains("hunter2"));
    sh.gives(&format!("ASK_ANSWER_TOWN=Rome {START}"), 3, "Rome\n");
    sh.gives(&format!("ask run --from {id} bash s.sh --password=hunter2"), 7, "Oslo\n");
    assert!(
        sh.gives(&format!("ask run --from {id} bash s.sh"), 3, "Oslo\n")
            .contains("other arguments")
    );
    sh.fails("ask run --from nothing true", 2, &["nothing"]);
    sh.fails(&format!("ask run --resume --name {id} true"), 2, &["--from"]);
}

#[test]
fn a_run_that_differs_only_in_its_folder_or_arguments_is_named() {
    let sh = failed();
    sh.fails("ask run bash s.sh", 3, &["with other arguments", "--from"]);
    sh.fails("mkdir d; cd d; ask run bash ../s.sh", 3, &["unfinished run", "/work\"", "--from"]);
}

#[test]
fn concurrent_resumes_start_one_run() {
    let sh = Sandbox::new();
    let job = "ask run --name n --resume sh -c 'cat go' || echo $? >go";
    let stderr = sh.gives(&format!("mkfifo go; ({job}) & ({job}); wait"), 0, "2\n");
    assert!(stderr.contains("no run to resume") && stderr.contains("still running"), "{stderr}");
}

#[test]
fn a_capital_m_is_neither_minutes_nor_months() {
    failed().fails("ask prune --older-than 6M", 2, &["6m", "180d"]);
}

#[test]
fn the_offer_promises_no_yes_that_will_be_asked_again() {
    let sh = failed();
    assert!(!sh.prompt(START, "Go? · yes").see("esc cancel").wrote("asked about"));
    let mut terminal = sh.prompt(&START.replace("ask run", "ask run --no-capture"), "Town? · Oslo");
    terminal.see("You will be asked about these again\n    ✔ Go? · yes");
}

#[test]
fn a_resume_is_promised_only_if_it_will_be_offered() {
    let sh = Sandbox::with_script("ask confirm Q? || exit");
    let mut terminal = sh.prompt("ask run bash s.sh", "Q?");
    terminal.press(&["n"]).see("nothing saved that a resume could use");
    assert!(terminal.wait() == 1 && !terminal.wrote("start it again"));
}
