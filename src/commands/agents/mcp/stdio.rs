//! Carries MCP's messages on stdin and stdout. rmcp's own transport says nothing to a line that is not
//! JSON, and keeps calls waiting for some seconds after the client has gone.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tokio::sync::mpsc;

use crate::error::{Context, Result};
use crate::limits;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

impl Stdio {
    /// `at_end` is called when the client has closed stdin.
    pub fn start(at_end: impl FnOnce() + Send + 'static) -> Result<Self> {
        let (sender, receiver) = mpsc::channel(1);
        let read = move || {
            let _ = read_messages(&sender);
            at_end();
        };
        std::thread::Builder::new().spawn(read).or_failed("start a thread")?;
        Ok(Self(receiver))
    }
}

fn read_messages(sender: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if (&mut stdin).take(limits::FILE.max + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if !line.ends_with(b"\n") && !limits::FILE.allows(line.len()) {
            refuse(&Json::Null, INVALID_REQUEST, &limits::FILE.exceeded_by("the message"))?;
            stdin.skip_until(b'\n')?;
        } else if let Some(message) = parse(line.trim_ascii())? {
            sender.blocking_send(message).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
    }
}

/// Returns `None` if there is nothing to handle, after replying with an error if one is due.
fn parse(line: &[u8]) -> io::Result<Option<ClientJsonRpcMessage>> {
    /// This can be read even from a message whose other fields cannot.
    #[derive(Default, Deserialize)]
    struct Envelope {
        id: Option<Json>,
        method: Option<String>,
    }
    match serde_json::from_slice(line) {
        _ if line.is_empty() => {}
        Ok(message) => return Ok(Some(message)),
        Err(error) if serde_json::from_slice::<IgnoredAny>(line).is_err() => {
            refuse(&Json::Null, PARSE_ERROR, &format!("the line is not JSON: {error}"))?;
        }
        Err(error) => match line
            .starts_with(b"{")
            .then(|| serde_json::from_slice(line).ok())
            .flatten()
            .unwrap_or_default()
        {
            // A notification never gets a reply.
            Envelope { id: None, method: Some(_) } => {}
            Envelope { id, .. } => {
                refuse(
                    &id.unwrap_or_default(),
                    INVALID_REQUEST,
                    &format!("this is no request of the protocol: {error}"),
                )?;
            }
        },
    }
    Ok(None)
}

fn refuse(id: &Json, code: i32, message: &str) -> io::Result<()> {
    write(&json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}))
}

fn write(message: &impl Serialize) -> io::Result<()> {
    io::stdout().write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
