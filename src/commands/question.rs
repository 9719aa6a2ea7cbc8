//! `ask confirm`, `ask select`, `ask input` and `ask auto`.

use super::asking;
use super::report::{Report, printable};
use crate::cli::Environment;
use crate::cli::questions::{
    Asking, AutoArgs, Common, ConfirmArgs, ConfirmFlags, InputArgs, InputFlags,
};
use crate::cli::questions::{RuleFlags, SelectArgs, SelectFlags};
use crate::error::{Error, Exit, Result};
use crate::question::list::{self, Delimiter, ListParser};
use crate::question::{Bytes, Choices, Chunk, Confirm, Count, Entry, Given, Input, Kind, KindName};
use crate::question::{OwnAnswer, Pattern, Question, Reply, Rules, Select, Value};
use crate::resolve::{Caller, Resolver, Setting};
use crate::system::streams::{self, StreamKind};

/// How an answer is printed without `--json`.
#[derive(Clone, Copy, Default)]
pub struct Format {
    positions: bool,
    delimiter: Delimiter,
}

pub fn confirm(ConfirmArgs { asking, flags, common }: ConfirmArgs) -> Result<Exit> {
    ask(KindName::Confirm, asking, &common, Format::default(), |_| Ok(Kind::Confirm(flags.into())))
}

pub fn select(SelectArgs { asking, flags, rules, common }: SelectArgs) -> Result<Exit> {
    let delimiter = if flags.null { Delimiter::Nul } else { Delimiter::Newline };
    ask(KindName::Select, asking, &common, Format { positions: flags.index, delimiter }, |_| {
        if rules != RuleFlags::default() && !flags.other {
            return Err(Error::invalid(
                "--required, --pattern, --check and --error are for an own answer",
            )
            .hint("add --other; or, to require a pick under --multi, use --min 1"));
        }
        let choices = choices(&flags, delimiter, &common)?;
        let count = Count { min: flags.min.unwrap_or(0), max: flags.max };
        if count.max.is_some_and(|max| max < count.min) {
            return Err(
                Error::invalid("--min is greater than --max").hint("swap them, or drop one")
            );
        }
        Ok(Kind::Select(Select {
            choices,
            multi: flags.multi.then_some(count),
            recommended: flags.recommended.into_iter().map(Bytes::from).collect(),
            own_answer: if flags.other { OwnAnswer::Anyone } else { OwnAnswer::Nobody },
            rules: rules.try_into()?,
        }))
    })
}

pub fn input(InputArgs { asking, flags, rules, common }: InputArgs) -> Result<Exit> {
    let entry = match flags {
        InputFlags { twice: true, .. } => Entry::SecretTwice,
        InputFlags { secret: true, multiline: true, .. } => Entry::SecretMultiline,
        InputFlags { secret: true, .. } => Entry::Secret,
        InputFlags { multiline: true, .. } => Entry::Multiline,
        InputFlags { editor: true, .. } => Entry::Editor,
        _ => Entry::Line,
    };
    let InputFlags { placeholder, initial, path, .. } = flags;
    ask(KindName::Input, asking, &common, Format::default(), |_| {
        Ok(Kind::Input(Input { entry, placeholder, initial, path, rules: rules.try_into()? }))
    })
}

pub fn auto(args: AutoArgs) -> Result<Exit> {
    let AutoArgs { asking, confirm: as_confirm, select: as_select, input: as_input, rules, common } =
        args;
    // Narrower than a confirm's booleans: a default of 1 or n is as likely to be text.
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
            return select(SelectArgs { asking, flags: as_select, rules, common });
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
    Report::about(None, Some(&asking.question), &common).watching(&common, |_| {
        Err(Error::invalid(cause).hint("say which you mean: ask select, ask confirm or ask input"))
    })
}

/// Asks one question and prints its answer. `make_kind` may read stdin, on the question's clock.
pub fn ask(
    kind: KindName,
    asking: Asking,
    common: &Common,
    format: Format,
    make_kind: impl FnOnce(&Setting) -> Result<Kind>,
) -> Result<Exit> {
    Report::about(Some(kind), Some(&asking.question), common).watching(common, |report| {
        let environment = Environment::read()?;
        let setting = asking::setting(&environment, common)?;
        let questions = [Question {
            id: common.id.clone(),
            detail: common.detail.clone().filter(|detail| !detail.is_empty()),
            default: Given::from_arguments(asking.default.into_iter().map(Bytes::from).collect()),
            cache: !common.no_cache,
            ..Question::new(asking.question, make_kind(&setting)?)
        }];
        asking::shield_secrets(&questions);
        let mut resolver = Resolver::new(&setting, &questions, Caller::Command);
        let outcomes = resolver.resolve();
        report.occurrence = resolver.occurrence();
        let outcome = outcomes?.pop().flatten().ok_or_else(Error::cancelled)?;
        let reply = printable(&questions[0], outcome.reply);
        if common.json {
            report.set_reply(&reply, outcome.source);
            report.replayed = outcome.replayed;
            report.print()?;
        } else {
            streams::print(format.apply(&reply))?;
        }
        Ok(if reply.value == Value::Bool(false) { Exit::NO } else { Exit::SUCCESS })
    })
}

impl Format {
    fn apply(self, reply: &Reply) -> Vec<u8> {
        let ended = |item: &[u8]| [item, &[self.delimiter.byte()]].concat();
        if self.positions {
            return reply
                .positions
                .iter()
                .flat_map(|at| ended((at + 1).to_string().as_bytes()))
                .collect();
        }
        let values = reply.value.texts().iter().map(|text| &**text);
        values.chain(reply.feedback.as_ref().map(String::as_bytes)).flat_map(ended).collect()
    }
}

fn choices(flags: &SelectFlags, delimiter: Delimiter, common: &Common) -> Result<Choices> {
    let separator = flags.separator.clone().map(Bytes::from);
    if separator.as_ref().is_some_and(|separator| separator.is_empty()) {
        return Err(Error::invalid("--separator is empty")
            .hint("name what stands between value and label, such as :"));
    }
    match &flags.choices[..] {
        [] if StreamKind::of_stdin() == StreamKind::Terminal => Err(list::no_choices()),
        [] if common.stdin => Err(asking::stdin_is_taken("the choices")),
        [] => list::stream(ListParser::new(delimiter, separator)),
        choices if choices.iter().all(|choice| choice.is_empty()) => Err(list::no_choices()),
        choices => {
            let mut chunk = Chunk::default();
            choices.iter().for_each(|choice| {
                chunk.push_line(choice.as_encoded_bytes(), separator.as_deref())
            });
            Ok(Choices::complete(chunk))
        }
    }
}

impl From<ConfirmFlags> for Confirm {
    fn from(ConfirmFlags { phrase, feedback }: ConfirmFlags) -> Self {
        Self { phrase, feedback, gate: None }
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
        })
    }
}
