//! The whole look: a palette, a set of marks, and the small pieces that are built from them.

use anstyle::Style;
use dialoguer::theme::{ColorfulTheme, SimpleTheme, Theme as _};

use super::palette::for_dialoguer;
use super::{Frame, Line, Palette, Size};
use crate::text;
use crate::text::level::Level;

/// What the terminal and its user can handle.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// Questions are asked line by line, without escape codes.
    pub plain: bool,
    pub colour: bool,
    pub unicode: bool,
}

/// The symbols of a theme. Each pair is for off and on.
#[derive(Clone, Copy)]
pub struct Marks {
    pub ellipsis: &'static str,
    pub dot: &'static str,
    pub mask: &'static str,
    pub rule: &'static str,
    pub highlight: &'static str,
    pub up_down: &'static str,
    pub left_right: &'static str,
    /// Stands between two parts of the screen that are side by side.
    pub divider: &'static str,
    /// Stands between a question and what is typed.
    pub arrow: &'static str,
    pub success: &'static str,
    /// Marks the answer no, which is neither a success nor a failure.
    pub refusal: &'static str,
    pub spinner: &'static [&'static str],
    /// The empty and the filled part of a progress bar.
    pub bar: [&'static str; 2],
    /// The top left, top right, bottom left and bottom right corner of a frame.
    pub corners: [&'static str; 4],
    pub failure: &'static str,
    pub pointer: [&'static str; 2],
    pub radio: [&'static str; 2],
    pub checkbox: [&'static str; 2],
}

const UNICODE: Marks = Marks {
    ellipsis: "…",
    dot: "·",
    mask: "•",
    rule: "─",
    highlight: "★",
    up_down: "↑↓",
    left_right: "←→",
    divider: "│",
    arrow: "›",
    success: "✔",
    refusal: "⊘",
    spinner: &["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"],
    bar: ["░", "█"],
    corners: ["╭", "╮", "╰", "╯"],
    failure: "✘",
    pointer: [" ", "❯"],
    radio: ["○", "●"],
    checkbox: ["[ ]", "[x]"],
};

const ASCII: Marks = Marks {
    ellipsis: "...",
    dot: "-",
    mask: "*",
    rule: "-",
    highlight: "*",
    up_down: "up/down",
    left_right: "left/right",
    divider: "|",
    arrow: ">",
    success: "+",
    refusal: "-",
    spinner: &["|", "/", "-", "\\"],
    bar: [".", "#"],
    corners: ["+"; 4],
    failure: "x",
    pointer: [" ", ">"],
    radio: ["( )", "(*)"],
    ..UNICODE
};

/// How a piece of work has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// An earlier attempt has done it, so it recedes behind what has run now.
    DoneEarlier,
    Failed,
}

#[derive(Clone, Copy)]
pub struct Theme {
    pub is_plain: bool,
    has_colour: bool,
    pub marks: &'static Marks,
    pub palette: Palette,
}

impl Theme {
    pub fn new(Capabilities { plain, colour, unicode }: Capabilities) -> Self {
        let marks = if unicode && !plain { &UNICODE } else { &ASCII };
        Self { is_plain: plain, has_colour: colour && !plain, marks, palette: Palette::default() }
    }

    /// Drops a line's styles if there is to be no colour. Every line passes this on its way out.
    pub fn finish(&self, line: Line) -> Line {
        if self.has_colour { line } else { line.without_styles() }
    }

    pub fn hint(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.hint)
    }

    pub fn question(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.question)
    }

    pub fn accent(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.accent)
    }

    pub fn answer(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.answer)
    }

    pub fn warning(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.warning)
    }

    pub fn error(&self, text: impl AsRef<[u8]>) -> Line {
        Line::styled(text, self.palette.error)
    }

    pub fn arrow(&self) -> Line {
        self.hint(self.marks.arrow)
    }

    pub fn pointer(&self, is_current: bool) -> Line {
        self.answer(self.marks.pointer[usize::from(is_current)])
    }

    pub fn checkbox(&self, is_ticked: bool) -> Line {
        self.switch(self.marks.checkbox, is_ticked)
    }

    pub fn radio(&self, is_chosen: bool) -> Line {
        self.switch(self.marks.radio, is_chosen)
    }

    fn switch(&self, [off, on]: [&str; 2], is_on: bool) -> Line {
        if is_on { self.answer(on) } else { self.hint(off) }
    }

    /// Draws a button. Without colour, brackets show its shape, and the pointer tells the marked one.
    pub fn button(&self, label: &str, is_marked: bool) -> Line {
        let is_filled = self.has_colour && self.palette.hint.get_fg_color().is_some();
        let (left, right) = if is_filled { ("  ", "  ") } else { ("[ ", " ]") };
        let face = Line::plain(left) + Line::from_output(label.as_bytes()) + right;
        let style = match is_marked {
            true => self.palette.accent.invert(),
            false if is_filled => self.palette.hint.invert(),
            false => Style::new(),
        };
        self.pointer(is_marked) + " " + face.with_base(style)
    }

    /// Draws a frame around a message, no wider than needed.
    pub fn framed(&self, title: &str, message: &str, level: Level, columns: usize) -> Vec<Line> {
        let room = columns.saturating_sub(4).max(1);
        let rows: Vec<_> =
            Line::from_text(message).flat_map(|line| line.wrap(room).collect::<Vec<_>>()).collect();
        let title = self.cut(Line::join(Line::from_text(title), " "), room.saturating_sub(2));
        let title = if title.is_empty() {
            title
        } else {
            title.with_base(self.palette.question).indent(1) + " "
        };
        let width = rows.iter().chain([&title]).map(Line::width).max().unwrap_or(0);
        let edge = |text: &str| self.level(level, text);
        let rule = |length: usize| edge(&self.marks.rule.repeat(length));
        let [top_left, top_right, bottom_left, bottom_right] = self.marks.corners.map(edge);
        let after_title = rule(width + 1 - title.width());
        let mut lines = vec![top_left + rule(1) + title + after_title + top_right];
        let side = edge(self.marks.divider);
        lines.extend(
            rows.into_iter().map(|row| side.clone() + " " + row.pad(width + 1) + side.clone()),
        );
        lines.push(bottom_left + rule(width + 2) + bottom_right);
        lines
    }

    /// Formats the line that a step or a progress bar leaves behind.
    pub fn ended(&self, title: &str, outcome: Outcome, how: &str) -> Line {
        let (title, how) =
            (Line::join(Line::from_text(title), " "), format!(" {} {how}", self.marks.dot));
        let bold = self.palette.question;
        match outcome {
            Outcome::Done => {
                self.answer(self.marks.success) + " " + title.with_base(bold) + self.hint(how)
            }
            Outcome::DoneEarlier => (Line::plain(self.marks.success) + " " + title + how.as_str())
                .with_base(self.palette.hint),
            Outcome::Failed => {
                self.error(self.marks.failure) + " " + title.with_base(bold) + self.error(how)
            }
        }
    }

    pub fn title(&self, title: &str) -> Line {
        Line::join(Line::from_text(title), " ").with_base(self.palette.question)
    }

    pub fn cut(&self, line: Line, columns: usize) -> Line {
        line.cut(columns, self.marks.ellipsis)
    }

    /// Cuts a frame to a size, keeping the row that the cursor is in.
    pub fn fit(&self, frame: Frame, size: Size) -> Frame {
        let above = (frame.cursor.0 + 1).saturating_sub(size.rows);
        let lines = frame.lines.into_iter().skip(above).take(size.rows);
        let cursor = (frame.cursor.0 - above, frame.cursor.1.min(size.columns));
        Frame { lines: lines.map(|line| self.cut(line, size.columns)).collect(), cursor, ..frame }
    }

    /// Draws a line across the screen, with a title in it.
    pub fn rule(&self, title: Line, columns: usize) -> Line {
        let rest = self.marks.rule.repeat(columns.saturating_sub(title.width() + 4));
        self.hint(self.marks.rule.repeat(2)) + " " + title + " " + self.hint(rest)
    }

    /// Wraps a message, and puts a mark before its first row.
    fn marked_rows(mark: Line, message: &str, columns: usize, most: usize) -> Vec<Line> {
        let rows = |line: Line| line.wrap(columns.saturating_sub(2)).take(most).collect::<Vec<_>>();
        let mut marks = [mark].into_iter();
        let with_mark = |row| marks.next().unwrap_or_else(|| Line::plain(" ")) + " " + row;
        Line::from_text(message).flat_map(rows).take(most).map(with_mark).collect()
    }

    pub fn error_rows(&self, message: &str, columns: usize, most: usize) -> Vec<Line> {
        let rows = Self::marked_rows(Line::plain(self.marks.failure), message, columns, most);
        rows.into_iter().map(|row| row.with_base(self.palette.error)).collect()
    }

    pub fn notice_rows(&self, message: &str, columns: usize, most: usize) -> Vec<Line> {
        Self::marked_rows(self.warning("!"), message, columns, most)
    }

    /// Lists the keys that apply now, as many of them as fit.
    pub fn key_hints(&self, hints: &[String], columns: usize) -> Line {
        let separator = format!(" {} ", self.marks.dot);
        let line = |count: usize| format!("  {}", hints[..count].join(&separator));
        let fitting = (1..=hints.len()).rev().find(|&count| text::width(&line(count)) <= columns);
        self.hint(line(fitting.unwrap_or(hints.len().min(1))))
    }

    pub fn level(&self, level: Level, text: impl AsRef<[u8]>) -> Line {
        match level {
            Level::Info => self.accent(text),
            Level::Success => self.answer(text),
            Level::Warn => self.warning(text),
            Level::Error => self.error(text),
        }
    }

    pub fn toast(&self, level: Level, message: &str) -> Line {
        let label = if level == Level::Success { self.marks.success } else { level.as_str() };
        self.level(level, format!("{label} ")) + Line::from_output(message.as_bytes())
    }

    /// Formats the line on which a yes or no is typed in plain mode.
    pub fn plain_confirm(&self, question: &str, default: Option<bool>) -> Line {
        let mut line = String::new();
        let _ = SimpleTheme.format_confirm_prompt(&mut line, question, default);
        Line::plain(line)
    }

    /// Formats the line on which text is typed in plain mode.
    pub fn plain_input(&self, question: &str, default: Option<&str>) -> Line {
        let mut line = String::new();
        let _ = SimpleTheme.format_input_prompt(&mut line, question, default);
        // This makes `Name? ` of the simple theme's `Name?: `.
        if question.ends_with(['?', ':']) && line[question.len()..].starts_with(':') {
            line.remove(question.len());
        }
        Line::plain(line)
    }

    /// Formats the line that an answered question leaves behind.
    pub fn answered(&self, question: Line, answer: &str, is_no: bool, columns: usize) -> Line {
        let (mark, style) = match is_no {
            true => (self.marks.refusal, self.palette.warning),
            false => (self.marks.success, self.palette.answer),
        };
        match self.is_plain {
            true => self.plain_input(question.text(), None) + answer,
            false => self.result((mark, style), question, (answer, style), columns),
        }
    }

    /// Formats the line of an answer that is not known to count.
    pub fn unconfirmed(&self, question: Line, answer: &str, columns: usize) -> Line {
        let style = self.palette.hint;
        match self.is_plain {
            true => self.plain_input(question.text(), None) + answer,
            false => self.result(("~", style), question, (answer, style), columns),
        }
    }

    /// Formats the line that a question leaves behind when it ends without an answer.
    pub fn unanswered(&self, question: Line, why: &str, columns: usize) -> Line {
        match self.is_plain {
            true => question + " (" + why + ")",
            false => {
                let mark = (self.marks.failure, self.palette.error);
                self.result(mark, question, (why, self.palette.hint), columns)
            }
        }
    }

    /// The question is shortened so as to leave the result up to half of the line.
    fn result(
        &self,
        (mark, mark_style): (&str, Style),
        question: Line,
        (result, result_style): (&str, Style),
        columns: usize,
    ) -> Line {
        let result = Line::plain(result);
        let room = columns.saturating_sub(5 + result.width().min(columns / 2));
        // The question may have colours of its own, so it comes with its styles.
        let question = self.cut(question, room).with_base(self.palette.question).render();
        let theme = ColorfulTheme {
            success_prefix: for_dialoguer(mark_style).apply_to(mark.to_owned()),
            success_suffix: for_dialoguer(self.palette.hint).apply_to(self.marks.dot.to_owned()),
            prompt_style: console::Style::new(),
            values_style: for_dialoguer(result_style),
            ..ColorfulTheme::default()
        };
        let mut line = String::new();
        let _ = theme.format_input_prompt_selection(&mut line, &question, result.text());
        self.cut(Line::from_output(line.as_bytes()), columns)
    }
}
