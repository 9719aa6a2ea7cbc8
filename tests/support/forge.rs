//! A pull request or an issue, and the people who comment on it. `bot`, `ann` and `bob` have write
//! access, and `eve` has none.

use std::collections::HashMap;

use serde_json::{Value, json};
use ureq::http::Request;

use super::{Sandbox, until};

#[derive(Clone)]
pub struct Thread {
    pub address: String,
    /// The repository's URL in the API.
    pub api: String,
    pub number: u64,
    pub tokens: HashMap<String, String>,
}

/// Calls the API as the owner of a token.
pub fn call(token: &str, method: &str, url: &str, body: &Value) -> Result<Value, ureq::Error> {
    let request = Request::builder()
        .method(method)
        .uri(url)
        .header("Authorization", format!("token {token}"))
        .header("Content-Type", "application/json");
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut response = match body {
        Value::Null => agent.run(request.body(())?)?,
        json => agent.run(request.body(json.to_string())?)?,
    };
    Ok(serde_json::from_str(&response.body_mut().read_to_string()?).unwrap_or_default())
}

impl Thread {
    /// Returns the sandbox as a CI job that posts here.
    pub fn job(&self, sh: &Sandbox) -> Sandbox {
        sh.with("CI", "1")
            .with("ASK_FORGE", &self.address)
            .with("ASK_FORGE_TOKEN", &self.tokens["bot"])
    }

    #[track_caller]
    pub fn call(&self, user: &str, method: &str, path: &str, body: Value) -> Value {
        call(&self.tokens[user], method, &format!("{}/{path}", self.api), &body).unwrap()
    }

    /// Returns the comments that hold this text, oldest first.
    pub fn comments(&self, text: &str) -> Vec<Value> {
        let path = format!("issues/{}/comments?per_page=1000", self.number);
        let mut all = self.call("ann", "GET", &path, Value::Null).as_array().unwrap().clone();
        all.retain(|comment| comment["body"].as_str().unwrap().contains(text));
        all
    }

    /// Waits for an open question that holds this text.
    #[track_caller]
    pub fn question(&self, text: &str) -> Value {
        let is_open =
            |it: &Value| it["body"].as_str().unwrap().contains("is waiting for an answer");
        let find = || self.comments(text).into_iter().rfind(is_open);
        until(&format!("a comment that asks {text}"), || find().is_some());
        find().unwrap()
    }

    pub fn react(&self, user: &str, comment: &Value, content: &str) {
        let path = format!("issues/comments/{}/reactions", comment["id"]);
        self.call(user, "POST", &path, json!({ "content": content }));
    }

    /// Has ann react with a thumbs-up to the open question that has this text.
    pub fn approve(&self, text: &str) {
        self.react("ann", &self.question(text), "+1");
    }

    pub fn say(&self, user: &str, text: &str) -> Value {
        self.call(
            user,
            "POST",
            &format!("issues/{}/comments", self.number),
            json!({ "body": text }),
        )
    }

    pub fn reply(&self, user: &str, question: &Value, value: &str) -> Value {
        self.say(user, &command(question, value))
    }

    pub fn edit(&self, user: &str, comment: &Value, text: &str) {
        self.call(
            user,
            "PATCH",
            &format!("issues/comments/{}", comment["id"]),
            json!({ "body": text }),
        );
    }
}

/// Returns the text of a reply to a question.
pub fn command(question: &Value, value: &str) -> String {
    format!("/ask {} {value}", reply_code(question))
}

pub fn reply_code(question: &Value) -> &str {
    let after_command = question["body"].as_str().unwrap().split("`/ask ").nth(1).unwrap();
    after_command.split(' ').next().unwrap()
}
