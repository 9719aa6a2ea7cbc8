//! Text being edited, with readline's keys, by grapheme.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Theme;
use super::control::Action;
use crate::limits::{self, Limit};
use crate::terminal::Key;
use crate::text;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub multiline: bool,
    pub masked: bool,
    /// Plain mode cannot move the cursor, so it edits only at the end.
    pub plain: bool,
}

pub struct Field {
    text: String,
    /// In bytes.
    cursor: usize,
    /// What Ctrl-Y brings back.
    killed: String,
    style: Style,
    limit: Limit,
}

impl Field {
    pub fn new(style: Style) -> Self {
        Self { text: String::new(), cursor: 0, killed: String::new(), style, limit: limits::TEXT }
    }

    pub fn line(plain: bool) -> Self {
        Self::new(Style { plain, ..Style::default() })
    }

    pub fn limited_to(self, limit: Limit) -> Self {
        Self { limit, ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn before_cursor(&self) -> &str {
        &self.text[..self.cursor]
    }

    pub fn set(&mut self, text: &str) {
        (self.text, self.cursor) = (text.to_owned(), text.len());
    }

    pub fn take(&mut self) -> String {
        self.cursor = 0;
        std::mem::take(&mut self.text)
    }

    pub fn insert(&mut self, text: &str) -> Action {
        if !self.limit.allows(self.text.len() + text.len()) {
            return Action::Overflow(self.limit.passed_by("the text"));
        }
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
        Action::Changed
    }

    pub fn press(&mut self, key: &Key) -> Action {
        let at = self.cursor;
        match key {
            Key::Char(c) => return self.insert(c.encode_utf8(&mut [0; 4])),
            Key::Text(text) => return self.insert(text),
            Key::Tab if self.style.multiline => return self.insert("\t"),
            Key::Paste(text) if self.style.multiline => return self.insert(text),
            Key::Paste(text) => {
                return self.insert(&text.strip_suffix('\n').unwrap_or(text).replace('\n', " "));
            }
            Key::HugePaste => return Action::Reject(limits::TEXT.passed_by("the paste")),
            Key::Ctrl('y') => return self.insert(&self.killed.clone()),
            Key::Backspace if self.style.plain && at == self.line_start(at) => {}
            Key::Backspace => self.delete(self.previous(at)..at),
            Key::Delete | Key::Ctrl('d') => self.delete(at..self.next(at)),
            Key::Ctrl('u') => self.kill(self.line_start(at)..at),
            Key::Ctrl('k') => self.kill(at..self.line_end(at)),
            Key::Ctrl('w') => self.kill(self.word_start(|c| !c.is_whitespace())..at),
            Key::WordBackspace => self.kill(self.word_start(char::is_alphanumeric)..at),
            Key::Alt('d') => self.kill(at..self.word_end()),
            _ if self.style.plain => return Action::Ignored,
            Key::Ctrl('t') => self.transpose(),
            Key::Left | Key::Ctrl('b') => self.cursor = self.previous(at),
            Key::Right | Key::Ctrl('f') => self.cursor = self.next(at),
            Key::Home | Key::Ctrl('a') => self.cursor = self.line_start(at),
            Key::End | Key::Ctrl('e') => self.cursor = self.line_end(at),
            Key::WordLeft | Key::Alt('b') => self.cursor = self.word_start(char::is_alphanumeric),
            Key::WordRight | Key::Alt('f') => self.cursor = self.word_end(),
            Key::Up | Key::Ctrl('p') if self.line_start(at) > 0 => {
                self.move_to_line(self.line_start(self.line_start(at) - 1));
            }
            Key::Down | Key::Ctrl('n') if self.line_end(at) < self.text.len() => {
                self.move_to_line(self.line_end(at) + 1);
            }
            _ => return Action::Ignored,
        }
        Action::Changed
    }

    fn previous(&self, at: usize) -> usize {
        at - self.text[..at].graphemes(true).next_back().map_or(0, str::len)
    }

    fn next(&self, at: usize) -> usize {
        at + self.text[at..].graphemes(true).next().map_or(0, str::len)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').filter(|_| self.style.multiline).map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..]
            .find('\n')
            .filter(|_| self.style.multiline)
            .map_or(self.text.len(), |end| at + end)
    }

    /// A secret is one word, so that the cursor gives away nothing of its shape.
    fn word_start(&self, in_word: fn(char) -> bool) -> usize {
        let start = self.line_start(self.cursor);
        let graphemes = self.text[start..self.cursor].graphemes(true).rev();
        if self.style.masked { start } else { self.cursor - word_length(graphemes, in_word) }
    }

    fn word_end(&self) -> usize {
        let end = self.line_end(self.cursor);
        let graphemes = self.text[self.cursor..end].graphemes(true);
        if self.style.masked {
            end
        } else {
            self.cursor + word_length(graphemes, char::is_alphanumeric)
        }
    }

    fn move_to_line(&mut self, start: usize) {
        let column = self.text[self.line_start(self.cursor)..self.cursor].graphemes(true).count();
        let line = self.text[start..self.line_end(start)].graphemes(true);
        self.cursor = start + line.take(column).map(str::len).sum::<usize>();
    }

    fn delete(&mut self, range: Range<usize>) {
        self.cursor = range.start;
        self.text.drain(range);
    }

    fn kill(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.killed = self.text[range.clone()].to_owned();
            self.delete(range);
        }
    }

    fn transpose(&mut self) {
        let end = self.next(self.cursor);
        let middle = self.previous(end);
        let start = self.previous(middle);
        let swapped = [&self.text[middle..end], &self.text[start..middle]].concat();
        self.text.replace_range(start..end, &swapped);
        self.cursor = end;
    }

    fn shown(&self, grapheme: &str, theme: &Theme) -> String {
        match grapheme {
            _ if self.style.masked => theme.marks.mask.to_owned(),
            "\t" => "    ".to_owned(),
            _ => text::visible(grapheme),
        }
    }

    /// As much of the text as fits, each grapheme made safe or masked.
    fn fitting<'a>(
        &self,
        graphemes: impl Iterator<Item = &'a str>,
        theme: &Theme,
        columns: usize,
    ) -> Vec<String> {
        let mut used = 0;
        let fits = |shown: &String| {
            used += text::width(shown);
            used <= columns
        };
        graphemes
            .map(|grapheme| self.shown(grapheme, theme))
            .take(4 * columns)
            .take_while(fits)
            .collect()
    }

    /// The part of the cursor's line that fits, and the cursor's column in it.
    pub fn window(&self, theme: &Theme, columns: usize) -> (String, usize) {
        let before = &self.text[self.line_start(self.cursor)..self.cursor];
        let after = &self.text[self.cursor..self.line_end(self.cursor)];
        let ahead = self.fitting(after.graphemes(true), theme, columns / 4).concat();
        let room = columns.saturating_sub(text::width(&ahead).max(1));
        let left: String =
            self.fitting(before.graphemes(true).rev(), theme, room).into_iter().rev().collect();
        let column = text::width(&left);
        let right = self.fitting(after.graphemes(true), theme, columns.saturating_sub(column));
        (left + &right.concat(), column)
    }

    /// The lines around the cursor, and the cursor's place among them.
    pub fn rows(
        &self,
        theme: &Theme,
        columns: usize,
        most: usize,
    ) -> (Vec<String>, (usize, usize)) {
        let show = |line: &str| self.fitting(line.graphemes(true), theme, columns).concat();
        let above = self.before_cursor().rsplit('\n').skip(1).take(most.saturating_sub(1));
        let mut rows: Vec<_> = above.map(show).collect();
        rows.reverse();
        let (row, (line, column)) = (rows.len(), self.window(theme, columns));
        rows.push(line);
        let below = self.text[self.cursor..].split('\n').skip(1);
        rows.extend(below.take(most.saturating_sub(rows.len())).map(show));
        (rows, (row, column))
    }

    /// Plain mode: the lines before the last.
    pub fn ended_lines(&self) -> impl Iterator<Item = String> {
        text::visible_lines(if self.style.masked {
            ""
        } else {
            &self.text[..self.line_start(self.cursor)]
        })
    }

    /// Plain mode: the last line whole. A secret shows nothing, as at a password prompt.
    pub fn echo(&self) -> String {
        if self.style.masked {
            String::new()
        } else {
            text::visible(self.text[self.line_start(self.cursor)..].replace('\t', "    "))
        }
    }
}

/// In bytes: what comes before a word, and the word.
fn word_length<'a>(graphemes: impl Iterator<Item = &'a str>, in_word: fn(char) -> bool) -> usize {
    let mut has_begun = false;
    let belongs = |grapheme: &&str| {
        let is_word = grapheme.starts_with(in_word);
        has_begun |= is_word;
        is_word || !has_begun
    };
    graphemes.take_while(belongs).map(str::len).sum()
}
