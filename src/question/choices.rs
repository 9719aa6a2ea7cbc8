//! The choices of a `select`, packed tightly and shared between threads while they arrive.

use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Error;

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub value: &'a [u8],
    pub label: &'a [u8],
    pub description: &'a [u8],
}

/// Consecutive choices in one allocation.
#[derive(Debug, Default)]
pub struct Chunk {
    /// The position of its first choice in the list.
    pub first: usize,
    bytes: Vec<u8>,
    /// Where each field ends: one field a choice, or three if `labelled`.
    ends: Vec<u32>,
    labelled: bool,
}

impl Chunk {
    /// A chunk takes either plain choices or labelled ones.
    pub fn push_plain(&mut self, value: &[u8]) {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
    }

    /// An empty label stands for the value.
    pub fn push_labelled(&mut self, value: &[u8], label: &[u8], description: &[u8]) {
        self.labelled = true;
        [value, label, description].into_iter().for_each(|field| self.push_plain(field));
    }

    /// Adds `value SEPARATOR label SEPARATOR description`, or the whole line without a separator.
    pub fn push_line(&mut self, line: &[u8], separator: Option<&[u8]>) {
        let Some(separator) = separator else { return self.push_plain(line) };
        let split = |text| match memchr::memmem::find(text, separator) {
            Some(at) => (&text[..at], &text[at + separator.len()..]),
            None => (text, &[][..]),
        };
        let (value, rest) = split(line);
        let (label, description) = split(rest);
        self.push_labelled(value, label, description);
    }

    pub fn len(&self) -> usize {
        if self.labelled { self.ends.len() / 3 } else { self.ends.len() }
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The choice at a position of the whole list, which must lie in this chunk.
    pub fn get(&self, position: usize) -> Choice<'_> {
        let field = |at: usize| {
            let start = if at == 0 { 0 } else { self.ends[at - 1] };
            &self.bytes[start as usize..self.ends[at] as usize]
        };
        let at = position - self.first;
        if !self.labelled {
            let value = field(at);
            return Choice { value, label: value, description: &[] };
        }
        let [value, label, description] = [0, 1, 2].map(|part| field(3 * at + part));
        Choice { value, label: if label.is_empty() { value } else { label }, description }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Choice<'_>)> {
        (self.first..self.first + self.len()).map(|position| (position, self.get(position)))
    }
}

#[derive(Clone, Debug, Default)]
pub enum Loading {
    #[default]
    Going,
    Complete,
    Broken(Error),
}

/// The choices that had arrived at one moment.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub chunks: Vec<Arc<Chunk>>,
    pub loading: Loading,
    /// Another program writes the choices.
    pub is_piped: bool,
}

impl List {
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.first + chunk.len())
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    pub fn is_complete(&self) -> bool {
        matches!(self.loading, Loading::Complete)
    }

    pub fn get(&self, position: usize) -> Option<Choice<'_>> {
        let after = self.chunks.partition_point(|chunk| chunk.first <= position);
        (position < self.len()).then(|| self.chunks[after - 1].get(position))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Choice<'_>)> {
        self.since(&Self::default())
    }

    /// The choices that an earlier snapshot of this list lacks.
    pub fn since(&self, earlier: &Self) -> impl Iterator<Item = (usize, Choice<'_>)> + use<'_> {
        self.chunks[earlier.chunks.len()..].iter().flat_map(|chunk| chunk.iter())
    }
}

/// A list that may still be growing.
#[derive(Clone, Debug, Default)]
pub struct Choices(Arc<Mutex<Arc<List>>>);

impl Choices {
    /// Returns an empty list that another program is about to fill.
    pub fn piped() -> Self {
        Self(Arc::new(Mutex::new(Arc::new(List { is_piped: true, ..List::default() }))))
    }

    pub fn complete(chunk: Chunk) -> Self {
        let choices = Self::default();
        choices.extend(chunk, Loading::Complete);
        choices
    }

    pub fn snapshot(&self) -> Arc<List> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn extend(&self, mut chunk: Chunk, loading: Loading) {
        chunk.bytes.shrink_to_fit();
        chunk.ends.shrink_to_fit();
        let mut shared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let list = Arc::make_mut(&mut shared);
        chunk.first = list.len();
        list.loading = loading;
        if !chunk.is_empty() {
            list.chunks.push(Arc::new(chunk));
        }
    }
}
