//! `gum choose` and `gum filter`.

use super::call::Call;
use super::flags::{self, Command};
use super::{ask_and_print, question};
use crate::adapters::{Host, reject};
use crate::error::{Exit, Result};
use crate::formats::lines::LineSplitter;
use crate::question::{Choices, Chunk, CustomAnswer, Kind, ListDisplay, PickCount, Select};
use crate::text::decode::{self, without_line_end};
use crate::text::{Bytes, quoted, without_colour};

struct Item<'a> {
    label: &'a [u8],
    value: &'a [u8],
}

pub fn choose(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let (mut options, mut selected) = (call.operands.clone(), call.list(flags::SELECTED));
    if options.is_empty() {
        options = piped_options(call, host)?;
    } else if selected.is_empty() && !host.is_stdin_inherited() {
        selected = piped_options(call, host)?;
    }
    let (delimiter, mut items) = (call.text(flags::LABEL_DELIMITER), Vec::new());
    for option in &options {
        match Item::parse(option, delimiter.as_deref()) {
            Some(item) => items.push(item),
            None => return reject(&format!("invalid option format: {}", quoted(option)), 1),
        }
    }
    let keeps_order = call.is_on(flags::ORDERED);
    if keeps_order {
        items.sort_by_key(|item| item.label);
    }
    let mut select = Select { keeps_order, ..list(call, &items, &selected) };
    if select.multi.is_none() && select.initial.is_empty() {
        select.initial.extend(items.first().map(|first| first.value.into()));
    }
    pick(call, "Choose:", select, host)
}

pub fn filter(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let mut options = call.operands.clone();
    if options.is_empty() {
        options = piped_options(call, host)?;
    }
    if options.is_empty() {
        options = files_below();
    }
    let query = call.get(flags::VALUE).unwrap_or_default().lossy().into_owned();
    let is_fuzzy = call.get(flags::FUZZY).unwrap_or(true);
    let is_match = |option: &Bytes| matches(option, &query, is_fuzzy);
    let takes_only_choice =
        call.is_on(flags::SELECT_IF_ONE) && options.iter().filter(|it| is_match(it)).count() == 1;
    if takes_only_choice {
        options.retain(is_match);
    }
    let items: Vec<_> =
        options.iter().map(|option| Item { label: option, value: option }).collect();
    let is_lenient = call.get(flags::STRICT) == Some(false);
    let select = Select {
        takes_only_choice,
        custom_answer: if is_lenient { CustomAnswer::Anyone } else { CustomAnswer::Nobody },
        display: ListDisplay {
            query,
            takes_query: is_lenient,
            hides_numbers: true,
            ..ListDisplay::default()
        },
        ..list(call, &items, &call.list(flags::SELECTED))
    };
    pick(call, "Filter...", select, host)
}

/// Says whether gum's own filter would keep an option, which is not as ours does.
fn matches(option: &[u8], query: &str, is_fuzzy: bool) -> bool {
    let option = String::from_utf8_lossy(&without_colour(option)).to_lowercase();
    let (query, mut letters) = (query.to_lowercase(), option.chars());
    match is_fuzzy {
        true => query.chars().all(|wanted| letters.any(|letter| letter == wanted)),
        false => option.contains(&query),
    }
}

impl<'a> Item<'a> {
    fn parse(option: &'a [u8], delimiter: Option<&[u8]>) -> Option<Self> {
        let Some(delimiter) = delimiter else { return Some(Self { label: option, value: option }) };
        let end = memchr::memmem::find(option, delimiter)?;
        Some(Self { label: &option[..end], value: &option[end + delimiter.len()..] })
    }
}

fn list(call: &Call, items: &[Item], selected: &[Bytes]) -> Select {
    let mut chunk = Chunk::default();
    for Item { label, value } in items {
        chunk.push_labelled(value, if label == value { b"" } else { label }, b"");
    }
    let is_all = matches!(selected, [only] if **only == *b"*");
    let is_selected = |item: &&Item| is_all || selected.iter().any(|it| **it == *item.label);
    let mut ticked = items.iter().filter(is_selected).map(|item| item.value.into());
    let limit = (!call.is_on(flags::NO_LIMIT)).then(|| call.get(flags::LIMIT).unwrap_or(1).max(1));
    let min = usize::from(call.command() == Command::Filter);
    Select {
        choices: Choices::complete(chunk),
        multi: (limit != Some(1)).then_some(PickCount { min, max: limit }),
        initial: match limit {
            Some(1) => ticked.next_back().into_iter().collect(),
            _ => ticked.take(limit.unwrap_or(usize::MAX)).collect(),
        },
        takes_only_choice: call.is_on(flags::SELECT_IF_ONE),
        ..Select::default()
    }
}

fn pick(call: &Call, usual_text: &str, select: Select, host: &mut dyn Host) -> Result<Exit> {
    if select.choices.snapshot().is_empty() {
        return reject(&format!("no options provided, see `gum {} --help`", call.name()), 1);
    }
    let between = call.get(flags::OUTPUT_DELIMITER).unwrap_or("\n".into());
    let question = question(call, usual_text, Kind::Select(select), host);
    ask_and_print(question, call, host, |reply| {
        let plain = |text: &Bytes| without_colour(text).into_owned();
        reply.value.texts().iter().map(plain).collect::<Vec<_>>().join(&between[..])
    })
}

fn piped_options(call: &Call, host: &mut dyn Host) -> Result<Vec<Bytes>> {
    let piped = call.without_unwanted_colour(&decode::to_bytes(&host.read_stdin()?));
    let delimiter = call.text(flags::INPUT_DELIMITER).unwrap_or("\n".into());
    let (mut splitter, mut options) = (LineSplitter::new(&delimiter), Vec::new());
    let mut add = |line: &[u8]| {
        options.push(without_line_end(line).into());
        Ok(())
    };
    splitter.push(piped.trim_ascii(), &mut add)?;
    splitter.finish(&mut add)?;
    Ok(options)
}

/// Lists what `gum filter` offers when it is given nothing.
fn files_below() -> Vec<Bytes> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_name().as_encoded_bytes().starts_with(b".")
                && entry.file_name() != "node_modules"
    };
    let entries = walkdir::WalkDir::new(".")
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
        .flatten();
    entries
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.path().as_os_str().as_encoded_bytes()[2..].into())
        .collect()
}
