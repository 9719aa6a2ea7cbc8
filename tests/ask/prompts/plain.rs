//! Plain mode: a twin of each prompt, line by line.

use crate::support::*;

#[test]
fn each_prompt_works_without_escape_codes() {
    let sh = Sandbox::new().with("TERM", "dumb");
    sh.write("notes.txt", "");
    for (call, keys, code, stdout) in [
        ("confirm Q?", "maybe\r\rYES\r", 0, ""),
        ("confirm Q? -d no", "y\x7f\r", 1, ""),
        ("confirm Q? -d yes", CTRL_D, 4, ""),
        ("confirm Q? --feedback", "n\rlater\r", 1, "later\n"),
        ("confirm Q? --phrase db", "db\r", 0, ""),
        ("select Q? small large", "9\r\r2\r", 0, "large\n"),
        ("select Q? small large -d large", ENTER, 0, "large\n"),
        ("select Q? small large", "Large\r", 0, "large\n"),
        ("select Q? 3 5 1", "2\r1\r", 0, "1\n"),
        ("select Q? a b c --recommended c", "1\r", 0, "c\n"),
        ("select Q? a b --other --pattern '[a-z]+'", "3\r4\rmine\r", 0, "mine\n"),
        ("select Q? -m a b c --min 2", "2\r3, 1\r", 0, "a\nc\n"),
        ("select Q? -m a b -d a", "none\r", 0, ""),
        ("select Q? -m a b --other", "3 1\rmine\r", 0, "a\nmine\n"),
        ("input Q? --pattern '[0-9]+'", "http\r80\r", 0, "80\n"),
        ("input Q? --initial v1.", "2\r", 0, "v1.2\n"),
        ("input Q? --secret --twice", "zz\rzzz\rzz\rzz\r", 0, "zz\n"),
        ("input Q? --multiline", "a\rb\r\x04", 0, "a\nb\n"),
        ("input Q? --path", "no\t\r", 0, "notes.txt\n"),
        ("input Q? -d late -t 1", "", 0, "late\n"),
        ("gate Q? -- cat <<<data", "y\r", 0, "data\n"),
    ] {
        let terminal = sh.answers(&format!("ask {call}"), &[keys], code, stdout);
        assert!(!terminal.wrote("\x1b") && !terminal.wrote("zz"), "{call}");
    }
}

#[test]
fn it_reads_as_a_dialogue() {
    let sh = Sandbox::new().with("ASK_PLAIN", "1");
    let terminal = sh.answers(
        "ask select Q? --detail Size --separator : s:Small l:Large:Roomy -d s",
        &["x\r", "2\r"],
        0,
        "l\n",
    );
    let dialogue = "Q?\n  Size\n  1) Small\n  2) Large: Roomy\nNumber [s]: x\n\
        error: nothing matches: pick one of the choices\nNumber [s]: 2\nQ? Large";
    assert_eq!(terminal.text(), dialogue);
}

#[test]
fn a_long_list_is_searched() {
    let sh = Sandbox::new().with("ASK_PLAIN", "1").sized(60, 80);
    let mut terminal = sh.prompt("seq -f host%g 500 | ask select Q?", "and 450 more");
    terminal.press(&["st317\r"]).see("317) host317").press(&["317\r"]);
    sh.ends(&mut terminal, 0, "host317\n");
}

#[test]
fn a_line_may_be_longer_than_the_terminals_own_limit() {
    let long = "z".repeat(10_000);
    Sandbox::new().with("TERM", "dumb").answers(
        "ask input Q? --secret",
        &[&long, ENTER],
        0,
        &format!("{long}\n"),
    );
}

#[test]
fn a_form_ends_with_a_review() {
    let sh = Sandbox::new().with("TERM", "dumb");
    sh.write("f.json", r#"[{"id": "a", "question": "Q?", "options": ["x", "y"]}, {"id": "b", "question": "B?", "default": true}]"#);
    let terminal = sh.answers(
        "ask form f.json",
        &["1\r", ENTER, "1\r", "2\r", "n\r", ENTER],
        0,
        "{\"a\":\"y\",\"b\":false}\n",
    );
    assert!(!terminal.wrote("\x1b"));
}
