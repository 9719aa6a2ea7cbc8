//! The calls whose answers have not been collected. Each is asked by a process of its own, which
//! outlives the requests that wait for it.

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use tokio::sync::watch;

use super::call::{CALLBACK, Call, Outcome};
use crate::commands::agents::AgentRun;
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::system::processes;
use crate::system::signals::SIGTERM;

const MOST_OPEN: usize = 100;
/// After this, the person may no longer mean it.
const LIFETIME_OF_YES: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Ending {
    pub result: Result<Outcome, String>,
    /// This clock goes on while the machine sleeps.
    time: SystemTime,
}

impl Ending {
    fn has_lapsed(&self) -> bool {
        let is_old = !self.time.elapsed().is_ok_and(|age| age < LIFETIME_OF_YES);
        is_old && self.result.as_ref().is_ok_and(Outcome::has_yes)
    }
}

/// This holds `None` while the question is open.
pub type Awaited = watch::Receiver<Option<Ending>>;

struct Asker {
    call: Call,
    pid: i32,
    ending: Awaited,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub struct Askers {
    all: Vec<Asker>,
    /// The run and its token. It starts with the first question.
    run: Option<(AgentRun, String)>,
    is_closed: bool,
}

impl Askers {
    /// Joins the asker of an equal call, or else starts one.
    pub fn ask(&mut self, call: Call, client: Option<&str>) -> Result<Awaited> {
        self.all.retain(|asker| !asker.ending.borrow().as_ref().is_some_and(Ending::has_lapsed));
        if let Some(asker) = self.all.iter().find(|asker| asker.call == call) {
            return Ok(asker.ending.clone());
        }
        call.questions()?;
        if self.is_closed {
            return Err(Error::failed("the client has gone"));
        } else if self.open().count() >= MOST_OPEN {
            return Err(Error::invalid(format!("{MOST_OPEN} questions are open already"))
                .hint("wait for their answers"));
        }
        let asker = Asker::start(call, self.token()?, client)?;
        let awaited = asker.ending.clone();
        self.all.push(asker);
        Ok(awaited)
    }

    fn token(&mut self) -> Result<&str> {
        let run = match self.run.take() {
            Some(run) => run,
            None => {
                AgentRun::start("ask mcp").map(|(run, attempt)| (run, attempt.token.encode()))?
            }
        };
        Ok(&self.run.insert(run).1)
    }

    fn open(&self) -> impl Iterator<Item = &Asker> {
        self.all.iter().filter(|asker| asker.ending.borrow().is_none())
    }

    /// Notes that an answer has been handed on, so that an equal call asks anew.
    pub fn collect(&mut self, awaited: &Awaited) {
        self.all.retain(|asker| !asker.ending.same_channel(awaited));
    }

    /// Closes all questions, and ends the run.
    pub fn close(&mut self) {
        self.is_closed = true;
        self.open().for_each(|asker| processes::send_signal(asker.pid, SIGTERM));
        self.all.drain(..).for_each(|asker| _ = asker.thread.join());
        self.run = None;
    }
}

impl Asker {
    fn start(call: Call, token: &str, client: Option<&str>) -> Result<Self> {
        let json = serde_json::to_vec(&call).or_failed("write JSON")?;
        let mut command = Command::new(processes::own_executable().unwrap_or_else(|| "ask".into()));
        command
            .arg(CALLBACK)
            .env(environment::RUN, token)
            .envs(
                client
                    .filter(|name| name.len() < 1000 && !name.contains('\0'))
                    .map(|name| (environment::AGENT, name)),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().or_failed("start a process for the question")?;
        let (pid, (sender, ending)) = (child.id() as i32, watch::channel(None));
        let wait = move || {
            let _ = child.stdin.take().map(|mut stdin| stdin.write_all(&json));
            let printed = child.wait_with_output().map(|output| output.stdout).unwrap_or_default();
            let result = serde_json::from_slice(&printed)
                .unwrap_or_else(|_| Err("the question was closed without an answer".to_owned()));
            sender.send_replace(Some(Ending { result, time: SystemTime::now() }));
        };
        let thread = std::thread::Builder::new().spawn(wait).or_failed("start a thread")?;
        Ok(Self { call, pid, ending, thread })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_yes_lapses_and_only_after_ten_minutes() {
        let has_lapsed = |value, minutes: u64| {
            let time = SystemTime::now() - Duration::from_secs(minutes * 60);
            Ending { result: Ok(Outcome { value, ..Outcome::default() }), time }.has_lapsed()
        };
        assert!(has_lapsed(json!(true), 11) && has_lapsed(json!({"a": "x", "b": true}), 11));
        assert!(has_lapsed(json!(["Yes, drop it"]), 11));
        assert!(
            !has_lapsed(json!(true), 9)
                && !has_lapsed(json!(false), 11)
                && !has_lapsed(json!("x"), 11)
        );
    }
}
