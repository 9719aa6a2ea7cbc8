//! The rounds of an adopted script's menu. Such a script has no steps, so replaying a menu's choice
//! would repeat all the work that followed it.

use std::collections::{HashMap, HashSet};

use super::memory::{Mark, entries};
use super::{Memory, Slot};
use crate::digest::Digest;

/// One question of an adopted script, and how it has ended.
pub struct Page {
    pub slot: Slot,
    /// The digest of its text and title.
    pub name: Digest,
    /// The digest of all that was printed before it.
    pub printed: Option<Digest>,
    /// Its answer was given in this attempt, and not replayed.
    pub is_new_answer: bool,
    pub button: Button,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    /// A person has picked one item of a list.
    MenuItem,
    No,
    Cancel,
    Other,
    /// The question got no answer.
    None,
}

entries! {
    Finished(Slot) -> Mark;
    MayRepeat -> Mark;
}

/// Notes the menu choices whose work the script has done, which shows in that it has come back to
/// the menu. Each item of `attempts` has the pages of one attempt.
pub fn add_attempts(memory: &mut dyn Memory, attempts: &[Vec<Page>]) {
    let mut finished = HashSet::new();
    for pages in attempts {
        let mut last_time = HashMap::new();
        for (position, page) in pages.iter().enumerate() {
            if page.is_new_answer {
                finished.remove(&page.slot);
            }
            if let Some(start) = last_time.insert(page.name, position)
                && pages[start].button == Button::MenuItem
                && !has_gone_back(&pages[start..position])
            {
                finished.insert(pages[start].slot);
            }
        }
    }
    finished.into_iter().for_each(|slot| memory.mark(Finished(slot)));
}

/// Says whether each answer has been taken back, as in a wizard. Cancel takes one back. So does No,
/// which a wizard may call Back, if the script has printed nothing since the first question.
fn has_gone_back(pages: &[Page]) -> bool {
    let advance = |page: &Page| match page.button {
        Button::Cancel => -1,
        Button::No if page.printed == pages[0].printed => -1,
        Button::MenuItem | Button::No | Button::Other => 1,
        Button::None => 0,
    };
    pages.iter().map(advance).sum::<i64>() <= 0
}

pub fn allow_repeating(memory: &mut dyn Memory) {
    memory.mark(MayRepeat);
}

/// Says whether the choice in this slot is withheld because its work is done.
pub(super) fn is_finished(memory: &dyn Memory, slot: Slot) -> bool {
    memory.has(Finished(slot)) && !memory.has(MayRepeat)
}
