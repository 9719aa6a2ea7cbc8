//! Filters long lists on all cores, away from the thread that draws.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use crate::filter::{FilterJob, Rank, Search};
use crate::system::{task, waker};

/// While a list is arriving, filtering pauses this long between rounds to leave time for reading.
const LOADING_PAUSE: Duration = Duration::from_millis(10);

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
        newest.run(|search| on_threads(cores, search));
        waker::wake();
        if newest.is_list_complete() {
            newest.prepare_later_queries();
        } else {
            thread::sleep(LOADING_PAUSE);
        }
    }
}

fn on_threads(count: usize, search: Search) -> Vec<Vec<Rank>> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, search).ok();
        let others: Vec<_> = (1..count).filter_map(spawn).collect();
        let own = search();
        others.into_iter().filter_map(|other| other.join().ok()).chain([own]).collect()
    })
}
