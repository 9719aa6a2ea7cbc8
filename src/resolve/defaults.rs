//! Takes a question's default, unless something speaks against that.

use super::entry::{DefaultState, Delivery, Objection};
use super::{Requester, Resolved, Resolver, validate};
use crate::environment;
use crate::error::Result;
use crate::question::{Reply, Source};
use crate::resume::Audience;
use crate::resume::answers::StandIn;
use crate::terminal::Absence;

impl Resolver<'_> {
    /// Validates the default before anything is drawn. That of a list which is still arriving is
    /// validated when it is taken.
    pub(super) fn validate_default(&mut self, index: usize) -> Result<()> {
        let question = &self.questions[index];
        if question.is_loading() {
            return Ok(());
        }
        // The list may have failed since it was last looked at.
        validate::declaration(question)?;
        if let Some(default) = question.accept_default().map_err(validate::bad_default)? {
            let verdict = validate::slow_rules(question, default, self.options.wait_limits)?;
            self.entries[index].default =
                DefaultState::Valid(verdict.map_err(validate::bad_default)?);
        }
        Ok(())
    }

    /// Answers with the default. Without one that may be taken, the question stays open.
    pub(super) fn use_default(&mut self, index: usize) -> Result<()> {
        let question = &self.questions[index];
        if self.entries[index].stand_in != StandIn::Any
            || self.options.requester != Requester::Script
        {
            // Leaving early would kill the writer of a list.
            return validate::wait_for_whole_list(question, self.options.wait_limits).map(drop);
        }
        if let DefaultState::NotValidated = self.entries[index].default {
            self.has_timed_out |=
                !validate::wait_for_whole_list(question, self.options.wait_limits)?;
            if self.has_timed_out && question.select().is_some() {
                // If the list never ended, the default counts if it is among the choices so far.
                let arrived =
                    question.accept_default().ok().flatten().filter(|it| it.written().is_none());
                self.entries[index].default =
                    arrived.map_or(DefaultState::NotValidated, DefaultState::Valid);
            } else {
                self.validate_default(index)?;
            }
        }
        let DefaultState::Valid(default) = &self.entries[index].default else { return Ok(()) };
        if let Some(objection) = self.objection_to(index, default) {
            self.entries[index].default = DefaultState::NotTaken(objection);
            return Ok(());
        }
        let (source, origin) = match self.absence {
            Some(absence) if !self.has_timed_out => {
                (Source::Default, format!("the default: {absence}"))
            }
            _ => (Source::Timeout, "the default: time ran out".to_owned()),
        };
        self.save(index, Resolved::new(default.clone(), source), &origin)
    }

    fn objection_to(&self, index: usize, default: &Reply) -> Option<Objection> {
        match (self.absence, self.entries[index].delivery) {
            (Some(Absence::Silent), _) => Some(Objection::Silent),
            _ if self.entries[index].needs_approvers
                && (default.is_yes() || !self.has_timed_out) =>
            {
                Some(Objection::Approvers)
            }
            _ if self.questions[index].is_agreed_to_by(default)
                && environment::bars_default_yes() =>
            {
                Some(Objection::Agent)
            }
            _ if !default.is_yes() => None,
            (_, Delivery::Doubtful) => Some(Objection::Unheard),
            (_, Delivery::NotSent) if self.audience(index) == Audience::Remote => {
                Some(Objection::Unheard)
            }
            _ => None,
        }
    }
}
