//! `ask log --full`.

use serde_json::{Value, json};

use crate::support::*;

fn rows(sh: &Sandbox, kind: &str) -> Vec<Value> {
    sh.rows("ask log --full --json").into_iter().filter(|row| row["type"] == kind).collect()
}

#[test]
fn each_attempt_has_its_user_host_script_and_end() {
    let sh = Sandbox::with_script("ask input Q? -d x; exit $1");
    sh.done(&format!("SUDO_USER=kim {RESUME} 9; {RESUME} 0"));
    let attempts = rows(&sh, "attempt");
    let field = |name: &str| attempts.iter().map(|row| row[name].clone()).collect::<Value>();
    assert_eq!([field("sudo_user"), field("exit")], [json!(["kim", null]), json!([9, 0])]);
    let [user, host, script] =
        ["user", "host", "script"].map(|it| attempts[0][it].as_str().unwrap());
    sh.gives("id -un; uname -n; realpath s.sh", 0, &format!("{user}\n{host}\n{script}\n"));
    assert_eq!(sh.column("ask log --json", "type"), json!(["answer"]));
}

#[test]
fn each_answer_says_how_it_came() {
    let sh = Sandbox::with_script(
        "ask input --id a A?; ask input B?; ASK_YES=1 ask confirm C?; ask input D? -d x; ask input --id e E?",
    );
    sh.write("a.json", r#"{"B?": "x"}"#);
    sh.done("ASK_ANSWER_A=x ask run --answers a.json bash s.sh; ask answer e x --by kim");
    let answers = rows(&sh, "answer");
    let expected = ["ASK_ANSWER_A", "a.json, line 1", "ASK_YES", "the default", "ticket "];
    assert_eq!(answers.len(), expected.len());
    for (answer, via) in answers.iter().zip(expected) {
        assert!(answer["via"].as_str().unwrap().contains(via), "{answer}");
    }
}

#[test]
fn the_detail_is_kept_masked_with_its_digest() {
    let sh = Sandbox::new().with("MY_TOKEN", "tulip7777");
    sh.done("ask run --yes ask confirm Q? --detail \"add $MY_TOKEN\"");
    let answer = &rows(&sh, "answer")[0];
    assert_eq!(answer["detail"], "add ********");
    let digest = answer["sha256"].as_str().unwrap();
    sh.gives("printf 'add ********' | sha256sum", 0, &format!("{digest}  -\n"));
}

#[test]
fn two_long_plans_that_differ_in_the_middle_are_told_apart() {
    let sh = Sandbox::new();
    let digest = |middle: &str| {
        sh.done(&format!(
            "(seq 200000; echo {middle}; seq 200000) | ask run --yes ask confirm Q? --detail-file -"
        ));
        rows(&sh, "answer")[0]["sha256"].clone()
    };
    assert_ne!(digest("keep"), digest("drop"));
}

#[test]
fn a_detail_stays_text() {
    let sh = Sandbox::new();
    sh.done(r"ask run --yes ask confirm Q? --detail $'\e[2Ja\nAttempt 2'");
    let text = String::from_utf8(sh.done("ask log --full").stdout).unwrap();
    assert!(text.contains("| ^[[2Ja\n") && text.contains("| Attempt 2\n"), "{text}");
}
