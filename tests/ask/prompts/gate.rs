//! A confirm inside a pipeline.

use crate::support::*;

#[test]
fn its_command_starts_only_on_yes_with_the_data_byte_for_byte() {
    let sh = Sandbox::new();
    let data = r"{ seq 100000; printf '\377\0\033[2J'; }";
    let gate = format!("{data} | ask gate Q? -- sh -c 'touch started; cksum; exit 9'");
    for (keys, code) in [("n", 1), (ESC, 4)] {
        sh.answers(&gate, &[keys], code, "");
        assert!(!sh.path("started").exists());
    }
    let checksum = String::from_utf8(sh.done(&format!("{data} | cksum")).stdout).unwrap();
    assert!(sh.answers(&gate, &["y"], 9, &checksum).wrote("100001 lines, 575.1 KiB"));
    sh.answers("ask gate Q? -- cat", &["y"], 0, "");
    sh.answers("echo x | ask gate -d yes -- -hotfix:Q? -- cat -- -", &[ENTER], 0, "x\n");
    sh.fails("echo x | ask gate Q? -- cat", 3, &[]);
}

#[test]
fn an_approval_replays_for_the_same_data_and_command_only() {
    let sh = Sandbox::new();
    let gate = "ask run --name n --replay ask gate Q? --";
    sh.answers(&format!("echo a.txt | {gate} cat"), &["y"], 0, "a.txt\n");
    sh.gives(&format!("echo a.txt | {gate} cat"), 0, "a.txt\n");
    sh.fails(&format!("echo a.txt | {gate} cat -"), 3, &[]);
    sh.fails(&format!("echo b.txt | {gate} cat"), 3, &[]);
    sh.tty("ask answer $(ask pending --json | cut -d'\"' -f4)").see("| b.txt");
}

#[test]
fn its_lines_reach_another_terminal_but_not_the_journal() {
    let sh = Sandbox::new();
    let mut asker = sh.prompt("echo private | ask run ask gate --id go Q? -- cat", "Q?");
    assert_eq!(sh.tty("ask answer go").see("| private").press(&["y"]).wait(), 0);
    sh.ends(&mut asker, 0, "private\n");
    assert!(sh.stored().contains("Q?") && !sh.stored().contains("private"));
}
