//! Finds the line of names, which a border or a title may have pushed out of the heading.

use super::bars::Bars;
use super::drawing::{is_fence, is_rule, is_text};
use super::format::Field;
use crate::error::{Error, Result};

/// The line of names in a heading without colour codes.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub names: &'a [u8],
    pub rule: Option<&'a [u8]>,
    pub has_title: bool,
}

impl<'a> Header<'a> {
    pub fn of(heading: &'a [Vec<u8>]) -> Option<Self> {
        let index = heading.iter().rposition(|line| is_text(line))?;
        Some(Self {
            names: &heading[index],
            rule: heading.get(index + 1).map(Vec::as_slice).filter(|line| is_rule(line)),
            has_title: heading[..index].iter().any(|line| is_text(line)),
        })
    }

    /// A title may have a bar too, so some row must agree.
    pub fn bars(self, rows: &[Vec<u8>], field: Option<&Field>) -> Option<Bars> {
        let bars = Bars::find(self.names, self.rule, field)?;
        (rows.is_empty() || self.rule.is_some() || rows.iter().any(|row| bars.is_drawn_in(row)))
            .then_some(bars)
    }
}

/// Returns how many of the lines below a heading still belong to it.
pub fn overhang(heading: &[Vec<u8>], below: &[Vec<u8>], field: Option<&Field>) -> Result<usize> {
    let is_ruled = |index: usize| below.get(index + 1).is_some_and(|line| is_rule(line));
    let is_barred = |index: usize| Bars::find(&below[index], None, field).is_some();
    let has_field = |line: &[u8]| field.is_some_and(|field| field.is_named_in(line));
    let through = |index: usize| index + 1 + usize::from(is_ruled(index));
    let count_words = |line: &[u8]| super::fields_of(line).len();
    let header = Header::of(heading);
    let own_rule = usize::from(
        header.is_some_and(|it| it.rule.is_none()) && below.first().is_some_and(|it| is_rule(it)),
    );
    let Some(first) = below.iter().position(|line| is_text(line)) else { return Ok(own_rule) };
    let Some(header) = header else {
        // A line of dashes may also be all the heading that a plain list has.
        let is_table = is_ruled(first) || is_barred(first) || has_field(&below[first]);
        let is_fenced = heading.iter().any(|line| is_fence(line));
        return Ok(if is_table || is_fenced { through(first) } else { 0 });
    };
    let is_names = |index: usize| is_text(&below[index]) && is_ruled(index);
    let drawn = (0..below.len()).find(|&index| is_names(index) && is_barred(index));
    let may_be_title = match drawn {
        _ if header.bars(below, field).is_some() => false,
        Some(index) if index == first => return Ok(through(first)),
        _ if has_field(header.names) => false,
        _ if is_ruled(first) && has_field(&below[first]) => return Ok(through(first)),
        Some(_) => true,
        None => {
            is_ruled(first)
                && header.rule.is_none()
                && own_rule == 0
                && count_words(header.names) != count_words(&below[first])
        }
    };
    if may_be_title {
        let count = heading.len() + drawn.unwrap_or(first) + 1;
        return Err(Error::invalid("a row has a rule under it, so the heading may be a title")
            .hint(format!("if that row has the names, give --header-lines {count}"))
            .hint("otherwise give --field a name from the heading, or leave the rule out"));
    }
    Ok(own_rule)
}
