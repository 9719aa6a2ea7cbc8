//! Reading what a script hands to `ask`: a file, one line of stdin, or all of it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::digest::Digest;
use crate::error::{Context, Error, Result};
use crate::limits;
use crate::limits::Limit;
use crate::system::signals;
use crate::system::streams::Stream;
use crate::system::wait_limits::WaitLimits;
use crate::text::Bytes;
use crate::text::decode::{utf16_without_mark, without_bom, without_line_end};
use crate::text::excerpt::LineCounter;

/// Reads a form or an answers file.
pub fn read_file(path: &Path, wait_limits: WaitLimits) -> Result<Vec<u8>> {
    read_document(open(path, wait_limits)?, &path.to_string_lossy(), wait_limits)
}

/// Opens a file that the caller has named. Opening a named pipe waits for its writer.
pub fn open(path: &Path, wait_limits: WaitLimits) -> Result<File> {
    let (name, path) = (path.to_string_lossy(), path.to_owned());
    wait_limits.run(&name, || File::open(path))?.or_invalid(format_args!("read {name}"))
}

pub fn read_document(source: impl AsFd, name: &str, wait_limits: WaitLimits) -> Result<Vec<u8>> {
    read_up_to(limits::FILE, source, name, wait_limits)
}

pub fn read_up_to(
    limit: Limit,
    source: impl AsFd,
    name: &str,
    wait_limits: WaitLimits,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut reader = wait_limits.reader(source, name).take(limit.max + 1);
    reader.read_to_end(&mut bytes).or_invalid(format_args!("read {name}"))?;
    limit.check(bytes.len(), name)?;
    Ok(bytes)
}

/// Reads the next line of stdin and not a byte more. An empty line is `None`, and so is a terminal,
/// because what a person types must go through a prompt.
pub fn next_line(wait_limits: WaitLimits) -> Result<Option<Bytes>> {
    if Stream::Stdin.is_terminal() {
        return Ok(None);
    }
    let mut reader = wait_limits.reader(Stream::Stdin, "a line on stdin");
    let mut line = Vec::new();
    let mut read_until = |line: &mut Vec<u8>, is_end: &dyn Fn(&[u8]) -> bool| {
        let mut byte = [0];
        while !is_end(line) && reader.read(&mut byte).or_invalid("read stdin")? == 1 {
            line.push(byte[0]);
            limits::TEXT.check(without_line_end(without_bom(line)).len(), "the line on stdin")?;
        }
        Result::Ok(())
    };
    read_until(&mut line, &|line| line.ends_with(b"\n"))?;
    // Only the first line of a file in UTF-16 has the BOM, and each call reads one line.
    let marked = Encoding::for_bom(&line).map(|(encoding, _)| encoding).filter(|&it| it != UTF_8);
    if let Some(encoding) = marked.or(utf16_without_mark(line.strip_suffix(b"\n").unwrap_or(&line)))
    {
        let line_end: &[u8] = if encoding == UTF_16LE { b"\n\0" } else { b"\0\n" };
        read_until(&mut line, &|line| line.len().is_multiple_of(2) && line.ends_with(line_end))?;
        line = encoding.decode(&line).0.into_owned().into_bytes();
    }
    if !line.ends_with(b"\n") && without_line_end(&line).contains(&b'\r') {
        // Stopping at a CR would leave the LF of every CR LF to the next reader.
        return Err(Error::invalid("the lines on stdin end in CR alone")
            .hint(r"pass them through: tr '\r' '\n'"));
    }
    Ok(Some(without_line_end(without_bom(&line))).filter(|line| !line.is_empty()).map(Into::into))
}

/// Reads the next line of stdin as it is, less its line end. It returns `None` at the end of stdin.
pub fn raw_line(wait_limits: WaitLimits) -> Result<Option<Vec<u8>>> {
    let reader = wait_limits.reader(Stream::Stdin, "a line on stdin").take(limits::TEXT.max);
    let mut line = Vec::new();
    // A larger buffer would take the next question's line too.
    BufReader::with_capacity(1, reader).read_until(b'\n', &mut line).or_invalid("read stdin")?;
    Ok((!line.is_empty()).then(|| without_line_end(&line).to_vec()))
}

/// A copy of all of stdin, in a temporary file that has no name.
pub struct Spool {
    file: File,
    pub digest: Digest,
    pub size: u64,
    pub lines: u64,
    /// The number of NUL bytes, which end the lines of `find -print0`.
    pub nuls: u64,
    /// Its first bytes.
    pub start: Vec<u8>,
}

impl Spool {
    const START: usize = 16 << 10;

    /// Reads stdin to its end. A terminal counts as empty.
    pub fn from_stdin(wait_limits: WaitLimits) -> Result<Self> {
        let mut file = temporary_file()?;
        let mut reader = wait_limits.reader(Stream::Stdin, "the end of the data on stdin");
        let (mut hasher, mut buffer) = (blake3::Hasher::new(), vec![0; 128 << 10]);
        let (mut size, mut lines, mut start) = (0, LineCounter::default(), Vec::new());
        let mut nuls = 0;
        let has_data = !Stream::Stdin.is_terminal();
        while has_data && let read @ 1.. = reader.read(&mut buffer).or_invalid("read stdin")? {
            let data = &buffer[..read];
            size += read;
            limits::DATA.check(size, "the data on stdin")?;
            file.write_all(data).or_failed("spool stdin to the folder of TMPDIR")?;
            hasher.update(data);
            lines.add(data);
            nuls += memchr::memchr_iter(0, data).count() as u64;
            start.extend_from_slice(&data[..read.min(Self::START - start.len())]);
        }
        let (digest, lines) = (hasher.finalize().into(), lines.total());
        Ok(Self { file, digest, size: size as u64, lines, nuls, start })
    }

    /// Returns the data as a file that is positioned at its first byte.
    pub fn reopen(&self) -> Result<File> {
        let rewound = |mut file: File| file.rewind().map(|()| file);
        self.file.try_clone().and_then(rewound).or_failed("read the spooled data")
    }
}

pub fn temporary_file() -> Result<File> {
    signals::survive_file_size_limit();
    tempfile::tempfile()
        .or_failed("make a temporary file")
        .map_err(|error| error.hint("set TMPDIR to a folder that you can write to"))
}
