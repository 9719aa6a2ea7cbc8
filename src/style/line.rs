//! One line of styled text. Whatever is put into it is made safe to show.

use std::fmt::Write;
use std::ops::{Add, AddAssign, Range};

use anstyle::{Effects, Style};

use super::sgr;
use crate::text;
use crate::text::escape::{self, Piece};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    text: String,
    /// The spans, each given by the byte at which it ends. Together they cover the text.
    spans: Vec<(usize, Style)>,
}

impl Line {
    pub fn styled(text: impl AsRef<[u8]>, style: Style) -> Self {
        let mut line = Self::default();
        line.push(&text::visible(text), style);
        line
    }

    pub fn plain(text: impl AsRef<[u8]>) -> Self {
        Self::styled(text, Style::new())
    }

    /// Converts a line of a program's output. Its colour codes become styles, and tabs spaces.
    pub fn from_output(bytes: &[u8]) -> Self {
        Self::continuing_output(bytes, &mut Style::new())
    }

    /// Like [`Self::from_output`], in the style that the previous line has left switched on.
    pub fn continuing_output(bytes: &[u8], style: &mut Style) -> Self {
        let (mut line, mut column) = (Self::default(), 0);
        let has_tabs = bytes.contains(&b'\t');
        for piece in escape::pieces(bytes) {
            let mut effects = Effects::new();
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Overstruck { letter, is_bold, is_underlined } => {
                    effects =
                        effects.set(Effects::BOLD, is_bold).set(Effects::UNDERLINE, is_underlined);
                    letter
                }
                Piece::Colour(parameters) => {
                    *style = sgr::apply(*style, parameters);
                    continue;
                }
            };
            for (index, cell) in text.split(|&byte| byte == b'\t').enumerate() {
                let padding =
                    if index == 0 { 0 } else { text::TAB_WIDTH - column % text::TAB_WIDTH };
                let shown = " ".repeat(padding) + &text::visible(cell);
                column += if has_tabs { text::width(&shown) } else { 0 };
                line.push(&shown, sgr::legible(*style) | effects);
            }
        }
        line
    }

    /// Converts text of several lines, in which a colour may carry over from one line to the next.
    pub fn from_text(text: &str) -> impl Iterator<Item = Self> {
        let mut style = Style::new();
        text.lines().map(move |line| Self::continuing_output(line.as_bytes(), &mut style))
    }

    fn push(&mut self, safe: &str, style: Style) {
        self.text.push_str(safe);
        match self.spans.last_mut() {
            _ if safe.is_empty() => {}
            Some((end, last)) if *last == style => *end = self.text.len(),
            _ => self.spans.push((self.text.len(), style)),
        }
    }

    /// Yields the bytes and the style of each span.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, Style)> {
        let mut start = 0;
        self.spans.iter().map(move |&(end, style)| (std::mem::replace(&mut start, end)..end, style))
    }

    /// Returns the text without its styles.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn width(&self) -> usize {
        text::width(&self.text)
    }

    /// Returns the part of the line that has these bytes of its text.
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let mut line = Self::default();
        for (span, style) in self.spans() {
            let (start, end) = (span.start.max(bytes.start), span.end.min(bytes.end));
            line.push(self.text.get(start..end).unwrap_or_default(), style);
        }
        line
    }

    /// Returns the line if it fits, and otherwise its start followed by the ellipsis.
    pub fn cut(self, columns: usize, ellipsis: &str) -> Self {
        if text::fitting_length(&self.text, columns) == self.text.len() {
            return self;
        }
        let ellipsis = if text::width(ellipsis) < columns { ellipsis } else { "" };
        let mut line =
            self.slice(0..text::fitting_length(&self.text, columns - text::width(ellipsis)));
        line.push(ellipsis, line.spans.last().map_or(Style::new(), |&(_, style)| style));
        line
    }

    pub fn pad(self, columns: usize) -> Self {
        let padding = " ".repeat(columns.saturating_sub(self.width()));
        self + &padding[..]
    }

    pub fn indent(self, columns: usize) -> Self {
        Self::plain(" ".repeat(columns)) + self
    }

    /// Returns the line as it looks when scrolled to the left.
    pub fn skip_columns(&self, columns: usize) -> Self {
        self.slice(text::fitting_length(&self.text, columns)..self.text.len())
    }

    /// Breaks the line into at least one row, at spaces where it has them.
    pub fn wrap(&self, columns: usize) -> impl Iterator<Item = Self> {
        text::wrap(&self.text, columns).map(|row| self.slice(row))
    }

    /// Applies a style wherever the line does not have a colour of its own.
    pub fn with_base(self, base: Style) -> Self {
        self.map_styles(0..usize::MAX, |style| sgr::layer(base, style))
    }

    /// Applies a style on top of those that these bytes of the text have.
    pub fn highlight(self, bytes: Range<usize>, highlight: Style) -> Self {
        self.map_styles(bytes, |style| sgr::layer(style, highlight))
    }

    pub fn without_styles(self) -> Self {
        self.map_styles(0..usize::MAX, |_| Style::new())
    }

    fn map_styles(self, bytes: Range<usize>, change: impl Fn(Style) -> Style) -> Self {
        let mut line = Self::default();
        for (span, style) in self.spans() {
            let boundary =
                |byte: usize| self.text.floor_char_boundary(byte.clamp(span.start, span.end));
            let (start, end) = (boundary(bytes.start), boundary(bytes.end.max(bytes.start)));
            line.push(&self.text[span.start..start], style);
            line.push(&self.text[start..end], change(style));
            line.push(&self.text[end..span.end], style);
        }
        line
    }

    /// Joins lines into one.
    pub fn join(lines: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        lines.into_iter().reduce(|joined, line| joined + separator + line).unwrap_or_default()
    }

    /// Renders lines as one text, with their colour codes.
    pub fn render_all(lines: &[Self]) -> String {
        Vec::from_iter(lines.iter().map(Self::render)).join("\n")
    }

    /// Returns the text with the escape codes for its styles.
    pub fn render(&self) -> String {
        let mut rendered = String::with_capacity(self.text.len());
        for (span, style) in self.spans() {
            let _ = write!(rendered, "{style}{}{style:#}", &self.text[span]);
        }
        rendered
    }
}

impl AddAssign for Line {
    fn add_assign(&mut self, other: Self) {
        other.spans().for_each(|(span, style)| self.push(&other.text[span], style));
    }
}

impl Add for Line {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Add<&str> for Line {
    type Output = Self;

    fn add(self, text: &str) -> Self {
        self + Self::plain(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(output: &str) -> String {
        Line::from_output(output.as_bytes()).render()
    }

    #[test]
    fn colour_survives_and_other_codes_become_text() {
        assert_eq!(rendered("a\x1b[31mb\x1b(B\x1b[m\x0fc"), "a\x1b[31mb\x1b[0mc");
        assert_eq!(rendered("\x1b[2J\x1b]0;x\x07"), "^[[2J^[]0;x^G");
        assert_eq!(rendered("\x1b[38:2::1:2:3ma"), "\x1b[38;2;1;2;3ma\x1b[0m");
    }

    #[test]
    fn concealed_text_is_shown() {
        assert_eq!(rendered("\x1b[8mhidden\x1b[0;30;40m too"), "hidden too");
    }

    #[test]
    fn cutting_and_wrapping_keep_the_styles() {
        let line = Line::from_output(b"ab \x1b[1mcd ef");
        assert_eq!(line.clone().cut(5, "…").render(), "ab \x1b[1mc…\x1b[0m");
        assert_eq!(line.wrap(5).last().unwrap().render(), "\x1b[1mef\x1b[0m");
    }

    #[test]
    fn tabs_go_to_the_next_stop() {
        assert_eq!(rendered("a\tb\x1b[mc\td"), "a       bc      d");
    }
}
