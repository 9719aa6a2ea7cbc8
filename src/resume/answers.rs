//! Whether a saved answer may be replayed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::memory::{Mark, entries};
use super::{AnswerKind, Comparison, EarlierAttempt, Invalidation, Memory, Slot, rounds};
use crate::digest::Digest;

/// What came before a question, besides answers and steps. Journals store this.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Context {
    /// Only a question whose answer can be a yes has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<ScriptDigests>,
    /// All that the script has printed, and what it has printed since the previous question. These
    /// are `None` if the output could not be watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recent: Option<Digest>,
    /// Another program has read keys from the terminal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_keys: bool,
}

/// Stands for the script of every `ask run` around a question.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptDigests {
    pub arguments: Digest,
    /// This is `None` if a shell reads the script from its stdin.
    pub text: Option<Digest>,
    /// The variables that the text names and that are set.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, Digest>,
}

/// A question as the running attempt asks it.
pub struct Asking<'a> {
    pub key: Digest,
    pub occurrence: u64,
    /// It has `--key` or `--key-file`.
    pub has_key: bool,
    pub context: &'a Context,
}

pub struct SavedAnswer<'a> {
    pub slot: Slot,
    /// Formats 1 and 2 do not have this.
    pub context: Option<&'a Context>,
    pub invalidation: Option<Invalidation>,
    pub kind: AnswerKind,
    pub is_from_person: bool,
    /// Its tag or number now has another label.
    pub picks_other_item: bool,
}

/// Why a saved answer is withheld.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    Arguments,
    /// An answer or a step is new. This is its slot, where that is known.
    Fact(Option<Slot>),
    ScriptText,
    UnseenScript,
    Variable(String),
    Keys,
    Printed,
    UnseenOutput,
    /// It is asked in a loop, and the text since the previous question differs.
    LoopText,
    /// It is asked in a loop, in which an earlier answer was withheld.
    LoopShifted,
    OtherItem,
    /// It was chosen in a menu, and its work is done.
    FinishedRound,
    /// It is an Esc after which an adopted script has asked nothing more.
    FinalCancel,
}

/// What may answer a question in place of a person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StandIn {
    #[default]
    Any,
    /// `ASK_YES` may, but the default may not.
    NoDefault,
    None,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// This is `None` if the rules have nothing against a replay.
    pub cause: Option<Cause>,
    pub stand_in: StandIn,
    is_in_loop: bool,
}

entries! {
    /// An attempt has asked the question with this key more than once.
    Repeated(Digest) -> Mark;
    AfterUnseenOutput(Slot) -> Mark;
    /// An answer in a loop has been withheld.
    LoopShifted -> Mark;
    /// An answer in a loop that a person had given has been withheld.
    PersonsLoopShifted -> Mark;
}

/// Says whether nothing but its finished round keeps an answer from being replayed, as far as that
/// is known before the question is asked.
pub fn would_repeat_round(memory: &mut dyn Memory, slot: Slot) -> bool {
    rounds::is_finished(memory, slot)
        && !memory.has(LoopShifted)
        && Comparison(memory).check_yes(slot).is_ok()
}

pub(super) fn add_attempt(memory: &mut dyn Memory, attempt: &EarlierAttempt) {
    attempt.repeated.iter().for_each(|&key| memory.mark(Repeated(key)));
    attempt.after_unseen_output.iter().for_each(|&yes| memory.mark(AfterUnseenOutput(yes)));
}

pub fn judge(memory: &mut dyn Memory, asking: &Asking, saved: Option<&SavedAnswer>) -> Verdict {
    let is_in_loop = !asking.has_key && (asking.occurrence > 1 || memory.has(Repeated(asking.key)));
    let Some(saved) = saved else {
        // A list that has grown moves an item that was refused to where nothing is saved.
        let may_be_refused = is_in_loop && memory.has(PersonsLoopShifted);
        return match may_be_refused {
            true => {
                Verdict { cause: Some(Cause::LoopShifted), stand_in: StandIn::None, is_in_loop }
            }
            false => Verdict::default(),
        };
    };
    let (mut about_facts, mut about_text) = (None, None);
    if saved.kind == AnswerKind::Approval {
        about_facts = new_arguments(saved.context, asking.context)
            .or_else(|| Comparison(memory).check_yes(saved.slot).err().map(Cause::Fact));
        about_text = match saved.context {
            _ if asking.has_key => None,
            Some(then) => new_script(then, asking.context).or(new_output(then, asking.context)),
            None => memory.has(AfterUnseenOutput(saved.slot)).then_some(Cause::UnseenOutput),
        };
    }
    let is_adopted_value = saved.kind == AnswerKind::AdoptedValue;
    if is_adopted_value {
        about_facts = Comparison(memory).check_yes(saved.slot).err().map(Cause::Fact);
        about_text = match saved.invalidation {
            Some(Invalidation::Spent) => Some(Cause::FinalCancel),
            _ if saved.picks_other_item => Some(Cause::OtherItem),
            _ => rounds::is_finished(memory, saved.slot).then_some(Cause::FinishedRound),
        };
    }
    let is_in_loop = is_in_loop || is_adopted_value;
    if is_in_loop {
        about_text = about_text.or_else(|| shift_in_loop(memory, asking, saved));
    }
    let stand_in = match &about_text {
        Some(_) if saved.is_from_person && is_in_loop => StandIn::None,
        Some(_) if saved.is_from_person => StandIn::NoDefault,
        _ => StandIn::Any,
    };
    Verdict { cause: about_facts.or(about_text), stand_in, is_in_loop }
}

impl Verdict {
    /// Notes that the question is really asked. Once an answer in a loop is withheld, so are all
    /// later ones, since nobody knows which item they were given for.
    pub fn apply(&self, memory: &mut dyn Memory) {
        if self.is_in_loop && self.cause.is_some() {
            memory.mark(LoopShifted);
        }
        if self.stand_in == StandIn::None {
            memory.mark(PersonsLoopShifted);
        }
    }
}

/// Says whether a yes that is given now is the same one as the saved yes, for the steps after it.
pub fn is_same_yes(memory: &dyn Memory, saved: &SavedAnswer, now: &Context) -> bool {
    match saved.context {
        Some(then) => now.printed.is_some() && then.printed == now.printed,
        None => !memory.has(AfterUnseenOutput(saved.slot)),
    }
}

/// Says whether a yes will be asked again whatever the script prints.
pub fn is_sure_to_be_asked(then: &Context, has_key: bool, script: &ScriptDigests) -> bool {
    let now = Context { script: Some(script.clone()), has_keys: false, ..then.clone() };
    new_arguments(Some(then), &now).is_some()
        || !has_key && new_script(then, &now).or(new_output(then, &now)).is_some()
}

fn new_arguments(then: Option<&Context>, now: &Context) -> Option<Cause> {
    let arguments = |context: &Context| context.script.as_ref().map(|script| script.arguments);
    (arguments(then?) != arguments(now)).then_some(Cause::Arguments)
}

fn new_script(then: &Context, now: &Context) -> Option<Cause> {
    let (then, now) = then.script.as_ref().zip(now.script.as_ref())?;
    let mut names = then.variables.keys().chain(now.variables.keys());
    match then.text.zip(now.text) {
        None => Some(Cause::UnseenScript),
        Some((before, after)) if before != after => Some(Cause::ScriptText),
        Some(_) => names
            .find(|name| then.variables.get(*name) != now.variables.get(*name))
            .map(|name| Cause::Variable(name.clone())),
    }
}

fn new_output(then: &Context, now: &Context) -> Option<Cause> {
    match then.printed.zip(now.printed) {
        None => Some(Cause::UnseenOutput),
        Some((before, after)) if before != after => Some(Cause::Printed),
        Some(_) => (then.has_keys || now.has_keys).then_some(Cause::Keys),
    }
}

fn shift_in_loop(memory: &dyn Memory, asking: &Asking, saved: &SavedAnswer) -> Option<Cause> {
    if memory.has(LoopShifted) || saved.invalidation == Some(Invalidation::LoopShifted) {
        return Some(Cause::LoopShifted);
    }
    match saved.context?.recent.zip(asking.context.recent) {
        None => Some(Cause::UnseenOutput),
        Some((before, after)) => (before != after).then_some(Cause::LoopText),
    }
}
