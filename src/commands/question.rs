//! `ask confirm`, `ask input` and `ask auto`, and asking any single question.

use super::asking;
use super::report::{JsonReport, printable};
use crate::cli::questions::{
    Asking, AutoArgs, Bounds, Common, ConfirmArgs, ConfirmFlags, InputArgs, InputFlags, RuleFlags,
    SelectArgs, SelectFlags,
};
use crate::environment;
use crate::error::{Error, Exit, Result};
use crate::question::list_parser::Delimiter;
use crate::question::{
    Bytes, Confirm, Input, InputMode, IntegerRange, Kind, KindName, LocalOptions, PathInput,
    Pattern, Question, RawAnswer, Reply, Rules, Value,
};
use crate::resolve::{self, Caller, ResolveOptions};
use crate::system::uncounted::Uncounted;
use crate::text::{quoted, units};

/// How an answer is printed without `--json`.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub positions: bool,
    pub delimiter: Delimiter,
}

pub fn confirm(ConfirmArgs { asking, flags, common }: ConfirmArgs) -> Result<Exit> {
    let confirm = confirm_of(flags, &asking);
    ask(KindName::Confirm, asking, &common, Format::default(), |_| confirm.map(Kind::Confirm))
}

pub fn confirm_of(
    ConfirmFlags { phrase, feedback, yes_label, no_label }: ConfirmFlags,
    asking: &Asking,
) -> Result<Confirm> {
    let parse = |text: String| match units::parse_bool(text.as_bytes()) {
        Some(true) if phrase.is_some() => {
            Err(Error::invalid("with --phrase, --initial can only be no")
                .hint("a yes must be typed"))
        }
        Some(yes) => Ok(yes),
        None => {
            Err(Error::invalid(format!("--initial is {}", quoted(text))).hint("write yes or no"))
        }
    };
    let initial = initial_text(asking)?.map(parse).transpose()?;
    Ok(Confirm { phrase, feedback, yes_label, no_label, initial, ..Confirm::default() })
}

/// Returns the range of `--min` and `--max` if the flag that they depend on is given.
pub fn range(
    Bounds { min, max }: Bounds,
    has_flag: bool,
    flag: &str,
) -> Result<Option<IntegerRange>> {
    let range = IntegerRange { min, max };
    if !has_flag && min.or(max).is_some() {
        return Err(Error::invalid(format!("--min and --max need {flag}"))
            .hint("add it, or leave them out"));
    } else if range.is_empty() {
        return Err(Error::invalid("--min is greater than --max").hint("swap them, or drop one"));
    }
    Ok(has_flag.then_some(range))
}

pub fn path_input() -> PathInput {
    PathInput { home: environment::home().map(|home| home.as_os_str().as_encoded_bytes().into()) }
}

pub fn input(InputArgs { asking, flags, bounds, rules, common }: InputArgs) -> Result<Exit> {
    let mode = match flags {
        InputFlags { twice: true, .. } => InputMode::SecretTwice,
        InputFlags { secret: true, multiline: true, .. } => InputMode::SecretMultiline,
        InputFlags { secret: true, .. } => InputMode::Secret,
        InputFlags { multiline: true, .. } => InputMode::Multiline,
        InputFlags { editor: true, .. } => InputMode::Editor,
        _ => InputMode::Line,
    };
    let (placeholder, initial) = (flags.placeholder, initial_text(&asking));
    let path = flags.path.then(path_input);
    ask(KindName::Input, asking, &common, Format::default(), |_| {
        let rules =
            Rules { integer: range(bounds, flags.integer, "--integer")?, ..rules.try_into()? };
        Ok(Kind::Input(Input {
            mode,
            placeholder,
            initial: initial?,
            path,
            rules,
            ..Input::default()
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
    let AutoArgs {
        asking,
        confirm: as_confirm,
        select: as_select,
        input: as_input,
        bounds,
        rules,
        common,
    } = args;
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
            return super::select::run(SelectArgs {
                asking,
                flags: as_select,
                bounds,
                rules,
                common,
            });
        }
        (true, true, (_, false, false))
            if rules == RuleFlags::default() && bounds == Bounds::default() =>
        {
            return confirm(ConfirmArgs { asking, flags: as_confirm, common });
        }
        (true, false, (false, false, _)) => {
            return input(InputArgs { asking, flags: as_input, bounds, rules, common });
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
                Uncounted::repeatable().print_answer(&format.apply(&reply))?;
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
            cancel_label: common.cancel_label.clone(),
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
