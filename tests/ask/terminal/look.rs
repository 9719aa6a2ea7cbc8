//! Buttons, labels, integers, themes, and advice on a wrong call.

use serde_json::json;

use crate::support::*;

#[test]
fn buttons_are_marked_moved_between_and_never_a_default() {
    let sh = Sandbox::new();
    let call = "ask confirm Q? --yes-label Ship --no-label Hold";
    assert_eq!(
        sh.answers(&format!("{call} -d no"), &["maybe", LEFT, ENTER], 0, "").text(),
        "✔ Q? · Ship"
    );
    sh.answers(&format!("{call} --initial yes"), &[RIGHT, ENTER], 1, "");
    sh.answers(&format!("{call} --initial yes"), &[ENTER], 0, "");
    sh.answers(call, &[ENTER, ESC], 4, "");
    sh.fails(&format!("{call} --initial yes"), 3, &[]);
    sh.times_out("ask confirm Q? -t $T -d no", &[LEFT], 1, "");
    sh.times_out("ask confirm Q? -t $T -d yes", &[RIGHT], 124, "");
    sh.fails("ask confirm Q? --phrase p --initial yes", 2, &["--phrase"]);
    sh.answers("ask confirm Q? --phrase prod", &[LEFT, "prd", ENTER], 1, "").see("did not match");
}

#[test]
fn a_cancel_label_names_esc_and_leaves_nothing() {
    let terminal =
        Sandbox::new().answers("ask select Q? -m a b --cancel-label Back", &[ESC], 4, "");
    assert!(terminal.wrote("esc Back") && terminal.text().is_empty());
}

#[test]
fn integers_are_ascii_digits_within_bounds() {
    let sh = Sandbox::new();
    let call = "ask input Q? --integer --min -5 --max 65535";
    sh.answers(call, &["999999", ENTER, CTRL_U, "443", ENTER], 0, "443\n");
    assert_eq!(sh.rows(&format!("{call} -d -05 --json"))[0]["value"], "-05");
    for value in ["-6", "1.5", "١٢", "''", "+", &"9".repeat(50)] {
        sh.fails(&format!("{call} -d {value}"), 2, &["from -5 to 65535"]);
    }
    sh.fails("ask input Q? --min 1", 2, &["--integer"]);
}

#[test]
fn a_form_validates_like_a_prompt() {
    let sh = Sandbox::new();
    let form = json!([
        {"id": "port", "question": "Port?", "integer": true, "max": 65535, "error": "Not a port", "default": 22},
        {"header": "Old", "question": "User?", "default": "root", "min": "some"},
        {"header": "New", "question": "User?", "default": "web", "integer": []},
    ]);
    sh.write("f.json", form.to_string());
    assert!(
        sh.gives(
            "ask form f.json --check 'New=grep -qx web'",
            0,
            "{\"port\":\"22\",\"Old\":\"root\",\"New\":\"web\"}\n"
        )
        .contains("\"integer\" is ignored")
    );
    sh.fails("ASK_ANSWER_PORT=999999 ask form f.json", 2, &["Not a port"]);
    sh.fails("ask form f.json --check 'Old=echo taken; false'", 2, &["taken"]);
    sh.fails("ask form f.json --check other=true", 2, &["\"port\""]);
    let options = json!(["a", {"label": "b", "preview": "All about b"}, "c"]);
    sh.write("f.json", json!([{"question": "Q?", "options": options, "multiple": true, "initial": ["b", "c"], "max": 1}]).to_string());
    let mut terminal = sh.prompt("ask form f.json", "All about b");
    sh.ends(
        terminal.press(&[ENTER]).see("at most 1").press(&[" ", ENTER]),
        0,
        "{\"Q?\":[\"c\"]}\n",
    );
}

#[test]
fn an_answer_that_was_not_typed_leaves_the_same_line() {
    let job =
        "ask run -q --name n --replay ask select --id d Day? --separator : mon:Monday >/dev/null";
    let sh = Sandbox::new();
    let mut terminal = sh.tty(&format!("ASK_ANSWER_D=mon {job}; {job}"));
    terminal.wait();
    assert_eq!(terminal.text(), "✔ Day? · Monday (from ASK_ANSWER_D)\n✔ Day? · Monday (replayed)");
}

#[test]
fn a_theme_applies_and_a_wrong_one_is_a_warning() {
    let sh = Sandbox::new();
    assert!(
        sh.with("ASK_THEME", "accent=#ff5555")
            .answers("ask select Q? a b", &[ENTER], 0, "a\n")
            .wrote("38;2;255;85;85")
    );
    sh.fails("ASK_THEME=accent=sky ask confirm Q? -d yes", 0, &["ASK_THEME", "\"sky\""]);
}

#[test]
fn a_wrong_call_gets_advice() {
    let sh = Sandbox::new();
    for (call, advice) in [
        ("write", "--multiline"),
        ("choose --no-limit a", "--multi"),
        ("input T? --password", "--secret"),
        ("input T? -d x --pattern '[0-9]+'", "only digits"),
    ] {
        sh.fails(&format!("ask {call}"), 2, &[advice]);
    }
    sh.fails("ask select a b", 3, &["taken as the question"]);
}
