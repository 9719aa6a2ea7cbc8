//! `ask mcp`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::*;

struct Client {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Client {
    fn start(sh: &Sandbox, timeout: &str) -> Self {
        let mut command = sh.with("ASK_YES", "1").with("ASK_ANSWER_GO", "yes").command("ask");
        let mut server = command
            .args(["mcp", "-t", timeout])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, replies, last_id: 0 };
        let about = json!({"name": "test", "version": "1"});
        client.send(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}),
        );
        client.reply();
        client
    }

    fn write(&mut self, line: &str) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn send(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.write(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
                .to_string(),
        );
    }

    fn reply(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}));
        self.reply()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

const OFFICIAL_CLIENT: &str = r#"
import asyncio, os, sys
from mcp import Client, StdioServerParameters

async def main():
    server = StdioServerParameters(command="ask", args=["mcp", "-t", "1"], env=dict(os.environ))
    async with Client(server, mode=sys.argv[1]) as client:
        async def call():
            result = await client.call_tool("ask", {"question": "Which?", "choices": ["a", "b"]})
            return result.structured_content
        print(*[tool.name for tool in (await client.list_tools()).tools], (await call())["status"])
        open("pending", "w").close()
        while (outcome := await call())["status"] == "pending":
            pass
        print(outcome["value"], (await call())["status"])

asyncio.run(main())
"#;

#[test]
fn the_official_client_gets_a_late_answer_once_in_both_protocols() {
    let python = std::env::var("ASK_TEST_PYTHON").unwrap_or("python3".to_owned());
    if !is_possible(&format!("{python} -c 'from mcp import Client'")) {
        return;
    }
    for mode in ["2026-07-28", "legacy"] {
        let sh = Sandbox::new();
        sh.write("client.py", OFFICIAL_CLIENT);
        let mut client = sh.tty(&format!("{python} client.py {mode} >got"));
        client.until("a call has returned", |_| sh.path("pending").exists());
        let mut inbox = sh.tty("ask inbox");
        inbox.see("Which?").press(&["2"]);
        assert_eq!((client.wait(), &*sh.read("got")), (0, "ask ask_form pending\nb pending\n"));
        sh.pending(0);
        assert_eq!(sh.column("ask log --json", "value"), json!(["b"]));
    }
}

#[test]
fn a_cancelled_call_uses_up_no_answer() {
    let (sh, question) = (Sandbox::new(), json!({"question": "Go?", "kind": "confirm"}));
    let mut client = Client::start(&sh, "5m");
    client.send(
        "tools/call",
        json!({"name": "ask", "arguments": question, "_meta": {"progressToken": 7}}),
    );
    assert_eq!(client.reply()["params"]["progressToken"], 7);
    client
        .write(r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}"#);
    client.send("ping", json!({}));
    while client.reply()["id"] != 3 {}
    sh.gives(
        &format!("ask answer {} no --feedback later --by kim", sh.pending(1)[0]["ticket"]),
        0,
        "",
    );
    client.send("tools/call", json!({"name": "ask", "arguments": question}));
    let reply = std::iter::repeat_with(|| client.reply()).find(|reply| reply["id"] == 4).unwrap();
    assert_eq!(
        reply["result"]["structuredContent"],
        json!({"status": "answered", "value": false, "feedback": "later", "by": "kim"})
    );
}

/// Calls a tool, answers its one question with these arguments of `ask answer`, and returns the result.
fn answered(tool: &str, arguments: &Value, answer: &str) -> Value {
    let sh = Sandbox::new();
    let mut client = Client::start(&sh, "5m");
    client.send("tools/call", json!({"name": tool, "arguments": arguments}));
    sh.gives(&format!("ask answer {} {answer}", sh.pending(1)[0]["ticket"]), 0, "");
    client.reply()["result"]["structuredContent"].clone()
}

#[test]
fn a_no_in_a_form_carries_its_feedback() {
    let form = json!({"questions": [{"id": "c", "question": "Go?", "kind": "confirm"}]});
    assert_eq!(answered("ask_form", &form, "no --feedback later")["feedback"], "later");
}

#[test]
fn several_choices_come_back_as_an_array() {
    let question = json!({"question": "Which?", "choices": ["a", "b", "c"], "multi": true});
    assert_eq!(answered("ask", &question, "a c")["value"], json!(["a", "c"]));
}

#[test]
fn nothing_stands_in_for_a_person_and_the_questions_close_with_the_client() {
    let sh = Sandbox::new();
    let mut client = Client::start(&sh, "200ms");
    let form = json!({"questions": [{"id": "go", "question": "Go?", "default": true}]});
    assert_eq!(client.call("ask_form", &form)["result"]["structuredContent"]["status"], "pending");
    sh.pending(1);
    sh.fails("ask answer go yes", 2, &["ask inbox"]);
    client.call("ask", &json!({"question": "Drop?", "choices": ["Yes, drop it", "No"]}));
    sh.fails(
        &format!("ask answer {} 'Yes, drop it'", sh.pending(2)[1]["ticket"]),
        2,
        &["ask inbox"],
    );
    client.server.kill().unwrap();
    sh.pending(0);
}

#[test]
fn bad_input_gets_an_error_and_the_server_goes_on() {
    let sh = Sandbox::new();
    let mut client = Client::start(&sh, "1ms");
    for (line, code) in [("{", -32700), ("[1]", -32600), (&"x".repeat(9 << 20), -32600)] {
        client.write(line);
        assert_eq!(client.reply()["error"]["code"], code);
    }
    assert_eq!(client.call("sudo", &json!({}))["error"]["code"], -32602);
    for (tool, arguments) in [
        ("ask", json!({})),
        ("ask", json!({"question": "Q?", "secret": true})),
        ("ask", json!({"question": "Q?", "kind": "select"})),
        ("ask_form", json!({"questions": [{"question": "Q?", "secret": true}]})),
        ("ask_form", json!({"questions": [{"question": "Q?", "path": true}]})),
        ("ask_form", json!({"questions": [{"question": "Q?", "check": "touch x"}]})),
    ] {
        assert_eq!(client.call(tool, &arguments)["result"]["isError"], true, "{arguments}");
    }
    let mut is_refused = |number: u32| {
        client.call("ask", &json!({"question": number.to_string()}))["result"]["isError"] == true
    };
    assert_eq!((1..=101).find(|&number| is_refused(number)), Some(101));
}

#[test]
fn a_phone_can_say_yes() {
    let sh = Sandbox::new();
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let mut client = Client::start(&sh.with("ASK_NTFY", &ntfy.url()), "5m");
    let question = json!({"question": "Go?", "kind": "confirm"});
    client.send("tools/call", json!({"name": "ask", "arguments": question}));
    ntfy.reply(&ntfy.button("Go?", "Yes"));
    assert_eq!(client.reply()["result"]["structuredContent"]["value"], true);
}
