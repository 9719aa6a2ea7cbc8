//! What a panel adds around its pages: the tabs, the countdown and the review.

use super::{Focus, Panel};
use crate::terminal::{Frame, Size};
use crate::text::{self, units};
use crate::widgets::page::Extent;
use crate::widgets::{Theme, View};

const REVIEW: &str = "Review";
const LONGEST_TAB: usize = 16;
const UNANSWERED: &str = "not answered yet";

impl Panel<'_> {
    pub(super) fn picture(&mut self, view: &View) -> Frame {
        let theme = view.theme;
        let tabs = (view.size.rows >= 6).then(|| self.tabs(theme, view.size.columns)).flatten();
        let size = Size { rows: view.size.rows - usize::from(tabs.is_some()), ..view.size };
        let mut hints: Vec<_> = self.countdown(view).into_iter().collect();
        hints.extend(self.checking.as_ref().map(|_| format!("checking{}", theme.marks.ellipsis)));
        let mut frame = match self.focus {
            Focus::Review => self.review_page(theme, size, hints),
            Focus::Page(at) => {
                let page = &mut self.sheet.rows[at].page;
                page.control.refresh();
                page.draw(theme, size, hints, if self.has_review { &["tab next"] } else { &[] })
            }
        };
        if let Some(tabs) = tabs {
            frame.lines.insert(0, tabs);
            frame.cursor.0 += 1;
        }
        theme.fit(frame, view.size)
    }

    /// `no in 1m 58s`, or `1m 58s left` where expiry gives no single answer.
    fn countdown(&self, view: &View) -> Option<String> {
        let left = units::countdown(view.time_left?);
        let default = match &self.sheet.rows[..] {
            [row] if row.answer.is_none() && !row.page.question.is_secret() => {
                row.page.question.default_values()
            }
            _ => Vec::new(),
        };
        Some(match (&default[..], self.sheet.rows[0].page.question.confirm()) {
            ([value], Some(_)) => {
                format!("{} in {left}", units::yes_or_no(units::parse_bool(value) == Some(true)))
            }
            ([value], None) if !value.is_empty() => {
                format!("{} in {left}", view.theme.cut(&text::visible(value), 16))
            }
            _ => format!("{left} left"),
        })
    }

    /// As many tabs as fit around the current one, which is in brackets.
    fn tabs(&self, theme: &Theme, columns: usize) -> Option<String> {
        let shown = self.sheet.shown();
        if !self.has_review {
            let header = self.sheet.rows[*shown.first()?].page.question.header.as_ref()?;
            return Some(format!(" {}", theme.active(&format!("[{}]", text::visible(header)))));
        }
        let current =
            shown.iter().position(|&at| self.focus == Focus::Page(at)).unwrap_or(shown.len());
        let tab = |number: usize| {
            let name = shown
                .get(number)
                .map_or(REVIEW.to_owned(), |&at| theme.cut(&self.sheet.header(at), LONGEST_TAB));
            let is_answered =
                shown.get(number).is_some_and(|&at| self.sheet.rows[at].answer.is_some());
            match (number == current, is_answered) {
                (true, _) => theme.active(&format!("[{name}]")),
                (false, true) => format!(" {} {name} ", theme.tick()),
                (false, false) => theme.dim(&format!(" {name} ")),
            }
        };
        let line = |first: usize, last: usize| {
            let more = |is_more: bool| {
                if is_more { theme.dim(theme.marks.ellipsis) } else { String::new() }
            };
            let tabs: Vec<_> = (first..=last).map(tab).collect();
            format!(" {}{}{}", more(first > 0), tabs.join(" "), more(last < shown.len()))
        };
        let (mut first, mut last) = (current, current);
        loop {
            let wider = [(first, (last + 1).min(shown.len())), (first.saturating_sub(1), last)];
            let order = if last - current <= current - first { [0, 1] } else { [1, 0] };
            let fits = |&(from, to): &(usize, usize)| {
                (from, to) != (first, last) && text::width(&line(from, to)) <= columns
            };
            match order.map(|side| wider[side]).into_iter().find(fits) {
                Some(range) => (first, last) = range,
                None => return Some(line(first, last)),
            }
        }
    }

    fn review_page(&mut self, theme: &Theme, size: Size, mut hints: Vec<String>) -> Frame {
        let shown = self.sheet.shown();
        let title = format!(
            "{} {} {} ",
            theme.question_mark(),
            theme.strong("Submit these answers?"),
            theme.arrow()
        );
        let mut frame = Frame { cursor: (0, text::width(&title)), lines: vec![title], round: 0 };
        let height = size.rows.saturating_sub(2).max(1);
        self.review_top = self.review_top.min(shown.len().saturating_sub(height));
        let listed = shown.iter().enumerate().skip(self.review_top).take(height);
        let widest = listed.clone().map(|(_, &at)| text::width(&self.sheet.header(at))).max();
        let widest = widest.unwrap_or(0).min(size.columns * 2 / 5);
        frame.lines.extend(listed.map(|(number, &at)| {
            let number = theme.dim(&format!("{:>1$}.", number + 1, shown.len().to_string().len()));
            let header = text::pad(&theme.cut(&self.sheet.header(at), widest), widest);
            let answer = self
                .sheet
                .answer_text(at)
                .map_or_else(|| theme.alarm(UNANSWERED), |text| theme.value(&text));
            format!("  {number} {header}  {answer}")
        }));
        hints.push(
            if self.sheet.first_unanswered().is_some() { "enter go on" } else { "enter submit" }
                .to_owned(),
        );
        hints.extend((shown.len() > height).then(|| format!("{} scroll", theme.marks.up_down)));
        hints.extend([
            format!("1-{} change", shown.len().min(9)),
            "shift-tab back".to_owned(),
            "esc cancel".to_owned(),
        ]);
        frame.lines.push(theme.hints(&hints, size.columns));
        frame
    }

    pub(super) fn transcript(&mut self, view: &View) -> Frame {
        let mut lines: Vec<_> =
            self.countdown(view).map(|countdown| format!("({countdown})")).into_iter().collect();
        match self.focus {
            Focus::Page(at) => {
                if self.sheet.rows[at].page.control.refresh() {
                    self.next_round(Extent::Body);
                }
                let page = &mut self.sheet.rows[at].page;
                lines.extend(
                    page.question
                        .header
                        .iter()
                        .map(|header| format!("[{}]", text::visible(header))),
                );
                lines = page.transcript(view, self.round.1, lines);
            }
            Focus::Review => {
                lines.push(format!("[{REVIEW}]"));
                lines.extend(self.sheet.shown().into_iter().enumerate().map(|(number, at)| {
                    let answer = self.sheet.answer_text(at).unwrap_or(UNANSWERED.to_owned());
                    format!("  {}) {}: {answer}", number + 1, self.sheet.header(at))
                }));
                lines.retain(|_| self.round.1 == Extent::Whole);
                lines.push(
                    view.theme.plain_input("Enter submits; a number changes that answer", None)
                        + &self.review_line.echo(),
                );
            }
        }
        Frame { lines, cursor: (0, 0), round: self.round.0 }
    }
}
