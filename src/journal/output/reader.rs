//! Reads an output back, either whole or only its two ends.

use std::fs::File;
use std::ops::Range;

use super::{HEAD, TAIL, log_position};
use crate::error::{Context, Error, Result};
use crate::journal::Run;
use crate::journal::file::doing;
use crate::journal::record::{OutputSize, Record};
use crate::system::{files, streams};
use crate::text::excerpt::{Excerpt, LineCounter};
use crate::text::long_text::TextSource;
use crate::text::{decode, quoted};

const BUFFER: usize = 256 << 10;

/// An output to look at: a step's log, or any file.
pub struct Output {
    file: Option<File>,
    /// The parts of the output that the file has, in order.
    kept: Vec<Range<u64>>,
    /// The file is a log whose tail has been written in a circle.
    wraps: bool,
    lines: Option<u64>,
    /// Why this is not the whole original, if it is not.
    pub incomplete: Option<String>,
}

impl Output {
    pub fn of_file(file: File) -> Result<Self> {
        let whole = 0..file.metadata().or_failed("read the file")?.len();
        Ok(Self {
            file: Some(file),
            kept: vec![whole],
            wraps: false,
            lines: None,
            incomplete: None,
        })
    }

    /// Opens the log of a try. `record` is its end or, if it has none, its start.
    pub fn of_step(run: &Run, record: &Record) -> Result<Self> {
        let step = record.step().ok_or_else(|| Error::invalid("this entry is no step"))?;
        let missing =
            |why: &str| Error::invalid(format!("the output of step {} {why}", quoted(&step.name)));
        let written = record.step_end().map(|end| end.output).map(|kept| {
            kept.ok_or_else(|| missing("was not kept: --no-record, a secret, or a full disk"))
        });
        let written = written.transpose()?;
        if written.is_some_and(|written| written.bytes == 0) {
            return Ok(Self {
                file: None,
                kept: Vec::new(),
                wraps: false,
                lines: Some(0),
                incomplete: None,
            });
        }
        let path = run
            .output_stem(record.step_end().map_or(&step.id, |end| end.execution()))
            .with_extension("log");
        let file = files::if_present(File::open(&path)).or_failed(doing("open", &path))?;
        let mut output = Self::of_file(file.ok_or_else(|| missing("is no longer kept"))?)?;
        let size = output.kept[0].end;
        let incomplete = match written {
            Some(OutputSize { bytes, lines }) if size == bytes.min(HEAD + TAIL) => {
                output.lines = Some(lines);
                if bytes == size {
                    return Ok(output);
                }
                (output.kept, output.wraps) = (vec![0..HEAD, bytes - TAIL..bytes], true);
                output.incomplete =
                    Some(format!("beyond 256 MiB the middle is not kept: {} bytes", bytes - size));
                return Ok(output);
            }
            Some(_) => "its file has been cut or changed",
            None => "the step has not ended, or was killed",
        };
        // Where a full log wrapped around is recorded only at the step's end.
        output.kept[0].end = if size < HEAD + TAIL { size } else { HEAD };
        Ok(Self { incomplete: Some(incomplete.to_owned()), ..output })
    }

    fn read(&self, mut span: Range<u64>, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut buffer = vec![0; BUFFER.min((span.end - span.start) as usize)];
        while let Some(file) = &self.file
            && !span.is_empty()
        {
            let (index, room) =
                if self.wraps { log_position(span.start) } else { (span.start, u64::MAX) };
            let size = room.min(span.end - span.start).min(BUFFER as u64);
            let piece = &mut buffer[..size as usize];
            files::read_at(file, piece, index).or_failed("read the output")?;
            take(piece)?;
            span.start += size;
        }
        Ok(())
    }

    pub fn print(&self) -> Result<()> {
        self.kept
            .iter()
            .try_for_each(|span| self.read(span.clone(), |piece| streams::print_listing(piece)))
    }

    pub fn excerpt(&self) -> Result<Excerpt> {
        let bytes = |span| {
            let mut bytes = Vec::new();
            self.read(span, |piece| {
                bytes.extend_from_slice(piece);
                Ok(())
            })
            .map(|()| bytes)
        };
        let end = self.kept.last().map_or(0, |span| span.end);
        if end <= 2 * Excerpt::WINDOW {
            let whole = bytes(0..end)?;
            // What Windows saves: a BOM, or UTF-16.
            let decoded = decode::to_string(&whole).map(String::into_bytes);
            return Ok(Excerpt::of_whole(&decoded.unwrap_or(whole)));
        }
        let lines = match self.lines {
            Some(lines) => lines,
            None => {
                let mut counter = LineCounter::default();
                self.read(0..end, |piece| {
                    counter.add(piece);
                    Ok(())
                })?;
                counter.total()
            }
        };
        Ok(Excerpt::of_ends(
            &bytes(0..Excerpt::WINDOW)?,
            &bytes(end - Excerpt::WINDOW..end)?,
            lines,
        ))
    }
}

impl TextSource for Output {
    fn size(&self) -> u64 {
        self.kept.iter().map(|span| span.end - span.start).sum()
    }

    fn read_into(&self, span: Range<u64>, out: &mut Vec<u8>) {
        let (wanted, mut offset) = (out.len() + (span.end - span.start) as usize, 0);
        for kept in &self.kept {
            let [start, end] = [span.start, span.end]
                .map(|it| kept.end.min(kept.start + it.saturating_sub(offset)));
            let _ = self.read(start..end, |piece| {
                out.extend_from_slice(piece);
                Ok(())
            });
            offset += kept.end - kept.start;
        }
        out.resize(wanted, 0);
    }
}
