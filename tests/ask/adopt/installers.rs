//! Installers of the usual shapes. Each is run by hand, interrupted and resumed, from its export with
//! no terminal, and with `--defaults`.

use super::*;

struct Installer<'a> {
    script: &'a str,
    turns: &'a [Turn<'a>],
    result: &'a str,
    /// How many turns are taken before Ctrl-C, and those that the resumed script needs.
    interrupted_after: usize,
    resumed: &'a [Turn<'a>],
    result_of_defaults: &'a str,
}

impl Installer<'_> {
    #[track_caller]
    fn check(&self) {
        let sh = Sandbox::with_script(self.script);
        assert_eq!((by_hand(&sh, self.turns), &*did(&sh)), (0, self.result), "by hand");

        export(&sh);
        let done = sh.done(FROM_EXPORT);
        assert_eq!((done.code, &*did(&sh)), (0, self.result), "from its export: {}", done.stderr);
        assert!(!done.stderr.contains("no question used"), "{}", done.stderr);

        let done = sh.done(WITH_DEFAULTS);
        assert_eq!((done.code, &*did(&sh)), (0, self.result_of_defaults), "{}", done.stderr);

        let (before, after) = self.turns.split_at(self.interrupted_after);
        assert_ne!(by_hand(&sh, &[before, &[(after[0].0, CTRL_C)]].concat()), 0);
        did(&sh);
        assert_eq!((by_hand(&sh, self.resumed), &*did(&sh)), (0, self.result), "resumed");
    }
}

#[test]
fn a_main_menu_in_a_loop() {
    Installer {
        script: r#"host=demo
            while c=$(dialog --backtitle Setup --default-item go --menu Main 12 40 3 \
                    1 "Host name" 2 "Clear the cache" go Install 2>&1 >/dev/tty); do
                case $c in
                    1) host=$(dialog --inputbox Host? 8 40 2>&1 >/dev/tty) ;;
                    2) echo cleared >>did; dialog --msgbox "The cache is empty." 8 40 ;;
                    go) break ;;
                esac
            done
            echo "installed on $host" >>did"#,
        turns: &[
            ("Main", "\x1b[H\r"),
            ("Host?", "web\r"),
            ("Main", "\x1b[A\r"),
            ("Press Enter", ENTER),
            ("Main", ENTER),
        ],
        result: "cleared\ninstalled on web\n",
        interrupted_after: 4,
        resumed: &[("Repeat the finished", "\x1b[B\r"), ("Main", ENTER)],
        result_of_defaults: "installed on demo\n",
    }
    .check();
}

#[test]
fn a_wizard_with_back_and_an_optional_password() {
    Installer {
        script: r#"page=1 size=small
            box() { whiptail --title "Step $page" --cancel-button Back "$@" 3>&1 1>&2 2>&3; }
            while ((page < 5)); do
                case $page in
                    1) new=$(box --default-item $size --menu Size? 12 40 2 small 1GB large 8GB) && size=$new ;;
                    2) site=$(box --inputbox Site? 8 40) ;;
                    3) if box --defaultno --yesno "Set a password?" 8 40; then password=$(box --passwordbox Password? 8 40); fi ;;
                    4) box --no-button Back --yesno Install? 8 40 ;;
                esac && page=$((page + 1)) || page=$((page - 1))
            done
            echo "$size/$site/$password" >>did"#,
        turns: &[
            ("Size?", ENTER),
            ("Site?", ESC),
            ("Size?", "\x1b[B\r"),
            ("Site?", "shop\r"),
            ("Set a password?", "y"),
            ("Password?", ENTER),
            ("Install?", "y"),
        ],
        result: "large/shop/\n",
        interrupted_after: 6,
        resumed: &[("Password?", ENTER), ("Install?", "y")],
        result_of_defaults: "small//\n",
    }
    .check();
}

#[test]
fn numbered_choices_that_echo_prints() {
    Installer {
        script: r#"echo "Which protocol?"; echo "   1) UDP"; echo "   2) TCP"
            read -rp "Protocol [1]: " protocol
            printf 'Which DNS?\n 1. System\n 2. Quad9\n> '
            read -r dns
            read -n1 -rp "Press any key to continue..."
            echo "${protocol:-1} ${dns:-1}" >>did"#,
        turns: &[("Protocol", "2\r"), (">", "2\r"), ("Press any key", "x")],
        result: "2 2\n",
        interrupted_after: 2,
        resumed: &[("Press any key", ENTER)],
        result_of_defaults: "1 1\n",
    }
    .check();
}

#[test]
fn validation_loops() {
    Installer {
        script: r#"set -euo pipefail
            port=x
            until [[ $port =~ ^[0-9]*$ ]]; do echo "Port (22)?"; read -r port </dev/tty; done
            while :; do
                user=$(gum input --placeholder User --value root)
                [[ $user == *\ * ]] || break
                echo "A name has no space." >&2
            done
            gum confirm "Create $user?"
            echo "${port:-22} $user" >>did"#,
        turns: &[
            ("Port", "abc\r"),
            ("Port", "80\r"),
            ("User", " 2\r"),
            ("User", "2\r"),
            ("Create root2?", "y"),
        ],
        result: "80 root2\n",
        interrupted_after: 3,
        resumed: &[("User", "2\r"), ("Create root2?", "y")],
        result_of_defaults: "22 root\n",
    }
    .check();
}
