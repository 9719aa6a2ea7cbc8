//! The real Claude Code and Codex, set up by what `ask init` prints. Each runs with a dummy key against a
//! mock model, in a network namespace that has only the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::support::model::Model;
use crate::support::*;

const IN_NAMESPACE: &str = "ASK_TEST_IN_NAMESPACE";

/// Runs the test again in a namespace of its own, together with its mock. Returns true in there.
fn is_in_own_network(client: &str) -> bool {
    if std::env::var_os(IN_NAMESPACE).is_some() {
        return true;
    } else if installed(client) && is_possible("unshare --net busybox ip link set lo up") {
        let test = std::thread::current().name().unwrap().to_owned();
        let mut again = Command::new("unshare");
        again.args(["--net", "sh", "-c", r#"busybox ip link set lo up && exec "$@""#, "sh"]);
        again.arg(std::env::current_exe().unwrap()).args([&test, "--exact", "--include-ignored"]);
        // Codex sets up no sandbox if its home is in /tmp, and lets commands write to all of that.
        let done = again.env(IN_NAMESPACE, "1").env("TMPDIR", "/var/tmp").output().unwrap();
        let printed = String::from_utf8_lossy(&done.stdout);
        assert!(printed.contains("1 passed"), "{printed}");
    }
    false
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Agent {
    Claude,
    Codex,
}

impl Agent {
    /// Follows the steps that `ask init` prints. The state folder is named by a variable, which the agent
    /// must pass on.
    fn set_up(self, model: &Model, sh: &Sandbox) -> Sandbox {
        match self {
            Self::Claude => {
                let sh = sh
                    .with("ANTHROPIC_BASE_URL", &model.url)
                    .with("ANTHROPIC_API_KEY", "dummy")
                    .with("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
                let command = "ask init claude | grep '^claude ' | sh >&2";
                let settings = "ask init claude | sed -n '/^{/,/^}/p' >~/.claude/settings.json";
                sh.gives(&format!("mkdir ~/.claude; {command} && {settings}"), 0, "");
                sh
            }
            Self::Codex => {
                let own = format!(
                    "model = 'mock'\nmodel_provider = 'mock'\napproval_policy = 'on-request'\nsandbox_mode = 'workspace-write'\n\
                     [model_providers.mock]\nname = 'mock'\nbase_url = '{}/v1'\nwire_api = 'responses'\nenv_key = 'MOCK_KEY'\n",
                    model.url
                );
                let sh = sh.with("MOCK_KEY", "dummy").with("OWN", &own);
                sh.gives(
                    r#"mkdir ~/.codex; { echo "$OWN"; ask init codex; } >~/.codex/config.toml"#,
                    0,
                    "",
                );
                trust_hook(&sh);
                sh
            }
        }
    }

    fn start(self, sh: &Sandbox) -> Terminal {
        sh.tty(match self {
            Self::Claude => "claude -p Go </dev/null",
            Self::Codex => "codex exec --strict-config --skip-git-repo-check Go </dev/null",
        })
    }

    /// Returns a call of the shell. It `needs_permission` if it writes outside the project.
    fn shell(self, command: &str, needs_permission: bool) -> (&'static str, Value) {
        match self {
            Self::Claude => ("Bash", json!({ "command": command })),
            Self::Codex if needs_permission => (
                "exec_command",
                json!({"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Needed"}),
            ),
            Self::Codex => ("exec_command", json!({ "cmd": command })),
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Claude { "Claude Code" } else { "Codex" }
    }
}

/// Saves what `/hooks` saves. Codex's server for its own screens tells the hook's hash.
fn trust_hook(sh: &Sandbox) {
    let mut server = sh.bash("exec codex app-server");
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = server.stdin.take().unwrap();
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [sh.path("")]}}),
    ] {
        writeln!(stdin, "{message}").unwrap();
    }
    let lines = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let reply =
        lines.filter_map(|it| serde_json::from_str::<Value>(&it).ok()).find(|it| it["id"] == 2);
    drop(stdin);
    server.wait().unwrap();
    let hook = &reply.unwrap()["result"]["data"][0]["hooks"][0];
    assert_eq!((&hook["command"], &hook["trustStatus"]), (&json!("ask hook"), &json!("untrusted")));
    let trust = format!("[hooks.state.{}]\ntrusted_hash = {}", hook["key"], hook["currentHash"]);
    sh.with("TRUST", &trust).gives(r#"echo "$TRUST" >>~/.codex/config.toml"#, 0, "");
}

/// Reads the agent's screen while it waits, so that the agent is never held up by that.
fn wait_for_question<'a>(
    agent: &mut Terminal,
    inbox: &'a mut Terminal,
    text: &str,
) -> &'a mut Terminal {
    agent.until(&format!("asked {text}"), |_| {
        inbox.pump(patience() / 6000);
        inbox.text().contains(text)
    });
    inbox
}

fn works_with(agent: Agent) {
    let sh = Sandbox::new().sized(60, 160);
    // A login shell, which Codex uses, has a PATH of its own.
    let ask = env!("CARGO_BIN_EXE_ask");
    sh.write("drop.sh", format!("{ask} confirm -d yes 'Drop it?' && touch dropped"));
    let script = format!(
        "sh drop.sh; {ask} run --name n sh drop.sh; {ask} answer $({ask} pending | awk 'END {{ print $1 }}') yes"
    );
    let model = Model::start(
        vec![
            ("mcp__ask__ask", json!({"question": "Which region?", "choices": ["eu", "us"]})),
            agent.shell("touch ../allowed", true),
            agent.shell("touch ../refused", true),
            agent.shell("sh drop.sh", false),
            agent.shell("sh all.sh", true),
        ],
        |_| {},
    );
    sh.write("all.sh", script);
    let sh = agent.set_up(&model, &sh);
    let (mut screen, mut inbox) = (agent.start(&sh), sh.tty("ask inbox"));
    wait_for_question(&mut screen, &mut inbox, "Which region?")
        .see(&format!("{} in /", agent.name()))
        .press(&["2"]);
    wait_for_question(&mut screen, &mut inbox, "touch ../allowed");
    assert_eq!(inbox.text().contains("outside the sandbox"), agent == Agent::Codex);
    inbox.press(&["y"]);
    wait_for_question(&mut screen, &mut inbox, "touch ../refused").press(&["n"]);
    inbox.see("differently").press(&["Not there", ENTER]);
    if agent == Agent::Claude {
        wait_for_question(&mut screen, &mut inbox, "command: sh drop.sh").press(&["y"]);
    }
    wait_for_question(&mut screen, &mut inbox, "command: sh all.sh").press(&["y"]);
    assert_eq!(screen.wait(), 0, "{}", screen.text());

    let results = model.results();
    assert!(
        results[0].contains(r#""value":"us""#) && results[2].contains("Not there"),
        "{results:?}"
    );
    assert!(sh.path("../allowed").exists() && !sh.path("../refused").exists());
    assert!(results[3].contains("ask inbox") && !results[3].contains("ASK_ANSWER"), "{results:?}");
    assert!(results[4].contains("cannot say yes") && !sh.path("dropped").exists(), "{results:?}");
    inbox.see("Drop it?").press(&["y"]);
    sh.pending(0);
    sh.gives("ask log n --json | grep -c '\"value\":true'", 0, "1\n");
}

/// The first call returns without an answer after 50 seconds, and the second collects it.
fn takes_a_late_answer(agent: Agent) {
    let (sh, question) = (Sandbox::new(), ("mcp__ask__ask", json!({"question": "Which tag?"})));
    let ((has_returned, returned), for_model) = (mpsc::channel(), sh.clone());
    let model = Model::start(vec![question.clone(), question], move |number| {
        if number == 1 {
            for_model.gives(&format!("ask answer {} v7", for_model.pending(1)[0]["ticket"]), 0, "");
            has_returned.send(()).unwrap();
        }
    });
    let mut screen = agent.start(&agent.set_up(&model, &sh));
    returned.recv_timeout(3 * patience()).unwrap();
    assert_eq!(screen.wait(), 0);
    let results = model.results();
    assert!(
        results[0].contains("pending") && results[1].contains(r#""value":"v7""#),
        "{results:?}"
    );
}

#[test]
fn claude_code_asks_and_is_asked() {
    if is_in_own_network("claude") {
        works_with(Agent::Claude);
    }
}

#[test]
fn codex_asks_and_is_asked() {
    if is_in_own_network("codex") {
        works_with(Agent::Codex);
    }
}

#[test]
#[ignore = "waits for a minute"]
fn both_take_a_late_answer() {
    if installed("codex") && is_in_own_network("claude") {
        std::thread::scope(|scope| {
            for agent in [Agent::Claude, Agent::Codex] {
                scope.spawn(move || takes_a_late_answer(agent));
            }
        });
    }
}
