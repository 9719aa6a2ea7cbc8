//! Which `read` is a question, and where its answer comes from.

use super::*;

const ERASE: &str = "printf 'Erase? [Y/n] '; read -r a; echo \"${a:-y}\" >>did";

#[test]
fn a_bare_read_asks_the_line_that_was_just_printed() {
    for script in [
        ERASE.to_owned(),
        format!("exec > >(tee log) 2>&1; {ERASE}"),
        ERASE.replace("printf", "echo"),
    ] {
        let sh = Sandbox::with_script(&script);
        assert!(sh.done(&format!("{ADOPT} 2>&1 | grep 'answer \"Erase? .Y/n.\"'")).code == 0);
        assert_eq!((by_hand(&sh, &[("Erase?", "n\r")]), &*did(&sh)), (0, "n\n"));
        export(&sh);
        assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "n\n"));
    }
}

#[test]
fn an_unfinished_line_is_shown_once() {
    let sh = Sandbox::with_script(ERASE);
    assert_eq!(sh.tty(ADOPT).see("enter submit").text().matches("Erase?").count(), 1);
}

#[test]
fn every_form_of_read_is_a_question() {
    for call in [
        "read -p 'Press Enter to erase'",
        "read -p 'Enter compression level' a",
        "read -ra a",
        "read -d , a",
        "read -N2 a",
        "exec 3</dev/tty; read -u 3 a <s.sh",
        "f() { read a; }; f <s.sh; f",
    ] {
        let sh = Sandbox::with_script(&format!("echo Q? >&2; {call}; echo went on"));
        sh.fails(ADOPT, 3, &["nobody to answer"]);
        sh.gives(WITH_DEFAULTS, 0, "went on\n");
    }
}

#[test]
fn the_answer_is_assigned_as_the_builtin_would() {
    let script = "read -p A -a a; read -p B -d , b; exec 3</dev/tty; read -p C -u 3 c; echo \"${a[1]}/$b/$c\"";
    let sh = Sandbox::with_script(script);
    sh.write("a.json", r#"{"A": "x y", "B": "b", "C": "c"}"#);
    sh.gives(FROM_EXPORT, 0, "y/b/c\n");
}

#[test]
fn a_read_that_the_script_has_redirected_is_no_question() {
    let script =
        "read a </dev/null; echo $?; while read b; do :; done <s.sh; read -t 0.01 c || echo none";
    Sandbox::with_script(script).gives(ADOPT, 0, "1\nnone\n");
}

#[test]
fn piped_lines_answer_in_order_and_are_not_saved() {
    let sh = Sandbox::with_script(
        "read -p A? a; gum confirm B? || echo no; read c; gum confirm D? && echo $a $c; exit 9",
    );
    sh.gives(&format!("printf 'tulip\\nn\\nrose\\ny\\n' | {ADOPT}"), 9, "no\ntulip rose\n");
    assert!(!sh.stored().contains("tulip"));
    sh.fails(ADOPT, 3, &["A?"]);
}

#[test]
fn a_line_that_is_piped_into_gum_confirm_answers_it() {
    Sandbox::with_script("echo no | gum confirm --timeout 5s Wipe?").gives(ADOPT, 1, "");
}

#[test]
fn a_loop_ends_with_the_piped_lines_but_a_question_needs_one() {
    let sh = Sandbox::with_script("while read -r line; do echo \"<$line>\"; done");
    sh.gives(&format!("seq 2 | {ADOPT}"), 0, "<1>\n<2>\n");
    sh.write("s.sh", "while :; do\n\tread -r line || break\n\techo \"<$line>\"\ndone");
    sh.gives(&format!("seq 2 | {ADOPT}"), 0, "<1>\n<2>\n");
    for script in [
        "read a; read b",
        "for disk in a b; do read -p Wipe? a; done",
        "cd /; for disk in a b; do echo Wipe $disk? >&2; read a; [ $a = n ] || echo wiped; done",
        "ask() {\n\tread -r a\n}\nfor disk in a b; do ask; done",
    ] {
        sh.write("s.sh", script);
        sh.fails(&format!("echo n | {ADOPT}"), 3, &["nobody to answer"]);
    }
}

#[test]
fn an_empty_stdin_answers_no_read() {
    let sh = Sandbox::with_script("echo Q? >&2; read a; echo went on");
    sh.fails(&format!(": | {ADOPT}"), 3, &["Q?"]);
    sh.fails(&format!(": >empty; {ADOPT} <empty"), 3, &["Q?"]);
}

#[test]
fn a_silent_pipe_means_that_nobody_is_there() {
    let sh = Sandbox::with_script("read -p A? a; echo late >pipe; read -p B? b; echo \"<$a$b>\"");
    sh.gives(&format!("mkfifo pipe; {WITH_DEFAULTS} <>pipe"), 0, "<>\n");
}

#[test]
fn a_yes_is_not_replayed_after_a_piped_answer() {
    let sh = Sandbox::with_script("read disk; whiptail --yesno Erase? 8 40; exit 9");
    sh.gives(&format!("echo sda | ASK_YES=1 {ADOPT}"), 9, "");
    sh.fails(&format!("echo sdb | {ADOPT}"), 3, &["Erase?"]);
}

#[test]
fn esc_stops_the_script_at_any_read() {
    for call in ["read -p 'Q? ([y]/n)' a", "echo Q?; read", "read -sp Q? a"] {
        let sh = Sandbox::with_script(&format!("{call}; touch did"));
        assert!(by_hand(&sh, &[("Q?", ESC)]) == 4 && !sh.path("did").exists(), "{call}");
    }
}

#[test]
fn a_read_while_echo_is_off_is_a_secret() {
    let sh = Sandbox::with_script(
        "set -e; stty -echo; printf 'Password: '; read a; stty echo; read -p Q? b; echo $a >>did",
    );
    let mut terminal = sh.tty(ADOPT);
    take_turns(&mut terminal, &[("Password:", "hunter2\r"), ("Q?", "shop\r")]);
    assert!(terminal.wait() == 0 && !terminal.wrote("hunter2") && did(&sh) == "hunter2\n");
    assert_eq!(sh.done(WITH_DEFAULTS).code, 3);
    sh.write("a.json", r#"{"Password:": "tulip77", "Q?": "x"}"#);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "tulip77\n"));
    let stored = sh.stored();
    assert!(stored.contains("shop") && !stored.contains("hunter2") && !stored.contains("tulip77"));
}

#[test]
fn a_script_that_draws_its_own_menu_gets_the_arrow_keys() {
    if !has_bash_4() {
        return;
    }
    let script =
        r#"echo Menu; read -rsn1 k; read -rsn2 -t 0.5 k; echo "got $k"; read -rsn1 k; touch did"#;
    let sh = Sandbox::with_script(script);
    let mut terminal = sh.tty(ADOPT);
    terminal.see("Menu").until("read keys", |it| it.is_raw()).send(DOWN);
    terminal.see("got [B").until("read keys", |it| it.is_raw()).send(ESC);
    assert!(terminal.wait() == 4 && !sh.path("did").exists());
}

#[test]
fn defaults_press_enter_at_an_empty_box_and_a_radio_list_with_nothing_on() {
    let script = "whiptail --inputbox A? 8 40 2>&1 && whiptail --radiolist B? 9 40 1 a A off 2>&1 && echo empty";
    Sandbox::with_script(script).gives(WITH_DEFAULTS, 0, "empty\n");
}

#[test]
fn a_question_that_is_printed_to_dev_tty_is_the_text_too() {
    let sh = Sandbox::with_script(
        "echo Setup; printf 'Erase %s? ' $(cat disk) >/dev/tty; read a </dev/tty; echo $a >>did; exit 9",
    );
    sh.write("disk", "usb");
    assert_eq!((by_hand(&sh, &[("Erase usb?", "y\r")]), &*did(&sh)), (9, "y\n"));
    export(&sh);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (9, "y\n"));
    sh.write("disk", "system");
    assert_eq!([sh.done(FROM_EXPORT).code, sh.done(ADOPT).code], [3, 3]);
}

#[test]
fn a_password_that_is_read_key_by_key_may_come_all_at_once() {
    let sh = Sandbox::with_script(
        r#"p=Password:; while IFS= read -p "$p" -rsn1 c && [ "$c" ]; do all+=$c; p='*'; done; echo $all >did"#,
    );
    let status = sh.tty(ADOPT).see("enter submit").send("starpw\r").wait();
    assert_eq!((status, &*did(&sh)), (0, "starpw\n"));
}

#[test]
fn a_list_may_come_all_at_once_and_ends_with_ctrl_d() {
    let sh = Sandbox::with_script("echo Names?; while read -r name; do echo $name >>did; done");
    let mut terminal = sh.tty(ADOPT);
    terminal.see("enter submit").send("oak\relm\rash\r").see("· ash\n? Names?").press(&[CTRL_D]);
    assert_eq!((terminal.wait(), &*did(&sh)), (0, "oak\nelm\nash\n"));
    export(&sh);
    assert_eq!((sh.done(FROM_EXPORT).code, &*did(&sh)), (0, "oak\nelm\nash\n"));
}

#[test]
fn defaults_let_a_countdown_run_out() {
    Sandbox::with_script("read -t 9 -n1 -p 'Any key aborts' || echo go").gives(
        WITH_DEFAULTS,
        0,
        "go\n",
    );
}
