//! Which answers of an adopted script are replayed.

use super::*;

const WITH_DEFAULTS_RESUMED: &str = "ask run --name n --adopt --resume --defaults bash s.sh";

#[test]
fn a_decision_follows_the_rule_for_a_yes_and_a_value_does_not() {
    for (keys, status) in [("y\r", 3), ("No\r", 3), (ENTER, 3), ("web\r", 9)] {
        let sh = Sandbox::with_script("read -p Q? a; read -p Next? b; exit 9");
        assert_eq!(by_hand(&sh, &[("Q?", keys), ("Next?", "x\r")]), 9);
        assert_eq!(sh.done(ADOPT).code, 9);
        sh.done("echo ' # edited' >>s.sh");
        assert_eq!(sh.done(WITH_DEFAULTS_RESUMED).code, status, "{keys}");
    }
}

#[test]
fn a_title_does_not_stand_for_what_was_printed() {
    let sh = Sandbox::with_script("cat plan; whiptail --title T --yesno Q? 8 40; exit 9");
    sh.write("plan", "1\n");
    assert_eq!(by_hand(&sh, &[("Q?", "y")]), 9);
    assert_eq!([sh.done(ADOPT).code, sh.done(&format!("echo 2 >plan; {ADOPT}")).code], [9, 3]);
}

#[test]
fn a_value_is_withheld_after_other_text_although_it_was_asked_once() {
    let sh = Sandbox::with_script("cat host; read -p Role? a; exit 9");
    sh.write("host", "web\n");
    assert_eq!(by_hand(&sh, &[("Role?", "proxy\r")]), 9);
    sh.write("host", "db\n");
    assert_eq!(sh.done(WITH_DEFAULTS_RESUMED).code, 3);
}

#[test]
fn a_tag_is_not_replayed_or_offered_for_another_label() {
    let sh = Sandbox::with_script(
        r#"set -- $(cat disks); n=$(whiptail --menu Q? 9 40 3 1 $1 2 $2 3>&1 1>&2 2>&3); echo ${!n} >>did; exit 9"#,
    );
    sh.write("disks", "system usb");
    assert_eq!((by_hand(&sh, &[("Q?", "\x1b[B\r")]), &*did(&sh)), (9, "usb\n"));
    sh.write("disks", "usb system");
    sh.fails(WITH_DEFAULTS_RESUMED, 3, &["another label"]);
    assert_eq!((by_hand(&sh, &[("another label", ENTER)]), &*did(&sh)), (9, "usb\n"));
}

#[test]
fn finished_rounds_of_a_menu_are_repeated_only_on_request() {
    for menu in ["c=$(gum choose --header Main 1 2)", "echo '1) reset  2) install'; read -p Main c"]
    {
        let sh = Sandbox::with_script(&format!(
            "while {menu}; do echo $c >>did; [ $c = 1 ] || exit 9; done"
        ));
        let turns = if menu.contains("gum") { [ENTER, "\x1b[B\r"] } else { ["1\r", "2\r"] };
        assert_eq!((by_hand(&sh, &turns.map(|keys| ("Main", keys))), &*did(&sh)), (9, "1\n2\n"));

        let done = sh.done(WITH_DEFAULTS_RESUMED);
        assert!(done.code == 3 && done.stderr.contains("ASK_ANSWER_ROUNDS") && did(&sh).is_empty());
        let again = sh.with("ASK_ANSWER_ROUNDS", "again").done(ADOPT);
        assert_eq!((again.code, &*did(&sh)), (9, "1\n2\n"));
        let last = format!("{}{}", if menu.contains("gum") { "" } else { CTRL_U }, turns[1]);
        let chosen = by_hand(&sh, &[("Repeat the", ENTER), ("has been done", &last)]);
        assert_eq!((chosen, &*did(&sh)), (9, "2\n"));
        assert_eq!((sh.done(ADOPT).code, &*did(&sh)), (9, "2\n"));
    }
}

#[test]
fn the_cancel_or_no_at_which_the_script_quit_is_asked_again() {
    for (call, no, yes) in [
        ("gum choose --header Q? a >/dev/null", ESC, ENTER),
        ("read -p Q? a; [ $a = y ]", "n\r", "y\r"),
    ] {
        let sh = Sandbox::with_script(&format!("{call} || exit 9"));
        assert_eq!(by_hand(&sh, &[("Q?", no)]), 9);
        assert_ne!(sh.done(WITH_DEFAULTS_RESUMED).code, 0);
        assert_eq!(by_hand(&sh, &[("Q?", yes)]), 0);
    }
}

#[test]
fn somebody_elsewhere_sees_the_printed_list_and_that_there_was_a_message() {
    let sh = Sandbox::with_script("whiptail --msgbox Careful 8 40; echo '1) sda'; read -p Disk? a");
    assert_eq!(sh.done(ADOPT).code, 3);
    let detail = "(It follows a message, which only the script's output has.)\n1) sda";
    assert_eq!(sh.pending(1)[0]["detail"], detail);
}

#[test]
fn a_box_is_asked_again_after_a_ctrl_c_whose_trap_returns() {
    for call in ["whiptail --yesno Q? 8 40", "x=$(gum confirm Q?)"] {
        let sh = Sandbox::with_script(&format!(
            "note() {{ :; }}; trap note INT; [ -x \"$(command -v gum)\" ] && {call} || touch wiped"
        ));
        let mut terminal = sh.tty(&format!("exec {ADOPT}"));
        take_turns(&mut terminal, &[("Q?", CTRL_C), ("Q?", "y")]);
        assert!(terminal.wait() == 0 && !sh.path("wiped").exists(), "{call}");
    }
}

#[test]
fn a_trap_that_exits_still_ends_the_script() {
    for call in ["whiptail --yesno Q? 8 40", "x=$(gum confirm Q?)"] {
        let sh = Sandbox::with_script(&format!(
            "quit() {{ exit 7; }}; trap quit INT; {call} || touch wiped"
        ));
        let mut terminal = sh.tty(&format!("exec {ADOPT}"));
        take_turns(&mut terminal, &[("Q?", CTRL_C)]);
        assert!(terminal.wait() == 7 && !sh.path("wiped").exists(), "{call}");
    }
}

#[test]
fn under_another_shell_a_trapped_ctrl_c_is_no_answer_either() {
    for (keys, status) in [("y", 0), (CTRL_C, 130)] {
        let sh = Sandbox::with_script("trap : INT; whiptail --yesno Q? 8 40 || touch wiped");
        let mut terminal = sh.tty("exec ask run --adopt dash s.sh");
        take_turns(&mut terminal, &[("Q?", CTRL_C), ("Q?", keys)]);
        assert!(terminal.wait() == status && !sh.path("wiped").exists());
    }
}

#[test]
fn a_script_with_a_trap_keeps_its_conditions_under_set_e() {
    if !has_bash_4() {
        return;
    }
    let sh = Sandbox::with_script(
        "set -e; trap : INT; command -v none || command false || whiptail --defaultno --yesno Q? 8 40 || echo no",
    );
    sh.gives(WITH_DEFAULTS, 0, "no\n");
}

#[test]
fn an_answer_stays_with_its_title_its_backtitle_and_the_message_before_it() {
    for start in [
        "whiptail --title $job",
        "whiptail --backtitle $job",
        "whiptail --msgbox $job 8 40; whiptail",
    ] {
        let sh =
            Sandbox::with_script(&format!("job=$(cat job); {start} --inputbox Q? 8 40; exit 9"));
        sh.write("job", "web");
        sh.write("a.json", r#"{"Q?": "x"}"#);
        assert_eq!(sh.done(&ADOPT.replace("--adopt", "--adopt --answers a.json")).code, 9);
        assert_eq!(
            [sh.done(ADOPT).code, sh.done(&format!("echo db >job; {ADOPT}")).code],
            [9, 3],
            "{start}"
        );
    }
}
