//! Reads the choices of a `select` from stdin, on a thread, and shares them as they arrive.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use crate::error::{Context, Result};
use crate::formats::list::ListParser;
use crate::question::{Choices, Chunk, Loading};
use crate::system::streams::{self, Stream};
use crate::system::{task, waker};
use crate::text::decode;

/// A chunk is shared once it is this big or this old. The wait lets a short list arrive whole, so
/// that it is numbered from its first frame.
const CHUNK_SIZE: usize = 256 << 10;
const CHUNK_AGE: Duration = Duration::from_millis(5);
/// Once a chunk has filled up in that time, choices are pouring in. Larger chunks then save
/// frames. Huge pages would save page faults too, but in a virtual machine they can be five times as
/// slow to get.
const LARGE_CHUNK_SIZE: usize = 2 << 20;
const LARGE_CHUNK_AGE: Duration = Duration::from_millis(30);
/// How long the first rows under a heading are held back for more, which show where the columns are.
const SAMPLE_WAIT: Duration = Duration::from_millis(100);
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
    let size = Stdin.read(&mut buffer[..1]).or_invalid("read the choices from stdin")?;
    let first = buffer[..size].to_vec();
    // The decoder waits for three bytes, which would hold up a first line as short as `x`.
    let mut decoded: Box<dyn Read> = match first.is_ascii() {
        true => Box::new(first.chain(Stdin)),
        false => Box::new(decode::reader(first.chain(Stdin))),
    };
    let (mut most_bytes, mut most_age, mut share_by) = (CHUNK_SIZE, CHUNK_AGE, None);
    loop {
        match decoded.read(&mut buffer).or_invalid("read the choices from stdin")? {
            0 => return parser.finish(),
            size => parser.push(&buffer[..size])?,
        }
        if parser.is_sampling() && !streams::is_readable_within(Stream::Stdin, SAMPLE_WAIT) {
            parser.end_sample()?;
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
        let mut next = Chunk::default();
        (most_bytes, most_age, share_by) = (CHUNK_SIZE, CHUNK_AGE, None);
        if parser.chunk().size() >= CHUNK_SIZE {
            (most_bytes, most_age) = (LARGE_CHUNK_SIZE, LARGE_CHUNK_AGE);
            next = Chunk::with_capacity(LARGE_CHUNK_SIZE + 2 * READ_SIZE);
        }
        choices.set_heading(parser.heading());
        choices.extend(parser.replace_chunk(next), Loading::InProgress);
        waker::wake();
    }
}

/// Stdin without a buffer, which waits for data even if its writer has made it non-blocking.
struct Stdin;

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        streams::read(Stream::Stdin, buffer)
    }
}
