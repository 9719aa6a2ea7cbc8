//! `gum style`, `format`, `join` and `log` without the real gum, which print their text plainly.

use std::io::Write;

use super::call::Call;
use super::flags::{self, Command, LogLevel};
use super::operand_or_stdin;
use crate::adapters::{Host, reject};
use crate::error::{Exit, Result};
use crate::system::files::path_from_bytes;
use crate::system::streams::Stream;
use crate::text;

pub fn print(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let text = match call.command() {
        Command::Join if !call.is_on(flags::VERTICAL) => side_by_side(call),
        _ => operand_or_stdin(call, host)?,
    };
    host.print_result((text + "\n").as_bytes()).map(|()| Exit::SUCCESS)
}

fn side_by_side(call: &Call) -> String {
    let blocks: Vec<_> = call.operands.iter().map(|block| block.lossy()).collect();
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

pub fn log(call: &Call) -> Result<Exit> {
    let level = call.get(flags::LEVEL).unwrap_or(LogLevel::None);
    let mut words = Vec::from_iter((level != LogLevel::None).then(|| level.name().to_owned()));
    words.extend(call.get(flags::PREFIX).map(|prefix| format!("{}:", prefix.lossy())));
    let texts: Vec<_> = call.operands.iter().map(|text| text.lossy().into_owned()).collect();
    match &texts[..] {
        [message, values @ ..] if call.is_on(flags::FORMAT) => words
            .push(values.iter().fold(message.clone(), |line, value| line.replacen("%s", value, 1))),
        [message, pairs @ ..] if call.is_on(flags::STRUCTURED) => words.extend(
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
    let written = match call.text(flags::LOG_FILE) {
        _ if Some(level) < call.get(flags::MIN_LEVEL) => Ok(()),
        Some(path) => append(&path),
        None => Stream::Stderr.write(line.as_bytes()),
    };
    match written {
        Err(error) => reject(&format!("error opening file: {error}"), 1),
        Ok(()) => Ok(if level == LogLevel::Fatal { Exit::NO } else { Exit::SUCCESS }),
    }
}
