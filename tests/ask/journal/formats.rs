//! The state folder: its privacy, its damage, its cache and its old formats.

use std::fs;

use serde_json::json;

use crate::support::*;

const JOB: &str = "ask run --name ../n --replay sh -c 'ask input A? -d $0; ask input B? -d $0'";

fn saved() -> Sandbox {
    let sh = Sandbox::new();
    sh.gives(&format!("umask 0; {JOB} old"), 0, "old\nold\n");
    sh
}

#[test]
fn state_is_private_and_can_be_moved() {
    let sh = saved();
    sh.gives("umask 0; ask run ask step --once s -- echo x", 0, "x\n");
    sh.gives(r#"find "$ASK_STATE_DIR" ! -perm 600 ! -perm 700"#, 0, "");
    sh.gives(
        &format!(
            r#"cp -R "$ASK_STATE_DIR" cache; rm -r "$ASK_STATE_DIR"; ASK_STATE_DIR=cache {JOB} new"#
        ),
        0,
        "old\nold\n",
    );
}

#[test]
fn a_state_folder_that_cannot_be_used_names_the_variable() {
    let sh = Sandbox::new();
    sh.with("ASK_STATE_DIR", "/dev/null/state").fails("ask run echo ran", 6, &["ASK_STATE_DIR"]);
    sh.with("ASK_STATE_DIR", "").with("HOME", "/dev/null").fails(
        "ask run echo ran",
        6,
        &["ASK_STATE_DIR"],
    );
    sh.with("ASK_STATE_DIR", "").gives(
        "ask run ask toast x; find ~ -name '*.jsonl' | grep -c /ask/",
        0,
        "1\n",
    );
    sh.fails(r#"ask run sh -c 'rm -r "$ASK_STATE_DIR"; ask confirm Q? -d yes'"#, 6, &["has gone"]);
}

#[test]
fn a_journal_that_an_editor_has_saved_still_reads() {
    let sh = saved();
    let text = fs::read_to_string(sh.journal()).unwrap();
    assert!(text.starts_with(r#"{"version":4,"#));
    fs::write(sh.journal(), format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\r\n")))
        .unwrap();
    sh.gives(&format!("{JOB} new; {JOB} new"), 0, "old\nold\nold\nold\n");
}

#[test]
fn damage_or_a_newer_version_is_named_and_left_alone() {
    let edits: [fn(String) -> String; 4] = [
        |text| text.replacen('\n', "\n<<<<<<< HEAD\n", 1),
        |text| text.replacen("\"version\":4", "\"version\":5", 1),
        |text| text.replacen("answer", "verdict", 1),
        |text| text + "garbage\n",
    ];
    for edit in edits {
        let sh = saved();
        let path = sh.journal();
        let damaged = edit(fs::read_to_string(&path).unwrap());
        fs::write(&path, &damaged).unwrap();
        sh.fails(&format!("{JOB} new"), 6, &[path.to_str().unwrap()]);
        sh.fails("ask log", 6, &[path.to_str().unwrap()]);
        sh.gives(&format!("{} new", JOB.replace("--replay", "")), 0, "new\nnew\n");
        assert_eq!(
            (fs::read_to_string(&path).unwrap(), sh.rows("ask runs --json").len()),
            (damaged, 2)
        );
    }
}

#[test]
fn the_index_is_only_a_cache() {
    for spoil in ["rm $index", "cp stale $index", ": >$index", "head -c 4096 /dev/urandom >$index"]
    {
        let sh = Sandbox::new();
        let script = r#"index=$(echo "$ASK_STATE_DIR"/runs/*/*/attempt-*/index); cp $index stale
            ask input A? -d $1; ask forget --question B?; ask input C? -d $1; eval "$2"; ask input B? -d $1; eval "$2"; ask input D? -d $1"#;
        sh.write("s.sh", script);
        sh.gives("ask run --name n sh s.sh old :", 0, "old\nold\nold\nold\n");
        sh.gives(
            &format!("ask run --name n --replay sh s.sh new '{spoil}'"),
            0,
            "old\nold\nnew\nold\n",
        );
    }
}

#[test]
fn no_lock_is_held_while_a_person_thinks_and_a_stuck_one_obeys_the_timeout() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        "mkfifo go; ask run sh -c 'ask input Q?; cat go; ask confirm Late? -d yes -t 100ms'",
        "Q?",
    );
    let journal = fs::File::open(sh.journal()).unwrap();
    until("the lock is free", || journal.try_lock().is_ok());
    journal.unlock().unwrap();
    terminal.press(&[ENTER]).until("answered", |_| sh.read("out") == "\n");
    journal.lock().unwrap();
    sh.write("go", "");
    terminal.see("locked");
    drop(journal);
    assert_eq!(terminal.wait(), 124);
}

/// Returns a sandbox with a copy of a state folder from `tests/state`, and of the scripts there.
fn stored_by_a_release(folder: &str) -> Sandbox {
    let sh = Sandbox::new().with("FROM", &format!("{ROOT}/tests/state"));
    sh.gives(&format!(r#"cp -R "$FROM/{folder}" "$ASK_STATE_DIR"; cp "$FROM"/*.sh ."#), 0, "");
    sh
}

#[test]
fn the_state_of_each_format_resumes() {
    // The gate follows a step without `--once`, and the older formats do not say what that printed.
    for (folder, gate) in [("v1", "yes"), ("v2", "yes"), ("v3", ""), ("v4", "")] {
        let sh = stored_by_a_release(folder);
        let types = json!([
            "answer", "answer", "answer", "answer", "answer", "answer", "step", "toast", "step",
            "note", "answer", "answer", "answer"
        ]);
        assert_eq!(sh.column("ask log release --json", "type"), types);
        assert_eq!(sh.rows("ask log release --json")[0]["highlighted"], true);
        sh.gives("ask inspect release --step build --full", 0, "built\n");
        assert_eq!(sh.pending(1)[0]["choices"], json!(["now", "later"]));
        // Outside CI, format 4 would count the other host and folder as changes.
        let done = sh.with("CI", "1").with("ASK_ANSWER_GATE", gate).done(
            "ask answer when later; ask run --name release --resume bash job.sh; test ! -e built",
        );
        let stdout =
            b"staging\na\ncaf\xe9\nfirst\nsecond\n{\"name\":\"demo\"}\nbuilt\ndata\nnot yet\nlater\n";
        assert_eq!((done.code, &done.stdout[..]), (0, &stdout[..]), "{}", done.stderr);
    }
}

#[test]
fn what_format_2_has_added_resumes() {
    let resume = "ask run --name added --resume bash format-2.sh; test ! -e keyed";
    let stderr = stored_by_a_release("v2").gives(resume, 0, "wrong\nright\n8\nkeyed\n1 to add\n");
    assert!(stderr.contains("could not be compared"), "{stderr}");
    let resume = "ask answer server db && ask run --adopt --name adopted --resume bash adopted.sh";
    stored_by_a_release("v2-adopted").gives(resume, 0, "web1\nadopted.sh\ndb\n");
}

#[test]
fn what_format_3_has_added_resumes() {
    let sh = stored_by_a_release("v3");
    let resume = "ask run --name added --resume bash format-3.sh; test ! -e tried -a ! -e applied";
    let before = "{\"db\":\"none\"}\na\nfirst\nb\nsecond\n1 to add in";
    sh.with("REGION", "eu").gives(resume, 0, &format!("{before} eu\napplied\n"));
    sh.with("REGION", "us").gives(resume, 0, &format!("{before} us\n"));
    assert!(!String::from_utf8(sh.done("ask export added").stdout).unwrap().contains("port"));
}

#[test]
fn what_format_4_has_added_resumes() {
    let sh = stored_by_a_release("v4").with("CI", "1");
    let resume = "set -o pipefail; ask run --name added --resume bash format-4.sh | cut -d' ' -f2-";
    sh.with("REGION", "us").gives(resume, 1, "1 to add in us\nuploaded\n");
    sh.gives("ls a b saved 2>&1 | grep -c 'built\\|^saved'", 1, "0\n");
    sh.with("REGION", "asia").fails(resume, 3, &["$REGION has changed"]);
}

#[test]
fn an_approval_that_was_parked_in_an_older_format_can_be_given_and_then_follows_the_rules() {
    for folder in ["v1-parked", "v2-parked", "v3-parked"] {
        let sh = stored_by_a_release(folder);
        let resume = "ask run --name parked --replay bash parked.sh && test ! -e planned";
        for first in ["ask answer go yes", "true"] {
            sh.gives(&format!("{first} && {resume}"), 0, "staging\n1 to add\napplied\n");
        }
        assert!(fs::read_to_string(sh.journal()).unwrap().starts_with(r#"{"version":4,"#));
        let changed = format!("ASK_ANSWER_ENV=production ASK_ANSWER_REDO_PLAN=skip {resume}");
        sh.gives(&changed, 3, "production\n1 to add\n");
    }
}

#[test]
fn a_yes_of_an_older_format_does_not_hold_for_other_arguments() {
    for (folder, start) in [("v1-parked", "--from parked"), ("v2-parked", "--name parked --resume")]
    {
        let call = format!("ask answer go yes; ask run {start} bash parked.sh other >/dev/null");
        stored_by_a_release(folder).fails(&call, 3, &["other arguments"]);
    }
}

#[test]
fn steps_that_format_2_has_saved_by_position_are_found_after_the_list_has_changed() {
    let sh = stored_by_a_release("v2-parked");
    let resume = "echo z c a b >hosts; ask run --name hosts --resume bash hosts.sh; cat restarted";
    sh.gives(resume, 0, "z\n");
}

#[test]
fn an_old_yes_after_a_step_without_once_is_asked_again() {
    let sh = stored_by_a_release("v2");
    let done = sh.done("ask answer when later; ask run --name release --resume bash job.sh");
    assert!(done.stderr.contains("asked again"), "{}", done.stderr);
    assert!(!String::from_utf8_lossy(&done.stdout).contains("data"));
}

#[test]
fn nothing_counts_for_format_3_that_its_release_did_not_compare() {
    let sh = stored_by_a_release("v3-parked");
    let resume = "ask run --name parked --replay bash parked.sh";
    let elsewhere = "mkdir d; cp parked.sh d; cd d; AWS_PROFILE=other";
    sh.gives(
        &format!("ask answer go yes; {elsewhere} {resume}"),
        0,
        "staging\n1 to add\napplied\n",
    );
    // The script's text counted for a yes, and not for a step.
    let stderr = sh.gives(&format!("echo >>parked.sh; {resume}"), 3, "staging\n1 to add\n");
    assert!(stderr.contains("edited") && !sh.path("planned").exists(), "{stderr}");
}
