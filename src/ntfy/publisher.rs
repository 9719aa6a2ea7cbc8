//! Publishes messages in order on a thread, and tries again while the server cannot be reached.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::Client;
use super::client::Backoff;
use super::protocol::{Code, Publication};
use crate::error::Result;
use crate::system::{task, waker};

enum Job {
    Question(Code, Vec<Publication>),
    /// This is dropped if its question was never published.
    FollowUp(Code, Publication),
}

#[derive(Default)]
struct Flags {
    is_closing: AtomicBool,
    is_failing: AtomicBool,
}

pub struct Publisher {
    jobs: Sender<Job>,
    /// This ends when the thread does.
    warnings: Receiver<String>,
    flags: Arc<Flags>,
}

impl Publisher {
    pub fn start(client: Client) -> Result<Self> {
        let ((jobs, queue), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let flags = Arc::<Flags>::default();
        let worker = Worker { client, warn, flags: flags.clone() };
        task::spawn(move || worker.run(queue))?;
        Ok(Self { jobs, warnings, flags })
    }

    pub fn ask(&self, code: Code, publications: Vec<Publication>) {
        let _ = self.jobs.send(Job::Question(code, publications));
    }

    pub fn follow_up(&self, code: Code, publication: Publication) {
        let _ = self.jobs.send(Job::FollowUp(code, publication));
    }

    /// Returns what has gone wrong. The waker is woken when there is something.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }

    /// Gives the last messages this long to go out, unless the server is known to be away. It
    /// returns what has gone wrong.
    pub fn finish(self, longest: Duration) -> Option<String> {
        self.flags.is_closing.store(true, SeqCst);
        drop(self.jobs);
        self.warnings
            .recv_timeout(if self.flags.is_failing.load(SeqCst) { Duration::ZERO } else { longest })
            .ok()
    }
}

struct Worker {
    client: Client,
    warn: Sender<String>,
    flags: Arc<Flags>,
}

impl Worker {
    fn run(self, queue: Receiver<Job>) {
        let mut published = HashSet::new();
        for job in queue {
            match job {
                Job::Question(code, publications)
                    if !self.flags.is_closing.load(SeqCst)
                    // Only the last of these asks. The buttons work even if the others are refused.
                    && publications.iter().fold(false, |_, publication| self.publish(publication)) =>
                {
                    published.insert(code);
                }
                Job::FollowUp(code, publication) if published.contains(&code) => {
                    _ = self.publish(&publication)
                }
                _ => {}
            }
        }
    }

    /// Says whether the server has taken the message.
    fn publish(&self, publication: &Publication) -> bool {
        let mut backoff = Backoff::default();
        loop {
            let result = self.client.publish(publication);
            self.flags.is_failing.store(result.is_err(), SeqCst);
            let Err(error) = result else { return true };
            let _ = self.warn.send(error.message);
            waker::wake();
            match backoff.next_wait(error.retry).filter(|_| !self.flags.is_closing.load(SeqCst)) {
                Some(wait) => std::thread::sleep(wait),
                None => return false,
            }
        }
    }
}
