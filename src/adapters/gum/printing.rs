//! `gum style`, `format`, `join` and `log` without the real gum, which print their text plainly.

use std::io::Write;

use super::flags::Flags;
use super::operand_or_stdin;
use crate::adapters::{Host, reject};
use crate::error::{Exit, Result};
use crate::system::files::path_from_bytes;
use crate::system::streams::Stream;
use crate::text;

const LEVELS: [&str; 5] = ["debug", "info", "warn", "error", "fatal"];

pub fn print(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    let text = match flags.command {
        "log" => return log(flags),
        "join" if !flags.is_on("vertical") => side_by_side(flags),
        _ => operand_or_stdin(flags, host)?,
    };
    host.print_result((text + "\n").as_bytes()).map(|()| Exit::SUCCESS)
}

fn side_by_side(flags: &Flags) -> String {
    let blocks: Vec<_> = flags.operands.iter().map(|block| block.lossy()).collect();
    let height = blocks.iter().map(|block| block.lines().count()).max().unwrap_or(0);
    let cell = |block: &str, row| {
        text::pad(
            block.lines().nth(row).unwrap_or_default(),
            block.lines().map(text::width).max().unwrap_or(0),
        )
    };
    (0..height)
        .map(|row| blocks.iter().map(|block| cell(block, row)).collect::<String>())
        .collect::<Vec<_>>()
        .join("\n")
}

fn log(flags: &Flags) -> Result<Exit> {
    let rank = |flag| {
        flags.value(flag).and_then(|name| {
            LEVELS.iter().position(|level| name.eq_ignore_ascii_case(level.as_bytes()))
        })
    };
    let level = rank("level");
    let mut words: Vec<_> = level.map(|rank| LEVELS[rank].to_uppercase()).into_iter().collect();
    words.extend(flags.value("prefix").map(|prefix| format!("{}:", prefix.lossy())));
    let texts: Vec<_> = flags.operands.iter().map(|text| text.lossy().into_owned()).collect();
    match &texts[..] {
        [message, values @ ..] if flags.is_on("format") => words
            .push(values.iter().fold(message.clone(), |line, value| line.replacen("%s", value, 1))),
        [message, pairs @ ..] if flags.is_on("structured") => words.extend(
            [message.clone()].into_iter().chain(pairs.chunks(2).map(|pair| pair.join("="))),
        ),
        _ => words.extend(texts),
    }
    let line = words.join(" ") + "\n";
    let append = |path: &[u8]| {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(path_from_bytes(path))?
            .write_all(line.as_bytes())
    };
    let written = match flags.value("file") {
        _ if level.is_some() && level < rank("min-level") => Ok(()),
        Some(path) => append(&path),
        None => Stream::Stderr.write(line.as_bytes()),
    };
    match written {
        Err(error) => reject(&format!("error opening file: {error}"), 1),
        Ok(()) => Ok(if level.map(|rank| LEVELS[rank]) == Some("fatal") {
            Exit::NO
        } else {
            Exit::SUCCESS
        }),
    }
}
