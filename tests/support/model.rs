//! A mock of a language model that makes given tool calls, one after another. It speaks the streaming
//! APIs that Claude Code and Codex use.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::http::{respond, serve};

pub struct Model {
    pub url: String,
    /// The results of the calls so far, as the agent has reported them.
    results: Arc<Mutex<Vec<String>>>,
}

impl Model {
    /// Each call is a tool's name and its input. Before it makes a call, the model calls `before` with
    /// that call's number, from 0.
    pub fn start(
        calls: Vec<(&'static str, Value)>,
        before: impl Fn(usize) + Send + Sync + 'static,
    ) -> Self {
        let results = Arc::<Mutex<Vec<String>>>::default();
        let shared = results.clone();
        let url = serve(move |request, stream| {
            let Ok(body) = serde_json::from_str::<Value>(&request.body) else {
                return respond(stream, 404, "", "");
            };
            let (is_codex, found) = (request.target.contains("/responses"), results_in(&body));
            // An agent also asks for other things, such as a title, and offers no tools then.
            let has_tools = body["tools"].as_array().is_some_and(|tools| !tools.is_empty());
            let (number, call) = (found.len(), calls.get(found.len()).filter(|_| has_tools));
            if has_tools {
                *shared.lock().unwrap() = found;
                before(number);
            }
            let events = if is_codex { for_codex(number, call) } else { for_claude(number, call) };
            let event =
                |it: &Value| format!("event: {}\ndata: {it}\n\n", it["type"].as_str().unwrap());
            let body: String = events.iter().map(event).collect();
            respond(stream, 200, "Content-Type: text/event-stream\r\n", &body);
        });
        Self { url, results }
    }

    pub fn results(&self) -> Vec<String> {
        self.results.lock().unwrap().clone()
    }
}

fn results_in(value: &Value) -> Vec<String> {
    let text = |result: &Value| result.as_str().map_or_else(|| result.to_string(), str::to_owned);
    match value {
        _ if value["type"] == "tool_result" => vec![text(&value["content"])],
        _ if value["type"] == "function_call_output" => vec![text(&value["output"])],
        Value::Array(items) => items.iter().flat_map(results_in).collect(),
        Value::Object(fields) => fields.values().flat_map(results_in).collect(),
        _ => Vec::new(),
    }
}

fn for_claude(number: usize, call: Option<&(&str, Value)>) -> Vec<Value> {
    let (block, delta, stop_reason) = match call {
        Some((name, input)) => (
            json!({"type": "tool_use", "id": format!("call{number}"), "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": "Done."}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": format!("message{number}"), "type": "message", "role": "assistant", "model": "mock",
        "content": [], "usage": usage,
    });
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn for_codex(number: usize, call: Option<&(&str, Value)>) -> Vec<Value> {
    let item = match call {
        Some((name, input)) => {
            let (namespace, name) =
                name.rsplit_once("__").map_or((None, *name), |(it, name)| (Some(it), name));
            json!({
                "type": "function_call", "call_id": format!("call{number}"), "namespace": namespace,
                "name": name, "arguments": input.to_string(),
            })
        }
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]})
        }
    };
    let response = json!({"id": format!("response{number}")});
    vec![
        json!({"type": "response.created", "response": response}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": response}),
    ]
}
