//! Saves what a person has decided about changes: a Keep, `again for all` or `skip all`.

use super::LockedAttempt;
use crate::error::Result;
use crate::journal::attempt_state::Counter;
use crate::journal::record::{Event, Record, Slot};
use crate::journal::{Durability, Outlook, Prospect};
use crate::printed::{Lines, Replacement};
use crate::resume::output::KeptOutput;
use crate::resume::{Change, Comparison, StepChoice, for_all};
use crate::system::user;

impl LockedAttempt<'_> {
    /// Accepts changes for good. `lines` is the output before and after, if that is among them, and
    /// `summary` describes them for the log.
    pub fn keep(
        &mut self,
        changes: &[Change],
        lines: Option<(Lines, Lines)>,
        summary: &str,
    ) -> Result<()> {
        let store = |lines: Lines| {
            let name = lines.digest();
            self.attempt.run.store_lines(name, || lines).then_some(name)
        };
        let replacement = lines.map(|(from, to)| Replacement::new(from, to));
        let files = replacement.and_then(|it| Some([store(it.from)?, store(it.to)?]));
        let output = changes.iter().find_map(|change| match *change {
            Change::Output { from, to } => Some(KeptOutput { from, to, files }),
            _ => None,
        });
        let setup: Vec<_> = changes.iter().filter_map(Change::setup).cloned().collect();

        let mut log = self.attempt.setup_log()?;
        if let Some(running) = log.0.last_mut() {
            running.kept.extend(setup.clone());
            running.kept_output.extend(output.clone());
        }
        let text = format!("{} pressed Keep, although {summary}", user::name());
        self.journal.append(&Record::now(Event::Note { text }), Durability::Buffered)?;
        self.journal.append(&Record::now(Event::Keep { setup, output }), Durability::Synced)?;
        self.attempt.write_setup_log(&log)?;
        self.announce_decision()
    }

    pub fn decide_for_all(
        &mut self,
        choice: StepChoice,
        steps: &[Slot],
        shown: &[Change],
    ) -> Result<()> {
        self.state.apply(|memory| for_all::decide(memory, choice, steps, shown))?;
        self.announce_decision()
    }

    pub fn decided_for_all(
        &mut self,
        step: Slot,
        changes: &[Change],
    ) -> Result<Option<StepChoice>> {
        self.state.apply(|memory| for_all::decided(memory, step, changes))
    }

    /// Has the questions that wait in parallel branches look whether they are still needed.
    fn announce_decision(&mut self) -> Result<()> {
        self.state.increment(Counter::Decisions)?;
        self.wake_askers();
        Ok(())
    }

    /// Returns what earlier attempts have saved, and this one has yet to come to.
    pub fn ahead(&mut self) -> Result<Vec<Prospect>> {
        let (token, log) = (&self.attempt.token, self.attempt.setup_log()?);
        let outlook = Outlook {
            run: &self.attempt.run,
            log: &log,
            setup: &token.setup,
            format3: token.format3.as_ref(),
            watches_output: token.watchers.is_some(),
        };
        let mut prospects = outlook.prospects(&self.journal.history()?);
        self.state
            .apply(|memory| prospects.retain(|it| !Comparison(memory).has_come_to(it.slot)))?;
        Ok(prospects)
    }
}
