//! Tells the rows under a heading from what surrounds them: borders, a count and a footer.

use super::bars::Bars;
use super::columns::{Columns, Fit};
use super::drawing::is_border;
use super::format::Field;
use super::header::Header;
use super::marks::without_mark_under;
use super::remarks::{Remarks, Sign, has_several_words, is_count};
use super::words::fields_of;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Row,
    /// It looks like a count, but is a row if another one follows at once.
    Count,
    Surrounding,
}

pub struct Body {
    names: Vec<u8>,
    shape: Shape,
    remarks: Remarks,
    has_title: bool,
    place: Place,
}

/// What the rows before the first break have in common.
enum Shape {
    Barred(Bars),
    Aligned(Columns),
    Tabbed,
    /// Each has this many words, as the heading does.
    Words(usize),
    /// A line may have any number of words, but the rule or the rows show that this is a table.
    Ragged,
    /// The heading may just be a title, so there are no columns that a line could fail to fit.
    Loose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    AmongRows,
    /// The last line has a cell that goes on in this one.
    InsideRow,
    /// Here a line is a row only if it fits the columns.
    AfterBreak,
    /// The same holds for the rest of a paragraph that has begun with other text.
    InFooter,
}

fn is_break(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || is_border(line)
}

/// Counts the runs of several spaces between words. A sentence has none.
fn count_gaps(line: &[u8]) -> usize {
    line.trim_ascii()
        .windows(3)
        .filter(|it| matches!(it, [b' ', b' ', next] if *next != b' '))
        .count()
}

impl Body {
    /// Learns the shape of the rows from the first lines. All lines come without colour codes.
    pub fn new(header: Option<Header>, lines: &[Vec<u8>], field: Option<&Field>) -> Self {
        let names = header.map_or(&[][..], |it| it.names);
        let has_title = header.is_some_and(|it| it.has_title);
        let rows = lines.iter().skip_while(|line| is_break(line));
        let rows = rows.take_while(|line| !is_break(line) && !is_count(line));
        let mut rows: Vec<_> = rows.map(|row| without_mark_under(names, row).to_vec()).collect();
        if count_gaps(names) > 0 && lines.first().is_some_and(|line| is_break(line)) {
            // A table without rows may still have a footer.
            rows.retain(|row| count_gaps(row) > 0 || !Remarks::all().include(row));
        }
        if has_title && rows.len() > 1 && rows.len() == lines.len() {
            // The last line may be a footer, which must not pass for a typical row.
            rows.pop();
        }
        let shape = header.map_or(Shape::Loose, |header| Shape::of(header, &rows, field));
        let remarks = Remarks::unlike(&rows);
        Self { names: names.to_vec(), shape, remarks, has_title, place: Place::AmongRows }
    }

    pub fn role_of(&mut self, line: &[u8]) -> Result<Role> {
        let (role, place) = match self.place {
            _ if is_break(line) => (Role::Surrounding, Place::AfterBreak),
            _ if is_count(line) => (Role::Count, Place::AfterBreak),
            Place::InsideRow => (Role::Surrounding, self.place_after(line)),
            Place::AmongRows if self.may_be_footer(line) => return Err(footer_in_doubt()),
            Place::AmongRows => (Role::Row, self.place_after(line)),
            _ if !self.fits(line)? => (Role::Surrounding, Place::InFooter),
            Place::AfterBreak => (Role::Row, self.place_after(line)),
            Place::InFooter => (Role::Row, Place::InFooter),
        };
        self.place = place;
        Ok(role)
    }

    fn place_after(&self, row: &[u8]) -> Place {
        match &self.shape {
            Shape::Barred(bars) if bars.is_continued(row) => Place::InsideRow,
            _ => Place::AmongRows,
        }
    }

    /// What has a title often has a footer too, and no empty line need stand above that.
    fn may_be_footer(&self, line: &[u8]) -> bool {
        self.has_title
            && !matches!(self.shape, Shape::Ragged | Shape::Loose)
            && count_gaps(line) == 0
            && matches!(self.fits(line), Ok(false))
    }

    fn fits(&self, line: &[u8]) -> Result<bool> {
        let line = &*without_mark_under(&self.names, line);
        let is_remark = self.remarks.include(line);
        Ok(match &self.shape {
            Shape::Barred(bars) => bars.fits(line),
            Shape::Aligned(columns) => return fits_under(columns, line, is_remark),
            Shape::Tabbed => line.contains(&b'\t') || !has_several_words(line),
            Shape::Words(count) => !is_remark && fields_of(line).len() == *count,
            Shape::Ragged => !is_remark,
            Shape::Loose => true,
        })
    }
}

impl Shape {
    fn of(header: Header, rows: &[Vec<u8>], field: Option<&Field>) -> Self {
        let count = fields_of(header.names).len();
        let all_have = |count| rows.iter().all(|row| fields_of(row).len() == count);
        if let Some(bars) = header.bars(rows, field) {
            Self::Barred(bars)
        } else if let Some(columns) = Columns::find(header, rows, field) {
            Self::Aligned(columns)
        } else if header.names.contains(&b'\t') && rows.iter().all(|row| row.contains(&b'\t')) {
            Self::Tabbed
        } else if field.is_some_and(|field| !field.is_name(header.names))
            && count > 1
            && all_have(count)
        {
            Self::Words(count)
        } else if header.rule.is_some()
            || count_gaps(header.names) > 0
            || all_have(count)
            || all_have(1)
        {
            Self::Ragged
        } else {
            Self::Loose
        }
    }
}

/// The words of a sentence may stand under the names by chance, so no single sign decides.
fn fits_under(columns: &Columns, line: &[u8], is_remark: bool) -> Result<bool> {
    let gaps = count_gaps(line);
    if is_remark && Sign::Legend.is_in(line) {
        return Ok(false);
    }
    if let Some(Fit { cells, lines_up, has_more_words }) = columns.fit(line) {
        let doubts = [is_remark, gaps == 0, !lines_up, has_more_words];
        let is_row = match cells {
            ..=1 => lines_up && !has_more_words && !is_remark && !line.ends_with(b"."),
            _ if lines_up && (gaps > 0 || cells > 2 && !is_remark) => true,
            _ => doubts.into_iter().filter(|&doubt| doubt).count() <= 1,
        };
        if is_row {
            return Ok(true);
        }
    }
    match gaps {
        _ if is_remark => Ok(false),
        // A long cell has pushed the others out of line.
        1.. if fields_of(line).len() == columns.count() => Ok(true),
        2.. => Err(Error::invalid("this line has columns, but not those of the heading")
            .hint("give one table at a time, or take the empty lines out to make it a row")),
        _ => Ok(false),
    }
}

pub fn footer_in_doubt() -> Error {
    Error::invalid("this line could be a row, or a footer")
        .hint("leave it out if it is a footer; otherwise fill in its cells as in the other rows")
}
