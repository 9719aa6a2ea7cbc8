//! What is said when an answer was not typed here, and when a question is asked again.

use super::changes::{Explanation, NewLines};
use super::decision::{Decision, SavedState, Sources};
use super::{Entry, ResolveOptions, Resolved};
use crate::journal::record::Answer;
use crate::question::{Author, Question, Reply, Source};
use crate::resume::{Audience, Invalidation, Reason};
use crate::style::Theme;
use crate::system::{notes, secrets};
use crate::terminal::Tty;
use crate::text::quoted;
use crate::widgets::title;

pub const ASKED_AGAIN: &str = "asked again: ";
const REPLAYED: &str = "replayed from the journal";

pub fn asked_again(reason: &Reason, entry: &Entry) -> String {
    let is_spent = *reason == Reason::Invalidated(Invalidation::Spent);
    let why = match &entry.doubt {
        Some(doubt) => doubt.explanation.summary(),
        None if is_spent && entry.question.local.author == Author::Step => {
            "a yes covers one execution of the step".to_owned()
        }
        None => explain(reason),
    };
    format!("{ASKED_AGAIN}{why}")
}

pub fn explain(reason: &Reason) -> String {
    match reason {
        Reason::Invalidated(Invalidation::Forgotten) => "its answer was forgotten",
        Reason::Invalidated(Invalidation::Rejected) => "the remote answer was rejected",
        Reason::Invalidated(Invalidation::Spent) | Reason::NoCache => {
            "--no-cache keeps its answer from being replayed"
        }
        Reason::Invalidated(_) | Reason::Changed(_) => "something before it has changed",
        Reason::OtherFolder => "the saved answer was given in another folder",
        Reason::NotApproved => "the saved yes is not from enough of the approvers",
        Reason::OtherCommit => {
            "the saved answer was given for another commit, base or pull request"
        }
        Reason::Closed => "the saved yes is from a pull request or an issue that is closed now",
        Reason::Merged => "the saved yes was given before the merge",
        Reason::RefusedSince => "somebody has said no on the pull request or the issue",
        Reason::FinalNo => "the last attempt ended on a no",
        Reason::WasDefault => "last time nobody answered, and the default was taken",
        Reason::HeldSecret => "its answer held a secret, which was not saved",
        Reason::TooOld => "the saved answer is older than --max-age",
        Reason::OtherSurroundings => "its title, or the message before it, has changed",
        Reason::OtherKey(_) => {
            "its detail, data, --key, id or enclosing step differs from that of the saved answer"
        }
        Reason::OtherOccurrence => "it is asked more often than last time",
        Reason::OtherText(text) => return format!("the saved answer was to {}", quoted(text)),
        Reason::NoLongerValid(why) => return format!("the saved answer is no longer valid: {why}"),
        Reason::RemoteAnswerRejected { user, why } => {
            return format!("the answer from {user} was rejected: {why}");
        }
    }
    .to_owned()
}

pub fn origin_of(answer: &Answer, replayed: bool) -> String {
    let origin = match answer.source {
        Source::Person => format!("answered by {}", answer.user),
        Source::Remote => format!("answered remotely by {}", answer.answerer()),
        Source::Supplied => "supplied".to_owned(),
        Source::Default | Source::Timeout => "the default".to_owned(),
    };
    if replayed { format!("{REPLAYED}: {origin}") } else { origin }
}

pub fn origin_of_new(resolved: &Resolved, via: &str) -> String {
    match (resolved.source, resolved.by.as_deref().filter(|by| *by != via)) {
        (Source::Supplied, _) => format!("from {via}"),
        (Source::Remote, Some(by)) => format!("answered by {by} through {via}"),
        (Source::Remote, None) => format!("answered through {via}"),
        (Source::Person | Source::Default | Source::Timeout, _) => via.to_owned(),
    }
}

/// Says which answer was taken, and from where.
pub struct Note {
    pub question: String,
    /// This is `None` for an Esc.
    pub answer: Option<String>,
    pub is_no: bool,
    pub origin: String,
}

impl Note {
    /// At a terminal, it looks like the line that a prompt leaves behind.
    pub fn print(&self, theme: &Theme) {
        let Self { question, answer, is_no, origin } = self;
        if !notes::is_styled() || notes::is_quiet() {
            return notes::note(format!(
                "{} {} ({origin})",
                quoted(question),
                answer.as_deref().unwrap_or("cancelled")
            ));
        }
        let mask = |text: &String| secrets::known().mask_message(text);
        let (question, answer) = (&mask(question), &answer.as_ref().map(mask));
        let origin = theme
            .hint(format!(" ({})", if origin.starts_with(REPLAYED) { "replayed" } else { origin }));
        let columns = Tty::line_width();
        // A long origin goes on in the next row, and does not crowd out the answer.
        let columns = if origin.width() * 3 < columns { columns - origin.width() } else { columns };
        let line = match answer {
            Some(answer) => theme.answered(title(question), answer, *is_no, columns),
            None => theme.unanswered(title(question), "cancelled", columns),
        };
        notes::write_styled([line + origin]);
    }
}

pub fn answer_note(entry: &Entry, reply: &Reply, origin: &str) -> Note {
    let question = entry.question;
    let again = entry
        .reason
        .as_ref()
        .map(|reason| format!("; {}", asked_again(reason, entry)))
        .unwrap_or_default();
    let answer =
        if notes::is_styled() { question.show_labels(reply) } else { question.show(&reply.value) };
    Note {
        question: question.text.clone(),
        answer: Some(answer),
        is_no: reply.is_no(),
        origin: format!("{origin}{again}"),
    }
}

/// Warns if an answer came from the variable of an id that is all underscores in that name.
pub fn shared_variable_warning(question: &Question, origin: &str) -> Option<String> {
    let id = question.id.as_ref().filter(|id| !id.contains(|c: char| c.is_ascii_alphanumeric()))?;
    (question.variable()? == origin).then(|| {
        format!(
            "the id {} has no ASCII letter or digit, so other ids share its variable {origin}",
            quoted(id)
        )
    })
}

/// Lists what the sources hold, for `ASK_DEBUG`. It never shows a value.
pub fn describe_sources(entry: &Entry, sources: &Sources) -> String {
    let supplied = sources.supplied.as_ref().map_or("none", |supplied| &supplied.origin);
    let saved = match (&entry.asked, &sources.saved) {
        (None, _) => "not in a run".to_owned(),
        (Some(asked), SavedState::Found(_)) => format!("found for occurrence {}", asked.occurrence),
        (Some(asked), _) => format!("none for occurrence {}", asked.occurrence),
    };
    let audience = match sources.occasion.audience {
        Audience::Person => "a person at the terminal",
        Audience::Remote => "somebody remote",
        Audience::Nobody => "nobody",
    };
    let yes_or_no = crate::text::units::yes_or_no;
    format!(
        "{}: supplied: {supplied}; saved: {saved}; ASK_YES applies: {}; can ask: {audience}; has a default: {}",
        quoted(&entry.question.text),
        yes_or_no(sources.occasion.assumes_yes),
        yes_or_no(entry.question.default.is_some())
    )
}

pub fn describe_decision(
    question: &Question,
    decision: &Decision,
    options: &ResolveOptions,
) -> String {
    let (action, reason) = match decision {
        Decision::UseSupplied(_) => ("use the supplied answer", &None),
        Decision::Replay(_) => {
            ("replay the saved answer, since nothing that it depends on has changed", &None)
        }
        Decision::ReplayCancel => ("replay the saved Esc", &None),
        Decision::AssumeYes(reason) => ("say yes for ASK_YES", reason),
        Decision::Ask(reason) => ("ask", reason),
        Decision::UseDefault(reason) => ("use the default, if there is one", reason),
    };
    let why = |reason: &Reason| match (reason, &options.attempt) {
        (Reason::Changed(changes), Some(attempt)) => {
            Explanation::within(attempt, changes, NewLines::default(), None).summary()
        }
        _ => explain(reason),
    };
    let reason = reason.as_ref().map(|it| format!("; the saved answer is not used: {}", why(it)));
    format!("{}: {action}{}", quoted(&question.text), reason.unwrap_or_default())
}
