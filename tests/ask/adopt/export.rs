//! An exported answer reaches only the question and the item that it was given for.

use super::*;

/// Answers a script that shows the file `job`, changes that, and expects the export to be refused.
#[track_caller]
fn stops_after_a_change(script: &str, turns: &[Turn], field: &str) {
    let sh = Sandbox::with_script(&format!("job=$(cat job); {script}; echo $job >>did"));
    sh.write("job", "cache");
    assert_eq!((by_hand(&sh, turns), &*did(&sh)), (0, "cache\n"));
    export(&sh);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "cache\n"));
    sh.write("job", "database");
    let done = sh.done(FROM_EXPORT);
    assert!(done.code == 2 && done.stderr.contains(&format!(r#""{field}": null"#)), "{done:?}");
    assert_eq!(did(&sh), "");

    let changed =
        format!(r#"sed -i -E 's/("({field}|after)": )".*"/\1null/' a.json; {FROM_EXPORT}"#);
    assert_eq!((sh.done(&changed).code, &*did(&sh)), (0, "database\n"));
}

#[test]
fn a_yes_stays_with_its_title() {
    stops_after_a_change("whiptail --title $job --yesno Sure? 8 40", &[("Sure?", "y")], "title");
}

#[test]
fn a_yes_stays_with_its_backtitle() {
    let script = "dialog --backtitle $job --yesno Sure? 8 40";
    stops_after_a_change(script, &[("Sure?", "y")], "backtitle");
}

#[test]
fn a_yes_stays_with_the_message_before_it() {
    let script = "whiptail --msgbox $job 8 40; read -p Sure? a";
    stops_after_a_change(script, &[("Press Enter", ENTER), ("Sure?", "y\r")], "message");
}

#[test]
fn a_question_without_words_stays_with_the_line_before_it() {
    stops_after_a_change("echo Drop $job?; gum confirm", &[("Are you sure?", "y")], "message");
    stops_after_a_change("echo Drop $job?; read -p '> '", &[(">", "y\r")], "message");
}

#[test]
fn a_number_stays_with_its_label() {
    let menu = "whiptail --menu Drop? 9 40 2 1 $job 2 logs 2>/dev/null";
    stops_after_a_change(menu, &[("Drop?", ENTER)], "label");
    let printed = r#"echo "1) $job"; echo "2) logs"; until [ "$n" = 1 ]; do read -p Drop? n; done"#;
    stops_after_a_change(printed, &[("Drop?", "7\r"), ("Drop?", "1\r")], "label");
}

#[test]
fn each_answer_is_used_once_and_no_default_follows_the_last() {
    for call in ["whiptail --yesno Wipe? 8 40", "gum confirm --timeout 60s Wipe?"] {
        let sh = Sandbox::with_script(&format!(
            "for d in $(cat disks); do {call} && echo $d >>did; done"
        ));
        sh.write("disks", "a");
        assert_eq!((by_hand(&sh, &[("Wipe?", "y")]), &*did(&sh)), (0, "a\n"));
        export(&sh);
        sh.write("disks", "a b");
        let unattended = "ask run --adopt --defaults --answers a.json bash s.sh";
        sh.fails(unattended, 3, &["no more answers"]);
        assert_eq!(did(&sh), "a\n");
    }
}

#[test]
fn the_cancel_that_ends_a_menu_is_exported() {
    let sh = Sandbox::with_script("while gum choose --header Main a b >>did; do :; done");
    assert_eq!((by_hand(&sh, &[("Main", "\x1b[B\r"), ("Main", ESC)]), &*did(&sh)), (0, "b\n"));
    export(&sh);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "b\n"));
}

#[test]
fn a_secret_is_named_and_keeps_its_place() {
    let sh = Sandbox::with_script("gum input --password >>did; gum input >>did");
    assert_eq!(by_hand(&sh, &[("Type", "hunter2\r"), ("Type", "shop\r")]), 0);
    did(&sh);
    assert!(
        export(&sh).contains("secret \"Type something...\"") && !sh.stored().contains("hunter2")
    );
    sh.fails(FROM_EXPORT, 3, &["Type something"]);
    sh.gives(&format!(r#"sed -i 's/null/"tulip77"/' a.json; {FROM_EXPORT}"#), 0, "");
    assert!(did(&sh) == "tulip77\nshop\n" && !sh.stored().contains("tulip77"));

    sh.write("s.sh", "gum input >>did; gum input --password >>did");
    sh.fails(FROM_EXPORT, 2, &["is a secret"]);
}

#[test]
fn a_timeout_keeps_its_place() {
    if !has_bash_4() {
        return;
    }
    let sh =
        Sandbox::with_script("for t in 0.1 60; do read -t $t -p Q? a; echo \"$t:$a\"; done >did");
    let mut terminal = sh.tty(ADOPT);
    terminal.see("time ran out\n? Q?").press(&["x\r"]).wait();
    export(&sh);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "0.1:\n60:x\n"));
}

#[test]
fn an_answer_to_another_program_makes_the_export_incomplete() {
    let sh = Sandbox::with_script("read -p Name? a; sh -c 'echo Erase?; read b'");
    let mut terminal = sh.tty(ADOPT);
    take_turns(&mut terminal, &[("Name?", "x\r")]);
    assert_eq!(terminal.see("Erase?").press(&["n\r"]).wait(), 0);
    sh.fails("ask export n", 2, &["incomplete", "--partial"]);
    let partial = sh.done("ask export n --partial");
    assert!(partial.code == 0 && String::from_utf8_lossy(&partial.stdout).contains("Name?"));
}

#[test]
fn so_does_a_piped_line_before_a_read() {
    let sh = Sandbox::with_script("while read -p User? user; [ $user ]; do echo $user; done");
    sh.gives("echo ann | ask run --name n --adopt --defaults bash s.sh", 0, "ann\n");
    sh.fails("ask export n", 2, &["incomplete", "piped"]);
}

#[test]
fn so_does_a_password() {
    let other = "sh -c 'stty -echo; echo Password:; read b; stty echo'";
    let sh = Sandbox::with_script(&format!("{other}; read -p Name? a"));
    let mut terminal = sh.tty(ADOPT);
    terminal.see("Password:").press(&["tulip\r"]);
    take_turns(&mut terminal, &[("Name?", "x\r")]);
    assert_eq!(terminal.wait(), 0);
    sh.fails("ask export n", 2, &["incomplete"]);
}

#[test]
fn a_file_that_has_only_values_is_matched_by_text() {
    let sh =
        Sandbox::with_script("for t in a b; do whiptail --title $t --yesno Q? 8 40; echo $?; done");
    sh.write("a.json", r#"{"Q?": true}"#);
    sh.gives(FROM_EXPORT, 0, "0\n0\n");
}

#[test]
fn enter_stays_with_the_whole_list() {
    stops_after_a_change("echo \"1) $job\"; read -p 'Drop [1]:' n", &[("Drop", ENTER)], "label");
}

#[test]
fn a_yes_stays_with_a_text_box_and_with_each_of_several_messages() {
    let turns = [("Press Enter", ENTER), ("Press Enter", ENTER), ("Sure?", "y")];
    for first in ["--msgbox $job", "--textbox job"] {
        let script = format!(
            "whiptail {first} 8 40; whiptail --msgbox Mind 8 40; whiptail --yesno Sure? 8 40"
        );
        stops_after_a_change(&script, &turns, "message");
    }
}
