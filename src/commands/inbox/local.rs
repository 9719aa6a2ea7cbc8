//! The open questions of the state folder.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::fates::Fate;
use super::{QuestionSource, Waiting};
use crate::error::{Error, Result};
use crate::journal::record::YesFrom;
use crate::journal::{Notice, OpenQuestion, Store};
use crate::question::Reply;
use crate::system::notes;

const LOOK_INTERVAL: Duration = Duration::from_millis(300);
/// An asker that dies changes no file, so open questions are read this often in any case.
const READ_INTERVAL: Duration = Duration::from_secs(1);

pub struct FolderSource {
    store: Store,
    open: Vec<OpenQuestion>,
    /// This is `None` if the questions must be read whatever it is.
    fingerprint: Option<Vec<(PathBuf, u64)>>,
    next_look: Instant,
    next_read: Instant,
    /// For each ticket that was answered here, whether its asker still checks the answer.
    answered: HashMap<String, bool>,
    shown_notice: Option<Notice>,
}

impl FolderSource {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            open: Vec::new(),
            fingerprint: None,
            next_look: Instant::now(),
            next_read: Instant::now(),
            answered: HashMap::new(),
            shown_notice: None,
        }
    }
}

impl QuestionSource for FolderSource {
    fn questions(&mut self) -> Result<Option<Vec<Waiting>>> {
        let now = Instant::now();
        let fingerprint = Some(self.store.open_fingerprint());
        let has_asker = self.open.iter().any(|it| it.open.asker.is_some());
        if fingerprint != self.fingerprint || has_asker && self.next_read <= now {
            self.open = self.store.open_questions()?;
            self.open.retain(|it| it.open.origin.yes_from != YesFrom::Forge);
            // The oldest run comes first, and the questions of each stay in their order.
            self.open.sort_by_key(|it| it.started);
            (self.fingerprint, self.next_read) = (fingerprint, now + READ_INTERVAL);
        }
        if let Some(notice) =
            self.store.recent_notice().filter(|it| self.shown_notice.as_ref() != Some(it))
        {
            notes::note(&self.shown_notice.insert(notice).text);
        }
        self.next_look = now + LOOK_INTERVAL;
        Ok(Some(self.open.iter().map(waiting).collect()))
    }

    fn next_look(&self) -> Option<Instant> {
        Some(self.next_look)
    }

    fn form_delay(&self) -> Duration {
        Duration::from_millis(80)
    }

    fn answer(&mut self, ticket: &str, reply: Reply, by: Option<String>) -> Result<()> {
        self.fingerprint = None;
        let question = self.open.iter().find(|it| it.open.ticket == ticket);
        let question = question.ok_or_else(|| Error::invalid("the question is no longer open"))?;
        question.run.answer(&question.open, reply, by)?;
        self.answered.insert(ticket.to_owned(), question.open.asker_validates);
        Ok(())
    }

    fn fate(&self, ticket: &str) -> Option<Fate> {
        Some(if *self.answered.get(ticket)? { Fate::Unchecked } else { Fate::Counted })
    }
}

fn waiting(question: &OpenQuestion) -> Waiting {
    let open = &question.open;
    let time_left = open
        .origin
        .expires
        .map(|end| end.0.duration_since(std::time::SystemTime::now()).unwrap_or_default());
    Waiting {
        ticket: open.ticket.clone(),
        call: open.origin.call.clone().unwrap_or_else(|| open.ticket.clone()),
        run: (!question.is_outside_run()).then(|| question.run_name.clone()),
        host: open.origin.host.clone(),
        program: open.origin.program.clone(),
        expires: time_left.and_then(|left| Instant::now().checked_add(left)),
        question: open.spec.clone(),
        why_again: open.origin.why_again.clone(),
    }
}
