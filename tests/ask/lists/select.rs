//! Lists, checkboxes and own answers.

use serde_json::json;

use crate::support::*;

#[test]
fn keys_pick() {
    let sh = Sandbox::new();
    for (call, keys, stdout) in [
        ("a b c", &[DOWN, ENTER][..], "b\n"),
        ("a b c", &["\x0e\x0e\x10", ENTER], "b\n"),
        ("a b c", &["43"], "c\n"),
        ("a b c", &[END, ENTER], "c\n"),
        ("a b c -d c", &[ENTER], "c\n"),
        ("a b c -d c", &[UP, ENTER], "b\n"),
        ("a b c -d c", &[HOME, ENTER], "a\n"),
        ("$(seq 100 130)", &[PAGE_DOWN, ENTER], "112\n"),
        ("3 5 1", &["3", ENTER], "3\n"),
        ("web-2 web-1", &["1", ENTER], "web-1\n"),
        ("a b c --recommended c", &[ENTER], "c\n"),
        ("a b c --recommended c --index", &["2"], "1\n"),
        ("a b c --recommended c -d b", &[ENTER], "b\n"),
        ("twin twin --index", &["2"], "2\n"),
        ("--separator :: eu::Europe 'us::America::Far: away'", &["amer", ENTER], "us\n"),
    ] {
        sh.answers(&format!("ask select Q? {call}"), keys, 0, stdout);
    }
    sh.answers("ask select Q? a b -d b", &[ESC], 4, "");
    sh.answers("ask auto Q? a b", &["2"], 0, "b\n");
}

#[test]
fn typing_filters_fuzzily_and_blind_to_case_and_accents() {
    let sh = Sandbox::new();
    for (choices, typed, picked) in [
        ("thé Café", "CAFE", "Café"),
        ("tea cafe", "café", "cafe"),
        ("Oslo Tromsø", "tromso", "Tromsø"),
        ("Hue 'Hà Nội'", "ha noi", "Hà Nội"),
        ("Πάτρα ΑΘΉΝΑ", "αθηνα", "ΑΘΉΝΑ"),
        ("docs/domain.md src/remains.rs src/main.rs", "main", "src/main.rs"),
        ("a/lib/b.rs a/bin/b.rs", "rs bin", "a/bin/b.rs"),
        ("a b", "zz\r\x15b", "b"),
        ("$'\\e[31mred\\e[0m' mauve", "m", "mauve"),
    ] {
        sh.answers(&format!("ask select Q? {choices}"), &[typed, ENTER], 0, &format!("{picked}\n"));
    }
}

#[test]
fn enter_waits_for_the_filter_of_a_long_list() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("seq 300000 | ask select Q?", "1/300000 ");
    terminal.press(&["271828", ENTER]);
    sh.ends(&mut terminal, 0, "271828\n");
}

#[test]
fn checkboxes_print_in_the_order_given() {
    let sh = Sandbox::new();
    for (flags, keys, stdout) in [
        ("", &["3", "1", ENTER][..], "a\nc\n"),
        ("", &[ENTER], ""),
        ("-d a -d b", &[" ", ENTER], "b\n"),
        ("", &[CTRL_A, "2", ENTER], "a\nc\n"),
        ("", &[CTRL_A, CTRL_A, ENTER], ""),
        ("ab", &["a", CTRL_A, CTRL_U, "b ", ENTER], "a\nb\nab\n"),
        ("--min 1", &[ENTER, "2", ENTER], "b\n"),
        ("--max 1", &["12", ENTER, "1", ENTER], "b\n"),
        ("--recommended c --index", &["12", ENTER], "1\n3\n"),
        ("-z", &["12", ENTER], "a\0b\0"),
        ("--other", &["4mine", ENTER, "2", ENTER], "b\nmine\n"),
    ] {
        sh.answers(&format!("ask select Q? -m a b c {flags}"), keys, 0, stdout);
    }
    sh.gives("ask select Q? -m a b -d ''", 0, "");
}

#[test]
fn a_custom_answer_is_validated_like_an_input() {
    let sh = Sandbox::new();
    sh.answers("ask select Q? a b --other", &[DOWN, DOWN, ENTER, "mine", ENTER], 0, "mine\n");
    sh.answers("ask select Q? a b --other", &["3", ENTER, "half", UP, "1"], 0, "a\n");
    sh.answers(
        "ask select Q? a b --other",
        &["zz", ENTER, DOWN, ENTER, "mine", ENTER],
        0,
        "mine\n",
    );
    sh.answers("ask select Q? a b --other -d mine", &[ENTER], 0, "mine\n");
    let mut terminal = sh.prompt(
        "ask select Q? a --other --pattern '[0-9]+' --check 'grep -q 7 || echo unlucky >&2; false'",
        "Q?",
    );
    terminal
        .press(&["2x", ENTER])
        .see("only digits")
        .press(&[BACKSPACE, "4", ENTER])
        .see("unlucky")
        .press(&[UP, "1"]);
    sh.ends(&mut terminal, 0, "a\n");
    sh.fails("ask select Q? a --other --pattern '[0-9]+' -d x", 2, &["only digits"]);
}

#[test]
fn lists_read_the_same_however_they_were_saved() {
    let sh = Sandbox::new();
    let text = "\u{feff}oak\r\n\r\n  \r\nélm 🌳";
    for list in
        [text.as_bytes().to_vec(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
    {
        sh.write("list", list);
        let row = &sh.rows("ask select Q? -m --json -d oak -d 'élm 🌳' <list")[0];
        assert_eq!((&row["value"], &row["index"]), (&json!(["oak", "élm 🌳"]), &json!([1, 2])));
    }
    sh.write("list", b"\xff\xfea\0\n\0\0\xd8x\0");
    sh.gives("ask select Q? -d a <list", 0, "a\n");
    sh.fails(r"printf '\n\r\n' | ask select Q?", 2, &["no choices"]);
    assert_eq!(sh.done(r"printf 'caf\351\n' | ask select Q? -d $'caf\351'").stdout, b"caf\xe9\n");
    sh.answers(r"printf 'a\nb\0c\0' | ask select Q? -z", &["1"], 0, "a\nb\0");
    assert_eq!(sh.tty("ask select Q?").wait(), 2);
}

#[test]
fn choices_show_as_they_arrive() {
    let sh = Sandbox::new();
    let feed = "mkfifo more; (echo waiting >&2; read -r _ </dev/tty; echo oak; cat more) | ask select Q? -d elm";
    // The writer reads a line in the terminal's own mode, which `ask` has not touched.
    let mut terminal = sh.prompt(feed, "waiting");
    terminal.press(&["pass"]).see("pass").press(&[ENTER]).see("❯ oak").press(&[ENTER]).drained();
    sh.write("more", "ash\nelm\n");
    terminal.see("❯ 3. elm").press(&[ENTER]);
    sh.ends(&mut terminal, 0, "elm\n");
}

#[test]
fn a_default_that_never_arrives_takes_the_prompt_down() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("mkfifo more; (echo oak; cat more) | ask select Q? -d elm", "oak");
    sh.write("more", "ash\n");
    sh.ends(&mut terminal, 2, "");
    assert!(terminal.text().contains("not among the choices"));
}

#[test]
fn the_keys_of_fzf_move_and_tick() {
    let sh = Sandbox::new();
    sh.answers("ask select Q? a b c", &["\n", "\n", "\x0b", ENTER], 0, "b\n");
    sh.answers("ask select Q? -m a b c", &[TAB, TAB, ENTER], 0, "a\nb\n");
    sh.answers("ask select Q? -m a b c", &[END, BACKTAB, BACKTAB, ENTER], 0, "b\nc\n");
}

#[test]
fn outside_a_list_a_line_feed_is_enter() {
    let sh = Sandbox::new();
    sh.answers("ask input Q?", &["a\n"], 0, "a\n");
    sh.answers("ask select Q? --other a", &[DOWN, ENTER, "b\n"], 0, "b\n");
    sh.with("ASK_PLAIN", "1").answers("ask select Q? a b", &["2\n"], 0, "b\n");
}
