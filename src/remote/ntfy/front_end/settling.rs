//! The last message about a question.

use std::time::Duration;

use crate::environment;
use crate::error::{Error, Result};
use crate::journal::Attempt;
use crate::question::{Confirm, Kind, Question, Source};
use crate::remote::ntfy::protocol::Description;
use crate::remote::ntfy::{Announcement, Client, Topic};
use crate::resolve::Entry;
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;

/// How long a resumed script is held up, at most.
const PATIENCE: Duration = Duration::from_secs(3);

/// Text that was written is not repeated, since the person may not have meant it for the topic.
pub fn how_it_was_answered(entry: &Entry) -> Option<String> {
    let resolved = entry.resolved()?;
    let how = match (resolved.source, &resolved.by) {
        (Source::Remote, Some(by)) => format!("Answered by {by}"),
        (Source::Remote, None) => "Answered remotely".to_owned(),
        (Source::Timeout | Source::Default, _) => {
            "Time ran out, and the default was taken".to_owned()
        }
        _ => "Answered at the terminal".to_owned(),
    };
    Some(match entry.question.kind {
        Kind::Input(_) => how + ".",
        _ => format!("{how}: {}", entry.question.show_labels(&resolved.reply)),
    })
}

/// Withdraws the questions that an earlier attempt has left on the topic, because it was killed.
pub fn withdraw_abandoned(attempt: &Attempt) {
    let Some(Ok(topic)) = environment::ntfy_topic().map(|url| Topic::parse(&url)) else { return };
    if let Err(error) = try_to_withdraw(attempt, &topic) {
        notes::warn(format!("an earlier question is still on the ntfy topic: {}", error.cause));
    }
}

fn try_to_withdraw(attempt: &Attempt, topic: &Topic) -> Result<()> {
    let history = attempt.run.lock_existing()?.history()?;
    let limits = WaitLimits::starting_now(Some(PATIENCE), None);
    for (code, text) in history.abandoned_announcements(topic.digest()) {
        let question = Question::new(text, Kind::Confirm(Confirm::default()));
        let (call, host) = Default::default();
        let description =
            Description { question, call, run: None, host, program: None, seconds_left: None };
        let token = environment::ntfy_token();
        let settlement = Announcement { topic: topic.clone(), code, description, token }
            .settlement(String::new(), "No longer asked: the script was ended, and is resumed.");
        let client = Client::new(topic.clone())?;
        let sent = limits.run("the ntfy server", move || client.publish(&settlement))?;
        sent.map_err(|error| Error::failed(error.message))?;
        attempt.run.note_withdrawn(&code.to_string(), None)?;
    }
    Ok(())
}
