//! What an open question leaves in the journal, so that another terminal can ask it.

use serde::{Deserialize, Serialize};

use super::record::Asked;
use crate::question::{Bytes, Choices, Chunk, Confirm, Count, Digest, Entry, Gate, Given, Input};
use crate::question::{Kind, KindName, OwnAnswer, Pattern, Question, Rules, Select};

/// A longer list is not stored, and the asker validates the answer.
const MOST_CHOICES: usize = 1_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Posted {
    pub detail: Option<String>,
    default: Option<Vec<Bytes>>,
    feedback: bool,
    pub(super) preview: Vec<String>,
    /// Value, label and description of each.
    pub choices: Option<Vec<[Bytes; 3]>>,
    multi: Option<Count>,
    recommended: Vec<Bytes>,
    own_answer: OwnAnswer,
    entry: Entry,
    placeholder: Option<String>,
    initial: Option<String>,
    required: bool,
    pattern: Option<String>,
    error: Option<String>,
    /// It has a `--check`, or a list that is not stored.
    pub asker_validates: bool,
}

impl Posted {
    pub fn of(question: &Question) -> Self {
        let rules = question.rules().cloned().unwrap_or_default();
        let mut posted = Self {
            detail: question.detail.clone(),
            default: question
                .default
                .as_ref()
                .map(|_| question.default_values().into_iter().map(Bytes::from).collect()),
            asker_validates: rules.check.is_some(),
            required: rules.required,
            pattern: rules.pattern.map(|pattern| pattern.source().to_owned()),
            error: rules.error,
            ..Self::default()
        };
        match &question.kind {
            Kind::Confirm(confirm) => {
                posted.feedback = confirm.feedback;
                posted.preview =
                    confirm.gate.iter().flat_map(|gate| gate.preview.clone()).collect();
            }
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                let fields =
                    list.iter().map(|(_, c)| [c.value, c.label, c.description].map(Bytes::from));
                posted.choices =
                    (list.is_complete() && list.len() <= MOST_CHOICES).then(|| fields.collect());
                posted.asker_validates |= posted.choices.is_none();
                posted.multi = select.multi;
                posted.recommended = select.recommended.clone();
                posted.own_answer = select.own_answer;
            }
            Kind::Input(input) => {
                posted.entry = input.entry;
                posted.placeholder = input.placeholder.clone();
                posted.initial = input.initial.clone();
            }
        }
        posted
    }

    /// The question again. Without its list, a `select` becomes an `input` for the value.
    pub fn question(&self, asked: &Asked) -> Question {
        let rules = Rules {
            required: self.required,
            pattern: self.pattern.as_deref().and_then(|source| Pattern::new(source).ok()),
            check: None,
            error: self.error.clone(),
        };
        let kind = match (asked.kind, &self.choices) {
            (KindName::Confirm | KindName::Gate, _) => Kind::Confirm(Confirm {
                phrase: asked.phrase.clone(),
                feedback: self.feedback,
                gate: (asked.kind == KindName::Gate)
                    .then(|| Gate { digest: Digest::default(), preview: self.preview.clone() }),
            }),
            (KindName::Select, Some(choices)) => {
                let mut chunk = Chunk::default();
                choices
                    .iter()
                    .for_each(|[value, label, more]| chunk.push_labelled(value, label, more));
                Kind::Select(Select {
                    choices: Choices::complete(chunk),
                    multi: self.multi,
                    recommended: self.recommended.clone(),
                    own_answer: self.own_answer,
                    rules,
                })
            }
            (KindName::Select, None) => Kind::Input(Input {
                entry: if self.multi.is_some() { Entry::Multiline } else { Entry::Line },
                placeholder: Some("the list is not stored: type the value".to_owned()),
                ..Input::default()
            }),
            (KindName::Input | KindName::Form, _) => Kind::Input(Input {
                entry: self.entry,
                placeholder: self.placeholder.clone(),
                initial: self.initial.clone(),
                path: false,
                rules,
            }),
        };
        let default = self.default.clone().map(|values| match kind {
            Kind::Input(_) => {
                Given::One(Bytes(values.iter().map(|v| &v[..]).collect::<Vec<_>>().join(&b'\n')))
            }
            _ => Given::from_arguments(values).unwrap_or(Given::Many(Vec::new())),
        });
        Question {
            id: asked.id.clone(),
            detail: self.detail.clone(),
            default,
            ..Question::new(&asked.question, kind)
        }
    }

    /// Checkboxes whose list is not stored: only the asker can tell what is valid.
    pub fn takes_unlisted_values(&self) -> bool {
        self.multi.is_some() && self.choices.is_none()
    }
}
