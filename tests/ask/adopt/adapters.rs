//! A table of calls, each run through our stand-in and, where it is installed, the real tool.

use crate::support::*;

const TAGS: &str =
    r#"--checklist Q? 15 50 6 db A on 'a b' B ON 'q"r' C on '' D on 'a*;\é' E on no F off"#;

/// A call, the keys to press, and the result and status that the real tool gives.
type Case<'a> = (&'a str, &'a [&'a str], &'a str, i32);

/// Both tools switch the arrows to this form.
const ARROW_DOWN: &str = "\x1bOB";

fn compare(tool: &str, cases: &[Case]) {
    let has_real = installed(tool);
    for (call, keys, result, status) in cases {
        for program in
            [Some(format!("./{tool}")), has_real.then(|| tool.to_owned())].into_iter().flatten()
        {
            let sh = Sandbox::new();
            let mut terminal = sh.tty(&format!(
                "ln -s $(command -v ask) {tool}; {program} {} 2>result",
                call.replace("TAGS", TAGS)
            ));
            for (number, key) in keys.iter().enumerate() {
                if number == 0 || key.is_empty() {
                    terminal
                        .see(if key.is_empty() { "Next?" } else { "Q?" })
                        .until("read keys", |it| it.is_raw());
                }
                terminal.send(key).drained();
            }
            let got = (terminal.wait(), sh.read("result"));
            // The texts of errors differ, so only what they start with is compared.
            let is_same =
                got.1 == *result || keys.is_empty() && *status != 0 && got.1.starts_with(result);
            assert!(got.0 == *status && is_same, "{program} {call}: {got:?}");
        }
    }
}

#[test]
fn both_tools_agree_on_these() {
    for tool in ["whiptail", "dialog"] {
        compare(
            tool,
            &[
                ("--inputbox Q? 8 40 demo", &["x", ENTER], "demox", 0),
                ("--inputbox Q? 8 40 -- --a", &[ENTER], "--a", 0),
                ("--passwordbox Q? 8 40", &["pw", ENTER], "pw", 0),
                ("--title Q? --inputbox '' 8 40 a", &[ENTER], "a", 0),
                ("--menu Q? 12 40 2 eu Europe 'u s' America", &[ARROW_DOWN, ENTER], "u s", 0),
                (
                    "--default-item us --notags --menu Q? 12 40 2 eu Europe us America",
                    &[ENTER],
                    "us",
                    0,
                ),
                ("--radiolist Q? 12 40 2 eu Europe off us America ON", &[ENTER], "us", 0),
                ("--separate-output TAGS", &[ENTER], "db\na b\nq\"r\n\na*;\\é\n", 0),
                ("--checklist Q? 12 40 2 a A off", &[ENTER], "", 0),
                ("--yesno 'Q?\\nmore' 8 40", &[ENTER], "", 0),
                ("--defaultno --yesno Q? 8 40", &[ENTER], "", 1),
                ("--yesno Q? 8 40", &[ESC], "", 255),
                ("--backtitle B --msgbox Q? 8 40", &[ENTER], "", 0),
                ("--infobox Q? 8 40", &[], "", 0),
                ("--gauge Q? 8 40 0 <<<50", &[], "", 0),
                ("--textbox missing 8 40", &[], "", 255),
                ("--yesno Q?", &[], "", 255),
                ("--yesno Q? x y", &[], "", 255),
                ("--menu Q? 12 40 2 a b c", &[], "", 255),
                ("--output-fd 9 --inputbox Q? 8 40", &[], "", 255),
            ],
        );
    }
}

#[test]
fn whiptail_has_its_own_ways() {
    compare(
        "whiptail",
        &[
            ("TAGS", &[ENTER], r#""db" "a b" "q"r" "" "a*;\é""#, 0),
            ("--inputbox Q? --title=T 8 40 a surplus", &[ENTER], "a", 0),
            ("--noitem --checklist Q? 12 40 2 a 1 b yes", &[ENTER], r#""a" "b""#, 0),
            ("--radiolist Q? 12 40 2 a A on b B on", &[ENTER], "b", 0),
            ("--nocancel --menu Q? 12 40 2 a A", &[ESC], "", 1),
            ("--menu Q? 12 40 2 -a A", &[], "-a: unknown option\n", 1),
            ("--yesno Q? 8 40 --title", &[], "--title: missing argument\n", 1),
        ],
    );
}

#[test]
fn dialog_has_its_own_ways() {
    compare(
        "dialog",
        &[
            ("TAGS", &[ENTER], r#"db "a b" "q\"r" "" "a\*\;\\é""#, 0),
            ("--single-quoted TAGS", &[ENTER], r#"db 'a b' q"r '' 'a*;\\é'"#, 0),
            ("--output-separator , --checklist Q? 12 40 2 a A on b B on", &[ENTER], ",a,b", 0),
            ("--quoted --no-items --menu Q? 12 40 2 'a b' c", &[ENTER], "\"a b\"", 0),
            (
                r"--colors --begin 1 1 --item-help --menu '\Z1Q?\Zn' 12 40 2 -a A help",
                &[ENTER],
                "-a",
                0,
            ),
            (
                "--inputbox Q? 8 40 a --and-widget --inputbox Next? 8 40 b",
                &[ENTER, "", ENTER],
                "a\tb",
                0,
            ),
            (
                "--defaultno --yesno Q? 8 40 --and-widget --inputbox Next? 8 40 b",
                &[ENTER, "", ENTER],
                "b",
                0,
            ),
            ("--defaultno --yesno Q? 8 40 --inputbox Next? 8 40 b", &[ENTER], "", 1),
            ("--no-cancel --inputbox Q? 8 40", &[ESC], "", 255),
            ("--timeout 1 --yesno Q? 8 40", &[], "", 255),
            ("--print-maxsize", &[], "MaxSize: 24, 80\n", 0),
            ("--bogus --yesno Q? 8 40", &[], "\nUnknown option --bogus.\n", 255),
            ("--separate-output --menu Q? 12 40 2 a A", &[], "\nUnexpected widget", 255),
        ],
    );
}

#[test]
fn gum_and_read_give_their_results() {
    for (line, keys, status, result) in [
        ("gum choose --header Q? --cursor.foreground 212 --item.bold a b", "\x1b[B\r", 0, "b\n"),
        (
            "gum choose --header Q? --no-limit --selected a,c --output-delimiter , a b c",
            "\r",
            0,
            "a,c\n",
        ),
        ("gum choose --header Q? --limit 2 --ordered a b", "\x1b[B \x1b[A \r", 0, "b\na\n"),
        (
            "GUM_CHOOSE_HEADER=Q? gum choose --label-delimiter : One:1 Two:2 --selected Two",
            "\r",
            0,
            "2\n",
        ),
        ("gum choose --header Q? a b", ESC, 1, ""),
        ("gum choose --header Q? a b --timeout 500ms", "", 124, ""),
        ("printf 'oak\\nelm\\n' | gum filter --placeholder Q?", "el\r", 0, "elm\n"),
        ("gum filter --header Q? --no-strict a b", "z\r", 0, "z\n"),
        ("echo demo | gum input --prompt 'Q? '", "x\r", 0, "demox\n"),
        ("gum write --header Q?", "a\rb\x04", 0, "a\nb\n"),
        ("gum confirm Q? --default=false", "\r", 1, ""),
        ("gum confirm Q? --affirmative Go --show-output", "\r", 0, "Q? Go\n"),
        ("printf 'Q?;n\\na;\"1;2\"\\n' | gum table -s ';'", "\r", 0, "a;\"1;2\"\n"),
        ("[ $(gum file --header Q? | xargs basename) = out ]", "\r", 0, ""),
        ("whiptail --output-fd 3 --inputbox Q? 8 40 a 3>&1", "\r", 0, "a"),
        ("dialog --inputbox Q? 8 40 a --stdout", "\r", 0, "a"),
        ("whiptail --cancel-button Back --menu Q? 9 40 1 a A", ESC, 1, ""),
        (
            "f() { local a b; IFS=, read -p Q? a b; echo $b/$a; }; set -eu; f",
            "x,y\\z\r",
            0,
            "yz/x\n",
        ),
        ("read -n1 -p Q? </dev/tty; echo $REPLY", "y", 0, "y\n"),
        ("read -sp Q? word; echo $word", "pw\r", 0, "pw\n"),
    ] {
        let sh = Sandbox::new();
        sh.write("s.sh", line);
        sh.answers("ask run --adopt bash s.sh", &[keys], status, result);
    }
}

#[test]
fn read_has_the_options_of_bash_4() {
    if !has_bash_4() {
        return;
    }
    for (line, keys, result) in [
        ("read -rp 'Q? ' -e -i 11 port; echo $port", "94\r", "1194\n"),
        ("x=old; read -t 0.5 -p Q? x; echo $? $x", "", "142\n"),
    ] {
        Sandbox::with_script(line).answers("ask run --adopt bash s.sh", &[keys], 0, result);
    }
}

#[test]
fn defaults_press_enter_at_no_password() {
    for call in ["whiptail --passwordbox Q? 8 40", "gum input --password"] {
        Sandbox::with_script(call).gives("ask run --adopt --defaults bash s.sh", 3, "");
    }
}
