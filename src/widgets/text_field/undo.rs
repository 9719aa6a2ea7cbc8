//! The changes to a text, for Ctrl-_ to take back one by one.

use std::collections::VecDeque;
use std::ops::Range;

/// Older changes are forgotten.
const MOST_CHANGES: usize = 200;

struct Change {
    /// Where the new text is.
    inserted: Range<usize>,
    removed: String,
    cursor_before: usize,
}

#[derive(Default)]
pub struct UndoLog(VecDeque<Change>);

impl UndoLog {
    /// Notes that `removed` has been replaced. The letters of a word that is typed count as one change.
    pub fn record(&mut self, start: usize, removed: &str, inserted: &str, cursor_before: usize) {
        let is_letter = inserted.chars().count() == 1 && !inserted.contains(char::is_whitespace);
        match self.0.back_mut() {
            _ if removed == inserted => {}
            Some(last)
                if is_letter
                    && removed.is_empty()
                    && last.removed.is_empty()
                    && last.inserted.end == start =>
            {
                last.inserted.end += inserted.len();
            }
            _ => {
                self.0.drain(..self.0.len().saturating_sub(MOST_CHANGES));
                let inserted = start..start + inserted.len();
                self.0.push_back(Change { inserted, removed: removed.to_owned(), cursor_before });
            }
        }
    }

    /// Takes back the last change, and returns where the cursor was before it.
    pub fn undo(&mut self, text: &mut String) -> Option<usize> {
        let Change { inserted, removed, cursor_before } = self.0.pop_back()?;
        text.replace_range(inserted, &removed);
        Some(cursor_before)
    }
}
