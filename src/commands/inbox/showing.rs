//! Shows the questions of one call on a panel, until they are answered, skipped or gone.

use std::time::{Duration, Instant};

use super::fates::{Fate, Sent};
use super::{Inbox, Waiting};
use crate::command_support;
use crate::error::Result;
use crate::prompt::Prompt;
use crate::question::{Question, Reply};
use crate::system::notes;
use crate::system::wait_limits::WaitLimits;
use crate::terminal::Tty;
use crate::text::{self, quoted};
use crate::widgets::panel::{Need, Panel, PanelEvent};
use crate::widgets::title;

/// After a question has vanished, a key that was meant for it must not answer the next one.
const PAUSE_AFTER_VANISHING: Duration = Duration::from_millis(1500);
/// After an answer, its asker may reject it or ask the next question.
const PAUSE_AFTER_ANSWER: Duration = Duration::from_millis(200);

/// The prompt for a secret stays this long after its question has gone, so that a password which
/// comes a moment late is not echoed.
const LINGERING: Duration = Duration::from_secs(10);
const GONE: &str = "The question was answered elsewhere, or is no longer asked.";

enum Ending {
    Answered(Vec<(usize, Reply)>),
    Skipped,
    Gone,
}

impl Inbox {
    pub(super) fn show(&mut self, call: &str) -> Result<()> {
        let shown: Vec<_> = self.waiting.iter().filter(|it| it.call == call).cloned().collect();
        let questions: Vec<_> = shown.iter().map(prompt_for).collect();
        let theme = command_support::theme()?;
        let mut panel = match &questions[..] {
            [only] => Panel::single(only, theme.is_plain),
            _ => Panel::form(&questions, vec![Need::Ask; questions.len()], theme.is_plain),
        };
        for (index, waiting) in shown.iter().enumerate() {
            panel.set_notice(index, &notice(waiting));
            if let Some(reply) = self.unsent.remove(&waiting.ticket) {
                panel.restore(index, reply);
            }
        }
        self.tty.drop_typed_ahead();
        let countdown = WaitLimits { deadline: shown[0].expires, watched_pid: None };
        let mut prompt = Prompt::inline(Tty::open().map_err(|_| Tty::closed())?, theme, countdown)?;
        let ending = self.run_panel(&mut prompt, &mut panel, &shown).inspect_err(|_| {
            // A no stands even if the inbox is interrupted while its reason is being typed.
            let mut noes = panel.confirmed_answers();
            noes.retain(|(index, reply)| {
                reply.is_no() && questions[*index].confirm().is_some_and(|it| it.feedback)
            });
            self.send(&shown, noes);
        })?;
        let why = match ending {
            Ending::Answered(answers) => {
                prompt.close(|_, _| None)?;
                drop(prompt);
                self.send(&shown, answers);
                return Ok(());
            }
            Ending::Skipped => {
                self.skipped.extend(shown.iter().map(|it| it.ticket.clone()));
                "skipped, and still open"
            }
            Ending::Gone => {
                prompt.interrupt_typing(&panel);
                self.pause(PAUSE_AFTER_VANISHING);
                let how = match self.source.fate(&shown[0].ticket) {
                    Some(Fate::Overtaken(how)) => text::visible(how),
                    _ => GONE.to_owned(),
                };
                return prompt.close(|theme, _| Some(theme.hint(format!("  {how}"))));
            }
        };
        prompt
            .close(|theme, columns| Some(theme.unanswered(title(&questions[0].text), why, columns)))
    }

    fn run_panel(
        &mut self,
        prompt: &mut Prompt,
        panel: &mut Panel,
        shown: &[Waiting],
    ) -> Result<Ending> {
        let mut lingers_until = None;
        loop {
            self.refresh()?;
            let need = |it: &Waiting| {
                if self.known.contains(&it.ticket) { Need::Ask } else { Need::Skipped }
            };
            let needs: Vec<_> = shown.iter().map(need).collect();
            if !needs.contains(&Need::Ask) {
                let end = *lingers_until.get_or_insert(Instant::now() + LINGERING);
                if !shown[0].question.is_secret()
                    || !self.waiting.is_empty()
                    || end <= Instant::now()
                {
                    return Ok(Ending::Gone);
                }
                panel.set_notice(0, GONE);
            } else if panel.set_needs(needs) {
                prompt.interrupt_typing(panel);
            }
            match prompt.poll(panel)? {
                Some(PanelEvent::Submitted | PanelEvent::Cancelled) if lingers_until.is_some() => {
                    return Ok(Ending::Gone);
                }
                Some(PanelEvent::Submitted) => return Ok(Ending::Answered(panel.answers())),
                Some(PanelEvent::Cancelled) => return Ok(Ending::Skipped),
                Some(PanelEvent::Refused | PanelEvent::Entered(..) | PanelEvent::Kept(_)) => {
                    continue;
                }
                None => {}
            }
            let mut wakeups = self.wakeups();
            wakeups.at(lingers_until);
            prompt.add_wakeups(panel, &mut wakeups);
            wakeups.wait()?;
        }
    }

    /// Sends the answers. One that cannot be sent is a warning.
    fn send(&mut self, shown: &[Waiting], answers: Vec<(usize, Reply)>) {
        for (index, reply) in answers {
            let Waiting { ticket, question, .. } = &shown[index];
            match self.source.answer(
                ticket,
                question.reply_from_remote_prompt(reply.clone()),
                self.by.clone(),
            ) {
                Ok(()) => self.sent.push(Sent::now(&shown[index], &reply)),
                Err(error) => {
                    notes::report(&error);
                    self.unsent.extend(
                        (!reply.is_yes() && !question.is_secret()).then(|| (ticket.clone(), reply)),
                    );
                }
            }
        }
        self.pause(PAUSE_AFTER_ANSWER);
    }
}

fn prompt_for(waiting: &Waiting) -> Question {
    let mut question = waiting.question.for_remote_prompt();
    question.local.cancel_label = Some("skip".to_owned());
    question
}

fn notice(Waiting { run, host, program, why_again, .. }: &Waiting) -> String {
    let program = program
        .as_ref()
        .map(|it| format!("{} in {}", text::visible(&it.name), text::visible(&it.folder)));
    let asker = match (program, run) {
        (Some(program), Some(run)) => format!("{program}, for the run {}", quoted(run)),
        (Some(program), None) => program,
        (None, Some(run)) => format!("the run {}", quoted(run)),
        (None, None) => "a script".to_owned(),
    };
    let host = host.as_ref().map(|host| format!(" on {host}")).unwrap_or_default();
    let why_again = why_again.as_ref().map(|why| format!("\n{why}")).unwrap_or_default();
    format!("from {asker}{host}{why_again}")
}
