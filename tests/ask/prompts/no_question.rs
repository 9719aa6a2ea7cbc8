//! `select`, `input` and `file` without a question.

use crate::support::*;

#[test]
fn a_neutral_text_stands_in() {
    let sh = Sandbox::new();
    sh.gives("mkdir top; touch top/one", 0, "");
    for (call, text, keys, stdout) in [
        (r"printf 'oak\nelm\n' | ask select", "elm", &[DOWN, ENTER][..], "elm\n"),
        ("ask input", "Enter text", &["hi", ENTER], "hi\n"),
        ("ask file top", "one", &[ENTER], "top/one\n"),
    ] {
        sh.ends(sh.prompt(call, text).press(keys), 0, stdout);
    }
    assert_eq!(sh.column("ask file top top -d top/one --json", "question")[0], "top");
    sh.gives("echo a | ASK_ANSWER_X=a ask select --id x", 0, "a\n");
    sh.fails("echo a | ask select", 3, &["\"Choose one\"", "--default a"]);
    sh.fails("ask input ''", 2, &["empty"]);
    sh.fails("ask select", 2, &["no choices"]);
}

#[test]
fn each_gets_its_own_answer_on_a_resume() {
    let sh = Sandbox::new();
    sh.write(
        "s",
        "seq 3 | ask select; seq 3 | ask select; ask input --secret >/dev/null; ask input; exit 9",
    );
    sh.write(
        "first",
        r#"{"Choose one": {"each": ["3", "1"]}, "Enter a secret": "hunter2", "Enter text": "plain"}"#,
    );
    sh.write("second", r#"{"Enter a secret": "hunter2"}"#);
    sh.gives("ask run --answers first bash s", 9, "3\n1\nplain\n");
    sh.gives("ask run --resume --answers second bash s", 9, "3\n1\nplain\n");
}

#[test]
fn an_input_is_known_by_its_placeholder() {
    let sh = Sandbox::new();
    sh.write("s", "for field in $(cat fields); do ask input --placeholder $field; done; exit 9");
    sh.write("answers", r#"{"Host": "web", "User": "root"}"#);
    sh.gives("echo Host User >fields; ask run --answers answers bash s", 9, "web\nroot\n");
    sh.gives("echo User Host >fields; ask run --resume bash s", 9, "root\nweb\n");
}
