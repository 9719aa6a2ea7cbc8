//! Filters and ranks the choices of a list. A short list is filtered at once. For a long one this
//! hands out a [`FilterJob`], which the event loop runs on other threads.

mod letter_set;
mod prefilter;
mod scorer;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use self::letter_set::LetterSet;
pub use self::scorer::Scorer;
use crate::question::List;

/// Up to this many choices are quicker to filter than to hand over to a thread.
const SHORT_LIST: usize = 2_000;

/// A thread takes this many choices at a time.
const BATCH: usize = 8_192;

/// A match, packed so that better ones sort first: by score, then length, then position, as in fzf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

impl Rank {
    fn new(score: u16, length: usize, position: usize) -> Self {
        Self(u64::from(!score) << 48 | (length.min(0xffff) as u64) << 32 | position as u64)
    }

    /// Returns the position of the choice in the list.
    pub fn position(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Default)]
pub struct Matches {
    pub query: String,
    /// How many of the list's chunks were searched.
    pub chunks: usize,
    /// The matching choices, best first.
    pub ranks: Vec<Rank>,
}

#[derive(Default)]
struct Shared {
    /// Counts the changes of the query. Work on an older query is abandoned.
    generation: AtomicU64,
    latest: Mutex<Option<Arc<Matches>>>,
    /// The letters of each label in the first chunks, as far as there has been time to note them.
    letters: Mutex<Vec<Vec<LetterSet>>>,
}

impl Shared {
    fn latest(&self) -> Option<Arc<Matches>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[derive(Default)]
pub struct Filter {
    shared: Arc<Shared>,
    query: String,
    job: Option<FilterJob>,
}

impl Filter {
    /// Asks for the matches of a query, which [`Self::latest`] returns once they are known.
    pub fn request(&mut self, query: &str, list: &Arc<List>) {
        if query != self.query {
            self.query = query.to_owned();
            self.shared.generation.fetch_add(1, Relaxed);
        }
        // Without a query, the job has nothing to find, but can prepare for the first one.
        self.job = (!query.is_empty() || list.is_complete()).then(|| FilterJob {
            shared: self.shared.clone(),
            generation: self.shared.generation.load(Relaxed),
            query: query.to_owned(),
            list: list.clone(),
        });
        if let Some(job) = self.job.take_if(|_| list.len() <= SHORT_LIST) {
            job.run(|search| vec![search()]);
        }
    }

    pub fn take_job(&mut self) -> Option<FilterJob> {
        self.job.take()
    }

    pub fn latest(&self) -> Option<Arc<Matches>> {
        self.shared.latest()
    }
}

/// The work of filtering one snapshot of a list by one query.
pub struct FilterJob {
    shared: Arc<Shared>,
    generation: u64,
    query: String,
    list: Arc<List>,
}

/// Searches chunks until none is left, and returns its matches sorted. Several threads may call it
/// at once, and they then share the work.
pub type Search<'a> = &'a (dyn Fn() -> Vec<Rank> + Sync);

impl FilterJob {
    pub fn is_list_complete(&self) -> bool {
        self.list.is_complete()
    }

    fn is_wanted(&self) -> bool {
        self.shared.generation.load(Relaxed) == self.generation
    }

    /// Notes the letters of each label, which speeds up later queries. It stops when one comes.
    pub fn prepare_later_queries(&self) {
        let mut letters = self.shared.letters.lock().unwrap_or_else(PoisonError::into_inner);
        for chunk in self.list.chunks.iter().skip(letters.len()).take_while(|_| self.is_wanted()) {
            letters.push(chunk.iter().map(|(_, choice)| LetterSet::of(choice.label)).collect());
        }
    }

    /// Finds the matches. `in_parallel` calls the search on any number of threads.
    pub fn run(&self, in_parallel: impl FnOnce(Search) -> Vec<Vec<Rank>>) {
        if self.query.is_empty() {
            return;
        }
        let earlier = self.shared.latest().filter(|it| it.query == self.query).unwrap_or_default();
        let letters = self.shared.letters.lock().unwrap_or_else(PoisonError::into_inner);
        let chunks = self.list.chunks.iter().enumerate().skip(earlier.chunks);
        let batches: Vec<_> = chunks
            .flat_map(|(index, chunk)| {
                let letters = letters.get(index).map_or(&[][..], Vec::as_slice);
                (0..chunk.len()).step_by(BATCH).map(move |start| (chunk, letters, start))
            })
            .collect();
        let next_batch = AtomicUsize::new(0);
        let search = || {
            let (mut scorer, mut ranks) = (Scorer::new(&self.query), Vec::new());
            let length_weight = usize::from(scorer.ranks());
            while let Some(&(chunk, letters, start)) = batches.get(next_batch.fetch_add(1, Relaxed))
            {
                if !self.is_wanted() {
                    return Vec::new();
                }
                for index in start..chunk.len().min(start + BATCH) {
                    if letters.get(index).is_some_and(|it| !it.contains(scorer.letters)) {
                        continue;
                    }
                    let position = chunk.first + index;
                    let label = chunk.get(position).label;
                    if let Some(score) = scorer.score(label) {
                        ranks.push(Rank::new(score, label.len() * length_weight, position));
                    }
                }
            }
            ranks.sort_unstable();
            ranks
        };
        let mut ranks = in_parallel(&search).concat();
        if self.is_wanted() {
            ranks.extend_from_slice(&earlier.ranks);
            // These are sorted runs one after another, which the stable sort merges.
            ranks.sort();
            let matches =
                Matches { query: self.query.clone(), chunks: self.list.chunks.len(), ranks };
            *self.shared.latest.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(Arc::new(matches));
        }
    }
}

/// Filters a whole list on this thread.
pub fn matches_of(query: &str, list: &Arc<List>) -> Arc<Matches> {
    let mut filter = Filter::default();
    filter.request(query, list);
    if let Some(job) = filter.take_job() {
        job.run(|search| vec![search()]);
    }
    filter.latest().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::{Choices, Chunk};

    #[test]
    fn noting_the_letters_changes_no_match() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |letters: &str, length| -> String {
            let letters: Vec<_> = letters.chars().collect();
            (0..random.usize(1..length)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let mut chunk = Chunk::default();
        for _ in 0..=SHORT_LIST {
            chunk.push_plain(text("aBcçjQ7ü", 6).as_bytes());
        }
        let list = Choices::complete(chunk).snapshot();
        let mut prepared = Filter::default();
        prepared.request("", &list);
        prepared.take_job().unwrap().prepare_later_queries();
        for query in (0..200).map(|_| text("abCÇqu7 !'", 5)) {
            prepared.request(&query, &list);
            prepared.take_job().unwrap().run(|search| vec![search()]);
            assert_eq!(prepared.latest().unwrap().ranks, matches_of(&query, &list).ranks);
        }
    }
}
