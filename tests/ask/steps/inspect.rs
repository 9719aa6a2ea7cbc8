//! The inspector and the timeline.

use base64::prelude::*;
use serde_json::json;

use crate::support::*;

fn copied(terminal: &mut Terminal) -> String {
    terminal.press(&["c"]).see("to the clipboard");
    let raw = String::from_utf8_lossy(&terminal.raw).into_owned();
    let encoded = raw.split("\x1b]52;c;").nth(1).unwrap().split('\x07').next().unwrap();
    String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
}

#[test]
fn it_shows_the_head_and_tail_and_keeps_the_original() {
    let sh = Sandbox::new();
    sh.done("ask run sh -c 'ask step big -- seq -f row%.0f 2000000; ask step last -- sh -c \"echo oops >&2\"' >/dev/null");
    let mut terminal =
        sh.prompt("ask inspect --step big", "truncated: 1999880 of 2000000 lines left out");
    terminal.see("row1\n").press(&[END]).see("row2000000");
    let lines: Vec<_> =
        (1..=60).chain(1_999_941..=2_000_000).map(|row| format!("row{row}\n")).collect();
    assert_eq!(copied(&mut terminal), lines.concat());
    sh.ends(terminal.press(&["q"]), 0, "");
    sh.gives(
        "ask inspect --full; ask inspect --step big --full | cmp - <(seq -f row%.0f 2000000)",
        0,
        "oops\n",
    );
    sh.fails("ask inspect --step nope --full", 2, &["nope"]);
}

#[test]
fn a_copy_is_cut_at_a_character() {
    let sh = Sandbox::new();
    sh.write("wide", format!("{}\n", "猫".repeat(1000)).repeat(100));
    let copy = copied(&mut sh.prompt("ask inspect --file wide", "猫"));
    assert!((65_534..=65_536).contains(&copy.len()) && copy.chars().all(|c| "猫\n".contains(c)));
}

#[test]
fn hostile_output_is_shown_safely() {
    let sh = Sandbox::new();
    let output = r"printf '10%%\r50%%\r100%%\r\n\033]0;title\a\377\0\n'; head -c 100000000 /dev/zero | tr '\0' x; printf '\nend\n'";
    sh.write("s.sh", output);
    sh.gives("ask run ask step s -- sh s.sh | cmp - <(sh s.sh)", 0, "");
    let mut terminal = sh.prompt("ask inspect", "100%\n^[]0;title^G\\xFF^@\nxxx");
    terminal.see("x…\nend").see("truncated").press(&[RIGHT]).see_gone("100%");
    assert!(!terminal.wrote("\x1b]0;") && !terminal.wrote("50%"));
}

#[test]
fn enter_highlights_and_a_click_removes_it() {
    let sh = Sandbox::new();
    sh.done("ask run sh -c 'ask input Town? -d Oslo; ask toast hello; ask step list -- echo preview-text'");
    let mut terminal = sh.prompt("ask timeline", "preview-text");
    terminal.press(&[ENTER, UP, ENTER, ENTER, UP, ENTER]).see("❯★").see("source: default");
    let highlights = |expected: [bool; 3]| {
        until("highlighted", || sh.column("ask log --json", "highlighted") == json!(expected))
    };
    highlights([true, false, true]);
    terminal.press(&["\x1b[<0;9;3M\x1b[<0;9;3m", "\x1b[<0;9;4M\x1b[<0;9;4m"]).see("preview-text");
    highlights([true, false, false]);
    sh.ends(terminal.press(&[ESC]), 0, "");
}

#[test]
fn without_a_screen_they_name_what_works() {
    let sh = Sandbox::new();
    sh.done("ask run ask step s -- echo hi");
    for (command, instead) in [("ask inspect", "--full"), ("ask timeline", "ask log")] {
        sh.fails(command, 3, &[instead]);
        assert_eq!(sh.with("ASK_PLAIN", "1").tty(command).see(instead).wait(), 3);
    }
}

#[test]
fn a_windows_file_reads_as_text_and_another_calls_error_outlasts_the_screen() {
    let sh = Sandbox::new();
    sh.write("log", utf16("\u{feff}héllo\r\n", u16::to_le_bytes));
    let other = "mkfifo go; (cat go; ask confirm Other? --headless; touch said) &";
    let mut terminal = sh.prompt(&format!("{other} ask inspect --file log"), "\nhéllo\n");
    sh.write("go", "");
    terminal.until("was told", |_| sh.path("said").exists()).press(&["q"]).wait();
    assert!(terminal.text().contains("nobody to answer"));
}
