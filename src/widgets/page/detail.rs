//! The text under a question: its detail, and a gate's data. If that does not fit, its start and
//! its end are shown, so that a plan's summary is in sight.

use std::sync::Arc;

use super::outline;
use crate::keys::Key;
use crate::question::Question;
use crate::style::{Line, Size, Theme};
use crate::text::long_text::LongText;
use crate::text::units;
use crate::widgets::scrolled_text::{Position, WrappedText};

/// Plain mode prints this many lines with the question, and this many more for each Ctrl-O.
const PLAIN_LINES: usize = 200;
const PLAIN_LINES_ON_REQUEST: usize = 1_000;

pub struct Detail {
    pub text: LongText,
    /// The text is an [outline], whose headings must stay in sight.
    is_outline: bool,
    /// The number of lines. They are counted when first needed.
    line_count: Option<u64>,
    top: Position,
    /// The rows that keys have scrolled by since the last frame.
    scroll: isize,
    /// If it did not fit in the last frame, how many rows scrolled.
    scrolling_rows: Option<usize>,
    /// How often plain mode has been asked for more.
    plain_requests: usize,
}

impl Detail {
    pub fn of(question: &Question) -> Self {
        Self::new(question.long_detail(), question.local.outline.is_some())
    }

    pub fn outline(text: LongText) -> Self {
        Self::new(text, true)
    }

    fn new(text: LongText, is_outline: bool) -> Self {
        let top = Position::default();
        Self {
            text,
            is_outline,
            line_count: None,
            top,
            scroll: 0,
            scrolling_rows: None,
            plain_requests: 0,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.scrolling_rows.is_some()
    }

    pub fn scroll(&mut self, key: &Key) {
        let Some(page) = self.scrolling_rows else { return };
        self.scroll += match key {
            Key::Up => -1,
            Key::Down => 1,
            Key::PageUp => -(page as isize),
            Key::PageDown => page as isize,
            _ => 0,
        };
    }

    /// Returns how many of the rows of this size it would fill.
    pub fn height(&self, theme: &Theme, size: Size) -> usize {
        wrapped(&self.text, theme, size.columns).rows(Position::default(), size.rows).0.len()
    }

    pub fn draw(&mut self, theme: &Theme, size: Size) -> Vec<Line> {
        let wrapped = wrapped(&self.text, theme, size.columns);
        let (mut rows, end) = wrapped.rows(Position::default(), size.rows);
        let for_text = size.rows.saturating_sub(1);
        let (for_head, for_tail) = (for_text.div_ceil(2), for_text / 2);
        self.scrolling_rows = (!wrapped.is_end(end)).then_some(for_head.max(1));
        if self.is_cut() && size.rows > 0 {
            let scrolled = wrapped.moved(self.top, std::mem::take(&mut self.scroll));
            self.top = scrolled.min(wrapped.last_rows(for_text));
            let (head, head_end) = wrapped.rows(self.top, for_head);
            let tail_start = wrapped.last_rows(for_tail);
            let total = *self.line_count.get_or_insert_with(|| self.text.line_count());
            let shown = self.text.lines_in(0..head_end.line)
                + self.text.lines_in(tail_start.line..self.text.size());
            let between =
                if head_end < tail_start { total.saturating_sub(shown).max(1) } else { 0 };
            let gap = gap_line(theme, self.text.lines_in(0..self.top.line), between);
            rows = [head, vec![gap], wrapped.rows(tail_start, for_tail).0].concat();
            if self.is_outline && self.top == Position::default() {
                rows = self.shortened_outline(theme, size).unwrap_or(rows);
            }
        }
        rows.into_iter().map(|row| row.indent(2)).collect()
    }

    /// Shows as many lines under each heading as there is room for.
    fn shortened_outline(&self, theme: &Theme, size: Size) -> Option<Vec<Line>> {
        let whole = self.text.read(0..self.text.size());
        let whole = String::from_utf8_lossy(&whole);
        let sections = outline::sections(&whole);
        (1..size.rows).rev().find_map(|most| {
            let text = LongText::new(Arc::new(outline::shortened(&sections, most, theme)));
            let wrapped = wrapped(&text, theme, size.columns);
            let (rows, end) = wrapped.rows(Position::default(), size.rows);
            wrapped.is_end(end).then_some(rows)
        })
    }

    /// Returns the lines that plain mode prints along with the question.
    pub fn plain_lines(&mut self, theme: &Theme) -> Vec<Line> {
        self.draw(theme, Size { columns: usize::MAX, rows: PLAIN_LINES })
    }

    pub fn request_more_plain_lines(&mut self) {
        self.plain_requests += 1;
    }

    /// Returns the lines that plain mode prints for the latest Ctrl-O.
    pub fn more_plain_lines(&self, theme: &Theme) -> Vec<Line> {
        let wrapped = wrapped(&self.text, theme, usize::MAX);
        let with_question = if self.is_outline { 0 } else { PLAIN_LINES / 2 };
        let printed =
            with_question + self.plain_requests.saturating_sub(1) * PLAIN_LINES_ON_REQUEST;
        let start = wrapped.moved(Position::default(), printed as isize);
        let (rows, end) = wrapped.rows(start, PLAIN_LINES_ON_REQUEST);
        let last = if wrapped.is_end(end) { "(that is the end)" } else { "(Ctrl-O prints more)" };
        rows.into_iter().chain([Line::plain(last)]).map(|row| row.indent(2)).collect()
    }
}

fn wrapped<'a>(text: &'a LongText, theme: &'a Theme, columns: usize) -> WrappedText<'a> {
    WrappedText { text, theme, columns: columns.saturating_sub(2), search: None }
}

/// Says how many lines are not shown.
fn gap_line(theme: &Theme, above: u64, between: u64) -> Line {
    let ellipsis = theme.marks.ellipsis;
    let (more, earlier) = (units::count(between, "more line"), units::count(above, "line"));
    theme.warning(match (above, between) {
        _ if theme.is_plain => format!("{ellipsis} {more}; Ctrl-O prints them {ellipsis}"),
        (0, _) => format!("{ellipsis} {more} {ellipsis}"),
        (_, 0) => format!("{ellipsis} {earlier} above, none between {ellipsis}"),
        _ => format!("{ellipsis} {more}, and {above} above {ellipsis}"),
    })
}
