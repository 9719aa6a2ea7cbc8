//! Reads a table that is drawn with bars and a rule, and that has been given to `--table`.

use crate::error::Result;
use crate::formats::list::bars::Bars;
use crate::formats::list::body::{Body, Role};
use crate::formats::list::drawing::{is_rule, is_text};
use crate::formats::list::format::ListFormat;
use crate::formats::list::header::Header;
use crate::limits;
use crate::question::Chunk;
use crate::text::decode::without_line_end;
use crate::text::{Bytes, without_colour};

use super::{SAMPLE, label_of};

/// Returns `None` unless the first line that has bars also has a rule under it.
pub fn parse(
    text: &[u8],
    format: &ListFormat,
    lines_before: usize,
) -> Option<Result<(Vec<Bytes>, Chunk)>> {
    let lines = || text.split(|&byte| byte == b'\n').map(without_line_end);
    let top: Vec<_> = lines().take(SAMPLE).map(|line| without_colour(line).into_owned()).collect();
    let field = format.field.as_ref();
    let is_barred = |line: &Vec<u8>| is_text(line) && Bars::find(line, None, field).is_some();
    let names_at = top.iter().position(is_barred)?;
    let rule = top.get(names_at + 1).filter(|line| is_rule(line))?;
    let header = Header { names: &top[names_at], rule: Some(rule), has_title: false };
    let bars = header.bars(&[], field)?;
    let read = || {
        let selection = field.map(|field| field.select_among(&bars.names)).transpose()?;
        let (mut body, mut chunk) = (Body::new(Some(header), &[], field), Chunk::default());
        let mut add = |written: &[u8]| {
            let line = without_colour(written);
            if body.role_of(&line)? != Role::Row {
                return Ok(());
            }
            if !bars.is_drawn_in(&line) {
                return Err(super::footer_in_doubt());
            }
            limits::CHOICES.check(chunk.len() + 1, "the table")?;
            let value = selection.map(|selection| bars.value(&line, selection)).transpose()?;
            let whole = if format.strips_colour { &line } else { written };
            let label = label_of(&bars.cells(&line));
            chunk.push_labelled(value.as_deref().unwrap_or(whole), &label, b"");
            Ok(())
        };
        for (index, line) in lines().enumerate().skip(names_at + 2) {
            let number = lines_before + index + 1;
            add(line).map_err(|error| error.at(format_args!("stdin, line {number}")))?;
        }
        let titles = top[..names_at].iter().filter(|line| is_text(line));
        let titles = titles.map(|title| title.trim_ascii().to_vec());
        Ok((titles.chain([label_of(&bars.names)]).map(Bytes).collect(), chunk))
    };
    Some(read())
}
