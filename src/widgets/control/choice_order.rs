//! The order in which a list's choices are shown: recommended ones first or, under a filter, the
//! best matches first.
//!
//! A *position* is a choice's place in the list as it was given. A *row* is its place in this
//! order.

use std::collections::HashSet;
use std::sync::Arc;

use crate::filter::{Filter, FilterJob, Matches};
use crate::question::{Choice, List, Question, Select};
use crate::text::Bytes;

pub const RECOMMENDED: &str = "(Recommended)";

pub struct ChoiceOrder {
    question: Question,
    select: Select,
    pub list: Arc<List>,
    /// The positions of the recommended choices, in ascending order.
    recommended: Vec<usize>,
    awaited_recommended: HashSet<Vec<u8>>,
    /// The initial values, or else the defaults, that have not turned up among the choices.
    pub awaited_defaults: HashSet<Vec<u8>>,
    /// A default that is a custom answer. That is only known once the list has ended without it.
    pub custom_default: Option<Bytes>,
    filter: Filter,
    query: String,
    /// How many chunks had arrived when the query was typed.
    chunks_at_query: usize,
    matches: Option<Arc<Matches>>,
}

impl ChoiceOrder {
    pub fn new(question: &Question, select: &Select) -> Self {
        Self {
            question: question.clone(),
            select: select.clone(),
            custom_default: None,
            list: Arc::default(),
            recommended: Vec::new(),
            awaited_recommended: select.recommended.iter().map(|value| value.to_vec()).collect(),
            awaited_defaults: match &select.initial[..] {
                [] => question.default_values().into_iter().map(<[u8]>::to_vec).collect(),
                initial => initial.iter().map(|value| value.to_vec()).collect(),
            },
            filter: Filter::default(),
            query: String::new(),
            chunks_at_query: 0,
            matches: None,
        }
    }

    /// Looks at all choices anew, for other initial values.
    pub fn start_over(&mut self, select: &Select) {
        *self = Self::new(&self.question, select);
    }

    /// Takes in new choices and matches, and returns the positions of the defaults that have
    /// arrived. `row` is changed so that it goes on pointing at the same choice.
    pub fn refresh(&mut self, row: Option<&mut usize>) -> Vec<usize> {
        let held = row.as_ref().and_then(|&&mut row| {
            Some((self.position(row)?, self.matches.as_ref().map(|matches| matches.ranks[row])))
        });
        let earlier = std::mem::replace(&mut self.list, self.select.choices.snapshot());
        let mut defaults = Vec::new();
        for (position, choice) in self.list.since(&earlier) {
            if self.awaited_defaults.is_empty() && self.awaited_recommended.is_empty() {
                break;
            }
            defaults.extend(self.awaited_defaults.remove(choice.value).then_some(position));
            self.recommended
                .extend(self.awaited_recommended.remove(choice.value).then_some(position));
        }
        // What is left of the default may be another spelling of a choice.
        if self.list.is_complete()
            && !std::mem::take(&mut self.awaited_defaults).is_empty()
            && self.select.initial.is_empty()
            && let Ok(Some(default)) = self.question.accept_default()
        {
            self.custom_default = default.written().cloned();
            defaults = default.positions;
        }
        if self.list.len() > earlier.len() || self.list.is_complete() != earlier.is_complete() {
            self.filter.request(&self.query, &self.list);
        }
        self.take_matches();
        if let (Some(row), Some((position, rank))) = (row, held) {
            *row = match (&self.matches, rank) {
                (Some(matches), Some(rank)) => matches.ranks.binary_search(&rank).unwrap_or(0),
                (Some(_), None) => 0,
                (None, _) => self.unfiltered_row(position),
            };
        }
        defaults
    }

    fn take_matches(&mut self) {
        if self.query.is_empty() {
            self.matches = None;
        } else if let Some(matches) =
            self.filter.latest().filter(|matches| matches.query == self.query)
        {
            self.matches = Some(matches);
        }
    }

    /// Sets the filter's text, and says whether that changes the filter.
    pub fn set_query(&mut self, query: &str) -> bool {
        let is_new = query.trim() != self.query;
        if is_new {
            (self.query, self.chunks_at_query) = (query.trim().to_owned(), self.list.chunks.len());
            self.filter.request(&self.query, &self.list);
            self.take_matches();
        }
        is_new
    }

    /// Says whether the rows still belong to an earlier query. No key may act on them then.
    pub fn is_stale(&self) -> bool {
        let is_current = |matches: &Arc<Matches>| {
            matches.query == self.query && matches.chunks >= self.chunks_at_query
        };
        !self.query.is_empty() && !self.matches.as_ref().is_some_and(is_current)
    }

    pub fn take_job(&mut self) -> Option<FilterJob> {
        self.filter.take_job()
    }

    pub fn is_filtered(&self) -> bool {
        !self.query.is_empty()
    }

    pub fn count(&self) -> usize {
        self.matches.as_ref().map_or(self.list.len(), |matches| matches.ranks.len())
    }

    /// Returns the position of the choice in this row.
    pub fn position(&self, row: usize) -> Option<usize> {
        if let Some(matches) = &self.matches {
            return matches.ranks.get(row).map(|rank| rank.position());
        }
        let Some(rest) = row.checked_sub(self.recommended.len()) else {
            return Some(self.recommended[row]);
        };
        let position =
            self.recommended.iter().fold(rest, |index, &taken| index + usize::from(taken <= index));
        (position < self.list.len()).then_some(position)
    }

    pub fn choice(&self, row: usize) -> Option<(usize, Choice<'_>)> {
        let position = self.position(row)?;
        Some((position, self.list.get(position)?))
    }

    pub fn unfiltered_row(&self, position: usize) -> usize {
        self.recommended
            .binary_search(&position)
            .unwrap_or_else(|before| position + self.recommended.len() - before)
    }

    pub fn is_recommended(&self, position: usize) -> bool {
        self.recommended.binary_search(&position).is_ok()
    }
}

/// Returns as much of a choice as could show in this many columns. A choice may have a megabyte.
pub fn visible_part(text: &[u8], columns: usize) -> &[u8] {
    &text[..text.len().min(columns.saturating_mul(32) + 256)]
}
