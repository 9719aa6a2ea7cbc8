//! Files and pipes as text for the viewer. Neither is ever held in memory.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

use super::input::temporary_file;
use crate::error::{Context, Result};
use crate::limits;
use crate::system::{files, task, waker};
use crate::text::decode;
use crate::text::long_text::{LongText, TextSource};

pub struct FileText {
    file: File,
    size: AtomicU64,
    lines: Option<u64>,
    /// The byte that ends its lines. It is read as LF.
    line_end: u8,
}

impl FileText {
    pub fn new(file: File, size: u64, lines: Option<u64>, line_end: u8) -> Self {
        Self { file, size: size.into(), lines, line_end }
    }

    /// Returns the text of a file. One that does not know its size, such as a pipe, is copied in
    /// the background, and the text grows meanwhile.
    pub fn open(mut source: File) -> Result<LongText> {
        if let Some(found) =
            source.metadata().ok().filter(|found| found.is_file() && found.len() > 0)
        {
            return Ok(
                LongText::new(Arc::new(Self::new(source, found.len(), None, b'\n'))).decoded()
            );
        }
        let text = Arc::new(Self::new(temporary_file()?, 0, None, b'\n'));
        let copy = text.clone();
        task::spawn(move || {
            if let Err(error) = copy.append_all(&mut source) {
                let _ = copy
                    .append(format!("\nask: the rest is not shown: {}\n", error.cause).as_bytes());
            }
        })?;
        Ok(LongText::new(text))
    }

    fn append_all(&self, source: &mut File) -> Result<()> {
        let (mut buffer, mut decoded) = (vec![0; 256 << 10], decode::reader(source));
        while let size @ 1.. = decoded.read(&mut buffer).or_invalid("read it")? {
            limits::DATA.check(self.size() as usize + size, "the text")?;
            self.append(&buffer[..size])?;
        }
        Ok(())
    }

    fn append(&self, bytes: &[u8]) -> Result<()> {
        files::write_at(&self.file, bytes, self.size())
            .or_failed("write to the folder of TMPDIR")?;
        self.size.fetch_add(bytes.len() as u64, SeqCst);
        waker::wake();
        Ok(())
    }
}

impl TextSource for FileText {
    fn size(&self) -> u64 {
        self.size.load(SeqCst)
    }

    fn read_into(&self, span: Range<u64>, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + (span.end - span.start) as usize, 0);
        let _ = files::read_at(&self.file, &mut out[start..], span.start);
        if self.line_end != b'\n' {
            out[start..]
                .iter_mut()
                .filter(|byte| **byte == self.line_end)
                .for_each(|byte| *byte = b'\n');
        }
    }

    fn known_lines(&self) -> Option<u64> {
        self.lines
    }
}
