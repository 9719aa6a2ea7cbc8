//! Writes what must not count as the script's text: `ask`'s own messages and answers, and the
//! output of a step that is counted in another way.

use std::io;
use std::time::Duration;

use super::channel::Connection;
use super::streams::{self, Stream, StreamKind};
use super::watchers::{self, Request};
use crate::error::{Context, Error, Result};

/// A line that is longer than this counts even if it was announced.
pub const LONGEST_LINE: usize = 16 << 10;

pub struct Uncounted {
    stream: Stream,
    route: Route,
}

enum Route {
    /// A watcher reads the stream. It is handed the bytes through its socket instead.
    Watcher(Connection, Stream),
    /// The same, before anything has been written. Often nothing is.
    Unconnected,
    /// The stream is a pipe to another program, such as `tee`, which may pass the lines on to a
    /// watcher, or a log that it may read. They are announced first, so that it knows them.
    Announced {
        unfinished_line: Vec<u8>,
    },
    Direct,
}

impl Uncounted {
    /// Prepares for text that differs from one attempt to the next. With a timeout, a watcher whose
    /// own output is stalled is not waited for.
    pub fn varying(stream: Stream, timeout: Option<Duration>) -> Self {
        let mut writer = Self::through_watcher(stream, timeout);
        if matches!(writer.route, Route::Direct)
            && !watchers::around().is_empty()
            && matches!(stream.kind(), StreamKind::Pipe(_) | StreamKind::File)
        {
            writer.route = Route::Announced { unfinished_line: Vec::new() };
        }
        writer
    }

    /// Prepares for stdout that a resumed attempt prints again. If the script takes that and prints
    /// it, it is the script's text.
    pub fn repeatable() -> Self {
        Self { stream: Stream::Stdout, route: Route::Unconnected }
    }

    fn through_watcher(stream: Stream, timeout: Option<Duration>) -> Self {
        let route = watchers::of(stream).and_then(|(watcher, watched)| {
            Some(Route::Watcher(watcher.connect(timeout).ok()?, watched.destination))
        });
        Self { stream, route: route.unwrap_or(Route::Direct) }
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.route {
            _ if bytes.is_empty() => return Ok(()),
            Route::Unconnected => {
                *self = Self::through_watcher(self.stream, None);
                return self.write(bytes);
            }
            Route::Watcher(connection, destination) => {
                match connection.call(&Request::Write(*destination), bytes) {
                    Ok(reply) => {
                        let code = reply.try_into().map(i32::from_le_bytes);
                        return code.map_or(Ok(()), |code| Err(io::Error::from_raw_os_error(code)));
                    }
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(error),
                    // The watcher has ended, and has left a relay behind.
                    Err(_) => self.route = Route::Direct,
                }
            }
            Route::Announced { unfinished_line: lines } => {
                lines.extend_from_slice(bytes);
                if let Some(end) = memchr::memrchr(b'\n', lines) {
                    watchers::tell_all(&Request::Expect, lines.drain(..=end).as_slice());
                }
                lines.truncate(LONGEST_LINE);
            }
            Route::Direct => {}
        }
        self.stream.write(bytes)
    }

    /// Prints an answer. It is an error if the script does not get it.
    pub fn print_answer(mut self, answer: &[u8]) -> Result<()> {
        if answer.is_empty() {
            return Ok(());
        } else if streams::was_stdout_closed() {
            return Err(Error::failed("cannot write to stdout: it is closed"));
        }
        self.write(answer).or_failed("write to stdout")
    }
}
