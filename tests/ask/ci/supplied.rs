//! Answers from variables, files and stdin, and exporting them.

use serde_json::json;

use crate::support::*;

#[test]
fn the_first_match_wins_and_a_line_is_consumed_regardless() {
    let sh = Sandbox::new();
    sh.write("a.json", r#"{"deploy-env.é": "file", "Q?": "text"}"#);
    let call = "printf 'line\\nrest' | { ask input --id deploy-env.é Q? --stdin -d default; cat; }";
    let with_file = sh.with("ASK_ANSWERS", "a.json");
    assert!(
        with_file
            .with("ASK_ANSWER_DEPLOY_ENV__", "variable")
            .gives(call, 0, "variable\nrest")
            .contains("ASK_ANSWER_DEPLOY_ENV__")
    );
    with_file.with("ASK_ANSWER_DEPLOY_ENV__", "").gives(call, 0, "file\nrest");
    with_file.gives("ask input --id other Q?", 0, "text\n");
    sh.gives(call, 0, "line\nrest");
    sh.gives(r"printf '\xef\xbb\xbfNo\r\n\r\n' | for n in 1 2 3; do ask confirm Q? --stdin -d yes; echo $?; done", 0, "1\n0\n0\n");
    sh.fails("echo a | ask select Q? --stdin", 2, &["--stdin"]);
}

#[test]
fn one_that_is_not_valid_never_falls_back() {
    let sh = Sandbox::new();
    sh.write("a.json", "{\n\"x\": \"prdo\"}");
    for call in [
        "select Q? dev prod -d dev",
        "confirm Q? -d yes",
        "input Q? -d 1 --pattern 1",
        "input Q? -d 1 --check 'grep 1'",
        "confirm Q? --phrase prod",
    ] {
        sh.with("ASK_ANSWER_X", "prdo").fails(&format!("ask {call} --id x"), 2, &["ASK_ANSWER_X"]);
        sh.fails(&format!("ask {call} --id x --answers a.json"), 2, &["a.json, line 2"]);
        sh.fails(&format!("echo prdo | ask {call} --stdin"), 2, &["stdin"]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sh = Sandbox::new();
    let text = "\u{feff}{\r\n\"port\": 1.10, \"Prêt?\": \"YES\", \"n\": 0,\r\n\r\n\"m\": [2, \"1\"], \"t\": true, \"u\": null}\r\n";
    let script = "ask input --id port Q? && ask confirm Prêt? && ! ask confirm --id n Q? && ask select -m --id m Q? 1 2 3 \
        && ask input --id t Q? && ask input --id u Q? -d none";
    for file in [
        text.as_bytes().to_vec(),
        text.as_bytes()[3..].to_vec(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ] {
        sh.write("a.json", file);
        sh.with("ASK_ANSWERS", "a.json").gives(script, 0, "1.10\n1\n2\ntrue\nnone\n");
    }
}

#[test]
fn a_broken_file_is_located_and_quotes_no_value() {
    let sh = Sandbox::new();
    for (file, mention) in [
        (&b"{\"a\": \"hunter2\",\n\"a\": \"hunter2\"}"[..], "twice"),
        (b"{\"a\":\nhunter2}", "expected"),
        (b"\n\"hunter2\"", "an object"),
        (b"{\n\"a\": {\"any\": \"hunter2\"}}", "each"),
        (b"{\n\"a\": [[\"hunter2\"]]}", "a string"),
        (b"{\n\"a\": \"hunter\xe9\"}", "UTF-8"),
        (b"{\n\"a\": {\"each\": [\"hunter2\"]}}", "needs a run"),
    ] {
        sh.write("a.json", file);
        assert!(
            !sh.fails("ask input --id a Q? -d x --answers a.json", 2, &["a.json, line 2", mention])
                .contains("hunter")
        );
    }
    sh.fails("ask run --answers missing.json echo ran", 2, &["missing.json"]);
}

#[test]
fn each_hands_out_its_values_in_turn_and_unused_entries_are_named() {
    let sh = Sandbox::new();
    sh.write("a.json", r#"{"host": {"each": ["a", null, "c"]}, "regoin": "eu"}"#);
    let script =
        r#"sh -c 'cd /; for n in 1 2 3 4; do ask input --id host "Host $n?" -d none; done'"#;
    for file in ["a.json", "<(cat a.json)"] {
        let stderr =
            sh.gives(&format!("ask run --answers {file} {script}"), 0, "a\nnone\nc\nnone\n");
        assert!(stderr.contains(r#"no question used these answers: "regoin""#), "{stderr}");
    }
}

#[test]
fn ask_yes_answers_a_confirm_unless_it_has_a_phrase() {
    let sh = Sandbox::new();
    assert_eq!(
        sh.column("ask run --yes ask confirm Q? -d no --json", "source"),
        json!(["supplied"])
    );
    sh.with("ASK_YES", "1").gives("echo data | ask gate Q? -- cat", 0, "data\n");
    sh.with("ASK_YES", "1").with("ASK_ANSWER_X", "no").gives("ask confirm --id x Q?", 1, "");
    sh.fails("ask run --yes ask confirm Q? --phrase prod", 3, &[]);
    sh.fails("ask run --yes ask select Q? yes no", 3, &[]);
    sh.with("ASK_ANSWER_X", "prod").gives("ask confirm --id x Q? --phrase prod", 0, "");
    sh.with("ASK_ANSWER_X", "yes").fails("ask confirm --id x Q? --phrase prod", 2, &["prod"]);
    assert_eq!(sh.tty("ask run --headless sh -c 'ASK_HEADLESS=0 ask confirm Q?'").wait(), 3);
}

#[test]
fn answer_once_export_and_run_anywhere() {
    let sh = Sandbox::new();
    let script = r"ask select --id env Q? -m dev $'caf\351'; ask input Host?; ask input Host? --no-cache -d x; ask input Host?
        ask confirm --id drop Drop? --phrase db && echo | ask gate Gate? -d yes -- true";
    sh.write("s.sh", script);
    let mut terminal = sh.prompt("ask run --name n bash s.sh", "Q?");
    terminal
        .press(&["2\r", "a\r", "x\r", "c\r"])
        .see("Drop?")
        .press(&["db\r"])
        .see("Gate?")
        .press(&["y"]);
    assert_eq!(terminal.wait(), 0);
    let exported: serde_json::Value =
        serde_json::from_slice(&sh.done("ask export n | tee a.json").stdout).unwrap();
    assert_eq!(
        exported,
        json!({"env": [{"base64": "Y2Fm6Q=="}], "Host?": {"each": ["a", null, "c"]}, "drop": "db"})
    );
    let again = sh.done("ask run --answers a.json bash s.sh");
    assert_eq!((again.code, &again.stdout[..]), (0, &b"caf\xe9\na\nx\nc\n"[..]));
}

#[test]
fn the_questions_inside_a_skipped_step_keep_their_place_and_their_entries() {
    let sh = Sandbox::new();
    sh.write("a.json", r#"{"inner": "y"}"#);
    sh.write("s.sh", "ask step --once s -- sh -c 'ask input --id x X? -d one; ask input --id inner Y?'; ask input --id x X?");
    sh.gives("ask run --answers a.json sh s.sh", 3, "one\ny\n");
    assert!(
        !sh.gives("ASK_ANSWER_X=two ask run --resume --answers a.json sh s.sh", 0, "one\ny\ntwo\n")
            .contains("no question used")
    );
    assert_eq!(
        sh.rows("ask export | tr -d '\\n'"),
        [json!({"x": {"each": ["one", "two"]}, "inner": "y"})]
    );
    sh.fails("ask run ask run --answers a.json true", 0, &["inner"]);
    sh.with("ASK_ANSWERS", "a.json").gives(
        "ask run ask run --fresh ask input --id inner Y?",
        0,
        "y\n",
    );
}

#[test]
fn a_run_names_at_most_ten_variables_that_no_question_used() {
    let sh = Sandbox::new().with("ASK_ANSWER_USED", "x").with("ASK_ANSWER_EMPTY", "");
    let job = "ask run ask input --id used Q?";
    let stderr = sh.gives(&format!("ASK_ANSWER_TYPO=tulip {job}"), 0, "x\n");
    assert!(stderr.ends_with("no question used these variables: ASK_ANSWER_TYPO\n"), "{stderr}");
    let stderr = sh.gives(&format!("export ASK_ANSWER_{{A..L}}=x; {job}"), 0, "x\n");
    assert!(stderr.ends_with("ASK_ANSWER_J, and 2 more\n"), "{stderr}");
}

#[test]
fn a_variable_for_a_question_inside_a_skipped_step_counts_as_used() {
    let sh = Sandbox::new().with("ASK_ANSWER_A", "x");
    let job = "ask run --resume sh -c 'ask step --once s -- ask input --id a Q?; exit 9'";
    sh.done(job);
    assert!(!sh.gives(job, 9, "x\n").contains("no question used"));
}

#[test]
fn a_key_may_differ_in_letter_case_if_that_leaves_no_doubt() {
    let sh = Sandbox::new().with("ASK_ANSWERS", "a.json");
    sh.write("a.json", r#"{"ENV": "prod", "größe?": "9", "Tag": "1", "TAG": "2"}"#);
    sh.gives("ask input --id env Q?; ask input Größe?; ask input --id TAG Q?", 0, "prod\n9\n2\n");
    sh.fails("ask input --id tag Q?", 2, &["\"Tag\" and \"TAG\""]);
    sh.gives(
        "ask run sh -c 'ask input --id ENV Q?; ask input --id env Q? -d own'",
        0,
        "prod\nown\n",
    );
}

#[test]
fn a_value_in_when_may_differ_in_letter_case_if_that_leaves_no_doubt() {
    let sh = Sandbox::new();
    let form = |options: &str, wanted: &str| {
        let first =
            format!(r#"{{"id":"db","question":"D?","options":[{options}],"default":"Pg"}}"#);
        let then =
            format!(r#"{{"id":"port","question":"P?","default":"1","when":{{"db":"{wanted}"}}}}"#);
        sh.write("f.json", format!("[{first},{then}]"));
        let done = sh.done("ask form f.json");
        (done.code, String::from_utf8_lossy(&done.stdout).contains("port"))
    };
    assert_eq!(form(r#""Pg","none""#, "pg"), (0, true));
    assert_eq!(form(r#""Pg","pg""#, "pg"), (0, false));
    assert_eq!(form(r#""Pg","PG""#, "pg"), (2, false));
}

#[test]
fn ten_unused_entries_are_named_and_the_rest_counted() {
    let sh = Sandbox::new();
    let entries: serde_json::Map<_, _> = (1..=13).map(|n| (format!("key{n}"), json!(""))).collect();
    sh.write("a.json", json!(entries).to_string());
    let stderr = sh.fails("ask run --answers a.json true", 0, &["and 3 more"]);
    assert_eq!(stderr.matches("key").count(), 10);
}
