//! `ask run --adopt`: resuming, running unattended, and stopping a script that was written for
//! another tool.

use crate::support::*;

const ADOPT: &str = "ask run --name n --adopt";
const INSTALLER: &str = r#"whiptail --msgbox Welcome 8 40
host=$(whiptail --inputbox " Host name? " 8 40 demo 3>&1 1>&2 2>&3) || exit
size=$(gum choose --header Size? small large) || exit
read -rn1 -p "Press any key"
read -rp "Port: " -ei 22 port
dialog --yesno Install? 8 40 || exit
echo "$host $size $port"; exit 9"#;

#[test]
fn it_is_answered_once_and_then_resumed_and_run_unattended() {
    if !has_bash_4() {
        return;
    }
    let sh = Sandbox::with_script(INSTALLER);
    let mut terminal = sh.prompt(&format!("{ADOPT} bash s.sh"), "? Press Enter");
    terminal
        .press(&[ENTER])
        .see("? Host name?")
        .press(&["1", ENTER])
        .see("? Size?")
        .press(&[DOWN, ENTER]);
    terminal
        .see("? Press any key")
        .press(&["x"])
        .see("? Port:")
        .press(&[ENTER])
        .see("? Install?")
        .press(&["y"]);
    sh.ends(&mut terminal, 9, "demo1 large 22\n");
    sh.ends(&mut sh.tty(&format!("{ADOPT} --resume bash s.sh >out")), 9, "demo1 large 22\n");
    assert!(
        sh.gives(
            "ask export n >a.json; ask run --adopt --answers a.json bash s.sh",
            9,
            "demo1 large 22\n"
        )
        .contains("Welcome")
    );
    sh.gives("ask run --adopt --defaults bash s.sh", 9, "demo small 22\n");
    // After a changed answer, later texts and choices are replayed, but a yes is asked again.
    sh.write("a.json", r#"{"Host name?": "other"}"#);
    let resume = format!("{ADOPT} --resume --answers a.json bash s.sh");
    sh.fails(&resume, 3, &["nobody to answer \"Install?\"", "has changed"]);
    sh.gives("ask answer $(ask pending --json | cut -d'\"' -f4) yes", 0, "");
    sh.gives(&resume, 9, "other large 22\n");
}

#[test]
fn a_question_without_an_answer_stops_even_a_stubborn_script() {
    for (start, call, status) in [
        ("", "x=$(whiptail --inputbox Q? 8 40 3>&1 1>&2 2>&3)", 3),
        ("trap 'touch tidied' EXIT", "read -p Q? x", 3),
        ("trap : TERM", "gum confirm Q?", 3),
        ("export ASK_WAIT=1 ASK_TIMEOUT=0.2", "dialog --yesno Q? 8 40", 124),
        ("", "gum confirm --newer Q?", 2),
        ("", "dialog --calendar Q? 0 0", 3),
    ] {
        let sh = Sandbox::with_script(&format!(
            "{start}\nsleep 600 & echo $! >pid\nuntil {call}; do touch looped; done"
        ));
        sh.fails(
            &format!("{ADOPT} bash s.sh"),
            status,
            &[["--newer", "--calendar", "Q?"].into_iter().find(|it| call.contains(it)).unwrap()],
        );
        assert!(!sh.path("looped").exists(), "{call}");
        // bash 3.2 may put off the TERM until it is killed.
        if start.contains("EXIT") && has_bash_4() {
            assert!(sh.path("tidied").exists());
        }
        until("the script's child ended", || {
            !ask::system::processes::is_alive(sh.read("pid").trim().parse().unwrap())
        });
    }
    Sandbox::with_script("while whiptail --inputbox Q? 9 40 a 2>/dev/null; do :; done").fails(
        &format!("{ADOPT} --defaults bash s.sh"),
        3,
        &["keeps asking"],
    );
}

#[test]
fn a_link_stops_the_script_only_in_a_run() {
    let sh = Sandbox::with_script("./whiptail --inputbox Q? 8 40 2>result; echo $?");
    assert!(
        sh.done("ln -s $(command -v ask) whiptail; sh s.sh").stdout.ends_with(b"\n255\n")
            && sh.read("result").is_empty()
    );
    sh.fails("ask run sh s.sh", 3, &["Q?"]);
}

#[test]
fn the_scripts_own_timeout_returns_and_a_secret_is_not_kept() {
    let sh = Sandbox::with_script(
        "read -t 9 -p A? x || echo $?; gum confirm B? --timeout 9s --default=false || gum input --password --header C?",
    );
    sh.write("a.json", r#"{"C?": "hunter2"}"#);
    let stderr = sh.gives(&format!("{ADOPT} --answers a.json bash s.sh"), 0, "142\nhunter2\n");
    assert!(
        !(stderr + &sh.stored()).contains("hunter2")
            && sh.column("ask runs --json", "state")[0] == "finished"
    );
}

#[test]
fn all_else_works_as_before() {
    let script = r#"printf 'a\\b c\n' | while IFS= read -r path; do echo "$path"; done; read -p Unseen x <<<y; echo $x $started
        gum style --border double Hello; gum join a b; gum spin --title Wait -- sh -c 'echo done; exit 5' || echo $?
        gum spin --timeout 100ms sleep 60 || echo $?; echo text | gum pager; gum log -l fatal -s end k v"#;
    // The real gum, if it is installed, must not be found.
    let sh = Sandbox::with_script(&format!("PATH=${{PATH%%:*}}:$PWD/bin\n{script}"))
        .with("BASH_ENV", "rc");
    sh.done("mkdir bin; ln -s $(command -v sh sleep) bin");
    sh.write("rc", "started=rc");
    assert!(
        sh.gives(&format!("{ADOPT} bash s.sh"), 1, "a\\b c\ny rc\nHello\nab\ndone\n5\n124\ntext\n")
            .contains("FATAL end k=v")
    );
}

#[test]
fn what_is_not_covered_goes_to_the_real_tool() {
    let sh = Sandbox::with_script("gum style x; dialog --calendar Q? 0 0");
    sh.done(r#"mkdir real; printf '#!/bin/sh\necho real "$1"' >real/gum; cp real/gum real/dialog; chmod +x real/*"#);
    sh.ends(
        &mut sh.tty(&format!("PATH=real:$PATH {ADOPT} bash s.sh >out")),
        0,
        "real style\nreal --calendar\n",
    );
}

#[test]
fn debconf_asks_through_it() {
    if !installed("debconf") {
        return;
    }
    let sh = Sandbox::with_script(
        "#!/bin/sh\n. /usr/share/debconf/confmodule; db_input critical demo/size; db_go; db_get demo/size; echo $RET >size",
    );
    sh.write(
        "s.sh.templates",
        "Template: demo/size\nType: select\nChoices: small, large\nDescription: Which size?\n",
    );
    sh.write("rc", "Config: c\nTemplates: t\n\nName: c\nDriver: File\nFilename: c.dat\n\nName: t\nDriver: File\nFilename: t.dat\n");
    let sh = sh.with("DEBCONF_SYSTEMRC", "rc").with("DEBIAN_FRONTEND", "dialog");
    let mut terminal = sh.tty(&format!("chmod +x s.sh; {ADOPT} ./s.sh"));
    assert_eq!(
        (terminal.see("? Which size?").press(&[DOWN, ENTER]).wait(), &*sh.read("size")),
        (0, "large\n")
    );
}

#[test]
fn tab_goes_to_the_other_button() {
    for (call, status) in [
        ("whiptail --yesno Q? 8 40", 1),
        ("whiptail --defaultno --yesno Q? 8 40", 0),
        ("ask confirm Q? -d yes", 1),
        ("ask confirm Q? -d no", 1),
    ] {
        let sh = Sandbox::with_script(call);
        sh.ends(sh.prompt(&format!("{ADOPT} bash s.sh"), "? Q?").press(&["\t", ENTER]), status, "");
    }
}

#[test]
fn leaving_a_read_is_not_taken_for_its_enter() {
    for call in ["read -p 'Wipe? [Y/n]' a", "read -p 'Press Enter to Wipe'"] {
        let sh = Sandbox::with_script(&format!("{call}; [[ $a == n ]] || echo wiped"));
        sh.ends(sh.prompt(&format!("{ADOPT} bash s.sh"), "Wipe").press(&[ESC]), 4, "");
    }
    let sh = Sandbox::with_script("trap 'echo trapped >&2' INT; read -p 'Wipe? [Y/n]' a; echo $a");
    let mut terminal = sh.prompt(&format!("{ADOPT} bash s.sh"), "? Wipe?");
    terminal.press(&["\x03"]).see("trapped\n? Wipe?").press(&["n", ENTER]);
    assert_eq!((terminal.wait(), &*sh.read("out")), (0, "n\n"));
}

#[test]
fn a_supplied_answer_to_read_keeps_its_meaning_and_stays_out_of_a_trace() {
    let sh = Sandbox::with_script(
        "read -n1 -p A? a; read -p 'B? (yes/no)' b; read -sp C? c; echo $a $b ${#c}",
    );
    sh.write("a.json", r#"{"A?": false, "B? (yes/no)": true, "C?": "hunter2"}"#);
    let trace = sh.gives(&format!("{ADOPT} --answers a.json bash -x s.sh"), 0, "n yes 7\n");
    assert!(trace.contains("+ echo n yes") && !trace.contains("hunter2"), "{trace}");
}

#[test]
fn defaults_do_not_pick_an_item_when_cancel_is_preselected() {
    Sandbox::with_script("dialog --defaultno --menu Q? 9 40 1 wipe W").fails(
        &format!("{ADOPT} --defaults bash s.sh"),
        3,
        &["Q?"],
    );
}

#[test]
#[ignore = "it asks a thousand times"]
fn a_supplied_answer_that_the_script_never_takes_stops_it() {
    let sh = Sandbox::with_script("while :; do read -p Q? a; done");
    sh.write("a.json", r#"{"Q?": "x"}"#);
    sh.fails(&format!("{ADOPT} --answers a.json bash s.sh"), 2, &["keeps asking"]);
}

#[test]
fn an_open_question_has_the_title_of_its_box() {
    let sh = Sandbox::with_script("whiptail --title 'Erase sda' --yesno Sure? 8 40");
    sh.fails(&format!("{ADOPT} bash s.sh"), 3, &["Sure?"]);
    assert_eq!(sh.column("ask pending --json", "header")[0], "Erase sda");
    sh.done("ask pending | grep 'Erase sda: Sure?'");
}
