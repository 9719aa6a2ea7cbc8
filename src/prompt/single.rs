//! A question that only the person at the terminal can answer, and that nothing remembers.

use super::{Event, News, Prompt};
use crate::error::{Error, Failure, Result};
use crate::question::{Question, Reply};
use crate::system::wait_limits::WaitLimits;
use crate::terminal::Tty;
use crate::widgets::Look;
use crate::widgets::panel::{Panel, Report, title};

/// Ends with [`Failure::Timeout`] rather than with the default.
pub fn ask_person(
    question: &Question,
    tty: Tty,
    look: Look,
    wait_limits: WaitLimits,
) -> Result<Reply> {
    let mut session = Prompt::inline(Some(tty), look, wait_limits)?;
    let mut panel = Panel::single(question, look.plain);
    let ending = loop {
        match session.next(&mut panel, News::None) {
            Ok(Event::Report(Report::Submitted)) => {
                break panel.answers().pop().map(|(_, reply)| reply).ok_or_else(Error::cancelled);
            }
            Ok(Event::Report(Report::Cancelled)) => break Err(Error::cancelled()),
            Ok(Event::Expired) => {
                session.interrupt_typing(&panel);
                break Err(Error::new(Failure::Timeout, "time ran out"));
            }
            Ok(_) => {}
            Err(error) => break Err(error),
        }
    };
    let title = title(&question.text);
    session.close(|theme, columns| match &ending {
        Ok(reply) => Some(theme.answered(&title, &question.show_labels(reply), columns)),
        Err(error) => parting_words(error).map(|why| theme.unanswered(&title, why, columns)),
    })?;
    ending
}

/// What stands in place of the answer on the line left behind. A prompt that lost its race
/// leaves no line.
pub fn parting_words(error: &Error) -> Option<&'static str> {
    match error.failure {
        Failure::Dismissed => None,
        Failure::Cancelled => Some("cancelled"),
        Failure::Timeout => Some("time ran out"),
        Failure::Signal(_) => Some("interrupted"),
        _ => Some("not answered"),
    }
}
