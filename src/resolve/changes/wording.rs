//! The clause for each change.

use super::{Explainer, Explanation, Item, NewLines};
use crate::resume::setup::{HOST, Part, SetupChange};
use crate::resume::{Change, Invalidation, Slot};
use crate::system::sockets;
use crate::text::units;

/// A clause names this many files, and this many answers and steps get a clause each.
const MOST_NAMED: usize = 5;

impl Explainer<'_> {
    pub fn explain(&self, changes: &[Change]) -> Explanation {
        let is_fact = |change: &&Change| {
            matches!(
                change,
                Change::Answer { .. } | Change::YesGivenAgain(_) | Change::StepRanAgain(_)
            )
        };
        let facts = changes.iter().filter(is_fact);
        let mut items: Vec<_> =
            facts.clone().take(MOST_NAMED).filter_map(|it| self.item(it)).collect();
        if let more @ 1.. = facts.count().saturating_sub(MOST_NAMED) {
            items.push(Item::new(format!("{more} more of the answers and steps before it differ")));
        }
        items.extend(changes.iter().filter(|it| !is_fact(it)).filter_map(|it| self.item(it)));
        items.extend(self.tracked_files(changes));
        // A variable may be compared both at the script's start and at the call.
        let mut told = std::collections::HashSet::new();
        items.retain(|item| !item.lines.texts.is_empty() || told.insert(item.summary.clone()));
        Explanation(items)
    }

    fn item(&self, change: &Change) -> Option<Item> {
        let name = |slot: Slot| (self.subject)(slot).unwrap_or("an answer before it".to_owned());
        let with_output = |summary: String| Some(Item { summary, lines: self.output.clone() });
        let summary = match *change {
            Change::Setup(ref change) => return self.setup_item(change),
            Change::Output { .. } => {
                return with_output(format!(
                    "the text that was printed before it has changed{}",
                    self.output.counts()
                ));
            }
            Change::LastLine => {
                return with_output("the last line before it has changed".to_owned());
            }
            Change::LoopText => {
                return with_output("the text since the previous question has changed".to_owned());
            }
            Change::NewFact(slot) => match slot.and_then(self.subject) {
                Some(subject) => &format!("{subject} is new, or has changed"),
                None => "a question or step before it has ended differently",
            },
            Change::Answer { slot, .. } => &format!("{} has changed", name(slot)),
            Change::YesGivenAgain(slot) => &format!("{} was given anew", name(slot)),
            Change::StepRanAgain(slot) => &format!("{} has run again", name(slot)),
            Change::Arguments | Change::Lapsed(Invalidation::ArgumentsChanged) => {
                "the script now has other arguments"
            }
            Change::LoopShifted | Change::Lapsed(Invalidation::LoopShifted) => {
                "an answer before it was not replayed, so it may now be about another item"
            }
            Change::Lapsed(Invalidation::StepRan) => "a step before it has run since",
            Change::Lapsed(Invalidation::EarlierAnswerForgotten) => {
                "an answer before it was forgotten"
            }
            Change::Lapsed(_) => "an answer before it has changed",
            Change::UnseenScript => "the script comes from stdin, so it may have been edited",
            Change::UnseenOutput if sockets::are_refused() => {
                &format!("the output before it could not be compared, since {}", sockets::REFUSED)
            }
            Change::UnseenOutput => "the text that was printed before it could not be compared",
            Change::KeyPresses => "another program has read keys before it",
            Change::OtherItem => "the item that was chosen now has another label",
            Change::FinishedRound => "what was chosen here last time has been done",
            Change::FinalCancel => "it was cancelled last time",
            Change::Name(slot) => &format!("it ran under another name, as {}", name(slot)),
            Change::Command(_) => "its command has changed",
            Change::Folder(_) => "it is now in another folder",
            Change::KeyAddedOrDropped(_) => "a key has been added to it or taken away",
            Change::Enclosure(_) => "the step or script around it has changed",
            Change::Overwritten(_) => "another command has run under its name since",
        };
        Some(Item::new(summary.to_owned()))
    }

    /// Returns `None` for a tracked file, since those share one item.
    fn setup_item(&self, SetupChange { part, name, from, to }: &SetupChange) -> Option<Item> {
        let how = |new: &'static str, gone: &'static str| match (from, to) {
            (None, _) => new,
            (_, None) => gone,
            _ => "has changed",
        };
        Some(Item::new(match part {
            Part::Script => {
                let lines = from
                    .zip(*to)
                    .and_then(|it| NewLines::of_script(self.run, it.0, it.1, self.script));
                let lines = lines.unwrap_or_default();
                return Some(Item {
                    summary: format!("{name} has been edited{}", lines.counts()),
                    lines,
                });
            }
            Part::LoadedFile => format!("the loaded file {name} {}", how("is new", "is gone")),
            Part::Variable | Part::Target => {
                format!("${name} {}", how("is now set", "is no longer set"))
            }
            Part::Place if name == HOST => "the script now runs on another host".to_owned(),
            Part::Place => "the script was started in another folder".to_owned(),
            Part::GivenFile => {
                let path = self.given_files.and_then(|files| files.describe(name));
                format!("{} has changed", path.as_deref().unwrap_or("a file that it is given"))
            }
            Part::Commit => {
                let [old, new] = [from, to].map(|commit| commit.unwrap_or_default());
                let tree = self.setup.work_tree.as_ref();
                let files = tree.map(|tree| tree.files_between(old, new)).unwrap_or_default();
                let commit = format!("git is now at the commit {}", &new.to_string()[..7]);
                return Some(match files.is_empty() {
                    true => Item::new(commit),
                    false => Item::naming(&format!("{commit}, with changes to"), files),
                });
            }
            Part::TrackedFile => return None,
        }))
    }

    /// Leaves out a file that has been named as a script, as a loaded file or as a step's.
    fn tracked_files(&self, changes: &[Change]) -> Option<Item> {
        let of_setup = changes.iter().filter_map(Change::setup);
        let is_named = |file: &SetupChange| {
            let mut files = of_setup
                .clone()
                .filter(|it| it.part != Part::TrackedFile && !it.part.is_variable());
            file.to.is_some() && files.any(|other| other.to == file.to)
        };
        let tracked = of_setup.clone().filter(|it| it.part == Part::TrackedFile && !is_named(it));
        let mut names: Vec<_> = tracked.map(|file| file.name.clone()).collect();
        names.dedup();
        match &names[..] {
            [] => None,
            [only] => Some(Item::new(format!("the tracked file {only} has changed"))),
            _ => Some(Item::naming("these tracked files have changed:", names)),
        }
    }
}

impl Item {
    fn new(summary: String) -> Self {
        Self { summary, lines: NewLines::default() }
    }

    /// Names a few files in the summary, and all of them in the lines if there are more.
    fn naming(lead: &str, names: Vec<String>) -> Self {
        match names.len() {
            ..=MOST_NAMED => Self::new(format!("{lead} {}", names.join(", "))),
            count => Self {
                summary: format!("{lead} {}", units::count(count as u64, "file")),
                lines: NewLines::of_texts(names),
            },
        }
    }
}
