//! Filters long lists on all cores, away from the thread that draws.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use crate::filter::{FilterJob, Rank, Search};
use crate::system::{task, waker};

#[derive(Default)]
pub struct FilterWorker {
    jobs: Option<Sender<FilterJob>>,
}

impl FilterWorker {
    /// Starts the job. The waker is woken when it is done.
    pub fn run(&mut self, job: FilterJob) {
        if self.jobs.is_none() {
            let (sender, receiver) = mpsc::channel();
            self.jobs = task::spawn(move || serve(&receiver)).ok().map(|()| sender);
        }
        match &self.jobs {
            Some(jobs) => drop(jobs.send(job)),
            None => {
                job.run(|search| vec![search()]);
                waker::wake();
            }
        }
    }
}

fn serve(jobs: &Receiver<FilterJob>) {
    task::lower_priority();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    while let Ok(first) = jobs.recv() {
        let newest = jobs.try_iter().last().unwrap_or(first);
        // While the list is arriving, one core is left for reading it.
        let threads = if newest.is_list_complete() { cores } else { cores - 1 };
        newest.run(|search| on_threads(threads, search));
        waker::wake();
        if newest.is_list_complete() {
            newest.prepare_later_queries();
        }
    }
}

/// Searches on `count` threads. This thread is always one of them.
fn on_threads(count: usize, search: Search) -> Vec<Vec<Rank>> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, search).ok();
        let others: Vec<_> = (1..count).filter_map(spawn).collect();
        let own = search();
        others.into_iter().filter_map(|other| other.join().ok()).chain([own]).collect()
    })
}
