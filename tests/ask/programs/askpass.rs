//! `ask-askpass`, with the real programs that call it.

use crate::support::*;

fn with_link(sh: &Sandbox) -> Sandbox {
    sh.gives(r#"ln -s "$(command -v ask)" ask-askpass"#, 0, "");
    let link = sh.path("ask-askpass");
    let set = |sh: Sandbox, name: &&str| sh.with(name, link.to_str().unwrap());
    ["GIT_ASKPASS", "SSH_ASKPASS", "SUDO_ASKPASS"]
        .iter()
        .fold(sh.with("SSH_ASKPASS_REQUIRE", "force"), set)
}

#[test]
fn at_a_terminal_it_prompts() {
    let sh = with_link(&Sandbox::new());
    assert!(!sh.answers("./ask-askpass Q?", &["tulip77", ENTER], 0, "tulip77\n").wrote("tulip77"));
    let confirm = sh.with("SSH_ASKPASS_PROMPT", "confirm");
    confirm.answers("./ask-askpass Q?", &["y"], 0, "");
    confirm.answers("./ask-askpass Q?", &["n"], 1, "");
}

#[test]
fn a_notice_of_ssh_waits_for_nothing() {
    with_link(&Sandbox::new()).gives(
        "SSH_ASKPASS_PROMPT=none ./ask-askpass 'Touch the key'",
        0,
        "",
    );
}

#[test]
fn it_waits_for_two_minutes() {
    let sh = with_link(&Sandbox::new());
    let _asker = sh.with("CI", "1").prompt("./ask-askpass Password:", "waiting");
    let expires = humantime::parse_rfc3339(sh.pending(1)[0]["expires"].as_str().unwrap()).unwrap();
    let left = expires.duration_since(std::time::SystemTime::now()).unwrap();
    assert!((61..=121).contains(&left.as_secs()), "{left:?}");
}

#[test]
fn nothing_stands_in_for_a_person() {
    let sh = with_link(&Sandbox::new())
        .with("ASK_TIMEOUT", "200ms")
        .with("ASK_YES", "1")
        .with("ASK_ANSWERS", "a.json");
    sh.write("a.json", r#"{"Allow?": "yes"}"#);
    sh.gives("./ask-askpass Allow?", 124, "");
    sh.gives("SSH_ASKPASS_PROMPT=confirm ask run --yes ./ask-askpass Allow?", 124, "");
    assert_eq!(sh.stored(), "");
}

#[test]
fn git_gets_a_name_and_a_password() {
    if !installed("git") {
        return;
    }
    let sh = with_link(&Sandbox::new());
    let mut git = sh.with("CI", "1").tty("echo url=https://example.org | git credential fill >got");
    let mut inbox = sh.tty("ask inbox");
    inbox.see("from git in /").press(&["kim"]).see("› kim").press(&[ENTER]);
    inbox.see("? Password for").press(&["tulip77", ENTER]);
    assert!(git.wait() == 0 && sh.read("got").ends_with("username=kim\npassword=tulip77\n"));
    assert!(!inbox.see("✔ Password").wrote("tulip77") && sh.stored().is_empty());
}

#[test]
fn ssh_and_ssh_add_get_a_host_key_and_a_passphrase() {
    let sh = with_link(&Sandbox::new());
    let Some(server) = SshServer::start(&sh, "tulip77") else { return };
    let login = server.login("") + " echo in";
    let mut job = sh
        .with("CI", "1")
        .tty(&format!("{{ {login} && ssh-agent sh -c 'ssh-add key && echo added'; }} >got"));
    let mut inbox = sh.tty("ask inbox");
    inbox.see("ED25519 key fingerprint").press(&["yes"]).see("› yes").press(&[ENTER]);
    inbox.see("from ssh in").see("? Enter passphrase").press(&["tulip77", ENTER]);
    inbox.see("from ssh-add in").press(&["tulip77", ENTER]);
    assert_eq!((job.wait(), &*sh.read("got")), (0, "in\nadded\n"));
}

/// The user and the rule for sudo exist only in a copy of `/etc` that no other process sees.
#[test]
fn sudo_gets_its_password() {
    if !is_possible("command -v sudo && unshare --mount true") {
        return;
    }
    let sh = with_link(&Sandbox::new().shared());
    let sh = sh.with("ASK_STATE_DIR", sh.path("state").to_str().unwrap());
    sh.write(
        "job",
        format!(
            "cp -a /etc etc; mount --bind etc /etc; mount -t tmpfs none /run
             echo 'kim:x:54321:54321::/:/bin/sh' >>/etc/passwd
             echo \"kim:$(openssl passwd -6 tulip77):20000::::::\" >>/etc/shadow
             printf 'Defaults !lecture\\nkim ALL=(ALL) ALL\\n' >/etc/sudoers
             {AS_STRANGER} sudo -A id -u >got"
        ),
    );
    let mut job = sh.with("CI", "1").tty("unshare --mount sh -e job");
    let mut inbox = sh.tty(&format!("{AS_STRANGER} ask inbox"));
    inbox.see("password for kim").see("from sudo in").press(&["tulip77", ENTER]);
    assert_eq!((job.wait(), &*sh.read("got")), (0, "0\n"));
}

#[test]
fn the_inbox_shows_a_notice_of_ssh() {
    let sh = with_link(&Sandbox::new());
    let mut inbox = sh.tty("ask inbox");
    inbox.see("questions appear here");
    sh.gives("SSH_ASKPASS_PROMPT=none ./ask-askpass 'Confirm user presence'", 0, "");
    inbox.see("ssh says: Confirm user presence");
}

#[test]
fn the_user_name_for_git_lfs_is_shown_as_it_is_typed() {
    let sh = with_link(&Sandbox::new());
    let mut terminal =
        sh.prompt(r#"./ask-askpass 'Username for "https://example.org"'"#, "Username");
    sh.ends(terminal.press(&["kim"]).see("kim").press(&[ENTER]), 0, "kim\n");
}
