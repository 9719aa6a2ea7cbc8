//! Says what has become of the answers that were sent. Only one that is known to count gets a tick.

use std::time::{Duration, Instant};

use super::{Inbox, Waiting};
use crate::command_support;
use crate::error::Result;
use crate::question::Reply;
use crate::system::notes;
use crate::terminal::Tty;
use crate::text;
use crate::widgets::title;

/// The next question waits this long for the asker to confirm the last answer.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

pub enum Fate {
    Counted,
    /// The asker checks it, and says nothing if it counts.
    Unchecked,
    /// The question is open again.
    Rejected,
    /// The question has ended in another way, which the asker describes.
    Overtaken(String),
}

pub struct Sent {
    ticket: String,
    question: String,
    answer: String,
    is_no: bool,
    /// This is `None` once the person has been told that it is not confirmed yet.
    awaited_until: Option<Instant>,
}

impl Sent {
    pub fn now(Waiting { ticket, question, .. }: &Waiting, reply: &Reply) -> Self {
        let (answer, is_no) = (question.for_remote_prompt().show_labels(reply), reply.is_no());
        let awaited_until = Some(Instant::now() + LONGEST_WAIT);
        Self {
            ticket: ticket.clone(),
            question: question.text.clone(),
            answer,
            is_no,
            awaited_until,
        }
    }
}

impl Inbox {
    pub(super) fn awaited_until(&self) -> Option<Instant> {
        self.sent.iter().filter_map(|sent| sent.awaited_until).min()
    }

    pub(super) fn report_fates(&mut self) -> Result<()> {
        for mut sent in std::mem::take(&mut self.sent) {
            let (theme, columns) = (command_support::theme()?, Tty::line_width());
            let (question, answer) = (title(&sent.question), &sent.answer);
            let unconfirmed = |why| {
                theme.unconfirmed(title(&sent.question), &format!("{answer} ({why})"), columns)
            };
            let line = match self.source.fate(&sent.ticket) {
                Some(Fate::Counted) => Some(theme.answered(question, answer, sent.is_no, columns)),
                Some(Fate::Unchecked) => Some(unconfirmed("sent, and the script checks it")),
                Some(Fate::Rejected) => {
                    Some(theme.unanswered(question, &format!("{answer} was rejected"), columns))
                }
                Some(Fate::Overtaken(how)) => {
                    let why = format!("{answer} did not count");
                    notes::write_styled([theme.unanswered(question, &why, columns)]);
                    Some(theme.hint(format!("  {}", text::visible(how))))
                }
                None => {
                    let is_overdue =
                        sent.awaited_until.take_if(|end| *end <= Instant::now()).is_some();
                    let line = is_overdue.then(|| unconfirmed("sent, but not confirmed yet"));
                    self.sent.push(sent);
                    line
                }
            };
            notes::write_styled(line);
        }
        Ok(())
    }
}
