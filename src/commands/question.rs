//! `ask confirm`, `ask input` and `ask auto`, and asking any single question.

use super::asking;
use super::report::{JsonReport, printable};
use crate::cli::questions::{
    Asking, AutoArgs, Common, ConfirmArgs, ConfirmFlags, InputArgs, InputFlags,
};
use crate::cli::questions::{RuleFlags, SelectArgs, SelectFlags};
use crate::environment;
use crate::error::{Error, Exit, Result};
use crate::question::list_parser::Delimiter;
use crate::question::{Bytes, Confirm, Input, InputMode, Kind, KindName, RawAnswer};
use crate::question::{LocalOptions, PathInput};
use crate::question::{Pattern, Question, Reply, Rules, Value};
use crate::resolve::{self, Caller, ResolveOptions};
use crate::system::streams::{self};

/// How an answer is printed without `--json`.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub positions: bool,
    pub delimiter: Delimiter,
}

pub fn confirm(ConfirmArgs { asking, flags, common }: ConfirmArgs) -> Result<Exit> {
    ask(KindName::Confirm, asking, &common, Format::default(), |_| Ok(Kind::Confirm(flags.into())))
}

pub fn input(InputArgs { asking, flags, rules, common }: InputArgs) -> Result<Exit> {
    let mode = match flags {
        InputFlags { twice: true, .. } => InputMode::SecretTwice,
        InputFlags { secret: true, multiline: true, .. } => InputMode::SecretMultiline,
        InputFlags { secret: true, .. } => InputMode::Secret,
        InputFlags { multiline: true, .. } => InputMode::Multiline,
        InputFlags { editor: true, .. } => InputMode::Editor,
        _ => InputMode::Line,
    };
    let (placeholder, initial) = (flags.placeholder, initial_text(&asking));
    let home = environment::home().map(|home| home.as_os_str().as_encoded_bytes().into());
    let path = flags.path.then_some(PathInput { home });
    ask(KindName::Input, asking, &common, Format::default(), |_| {
        Ok(Kind::Input(Input {
            mode,
            placeholder,
            initial: initial?,
            path,
            rules: rules.try_into()?,
        }))
    })
}

/// Returns `--initial` for a kind of question that takes one text.
pub fn initial_text(asking: &Asking) -> Result<Option<String>> {
    match &asking.initial[..] {
        [] => Ok(None),
        [text] => Ok(Some(text.to_string_lossy().into_owned())),
        _ => Err(Error::invalid("--initial is given more than once")
            .hint("only select --multi takes several")),
    }
}

pub fn auto(args: AutoArgs) -> Result<Exit> {
    let AutoArgs { asking, confirm: as_confirm, select: as_select, input: as_input, rules, common } =
        args;
    // These are fewer than a confirm's booleans, since a default of 1 or n is as likely to be text.
    let is_boolean = asking.default.iter().any(|default| {
        ["true", "false", "yes", "no"].iter().any(|word| default.eq_ignore_ascii_case(word))
    });
    let flags_of = (
        as_confirm != ConfirmFlags::default(),
        as_select != SelectFlags::default(),
        as_input != InputFlags::default(),
    );
    let cause = match (as_select.choices.is_empty(), is_boolean, flags_of) {
        (false, false, (false, _, false)) => {
            return super::select::run(SelectArgs { asking, flags: as_select, rules, common });
        }
        (true, true, (_, false, false)) if rules == RuleFlags::default() => {
            return confirm(ConfirmArgs { asking, flags: as_confirm, common });
        }
        (true, false, (false, false, _)) => {
            return input(InputArgs { asking, flags: as_input, rules, common });
        }
        (false, true, _) => "choices together with a default of yes or no are ambiguous",
        _ => "a flag belongs to another kind of question than the choices and the default imply",
    };
    JsonReport::about(None, Some(&asking.question), &common).report_failure_of(&common, |_| {
        Err(Error::invalid(cause).hint("say which you mean: ask select, ask confirm or ask input"))
    })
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
            let options = asking::options(common)?;
            let name = common.id.clone().unwrap_or_else(|| asking.question.clone());
            let question =
                make_kind(&options).and_then(|kind| build(asking, kind, common, &options));
            let questions =
                [question.inspect_err(|_| _ = resolve::note_failed_question(&options, &name))?];
            let resolution = asking::ask(&options, &questions, Caller::Command);
            report.occurrence = resolution.occurrence;
            let answer = resolution.single()?;
            let reply = printable(&questions[0], answer.reply);
            if common.json {
                report.set_reply(&reply, answer.source);
                (report.replayed, report.by) = (answer.replayed, answer.by);
                report.print()?;
            } else {
                streams::print(format.apply(&reply))?;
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
        default: RawAnswer::from_arguments(asking.default.into_iter().map(Bytes::from).collect()),
        local: LocalOptions {
            no_cache: common.no_cache,
            declared_key: asking::declared_key(common, options)?,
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

impl From<ConfirmFlags> for Confirm {
    fn from(ConfirmFlags { phrase, feedback }: ConfirmFlags) -> Self {
        Self { phrase, feedback, ..Self::default() }
    }
}

impl TryFrom<RuleFlags> for Rules {
    type Error = Error;

    fn try_from(RuleFlags { required, pattern, check, error }: RuleFlags) -> Result<Self> {
        Ok(Self {
            required,
            pattern: pattern.as_deref().map(Pattern::new).transpose()?,
            check,
            error,
            ..Self::default()
        })
    }
}
