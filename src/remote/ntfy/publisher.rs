//! Publishes messages in order on a thread, and tries again while the server cannot be reached.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Client;
use super::client::Receipt;
use super::protocol::{Code, Publication};
use super::subscription::has_lost;
use crate::error::Result;
use crate::remote::http::Backoff;
use crate::system::{task, waker};

enum Job {
    /// This is dropped if the server has the question already.
    Question(Code, Vec<Publication>),
    /// This is dropped if its question was never published.
    FollowUp(Code, Publication),
}

#[derive(Default)]
struct Status {
    is_closing: AtomicBool,
    is_failing: AtomicBool,
    /// The questions that have been published.
    receipts: Mutex<HashMap<Code, Receipt>>,
}

impl Status {
    fn receipt(&self, code: Code) -> Option<Receipt> {
        self.receipts.lock().ok()?.get(&code).cloned()
    }

    fn set_receipt(&self, code: Code, receipt: Option<Receipt>) {
        if let Ok(mut all) = self.receipts.lock() {
            match receipt {
                Some(receipt) => all.insert(code, receipt),
                None => all.remove(&code),
            };
        }
    }
}

pub struct Publisher {
    jobs: Sender<Job>,
    /// This ends when the thread does.
    warnings: Receiver<String>,
    status: Arc<Status>,
}

impl Publisher {
    pub fn start(client: Client) -> Result<Self> {
        let ((jobs, queue), (warn, warnings)) = (mpsc::channel(), mpsc::channel());
        let status = Arc::<Status>::default();
        let worker = Worker { client, warn, status: status.clone() };
        task::spawn(move || worker.run(queue))?;
        Ok(Self { jobs, warnings, status })
    }

    /// Publishes a question, unless the server has taken it before and still has it.
    pub fn ask(&self, code: Code, publications: Vec<Publication>) {
        let _ = self.jobs.send(Job::Question(code, publications));
    }

    pub fn follow_up(&self, code: Code, publication: Publication) {
        let _ = self.jobs.send(Job::FollowUp(code, publication));
    }

    /// Returns `None` unless the server is known to have taken the question.
    pub fn receipt(&self, code: Code) -> Option<Receipt> {
        self.status.receipt(code)
    }

    /// Says whether the latest try has failed.
    pub fn is_failing(&self) -> bool {
        self.status.is_failing.load(SeqCst)
    }

    /// Returns what has gone wrong. The waker is woken when there is something.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.try_iter()
    }

    /// Gives the last messages this long to go out, unless the server is known to be away. It
    /// returns what has gone wrong.
    pub fn finish(self, longest: Duration) -> Option<String> {
        self.status.is_closing.store(true, SeqCst);
        drop(self.jobs);
        self.warnings
            .recv_timeout(if self.status.is_failing.load(SeqCst) {
                Duration::ZERO
            } else {
                longest
            })
            .ok()
    }
}

struct Worker {
    client: Client,
    warn: Sender<String>,
    status: Arc<Status>,
}

impl Worker {
    fn run(self, queue: Receiver<Job>) {
        for job in queue {
            match job {
                Job::Question(code, publications) if !self.status.is_closing.load(SeqCst) => {
                    self.ask(code, &publications);
                }
                Job::FollowUp(code, publication) if self.status.receipt(code).is_some() => {
                    self.publish(&publication);
                }
                _ => {}
            }
        }
    }

    fn ask(&self, code: Code, publications: &[Publication]) {
        if self.status.receipt(code).is_some_and(|it| !has_lost(&self.client, &it.id)) {
            return;
        }
        self.status.set_receipt(code, None);
        // Only the last of these asks. The buttons work even if the others are refused.
        self.status.set_receipt(code, publications.iter().fold(None, |_, it| self.publish(it)));
    }

    fn publish(&self, publication: &Publication) -> Option<Receipt> {
        let mut backoff = Backoff::default();
        loop {
            let result = self.client.publish(publication);
            self.status.is_failing.store(result.is_err(), SeqCst);
            let Err(error) = result else { return result.ok() };
            let _ = self.warn.send(error.message);
            waker::wake();
            match backoff.next_wait(error.retry) {
                Some(wait) if !self.status.is_closing.load(SeqCst) => std::thread::sleep(wait),
                _ => return None,
            }
        }
    }
}
