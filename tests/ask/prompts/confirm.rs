//! Never a yes that nobody gave.

use crate::support::*;

#[test]
fn keys_answer() {
    let sh = Sandbox::new();
    for (flags, keys, code) in [
        ("", "y", 0),
        ("", "Y", 0),
        ("-d yes", "N", 1),
        ("-d yes", ENTER, 0),
        ("-d no", ENTER, 1),
        ("", "\r x1\rn", 1),
        ("-d no", "Ye", 0),
        ("-d no", "yes\r", 0),
        ("-d no", "true\r", 0),
        ("-d yes", "0\r", 1),
        ("-d yes", "x\x7fn", 1),
        ("-d no", "stop\x15y\n", 0),
        ("-d yes", ESC, 4),
        ("-d yes", CTRL_D, 4),
        // Alt-y, a terminal's late replies, and a mouse report.
        ("", "\x1by\x1b[?2026;2$y\x1bP>|kitty\x1b\\\x1b]2;yes\x07\x1b[M y!n", 1),
    ] {
        sh.answers(&format!("ask confirm Q? {flags}"), &[keys], code, "");
    }
    sh.answers("ask auto Q? -d false", &["y"], 0, "");
}

#[test]
fn a_paste_answers_nothing() {
    let sh = Sandbox::new();
    sh.answers("ask confirm Q? -d yes", &[&paste("y\r"), "n"], 1, "");
    sh.answers("ask confirm Q? --phrase db", &[&paste("db\r"), "x", ENTER], 1, "");
    let mut terminal = sh.prompt("ask confirm Q?", "Q?");
    sh.ends(terminal.press(&["a lost paste may say yes\x1b[201~"]).drained().press(&["n"]), 1, "");
    let mut terminal = sh.tty("mkfifo go; cat go; ask confirm Q?");
    terminal.press(&["\x1b[200~early"]).see("early").until("ready", |_| sh.path("go").exists());
    sh.write("go", "");
    assert_eq!(terminal.see("Q?").press(&["y\r"]).drained().press(&["\x1b[201~n"]).wait(), 1);
    let mut terminal = sh.prompt("ask confirm Q? -d yes", "Q?");
    terminal.press(&["\x1b[200~half"]).drained().press(&["y\r\x1b[201~", "n"]);
    sh.ends(&mut terminal, 1, "");
}

#[test]
fn keys_typed_ahead_are_dropped_except_at_a_plain_input() {
    let sh = Sandbox::new();
    for (call, keys, code, stdout) in [
        ("confirm Q? -d yes", "n", 1, ""),
        ("input Q? --secret", "late\r", 0, "late\n"),
        ("select Q? x y", "1", 0, "x\n"),
        ("input Q? && ask input Q?", "", 0, "y\nes\n"),
    ] {
        let mut terminal = sh.tty(&format!(
            "rm -f go; echo ready; until [ -e go ]; do sleep 0.02; done; {{ ask {call}; }} >out"
        ));
        terminal.see("ready").send("y\res\r").see("es");
        sh.write("go", "");
        terminal.see("Q?").press(&[keys]);
        sh.ends(&mut terminal, code, stdout);
    }
}

#[test]
fn the_rest_of_a_typed_yes_reaches_nothing() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask confirm Q? && echo next >&2 && head -1", "Q?");
    terminal.press(&["yes", ENTER]).see("next").press(&["fresh", ENTER]);
    sh.ends(&mut terminal, 0, "fresh\n");
    let mut terminal = sh.prompt("ask select Q? a b && ask input Next?", "Q?");
    terminal.press(&["2", ENTER]).see("Next?").press(&["two", ENTER]);
    sh.ends(&mut terminal, 0, "b\ntwo\n");
}

#[test]
fn typing_that_a_timeout_cuts_off_reaches_nothing() {
    let sh = Sandbox::new();
    let mut terminal =
        sh.types_in_time("ask input Q? -d late -t $T; echo next >&2; head -1", &["\x1b[200~"]);
    terminal.until("timed out", |terminal| terminal.press(&["x"]).text().contains("ran out"));
    terminal.press(&["rest\x1b[201~more", ENTER]).see("next").press(&["fresh", ENTER]);
    sh.ends(&mut terminal, 0, "late\nfresh\n");
}

#[test]
fn a_phrase_must_be_typed_exactly() {
    let sh = Sandbox::new();
    for (keys, code) in
        [("prod db\r", 0), ("\rprod db\r", 0), ("y\r", 1), ("Prod db\r", 1), ("prod db \r", 1)]
    {
        sh.answers("ask confirm Q? --phrase 'prod db'", &[keys], code, "");
    }
    sh.fails("ask confirm Q? --phrase prod -d yes", 2, &["--phrase"]);
    sh.fails("ask confirm Q? --phrase prod -d prod", 2, &["--phrase"]);
    sh.gives("ask confirm Q? --phrase prod -d no", 1, "");
}

#[test]
fn a_no_with_feedback_is_final() {
    let sh = Sandbox::new();
    for (keys, stdout) in [("use staging\r", "use staging\n"), (ENTER, ""), ("half\x1b", "")] {
        let mut terminal = sh.prompt("ask confirm Q? --feedback -d yes", "Q?");
        terminal.press(&["no\r"]).see("What should be done differently?").press(&[keys]);
        sh.ends(&mut terminal, 1, stdout);
    }
    sh.times_out("ask confirm Q? --feedback -d yes -t $T", &["no\r", "half"], 1, "");
    sh.answers("ask confirm Q? --feedback", &["y"], 0, "");
}

#[test]
fn feedback_is_saved_with_the_answer() {
    let sh = Sandbox::new();
    let job = "ask run --name n --resume ask confirm Q? --feedback";
    sh.answers(job, &["n\r", "later", ENTER], 1, "later\n");
    sh.gives(job, 1, "later\n");
    assert_eq!(sh.rows(&format!("{job} --json"))[0]["feedback"], "later");
}

#[test]
fn details_that_do_not_fit_scroll() {
    let sh = Sandbox::new().sized(10, 40);
    let mut terminal =
        sh.prompt(r#"ask confirm Q? --detail "$(seq -f line%g 30)""#, "24 more lines");
    terminal.see("line30").press(&[PAGE_DOWN; 9]).see("line27").press(&["n"]);
    sh.ends(&mut terminal, 1, "");
}

#[test]
fn other_words_answer_nothing_at_any_prompt_that_can_say_yes() {
    for plain in ["0", "1"] {
        let sh = Sandbox::new().with("ASK_PLAIN", plain);
        sh.write("f.json", r#"[{"question": "Q?", "default": true}]"#);
        sh.done("ask run --name n sh -c 'ask input Tag? -d v1 --id t; exit 1' </dev/null");
        sh.with("ASK_ANSWER_T", "v1")
            .done("ask run --name n sh -c 'ask input Tag? --id t; exit 1'");
        for (call, prompt, code) in [
            ("ask confirm Q? -d yes", "Q?", 4),
            ("echo data | ask gate Q? -d yes -- cat", "Q?", 4),
            ("ask form f.json", "Q?", 4),
            ("ask run --name n echo resumed", "Resume", 4),
            ("ask step --retry --max-failures 1 s -- false", "1 failure", 125),
        ] {
            let mut terminal = sh.prompt(call, prompt);
            terminal.press(&["maybe"]).see("maybe").press(&[ENTER]).see("neither yes nor no");
            terminal.send("y\r\rmore").see("a paste is ignored").press(&[CTRL_D]);
            sh.ends(&mut terminal, code, "");
        }
    }
}

#[test]
fn enter_without_a_default_gives_a_hint() {
    Sandbox::new().prompt("ask confirm Q?", "Q?").press(&[ENTER]).see("type y or n");
}

#[test]
fn time_running_out_on_other_text_does_not_take_the_default() {
    for (keys, code) in [("stop", 124), ("нет\r", 124), ("false", 124), ("true", 0), ("x\x7f", 0)]
    {
        Sandbox::new().times_out("ask confirm Q? -d yes -t $T", &[keys], code, "");
    }
    Sandbox::new().times_out("ask confirm Q? -d yes --initial no -t $T", &[], 124, "");
}
