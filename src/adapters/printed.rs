//! Finds a question, and the list that it offers, in what a script has printed.

use serde::{Deserialize, Serialize};

use crate::question::PrintedItems;
use crate::system::watchers::PrintedEnd;

/// What follows the number or letter of an item, as in `2) sdb`.
const MARKS: [char; 4] = [')', ']', '.', ':'];
const LONGEST_NUMBER: usize = 3;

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

    /// Returns the items that were printed since the previous question. A question that is asked
    /// again, as after a wrong number, still offers the items that it had.
    pub fn items_for(&self, question: &str) -> PrintedItems {
        let mut items = PrintedItems::new();
        for PrintedEnd { lines, new_lines, .. } in self.ends.iter().rev() {
            for line in &lines[lines.len().saturating_sub(*new_lines)..] {
                items.extend(item_names(line).map(|name| (name.to_lowercase(), line.clone())));
            }
        }
        // A prompt such as `Disk [1]:` offers nothing by itself.
        items.retain(|_, line| line != question || item_names(line).count() > 1);
        match &self.previous {
            Some((text, earlier)) if items.is_empty() && text == question => earlier.clone(),
            _ => items,
        }
    }
}

/// Returns the numbers and letters that start the items of a line: `2` in `2)`, `[2]`, `2.`, `2:` or
/// `2 -`, and in the first column of a table. A line may have several, in columns.
fn item_names(line: &str) -> impl Iterator<Item = &str> {
    let columns = || line.split(['\t', '|', '│']).flat_map(|part| part.split("  "));
    let mut filled = columns().map(str::trim).filter(|column| !column.is_empty());
    let row_number = filled.next().filter(|it| it.parse::<u8>().is_ok() && filled.next().is_some());
    let marked = columns().filter_map(|column| {
        let column = column.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (name, rest) = column.split_at(column.find(|c: char| !c.is_ascii_alphanumeric())?);
        let is_name = name.len() == 1
            || (1..=LONGEST_NUMBER).contains(&name.len()) && name.parse::<u16>().is_ok();
        let is_marked = match rest.strip_prefix(MARKS) {
            // `1.5` and `9:30` are no items.
            Some(label) => !label.starts_with(|c: char| c.is_ascii_digit()),
            None => rest.starts_with(" -") || rest.starts_with(" =") || rest.starts_with(" )"),
        };
        (is_name && is_marked).then_some(name)
    });
    row_number.into_iter().chain(marked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_starts_with_a_marked_number_or_letter() {
        for (line, names) in [
            ("2) sdb", "2"),
            ("[12] sdb", "12"),
            ("* (a) all   (q) quit", "a q"),
            ("1. one\t2 - two", "1 2"),
            ("| 1 | usb | 8 |", "1"),
            ("2 packages upgraded", ""),
            ("1.5 GB are free", ""),
            ("Note: none", ""),
        ] {
            assert_eq!(item_names(line).collect::<Vec<_>>().join(" "), names, "{line}");
        }
    }
}
