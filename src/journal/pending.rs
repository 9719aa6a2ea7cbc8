//! An open question, as `ask pending --json` and `ASK_NOTIFY` show it.

use serde::Serialize;
use serde_json::Value as Json;

use super::Run;
use super::record::{Open, Time};
use crate::question::{Choice, Kind, KindName, Value};

#[derive(Serialize)]
pub struct Pending<'a> {
    ticket: &'a str,
    run: &'a str,
    run_id: &'a str,
    id: Option<&'a str>,
    kind: KindName,
    question: &'a str,
    header: Option<&'a str>,
    detail: Option<String>,
    choices: Option<Vec<String>>,
    labels: Option<Vec<String>>,
    multi: bool,
    min: Option<Json>,
    max: Option<Json>,
    default: Option<Json>,
    phrase: Option<&'a str>,
    host: Option<&'a str>,
    expires: Option<Time>,
}

impl<'a> Pending<'a> {
    pub fn new(run: &'a Run, run_name: &'a str, open: &'a Open) -> Self {
        let spec = &open.spec;
        let list =
            spec.select().map(|select| select.choices.snapshot()).filter(|it| it.can_be_stored());
        let each = |part: fn(Choice) -> &[u8]| {
            list.as_ref().map(|list| {
                list.iter().map(|(_, it)| String::from_utf8_lossy(part(it)).into_owned()).collect()
            })
        };
        let button_labels = spec
            .confirm()
            .filter(|it| it.has_labels())
            .map(|it| [true, false].map(|yes| it.label(yes).to_owned()).into());
        let (min, max) = match &spec.kind {
            Kind::Select(select) => {
                select.multi.map(|it| (Some(it.min.into()), it.max.map(Json::from)))
            }
            _ => spec
                .rules()
                .and_then(|rules| rules.integer)
                .map(|it| (it.min.map(Json::from), it.max.map(Json::from))),
        }
        .unwrap_or_default();
        // Without its list, a default can only be given as it was written.
        let written_default = || {
            let mut values: Vec<_> = spec.default_values().into_iter().map(Into::into).collect();
            if spec.is_multi() { Some(Value::List(values)) } else { values.pop().map(Value::Text) }
        };
        Self {
            ticket: &open.ticket,
            run: run_name,
            run_id: run.id(),
            id: open.asked.id.as_deref(),
            kind: open.asked.kind,
            question: &open.asked.question,
            header: spec.header.as_deref(),
            detail: spec.detail_with_preview(),
            choices: each(|choice| choice.value),
            labels: each(|choice| choice.label).or(button_labels),
            multi: spec.is_multi(),
            min,
            max,
            default: spec
                .accept_default()
                .map_or_else(|_| written_default(), |reply| Some(reply?.value))
                .map(|it| it.to_json()),
            phrase: spec.phrase(),
            host: open.origin.host.as_deref(),
            expires: open.origin.expires,
        }
    }
}
