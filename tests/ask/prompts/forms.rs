//! Several questions on one panel.

use serde_json::json;

use crate::support::*;

pub const FORM: &str = r#"{"questions": [
  {"id": "db", "header": "Database", "question": "Which database?",
   "options": [{"label": "SQLite"}, {"label": "Postgres", "description": "A server", "recommended": true}]},
  {"id": "port", "question": "Port?", "default": "5432", "pattern": "[0-9]+", "when": {"db": "Postgres"}},
  {"id": "extras", "question": "Extras?", "options": ["metrics", "tracing"], "multiple": true}]}"#;

fn sandbox(form: &str) -> Sandbox {
    let sh = Sandbox::new();
    sh.write("f.json", form);
    sh
}

#[test]
fn tab_keeps_what_was_entered_and_the_review_submits() {
    let sh = sandbox(FORM);
    let mut terminal = sh.prompt("ask form f.json", "Which database?");
    terminal
        .press(&["1"])
        .see("Port?")
        .press(&["99", TAB, "2", BACKTAB, "0", TAB, TAB])
        .see("Submit")
        .see("990");
    terminal.press(&[ENTER]);
    sh.ends(&mut terminal, 0, "{\"db\":\"Postgres\",\"port\":\"990\",\"extras\":[\"tracing\"]}\n");
    assert_eq!(terminal.text().lines().count(), 1);
}

#[test]
fn a_changed_answer_changes_what_is_asked() {
    let sh = sandbox(FORM);
    let mut terminal = sh.prompt("ask form - <f.json", "Which database?");
    terminal
        .press(&[ENTER, ENTER, ENTER])
        .see("5432")
        .press(&["1"])
        .see("Which database?")
        .press(&["3Oracle", ENTER])
        .see("Extras?")
        .press(&[ENTER, ENTER]);
    sh.ends(&mut terminal, 0, "{\"db\":\"Oracle\",\"extras\":[]}\n");
}

#[test]
fn the_review_does_not_submit_what_is_missing_or_not_valid() {
    let sh = sandbox(FORM);
    let mut terminal = sh.prompt("ask form f.json", "Which database?");
    terminal.press(&[TAB, TAB]).see("not answered yet").press(&[ENTER]).see("Which database?");
    terminal.press(&[ENTER, "http", TAB, ENTER, ENTER]).see("only digits").press(&[ESC]);
    sh.ends(&mut terminal, 4, "");
}

#[test]
fn only_open_questions_are_shown() {
    let sh =
        sandbox(FORM).with("ASK_ANSWER_PORT", "1").with("ASK_ANSWER_EXTRAS", "tracing\r\nmetrics");
    let mut terminal = sh.prompt("ask form f.json -q", "Which database?");
    terminal.press(&["1"]);
    sh.ends(
        &mut terminal,
        0,
        "{\"db\":\"Postgres\",\"port\":\"1\",\"extras\":[\"metrics\",\"tracing\"]}\n",
    );
    assert!(!terminal.wrote("Port?") && !terminal.wrote("Review"));
}

#[test]
fn headless_it_names_all_that_is_missing() {
    let sh = sandbox(FORM);
    sh.fails("ask form f.json", 3, &["Which database?", "ASK_ANSWER_DB", "Extras?"]);
    sh.with("ASK_ANSWER_DB", "Oracle").fails("ask form f.json", 2, &["ASK_ANSWER_DB", "not among"]);
    let row = &sh.rows(r"printf 'SQLite\nmetrics\n' | ask form f.json --stdin --json")[0];
    assert_eq!(
        (&row["kind"], &row["value"]),
        (&json!("form"), &json!({"db": "SQLite", "extras": ["metrics"]}))
    );
}

#[test]
fn on_expiry_given_answers_stand_and_drafts_do_not() {
    let sh = sandbox(
        r#"[{"id": "a", "question": "Q?", "default": true}, {"id": "b", "question": "B?", "default": "x"}]"#,
    );
    sh.times_out("ask form f.json -t $T", &["n\r", "draft", TAB], 0, "{\"a\":false,\"b\":\"x\"}\n");
}

#[test]
fn each_question_is_journaled_and_replayed_by_itself() {
    let sh = sandbox(FORM);
    let job = "ask run --name n --replay ask form f.json";
    let mut terminal = sh.prompt(job, "Which database?");
    assert_eq!(terminal.press(&[ENTER, "7", ENTER, "1", ENTER, ENTER]).wait(), 0);
    sh.gives(job, 0, &sh.read("out"));
    sh.gives("ask forget n --id port", 0, "");
    let mut terminal = sh.prompt(job, "Port? (5432)");
    terminal.press(&[BACKSPACE, "8", ENTER]);
    sh.ends(&mut terminal, 0, "{\"db\":\"Postgres\",\"port\":\"8\",\"extras\":[\"metrics\"]}\n");
}

#[test]
fn a_saved_yes_waits_for_the_answers_above_it() {
    let sh = sandbox(
        r#"[{"id": "env", "question": "Q?", "cache": false}, {"id": "go", "question": "Sure?", "kind": "confirm"}]"#,
    );
    let job = "ask run --name n --replay ask form f.json";
    sh.answers(job, &["dev\r", "y\r", ENTER], 0, "{\"env\":\"dev\",\"go\":true}\n");
    sh.answers(job, &["dev\r"], 0, "{\"env\":\"dev\",\"go\":true}\n");
    let mut terminal = sh.prompt(job, "Q?");
    terminal.press(&["prod\r"]).see("Sure?").see("asked again").press(&["n"]);
    sh.ends(&mut terminal, 0, "{\"env\":\"prod\",\"go\":false}\n");
}

#[test]
fn a_coding_agents_spellings_work() {
    let sh = sandbox(
        r#"{"questions": [{"question": "Q?", "multiSelect": true, "isOther": false, "colour": "red",
            "options": [{"label": "Jest"}, {"label": "Vitest (Recommended)", "value": null}]},
            {"question": "Key?", "isSecret": true, "options": null}]}"#,
    );
    let terminal = sh.answers(
        "ask form f.json",
        &["13\r", "zz\r", ENTER],
        0,
        "{\"Q?\":[\"Vitest\"],\"Key?\":\"zz\"}\n",
    );
    assert!(
        terminal.wrote(r#"line 1: the field "colour" is ignored"#)
            && !terminal.wrote("my own")
            && !terminal.wrote("zz")
    );
}

#[test]
fn a_recommended_label_may_be_named_as_it_is_written() {
    let sh = sandbox(
        r#"[{"id": "a", "question": "Q?", "options": ["x", "y (Recommended)"], "default": "y (Recommended)"},
            {"id": "b", "question": "B?", "default": "b", "when": {"a": "y (Recommended)"}}]"#,
    );
    sh.gives("ask form f.json", 0, "{\"a\":\"y\",\"b\":\"b\"}\n");
    sh.answers("ask form f.json", &[ENTER; 3], 0, "{\"a\":\"y\",\"b\":\"b\"}\n");
}

#[test]
fn an_erased_custom_answer_is_no_answer() {
    let sh = sandbox(
        r#"[{"id": "a", "question": "Q?", "options": ["x"]}, {"id": "b", "question": "B?", "default": "b"}]"#,
    );
    sh.prompt("ask form f.json", "Q?")
        .press(&["2me\r", BACKTAB, BACKSPACE, BACKSPACE, TAB, TAB])
        .see("not answered yet");
}

#[test]
fn conditions_take_any_of_and_all_of() {
    let sh = sandbox(
        r#"[{"id": "a", "question": "A?", "default": true},
            {"id": "b", "question": "B?", "options": [1, 2, 3], "multiple": true, "default": [1, 3]},
            {"id": "c", "question": "C?", "default": "c", "when": {"a": "Yes", "b": [2, 3]}},
            {"id": "d", "question": "D?", "when": {"a": true, "b": 2}},
            {"id": "e", "question": "E?", "when": {"d": ""}},
            {"id": "f", "question": "F?", "options": ["x"], "custom": true, "default": "own"}]"#,
    );
    assert_eq!(
        sh.rows("ask form f.json"),
        [json!({"a": true, "b": ["1", "3"], "c": "c", "f": "own"})]
    );
}

fn with_condition(earlier: &str, wanted: &str) -> Sandbox {
    sandbox(&format!(
        r#"[{{"id": "a", "question": "A?", {earlier}}},
            {{"id": "b", "question": "B?", "default": "asked", "when": {{"a": {wanted}}}}}]"#
    ))
}

#[test]
fn a_condition_that_can_never_hold_is_refused() {
    let closed =
        r#""options": ["test", {"label": "Live", "value": "production"}], "custom": false"#;
    for (earlier, wanted, mentions) in [
        (closed, r#""prodution""#, ["\"prodution\"", "\"production\""]),
        (closed, r#""Live""#, ["\"Live\"", "\"production\""]),
        (&format!(r#"{closed}, "multiple": true"#), r#"["test", "tset"]"#, ["tset", "\"test\""]),
        (closed, "[]", ["line 2", "at least one"]),
        (r#""options": ["x"], "pattern": "[0-9]+""#, r#""y""#, ["\"y\"", "\"x\""]),
        (r#""default": true"#, r#""maybe""#, ["maybe", "true or false"]),
        (r#""integer": true, "min": 1, "max": 5"#, "7", ["\"7\"", "nearest is 5"]),
        (r#""pattern": "[0-9]+""#, r#""ten""#, ["ten", "digits"]),
        (r#""required": true"#, r#"" ""#, ["never", "required"]),
    ] {
        with_condition(earlier, wanted).fails("ask form f.json", 2, &mentions);
    }
}

#[test]
fn a_condition_holds_whatever_the_spaces_around_its_value() {
    for (earlier, wanted) in [
        (r#""options": ["x", "y"], "custom": false, "default": "x""#, r#"" X ""#),
        (r#""options": ["x "], "custom": false, "default": "x ""#, r#""x""#),
        (r#""options": ["x"], "default": "x""#, r#"["x", "a custom answer"]"#),
        (r#""default": true"#, r#"" yes ""#),
        (r#""integer": true, "max": 5, "default": 5"#, r#""5 ""#),
        (r#""pattern": "[a-z]+", "default": "abc""#, r#"" ABC""#),
    ] {
        assert_eq!(with_condition(earlier, wanted).rows("ask form f.json")[0]["b"], "asked");
    }
}

#[test]
fn shell_output_stays_text() {
    let nasty = "it's $(touch hit) `touch hit` \\'\nend";
    let form = json!([{"id": "name", "question": "A?", "default": nasty}, {"id": "ok", "question": "B?", "default": false},
        {"id": "all", "question": "C?", "options": ["a", "b"], "multiple": true, "default": ["a", "b"]}]);
    let script = r#"eval "$(ask form f.json --shell)"; printf %s "$ask_name|$ask_ok|$ask_all"; test ! -e hit"#;
    sandbox(&form.to_string()).gives(script, 0, &format!("{nasty}|false|a\nb"));
    for question in [
        json!({"id": "a;b", "question": "A?"}),
        json!({"question": "A"}),
        json!({"id": "a", "question": "A?", "default": "\0"}),
    ] {
        sandbox(&json!([question]).to_string()).fails("ask form f.json --shell", 2, &["--shell"]);
    }
}

#[test]
fn a_broken_form_is_located_before_anything_is_drawn() {
    for (second, mention) in [
        (r#"{"question": }"#, "expected value"),
        (r#""B?""#, "expected a question"),
        (r#"{"id": "b"}"#, "\"question\""),
        (r#"{"id": "a", "question": "B?"}"#, "two questions"),
        (r#"{"question": "B?", "question": "C?"}"#, "twice"),
        (
            r#"{"question": "B?", "when": {"z": 1}}, {"id": "z", "question": "Z?"}"#,
            "no earlier question",
        ),
        (r#"{"question": "B?", "pattern": "["}"#, "pattern"),
        (r#"{"question": "B?", "pattern": "x", "default": "y"}"#, "default"),
        (r#"{"question": "B?", "options": ["x"], "default": "y"}"#, "not among"),
        (r#"{"question": "B?", "options": ["x"], "default": true}"#, "ambiguous"),
        (r#"{"question": "B?", "options": ["x"], "secret": true}"#, "secret"),
        (r#"{"question": "B?", "kind": "gate"}"#, "kind"),
        (r#"{"question": "B?", "required": "often"}"#, "true or false"),
    ] {
        let sh = sandbox(&format!("[\n{{\"id\": \"a\", \"question\": \"A?\"}},\n{second}\n]"));
        sh.fails("ask form f.json", 2, &["f.json, line 3", mention]);
    }
    sandbox("[]").fails("ask form f.json", 2, &["at least one"]);
    sandbox("").fails("ask form nowhere.json", 2, &["nowhere.json"]);
    sandbox(r#"[{"question": "A?", "default": "x", "check": "touch hit"}]"#).gives(
        "ask form f.json >&2; ls",
        0,
        "f.json\n",
    );
}
