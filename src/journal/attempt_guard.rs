//! Beginning and ending an attempt, which is the job of `ask run`.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::time::SystemTime;

use super::attempt::{FOLDER_PREFIX, STATE_FILE};
use super::attempt_state::AttemptState;
use super::file::doing;
use super::output::total_size;
use super::record::{Event, Header, Record, Script, VERSION};
use super::run::runs_in;
use super::store::with_state_dir_hint;
use super::{
    Attempt, Durability, History, Journal, LockedAttempt, NewAttempt, Run, Store, Token, earlier,
    index, old_formats,
};
use crate::digest::Digest;
use crate::error::{Context, Error, Exit, Failure, Result};
use crate::resume::Invalidation;
use crate::resume::setup::{AttemptSetup, Setup};
use crate::system::wait_limits::WaitLimits;
use crate::system::{files, unique_id};
use crate::text::{quoted, shell_word};

/// How many runs of each name are kept.
const KEPT_RUNS: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttemptEnd {
    /// The run is unfinished, and has something saved or open.
    Resumable,
    /// The script has succeeded, but only by going on without an answer.
    Unanswered,
    Complete,
}

/// Keeps an attempt running until [`Self::end`] is called or the process dies.
pub struct AttemptGuard {
    pub attempt: Attempt,
    running: File,
    /// The offset at which its records start, so that ending need not read the earlier ones again.
    start: u64,
    was_empty: bool,
    script_id: Option<Digest>,
}

impl AttemptGuard {
    /// Creates a run and begins its first attempt.
    pub fn start_new(store: &Store, new: &NewAttempt) -> Result<Self> {
        let (name_dir, id) = (store.name_dir(new.run_name), unique_id()?);
        let older = runs_in(&name_dir)?;
        if older.is_empty() && !store.exists() {
            store.mark_open_index_complete();
        }
        // It is made under a name that is not a run's, so that nobody sees it before it is running.
        let unnamed = Run::at(name_dir.join(format!("new-{id}")));
        let run = Run::after(older.first(), &name_dir, &id);
        let guard = Self::create(&unnamed, &run, new).inspect_err(|_| {
            let _ = [&unnamed, &run].map(|made| fs::remove_dir_all(made.folder()));
        })?;
        store.restore_privacy();
        for old in older.iter().skip(KEPT_RUNS - 1) {
            // If one cannot be deleted now, the next run tries again.
            let _ = old.lock_existing().and_then(|journal| old.delete(journal));
        }
        Ok(guard.listed())
    }

    /// Creates a run that only holds questions, and returns its attempt too. It starts no script.
    pub fn start_for_questions(
        store: &Store,
        run_name: &str,
        script: Script,
    ) -> Result<(Self, Attempt)> {
        let new = NewAttempt { run_name, script, ..NewAttempt::default() };
        let guard = Self::start_new(store, &new)?;
        let attempt = Attempt::of(guard.attempt.token.clone());
        Ok((guard, attempt))
    }

    fn create(unnamed: &Run, run: &Run, new: &NewAttempt) -> Result<Self> {
        files::create_folders_despite_races(unnamed.folder())
            .and_then(|()| files::open_or_create(&unnamed.journal_path()))
            .or_failed(doing("create", unnamed.name_dir()))
            .map_err(with_state_dir_hint)?;
        let journal = unnamed.lock_existing()?;
        let guard = Self::begin(run, unnamed, &journal, &History::default(), new)?;
        fs::rename(unnamed.folder(), run.folder()).or_failed(doing("create", run.folder()))?;

        sync_new_folders(run).or_failed(doing("sync", run.folder()))?;
        let attempt = Attempt::of(Token::new(run, new, guard.attempt.token.attempt, 0));
        Ok(Self { attempt, ..guard })
    }

    /// Begins another attempt of a run that the caller has locked and read. The run becomes the
    /// newest of its name. `has_first_arguments` says whether the script can be taken to have the
    /// arguments that it had in format 1, which has not recorded them.
    pub fn resume(
        run: &Run,
        journal: Journal,
        history: &History,
        new: &NewAttempt,
        has_first_arguments: bool,
    ) -> Result<Self> {
        if run.is_running(&journal)? {
            let hint = format!(
                "wait for it, or start another beside it: ask run --fresh --name {} ...",
                shell_word(new.run_name)
            );
            return Err(Error::invalid(format!(
                "the run {} is still running",
                quoted(new.run_name)
            ))
            .hint(hint));
        }
        run.store().restore_privacy();
        files::make_private(run.name_dir());
        files::make_tree_private(run.folder());
        journal.upgrade(history.version())?;
        let reread = invalidate_lapsed(&journal, history, new, has_first_arguments)?;
        let guard = Self::begin(run, run, &journal, reread.as_ref().unwrap_or(history), new)?;
        // An asker may have been killed between its write and its sync.
        journal.sync()?;
        let Token { attempt: id, number, .. } = guard.attempt.token;
        let mut token = Token::new(&run.make_newest(&journal)?, new, id, number);
        token.format3 = old_formats::has_format_3_answers(history).then(|| new.format3.clone());
        token.output_rules.needs_exact = token.format3.is_some();
        token.flags.again = history.scripts().flatten().any(|script| script.again);
        Ok(Self { attempt: Attempt::of(token), ..guard }.listed())
    }

    /// The files are in `run`, which is yet to become `named` if it is new.
    fn begin(
        named: &Run,
        run: &Run,
        journal: &Journal,
        history: &History,
        new: &NewAttempt,
    ) -> Result<Self> {
        let number = history.attempts.len();
        let attempt = Attempt::of(Token::new(run, new, unique_id()?, number));
        let running = run.keep_running(journal).map_err(with_state_dir_hint)?;
        let prepare_folder = || {
            let is_stale = |path: &&PathBuf| {
                path.file_name()
                    .is_some_and(|name| name.to_string_lossy().starts_with(FOLDER_PREFIX))
            };
            // On NFS this fails while a process of a killed attempt lives on, which does no harm
            // once its state is gone.
            for stale in files::list(run.folder())?.iter().filter(is_stale) {
                files::if_present(fs::remove_file(stale.join(STATE_FILE)))?;
                let _ = fs::remove_dir_all(stale);
            }
            files::create_folders(&attempt.file(""))
        };
        prepare_folder().or_failed(doing("write to", run.folder())).map_err(with_state_dir_hint)?;
        let attempts = earlier::attempts(history);
        AttemptState::create(&attempt.state_path(), history, &attempts)?;
        let setup = if number == 0 { new.setup.now() } else { new.setup.with_tracked_files() };
        let found = new.setup.basis(setup, number, named.salt());
        if number > 0 {
            let mut log = earlier::setup_log(history, &attempts);
            log.0.push(AttemptSetup { found: found.clone(), ..AttemptSetup::default() });
            attempt.write_setup_log(&log)?;
        }
        index::build(&attempt.index_path(), history)?;
        if history.name().is_none() {
            journal.start(&Header {
                version: VERSION,
                id: run.id().to_owned(),
                name: new.run_name.to_owned(),
            })?;
        }
        let event = Event::Attempt {
            script: Some(Box::new(new.script.clone())),
            found: Some(Box::new(found)),
        };
        journal.append(&Record::now(event), Durability::Buffered)?;
        let (start, was_empty) = (journal.size()?, history.is_empty());
        Ok(Self { attempt, running, start, was_empty, script_id: new.script_id })
    }

    fn listed(self) -> Self {
        if let Some(script_id) = self.script_id {
            self.attempt.run.list_as_unfinished(script_id);
        }
        self
    }

    /// Records the script's exit status, and the setup that `left` returns. That is told whether the
    /// run has finished, and when its questions were waiting. A run with nothing in it is deleted.
    pub fn end(
        self,
        exit: Exit,
        left: impl FnOnce(bool, &[Range<SystemTime>]) -> Option<Setup>,
    ) -> Result<AttemptEnd> {
        let Self { attempt, running, start, was_empty, script_id } = self;
        let run = &attempt.run;
        let gone = || Error::failed(format!("{} has been removed", run.folder().display()));
        let journal = run.lock(WaitLimits::default())?.ok_or_else(gone)?;
        let locked = LockedAttempt::open(&attempt, journal)?.ok_or_else(gone)?;
        locked.invalidate_unused_cancels()?;
        let final_no = locked.final_no()?.filter(|_| exit != Exit::SUCCESS);
        let LockedAttempt { journal, state, .. } = locked;
        drop(state);

        let own_records = History::parse_from(&journal.read(start..journal.size()?)?, start);
        let history = own_records.or_else(|_| journal.history())?;
        let has_open = !run.open_questions(&history, &journal)?.is_empty();
        let is_unanswered = exit == Exit::SUCCESS && history.has_left_question_open();
        let exit = if is_unanswered { Failure::Unanswered.exit() } else { exit };
        let finished = exit == Exit::SUCCESS && !has_open;
        if !has_open {
            run.unlist_as_open();
        }
        let _ = fs::remove_dir_all(attempt.file(""));
        drop(running);

        let is_empty = !has_open && was_empty && history.is_empty();
        if is_empty && !hides_older_run(run)? {
            run.delete(journal)?;
        } else {
            let left = (!is_empty).then(|| left(finished, &history.waits())).flatten();
            let left = left.map(|setup| setup.salted(run.salt()));
            let end = Event::End { exit: exit.code(), finished, final_no, left };
            journal.append(&Record::now(end), Durability::Synced)?;
            drop(journal);
            // If the run has finished, its output may now be deleted to make room.
            total_size::add(&run.store(), 0);
        }
        if is_unanswered {
            return Ok(AttemptEnd::Unanswered);
        } else if !finished && !is_empty {
            return Ok(AttemptEnd::Resumable);
        }
        if let Some(script_id) = script_id {
            run.unlist_as_unfinished(script_id);
        }
        Ok(AttemptEnd::Complete)
    }
}

/// Syncs the folder of a new run and those above it, any of which may be new too.
fn sync_new_folders(run: &Run) -> io::Result<()> {
    let store = run.store();
    for folder in run.folder().ancestors().take_while(|it| it.starts_with(store.folder())) {
        files::sync_folder(folder)?;
    }
    // We may have no right to open the folder that holds the state folder.
    let _ = store.folder().parent().map(files::sync_folder);
    Ok(())
}

/// Records what no attempt may replay from now on. If that is anything, it returns the new history.
fn invalidate_lapsed(
    journal: &Journal,
    history: &History,
    new: &NewAttempt,
    has_first_arguments: bool,
) -> Result<Option<History>> {
    let arguments = new.script.arguments;
    let for_others = old_formats::given_for_other_arguments(
        history,
        arguments,
        has_first_arguments.then_some(arguments),
    );
    let mut lapsed = earlier::lapsed(history);
    lapsed.extend(for_others.into_iter().map(|slot| (slot, Invalidation::ArgumentsChanged)));
    lapsed.sort_by_key(|(_, reason)| *reason as u8);
    for group in lapsed.chunk_by(|one, other| one.1 == other.1) {
        let slots = group.iter().map(|(slot, _)| *slot).collect();
        journal.append(&Record::invalidation(group[0].1, slots), Durability::Buffered)?;
    }
    if lapsed.is_empty() { Ok(None) } else { journal.history().map(Some) }
}

/// Says whether deleting this run would make an older one the newest, and so be resumed again.
fn hides_older_run(run: &Run) -> Result<bool> {
    Ok(matches!(&runs_in(run.name_dir())?[..], [newest, _, ..] if newest == run))
}
