//! A page in plain mode: lines that are printed once, and a last one that is typed on.

use super::{Page, title};
use crate::question::{Entry, Kind};
use crate::text;
use crate::widgets::View;
use crate::widgets::control::Cue;

/// How much of a page is printed before the line that is typed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Body,
    Error,
}

impl Page<'_> {
    /// `preface` is said along with the question.
    pub fn transcript(&mut self, view: &View, extent: Extent, preface: Vec<String>) -> Vec<String> {
        let theme = view.theme;
        let body = self.control.body(theme, view.size).rows;
        let head = self.control.head();
        let entry =
            if let Kind::Input(input) = &self.question.kind { input.entry } else { Entry::Line };

        let mut under: Vec<_> = self.details().map(|line| format!("  {line}")).collect();
        under.extend(self.notice.iter().map(text::visible).chain(body.clone()));
        under.extend(head.placeholder.map(|placeholder| format!("  Hint: {placeholder}")));
        if let Some(field) = head.field.filter(|_| entry.is_multiline()) {
            under.push("  Enter adds a line, Ctrl-D submits.".to_owned());
            under.extend(field.ended_lines().map(|line| format!("> {line}")));
        }
        // With nothing under it, the question itself is the line to type on.
        let lead = match head.follow_up {
            None if entry == Entry::Editor => Some("Enter opens your editor"),
            None if extent == Extent::Whole && !under.is_empty() => Some("Answer"),
            follow_up => follow_up,
        };
        let mut lines = match extent {
            Extent::Whole => {
                let question = text::visible_lines(&self.question.text).filter(|_| lead.is_some());
                preface.into_iter().chain(question).chain(under).collect()
            }
            Extent::Body => body,
            Extent::Error => Vec::new(),
        };
        let error = text::visible_lines(self.error.as_deref().unwrap_or_default());
        lines.extend(error.map(|line| theme.error(&line)));

        let lead = lead.map_or_else(|| title(&self.question.text), str::to_owned);
        let line = match &head.cue {
            _ if entry.is_multiline() => "> ".to_owned(),
            Cue::YesNo(default) => theme.plain_confirm(&lead, *default),
            Cue::Default(default) => theme.plain_input(&lead, Some(default)),
            Cue::None => theme.plain_input(&lead, None),
        };
        lines.push(line + &head.field.map(|field| field.echo()).unwrap_or_default());
        lines
    }
}
