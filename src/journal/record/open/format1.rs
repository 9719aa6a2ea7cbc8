//! Reads the one record that format 1 wrote in a different shape: an open question. All other
//! differences are fields and records that later formats have added.

use serde::Deserialize;

use super::{Asked, Open, OpenOrigin};
use crate::question::{
    Choices, Confirm, ConfirmKind, CustomAnswer, Gate, Input, InputMode, Kind, KindName, Pattern,
    PickCount, Question, RawAnswer, Rules, Select,
};
use crate::text::Bytes;

/// An open question of any format. Format 1 has `prompt`, and the others have `spec`.
#[derive(Deserialize)]
pub struct AnyOpen {
    ticket: String,
    asker: Option<String>,
    asked: Asked,
    prompt: Option<Prompt>,
    spec: Option<Question>,
    #[serde(default)]
    asker_validates: bool,
    #[serde(flatten)]
    origin: OpenOrigin,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prompt {
    detail: Option<String>,
    default: Option<Vec<Bytes>>,
    feedback: bool,
    preview: Vec<String>,
    choices: Choices,
    multi: Option<PickCount>,
    recommended: Vec<Bytes>,
    own_answer: CustomAnswer,
    entry: InputMode,
    placeholder: Option<String>,
    initial: Option<String>,
    required: bool,
    pattern: Option<Pattern>,
    error: Option<String>,
    asker_validates: bool,
}

impl TryFrom<AnyOpen> for Open {
    type Error = &'static str;

    fn try_from(open: AnyOpen) -> Result<Self, Self::Error> {
        let AnyOpen { ticket, asker, asked, origin, .. } = open;
        let (asker_validates, spec) = match (open.spec, open.prompt) {
            (Some(spec), _) => (open.asker_validates, spec),
            (None, Some(prompt)) => (prompt.asker_validates, prompt.into_question(&asked)),
            (None, None) => return Err("an open question has no spec"),
        };
        Ok(Self { ticket, asker, asked, spec, asker_validates, origin })
    }
}

impl Prompt {
    fn into_question(self, asked: &Asked) -> Question {
        let rules = Rules {
            required: self.required,
            pattern: self.pattern,
            error: self.error,
            ..Rules::default()
        };
        let kind = match asked.kind {
            KindName::Confirm | KindName::Gate => Kind::Confirm(Confirm {
                phrase: asked.phrase.clone(),
                feedback: self.feedback,
                kind: match asked.kind {
                    KindName::Gate => ConfirmKind::Gate {
                        gate: Gate { preview: self.preview, ..Gate::default() },
                    },
                    _ => ConfirmKind::default(),
                },
                ..Confirm::default()
            }),
            KindName::Select => Kind::Select(Select {
                choices: self.choices,
                multi: self.multi,
                recommended: self.recommended,
                custom_answer: self.own_answer,
                rules,
                ..Select::default()
            }),
            _ => Kind::Input(Input {
                mode: self.entry,
                placeholder: self.placeholder,
                initial: self.initial,
                rules,
                ..Input::default()
            }),
        };
        let default =
            |values| RawAnswer::from_arguments(values).unwrap_or(RawAnswer::Many(Vec::new()));
        Question {
            id: asked.id.clone(),
            default: self.default.map(default),
            ..Question::new(&asked.question, kind)
        }
        .with_detail(self.detail.unwrap_or_default())
    }
}
