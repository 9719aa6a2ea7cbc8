//! What one call of an adapter leaves for the next. The outermost watcher holds it in memory.

use serde::{Deserialize, Serialize};

use crate::adapters::printed::Printed;
use crate::question::{Kind, Question};
use crate::system::watchers::{self, PATIENCE, Request};

const ID: &str = "adapters";

#[derive(Default, Serialize, Deserialize)]
pub struct Memo {
    /// The message box since the previous question.
    pub message: String,
    pub printed: Printed,
    pub is_stdin_silent: bool,
}

impl Memo {
    pub fn fetch() -> Self {
        let kept = request(&Request::Fetch(ID.to_owned()), &[]);
        serde_json::from_slice(&kept.unwrap_or_default()).unwrap_or_default()
    }

    pub fn keep(&self) {
        request(&Request::Store(ID.to_owned()), &serde_json::to_vec(self).unwrap_or_default());
    }

    pub fn finish_question(&mut self, question: &Question) {
        self.message.clear();
        self.printed.previous = match &question.kind {
            Kind::Input(input) => Some((question.text.clone(), input.printed_items.clone())),
            _ => None,
        };
    }
}

fn request(request: &Request, body: &[u8]) -> Option<Vec<u8>> {
    watchers::around().last()?.request(request, body, PATIENCE).ok()
}
