//! Runs the background work that a widget asks for.

use super::filter_worker::FilterWorker;
use crate::error::Result;
use crate::question_io::{Preview, file_names};
use crate::system::{task, waker};
use crate::widgets::Job;

#[derive(Default)]
pub struct Jobs {
    filter_worker: FilterWorker,
    preview: Option<Preview>,
}

impl Jobs {
    /// Starts the job. The waker is woken when it has a result.
    pub fn start(&mut self, job: Job) -> Result<()> {
        let in_background = |work: Box<dyn FnOnce() + Send>| {
            task::spawn(move || {
                work();
                waker::wake();
            })
        };
        match job {
            Job::Filter(job) => self.filter_worker.run(job),
            Job::Compute(work) => in_background(work)?,
            Job::Preview(job) => {
                self.preview = None;
                self.preview = job.and_then(Preview::start);
            }
            Job::ListFolder { path, rule, choices } => {
                in_background(Box::new(move || file_names::list_folder(&path, &rule, &choices)))?;
            }
        }
        Ok(())
    }
}
