//! One execution of a script: beginning it, taking part in it, and ending it.

use std::fs::{self, File};
use std::path::PathBuf;

use super::file::doing;
use super::ledger::COUNTERS;
use super::record::{Event, Header, Outcome, Record, Step, StepName, VERSION};
use super::store::{RUNS, runs_in, with_way_out};
use super::{Durability, History, Journal, Ledger, Run, Store, Token, index};
use crate::error::{Context, Error, Exit, Result};
use crate::system::{files, streams, unique_id};
use crate::system::{processes, wait_limits::WaitLimits};
use crate::text::{quoted, shell_word};

const KEPT_RUNS: usize = 50;
const ATTEMPT: &str = "attempt-";

/// An attempt as seen by a process within it.
pub struct Attempt {
    pub token: Token,
    pub run: Run,
}

impl Attempt {
    pub fn of(token: Token) -> Self {
        Self { run: token.run(), token }
    }

    /// The attempt of this token, or `None`, with a note, if it has ended.
    pub fn join(token: Option<&Token>, wait_limits: WaitLimits) -> Result<Option<Self>> {
        let Some(attempt) = token.cloned().map(Self::of) else { return Ok(None) };
        let is_live = attempt.ledger(wait_limits)?.is_some();
        Ok(is_live.then_some(attempt))
    }

    /// Within the run's folder; it holds what lasts no longer than the attempt.
    pub(super) fn folder_name(&self) -> String {
        format!("{ATTEMPT}{}", self.token.attempt)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.run.folder().join(self.folder_name()).join(name)
    }

    /// Locks the journal. `None`, with a note, if the attempt has ended.
    pub fn ledger(&self, wait_limits: WaitLimits) -> Result<Option<Ledger<'_>>> {
        let ledger = match self.run.lock(wait_limits)? {
            Some(journal) if self.run.is_running(&journal)? => Ledger::open(self, journal)?,
            Some(_) => None,
            None if !self.run.store().root.join(RUNS).exists()
                && processes::is_alive(self.token.pid) =>
            {
                let journal = self.run.journal_path();
                return Err(Error::failed(format!("the journal {} has gone", journal.display()))
                    .hint("keep ASK_STATE_DIR out of folders that the script removes"));
            }
            None => None,
        };
        if ledger.is_none() {
            streams::note("the attempt in ASK_RUN has ended, so this is outside a run");
        }
        Ok(ledger)
    }

    /// Adds to the history, also after the attempt has ended.
    pub fn record(&self, event: Event, durability: Durability) -> Result<()> {
        self.run.lock_existing()?.append(&Record::now(event), durability)
    }

    /// A `--once` step must be known to have begun, or a crash would repeat it unasked.
    pub fn record_step_start(&self, step: &StepName) -> Result<()> {
        let durability =
            if step.slot.is_some() { Durability::Synced } else { Durability::Buffered };
        self.record(Event::StepStart(step.clone()), durability)
    }

    /// A step may outlive its attempt, and its result still counts. Which yeses the attempt had
    /// reached is no longer known then, so a `--once` success drops them all.
    pub fn record_step_end(&self, end: Step) -> Result<()> {
        let journal = self.run.lock_existing()?;
        if self.file(COUNTERS).exists() {
            return Ledger::open(self, journal)?.map_or(Ok(()), |mut ledger| ledger.end_step(end));
        }
        let mut drops = Vec::new();
        if end.step.slot.is_some() && end.outcome == Outcome::Succeeded {
            drops.extend(
                journal
                    .history()?
                    .saved()
                    .iter()
                    .filter(|(_, saved)| saved.is_approval())
                    .map(|(slot, _)| slot),
            );
        }
        journal.append(&Record::dropping(Event::Step(Box::new(end)), drops), Durability::Synced)
    }
}

/// An attempt as seen by the `ask run` that began it.
pub struct Owner {
    pub attempt: Attempt,
    running: File,
    /// Where its records start, so that ending it need not read the earlier ones again.
    start: u64,
    was_empty: bool,
}

impl Owner {
    pub fn start_new(store: &Store, name: &str) -> Result<Self> {
        let (family, id) = (store.folder_of(name), unique_id()?);
        let older = runs_in(&family)?;
        let number =
            older.first().and_then(Run::number).map_or(1, |newest| newest.saturating_add(1));
        // Made under a name that is no run's, so that nobody sees it before it is running.
        let draft = Run::at(family.join(format!("new-{id}")));
        let run = Run::at(family.join(format!("{number:06}-{id}")));
        let make = || {
            // Deleting a name's last run removes the folder that this may just have made.
            let create = || files::create_folders(draft.folder());
            (0..10)
                .fold(create(), |made, _| made.or_else(|_| create()))
                .and_then(|()| files::open_or_create(&draft.journal_path()))
                .or_failed(doing("create", &family))
                .map_err(with_way_out)?;
            let journal = draft.lock_existing()?;
            let owner = Self::begin(&draft, &journal, &History::default(), name)?;
            fs::rename(draft.folder(), run.folder()).or_failed(doing("create", run.folder()))?;
            // Up to the state folder's own parent, which we may have no right to open.
            let mut synced = run.folder().ancestors().take(5).map(files::sync_folder);
            synced
                .by_ref()
                .take(4)
                .collect::<Result<(), _>>()
                .or_failed(doing("sync", run.folder()))?;
            synced.for_each(drop);
            let attempt = Attempt::of(Token::new(&run, name, owner.attempt.token.attempt));
            Ok(Self { attempt, ..owner })
        };
        let owner = make().inspect_err(|_: &Error| {
            let _ = [&draft, &run].map(|made| fs::remove_dir_all(made.folder()));
        })?;
        store.restore_privacy();
        for old in older.iter().skip(KEPT_RUNS - 1) {
            // One that cannot be deleted now is tried again by the next run.
            let _ = old.lock_existing().and_then(|journal| old.delete(journal));
        }
        Ok(owner)
    }

    /// Begins another attempt of a run that the caller has locked and read.
    pub fn go_on(run: &Run, journal: &Journal, history: &History, name: &str) -> Result<Self> {
        if run.is_running(journal)? {
            return Err(Error::invalid(format!("the run {} is still running", quoted(name))).hint(
                format!(
                    "wait for it, or start another beside it: ask run --fresh --name {} ...",
                    shell_word(name)
                ),
            ));
        }
        run.store().restore_privacy();
        files::make_private(run.family());
        files::make_tree_private(run.folder());
        let owner = Self::begin(run, journal, history, name)?;
        // An asker may have been killed between its write and its sync.
        journal.sync().map(|()| owner)
    }

    fn begin(run: &Run, journal: &Journal, history: &History, name: &str) -> Result<Self> {
        let attempt = Attempt::of(Token::new(run, name, unique_id()?));
        let running = run.keep_running(journal).map_err(with_way_out)?;
        let prepare = || {
            let is_stale = |path: &&PathBuf| {
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(ATTEMPT))
            };
            files::list(run.folder())?.iter().filter(is_stale).try_for_each(fs::remove_dir_all)?;
            files::create_folders(&attempt.file(""))
        };
        prepare().or_failed(doing("write to", run.folder())).map_err(with_way_out)?;
        Ledger::prepare(&attempt, history)?;
        index::build(&attempt.file("index"), history)?;
        if history.name().is_none() {
            journal.start(&Header {
                version: VERSION,
                id: run.id().to_owned(),
                name: name.to_owned(),
            })?;
        }
        journal.append(&Record::now(Event::Attempt), Durability::Buffered)?;
        Ok(Self { attempt, running, start: journal.size()?, was_empty: history.is_empty() })
    }

    /// Says whether the run is unfinished, and has something saved or open.
    pub fn end(self, exit: Exit) -> Result<bool> {
        let Self { attempt, running, start, was_empty } = self;
        let run = &attempt.run;
        let gone = || Error::failed(format!("{} has been removed", run.folder().display()));
        let journal = run.lock(WaitLimits::default())?.ok_or_else(gone)?;
        let ledger = Ledger::open(&attempt, journal)?.ok_or_else(gone)?;

        let final_no = ledger.final_no()?.filter(|_| exit != Exit::SUCCESS);
        let journal = ledger.journal;
        let own = History::parse_from(&journal.read(start..journal.size()?)?, start);
        let history = own.or_else(|_| journal.history())?;
        let has_open = !run.open_questions(&history, &journal)?.is_empty();
        let finished = exit == Exit::SUCCESS && !has_open;
        let _ = fs::remove_dir_all(attempt.file(""));
        drop(running);

        let is_empty = !has_open && was_empty && history.is_empty();
        if is_empty && !hides_older_run(run)? {
            run.delete(journal)?;
        } else {
            let end = Event::End { exit: exit.code(), finished, final_no };
            journal.append(&Record::now(end), Durability::Synced)?;
            drop(journal);
            super::output::trim(&run.store(), 0);
        }
        Ok(!finished && !is_empty)
    }
}

fn hides_older_run(run: &Run) -> Result<bool> {
    Ok(matches!(&runs_in(run.family())?[..], [newest, _, ..] if newest == run))
}
