//! Text that is being edited, with readline's keys, one grapheme at a time.

mod draw;
mod undo;

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use self::undo::UndoLog;
use crate::keys::Key;
use crate::limits::{self, Limit};

#[derive(Clone, Copy, Default)]
pub struct FieldOptions {
    pub multiline: bool,
    pub masked: bool,
    /// Plain mode cannot move the cursor, so it edits only at the end.
    pub plain: bool,
}

/// What a key has done to a field. The strings are messages for the person.
#[derive(Debug, PartialEq, Eq)]
pub enum Edit {
    Ignored,
    Done,
    PasteTooLong(String),
    TextTooLong(String),
}

pub struct TextField {
    text: String,
    /// The cursor's offset in bytes.
    cursor: usize,
    /// The text that was last cut, which Ctrl-Y brings back.
    killed: String,
    undo_log: UndoLog,
    /// The width at which the text was last wrapped. The arrows move by the rows that this gives.
    columns: usize,
    options: FieldOptions,
    limit: Limit,
}

impl TextField {
    pub fn new(options: FieldOptions) -> Self {
        Self {
            text: String::new(),
            cursor: 0,
            killed: String::new(),
            undo_log: UndoLog::default(),
            columns: usize::MAX,
            options,
            limit: limits::TEXT,
        }
    }

    pub fn line(plain: bool) -> Self {
        Self::new(FieldOptions { plain, ..FieldOptions::default() })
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
        self.undo_log = UndoLog::default();
    }

    /// Like [`Self::set`], but it can be undone.
    pub fn rewrite(&mut self, text: &str) {
        self.replace(0..self.text.len(), text);
    }

    pub fn take(&mut self) -> String {
        (self.cursor, self.undo_log) = (0, UndoLog::default());
        std::mem::take(&mut self.text)
    }

    pub fn insert(&mut self, text: &str) -> Edit {
        if !self.limit.allows(self.text.len() + text.len()) {
            return Edit::TextTooLong(self.limit.exceeded_by("the text"));
        }
        self.replace(self.cursor..self.cursor, text);
        Edit::Done
    }

    pub fn press(&mut self, key: &Key) -> Edit {
        let index = self.cursor;
        match key {
            Key::Char(c) => return self.insert(c.encode_utf8(&mut [0; 4])),
            Key::Text(text) => return self.insert(text),
            Key::Tab if self.options.multiline => return self.insert("\t"),
            Key::Paste(text) if self.options.multiline => return self.insert(text),
            Key::Paste(text) => {
                return self.insert(&text.strip_suffix('\n').unwrap_or(text).replace('\n', " "));
            }
            Key::HugePaste => return Edit::PasteTooLong(limits::TEXT.exceeded_by("the paste")),
            Key::Ctrl('y') => return self.insert(&self.killed.clone()),
            Key::Backspace if self.options.plain && index == self.line_start(index) => {}
            Key::Backspace => self.delete(self.previous(index)..index),
            Key::Delete | Key::Ctrl('d') => self.delete(index..self.next(index)),
            Key::Ctrl('u') => self.kill(self.line_start(index)..index),
            Key::Ctrl('k') => self.kill(index..self.line_end(index)),
            Key::Ctrl('w') => self.kill(self.word_start(|c| !c.is_whitespace())..index),
            Key::WordBackspace => self.kill(self.word_start(char::is_alphanumeric)..index),
            Key::Alt('d') => self.kill(index..self.word_end()),
            _ if self.options.plain => return Edit::Ignored,
            Key::Ctrl('_') => self.cursor = self.undo_log.undo(&mut self.text).unwrap_or(index),
            Key::Ctrl('t') => self.transpose(),
            Key::Left | Key::Ctrl('b') => self.cursor = self.previous(index),
            Key::Right | Key::Ctrl('f') => self.cursor = self.next(index),
            Key::Home | Key::Ctrl('a') => self.cursor = self.line_start(index),
            Key::End | Key::Ctrl('e') => self.cursor = self.line_end(index),
            Key::WordLeft | Key::Alt('b') => self.cursor = self.word_start(char::is_alphanumeric),
            Key::WordRight | Key::Alt('f') => self.cursor = self.word_end(),
            Key::Up | Key::Ctrl('p') if self.options.multiline => return self.move_up(),
            Key::Down | Key::Ctrl('n') if self.options.multiline => return self.move_down(),
            _ => return Edit::Ignored,
        }
        Edit::Done
    }

    fn previous(&self, index: usize) -> usize {
        index - self.text[..index].graphemes(true).next_back().map_or(0, str::len)
    }

    fn next(&self, index: usize) -> usize {
        index + self.text[index..].graphemes(true).next().map_or(0, str::len)
    }

    fn line_start(&self, index: usize) -> usize {
        match self.text[..index].rfind('\n') {
            Some(end) if self.options.multiline => end + 1,
            _ => 0,
        }
    }

    fn line_end(&self, index: usize) -> usize {
        match self.text[index..].find('\n') {
            Some(end) if self.options.multiline => index + end,
            _ => self.text.len(),
        }
    }

    /// Finds the start of the word before the cursor. A secret counts as one word, so that the
    /// cursor gives away nothing of its shape.
    fn word_start(&self, in_word: fn(char) -> bool) -> usize {
        let start = self.line_start(self.cursor);
        let graphemes = self.text[start..self.cursor].graphemes(true).rev();
        if self.options.masked { start } else { self.cursor - word_length(graphemes, in_word) }
    }

    fn word_end(&self) -> usize {
        let end = self.line_end(self.cursor);
        let graphemes = self.text[self.cursor..end].graphemes(true);
        if self.options.masked {
            end
        } else {
            self.cursor + word_length(graphemes, char::is_alphanumeric)
        }
    }

    fn replace(&mut self, range: Range<usize>, new: &str) {
        self.undo_log.record(range.start, &self.text[range.clone()], new, self.cursor);
        self.cursor = range.start + new.len();
        self.text.replace_range(range, new);
    }

    fn delete(&mut self, range: Range<usize>) {
        self.replace(range, "");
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
        self.replace(start..end, &swapped);
    }
}

/// Returns the length in bytes of the next word together with whatever comes before it.
fn word_length<'a>(graphemes: impl Iterator<Item = &'a str>, in_word: fn(char) -> bool) -> usize {
    let mut has_begun = false;
    let belongs = |grapheme: &&str| {
        let is_word = grapheme.starts_with(in_word);
        has_begun |= is_word;
        is_word || !has_begun
    };
    graphemes.take_while(belongs).map(str::len).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Key::*;

    fn after(options: FieldOptions, text: &str, keys: &[Key]) -> String {
        let mut field = TextField::new(options);
        field.set(text);
        keys.iter().for_each(|key| drop(field.press(key)));
        field.insert("|");
        field.take()
    }

    #[test]
    fn keys_act_on_graphemes_and_words() {
        let line = |text, keys: &[Key]| after(FieldOptions::default(), text, keys);
        assert_eq!(line("ae\u{301}🇳🇴", &[Backspace, Left]), "a|e\u{301}");
        assert_eq!(line("git a/b", &[WordBackspace]), "git a/|");
        assert_eq!(line("git a/b", &[Ctrl('w'), Home, Ctrl('y')]), "a/b|git ");
        assert_eq!(line("ab", &[Ctrl('t')]), "ba|");
        assert_eq!(line("", &[Paste("one\ntwo\n".into())]), "one two|");
    }

    #[test]
    fn a_secret_is_one_word_and_lines_keep_the_column() {
        let masked = FieldOptions { masked: true, ..FieldOptions::default() };
        assert_eq!(after(masked, "two words", &[WordLeft]), "|two words");
        let lines = FieldOptions { multiline: true, ..FieldOptions::default() };
        assert_eq!(after(lines, "first\nab", &[Up]), "fi|rst\nab");
    }

    #[test]
    fn undo_takes_back_a_word_or_a_deletion_at_a_time() {
        let typed: Vec<_> = "one two".chars().map(Char).chain([Ctrl('u')]).collect();
        for (undos, text) in [(1, "one two|"), (2, "one|"), (3, "|"), (4, "|")] {
            let keys = [typed.clone(), vec![Ctrl('_'); undos]].concat();
            assert_eq!(after(FieldOptions::default(), "", &keys), text);
        }
    }

    #[test]
    fn text_over_the_limit_is_not_inserted() {
        let mut field = TextField::line(false).limited_to(Limit { max: 2, name: "2 bytes" });
        assert_eq!(field.insert("ab"), Edit::Done);
        assert!(matches!(field.insert("c"), Edit::TextTooLong(_)));
        assert_eq!(field.text(), "ab");
    }
}
