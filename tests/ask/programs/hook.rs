//! `ask hook`.

use serde_json::{Value, json};

use crate::support::*;

fn event(name: &str, tool: &str, input: Value) -> Sandbox {
    let sh = Sandbox::new().with("ASK_YES", "1");
    sh.write(
        "event",
        json!({"hook_event_name": name, "tool_name": tool, "tool_input": input, "cwd": "/srv"})
            .to_string(),
    );
    sh
}

/// Returns the hook's output, after somebody has used the inbox.
fn decision(sh: &Sandbox, answer: impl FnOnce(&mut Terminal)) -> Value {
    let (mut hook, mut inbox) = (sh.tty("ask hook <event >got"), sh.tty("ask inbox"));
    answer(&mut inbox);
    assert_eq!(hook.wait(), 0);
    serde_json::from_str::<Value>(&sh.read("got")).unwrap()["hookSpecificOutput"].take()
}

#[test]
fn a_yes_comes_only_from_a_prompt_and_is_logged() {
    let input = json!({"command": "ls \x1b[8m; rm -r x\u{e0041}"});
    let sh = event("PreToolUse", "Bash", input.clone());
    let output = decision(&sh, |inbox| {
        sh.fails(&format!("ask answer {} yes", sh.pending(1)[0]["ticket"]), 2, &["ask inbox"]);
        inbox
            .see("Allow \"Bash\" in /srv?")
            .see("command: ls ^[[8m; rm -r x<U+E0041>")
            .press(&["y"]);
    });
    assert_eq!(
        output,
        json!({"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input})
    );
    assert_eq!(sh.column("ask log 'ask hook' --json", "value"), json!([true]));
}

#[test]
fn a_refusal_carries_its_reason() {
    let sh = event("PermissionRequest", "Bash", json!({"command": "rm -r x"}));
    let output = decision(&sh, |_| {
        sh.gives(
            &format!("ask answer {} no --feedback 'use make'", sh.pending(1)[0]["ticket"]),
            0,
            "",
        );
    });
    assert_eq!(
        output["decision"],
        json!({"behavior": "deny", "message": "The user has refused this: use make"})
    );
}

#[test]
fn the_agents_own_questions_are_a_form() {
    let options =
        json!([{"label": "SQLite (Recommended)", "description": "small"}, {"label": "Postgres"}]);
    let questions =
        json!([{"question": "Which?", "header": "DB", "options": options, "multiSelect": false}]);
    let sh = event("PreToolUse", "AskUserQuestion", json!({ "questions": questions }));
    let output = decision(&sh, |inbox| _ = inbox.see("Postgres").press(&["1"]));
    assert_eq!(
        output["updatedInput"],
        json!({"questions": questions, "answers": {"Which?": "SQLite (Recommended)"}})
    );
}

#[test]
fn no_answer_and_an_error_are_no_permission() {
    let denial = |sh: &Sandbox, call: &str| {
        sh.rows(call)[0]["hookSpecificOutput"]["permissionDecision"] == "deny"
    };
    let sh = event("PreToolUse", "Bash", json!({}));
    for call in [
        "ask hook -t 100ms <event",
        "echo '{' | ask hook",
        "yes | ask hook",
        "ASK_STATE_DIR=/dev/null/x ask hook <event",
    ] {
        assert!(denial(&sh, call), "{call}");
    }
    sh.write("event", r#"{"hook_event_name": "PermissionRequest", "tool_input": "\ud83d"}"#);
    sh.gives("ask hook <event", 0, "{}\n");
    event("PermissionRequest", "Bash", json!({})).gives("ask hook -t 100ms <event", 0, "{}\n");
}

#[test]
fn input_that_was_cut_gets_no_yes() {
    let sh = event("PermissionRequest", "Write", json!({"content": "line\n".repeat(10_000)}));
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let output = decision(&sh.with("ASK_NTFY", &ntfy.url()), |_| {
        let buttons = ntfy.message("Write")["actions"].take();
        assert_eq!((buttons.as_array().unwrap().len(), &buttons[0]["label"]), (1, &json!("No")));
        let laptop = Sandbox::new();
        let mut inbox = laptop.tty(&format!("ask inbox {}", ntfy.url()));
        inbox.see("a yes needs all of the text").press(&["1"]).see("✔");
    });
    assert_eq!(output["decision"]["behavior"], "deny");
}

#[test]
fn only_a_tool_that_asks_the_user_gets_its_input_back() {
    let input = json!({"plan": "Tidy up"});
    for (tool, expected) in [
        ("Bash", json!({"behavior": "allow"})),
        ("ExitPlanMode", json!({"behavior": "allow", "updatedInput": input})),
    ] {
        let sh = event("PermissionRequest", tool, input.clone());
        assert_eq!(
            decision(&sh, |inbox| _ = inbox.see("Tidy up").press(&["y"]))["decision"],
            expected
        );
    }
}

/// Returns the question that a call becomes, with its detail.
fn shown(sh: &Sandbox) -> String {
    let _hook = sh.tty("ask hook <event");
    let open = &sh.pending(1)[0];
    format!("{}\n{}", open["question"].as_str().unwrap(), open["detail"].as_str().unwrap())
}

#[test]
fn an_edit_is_shown_as_a_difference() {
    let edit = json!({"old_string": "a\nport: 1\nc", "new_string": "a\nport: 2\nc\n"});
    let difference = "  a\n- port: 1\n+ port: 2\n  c\n+ ";
    let mut single = edit.clone();
    single["file_path"] = json!("app.yml");
    let sh = event("PermissionRequest", "Edit", single);
    assert_eq!(shown(&sh), format!("Allow \"Edit\" in /srv?\nfile_path: app.yml\n{difference}"));
    let sh = event("PermissionRequest", "MultiEdit", json!({"edits": [edit, edit]}));
    assert!(shown(&sh).ends_with(&format!("edit 1:\n{difference}\nedit 2:\n{difference}")));
}

#[test]
fn it_says_if_a_command_would_leave_the_sandbox() {
    for leaves in [true, false] {
        let input = json!({"command": "make", "dangerouslyDisableSandbox": leaves});
        assert_eq!(
            shown(&event("PreToolUse", "Bash", input)).contains("outside the sandbox"),
            leaves
        );
    }
}

#[test]
fn an_unknown_event_blocks_the_call() {
    event("BeforeTool", "run_shell_command", json!({})).fails(
        "ask hook <event",
        2,
        &["BeforeTool"],
    );
}

#[test]
fn the_inbox_names_the_agent_and_not_its_shell() {
    for (start, name) in [
        ("cp $(command -v timeout) codex; ./codex 60 sh -c 'ask hook <event; :'", "Codex"),
        ("CLAUDE_CODE_CHILD_SESSION=1 sh -c 'ask hook <event; :'", "Claude Code"),
        ("AI_AGENT=amp sh -c 'ask hook <event; :'", "amp"),
    ] {
        let sh = event("PreToolUse", "Bash", json!({"command": "ls"}));
        let _hook = sh.tty(start);
        sh.tty("ask inbox").see(&format!("{name} in /"));
    }
}
