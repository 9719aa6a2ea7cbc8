//! `ask export --template` and `ask form --template`.

use crate::support::*;

#[test]
fn a_runs_template_describes_every_question_and_is_an_answers_file() {
    let sh = Sandbox::with_script(
        "ask select --id size $'Size?\\n*/ \"' S M -d S; ask input --id token Token? --secret -d tulip77 >/dev/null; ask input Name?",
    );
    sh.gives("ask run bash s.sh", 3, "S\n");
    let template = r#"{
  // Size?
  // */ "
  // Variable: ASK_ANSWER_SIZE
  // Choices: S, M
  // Default: S
  "size": "S",

  // Token?
  // This is a secret, and is never saved.
  // Variable: ASK_ANSWER_TOKEN
  "token": null,

  // Name?
  "Name?": null
}
"#;
    sh.gives("ask export --template | tee a.json", 0, template);
    sh.gives(
        r#"sed -i 's/?": null/?": "oak"/' a.json; ask run --answers a.json bash s.sh"#,
        0,
        "S\noak\n",
    );
}

#[test]
fn a_secret_that_nobody_gave_is_listed() {
    let sh = Sandbox::new();
    sh.done("ask run ask input --id token Token? --secret");
    sh.gives("ask export --template | grep -c ASK_ANSWER_TOKEN", 0, "1\n");
}

#[test]
fn a_forms_template_asks_nothing_and_supplies_nothing() {
    let sh = Sandbox::new();
    sh.write(
        "f.json",
        r#"[{"id": "db", "question": "Database?", "options": ["a", "b"], "default": "b"}]"#,
    );
    let template = "{\n  // Database?\n  // Variable: ASK_ANSWER_DB\n  // Choices: a, b\n  // Default: b\n  \"db\": null\n}\n";
    sh.gives("ask form f.json --template | tee a.json", 0, template);
    sh.gives("ask form f.json --answers a.json", 0, "{\"db\":\"b\"}\n");
}

#[test]
fn a_long_list_is_cut() {
    let sh = Sandbox::new();
    sh.done("seq 5000 | ask run ask select Q? -d 1");
    sh.gives("ask export --template | grep -c '100, and 4900 more$'", 0, "1\n");
}

#[test]
fn each_value_of_a_loop_has_its_question() {
    let sh =
        Sandbox::with_script(r#"for disk in a b; do ask confirm --id wipe "Wipe $disk?"; done"#);
    sh.done(RESUME);
    let template = String::from_utf8(sh.done("ask export --template n").stdout).unwrap();
    assert!(template.contains("// 1. Wipe a?\n  // 2. Wipe b?\n"));
}
