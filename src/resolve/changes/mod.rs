//! Puts [`Change`]s into words, for a prompt, for the resume screen and for an error.

pub mod advice;
mod new_lines;
mod wording;

pub use new_lines::{NewLines, hand_script_to_watcher, script_texts, store_script};

use crate::journal::record::Slot;
use crate::journal::{Attempt, Run};
use crate::process::setup::{GivenFiles, ScriptSetup};
use crate::resume::Change;
use crate::style::{Line, Theme};
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers::{PATIENCE, Request};
use crate::text::{self, units};

/// An error quotes this many lines in all, each cut to this width.
const LINES_IN_ERROR: usize = 10;
const WIDEST_IN_ERROR: usize = 300;

/// What has changed. Its summaries have only names, and may be stored and sent. Its lines may not.
#[derive(Clone, Default)]
pub struct Explanation(pub Vec<Item>);

#[derive(Clone)]
pub struct Item {
    /// A clause such as `$TARGET has changed`.
    pub summary: String,
    pub lines: NewLines,
}

/// Where the names and the lines for an explanation come from.
pub struct Explainer<'a> {
    pub run: &'a Run,
    pub setup: &'a ScriptSetup,
    /// Names the answer or the step in a slot.
    pub subject: &'a dyn Fn(Slot) -> Option<String>,
    /// The text of the script, if this process has it. Otherwise a watcher is asked for it.
    pub script: Option<&'a [u8]>,
    pub given_files: Option<&'a GivenFiles<'a>>,
    /// What is new in the output, or the last line.
    pub output: NewLines,
}

impl Explanation {
    /// Explains changes to a process inside an attempt. The journal must not be locked.
    pub fn within(
        attempt: &Attempt,
        changes: &[Change],
        output: NewLines,
        given_files: Option<&GivenFiles>,
    ) -> Self {
        let subject = |slot| {
            let saved = attempt.lock(WaitLimits::default()).ok()??.saved(slot).ok()??;
            saved.record.subject()
        };
        let (run, setup) = (&attempt.run, &attempt.token.setup);
        Explainer { run, setup, subject: &subject, script: None, given_files, output }
            .explain(changes)
    }

    /// Returns all of it as one clause, without any lines.
    pub fn summary(&self) -> String {
        Vec::from_iter(self.0.iter().map(|item| item.summary.as_str())).join(", and ")
    }

    /// Returns the rows that a prompt shows. `lead` stands before the first summary.
    pub fn rows(&self, theme: &Theme, lead: &str) -> Vec<Line> {
        let mut rows = Vec::new();
        for (index, item) in self.0.iter().enumerate() {
            let lead = if index == 0 { lead } else { "and " };
            rows.push(theme.warning("! ") + Line::plain(format!("{lead}{}", item.summary)));
            rows.extend(item.lines.rows(theme));
        }
        rows
    }

    /// Returns the lines of an error. `lead` stands before the first summary.
    pub fn hints(&self, lead: &str, attempt: Option<&Attempt>) -> Vec<String> {
        let (mut hints, mut quoted, mut room) = (Vec::new(), Vec::new(), LINES_IN_ERROR);
        // A step keeps its stderr, and printed text must never be stored.
        let is_in_step = attempt.is_some_and(|attempt| !attempt.token.steps.is_empty());
        for (index, Item { summary, lines }) in self.0.iter().enumerate() {
            hints.push(format!("{}{summary}", if index == 0 { lead } else { "and " }));
            let shown = lines.texts.iter().take(room);
            let mut own: Vec<_> =
                shown.map(|line| format!("  + {}", text::cut(line, WIDEST_IN_ERROR))).collect();
            room -= own.len();
            if let more @ 1.. = lines.count - own.len()
                && !own.is_empty()
            {
                own.push(format!("  and {}", units::count(more as u64, "more line")));
            }
            if is_in_step { &mut quoted } else { &mut hints }.extend(own);
        }
        if let Some(attempt) = attempt.filter(|_| !quoted.is_empty()) {
            write_past_steps(
                attempt,
                &format!("ask: these lines are new:\n{}\n", quoted.join("\n")),
            );
        }
        hints
    }
}

/// Writes to the stderr of `ask run`, so that no step around this process sees it.
fn write_past_steps(attempt: &Attempt, lines: &str) {
    let mut watchers = attempt.token.watchers.iter().flatten();
    let Some(run) = watchers.find(|enclosing| enclosing.step.is_none()) else { return };
    // Stderr is the last stream, and stdout stands for both if they are one.
    if let Some(stream) = run.watcher.streams.last() {
        let _ =
            run.watcher.request(&Request::Write(stream.destination), lines.as_bytes(), PATIENCE);
    }
}
