//! What holds for every call: exit codes, `--json`, the streams, the headless rules and timeouts.

use serde_json::json;

use crate::support::*;

#[test]
fn headless_takes_the_default_and_says_so() {
    let sh = Sandbox::new();
    for (call, code, stdout) in [
        ("confirm Q? -d yes", 0, ""),
        ("confirm Q? -d OFF", 1, ""),
        ("select Q? a b -d b", 0, "b\n"),
        ("select Q? yes no -d no", 0, "no\n"),
        ("select Q? -1 0 -d -1", 0, "-1\n"),
        ("input Q? -d ''", 0, "\n"),
        ("input Q? -d -O2", 0, "-O2\n"),
        ("auto Q? -d No", 1, ""),
        ("auto Q? -d 1", 0, "1\n"),
        ("auto Q? a b -d a --index", 0, "1\n"),
        ("confirm -d yes -- '-hotfix: Q?'", 0, ""),
    ] {
        let stderr = sh.gives(&format!("ask {call}"), code, stdout);
        assert!(stderr.lines().count() == 1 && stderr.contains("default"), "{stderr}");
        assert_eq!(sh.gives(&format!("ask {}", call.replacen(' ', " -q ", 1)), code, stdout), "");
    }
    assert_eq!(sh.stored(), "");
}

#[test]
fn headless_without_a_default_names_the_ways_to_answer() {
    let sh = Sandbox::new().with("CI", "true");
    for call in [
        "confirm Ship?",
        "input Ship? -t 1h",
        "select Ship? a b -q",
        "select Ship? a --recommended a",
    ] {
        sh.fails(
            &format!("echo y | ask {call} --id go-on"),
            3,
            &["Ship?", "CI is set", "--default", "ASK_ANSWER_GO_ON"],
        );
    }
}

#[test]
fn a_terminal_that_nobody_watches_is_headless() {
    let sh = Sandbox::new();
    for call in [
        "CI=woodpecker ask confirm Q?",
        "TF_BUILD=True ask confirm Q?",
        "TEAMCITY_VERSION=2026.1 ask confirm Q?",
        "ASK_HEADLESS=1 ask confirm Q?",
        "ASK_HEADLESS=0 ask confirm Q? --headless",
        "ask confirm Q? </dev/null >log 2>&1",
    ] {
        assert_eq!(sh.tty(call).wait(), 3, "{call}");
    }
    for call in [
        "CI=FALSE ask confirm Q?",
        "CI=0 TF_BUILD= ask confirm Q?",
        "CI=true ASK_HEADLESS=0 ask confirm Q?",
        "ASK_HEADLESS=0 ask confirm Q? </dev/null 2>log",
        ": | ask confirm Q? 2>log",
    ] {
        sh.answers(call, &["y\r"], 0, "");
    }
    sh.fails("ASK_HEADLESS=0 ask confirm Q?", 3, &["no terminal"]);
}

#[test]
fn a_wrong_call_is_exit_2_with_its_cause() {
    let sh = Sandbox::new();
    for (call, mention) in [
        ("", "command"),
        ("'Deploy?'", "ask confirm"),
        ("confrim Q?", "confirm"),
        ("confirm", "QUESTION"),
        ("confirm ''", "empty"),
        ("confirm Q? -d maybe", "maybe"),
        ("confirm Q? -d yes -d no", "one value"),
        ("confirm Q? -t soon", "2m"),
        ("confirm Q? -t=-1", "2m"),
        ("confirm Q? --no-such-flag", "--no-such-flag"),
        ("confirm Q? --while 0", "--while"),
        ("select Q? a b -d c", "not among"),
        ("select Q? a b -d a --recommended c", "--recommended"),
        ("select Q?", "no choices"),
        ("select Q? ''", "no choices"),
        ("select Q? a --min 1", "--multi"),
        ("select Q? a -m --min 2 --max 1", "--max"),
        ("select Q? a b -m --max 1 -d a -d b", "at most 1"),
        ("select Q? a -m --min 2", "number of choices"),
        ("select Q? a --required", "--other"),
        ("input Q? --pattern '('", "pattern"),
        ("input Q? --pattern 'a)|(b' -d a", "pattern"),
        ("input Q? --pattern '[0-9]+' -d 80a", "only digits"),
        ("input Q? --required -d ' '", "required"),
        ("input Q? --check 'echo taken; false' -d x", "taken"),
        ("input Q? --twice", "--secret"),
        ("auto Q? a b -d true", "ask select"),
        ("auto Q? -d yes --secret", "another kind"),
    ] {
        sh.fails(&format!("ask {call}"), 2, &[mention]);
    }
    for variable in ["ASK_TIMEOUT", "ASK_YES", "ASK_HEADLESS", "ASK_RUN"] {
        sh.with(variable, "perhaps").fails("ask confirm Q? -d yes", 2, &[variable]);
    }
}

#[test]
fn a_stray_help_flag_is_exit_2() {
    let sh = Sandbox::new();
    for command in ["confirm", "gate", "auto", "input", "select"] {
        for arguments in ["'-hotfix: deploy?'", "Q? -h", "--help Q?", "-h -h", "-qh", "--version"] {
            sh.fails(&format!("ask {command} {arguments}"), 2, &[]);
        }
        let help = sh.done(&format!("ask {command} -h && ask {command} --help"));
        assert_eq!((help.code, &*help.stderr), (0, ""));
    }
}

#[test]
fn json_has_a_line_for_every_status() {
    let sh = Sandbox::new();
    let answered = json!({"status": "answered", "kind": "select", "id": "env", "question": "Q?", "value": "b",
        "source": "default", "replayed": false, "occurrence": null, "index": 2});
    assert_eq!(sh.rows("ask select --json --id env Q? a b -d b"), [answered]);
    assert_eq!(sh.column("ask select --json Q? -m a b c -d c -d a", "index"), json!([[1, 3]]));
    for (call, code, status) in [
        ("ask confirm Q? -d no", 1, "answered"),
        ("ask confirm Q? -d maybe", 2, "invalid"),
        ("ask confirm Q? --nonsense", 2, "invalid"),
        ("ask auto Q? a -d no", 2, "invalid"),
        ("ask input Q?", 3, "unanswered"),
        ("true & wait; ask confirm Q? --while $!", 5, "dismissed"),
        ("ask run ask confirm Q? --wait -t 10ms", 124, "timeout"),
    ] {
        let done = sh.done(&format!("{call} --json"));
        let row: serde_json::Value = serde_json::from_slice(&done.stdout).unwrap();
        assert_eq!((done.code, &row["status"]), (code, &json!(status)), "{call}");
        assert_eq!(row["error"].is_string() && row["value"].is_null(), code > 1, "{row}");
    }
    let mut terminal = sh.prompt("ask input Q? -d x --json", "Q?");
    assert_eq!(terminal.press(&[ESC]).wait(), 4);
    assert_eq!(sh.column("cat out", "status"), json!(["cancelled"]));
}

#[test]
fn an_answer_that_cannot_be_printed_is_a_failure() {
    let sh = Sandbox::new();
    sh.fails("ask input Q? -d x >&-", 6, &["stdout"]);
    sh.gives("ask confirm Q? -d yes >&-", 0, "");
    sh.gives("ask input Q? -d x 2>&-", 0, "x\n");
    if std::path::Path::new("/dev/full").exists() {
        sh.fails("ask confirm Q? -d yes --json >/dev/full", 6, &["stdout"]);
    }
}

#[test]
fn stdin_stays_the_scripts() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        r#"printf 'oak\nelm\n' | while read -r t; do ask input "Use $t?"; done"#,
        "Use oak?",
    );
    terminal.press(&["table", ENTER]).see("Use elm?").press(&["boat", ENTER]);
    sh.ends(&mut terminal, 0, "table\nboat\n");
    sh.answers(r"printf '%s\n' 'ask confirm Q?' 'echo reached' | bash", &["y"], 0, "reached\n");
}

#[test]
fn expiry_gives_the_declared_default_and_nothing_half_done() {
    let sh = Sandbox::new();
    sh.times_out("ask select Q? a b -d a -t $T", &[DOWN], 0, "a\n");
    sh.times_out("ask input Q? -t $T", &["half"], 124, "");
    sh.with("ASK_TIMEOUT", "0.2").answers("ask confirm Q? -d no", &[], 1, "");
    assert_eq!(sh.tty("ask input Q? -d x -t 50ms --json >out").wait(), 0);
    assert_eq!(sh.column("cat out", "source"), json!(["timeout"]));
}

#[test]
fn the_countdown_moves_and_zero_is_no_limit() {
    let sh = Sandbox::new().with("ASK_TIMEOUT", "1ms");
    let mut terminal = sh.prompt("ask confirm Q? -d no -t 1h", "no in ");
    let first = terminal.text();
    terminal.until("counted down", |terminal| {
        terminal.text() != first && terminal.text().contains("no in 59m")
    });
    sh.answers("ask confirm Q? -t 0", &["y"], 0, "");
}

#[test]
fn the_timeout_bounds_every_wait() {
    let sh = Sandbox::new();
    sh.gives("mkfifo silent", 0, "");
    for call in [
        "select Q? -d x <>silent",
        "gate Q? -d yes -- echo ran <>silent",
        "input Q? --stdin <>silent",
        "input Q? -d x --answers silent",
        "form - <>silent",
        "input Q? -d x --check 'sleep 1000'",
    ] {
        sh.fails(&format!("ASK_TIMEOUT=200ms ask {call}"), 124, &["time ran out"]);
    }
    sh.gives("ask input Q? -d x --stdin -t 200ms <>silent", 0, "x\n");
    sh.gives("exec 3<>silent; echo x >&3; ask select Q? -d x -t 1 <&3", 0, "x\n");
}
