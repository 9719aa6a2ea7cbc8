//! Finds a question, and the list that it offers, in what a script has printed.

use serde::{Deserialize, Serialize};

use crate::question::{PrintedItems, printed_items};
use crate::system::watchers::PrintedEnd;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Printed {
    /// How each stream ends, the likeliest to hold the question first.
    pub ends: Vec<PrintedEnd>,
    /// The text of the previous question, and the list that it has offered.
    pub previous: Option<(String, PrintedItems)>,
}

/// Says whether a text can name a question, which `>` and a line of dashes cannot.
pub fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

impl Printed {
    /// Returns the last line with words, for a question that has none of its own.
    pub fn last_words(&self) -> String {
        let mut lines = self.ends.iter().flat_map(|end| end.lines.iter().rev());
        lines.find(|line| has_words(line)).cloned().unwrap_or_default()
    }

    /// Returns the last line since the previous question, apart from this question's own. If stdout and
    /// stderr are apart and both have one, either may have come last, and the likelier comes first.
    pub fn lines_before(&self, own_line: Option<&str>) -> Vec<String> {
        let last_of = |end| {
            let lines = new_lines(end);
            lines[..lines.len()
                - usize::from(own_line.is_some() && lines.last().map(|it| &**it) == own_line)]
                .last()
                .cloned()
        };
        let lines: Vec<_> = self.ends.iter().filter_map(last_of).collect();
        if lines.is_empty() { vec![String::new()] } else { lines }
    }

    /// Returns the items that were printed since the previous question. A question that is asked
    /// again, as after a wrong number, still offers the items that it had.
    pub fn items_for(&self, question: &str) -> PrintedItems {
        let items = printed_items::find(self.ends.iter().rev().flat_map(new_lines), question);
        match &self.previous {
            // A line such as `9: no such disk` is no new list.
            Some((text, earlier))
                if text == question && printed_items::listed(&items).nth(1).is_none() =>
            {
                items.into_iter().chain(earlier.clone()).collect()
            }
            _ if is_pause(question) => PrintedItems::new(),
            _ => items,
        }
    }
}

fn new_lines(PrintedEnd { lines, new_lines, .. }: &PrintedEnd) -> &[String] {
    &lines[lines.len().saturating_sub(*new_lines)..]
}

/// The numbered lines before a pause are instructions, which may hold a generated password.
fn is_pause(question: &str) -> bool {
    let question = question.to_lowercase();
    question.contains("press")
        && ["any key", "to continue", "to finish", "to exit"].iter().any(|it| question.contains(it))
        && !question.contains(|c: char| c.is_ascii_digit())
}
