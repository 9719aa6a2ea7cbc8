//! Fuzzy matching, on all cores and off the drawing thread.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use nucleo_matcher::{Config, Matcher, Utf32Str, Utf32String, chars};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::question::{Chunk, List};
use crate::system::{task, waker};
use crate::text;

/// Up to this many choices are matched at once, which is quicker than handing them over.
const SHORT_LIST: usize = 2_000;
/// While a list is arriving, matching it yields this long to reading it.
const BREATHER: Duration = Duration::from_millis(10);

/// A match, packed so that better ones sort first: by score, then length, then position, as in fzf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u64);

impl Rank {
    fn new(score: u16, length: usize, position: usize) -> Self {
        Self(u64::from(!score) << 48 | (length.min(0xffff) as u64) << 32 | position as u64)
    }

    pub fn position(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Default)]
pub struct Matches {
    pub query: String,
    /// How many of the list's chunks were looked at.
    pub chunks: usize,
    /// Best first.
    pub ranks: Vec<Rank>,
}

struct Request {
    query: String,
    list: Arc<List>,
    number: u64,
}

#[derive(Default)]
struct Shared {
    /// Of the latest query. Work on an older one is abandoned.
    number: AtomicU64,
    latest: Mutex<Option<Arc<Matches>>>,
}

#[derive(Default)]
pub struct Filter {
    shared: Arc<Shared>,
    worker: Option<Sender<Request>>,
    query: String,
}

impl Filter {
    /// Asks for the matches. The waker rings when [`Self::latest`] has them.
    pub fn request(&mut self, query: &str, list: &Arc<List>) {
        if query != self.query {
            self.query = query.to_owned();
            self.shared.number.fetch_add(1, Relaxed);
        }
        if query.is_empty() {
            return;
        }
        let request = Request {
            query: query.to_owned(),
            list: list.clone(),
            number: self.shared.number.load(Relaxed),
        };
        if list.len() > SHORT_LIST && self.worker.is_none() {
            let ((sender, requests), shared) = (mpsc::channel(), self.shared.clone());
            let worker = thread::Builder::new().spawn(move || shared.serve(&requests));
            self.worker = worker.ok().map(|_| sender);
        }
        match &self.worker {
            Some(worker) => drop(worker.send(request)),
            None => self.shared.answer(&request),
        }
    }

    pub fn latest(&self) -> Option<Arc<Matches>> {
        self.shared.latest()
    }
}

impl Shared {
    fn latest(&self) -> Option<Arc<Matches>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn serve(&self, requests: &Receiver<Request>) {
        task::lower_priority();
        while let Ok(first) = requests.recv() {
            let request = requests.try_iter().last().unwrap_or(first);
            self.answer(&request);
            waker::wake();
            if !request.list.is_complete() {
                thread::sleep(BREATHER);
            }
        }
    }

    fn answer(&self, Request { query, list, number }: &Request) {
        let is_wanted = || self.number.load(Relaxed) == *number;
        let earlier = self.latest().filter(|earlier| earlier.query == *query).unwrap_or_default();
        let mut ranks = rank(query, &list.chunks[earlier.chunks..], &is_wanted);
        if is_wanted() {
            ranks.extend_from_slice(&earlier.ranks);
            // Sorted runs one after another, which the stable sort merges.
            ranks.sort();
            let matches = Matches { query: query.clone(), chunks: list.chunks.len(), ranks };
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(matches));
        }
    }
}

/// The matches of a whole list, best first.
pub fn matches_of(query: &str, list: &List) -> Vec<Rank> {
    let mut ranks = rank(query, &list.chunks, &|| true);
    ranks.sort();
    ranks
}

/// One sorted run for each thread that took part.
fn rank(query: &str, chunks: &[Arc<Chunk>], is_wanted: &(impl Fn() -> bool + Sync)) -> Vec<Rank> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut scorer, mut ranks) = (Scorer::new(query), Vec::new());
        while let Some(chunk) = chunks.get(next.fetch_add(1, Relaxed)).filter(|_| is_wanted()) {
            ranks.extend(chunk.iter().filter_map(|(position, choice)| {
                Some(Rank::new(scorer.score(choice.label)?, choice.label.len(), position))
            }));
        }
        if is_wanted() {
            ranks.sort_unstable();
        }
        ranks
    };
    if chunks.len() < 2 {
        return work();
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(chunks.len());
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut ranks = work();
        others.into_iter().for_each(|other| ranks.extend(other.join().unwrap_or_default()));
        ranks
    })
}

struct Scorer {
    matcher: Matcher,
    /// All must match, in any order.
    words: Vec<Utf32String>,
    folded: Vec<char>,
}

impl Scorer {
    fn new(query: &str) -> Self {
        let mut config = Config::DEFAULT;
        config.normalize = false;
        let words = query.split_whitespace().map(|word| fold(word).collect::<String>().into());
        Self { matcher: Matcher::new(config), words: words.collect(), folded: Vec::new() }
    }

    fn score(&mut self, label: &[u8]) -> Option<u16> {
        // No early exit, so that the compiler can use vector instructions.
        let is_plain = label.iter().fold(true, |plain, &byte| plain & (byte as i8 > 0x1b));
        let label = if is_plain {
            Utf32Str::Ascii(label)
        } else {
            self.folded.clear();
            self.folded.extend(fold(&text::without_colour(&String::from_utf8_lossy(label))));
            Utf32Str::Unicode(&self.folded)
        };
        self.words.iter().try_fold(0u16, |total, word| {
            Some(total.saturating_add(self.matcher.fuzzy_match(label, word.slice(..))?))
        })
    }
}

/// Without case and accents: the marks that decompose, and letters such as ø that do not.
fn fold(text: &str) -> impl Iterator<Item = char> {
    let bare = text.nfd().filter(|&c| !is_combining_mark(c));
    bare.map(|c| chars::to_lower_case(chars::normalize(chars::to_lower_case(c))))
}
