//! `gum choose`, `gum filter` and `gum table`.

use std::borrow::Cow;

use super::flags::Flags;
use super::{ask_and_print, only_text, text_of};
use crate::adapters::{Host, reject};
use crate::error::{Exit, Result};
use crate::formats::csv;
use crate::formats::lines::LineSplitter;
use crate::process::input;
use crate::question::{
    Choices, Chunk, CustomAnswer, Heading, Kind, ListDisplay, PickCount, Question, Select,
};
use crate::system::files::path_from_bytes;
use crate::system::wait_limits::WaitLimits;
use crate::text::Bytes;
use crate::text::decode::{self, without_line_end};

fn options(flags: &Flags, host: &mut dyn Host) -> Result<Vec<Bytes>> {
    if !flags.operands.is_empty() {
        return Ok(flags.operands.clone());
    }
    let piped = flags.without_unwanted_colour(&decode::to_bytes(&host.read_stdin()?));
    let text = piped.trim_ascii();
    if text.is_empty() {
        return Ok(if flags.command == "filter" { files_below() } else { Vec::new() });
    }
    let delimiter =
        flags.value("input-delimiter").filter(|it| !it.is_empty()).unwrap_or("\n".into());
    let (mut splitter, mut options) = (LineSplitter::new(&delimiter), Vec::new());
    let mut add = |line: &[u8]| {
        options.push(without_line_end(line).into());
        Ok(())
    };
    splitter.push(text, &mut add)?;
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

pub fn choose(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    let (is_filter, options) = (flags.command == "filter", options(flags, host)?);
    let (selected, delimiter) =
        (flags.list("selected"), flags.value("label-delimiter").filter(|it| !it.is_empty()));
    let (mut chunk, mut initial) = (Chunk::default(), Vec::<Bytes>::new());
    for option in &options {
        let (label, value) = match delimiter
            .as_ref()
            .map(|it| memchr::memmem::find(option, it).map(|index| (index, index + it.len())))
        {
            None => (&option[..], &option[..]),
            Some(Some((end, start))) => (&option[..end], &option[start..]),
            Some(None) => {
                return reject(
                    &format!("invalid option format: {}", crate::text::quoted(option)),
                    1,
                );
            }
        };
        chunk.push_labelled(value, if delimiter.is_some() { label } else { b"" }, b"");
        initial.extend(
            selected.iter().any(|it| **it == *label || **it == *b"*").then(|| value.into()),
        );
    }
    let Some((_, first)) = chunk.iter().next() else {
        return reject(&format!("no options provided, see `gum {} --help`", flags.command), 1);
    };
    let limit = if flags.is_on("no-limit") {
        None
    } else {
        Some(flags.number("limit").unwrap_or(1).max(1))
    };
    let multi = (limit != Some(1)).then_some(PickCount { min: usize::from(is_filter), max: limit });
    initial.extend((multi.is_none() && !is_filter).then(|| first.value.into()));
    initial.truncate(limit.unwrap_or(usize::MAX));
    let is_lenient = flags.switch("strict") == Some(false);
    let query = flags.value("value").map(|text| text.lossy().into_owned()).unwrap_or_default();
    let select = Select {
        choices: Choices::complete(chunk),
        multi,
        initial,
        keeps_order: flags.is_on("ordered"),
        takes_only_choice: flags.is_on("select-if-one"),
        custom_answer: if is_lenient { CustomAnswer::Anyone } else { CustomAnswer::Nobody },
        display: ListDisplay {
            query,
            takes_query: is_lenient,
            hides_numbers: is_filter,
            ..ListDisplay::default()
        },
        ..Select::default()
    };
    let question = Question::new(
        text_of(flags, if is_filter { "Filter..." } else { "Choose:" }),
        Kind::Select(select),
    );
    let between = flags.value("output-delimiter").unwrap_or("\n".into());
    ask_and_print(question, flags, host, |reply| {
        let plain = |text: &Bytes| crate::text::without_colour(text).into_owned();
        reply.value.texts().iter().map(plain).collect::<Vec<_>>().join(&between[..])
    })
}

pub fn table(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    if flags.is_on("print") {
        host.pass_to_real_tool()?;
    }
    let text = match flags
        .value("file")
        .filter(|path| !path.is_empty())
        .map(|it| input::read_file(path_from_bytes(&it), WaitLimits::default()))
    {
        Some(Err(error)) => return reject(&error.cause, 1),
        Some(Ok(content)) => content,
        None => host.read_stdin()?,
    };
    let [separator] = flags.value("separator").unwrap_or(",".into())[..] else {
        return reject("the separator must be a single character", 1);
    };
    let text = decode::to_bytes(&text);
    let cells = |row: csv::Row| row.cells.into_iter().map(Cow::into_owned).collect::<Vec<_>>();
    let mut rows: Vec<_> = csv::rows(&text, separator).map(cells).collect();
    let columns = flags.list("columns");
    rows.splice(
        0..0,
        (!columns.is_empty()).then(|| columns.into_iter().map(|name| name.0).collect()),
    );
    let label = |cells: &Vec<Vec<u8>>| cells.join(&b'\t');
    if flags.is_on("print") {
        return host
            .print_result(
                &rows.iter().flat_map(|row| [label(row), vec![b'\n']].concat()).collect::<Vec<_>>(),
            )
            .map(|()| Exit::SUCCESS);
    }
    let [header, rows @ ..] = &rows[..] else { return reject("no data provided", 1) };
    if rows.is_empty() || rows.iter().any(|row| row.len() > header.len()) {
        return reject("invalid data provided", 1);
    }
    let mut chunk = Chunk::default();
    for row in rows {
        let returned =
            flags.number("return-column").and_then(|number| row.get(number.checked_sub(1)?));
        chunk.push_labelled(
            &csv::write_row(returned.map_or(&row[..], std::slice::from_ref), separator),
            &label(row),
            b"",
        );
    }
    let (initial, choices) = (vec![chunk.get(0).value.into()], Choices::complete(chunk));
    choices.set_heading(&Heading { lines: vec![Bytes(label(header))], is_table: true });
    let select = Select { choices, initial, ..Select::default() };
    ask_and_print(Question::new("Choose a row:", Kind::Select(select)), flags, host, only_text)
}
