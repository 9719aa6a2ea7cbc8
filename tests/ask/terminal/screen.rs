//! What is drawn, and what is left behind.

use crate::support::*;

#[test]
fn a_prompt_leaves_one_line_and_the_scripts_own() {
    let sh = Sandbox::new();
    let terminal = sh.answers(
        "printf 'one\\nunfinished' >&2; ask select Q? oak elm --detail more",
        &["2"],
        0,
        "elm\n",
    );
    assert_eq!(terminal.text(), "one\nunfinished\n✔ Q? · elm");
    for sequence in
        ["\x1b[6n", "\x1b[c", "\x1b[>", "\x1b]", "$p", "\x1b[?u", "\x1b[?1049h", "\x1b[2J", "38;2"]
    {
        assert!(!terminal.wrote(sequence), "{sequence:?}");
    }
}

#[test]
fn the_real_cursor_is_on_the_current_item() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask select Q? oak elm ash", "Q?");
    terminal.press(&[DOWN]).until("moved", |terminal| terminal.cursor_row() == "❯ 2. elm");
    let mut terminal = sh.prompt("ask input Q?", "Q?");
    terminal
        .press(&["猫猫a", LEFT])
        .until("moved", |terminal| terminal.text().contains('a') && terminal.cursor() == (0, 11));
}

#[test]
fn a_key_repaints_only_the_rows_that_it_changes() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask select Q? oak elm ash", "esc cancel");
    terminal.raw.clear();
    terminal.press(&[DOWN]).see("❯ 2. elm");
    assert!(!terminal.wrote("ash") && !terminal.wrote("Q?") && !terminal.wrote("\x1b[J"));
}

#[test]
fn small_and_resized_windows_keep_no_stale_lines() {
    let sh = Sandbox::new().sized(8, 24);
    let mut terminal = sh.prompt("seq -f c%g-with-a-label-too-long-to-fit 500 | ask select Q? -d c400-with-a-label-too-long-to-fit", "❯ c400");
    for (rows, columns, row) in [
        (20, 60, "❯ c401-with-a-label-too-long-to-fit"),
        (20, 12, "❯ c402-wit…"),
        (30, 30, "❯ c403-with-a-label-too-long…"),
    ] {
        terminal.resize(rows, columns).press(&[DOWN]).see(row);
        let text = terminal.text();
        assert_eq!((text.matches("Q?").count(), text.matches('❯').count()), (1, 1), "{text}");
    }
    terminal.press(&[ENTER]);
    sh.ends(&mut terminal, 0, "c403-with-a-label-too-long-to-fit\n");
    assert_eq!(terminal.text().lines().count(), 1);

    sh.sized(1, 20).answers(
        "ask input Q?",
        &["longer than the terminal is wide", ENTER],
        0,
        "longer than the terminal is wide\n",
    );
    Sandbox::new().answers("stty rows 0 cols 0; ask select Q? small large", &["2"], 0, "large\n");
}

#[test]
fn what_tells_long_texts_apart_can_be_read() {
    let sh = Sandbox::new().sized(12, 30);
    sh.prompt(r#"ask confirm "$(seq 50; echo 'Delete all?')""#, "Delete all?");
    sh.prompt("ask select Q? /a/path/that/is/long/enough/to/be/cut/{one,two}", "cut/one")
        .press(&[DOWN])
        .see("cut/two");
    sh.prompt(r#"ask select Q? a b --detail "$(seq -f line%g 12)""#, "5 more lines")
        .press(&[PAGE_DOWN; 3])
        .see("line9");
}

#[test]
fn ctrl_l_redraws_what_another_program_wrote_over() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(r"mkfifo noise; cat noise >/dev/tty & ask input Q?", "Q?");
    terminal.press(&["ab"]).see("ab");
    sh.write("noise", "\rscribble\nscribble\n");
    terminal.see("\nscribble").press(&[CTRL_L]).see_gone("scribble").see("Q? › ab");
}

#[test]
fn control_characters_are_shown_and_never_obeyed() {
    let sh = Sandbox::new();
    let script = r"ask select $'Q?\e]0;title\a' $'a\e[2Jb' $'c\xe2\x80\xaed' $'\e[8mhidden' $'e\xc2\x9bf\xff' --detail $'x\ry'";
    let mut terminal = sh.prompt(script, "esc cancel");
    for shown in ["Q?^[]0;title^G", "a^[[2Jb", "c<U+202E>d", "e<U+009B>f\\xFF", "x^My"] {
        assert!(terminal.text().contains(shown), "{shown} in {}", terminal.text());
    }
    terminal.press(&[ENTER]);
    sh.ends(&mut terminal, 0, "a\x1b[2Jb\n");
    assert!(!terminal.wrote("\x1b[8m"));
    for call in [
        r"input $'\e[2J' -d $'\e[2J'",
        r"confirm Q? -d $'\e[2J'",
        r"toast $'\e[2J'",
        r"$'\e[2J'",
        r"confirm Q? $'--\e[2J'",
    ] {
        let stderr = sh.done(&format!("ask {call}")).stderr;
        assert!(!stderr.is_empty() && !stderr.contains('\x1b'), "{stderr:?}");
    }
}

#[test]
fn colour_and_marks_follow_the_environment() {
    let sh = Sandbox::new();
    let script = r"ask select Q? -m $'\e[31mred' blue";
    let has_colour =
        |terminal: Terminal| (30..38).any(|colour| terminal.wrote(&format!("\x1b[{colour}m")));
    assert!(has_colour(sh.answers(&format!("{script} 2>/dev/null"), &["2", ENTER], 0, "blue\n")));
    assert!(!has_colour(sh.with("NO_COLOR", "1").answers(script, &["2", ENTER], 0, "blue\n")));
    assert!(sh.with("LC_ALL", "C").answers(script, &["2", ENTER], 0, "blue\n").raw.is_ascii());
    assert!(!sh.with("LANG", "").answers(script, &["2", ENTER], 0, "blue\n").raw.is_ascii());
}

#[test]
fn a_prompt_in_tmux_survives_narrowing() {
    if !installed("tmux") {
        return;
    }
    let sh = Sandbox::new();
    sh.write("s.sh", "seq 30; echo mine; ask select 'Which of these many trees is it, then?' oak-with-a-long-long-label elm ash >out; echo done; read -r _");
    let mut terminal = sh.tty("tmux -u -f /dev/null -S socket set -g status off \\; set -g destroy-unattached on \\; new 'bash s.sh'");
    terminal
        .see("esc cancel")
        .press(&[END])
        .see("❯ 3. ash")
        .resize(24, 20)
        .see("❯ 3. ash\n  ↑↓ move");
    terminal.see("1. oak-with-a-lo…").press(&[UP]).see("❯ 2. elm");
    let text = terminal.text();
    assert!(text.contains("mine\n? Which") && text.matches("Which").count() == 1, "{text}");
    terminal.press(&[ENTER]).see("done").press(&[ENTER]).wait();
    assert_eq!(sh.read("out"), "elm\n");
}
