//! `ask file`.

use crate::support::*;

fn with_tree() -> Sandbox {
    let sh = Sandbox::new();
    sh.done("mkdir -p top/docs top/src; touch top/a.md top/.hidden top/docs/{'my notes.md',logo.png} top/src/main.rs");
    sh
}

#[test]
fn folders_are_opened_and_left() {
    let sh = with_tree();
    let mut terminal = sh.prompt("ask file Q? top --glob '*.md'", "docs/\n  src/\n  a.md");
    terminal.press(&["src", RIGHT]).see("nothing here").press(&[LEFT]).see("❯ src/");
    sh.ends(terminal.press(&["docs", ENTER, ENTER]), 0, "top/docs/my notes.md\n");
    assert!(!terminal.wrote(".hidden") && !terminal.wrote("logo"));
    sh.answers("cd top; ask file Q? --hidden", &["hid", ENTER], 0, ".hidden\n");
    sh.answers("ask file Q? top/src", &[LEFT, "a.md", ENTER], 0, "top/a.md\n");
    sh.answers("ask file Q? -d top/src/main.rs", &[ENTER], 0, "top/src/main.rs\n");
    sh.answers("ask file Q? --folder", &[RIGHT, DOWN, ENTER], 0, "top/src\n");
    sh.answers("ask file Q? top --folder", &[END, ENTER], 0, "top\n");
    let mut terminal = sh.with("ASK_PLAIN", "1").prompt("ask file Q? top", "2) src/");
    sh.ends(terminal.press(&["2\r"]).see("1) main.rs").press(&["1\r"]), 0, "top/src/main.rs\n");
}

#[test]
fn a_folder_that_cannot_be_read_is_a_message() {
    let sh = with_tree();
    let mut terminal = sh.prompt("ask file Q? top", "docs/");
    sh.done("rm -r top/docs");
    terminal.press(&[ENTER]).see("cannot open \"top/docs\"");
    sh.ends(terminal.press(&[END, ENTER]), 0, "top/a.md\n");
}

#[test]
fn a_path_from_any_source_must_fit() {
    let sh = with_tree();
    assert_eq!(sh.rows("ask file Q? -d top/a.md --json")[0]["kind"], "file");
    for (flags, why) in [
        ("-d missing", "missing"),
        ("-d top", "is a folder"),
        ("-d top/a.md --folder", "not a folder"),
        ("-d top/.hidden", "--hidden"),
        ("-d top/a.md --glob '*.rs'", "*.rs"),
        ("--glob '[a'", "--glob"),
        ("top/a.md", "cannot browse"),
    ] {
        sh.fails(&format!("ask file Q? {flags}"), 2, &[why]);
    }
    let job = "ask run --name n --replay ask file --id f Q?";
    sh.gives(
        &format!("{job}; ask answer f missing; {job}; ask answer f top/a.md; {job}"),
        0,
        "top/a.md\n",
    );
    sh.fails(&format!("rm top/a.md; {job}"), 3, &["no longer valid"]);
}

#[test]
fn a_dropped_file_loses_its_quotes() {
    for dropped in ["'/a b/c' ", r"/a\ b/c ", "\"/a b/c\""] {
        Sandbox::new().answers("ask input Q? --path", &[&paste(dropped), ENTER], 0, "/a b/c\n");
    }
}

#[test]
fn a_typed_path_is_followed() {
    let sh = with_tree();
    for (call, typed, path) in [
        ("ask file Q?", "top/src/main.rs", "top/src/main.rs"),
        ("ask file Q? top/src", "../docs/logo", "top/docs/logo.png"),
        ("ask file Q?", &paste("./top/a.md"), "top/a.md"),
        ("HOME=$PWD/top/src ask file Q?", "~/main", "top/src/main.rs"),
        ("ask file Q?", "/etc/passwd", "/etc/passwd"),
    ] {
        let call = format!("set -o pipefail; {call} | sed \"s|$PWD/||\"");
        sh.answers(&call, &[typed, ENTER], 0, &format!("{path}\n"));
    }
    sh.with("ASK_PLAIN", "1").answers(
        "ask file Q?",
        &["top/src/main.rs\r"],
        0,
        "top/src/main.rs\n",
    );
}

#[test]
fn a_path_through_no_folder_picks_nothing() {
    let sh = with_tree();
    let mut terminal = sh.prompt("ask file Q? top", "a.md");
    terminal.press(&["gone/a.md"]).see("cannot open").press(&[ENTER, ESC]);
    sh.ends(&mut terminal, 4, "");
}

#[test]
fn a_whole_name_picks_no_similar_one() {
    let sh = with_tree();
    sh.done("mkdir top/src/deep; touch top/{prod.env,.env,'!a.md'}");
    for (flags, pasted, path) in [
        ("--folder", "src/", "top/src"),
        ("", "!a.md", "top/!a.md"),
        ("", "'docs/my notes.md'", "top/docs/my notes.md"),
    ] {
        let call = format!("ask file Q? top {flags}");
        sh.answers(&call, &[&paste(pasted), ENTER], 0, &format!("{path}\n"));
    }
    sh.answers("ask file Q? top/src --folder", &["..", ENTER, ENTER], 0, "top\n");
    sh.prompt("ask file Q? top", "a.md").press(&[&paste(".env"), ENTER]).see("needs --hidden");
    sh.fails("ask file top/nope", 2, &["browse"]);
}
