//! Open questions: the asker's side, and the side of `ask pending` and `ask answer`.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::file::doing;
use super::ledger::distinct;
use super::record::{Answer, Asked, Event, Open, Posted, Record, Slot};
use super::{Counter, Durability, Ledger, Run};
use crate::error::{Context, Error, Result};
use crate::question::{KindName, Question, Reply, Source};
use crate::system::mailbox::{self, Mailbox};
use crate::system::{files, unique_id, user};
use crate::text::quoted;

/// A process that waits for answers. Its questions close when this is dropped, or when it dies.
pub struct Asker {
    /// Within the run's folder.
    name: String,
    path: PathBuf,
    locked: File,
    /// Rung by `ask answer`.
    pub mailbox: Option<Mailbox>,
}

impl Drop for Asker {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn mailbox_name(asker: &str) -> &str {
    asker.rsplit('/').next().unwrap_or(asker)
}

impl Ledger<'_> {
    pub fn new_asker(&self) -> Result<Asker> {
        let name = format!("{}/asker-{}", self.attempt.folder_name(), unique_id()?);
        let path = self.attempt.run.folder().join(&name);
        let file = files::open_or_create(&path).or_failed(doing("create", &path))?;
        file.lock().or_failed(doing("lock", &path))?;
        Ok(Asker { mailbox: Mailbox::open(mailbox_name(&name)), name, path, locked: file })
    }

    /// Opens a question under a new ticket. Without an asker it is left open for a resume.
    /// `later` are the yeses below it in its form, which were saved before it was opened.
    pub fn open_question(
        &mut self,
        asked: &Asked,
        question: &Question,
        asker: Option<&Asker>,
        later: Vec<Slot>,
    ) -> Result<Open> {
        let mut passed = Vec::new();
        if self.saved(asked.slot)?.is_some_and(|saved| saved.stands()) {
            let history = self.journal.history()?;
            passed = self.split_by_reach(&history, history.resting_on(asked.slot))?.0;
        }
        let open = Open {
            ticket: unique_id()?,
            asker: asker.map(|asker| asker.name.clone()),
            asked: asked.clone(),
            prompt: Posted::of(question),
            ahead: [self.approvals_ahead()?, later].concat(),
            passed,
        };
        match asker {
            Some(asker) => {
                // A gate's lines go with the asker's file, and leave no trace once it is answered.
                let mut open = open.clone();
                let preview = std::mem::take(&mut open.prompt.preview).join("\n");
                (&asker.locked)
                    .write_all(preview.as_bytes())
                    .or_failed(doing("write", &asker.path))?;
                self.post(&open)?;
            }
            None => self.park(&open)?,
        }
        Ok(open)
    }

    /// Also updates an open question, whose list has ended meanwhile.
    pub fn post(&self, open: &Open) -> Result<()> {
        self.journal.append(&Record::now(Event::Open(Box::new(open.clone()))), Durability::Buffered)
    }

    /// Keeps a question open after its asker has ended.
    pub fn park(&mut self, open: &Open) -> Result<()> {
        for step in &self.attempt.token.steps {
            self.bump(Counter::LeftOpen(&step.id))?;
        }
        let parked = Box::new(Open { asker: None, ..open.clone() });
        self.journal.append(&Record::now(Event::Open(parked)), Durability::Synced)
    }

    pub fn remote_answer(&self, open: &Open) -> Result<Option<Answer>> {
        let saved = self.saved(open.asked.slot)?.and_then(|saved| saved.record.answer().cloned());
        let mut answers = saved.into_iter().chain(self.offer(open.asked.slot)?);
        Ok(answers.find(|answer| answer.ticket.as_ref() == Some(&open.ticket)))
    }
}

/// An open question, as `ask pending --json` and `ASK_NOTIFY` show it.
#[derive(Serialize)]
pub struct Pending<'a> {
    ticket: &'a str,
    run: &'a str,
    run_id: &'a str,
    id: Option<&'a str>,
    kind: KindName,
    question: &'a str,
    detail: Option<&'a str>,
    choices: Option<Vec<Cow<'a, str>>>,
}

impl<'a> Pending<'a> {
    pub fn new(run: &'a Run, run_name: &'a str, open: &'a Open) -> Self {
        let choices = open.prompt.choices.as_ref();
        Self {
            ticket: &open.ticket,
            run: run_name,
            run_id: run.id(),
            id: open.asked.id.as_deref(),
            kind: open.asked.kind,
            question: &open.asked.question,
            detail: open.prompt.detail.as_deref(),
            choices: choices
                .map(|choices| choices.iter().map(|[value, ..]| value.lossy()).collect()),
        }
    }
}

impl Run {
    /// Answers an open question. Under the lock, only the first of many finds it still open.
    pub fn answer(&self, open: &Open, reply: Reply) -> Result<()> {
        let journal = self.lock_existing()?;
        let history = journal.history()?;
        if !self.open_questions(&history, &journal)?.iter().any(|still| still.ticket == open.ticket)
        {
            let cause = format!("{} is no longer open", quoted(&open.asked.question));
            return Err(
                Error::invalid(cause).hint("ask log shows whether another answer came first")
            );
        }
        let slot = open.asked.slot;
        let last = history.get(slot).and_then(|saved| saved.record.answer());
        let mut drops = Vec::new();
        if last.is_none_or(|last| last.reply.value != reply.value) {
            let is_yes =
                |slot: &&Slot| history.get(**slot).is_some_and(|saved| saved.is_approval());
            drops
                .extend(history.resting_on(slot).iter().filter(|slot| !open.passed.contains(slot)));
            drops.extend(
                history.approvals_after(slot).iter().chain(open.ahead.iter().filter(is_yes)),
            );
        }
        let (asked, ticket, drops) =
            (open.asked.clone(), Some(open.ticket.clone()), distinct(drops));
        let answer = Answer {
            asked,
            reply,
            source: Source::Remote,
            user: user::name(),
            ticket,
            would_drop: None,
        };
        let record = match open.prompt.asker_validates {
            true => {
                Record::now(Event::Offer(Box::new(Answer { would_drop: Some(drops), ..answer })))
            }
            false => Record::dropping(Event::Answer(Box::new(answer)), drops),
        };
        journal.append(&record, Durability::Synced)?;
        drop(journal);
        if let Some(asker) = &open.asker {
            mailbox::send(mailbox_name(asker), b"answered");
        }
        Ok(())
    }
}
