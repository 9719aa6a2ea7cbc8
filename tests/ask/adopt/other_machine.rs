//! On another machine, a script does from its export what it did by hand, or it stops.

use super::*;

/// Answers the script by hand, and exports that.
#[track_caller]
fn exported(script: &str, prepare: &str, turns: &[Turn]) -> Sandbox {
    let sh = Sandbox::with_script(script);
    sh.done(prepare);
    assert_eq!(by_hand(&sh, turns), 0);
    export(&sh);
    did(&sh);
    sh
}

/// Returns the status of a run from the export after a change, and what the script has done.
fn unattended(sh: &Sandbox, change: &str) -> (i32, String) {
    (sh.done(&format!("{change}; {FROM_EXPORT}")).code, did(sh))
}

#[test]
fn equal_questions_get_their_answers_by_the_line_before_them() {
    for question in [
        "read -p Continue? a; [ $a = y ]",
        "printf Continue?; read a; [ $a = y ]",
        "gum confirm Continue?",
    ] {
        let script = format!(
            "for job in $(cat jobs); do echo About to $job; {question} && echo $job >>did; done; :"
        );
        let keys = if question.contains("gum") { ["y", "n"] } else { ["y\r", "n\r"] };
        let sh = exported(
            &script,
            "echo update erase >jobs",
            &[("Continue?", keys[0]), ("Continue?", keys[1])],
        );
        assert_eq!(unattended(&sh, ":"), (0, "update\n".into()), "{question}");
        assert_eq!(
            unattended(&sh, "echo erase update >jobs"),
            (0, "update\n".into()),
            "{question}"
        );
        assert_eq!(unattended(&sh, "echo erase >jobs"), (0, String::new()), "{question}");
        sh.gives(
            &format!("echo format >jobs; {FROM_EXPORT} 2>&1 | grep -c 'another line before it'"),
            0,
            "1\n",
        );
        assert_eq!(did(&sh), "");
    }
}

#[test]
fn only_a_yes_depends_on_that_line_and_null_frees_it() {
    for (prompt, keys, code) in [
        ("Go? [Y/n]", ENTER, 2),
        ("Go [y]:", "yes\r", 2),
        ("Go: type DELETE", "DELETE\r", 2),
        ("Go [j/N]", "j\r", 2),
        ("Go, port [22]:", ENTER, 0),
        ("Go?", "web\r", 0),
    ] {
        let sh =
            exported(&format!("cat line; read -p '{prompt}' a"), "echo one >line", &[("Go", keys)]);
        assert_eq!(unattended(&sh, "echo two >line").0, code, "{prompt}");
        assert_eq!(unattended(&sh, r#"sed -i -E 's/("after": )".*"/\1null/' a.json"#).0, 0);
    }
}

#[test]
fn a_text_that_the_script_filled_in_is_not_taken_to_another_machine() {
    for question in [
        r#"read -ei "$(cat ip)" -p Address? a"#,
        r#"a=$(whiptail --inputbox Address? 8 40 "$(cat ip)" 3>&1 1>&2 2>&3)"#,
        r#"a=$(gum input --header Address? --value "$(cat ip)")"#,
    ] {
        let script = format!("{question}; echo $a >>did");
        let sh = exported(&script, "echo 10.1 >ip", &[("Address?", ENTER)]);
        assert_eq!(unattended(&sh, "cp a.json exported"), (0, "10.1\n".into()), "{question}");
        assert_eq!(unattended(&sh, "echo 10.2 >ip"), (2, String::new()), "{question}");
        let edit =
            |field, new| format!(r#"sed -E 's/("{field}": )".*"/\1{new}/' exported >a.json"#);
        assert_eq!(unattended(&sh, &edit("initial", "null")), (0, "10.1\n".into()));
        assert_eq!(unattended(&sh, &edit("value", r#""10.3""#)), (0, "10.3\n".into()));
        sh.done(&edit("value", "null"));
        sh.gives("ask run --adopt --defaults --answers a.json bash s.sh; cat did", 0, "10.2\n");

        let sh = exported(&script, "echo 10.1 >ip", &[("Address?", "7\r")]);
        assert_eq!(unattended(&sh, "echo 10.2 >ip"), (0, "10.17\n".into()), "{question}");

        let sh = exported(&script, ": >ip", &[("Address?", ENTER)]);
        assert_eq!(unattended(&sh, ":"), (0, "\n".into()), "{question}");
        assert_eq!(unattended(&sh, "echo 10.2 >ip"), (2, String::new()), "{question}");
    }
}

#[test]
fn an_answer_with_a_secret_in_it_is_left_out_and_never_exported_as_its_mask() {
    let url = "postgres://app:hunter2hunter2@db/app";
    for (option, keys) in
        [(format!("-ei {url}"), ENTER.to_owned()), (String::new(), format!("{url}\r"))]
    {
        let script = format!("read {option} -p URL? a; echo $a >>did");
        let sh = exported(&script, ":", &[("URL?", &keys)]);
        sh.gives("ask export 2>&1 >/dev/null | grep -c 'URL.*holds a secret'", 0, "1\n");
        assert!(!sh.read("a.json").contains("postgres"));
        assert_eq!(unattended(&sh, ":"), (3, String::new()));
        let edit = format!(r#"sed -i.old 's|null|"{url}"|' a.json"#);
        assert_eq!(unattended(&sh, &edit), (0, format!("{url}\n")));
    }
    // The error that names another filled-in text has no secret either.
    let sh = exported(r#"read -ei "$(cat url)" -p URL? a"#, "echo none >url", &[("URL?", ENTER)]);
    let error = sh.done(&format!("echo {url} >url; {FROM_EXPORT} 2>&1")).stdout;
    let error = String::from_utf8(error).unwrap();
    assert!(error.contains("postgres://app:") && !error.contains("hunter2"), "{error}");
}

#[test]
fn a_person_can_write_that_line_and_a_message_as_text() {
    let sh =
        Sandbox::with_script("whiptail --msgbox Mind 8 40; cat line; read -p Go? a; echo $a >>did");
    sh.write("a.json", r#"{"Go?": {"value": "y", "message": "Mind", "after": "one"}}"#);
    assert_eq!(unattended(&sh, "echo one >line"), (0, "y\n".into()));
    assert_eq!(unattended(&sh, "echo two >line"), (2, String::new()));
}

#[test]
fn a_generated_password_is_neither_stored_nor_exported() {
    let script = r#"whiptail --msgbox "Password: $(cat made)" 8 40; whiptail --yesno Reboot? 8 40
        echo "1. Log in with $(cat made)"; echo "2. Change it"; read -p 'Press Enter to finish'
        echo "Key: $(cat made)"; read -p Done? a; cat made; read -p '> ' b"#;
    let turns = [
        ("Press Enter", ENTER),
        ("Reboot?", "y"),
        ("to finish", ENTER),
        ("Done?", "y\r"),
        (">", "y\r"),
    ];
    let sh = exported(script, "echo tulip77 >made; ask run --adopt --name open bash s.sh", &turns);
    assert_eq!(unattended(&sh, ":").0, 0);
    assert!(!(sh.stored() + &sh.read("a.json")).contains("tulip77"));
}

#[test]
fn an_exported_no_that_was_not_asked_for_is_an_error_but_the_run_is_finished() {
    for (question, keys) in [
        ("read -p Overwrite? a", "n\r"),
        ("read -p 'Overwrite? [y/N]' a", ENTER),
        ("whiptail --yesno Overwrite? 8 40", "n"),
    ] {
        let sh = exported(
            &format!("[ -e skip ] || {question}; [ ! -e fail ]"),
            ":",
            &[("Overwrite?", keys)],
        );
        assert_eq!(unattended(&sh, ":").0, 0);
        sh.fails(&format!("touch skip; {FROM_EXPORT}"), 2, &["without asking \"Overwrite?"]);
        assert!(sh.rows("ask runs --json").iter().all(|run| run["state"] == "finished"));
        assert_eq!(unattended(&sh, "touch fail").0, 1);
    }
}

#[test]
fn stdin_is_a_terminal_unless_something_is_piped_in() {
    let script = "a=y; if [ -t 0 ]; then read -p Overwrite? a; fi; echo $a >>did";
    let sh = exported(script, ":", &[("Overwrite?", "n\r")]);
    assert_eq!(unattended(&sh, ":"), (0, "n\n".into()));
    assert_eq!((sh.with("ASK_HEADLESS", "1").tty(FROM_EXPORT).wait(), did(&sh)), (0, "n\n".into()));
    sh.write("s.sh", "cat");
    sh.write("a.json", "{}");
    sh.gives(&format!("echo data | {FROM_EXPORT}"), 0, "data\n");
}

#[test]
fn a_program_that_blocks_there_stops_the_script_and_one_that_polls_goes_on() {
    let with = |program: &str| {
        let sh = Sandbox::with_script(&format!("{program}; echo on"));
        sh.write("a.json", "{}");
        sh
    };
    for program in
        ["select disk in usb; do break; done", "cat", "sh -c 'read a'", "sh -c 'read a </dev/tty'"]
    {
        with(program).fails(FROM_EXPORT, 3, &["waits for a key"]);
    }
    if installed("python3") {
        let polls = "import select, sys; select.select([0], [], [], 0.5)[0] and sys.stdin.read(1)";
        with(&format!("python3 -c '{polls}'")).gives(FROM_EXPORT, 0, "on\n");
    }
}

#[test]
fn a_password_is_still_a_secret_there() {
    let sh = Sandbox::with_script("stty -echo; read -p Password: a; stty echo; echo $a >>did");
    sh.write("a.json", r#"{"Password:": "tulip77"}"#);
    assert_eq!(unattended(&sh, ":"), (0, "tulip77\n".into()));
    assert!(!sh.stored().contains("tulip77"));
}

#[test]
fn a_question_with_this_machines_address_needs_the_edit_that_the_error_names() {
    let script = r#"read -p "Address [$(cat ip)]: " a; echo "${a:-detected}" >>did"#;
    let sh = exported(script, "echo 10.0.0.1 >ip", &[("Address", "vpn.example.org\r")]);
    let defaults = FROM_EXPORT.replace("--adopt", "--adopt --defaults");
    let stderr = sh.fails(&format!("echo 203.0.113.2 >ip; {defaults}"), 3, &["wildcard"]);
    assert!(!stderr.contains("--defaults") && did(&sh).is_empty(), "{stderr}");
    let entry = stderr.lines().find_map(|line| line.split_once("that entry: ")).unwrap().1;
    sh.write("a.json", format!("{{{entry}}}"));
    assert_eq!(unattended(&sh, "echo 192.0.2.99 >ip"), (0, "vpn.example.org\n".into()));
}

#[test]
fn a_wildcard_covers_the_key_the_title_and_the_label_and_must_leave_no_doubt() {
    let sh = Sandbox::with_script(
        "whiptail --title 'On web7' --menu 'Disk of web7?' 9 40 2 1 'usb 16G' 2>did",
    );
    let entry =
        r#"{"wildcard": true, "each": [{"value": "1", "title": "On *", "label": "usb *"}]}"#;
    for (file, expected) in [
        (format!(r#"{{"Disk of *?": {entry}}}"#), (0, "1")),
        (format!(r#"{{"Disk of *?": {}}}"#, entry.replace("usb", "system")), (2, "")),
        (format!(r#"{{"Disk of *?": {}}}"#, entry.replace("true", "false")), (3, "")),
        (format!(r#"{{"Disk of *?": {entry}, "Disk*": {entry}}}"#), (2, "")),
        (format!(r#"{{"Disk of *?": {entry}, "Disk*": {entry}, "Disk of web7?": "1"}}"#), (0, "1")),
    ] {
        sh.write("a.json", &file);
        assert_eq!(unattended(&sh, ":"), (expected.0, expected.1.into()), "{file}");
    }
}

#[test]
fn a_number_stays_with_its_line_in_any_style() {
    for style in ["%s %s", "[INFO] %s) %s", "Type %s for %s"] {
        let script = format!(
            "set -- $(cat disks); printf '{style}\\n' 1 $1 2 $2; read -p Erase? n; echo ${{!n}} >>did"
        );
        let sh = exported(&script, "echo system usb >disks", &[("Erase?", "2\r")]);
        assert_eq!(unattended(&sh, "echo nvme usb >disks"), (0, "usb\n".into()));
        assert_eq!(unattended(&sh, "echo usb system >disks"), (2, String::new()));
    }
}

#[test]
fn defaults_do_not_go_round_a_menu() {
    for menu in [
        "whiptail --menu Main 9 40 2 up Upgrade q Quit 2>/dev/null",
        "gum choose up quit >/dev/null",
        "gum choose --header \"Main, $((n++)) done\" up quit >/dev/null",
        "echo '1) Upgrade'; echo '2) Quit'; read -p 'Choice [1]:' c",
    ] {
        let sh = Sandbox::with_script(&format!("while {menu}; do echo up >>did; done"));
        let done = sh.done(WITH_DEFAULTS);
        assert!(done.code == 3 && done.stderr.contains("has come back"), "{done:?}");
        assert_eq!(did(&sh), "up\n");
    }
}

#[test]
fn one_changed_line_costs_one_question_on_a_resume() {
    let sh = Sandbox::with_script(
        "cat line; for q in Host Port; do read -p $q? a; echo $a >>did; done; exit 9",
    );
    sh.write("line", "installing curl\n");
    assert_eq!(by_hand(&sh, &[("Host?", "h\r"), ("Port?", "1\r")]), 9);
    sh.write("line", "curl is installed\n");
    assert_eq!((by_hand(&sh, &[("Host?", ENTER)]), &*did(&sh)), (9, "h\n1\nh\n1\n"));
}

#[test]
fn a_question_of_several_lines_is_named_as_an_answers_file_has_it() {
    let sh = Sandbox::with_script(r"whiptail --yesno 'Old system.\nGo on?' 8 40");
    for call in [ADOPT, WITH_DEFAULTS, "ask log"] {
        let done = sh.done(&format!("{call} 2>&1"));
        let printed = String::from_utf8(done.stdout).unwrap();
        assert!(printed.contains("Go on?") && !printed.contains("^J"), "{printed}");
    }
}

#[test]
fn a_number_keeps_its_line_after_a_typo() {
    let script = r#"set -- $(cat disks); echo "1) $1"; echo "2) $2"; read -p Disk: n
        until [[ $n = [12] ]]; do echo "$n: no such disk"; read -p Disk: n; done; echo ${!n} >>did"#;
    let sh = exported(script, "echo system usb >disks", &[("Disk:", "9\r"), ("Disk:", "2\r")]);
    assert_eq!(unattended(&sh, ":"), (0, "usb\n".into()));
    let freed = r#"sed -i -E 's/("after": )".*"/\1null/' a.json"#;
    assert_eq!(unattended(&sh, &format!("{freed}; echo usb system >disks")), (2, String::new()));
}

#[test]
fn defaults_do_not_replace_an_answer_whose_prompt_has_another_default() {
    let sh =
        exported(r#"read -p "Device [$(cat name)]:" a"#, "echo eth0 >name", &[("Device", "wg9\r")]);
    let defaults = FROM_EXPORT.replace("--adopt", "--adopt --defaults");
    sh.fails(&format!("echo ens3 >name; {defaults}"), 3, &["\"Device [*]:\""]);
}

#[test]
fn the_export_warns_if_only_their_order_tells_a_yes_from_a_no() {
    let sh = Sandbox::with_script(
        "for disk in a b; do echo $disk; echo Careful.; read -p Wipe? a; done",
    );
    assert_eq!(by_hand(&sh, &[("Wipe?", "y\r"), ("Wipe?", "n\r")]), 0);
    assert!(export(&sh).contains("only their order"));
}
