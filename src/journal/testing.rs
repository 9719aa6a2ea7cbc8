//! Builds histories for the unit tests of the rules. Each question and step is known by one name.

use serde_json::{Value as Json, json};

use super::History;
use super::record::Slot;
use crate::question::Digester;

pub fn slot(name: &str) -> Slot {
    Digester::new("test").add(name).finish()
}

pub struct Story {
    lines: Vec<Json>,
    ticket: Option<&'static str>,
}

fn asked(name: &str) -> Json {
    json!({"slot": slot(name), "key": slot(name), "kind": "input", "id": name, "question": name,
        "occurrence": 1, "turn": 1, "cache": true})
}

impl Story {
    pub fn new() -> Self {
        Self { lines: vec![json!({"version": 2, "id": "1", "name": "test"})], ticket: None }
    }

    fn record(mut self, mut record: Json) -> Self {
        record["time"] = "2026-01-01T00:00:00Z".into();
        self.lines.push(record);
        self
    }

    pub fn attempt(self) -> Self {
        self.record(json!({"type": "attempt"}))
    }

    /// Makes the next answer one from `ask answer`.
    pub fn remotely(self) -> Self {
        Self { ticket: Some("ticket"), ..self }
    }

    fn answer(mut self, name: &str, value: Json) -> Self {
        let ticket = self.ticket.take();
        self.record(json!({"type": "answer", "asked": asked(name), "reply": {"value": value},
            "source": "person", "user": "test", "ticket": ticket}))
    }

    pub fn text(self, name: &str, text: &str) -> Self {
        self.answer(name, text.into())
    }

    pub fn yes(self, name: &str) -> Self {
        self.answer(name, true.into())
    }

    pub fn replay(self, name: &str) -> Self {
        self.record(json!({"type": "replay", "slot": slot(name)}))
    }

    pub fn open(self, name: &str) -> Self {
        self.record(json!({"type": "open", "ticket": name, "asked": asked(name), "spec": {"text": name, "input": {}}}))
    }

    pub fn step(self, name: &str) -> Self {
        self.step_with(name, name, false)
    }

    pub fn keyed_step(self, name: &str) -> Self {
        self.step_with(name, name, true)
    }

    /// Adds a successful `--once` step whose slot is that of `command`.
    pub fn step_with(self, name: &str, command: &str, declares_inputs: bool) -> Self {
        let identity = json!({"command": slot(command), "name_use": slot(name), "declares_inputs": declares_inputs});
        let step = json!({"id": self.lines.len().to_string(), "name": name, "slot": slot(command), "identity": identity});
        let mut start = step.clone();
        start["type"] = "step-start".into();
        self.record(start)
            .record(json!({"type": "step", "step": step, "exit": 0, "outcome": "succeeded",
            "millis": 0, "stdout": {"captured": false}}))
    }

    pub fn history(self) -> History {
        let text: String = self.lines.iter().map(|line| format!("{line}\n")).collect();
        History::parse(text.as_bytes()).unwrap()
    }
}
