//! Reads the choices of a `select` from stdin, on a thread, and shares them as they arrive.

use std::time::{Duration, Instant};

use crate::error::{Context, Result};
use crate::formats::list_parser::ListParser;
use crate::question::{Choices, Chunk, Loading};
use crate::system::streams::{
    Stream, {self},
};
use crate::system::{ffi, task, waker};

/// A chunk is shared once it is this big or this old. The wait lets a short list arrive whole, so
/// that it is numbered from its first frame.
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_AGE: Duration = Duration::from_millis(5);
/// Once a chunk has filled up in that time, choices are pouring in. Larger chunks then save
/// frames, and page faults, which are most of the cost of reading a long list.
const LARGE_CHUNK_SIZE: usize = 8 << 20;
const LARGE_CHUNK_AGE: Duration = Duration::from_millis(30);
const READ_SIZE: usize = 128 << 10;

/// Starts reading. The waker is woken whenever the list has grown or ended.
pub fn start(mut parser: ListParser) -> Result<Choices> {
    let choices = Choices::piped();
    let shared = choices.clone();
    task::spawn(move || {
        let loading = match read_all(&mut parser, &shared) {
            Ok(()) => Loading::Complete,
            Err(error) => Loading::Failed(error),
        };
        shared.set_heading(parser.heading());
        shared.extend(parser.take_chunk(), loading);
        waker::wake();
    })?;
    Ok(choices)
}

fn read_all(parser: &mut ListParser, choices: &Choices) -> Result<()> {
    streams::enlarge_pipe(Stream::Stdin);
    let mut buffer = vec![0; READ_SIZE];
    let (mut most_bytes, mut most_age, mut share_by) = (CHUNK_SIZE, CHUNK_AGE, None);
    loop {
        match streams::read(Stream::Stdin, &mut buffer).or_invalid("read the choices from stdin")? {
            0 => return parser.finish(),
            size => parser.push(&buffer[..size])?,
        }
        if parser.chunk().is_empty() {
            continue;
        }
        let deadline = *share_by.get_or_insert_with(|| Instant::now() + most_age);
        let time_left = deadline.checked_duration_since(Instant::now());
        if parser.chunk().size() < most_bytes
            && time_left.is_some_and(|left| streams::is_readable_within(Stream::Stdin, left))
        {
            continue;
        }
        let mut next = Vec::new();
        (most_bytes, most_age, share_by) = (CHUNK_SIZE, CHUNK_AGE, None);
        if parser.chunk().size() >= CHUNK_SIZE {
            (most_bytes, most_age) = (LARGE_CHUNK_SIZE, LARGE_CHUNK_AGE);
            next = ffi::buffer_in_huge_pages(LARGE_CHUNK_SIZE + 2 * READ_SIZE);
        }
        choices.set_heading(parser.heading());
        choices.extend(parser.replace_chunk(Chunk::in_buffer(next)), Loading::InProgress);
        waker::wake();
    }
}
