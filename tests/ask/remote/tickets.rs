//! Open questions, `ask answer`, and races.

use serde_json::json;

use crate::support::*;

const JOB: &str = "ask run --name job --resume";

#[test]
fn a_job_parks_is_answered_and_resumes() {
    let sh = Sandbox::new();
    let job = format!("{JOB} ask select --id env Q? dev prod");
    sh.fails(&job, 3, &["ask answer"]);
    let stale = sh.pending(1)[0]["ticket"].clone();
    sh.fails(&job, 3, &[]);
    let row = &sh.pending(1)[0];
    assert_eq!(
        json!([row["run"], row["id"], row["kind"], row["question"], row["choices"]]),
        json!(["job", "env", "select", "Q?", ["dev", "prod"]])
    );
    assert_eq!(sh.column("ask runs --json", "state"), json!(["waiting"]));
    sh.fails(&format!("ask answer {stale} prod"), 2, &["ask pending"]);
    sh.fails("ask answer env staging", 2, &["not among"]);
    sh.fails("ask answer env", 3, &["VALUE"]);
    sh.fails(&format!("ask answer {} prod", row["ticket"]), 0, &["Q?"]);
    sh.fails(&format!("ask answer {} dev", row["ticket"]), 2, &[]);
    let row = &sh.rows(&format!("{job} --json"))[0];
    assert_eq!(json!([row["value"], row["source"]]), json!(["prod", "remote"]));
    sh.pending(0);
}

#[test]
fn every_kind_can_be_answered() {
    for (call, values, code, stdout) in [
        ("confirm Q? --feedback", "no --feedback later", 1, "later\n"),
        ("confirm Q? --phrase db", "db", 0, ""),
        ("select Q? -m a b c", "c a", 0, "a\nc\n"),
        ("select Q? -m a b c", "''", 0, ""),
        ("select Q? a --other", "-1", 0, "-1\n"),
        ("select Q? --index $(seq 2000)", "1500", 0, "1500\n"),
        ("select Q? -m $(seq 2000)", "1500 7", 0, "7\n1500\n"),
        ("gate Q? -- cat <<<data", "yes", 0, "data\n"),
    ] {
        let sh = Sandbox::new();
        let job = format!("{JOB} ask {}", call.replacen(' ', " --id x ", 1));
        sh.fails(&job, 3, &[]);
        assert_eq!(
            sh.pending(1)[0]["choices"].is_array(),
            call.starts_with("select") && !call.contains("seq")
        );
        sh.gives(&format!("ask answer x {values} && {job}"), code, stdout);
    }
}

#[test]
fn what_is_open_and_what_is_not() {
    let sh = Sandbox::new();
    sh.gives(
        "ask confirm Q?; ask run --name s ask input --secret Q?; ask pending; ask forget s --all",
        0,
        "",
    );
    sh.answers("ask run ask confirm Q?", &[ESC], 4, "");
    sh.answers("exec ask run ask confirm Q?", &[CTRL_C], -libc::SIGINT, "");
    assert_eq!(sh.stored(), "");
    let killed = sh.prompt("ask run ask confirm Q?", "Q?");
    sh.pending(1);
    drop(killed);
    sh.pending(0);

    let job = "ask run --name a --resume sh -c 'ask confirm --id go Q? -t 50ms && echo yes; true'";
    assert_eq!(sh.tty(job).wait(), 3);
    sh.fails("ask run --name b ask confirm --id go Q?", 3, &[]);
    sh.fails("ask answer go yes", 2, &["2 open questions"]);
    sh.gives(&format!("ask run --name b --fresh true; ask answer go yes; {job}"), 0, "yes\n");
}

#[test]
fn a_live_prompt_is_answered_from_another_terminal() {
    let sh = Sandbox::new();
    let mut asker = sh.prompt("ask run ask input --id tag Q? --detail Notes --pattern 'v.*' --check 'grep -q 2 || ! echo too old'", "Q?");
    asker.press(&["half"]).see("half");
    sh.fails("ask answer tag 2", 2, &["v.*"]);
    sh.gives("ask answer tag v1", 0, "");
    asker.see("too old");
    let mut elsewhere = sh.tty("ask answer tag");
    assert_eq!(elsewhere.see("Notes").press(&["v2", ENTER]).wait(), 0);
    sh.ends(&mut asker, 0, "v2\n");
    assert_eq!(asker.text(), "✔ Q? · v2 (answered remotely)");
}

#[test]
fn a_no_at_the_terminal_is_final_while_its_reason_is_typed() {
    let sh = Sandbox::new();
    let mut asker = sh.prompt("ask run ask confirm --id go Q? --feedback", "Q?");
    asker.press(&["n"]).see("differently");
    sh.fails("ask answer go yes", 2, &[]);
    sh.ends(asker.press(&[ENTER]), 1, "");
}

#[test]
fn of_many_answers_exactly_one_wins() {
    let sh = Sandbox::new().with("CI", "1");
    let mut job = sh.tty("ask run ask input --id n Q? --wait -t 10m >out");
    sh.pending(1);
    let winners = sh.done("for n in $(seq 16); do ask answer n $n && echo $n & done; wait").stdout;
    let winners = String::from_utf8(winners).unwrap();
    assert_eq!(winners.lines().count(), 1);
    sh.ends(&mut job, 0, &winners);
}

#[test]
fn waiting_needs_a_timeout_and_notifies() {
    let sh = Sandbox::new();
    sh.fails("ask run ask confirm Q? --wait", 2, &["--timeout"]);

    sh.with("ASK_WAIT", "1").fails("ask run ask confirm Q?", 2, &["ASK_WAIT", "--timeout"]);
    sh.with("ASK_WAIT", "1").gives("ask input Q? -d x", 0, "x\n");
    let notified = sh
        .with("ASK_WAIT", "1")
        .with("ASK_TIMEOUT", "10m")
        .with("ASK_NOTIFY", "cat >entry; echo noise; ask answer tag v2; exit 9");
    notified.gives(r#"echo "$(ask run ask input --id tag Q?)""#, 0, "v2\n");
    assert_eq!(sh.column("cat entry", "question"), json!(["Q?"]));
}

#[test]
fn a_forms_questions_open_one_by_one() {
    let sh = Sandbox::new();
    sh.write("f.json", r#"[{"id": "a", "question": "Q?"}, {"id": "b", "question": "B?", "when": {"a": "x"}}, {"id": "c", "question": "C?"}]"#);
    let mut asker = sh.prompt("ask run ask form f.json", "Q?");
    sh.pending(2);
    sh.gives("ask answer a x", 0, "");
    asker.see("B?").press(&["typed", ENTER]).see("C?");
    sh.gives("ask answer c remote", 0, "");
    sh.ends(
        asker.see("Submit").press(&[ENTER]),
        0,
        "{\"a\":\"x\",\"b\":\"typed\",\"c\":\"remote\"}\n",
    );
}

#[test]
fn under_no_cache_it_is_delivered_once() {
    let sh = Sandbox::new();
    let job = "ask run --name n --replay ask confirm --id go Q? --no-cache";
    sh.gives(&format!("{job}; ask answer go yes; {job}; echo $?; {job}"), 3, "0\n");
}

#[test]
fn a_remote_answer_invalidates_later_approvals() {
    let job = format!("{JOB} sh -c 'ask input --id env Env?; ask confirm --id go Sure?'");
    Sandbox::new().gives(
        &format!("{job}; ask answer env prod; ask answer go yes; {job}"),
        0,
        "prod\n",
    );
    Sandbox::new().gives(
        &format!("{job}; ask answer go yes; ask answer env prod; {job}"),
        3,
        "prod\n",
    );
    let earlier = format!("ASK_YES=1 {JOB} sh -c 'ask confirm --id go Sure?; false'");
    Sandbox::new().gives(
        &format!("{earlier}; {JOB} ask input --id env Env?; ask answer env prod; {job}"),
        3,
        "prod\n",
    );
}

#[test]
fn a_prompt_that_loses_the_race_is_taken_down() {
    let sh = Sandbox::new();
    // Under `exec` nobody waits for the process, which lingers as a zombie.
    for asker in ["ask run ask", "exec ask"] {
        let mut terminal = sh.prompt(
            &format!("rm -f go; mkfifo go; cat go & {asker} confirm Q? -d yes -q --while $!"),
            "Q?",
        );
        sh.write("go", "");
        sh.ends(&mut terminal, 5, "");
        assert_eq!((terminal.text(), sh.stored()), (String::new(), String::new()));
    }
    sh.answers("sleep 1000 & ask confirm Q? --while $! && kill $!", &["y"], 0, "");
}

#[test]
fn a_remote_answer_invalidates_the_approvals_below_it_in_a_form() {
    let sh = Sandbox::new();
    sh.write("f.json", r#"[{"id": "env", "question": "Env?"}, {"id": "go", "kind": "confirm", "question": "Go?"}]"#);
    sh.fails(
        &format!("ASK_YES=1 {JOB} ask form f.json; ask answer env prod; {JOB} ask form f.json"),
        3,
        &["asked again"],
    );
}

#[test]
fn one_that_the_asker_rejects_changes_nothing() {
    let sh = Sandbox::new();
    sh.write("s.sh", "ask input --id v V? --no-cache --check 'grep -q v'; ask step --once s -- sh -c 'echo x >>ran'; false");
    let job = format!("{JOB} sh -e s.sh");
    sh.gives(&format!("ASK_ANSWER_V=v1 {job}; {job}; ask answer v typo"), 0, "v1\n");
    sh.fails(&job, 3, &["rejected"]);
    sh.gives(&format!("ask answer v v1; {job}; cat ran"), 0, "v1\nx\n");
    let again = "ASK_ANSWER_REDO_S=again";
    sh.gives(&format!("{job}; ask answer v v2; {again} {job}; cat ran"), 0, "v2\nx\nx\n");
    assert_eq!(sh.column("ask log --json | grep '\"V?\",'", "value"), json!(["v1", "v1", "v2"]));
}

#[test]
fn one_that_the_asker_has_yet_to_check_is_logged_and_can_be_forgotten() {
    let sh = Sandbox::new();
    let job = format!("{JOB} ask input --id v V? --check true");
    sh.gives(&format!("{job}; ask answer v wrong"), 0, "");
    assert_eq!(sh.column("ask log --json", "value"), json!(["wrong"]));
    sh.fails(&format!("ask forget --id v && {job}"), 3, &[]);
}

#[test]
fn a_question_that_a_newer_run_closed_stays_closed_when_that_is_deleted() {
    let sh = Sandbox::new();
    let job = format!("{JOB} ask confirm --id go Q?");
    sh.fails(&job, 3, &[]);
    let ticket = sh.pending(1)[0]["ticket"].clone();
    sh.gives("ask run --name job --fresh true && ask forget job --all && ask pending", 0, "");
    sh.fails(&format!("ask answer {ticket} yes"), 2, &[]);
    assert_eq!(sh.column("ask runs --json", "state"), json!(["unfinished"]));
    sh.fails(&job, 3, &[]);
    sh.gives(&format!("ask answer go yes && {job}"), 0, "");
}
