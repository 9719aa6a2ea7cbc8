//! Draws what a panel adds around its pages: the tabs and the countdown.

use super::review::{REVIEW, panel_question};
use super::{Focus, Panel};
use crate::style::{Frame, Line, Size, Theme};
use crate::text::units;
use crate::widgets::View;
use crate::widgets::control::Action;
use crate::widgets::page::{ExtraHints, PlainPart, title};

const LONGEST_TAB: usize = 16;

impl Panel<'_> {
    pub(super) fn draw_styled(&mut self, view: &View) -> Frame {
        let theme = view.theme;
        let tabs = (view.size.rows >= 6).then(|| self.tabs(theme, view.size.columns)).flatten();
        let size = Size { rows: view.size.rows - usize::from(tabs.is_some()), ..view.size };
        let mut before: Vec<_> = self.countdown(view).into_iter().collect();
        before.extend(self.awaited.as_ref().map(|_| format!("checking{}", theme.marks.ellipsis)));
        let mut frame = match self.focus {
            _ if self.is_confirming_cancel => {
                let mut frame = panel_question(&self.cancel_question(), theme);
                before.extend(["y or esc discard", "any other key keeps them"].map(str::to_owned));
                frame.lines.push(theme.key_hints(&before, size.columns));
                frame
            }
            Focus::Review => self.draw_review(theme, size, before),
            Focus::Page(index) => {
                let after = self.has_review.then(|| "tab next".to_owned()).into_iter().collect();
                let page = &mut self.pages[index].page;
                page.control.refresh();
                page.draw(theme, size, ExtraHints { before, after })
            }
        };
        frame.prepend(tabs);
        theme.fit(frame, view.size)
    }

    pub(super) fn draw_plain(&mut self, view: &View) -> Frame {
        let countdown = self.countdown(view).map(|countdown| Line::plain(format!("({countdown})")));
        let mut preface: Vec<_> = countdown.into_iter().collect();
        let lines = match self.focus {
            _ if self.is_confirming_cancel => {
                vec![view.theme.plain_confirm(&self.cancel_question(), Some(false))]
            }
            Focus::Review => self.plain_review(view.theme, preface),
            Focus::Page(index) => {
                if let Action::NextLine = self.pages[index].page.control.refresh() {
                    self.start_block(PlainPart::BodyOnly);
                }
                let page = &mut self.pages[index].page;
                preface.extend(page.question.header.as_deref().map(|it| bracketed(title(it))));
                page.plain_lines(view, self.block.1, preface)
            }
        };
        Frame { lines, cursor: (0, 0), block: self.block.0 }
    }

    fn cancel_question(&self) -> String {
        format!("Discard the {} answers that you have entered?", self.answers().len())
    }

    /// Says what happens when time runs out, as in `no in 1m 58s`, or else just `1m 58s left`.
    fn countdown(&self, view: &View) -> Option<String> {
        let left = units::countdown(view.time_left?);
        let first = &self.pages[0];
        let question = first.page.question;
        let takes_default = self.pages.questions().count() == 1
            && first.entered.reply().is_none()
            && !first.page.control.contradicts_default()
            && first.page.takes_default()
            && !question.is_secret();
        Some(match question.default_values()[..] {
            [value] if takes_default && question.confirm().is_some() => {
                format!("{} in {left}", units::yes_or_no(units::parse_bool(value) == Some(true)))
            }
            [value] if takes_default && !value.is_empty() => {
                format!("{} in {left}", view.theme.cut(Line::plain(value), 16).text())
            }
            _ => format!("{left} left"),
        })
    }

    /// Draws as many tabs as fit around the current one, which is in brackets.
    fn tabs(&self, theme: &Theme, columns: usize) -> Option<Line> {
        let shown = self.pages.shown();
        if !self.has_review {
            let header = self.pages[*shown.first()?].page.question.header.as_ref()?;
            return Some(bracketed(title(header)).with_base(theme.palette.accent).indent(1));
        }
        // The review is the tab after the last question's.
        let current = shown.iter().position(|&index| self.focus == Focus::Page(index));
        let current = current.unwrap_or(shown.len());
        let tab = |number: usize| {
            let index = shown.get(number).copied();
            let name = index
                .map_or(Line::plain(REVIEW), |it| theme.cut(self.pages.header(it), LONGEST_TAB));
            match index.and_then(|index| self.pages[index].entered.reply()) {
                _ if number == current => bracketed(name).with_base(theme.palette.accent),
                Some(_) => theme.answer(theme.marks.success).indent(1) + " " + name + " ",
                None => name.with_base(theme.palette.hint).indent(1) + " ",
            }
        };
        let line = |(first, last): (usize, usize)| {
            let more = |has_more| theme.hint(if has_more { theme.marks.ellipsis } else { "" });
            more(first > 0).indent(1)
                + Line::join((first..=last).map(tab), " ")
                + more(last < shown.len())
        };
        let mut range = (current, current);
        loop {
            let (first, last) = range;
            let mut wider = [(first, (last + 1).min(shown.len())), (first.saturating_sub(1), last)];
            if last - current > current - first {
                wider.reverse();
            }
            match wider.into_iter().find(|&it| it != range && line(it).width() <= columns) {
                Some(fitting) => range = fitting,
                None => return Some(line(range)),
            }
        }
    }
}

fn bracketed(line: Line) -> Line {
    Line::plain("[") + line + "]"
}
