//! Reads the choices of a `select` from stdin, on a thread, and shares them as they arrive.

use std::time::{Duration, Instant};

use crate::error::{Context, Result};
use crate::question::list_parser::ListParser;
use crate::question::{Choices, Loading};
use crate::system::streams::{self, Stream};
use crate::system::{task, waker};

/// A chunk is shared once it is this big or this old. The wait lets a short list arrive whole, so
/// that it is numbered from its first frame.
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_AGE: Duration = Duration::from_millis(5);

/// Starts reading. The waker is woken whenever the list has grown or ended.
pub fn start(mut parser: ListParser) -> Result<Choices> {
    let choices = Choices::piped();
    let shared = choices.clone();
    task::spawn(move || {
        let loading = match read_all(&mut parser, &shared) {
            Ok(()) => Loading::Complete,
            Err(error) => Loading::Failed(error),
        };
        shared.extend(parser.take_chunk(), loading);
        waker::wake();
    })?;
    Ok(choices)
}

fn read_all(parser: &mut ListParser, choices: &Choices) -> Result<()> {
    let mut buffer = vec![0; 64 << 10];
    let mut share_by = None;
    loop {
        match streams::read(Stream::Stdin, &mut buffer).or_invalid("read the choices from stdin")? {
            0 => return parser.finish(),
            size => parser.push(&buffer[..size])?,
        }
        if parser.chunk().is_empty() {
            continue;
        }
        let deadline = *share_by.get_or_insert_with(|| Instant::now() + CHUNK_AGE);
        let time_left = deadline.checked_duration_since(Instant::now());
        if parser.chunk().size() >= CHUNK_SIZE
            || !time_left.is_some_and(|left| streams::is_readable_within(Stream::Stdin, left))
        {
            choices.extend(parser.take_chunk(), Loading::InProgress);
            waker::wake();
            share_by = None;
        }
    }
}
