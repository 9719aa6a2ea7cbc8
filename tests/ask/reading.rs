//! Long details, the viewer, and colour in a script's text.

use crate::support::*;

fn with_plan() -> Sandbox {
    let sh = Sandbox::new();
    let lines: String = (0..20_000).map(|n| format!("+ \x1b[32mresource\x1b[0m r{n}.\n")).collect();
    sh.write("plan", lines + "Plan: 1 to destroy.\n");
    sh
}

#[test]
fn both_ends_show_and_no_key_in_the_viewer_answers() {
    let sh = with_plan();
    for call in ["ask confirm Q? -d yes --detail-file plan", "ask gate Q? -d yes -- true <plan"] {
        let mut terminal = sh.prompt(call, "Plan: 1 to destroy.");
        terminal
            .see("resource r0.")
            .see("more lines")
            .press(&[PAGE_DOWN])
            .see_gone("r0.")
            .see("above");
        terminal
            .press(&[CTRL_O])
            .see("q close")
            .press(&["y", ENTER, "/RESOURCE", ENTER])
            .see("not found");
        terminal.press(&["/resource r777", ENTER]).see("r777.").press(&["n"]).see("r7770.");
        terminal.press(&["N"]).see("r777.").press(&["G"]).see("100%").press(&[ESC]).see("? Q?");
        sh.ends(terminal.press(&["n"]), 1, "");
    }
}

#[test]
fn keys_around_the_viewer_give_no_yes() {
    let sh = with_plan();
    let mut terminal = sh.prompt("ask confirm Q? -d yes --detail-file plan", "more lines");
    terminal.send(&format!("y{CTRL_O}")).see("q close").send(":q\r").see("? Q?");
    sh.ends(terminal.press(&[ESC]), 4, "");
    sh.times_out("ask confirm Q? --detail x -t $T", &[CTRL_O], 124, "");
}

#[test]
fn a_detail_file_reads_as_people_save_it_and_is_part_of_the_key() {
    let sh = Sandbox::new();
    let job = "ask run --name n --replay ask confirm Q?";
    sh.gives(&format!("{job} -d yes --detail $'é\\nb'"), 0, "");
    for content in
        ["é\nb\n".into(), "\u{feff}é\r\nb\r\n".into(), utf16("\u{feff}é\r\nb", u16::to_be_bytes)]
    {
        sh.write("d", content);
        sh.gives(&format!("{job} --detail-file d && cat d | {job} --detail-file -"), 0, "");
    }
    sh.fails(&format!("{job} --detail-file <(echo other)"), 3, &[]);
    sh.fails("ask confirm Q? --detail-file /dev/zero", 2, &["64 MiB"]);
    sh.fails("ask confirm Q? --detail-file missing", 2, &["missing"]);
    sh.fails("echo a | ask gate Q? --detail-file - -- cat", 2, &["the gate's data"]);
}

#[test]
fn plain_mode_prints_the_middle_on_request() {
    let sh = with_plan().with("ASK_PLAIN", "1");
    let mut terminal = sh.prompt("ask confirm Q? --detail-file plan", "Plan: 1 to destroy.");
    assert!(!terminal.wrote("r100."));
    assert!(terminal.press(&[CTRL_O]).see("r1099.").wrote("r100.") && !terminal.wrote("\x1b"));
}

#[test]
fn view_shows_a_pipe_as_it_grows_and_otherwise_copies() {
    let sh = with_plan();
    sh.gives("ask view plan | cmp - plan && ask view <plan | cmp - plan", 0, "");
    sh.fails("ask view missing", 2, &["missing"]);
    let mut terminal = sh.tty("mkfifo go; cat plan go | ask view");
    terminal.see("r0.").press(&["G"]).see("to destroy");
    sh.write("go", "later\n");
    sh.ends(terminal.see("later").press(&["q"]), 0, "");
}

#[test]
fn the_inspector_opens_the_whole_output() {
    let sh = with_plan();
    sh.done("ask run ask step s -- cat plan");
    let mut terminal = sh.prompt("ask inspect", "c copy");
    terminal.press(&[CTRL_O, "/r9999.", ENTER]).see("r10000.").press(&["q"]).see("c copy");
}

#[test]
fn a_copy_suits_the_multiplexer() {
    let sh = with_plan();
    sh.with("TMUX", "1")
        .prompt("ask inspect --file plan", "c copy")
        .press(&["c"])
        .see("set-clipboard on");
    let mut terminal = sh.with("STY", "1").prompt("ask inspect --file plan", "c copy");
    assert!(terminal.press(&["c"]).see("clipboard").wrote("\x1bP\x1b]52;c;"));
}

#[test]
fn colour_is_shown_and_other_codes_are_not_obeyed() {
    let call = r"ask toast $'\e[31mhot'; ask select $'\e[31mprod\e(B\e[m Q?' --detail $'\e[8mhidden\e[0m \e[2J' $'\e[31moak'";
    for (no_colour, colour) in [("", vt100::Color::Idx(1)), ("1", vt100::Color::Default)] {
        let mut terminal = Sandbox::new().with("NO_COLOR", no_colour).prompt(call, "hidden ^[[2J");
        terminal.see("oak");
        assert_eq!(["hot", "prod", "oak"].map(|text| terminal.cell(text).fgcolor()), [colour; 3]);
    }
}
