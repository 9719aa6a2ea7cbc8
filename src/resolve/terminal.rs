//! Shows open questions to the person at this terminal.

use super::entry::Doubt;
use super::front_end::{FrontEnd, FrontEndEvent, next_event};
use super::{Entry, Resolved, State, messages};
use crate::error::{Error, Failure, Result};
use crate::prompt::Prompt;
use crate::question::{Question, Reply, Source, Value};
use crate::resume::AnswerKind;
use crate::style::{Line, Theme};
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::terminal::Tty;
use crate::text::units;
use crate::widgets::panel::{Need, Panel, PanelEvent, ShownDoubt};
use crate::widgets::title;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Asking,
    /// The person has said no, and is typing the reason.
    TakingFeedback,
    /// The person has submitted or cancelled the panel.
    EndedByPerson,
}

pub struct TerminalFrontEnd<'q> {
    prompt: Prompt,
    panel: Panel<'q>,
    theme: Theme,
    is_form: bool,
    wait_limits: WaitLimits,
    stage: Stage,
}

impl<'q> TerminalFrontEnd<'q> {
    pub fn single(
        tty: Tty,
        entry: &Entry<'q>,
        theme: Theme,
        wait_limits: WaitLimits,
    ) -> Result<Self> {
        let mut panel = Panel::single(entry.question, theme.is_plain);
        if let Some(earlier) = &entry.earlier {
            panel.start_with(0, earlier);
        }
        let prompt = Prompt::inline(tty, theme, wait_limits)?;
        Ok(Self { prompt, panel, theme, is_form: false, wait_limits, stage: Stage::Asking })
    }

    pub fn form(
        tty: Tty,
        questions: &'q [Question],
        entries: &[Entry],
        theme: Theme,
        wait_limits: WaitLimits,
    ) -> Result<Self> {
        let mut panel = Panel::form(questions, needs(entries), theme.is_plain);
        for (index, entry) in entries.iter().enumerate() {
            match (&entry.draft, &entry.earlier) {
                (Some(draft), _) => panel.restore(index, draft.clone()),
                (None, Some(earlier)) => panel.start_with(index, earlier),
                (None, None) => {}
            }
        }
        let prompt = Prompt::inline(tty, theme, wait_limits)?;
        Ok(Self { prompt, panel, theme, is_form: true, wait_limits, stage: Stage::Asking })
    }

    pub fn last_activity(&self) -> std::time::Instant {
        self.prompt.last_activity()
    }

    pub fn is_on_screen(&self) -> bool {
        self.prompt.is_on_screen()
    }
}

impl FrontEnd for TerminalFrontEnd<'_> {
    fn update(&mut self, entries: &mut [Entry]) -> Result<()> {
        if self.is_form {
            let has_turned = self.panel.set_needs(needs(entries));
            if std::mem::replace(&mut self.stage, Stage::Asking) == Stage::Asking && has_turned {
                self.prompt.interrupt_typing(&self.panel);
            }
        }
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_open()) {
            if let Some(doubt) = &entry.doubt {
                self.panel.set_doubt(index, doubt_on_screen(entry, doubt, &self.theme));
            } else if let Some(reason) = &entry.reason {
                self.panel.set_notice(index, &messages::asked_again(reason, entry));
            }
        }
        Ok(())
    }

    fn poll(&mut self, _: &[Entry]) -> Result<Option<FrontEndEvent>> {
        // A no that was given still counts if the `--while` process ends during the feedback.
        let is_over = self.wait_limits.expired()
            || self.stage == Stage::TakingFeedback && self.wait_limits.check_watched_pid().is_err();
        let (stage, event) = match self.prompt.poll(&mut self.panel)? {
            Some(PanelEvent::Submitted) => {
                (Stage::EndedByPerson, FrontEndEvent::Submitted(self.panel.answers()))
            }
            Some(PanelEvent::Cancelled) => (Stage::EndedByPerson, FrontEndEvent::Cancelled),
            Some(PanelEvent::Kept(index)) => (Stage::EndedByPerson, FrontEndEvent::Kept(index)),
            Some(PanelEvent::Refused) => (Stage::TakingFeedback, FrontEndEvent::Refused),
            Some(PanelEvent::Entered(index, reply)) => {
                (self.stage, FrontEndEvent::Entered(index, reply))
            }
            None if !is_over => return Ok(None),
            None if self.prompt.was_always_queued() => (self.stage, FrontEndEvent::TimedOutInQueue),
            None => {
                let (confirmed, contradicted) =
                    (self.panel.confirmed_answers(), self.panel.contradicted_defaults());
                (self.stage, FrontEndEvent::TimedOut { confirmed, contradicted })
            }
        };
        self.stage = stage;
        Ok(Some(event))
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        self.prompt.add_wakeups(&self.panel, wakeups);
    }

    fn close(&mut self, entries: &[Entry], error: Option<&Error>) -> Result<()> {
        let is_signal = error.is_some_and(|error| matches!(error.failure, Failure::Signal(_)));
        if self.stage != Stage::EndedByPerson && !is_signal {
            self.prompt.interrupt_typing(&self.panel);
        }
        let remark = self.panel.remark();
        self.prompt.close(|theme, columns| last_line(entries, error, remark, theme, columns))
    }
}

fn doubt_on_screen(entry: &Entry, doubt: &Doubt, theme: &Theme) -> ShownDoubt {
    let mut rows = doubt.explanation.rows(theme, messages::ASKED_AGAIN);
    if let Some(reused) = &doubt.reused {
        rows.push(Line::plain("Keep accepts this. If nothing else has changed, it reuses:"));
        rows.extend(reused.iter().map(|summary| Line::plain(summary).indent(2)));
    }
    let was_yes = entry.saved.is_some_and(|(_, kind)| kind == AnswerKind::Approval);
    ShownDoubt {
        text: Line::render_all(&rows),
        offers_keep: doubt.reused.is_some(),
        starts_unmarked: was_yes || entry.question.confirm().is_some(),
        takes_default: entry.has_usable_default(),
    }
}

fn needs(entries: &[Entry]) -> Vec<Need> {
    let need = |entry: &Entry| match &entry.state {
        State::Open | State::NotReached { .. } if entry.needs_approvers => Need::Skipped,
        State::Open | State::NotReached { expected: None } => Need::Ask,
        State::NotReached { expected: Some(value) } => Need::AnsweredElsewhere(value.clone()),
        State::Answered(resolved) => Need::AnsweredElsewhere(resolved.reply.value.clone()),
        State::Cancelled | State::Skipped => Need::Skipped,
    };
    entries.iter().map(need).collect()
}

/// Returns the line that the prompt leaves behind.
fn last_line(
    entries: &[Entry],
    error: Option<&Error>,
    remark: Option<&str>,
    theme: &Theme,
    columns: usize,
) -> Option<Line> {
    let show = |entry: &Entry| {
        let Resolved { reply, source, replayed, .. } = entry.resolved()?;
        let how = match source {
            _ if entry.was_kept && *replayed => Some("kept"),
            Source::Timeout => Some("time ran out"),
            Source::Remote => Some("answered remotely"),
            _ => remark,
        };
        Some(
            entry.question.show_labels(reply)
                + &how.map(|how| format!(" ({how})")).unwrap_or_default(),
        )
    };
    let answers: Vec<_> = entries.iter().filter_map(show).collect();
    let title = match entries {
        [only] => title(&only.question.text),
        _ if error.is_some() => Line::plain("Form"),
        _ => Line::plain(units::count(answers.len() as u64, "answer")),
    };
    let why = match error.map(|error| error.failure) {
        None | Some(Failure::Timeout) if entries[0].question.is_pause() => return None,
        Some(Failure::Cancelled) if entries[0].question.local.cancel_label.is_some() => {
            return None;
        }
        None => {
            let is_no =
                matches!(entries, [only] if only.resolved().is_some_and(|it| it.reply.is_no()));
            return Some(theme.answered(title, &answers.join("; "), is_no, columns));
        }
        Some(Failure::Dismissed) => return None,
        Some(Failure::Cancelled) => "cancelled",
        Some(Failure::Timeout) => "time ran out",
        Some(Failure::Signal(_)) => "interrupted",
        Some(_) => "not answered",
    };
    Some(theme.unanswered(title, why, columns))
}

/// Asks a question that only the person at this terminal can answer, and that is not saved. When
/// time runs out it fails, and does not take the default.
pub fn ask_person(
    question: &Question,
    tty: Tty,
    theme: Theme,
    wait_limits: WaitLimits,
) -> Result<Reply> {
    ask_person_or_keep(question, None, tty, theme, wait_limits)?.ok_or_else(Error::cancelled)
}

/// Like [`ask_person`], and shows what has changed. It returns `None` if the person presses Keep.
pub fn ask_person_or_keep(
    question: &Question,
    doubt: Option<ShownDoubt>,
    tty: Tty,
    theme: Theme,
    wait_limits: WaitLimits,
) -> Result<Option<Reply>> {
    let mut entries = [Entry::new(question, State::Open)];
    let mut terminal = TerminalFrontEnd::single(tty, &entries[0], theme, wait_limits)?;
    if let Some(doubt) = doubt {
        terminal.panel.set_doubt(0, doubt);
    }
    let result = loop {
        match next_event(&mut [&mut terminal], &entries, wait_limits)
            .map(|it| it.map(|(_, event)| event))
        {
            Ok(Some(FrontEndEvent::Submitted(mut answers))) => {
                break answers.pop().map(|(_, reply)| Some(reply)).ok_or_else(Error::cancelled);
            }
            Ok(Some(FrontEndEvent::Kept(_))) => break Ok(None),
            Ok(Some(FrontEndEvent::Cancelled)) => break Err(Error::cancelled()),
            Ok(Some(FrontEndEvent::TimedOut { .. } | FrontEndEvent::TimedOutInQueue)) => {
                break Err(Error::new(Failure::Timeout, "time ran out"));
            }
            Ok(_) => {}
            Err(error) => break Err(error),
        }
    };
    if let Ok(reply) = &result {
        let reply = reply.clone().unwrap_or(Reply::of(Value::Text("keep".into())));
        entries[0].state = State::Answered(Resolved::new(reply, Source::Person));
    }
    terminal.close(&entries, result.as_ref().err())?;
    result
}
