//! A real ntfy server on the loopback address, and a phone that presses its buttons.

use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::{Sandbox, free_port, installed, until};

/// Gives the phone an address of its own on a server that is `behind-proxy`. A closed one mixes up
/// the users of requests that come from one address at once.
const PHONE: (&str, &str) = ("X-Forwarded-For", "192.0.2.1");

pub struct Ntfy {
    sandbox: Sandbox,
    server: Option<Child>,
    pub port: u16,
    pub token: Option<String>,
}

impl Ntfy {
    /// Starts a server with these further lines in `ntfy.yml`, unless none is installed.
    pub fn start(sandbox: &Sandbox, settings: &str) -> Option<Self> {
        let port = installed("ntfy").then(free_port)?;
        let usual = format!(
            "listen-http: 127.0.0.1:{port}\ncache-file: ntfy.db\nvisitor-request-limit-burst: 10000\n"
        );
        sandbox.write("ntfy.yml", usual + settings);
        let mut ntfy = Self { sandbox: sandbox.clone(), server: None, port, token: None };
        ntfy.restart();
        Some(ntfy)
    }

    pub fn restart(&mut self) {
        self.stop();
        let mut command = self.sandbox.command("ntfy");
        command.args(["serve", "--config", "ntfy.yml"]).stdout(Stdio::null()).stderr(Stdio::null());
        self.server = Some(command.spawn().unwrap());
        until("ntfy started", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
    }

    pub fn stop(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = server.kill().and_then(|()| server.wait());
        }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/deploys", self.port)
    }

    fn agent() -> ureq::Agent {
        ureq::Agent::config_builder().proxy(None).build().new_agent()
    }

    /// Returns all that has been published to the topic with this suffix.
    pub fn messages(&self, suffix: &str) -> Vec<Value> {
        let mut request = Self::agent().get(format!("{}{suffix}/json?poll=1", self.url()));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request = request.header(PHONE.0, PHONE.1);
        let lines = request.call().unwrap().body_mut().read_to_string().unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Waits for the first message on the topic that holds this text.
    #[track_caller]
    pub fn message(&self, text: &str) -> Value {
        let find =
            || self.messages("").into_iter().find(|message| message.to_string().contains(text));
        until(&format!("a message with {text}"), || find().is_some());
        find().unwrap()
    }

    /// Returns what a button of the message about this question posts.
    #[track_caller]
    pub fn button(&self, question: &str, label: &str) -> String {
        let message = self.message(question);
        let button =
            message["actions"].as_array().unwrap().iter().find(|it| it["label"] == label).unwrap();
        assert!(
            button["url"].as_str().unwrap().ends_with("/deploys-reply")
                && button["action"] == "http"
        );
        button["body"].as_str().unwrap().to_owned()
    }

    /// Posts to the reply topic without a token, as a phone does.
    pub fn reply(&self, body: &str) {
        let request = Self::agent().post(format!("{}-reply", self.url()));
        request.header(PHONE.0, PHONE.1).send(body).unwrap();
    }
}

impl Drop for Ntfy {
    fn drop(&mut self) {
        self.stop();
    }
}
