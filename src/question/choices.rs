//! The choices of a `select`, packed tightly and shared between threads while they arrive.

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;
use crate::text::Bytes;

/// A longer list is not stored with an open question, and only its asker can validate an answer.
const MOST_STORED: usize = 1_000;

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
    /// The fields, each with an LF after it, so that lines can be copied in as they come.
    bytes: Vec<u8>,
    /// The offset at which each field ends. A choice has one field, or three if `labelled`.
    ends: Vec<u32>,
    labelled: bool,
}

impl Chunk {
    /// Adds a choice that is its own label. A chunk takes either these or labelled ones, not both.
    pub fn push_plain(&mut self, value: &[u8]) {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
        self.bytes.push(b'\n');
    }

    /// Like [`Self::push_plain`] for each line of a text, whose LFs are at these offsets.
    pub fn push_lines(&mut self, text: &[u8], ends: &[u32]) {
        let start = self.bytes.len() as u32;
        self.ends.extend(ends.iter().map(|end| start + end));
        self.bytes.extend_from_slice(text);
    }

    /// Adds a choice with a label and a description. An empty label stands for the value.
    pub fn push_labelled(&mut self, value: &[u8], label: &[u8], description: &[u8]) {
        self.labelled = true;
        [value, label, description].into_iter().for_each(|field| self.push_plain(field));
    }

    /// Returns an empty chunk with room for this many bytes.
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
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

    /// Returns the choice at a position of the whole list, which must lie in this chunk.
    #[inline(always)]
    pub fn get(&self, position: usize) -> Choice<'_> {
        let index = position - self.first;
        if !self.labelled {
            let value = self.field(index);
            return Choice { value, label: value, description: &[] };
        }
        let [value, label, description] = [0, 1, 2].map(|part| self.field(3 * index + part));
        Choice { value, label: if label.is_empty() { value } else { label }, description }
    }

    #[inline(always)]
    fn field(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] + 1 };
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Choice<'_>)> {
        (self.first..self.first + self.len()).map(|position| (position, self.get(position)))
    }
}

#[derive(Clone, Debug, Default)]
pub enum Loading {
    #[default]
    InProgress,
    Complete,
    Failed(Error),
    /// The question was read back from the journal, which does not have its choices.
    NotStored,
}

/// The lines above a list's choices.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Heading {
    pub lines: Vec<Bytes>,
    /// The last line and all labels are columns with tabs between them.
    pub is_table: bool,
}

/// The choices that had arrived at one moment.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub chunks: Vec<Arc<Chunk>>,
    pub loading: Loading,
    pub heading: Heading,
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

    pub fn can_be_stored(&self) -> bool {
        self.is_complete() && self.len() <= MOST_STORED
    }

    pub fn get(&self, position: usize) -> Option<Choice<'_>> {
        let after = self.chunks.partition_point(|chunk| chunk.first <= position);
        (position < self.len()).then(|| self.chunks[after - 1].get(position))
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, Choice<'_>)> {
        self.since(&Self::default())
    }

    /// Yields the choices that an earlier snapshot of this list does not have.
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

    pub fn set_heading(&self, heading: &Heading) {
        Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
            .heading
            .clone_from(heading);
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

/// A list as it is stored: the value, the label and the description of each choice.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredChoices {
    NotStored,
    Plain(Vec<[Bytes; 3]>),
    WithHeading { heading: Heading, choices: Vec<[Bytes; 3]> },
}

impl Serialize for Choices {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let list = self.snapshot();
        let fields =
            list.iter().map(|(_, it)| [it.value, it.label, it.description].map(Bytes::from));
        match list.heading.lines[..] {
            _ if !list.can_be_stored() => StoredChoices::NotStored,
            [] => StoredChoices::Plain(fields.collect()),
            _ => StoredChoices::WithHeading {
                heading: list.heading.clone(),
                choices: fields.collect(),
            },
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Choices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stored, heading) = match StoredChoices::deserialize(deserializer)? {
            StoredChoices::NotStored => (None, Heading::default()),
            StoredChoices::Plain(choices) => (Some(choices), Heading::default()),
            StoredChoices::WithHeading { heading, choices } => (Some(choices), heading),
        };
        let (choices, mut chunk) = (Self::default(), Chunk::default());
        for [value, label, description] in stored.iter().flatten() {
            chunk.push_labelled(value, label, description);
        }
        choices
            .extend(chunk, if stored.is_some() { Loading::Complete } else { Loading::NotStored });
        choices.set_heading(&heading);
        Ok(choices)
    }
}
