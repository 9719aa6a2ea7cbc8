//! Text: editing, validation, secrets, several lines, the editor and paths.

use crate::support::*;

#[test]
fn readline_keys_edit_by_grapheme() {
    let sh = Sandbox::new();
    for (keys, text) in [
        (&["héllo wörld"][..], "héllo wörld"),
        (&["a猫e\u{301}🇳🇴👩‍👩‍👧", BACKSPACE, BACKSPACE, BACKSPACE, LEFT, "b"], "ab猫"),
        (&["bc", CTRL_A, "a", "\x05", "d"], "abcd"),
        (&["abc", HOME, RIGHT, CTRL_D, "\x1b[3~"], "a"),
        (&["one two/three\x17"], "one "),
        (&["one two/three\x1b\x7f"], "one two/"),
        (&["one two\x1bb\x1bb\x1bd\x1bfs"], " twos"),
        (&["one two\x02\x02\x02\x0b", CTRL_A, "\x19"], "twoone "),
        (&["abc", LEFT, CTRL_U], "c"),
        (&["teh\x14"], "the"),
        (&[&paste("one\r\ntwo\rthree\r"), "!"], "one two three!"),
    ] {
        sh.answers("ask input Q?", &[&keys.concat(), ENTER], 0, &format!("{text}\n"));
    }
}

#[test]
fn defaults_hints_and_initial_text() {
    let sh = Sandbox::new();
    sh.answers("ask input Q? -d main", &[ENTER], 0, "main\n");
    sh.answers("ask input Q? --placeholder hint", &[ENTER], 0, "\n");
    sh.answers("ask input Q? --initial v1. -d x", &["2", ENTER], 0, "v1.2\n");
    sh.answers("ask input Q? -d main", &["abc", ESC], 4, "");
    sh.answers("ask input Q? -d main", &[CTRL_D], 4, "");
    sh.answers("ask auto Q?", &["no", ENTER], 0, "no\n");
    sh.fails("ask input Q? --initial v1 --placeholder hint", 3, &[]);
}

#[test]
fn a_rejection_gives_its_reason_and_editing_goes_on() {
    let sh = Sandbox::new();
    for (flags, first, reason, rest) in [
        ("--required", "", "required", "main"),
        ("--pattern 'x|main'", "mai", "x|main", "n"),
        ("--pattern '\\p{L}{4}' --error 'Four letters'", "mai", "Four letters", "n"),
        (
            "--check 'grep -qx main || { echo no such branch; exit 1; }'",
            "mai",
            "no such branch",
            "n",
        ),
        ("--check 'grep -x main' --error Nope", "mai", "Nope", "n"),
    ] {
        let mut terminal = sh.prompt(&format!("ask input Q? {flags}"), "Q?");
        terminal.press(&[first, ENTER]).see(reason).press(&[rest, ENTER]);
        sh.ends(&mut terminal, 0, "main\n");
    }
    sh.gives(
        r#"ask input Q? -d '$(touch hit)' --check 'cat >got' -q; cat got; ls hit 2>&-; true"#,
        0,
        "$(touch hit)\n$(touch hit)",
    );
}

#[test]
fn a_slow_check_can_be_cancelled_and_an_ask_inside_it_is_headless() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask input Q? --check 'sleep 1000'", "Q?");
    terminal.press(&[ENTER]).see("checking").press(&[ESC]);
    sh.ends(&mut terminal, 4, "");
    sh.with("ASK_HEADLESS", "0").answers(
        "ask input Q? --check 'ask confirm Inner? -d yes'",
        &["x", ENTER],
        0,
        "x\n",
    );
}

#[test]
fn a_secret_is_never_shown_stored_or_replayed() {
    let sh = Sandbox::new();
    let job =
        "ask run --name n --replay bash -c 'ask toast begun; ask input --secret Q? -d hunter1'";
    let terminal = sh.answers(job, &["hunter2", ENTER], 0, "hunter2\n");
    assert!(!terminal.wrote("hunter") && !sh.stored().contains("hunter"));
    assert!(!sh.gives(job, 0, "hunter1\n").contains("hunter"));

    for flags in ["", "--json"] {
        let mut terminal = sh.tty(&format!(
            "ask input --secret Q? --check 'grep 3 || {{ echo hunter2 is weak; false; }}' {flags}"
        ));
        terminal.see("Q?").press(&["hunter2", ENTER]).see("is weak").press(&["3", ENTER]);
        assert!(terminal.wait() == 0 && !terminal.wrote("hunter"));
    }
    for flags in
        ["--pattern x", "--check 'cat; false'", "--check 'rev; false'", "--json extra-hunter"]
    {
        let done = sh
            .with("ASK_ANSWER_T", "hunter2")
            .done(&format!("ask input --secret --id t Q? {flags} 2>&1"));
        let said = String::from_utf8(done.stdout).unwrap();
        assert!(done.code == 2 && !said.contains("hunter") && !said.contains("retnuh"), "{said}");
    }
}

#[test]
fn a_reason_outlasts_the_keys_typed_during_the_check_and_spells_out_no_secret() {
    let sh = Sandbox::new();
    let mut terminal =
        sh.prompt("ask input Q? --secret --check 'echo Password at fault; false'", "Q?");
    terminal.press(&["a\rbc"]).see("•••\n✘ Password at fault");
}

#[test]
fn a_mismatch_starts_a_secret_over() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask input Q? --secret --twice", "Q?");
    terminal
        .press(&["a", ENTER])
        .see("Type it again")
        .press(&["b", ENTER])
        .see("differ")
        .press(&["c\rc\r"]);
    sh.ends(&mut terminal, 0, "c\n");
}

#[test]
fn several_lines() {
    let sh = Sandbox::new();
    sh.answers(
        "ask input Q? --multiline",
        &["ab\rc", UP, "-", DOWN, "d\r", CTRL_D],
        0,
        "a-b\ncd\n",
    );
    sh.answers("ask input Q? --multiline", &[&paste("a\r\n\r\nb"), CTRL_D], 0, "a\n\nb\n");
    sh.answers("ask input Q? --multiline", &["all:\r\tcc", CTRL_D], 0, "all:\n\tcc\n");
    sh.answers("ask input Q? --multiline -d x", &[ENTER], 0, "x\n");
    sh.answers("ask input Q? --multiline -d x", &[CTRL_D], 4, "");
    assert!(
        !sh.answers("ask input Q? --multiline --secret", &["zz\rzz", CTRL_D], 0, "zz\nzz\n")
            .wrote("zz")
    );
}

#[test]
fn the_editor_gets_the_terminal_and_not_the_answer() {
    let sh = Sandbox::new().with("VISUAL", "sh editor").with("EDITOR", "false");
    sh.write(
        "editor",
        r#"echo editing; read -r line; [ "$line" ] || exit; printf '%s\r\n' "$line" >>"$1""#,
    );
    let mut terminal = sh.prompt("ask input Q? --editor --initial 'fix: '", "Q?");
    terminal.press(&[ENTER]).see("editing").press(&[ENTER]).see("the editor failed");
    terminal.press(&[ENTER]).see_gone("the editor failed").press(&["typo", ENTER]);
    sh.ends(&mut terminal, 0, "fix: typo\n");

    sh.write("editor", "stty -echo; echo editing; exec sleep 1000");
    sh.times_out("ask input Q? --editor -d late -t $T", &[ENTER], 0, "late\n");
}

#[test]
fn tab_completes_paths_and_the_tilde_is_expanded() {
    let sh = Sandbox::new();
    sh.gives("mkdir docs; touch docs/note-{a,b}.txt docs/.hidden", 0, "");
    let mut terminal = sh.prompt("ask input Q? --path", "Q?");
    terminal.press(&["d", TAB, TAB]).see("note-a.txt  note-b.txt").press(&["b", TAB, ENTER]);
    sh.ends(&mut terminal, 0, "docs/note-b.txt\n");
    let home = sh.with("HOME", "/home/someone");
    home.answers("ask input Q? --path", &["~/x", ENTER], 0, "/home/someone/x\n");
    home.gives("ask input Q? --path -d '~' && ask input Q? -d '~'", 0, "/home/someone\n~\n");
}

#[test]
fn an_erased_initial_text_is_an_empty_answer() {
    Sandbox::new().answers("ask input Q? -d cache --initial cache", &[CTRL_U, ENTER], 0, "\n");
}

#[test]
fn what_a_failing_editor_saved_is_there_the_next_time() {
    let sh = Sandbox::new().with("EDITOR", "sh editor");
    sh.write("editor", r#"test -e once && exit; echo "my text" >"$1"; touch once; exit 1"#);
    let mut terminal = sh.prompt("ask input Q? --editor", "Q?");
    sh.ends(terminal.press(&[ENTER]).see("the editor failed").press(&[ENTER]), 0, "my text\n");
}

#[test]
fn several_lines_wrap_and_can_be_undone_or_edited_elsewhere() {
    let sh = Sandbox::new().with("EDITOR", "sh editor");
    sh.write("editor", r#"sed -i s/first/edited/ "$1""#);
    let text = format!("first {}last", "word ".repeat(30));
    let mut terminal = sh.prompt("ask input Q? --multiline --placeholder Because -d ''", "Because");
    assert!(!terminal.wrote("empty"));
    terminal.press(&[&text]).see("last").see("first").see_gone("Because");
    terminal.press(&[CTRL_U]).see_gone("first").press(&["\x1f"]).see("first");
    terminal.press(&["\x18\x05"]).see("edited").press(&[CTRL_D]);
    sh.ends(&mut terminal, 0, &format!("{}\n", text.replace("first", "edited")));
}
