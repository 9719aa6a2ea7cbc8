//! Earlier states of a run, `--key`, and what else is replayed or not.

use serde_json::json;

use crate::support::*;

fn with_script(script: &str) -> Sandbox {
    Sandbox::with_script(&format!("{script}\nexit 9"))
}

#[test]
fn going_back_to_an_earlier_state_does_not_bring_a_later_yes_along() {
    let sh =
        with_script("ask input --id env Env? --detail $COMMIT; ask confirm --id go Go? || exit");
    sh.gives(&format!("COMMIT=a ASK_ANSWER_ENV=prod ASK_ANSWER_GO=no {RESUME}"), 1, "prod\n");
    sh.gives(
        &format!("COMMIT=b ASK_ANSWER_ENV=test ASK_YES=1 ASK_ANSWER_GO=y {RESUME}"),
        9,
        "test\n",
    );
    assert!(sh.gives(&format!("COMMIT=a {RESUME}"), 3, "prod\n").contains("\"Env?\" is new"));
    sh.gives(&format!("COMMIT=b {RESUME}"), 9, "test\n");
}

#[test]
fn a_question_that_now_fails_is_a_difference_but_one_that_has_gone_is_not() {
    let sh = with_script(
        "[ ! -e dirs ] || ask select --id dir Which? <dirs; ask confirm Delete? --key k || exit",
    );
    sh.gives(&format!("echo old >dirs; ASK_ANSWER_DIR=old ASK_YES=1 {RESUME}"), 9, "old\n");
    sh.gives(&format!("echo new >dirs; {RESUME}"), 3, "");
    sh.gives(&format!("rm dirs; {RESUME}"), 9, "");
}

#[test]
fn a_secret_never_counts() {
    let sh = with_script("ask input --secret --id key Key? >/dev/null; ask confirm Go? || exit");
    sh.gives(&format!("ASK_ANSWER_KEY=a ASK_YES=1 {RESUME}"), 9, "");
    sh.gives(&format!("ASK_ANSWER_KEY=b {RESUME}"), 9, "");
}

#[test]
fn a_key_file_counts_by_names_and_contents_and_is_not_stored() {
    let sh = with_script("ask confirm Go? --key-file src --key sesame || exit");
    sh.gives(&format!("mkdir -p src/sub; echo content >src/sub/a; ASK_YES=1 {RESUME}"), 9, "");
    for (change, code) in [
        ("touch src/sub/a", 9),
        ("mv src/sub/a src/sub/b", 3),
        ("mv src/sub/b src/sub/a", 9),
        ("mkdir src/empty", 3),
        ("rmdir src/empty; echo >>src/sub/a", 3),
        ("ln -s .. src/loop; ln -s gone src/broken; mkfifo src/pipe", 3),
    ] {
        sh.gives(&format!("{change}; {RESUME}"), code, "");
    }
    assert!(!sh.stored().contains("sesame") && !sh.stored().contains("content"));
    sh.fails("ask confirm Go? -d yes --key-file missing", 2, &["missing"]);
    sh.fails("ask step s --key-file missing -- echo ran", 2, &["missing"]);
    sh.fails("ask confirm Go? -d yes --key-file /dev/zero", 2, &["a device"]);
    sh.fails("mkfifo pipe; ask step s --key-file pipe -- echo ran", 2, &["a named pipe"]);
    if has_proc() {
        sh.fails("ask step s --key-file /dev/fd/3 3<>pipe -- echo ran", 2, &["a named pipe"]);
    }
}

#[test]
fn a_back_key_is_replayed_and_exported() {
    let sh = with_script(
        "while :; do host=$(ask input Q?) || exit; disk=$(ask input Disk?) && break; done; echo $host $disk",
    );
    let mut terminal = sh.prompt(RESUME, "Q?");
    terminal.press(&["wrong\r"]).see("Disk?").press(&[ESC]).see("cancelled\n? Q?");
    sh.ends(terminal.press(&["right\r"]).see("? Disk?").press(&["8\r"]), 9, "right 8\n");
    sh.gives(RESUME, 9, "right 8\n");
    sh.gives("ask export n >a.json; ask run --answers a.json bash s.sh", 9, "right 8\n");
    assert!(sh.read("a.json").contains(r#""cancelled": true"#));
}

#[test]
fn an_escape_that_ends_the_script_is_not_replayed() {
    let sh = with_script("ask input --id a A?; ask input Q? || exit");
    sh.answers(&format!("ASK_ANSWER_A=x {RESUME}"), &[ESC], 4, "x\n");
    sh.answers(RESUME, &["y\r"], 9, "x\ny\n");
}

#[test]
fn an_interrupted_form_is_filled_in_again_without_its_secrets() {
    let sh = with_script("ask form f.json || exit");
    let form = json!([{"question": "Q?"}, {"question": "Key?", "secret": true},
        {"question": "Size?", "options": ["s", "l"]}, {"question": "Door?"}]);
    sh.write("f.json", form.to_string());
    let mut terminal = sh.prompt(RESUME, "Q?");
    terminal.press(&["Oslo\r"]).see("? Key?").press(&["hunter2\r"]).see("? Size?").press(&["2\r"]);
    terminal.see("? Door?").press(&[ESC]).see("Discard the 3 answers").press(&[ENTER]);
    terminal.see("? Door?").press(&[CTRL_C]).wait();
    assert!(!sh.stored().contains("hunter2"));
    sh.fails(
        "cp -a $ASK_STATE_DIR copy; ASK_STATE_DIR=copy ask run --name n --resume bash s.sh",
        3,
        &["Q?"],
    );
    let mut terminal = sh.prompt(RESUME, "? Key?");
    terminal.press(&["k\r"]).see("? Size?").press(&[ENTER]).see("? Door?").press(&["7\r"]);
    let result = r#"{"Q?":"Oslo","Key?":"k","Size?":"l","Door?":"7"}"#;
    sh.ends(terminal.see("Submit").press(&[ENTER]), 9, &format!("{result}\n"));
}

#[test]
fn a_choice_that_has_gone_does_not_pass_for_a_custom_answer() {
    let sh = with_script("ask select --id env Env? --other $CHOICES || exit");
    sh.gives(&format!("CHOICES='old test' ASK_ANSWER_ENV=old {RESUME}"), 9, "old\n");
    sh.fails(&format!("CHOICES='new test' {RESUME}"), 3, &["no longer valid"]);
}

#[test]
fn max_age_holds_for_a_remote_answer() {
    let sh = with_script("ask confirm --id go Go? --max-age 1h || exit");
    sh.fails(RESUME, 3, &[]);
    sh.gives("ask answer go yes", 0, "");
    let journal = std::fs::read_to_string(sh.journal()).unwrap();
    let (before_time, _) = journal.rsplit_once(r#""time":"#).unwrap();
    for year in [1999, 2999] {
        let redated = format!(r#"{before_time}"time":"{year}-01-01T00:00:00Z"}}"#);
        std::fs::write(sh.journal(), redated).unwrap();
        sh.fails(RESUME, 3, &["--max-age"]);
    }
}

#[test]
fn a_saved_answer_under_the_same_id_or_text_is_explained() {
    let sh = with_script("eval \"$CALL\" || exit");
    sh.with("CALL", "ask input --id a Old? -d x").gives(RESUME, 9, "x\n");
    sh.with("CALL", "ask input --id a New?").fails(RESUME, 3, &["was to \"Old?\""]);
    sh.with("CALL", "ask input --id a Old? --detail d").fails(RESUME, 3, &["its detail"]);
}

#[test]
fn an_export_never_turns_a_no_or_a_gate_into_a_yes() {
    for script in [
        "ask confirm Go? $DEFAULT; echo | ask gate --id wipe Go? -d no -- echo wiped",
        "ask confirm Go? --no-cache -d no && echo first; ask confirm Go? --detail x $DEFAULT",
        "ASK_ANSWER_A=$NO ask confirm --id a Go? --no-cache -d yes && echo went",
    ] {
        let sh = with_script(script);
        sh.gives(&format!("DEFAULT=-dyes NO=no {RESUME}"), 9, "");
        sh.gives("ask export n >a.json; ask run --answers a.json bash s.sh", 9, "");
    }
}

#[test]
fn answers_are_read_as_people_type_them() {
    let sh = Sandbox::new();
    sh.write(
        "a.json",
        "// For CI.\n{\"env\": \" Prod \", /* not \"this\" */ \"url\": \"a//b\",\n}",
    );
    sh.gives("ask select --id env Env? test prod --answers a.json", 0, "prod\n");
    sh.gives("ask input --id url Url? --answers a.json", 0, "a//b\n");
    sh.gives("ask select Env? test prod -d PROD", 0, "prod\n");
    sh.fails("ask select Env? Prod PROD -d prod", 2, &["\"Prod\" or \"PROD\""]);
    sh.fails("ASK_ANSWER_A=no ask confirm --id a Go? --phrase no", 2, &["also spells no"]);
    assert!(sh.gives("ASK_ANSWER___=x ask input --id да Q?", 0, "x\n").contains("other ids share"));
}

#[test]
fn a_form_or_a_finished_step_that_now_fails_is_a_difference() {
    let sh = with_script(
        "ask form f.json >&2; ask step --once s -- test -e ok </dev/null; ask confirm Go? || exit",
    );
    let approve = format!(
        r#"touch ok; echo '[{{"question": "A?", "default": "a"}}]' >f.json; ASK_YES=1 {RESUME}"#
    );
    for change in ["rm f.json", "rm ok; ask forget --step s"] {
        sh.gives(&format!("{approve}; {RESUME}"), 9, "");
        sh.gives(&format!("{change}; {RESUME}"), 3, "");
    }
}

#[test]
fn an_export_does_not_pair_a_yes_with_another_attempts_answer() {
    let sh =
        with_script("ask input --id env Env? --key $C >&2; $STOP; ask confirm --id go Go? || exit");
    sh.gives(&format!("C=a ASK_ANSWER_ENV=prod ASK_ANSWER_GO=no {RESUME}"), 1, "");
    sh.gives(&format!("C=b ASK_ANSWER_ENV=test ASK_ANSWER_GO=yes {RESUME}"), 9, "");
    sh.gives(&format!("C=a STOP='exit 8' {RESUME}"), 8, "");
    sh.gives("ask export", 0, "{\n  \"env\": \"prod\"\n}\n");
}

#[test]
fn a_yes_under_from_is_not_replayed_for_the_runs_own_arguments() {
    let sh = with_script("ask confirm Go? || exit");
    sh.gives("ask run bash s.sh prod", 3, "");
    let id = &sh.rows("ask runs --json")[0]["id"];
    sh.gives(&format!("ASK_YES=1 ask run --from {id} bash s.sh test"), 9, "");
    sh.fails("ask run --resume bash s.sh prod", 3, &["other arguments"]);
}

#[test]
fn a_key_folder_is_read_once_however_many_links_lead_to_it() {
    let sh = with_script("ask confirm Go? --key-file w || exit");
    let packages = "for i in $(seq 40); do mkdir -p w/p$i; for j in $(seq $((i - 1))); do ln -s ../p$j w/p$i/d$j; done; done";
    sh.gives(&format!("{packages}; ASK_YES=1 {RESUME}"), 9, "");
    sh.gives(RESUME, 9, "");
    sh.gives(&format!("ln -sfn ../p2 w/p9/d1; {RESUME}"), 3, "");
}

#[test]
fn a_question_that_had_no_answer_then_either_is_nothing_new() {
    let sh = with_script(
        "ask input A?; ask input B? -d 1 --pattern x; ask form missing; ask confirm Go? || exit",
    );
    sh.gives(&format!("ASK_YES=1 {RESUME}"), 9, "");
    sh.gives(RESUME, 9, "");
}

#[test]
fn an_export_leaves_out_what_when_no_longer_asks_for() {
    let sh = with_script("ask form f.json >&2");
    let form = json!([{"id": "db", "question": "Db?"}, {"id": "port", "question": "Port?", "when": {"db": "pg"}}]);
    sh.write("f.json", form.to_string());
    sh.gives(
        &format!("ASK_ANSWER_DB=pg ASK_ANSWER_PORT=1 {RESUME}; ASK_ANSWER_DB=none {RESUME}"),
        9,
        "",
    );
    sh.gives("ask export", 0, "{\n  \"db\": \"none\"\n}\n");
    sh.gives(
        &format!("ASK_ANSWER_DB=pg {RESUME}; ask export"),
        0,
        "{\n  \"db\": \"pg\",\n  \"port\": \"1\"\n}\n",
    );
}

#[test]
fn a_recipe_of_just_resumes_from_a_new_folder() {
    if installed("just") {
        let sh = Sandbox::new().with("ASK_RESUME", "1");
        let recipe = [
            "#!/usr/bin/env -S ask run bash",
            "ask confirm Go? || exit",
            "ask step --once s -- sh -c 'echo x >>ran'",
            "exit 9",
        ];
        sh.write("justfile", format!("go:\n    {}\n", recipe.join("\n    ")));
        sh.gives("ASK_YES=1 just go; just go; echo $?; cat ran", 0, "9\nx\n");
    }
}
