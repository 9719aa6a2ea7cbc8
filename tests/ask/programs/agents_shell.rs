//! A script that a coding agent's shell has started gets no yes from the agent.

use serde_json::json;

use crate::support::*;

fn agent(script: &str) -> Sandbox {
    Sandbox::with_script(script).with("CODEX_CI", "1")
}

#[test]
fn no_default_of_yes_is_taken_in_any_form() {
    for script in [
        "ask confirm Q? -d yes --wait -t 0.2",
        "ask select Q? -d yes yes no",
        "ask run --adopt --defaults whiptail --yesno Q? 8 40",
        "ask run --adopt --defaults bash -c 'read -p \"Q? [Y/n]\" a'",
    ] {
        assert!(matches!(agent(script).done("bash s.sh").code, 3 | 124), "{script}");
    }
}

#[test]
fn the_error_names_the_inbox_and_no_way_to_say_yes() {
    for question in
        ["ask confirm --id go Q?", "echo | ask gate Q? -- cat", "ask step --confirm Q? s -- true"]
    {
        for start in ["bash s.sh", RESUME, "ASK_WAIT=1 ASK_TIMEOUT=0.2 ask run bash s.sh"] {
            let stderr = agent(question).done(start).stderr;
            assert!(stderr.contains("ask inbox"), "{stderr}");
            assert!(
                !["ASK_ANSWER", "ask answer", "ASK_YES", "--answers"]
                    .iter()
                    .any(|it| stderr.contains(it)),
                "{stderr}"
            );
        }
    }
}

#[test]
fn ask_answer_gives_only_a_no_but_the_inbox_gives_a_yes() {
    let sh = agent("ask confirm --id go Q?");
    sh.done(RESUME);
    sh.with("ASK_HEADLESS", "1").fails("ask answer go yes", 2, &["CODEX_CI", "ask inbox"]);
    assert_eq!(sh.tty("ask inbox --once").see("Codex in").see("Q?").press(&["y"]).wait(), 0);
    sh.gives(RESUME, 0, "");
    sh.gives(&format!("{RESUME}; ask answer go no && {RESUME}"), 1, "");
}

#[test]
fn the_log_says_that_an_answer_was_supplied_under_an_agent() {
    let sh =
        agent("ASK_YES=1 ask confirm A?; CODEX_CI= ASK_YES=1 ask confirm B?; ask input C? -d c");
    sh.gives(RESUME, 0, "c\n");
    assert_eq!(sh.column("ask log --json", "agent"), json!(["CODEX_CI", null, null]));
}

#[test]
fn the_settings_are_only_printed() {
    let sh = Sandbox::new();
    for agent in ["claude", "codex"] {
        let settings = String::from_utf8(sh.done(&format!("ask init {agent}")).stdout).unwrap();
        assert!(
            settings.contains("forge a yes") && settings.contains(sh.state().to_str().unwrap())
        );
    }
    sh.gives(
        "ls -A ~ ~/work",
        0,
        &format!("{0}:\nwork\n\n{0}/work:\n", sh.state().parent().unwrap().display()),
    );
}

#[test]
fn an_adopted_read_that_asks_for_leave_gets_only_a_no() {
    const ADOPT: &str = "ask run --adopt --resume --defaults bash s.sh";
    for read in [
        "read -p 'Type DELETE: ' a",
        "read -p 'Press Enter to drop it' a",
        "read -t 5 -p 'Drop? [Y/n] ' a",
        "echo 'Drop? [Y/n]'; read -p '> ' a",
    ] {
        let sh = agent(&format!("{read}; touch dropped"));
        let done = sh.done(ADOPT);
        assert!(
            done.code == 3 && done.stderr.contains("only your user"),
            "{read}: {}",
            done.stderr
        );
        let ticket = sh.rows("ask pending --json")[0]["ticket"].as_str().unwrap().to_owned();
        sh.fails(&format!("ask answer {ticket} ok"), 2, &["cannot say yes"]);
        sh.gives(&format!("ask answer {ticket} no"), 0, "");
    }
    agent("read -p 'Drop? [y/N] ' a; echo \"[$a]\"").gives(ADOPT, 0, "[]\n");
}
