//! Asks a single question, and prints its answer.

use super::asking;
use super::report::{self, JsonReport, printable};
use crate::cli::questions::{Asking, Common};
use crate::error::{Exit, Result};
use crate::formats::list::Delimiter;
use crate::question::{Kind, KindName, LocalOptions, Question, RawAnswer, Reply, Value};
use crate::resolve::{self, Caller, ResolveOptions};
use crate::text::Bytes;

/// How an answer is printed without `--json`.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub positions: bool,
    pub delimiter: Delimiter,
}

/// Asks one question and prints its answer. `make_kind` may read stdin, which counts toward the
/// timeout.
pub fn ask(
    kind: KindName,
    asking: Asking,
    common: &Common,
    format: Format,
    make_kind: impl FnOnce(&ResolveOptions) -> Result<Kind>,
) -> Result<Exit> {
    JsonReport::about(Some(kind), Some(&asking.question), common).report_failure_of(
        common,
        |report| {
            let mut options = asking::options(common)?;
            let name = common.id.clone().unwrap_or_else(|| asking.question.clone());
            let question =
                make_kind(&options).and_then(|kind| build(asking, kind, common, &options));
            let questions = [question.inspect_err(|_| _ = resolve::note_failed(&options, &name))?];
            let resolution = asking::ask(&mut options, &questions, Caller::Command);
            report.occurrence = resolution.occurrence;
            let answer = resolution.single()?;
            let reply = printable(&questions[0], answer.reply);
            if common.json {
                report.set_reply(&reply, answer.source);
                (report.replayed, report.by) = (answer.replayed, answer.by);
                report.print()?;
            } else {
                report::print_answer(&format.apply(&reply), &options)?;
            }
            Ok(if reply.value == Value::Bool(false) { Exit::NO } else { Exit::SUCCESS })
        },
    )
}

fn build(
    asking: Asking,
    kind: Kind,
    common: &Common,
    options: &ResolveOptions,
) -> Result<Question> {
    let question = Question {
        id: common.id.clone(),
        default: RawAnswer::from_arguments(
            asking.presets.default.into_iter().map(Bytes::from).collect(),
        ),
        local: LocalOptions {
            no_cache: common.no_cache,
            cancel_label: common.cancel_label.clone(),
            declared_key: asking::declared_key(common, options)?,
            has_key_file: !common.keys.key_file.is_empty(),
            ..LocalOptions::default()
        },
        ..Question::new(asking.question, kind)
    };
    Ok(question.with_detail(asking::detail(common, options)?.unwrap_or_default()))
}

impl Format {
    fn apply(self, reply: &Reply) -> Vec<u8> {
        let ended = |item: &[u8]| [item, &[self.delimiter.byte()]].concat();
        if self.positions {
            return reply
                .positions
                .iter()
                .flat_map(|index| ended((index + 1).to_string().as_bytes()))
                .collect();
        }
        let values = reply.value.texts().iter().map(|text| &**text);
        values.chain(reply.feedback.as_ref().map(String::as_bytes)).flat_map(ended).collect()
    }
}
