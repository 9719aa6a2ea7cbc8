//! Open questions: the side of the process that asks, and the side of `ask pending` and `ask answer`.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::file::doing;
use super::record::{Answer, Event, Open, Record, YesFrom};
use super::{Counter, Durability, LockedAttempt, Run};
use crate::error::{Context, Error, Result};
use crate::question::{Reply, Source};
use crate::system::mailbox::{self, Mailbox, Message};
use crate::system::{files, sockets, unique_id};
use crate::text::quoted;

const ASKER_PREFIX: &str = "asker-";

/// A process that waits for answers. Its questions close when this is dropped, or when it dies.
pub struct Asker {
    /// The path of the file that it keeps locked, within the run's folder.
    pub name: String,
    path: PathBuf,
    locked: File,
    /// `ask answer` sends a message here after it has saved an answer, and an inbox hands a secret over.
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

impl LockedAttempt<'_> {
    pub fn new_asker(&self) -> Result<Asker> {
        let name = format!("{}/{ASKER_PREFIX}{}", self.attempt.folder_name(), unique_id()?);
        let path = self.attempt.run.folder().join(&name);
        let file = files::open_or_create(&path).or_failed(doing("create", &path))?;
        file.lock().or_failed(doing("lock", &path))?;
        Ok(Asker { mailbox: Mailbox::open(mailbox_name(&name)), name, path, locked: file })
    }

    /// Opens a question for as long as its asker waits, or updates one whose list has now ended.
    pub fn open_question(&self, open: &Open, asker: &Asker) -> Result<()> {
        let mut open = Box::new(open.clone());
        // A gate's lines go into the asker's file, so that they leave no trace once it is answered.
        let preview = open.spec.set_gate_preview(Vec::new()).join("\n");
        (&asker.locked).write_all(preview.as_bytes()).or_failed(doing("write", &asker.path))?;
        self.attempt.run.list_as_open()?;
        self.journal.append(&Record::now(Event::Open(open)), Durability::Buffered)
    }

    /// Keeps a question open after its asker has ended, so that a resume can get the answer.
    pub fn leave_open(&mut self, open: &Open) -> Result<()> {
        for step in &self.attempt.token.steps {
            self.state.increment(Counter::LeftOpen(&step.id))?;
        }
        let mut open = Box::new(Open { asker: None, ..open.clone() });
        open.origin.expires = None;
        self.attempt.run.list_as_open()?;
        self.journal.append(&Record::now(Event::Open(open)), Durability::Synced)
    }

    pub(super) fn wake_askers(&self) {
        for path in files::list(&self.attempt.file("")).unwrap_or_default() {
            let name = path.file_name().and_then(|name| name.to_str());
            if let Some(name) = name.filter(|name| name.starts_with(ASKER_PREFIX)) {
                mailbox::send(name, &Message::LookAgain);
            }
        }
    }

    /// Closes all questions of a temporary run, so that no answer can come that nobody would get.
    pub fn close_questions(&self) -> Result<()> {
        self.journal.append(&Record::now(Event::CloseQuestions), Durability::Buffered)
    }

    /// Returns the answer that has been given to a ticket, if there is one.
    pub fn remote_answer(&self, open: &Open) -> Result<Option<Answer>> {
        let (saved, unchecked) =
            (self.saved(open.asked.slot)?, self.unchecked_answer(open.asked.slot)?);
        let saved = saved.and_then(|saved| saved.record.answer().cloned());
        let unchecked = unchecked.and_then(|saved| saved.unchecked_answer().cloned());
        let unchecked = unchecked.map(|answer| Answer { is_unchecked: true, ..answer });
        let mut answers = saved.into_iter().chain(unchecked);
        Ok(answers.find(|answer| answer.ticket.as_ref() == Some(&open.ticket)))
    }
}

impl Run {
    /// Answers an open question. Of several who try at once, only the first finds it still open.
    pub fn answer(&self, open: &Open, reply: Reply, by: Option<String>) -> Result<()> {
        if reply.is_yes() && open.origin.yes_from == YesFrom::Forge {
            let cause =
                format!("{} takes a yes only from its approvers", quoted(&open.asked.question));
            return Err(Error::invalid(cause).hint("they answer on the pull request or the issue"));
        }
        if open.spec.is_secret() {
            let secret = reply.value.texts().first().cloned().unwrap_or_default();
            let message = Message::Secret { ticket: open.ticket.clone(), secret };
            return mailbox::hand_over(
                mailbox_name(open.asker.as_deref().unwrap_or_default()),
                &message,
            )
            .or_failed("hand the secret over")
            .map_err(|error| {
                error.hint(sockets::refusal_or(
                    "it goes only to a waiting process of this user, on this machine",
                ))
            });
        }
        let journal = self.lock_existing()?;
        let history = journal.history()?;
        if !self.open_questions(&history, &journal)?.iter().any(|still| still.ticket == open.ticket)
        {
            let cause = format!("{} is no longer open", quoted(&open.asked.question));
            return Err(
                Error::invalid(cause).hint("ask log shows whether another answer came first")
            );
        }
        let via = format!("ticket {}", open.ticket);
        let answer = Answer::new(open.asked.clone(), &open.spec, reply, Source::Remote, &via);
        if answer.is_lost() {
            let cause = "the answer holds a password or another secret, which is never stored";
            return Err(Error::invalid(cause).hint(
                "give it to the script in an ASK_ANSWER_ variable, or type it at its prompt",
            ));
        }
        let answer = Box::new(Answer { by, ticket: Some(open.ticket.clone()), ..answer });
        let event = if open.asker_validates { Event::UncheckedAnswer } else { Event::Answer };
        journal.append(&Record::now(event(answer)), Durability::Synced)?;
        drop(journal);
        if let Some(asker) = &open.asker {
            mailbox::send(mailbox_name(asker), &Message::LookAgain);
        }
        Ok(())
    }
}
