//! `ask select`.

use crate::cli::mistakes;
use crate::cli::questions::{
    Asking, Bounds, Common, ListFlags, RuleFlags, SelectArgs, SelectFlags,
};
use crate::command_support::asking;
use crate::command_support::flags::range;
use crate::command_support::single::{Format, ask};
use crate::error::{Error, Exit, Result};
use crate::formats::list::{self, Delimiter, ListFormat, ListParser};
use crate::question::{Choices, CustomAnswer, Kind, KindName, ListDisplay, PickCount, Select};
use crate::question_io::list_reader;
use crate::system::notes;
use crate::system::streams::Stream;
use crate::text::{Bytes, quoted};

pub fn run(
    SelectArgs { question, presets, flags, bounds, rules, common }: SelectArgs,
) -> Result<Exit> {
    let delimiter = if flags.list.null { Delimiter::Nul } else { Delimiter::Newline };
    let initial = presets.initial.iter().cloned().map(Bytes::from).collect();
    let neutral = if flags.multi { "Choose any" } else { "Choose one" };
    let question = question.unwrap_or_else(|| neutral.to_owned());
    let asking = Asking { question: question.clone(), presets };
    ask(KindName::Select, asking, &common, Format { positions: flags.index, delimiter }, |_| {
        if rules != RuleFlags::default() && !flags.other {
            return Err(Error::invalid(
                "--required, --pattern, --check and --error are for a custom answer",
            )
            .hint("add --other; or, to require a pick under --multi, use --min 1"));
        }
        // Such a call is valid, and a choice may end in a question mark, so this is only a note.
        if mistakes::may_go_on(&question, &flags.choices)
            && let Some(mistake) = mistakes::in_this_call()
        {
            let advice = mistake.hints.join("; ");
            notes::note(format!("only {} is taken as the question; {advice}", quoted(&question)));
        } else if looks_like_choice(&question, flags.choices.len()) {
            notes::note(format!(
                "{} is taken as the question; if it is a choice, put a question before it",
                quoted(&question)
            ));
        }
        let multi = pick_count(flags.multi, bounds)?;
        Ok(Kind::Select(Select {
            choices: choices(&flags, list_format(&flags.list, delimiter)?, &common)?,
            multi,

            recommended: flags.recommended.into_iter().map(Bytes::from).collect(),
            custom_answer: if flags.other { CustomAnswer::Anyone } else { CustomAnswer::Nobody },
            initial,
            takes_only_choice: flags.if_one,
            display: ListDisplay {
                query: flags.query.unwrap_or_default(),
                height: flags.height.map(usize::from),
                preview: flags.preview,
                has_own_labels: flags.list.separator.is_some(),
                ..ListDisplay::default()
            },
            rules: rules.try_into()?,
            ..Select::default()
        }))
    })
}

/// Recognises a call such as `ask select staging production`, which has no question.
fn looks_like_choice(question: &str, choices: usize) -> bool {
    let is_one_word = !question.contains([' ', '?', ':', '？']);
    is_one_word
        && (choices == 1
            || choices > 1
                && question.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit()))
}

fn pick_count(is_multi: bool, bounds: Bounds) -> Result<Option<PickCount>> {
    let range = range(bounds, is_multi, "--multi")?;
    let count = |bound: i64| {
        usize::try_from(bound).map_err(|_| {
            Error::invalid("--min and --max cannot be negative").hint("they count choices")
        })
    };
    range
        .map(|it| {
            Ok(PickCount { min: count(it.min.unwrap_or(0))?, max: it.max.map(count).transpose()? })
        })
        .transpose()
}

fn list_format(flags: &ListFlags, delimiter: Delimiter) -> Result<ListFormat> {
    if flags.separator.as_ref().is_some_and(|separator| separator.is_empty()) {
        return Err(Error::invalid("--separator is empty")
            .hint("name what stands between value and label, such as :"));
    }
    Ok(ListFormat {
        delimiter,
        separator: flags.separator.clone().map(Bytes::from),
        field: flags.field.clone(),
        strips_colour: flags.ansi,
        header_lines: flags.header_lines,
        cell_delimiter: flags.delimiter,
        is_table: flags.table,
    })
}

fn choices(flags: &SelectFlags, format: ListFormat, common: &Common) -> Result<Choices> {
    let mut parser = ListParser::new(format);
    if flags.choices.is_empty() && !Stream::Stdin.is_terminal() {
        asking::claim_stdin(common, "the choices")?;
        return list_reader::start(parser);
    }
    flags.choices.iter().try_for_each(|choice| parser.add_argument(choice.as_encoded_bytes()))?;
    parser.end_sample()?;
    if parser.chunk().is_empty() || flags.choices.iter().all(|choice| choice.is_empty()) {
        return Err(list::no_choices());
    }
    let choices = Choices::complete(parser.take_chunk());
    choices.set_heading(parser.heading());
    Ok(choices)
}
