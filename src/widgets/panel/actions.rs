//! Carries out what a key has done to the control of the current page.

use super::pages::Entered;
use super::{Awaited, Focus, Panel, PanelEvent};
use crate::keys::Key;
use crate::question::{Reply, Rules, Value, Verdict};
use crate::text::Bytes;
use crate::widgets::control::Action;
use crate::widgets::page::{PlainPart, Rejection};
use crate::widgets::{Effect, Message, Response, TrailingKeys};

impl Panel<'_> {
    pub(super) fn act(&mut self, index: usize, action: Action) -> Response<PanelEvent> {
        let state = &mut self.pages[index];
        let question = state.page.question;
        let outlasts_edits = self.placement.plain
            || matches!(state.page.rejection, Some(Rejection::UntilSubmitted(_)));
        match action {
            Action::Ignored | Action::NotReady => {}
            Action::Changed if outlasts_edits => {}
            _ => state.page.rejection = None,
        }
        let effect = match action {
            Action::Ignored | Action::Changed => Effect::None,
            Action::NotReady => Effect::NotReady,
            Action::Cancel => self.cancel(),
            Action::Keep => Effect::Event(PanelEvent::Kept(index)),
            Action::Edit(text) => Effect::Edit(text),
            Action::NextLine => {
                self.start_block(PlainPart::BodyOnly);
                Effect::None
            }
            Action::Complete(text) => {
                self.awaited = Some(Awaited::ForControl);
                Effect::Complete(text)
            }
            Action::MatchPattern(text) => {
                let rules = question.rules().map(Rules::without_check).unwrap_or_default();
                self.validate(index, (rules, text), Awaited::ForControl)
            }
            Action::Reject(reason) => self.reject(index, Rejection::UntilEdited(reason)),
            Action::Overflow(reason) => {
                let effect = self.reject(index, Rejection::UntilEdited(reason));
                return Response { effect, trailing: TrailingKeys::Discard };
            }
            Action::AskForFeedback(trailing) => {
                state.entered = Entered::Confirmed(Reply::of(Value::Bool(false)));
                self.start_block(PlainPart::BodyOnly);
                return Response { effect: Effect::Event(PanelEvent::Refused), trailing };
            }
            Action::Answer(reply, trailing) => match question.slow_validation(&reply) {
                Some(validation) => self.validate(index, validation, Awaited::Answer(reply)),
                None => return Response { effect: self.accept(index, reply), trailing },
            },
        };
        effect.into()
    }

    /// Takes the result of an effect.
    pub(super) fn take_result(&mut self, index: usize, result: Message) -> Response<PanelEvent> {
        let page = &mut self.pages[index].page;
        match (self.awaited.take(), result) {
            // A remote answer has turned the page meanwhile.
            (None, Message::Validated(_)) => Effect::None.into(),
            (Some(Awaited::Draft(draft, key)), Message::Validated(verdict)) => {
                self.keep_draft(index, verdict.map(|()| draft), &key).into()
            }
            (_, Message::Validated(Err(reason))) => {
                let rejection =
                    match page.question.rules().is_some_and(|rules| rules.check.is_some()) {
                        true => Rejection::UntilSubmitted(reason),
                        false => Rejection::UntilEdited(reason),
                    };
                self.reject(index, rejection).into()
            }
            (Some(Awaited::Answer(reply)), Message::Validated(Ok(()))) => {
                self.accept(index, reply).into()
            }
            (_, result) => {
                let action = page.control.receive(result);
                self.act(index, action)
            }
        }
    }

    /// Handles Tab and Shift-Tab, which keep what was entered on the page as a draft.
    pub(super) fn leave_page(&mut self, key: Key) -> Effect<PanelEvent> {
        if let Focus::Page(index) = self.focus {
            let state = &mut self.pages[index];
            let is_empty = |reply: &Reply| reply.written().is_some_and(|text| text.is_empty());
            match state.page.control.draft() {
                Some(Ok(draft)) if state.entered.reply() == Some(&draft) => {}
                Some(Ok(draft)) => {
                    return match state.page.question.slow_validation(&draft) {
                        Some(validation) => {
                            self.validate(index, validation, Awaited::Draft(draft, key))
                        }
                        None => self.keep_draft(index, Ok(draft), &key),
                    };
                }
                Some(Err(reason)) => return self.keep_draft(index, Err(reason), &key),
                // An empty answer that was confirmed looks the same as no answer, and is kept.
                None if state.entered.reply().is_some_and(is_empty) => {}
                None => state.entered = Entered::Nothing,
            }
        }
        self.turn_by(&key);
        Effect::None
    }

    fn keep_draft(&mut self, index: usize, draft: Verdict<Reply>, key: &Key) -> Effect<PanelEvent> {
        let state = &mut self.pages[index];
        state.entered = draft.clone().map_or(Entered::Nothing, Entered::Draft);
        state.page.rejection = draft.clone().err().map(Rejection::UntilEdited);
        self.turn_by(key);
        draft.map_or(Effect::None, |draft| Effect::Event(PanelEvent::Entered(index, draft)))
    }

    fn validate(
        &mut self,
        index: usize,
        (rules, text): (Rules, Bytes),
        awaited: Awaited,
    ) -> Effect<PanelEvent> {
        self.awaited = Some(awaited);
        Effect::Validate {
            rules: Box::new(rules),
            text,
            is_secret: self.pages[index].page.question.is_secret(),
        }
    }

    fn reject(&mut self, index: usize, rejection: Rejection) -> Effect<PanelEvent> {
        let page = &mut self.pages[index].page;
        page.rejection = Some(rejection);
        page.control.rejected();
        self.start_block(PlainPart::ErrorOnly);
        Effect::None
    }

    fn accept(&mut self, index: usize, reply: Reply) -> Effect<PanelEvent> {
        let state = &mut self.pages[index];
        state.entered = Entered::Confirmed(reply.clone());
        state.page.control.accepted();
        if !self.has_review {
            return Effect::Event(PanelEvent::Submitted);
        }
        self.turn_to(self.page_after(index));
        Effect::Event(PanelEvent::Entered(index, reply))
    }
}
