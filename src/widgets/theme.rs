//! The whole look: dialoguer's themes, extended by what they have no method for.

use std::fmt;

use console::{Style, StyledObject};
use dialoguer::theme::{ColorfulTheme, SimpleTheme, Theme as _};

use crate::terminal::{Frame, Size, toast::Toast};
use crate::text::{self, level::Level};

/// What the terminal and its user can take.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// Line by line, with no escape codes.
    pub plain: bool,
    pub colour: bool,
    pub unicode: bool,
}

pub struct Marks {
    pub ellipsis: &'static str,
    pub dot: &'static str,
    pub mask: &'static str,
    pub rule: &'static str,
    pub highlight: &'static str,
    pub up_down: &'static str,
    /// Off and on.
    pub radio: [&'static str; 2],
}

const UNICODE: Marks = Marks {
    ellipsis: "…",
    dot: "·",
    mask: "•",
    rule: "─",
    highlight: "★",
    up_down: "↑↓",
    radio: ["○", "●"],
};
const ASCII: Marks = Marks {
    ellipsis: "...",
    dot: "-",
    mask: "*",
    rule: "-",
    highlight: "*",
    up_down: "up/down",
    radio: ["( )", "(*)"],
};

pub struct Theme {
    pub look: Look,
    pub marks: Marks,
    base: ColorfulTheme,
}

impl Theme {
    pub fn new(look: Look) -> Self {
        let look = Look {
            colour: look.colour && !look.plain,
            unicode: look.unicode && !look.plain,
            ..look
        };
        // dialoguer's styles follow the setting for stderr, but we draw on the terminal itself.
        console::set_colors_enabled_stderr(look.colour);
        let mark = |unicode: &str, ascii: &str, style: Style| -> StyledObject<String> {
            style.apply_to(if look.unicode { unicode } else { ascii }.to_owned())
        };
        // Dim rather than dialoguer's grey, which some palettes make the background's colour.
        let base = ColorfulTheme {
            hint_style: style().dim(),
            prompt_suffix: mark("›", ">", style().dim()),
            success_prefix: mark("✔", "+", style().green()),
            success_suffix: mark("·", "-", style().dim()),
            error_prefix: mark("✘", "x", style().red()),
            active_item_prefix: mark("❯", ">", style().green()),
            checked_item_prefix: mark("[x]", "[x]", style().green()),
            unchecked_item_prefix: mark("[ ]", "[ ]", style().dim()),
            ..ColorfulTheme::default()
        };
        Self { look, marks: if look.unicode { UNICODE } else { ASCII }, base }
    }

    pub fn cut(&self, line: &str, columns: usize) -> String {
        text::cut(line, columns, self.marks.ellipsis)
    }

    /// Cuts a frame to a size, keeping the cursor's row.
    pub fn fit(&self, mut frame: Frame, size: Size) -> Frame {
        let above = (frame.cursor.0 + 1).saturating_sub(size.rows);
        let lines = frame.lines.iter().skip(above).take(size.rows);
        frame.lines = lines.map(|line| self.cut(line, size.columns)).collect();
        frame.cursor = (frame.cursor.0 - above, frame.cursor.1.min(size.columns));
        frame
    }

    /// A line across the screen, with a title in it.
    pub fn rule(&self, title: &str, columns: usize) -> String {
        let rest = self.marks.rule.repeat(columns.saturating_sub(text::width(title) + 4));
        format!("{} {title} {}", self.dim(&self.marks.rule.repeat(2)), self.dim(&rest))
    }

    pub fn dim(&self, text: &str) -> String {
        self.base.hint_style.apply_to(text).to_string()
    }

    pub fn strong(&self, text: &str) -> String {
        self.base.prompt_style.apply_to(text).to_string()
    }

    pub fn active(&self, text: &str) -> String {
        self.base.active_item_style.apply_to(text).to_string()
    }

    pub fn value(&self, text: &str) -> String {
        self.base.values_style.apply_to(text).to_string()
    }

    pub fn alarm(&self, text: &str) -> String {
        self.base.error_style.apply_to(text).to_string()
    }

    pub fn question_mark(&self) -> String {
        self.base.prompt_prefix.to_string()
    }

    /// Stands between a question and what is typed.
    pub fn arrow(&self) -> String {
        self.base.prompt_suffix.to_string()
    }

    pub fn tick(&self) -> String {
        self.base.success_prefix.to_string()
    }

    pub fn pointer(&self, active: bool) -> String {
        if active { &self.base.active_item_prefix } else { &self.base.inactive_item_prefix }
            .to_string()
    }

    pub fn checkbox(&self, ticked: bool) -> String {
        if ticked { &self.base.checked_item_prefix } else { &self.base.unchecked_item_prefix }
            .to_string()
    }

    pub fn radio(&self, chosen: bool) -> String {
        if chosen { self.value(self.marks.radio[1]) } else { self.dim(self.marks.radio[0]) }
    }

    pub fn own_answer(&self) -> String {
        format!("Write my own answer{}", self.marks.ellipsis)
    }

    /// A choice or a line of output, in its own colours if there are to be any.
    pub fn output(&self, line: &[u8], columns: usize) -> String {
        let shown = text::visible_output(&line[..line.len().min(columns.saturating_mul(32) + 256)]);
        if self.look.colour { shown } else { text::without_colour(&shown).into_owned() }
    }

    pub fn error(&self, message: &str) -> String {
        formatted(|out| self.dialoguer().format_error(out, message))
    }

    /// An error that has been wrapped.
    pub fn error_rows(&self, rows: &[String]) -> Vec<String> {
        let rest = rows.iter().skip(1).map(|row| format!("  {}", self.alarm(row)));
        rows.first().map(|first| self.error(first)).into_iter().chain(rest).collect()
    }

    pub fn notice(&self, rows: &[String]) -> Vec<String> {
        let mark = |at: usize| style().yellow().apply_to(if at == 0 { "!" } else { " " });
        rows.iter().enumerate().map(|(at, row)| format!("{} {row}", mark(at))).collect()
    }

    /// The keys that apply now, as many of them as fit.
    pub fn hints(&self, hints: &[String], columns: usize) -> String {
        let line =
            |count: usize| format!("  {}", hints[..count].join(&format!(" {} ", self.marks.dot)));
        let fitting = (1..=hints.len()).rev().find(|&count| text::width(&line(count)) <= columns);
        self.dim(&line(fitting.unwrap_or(hints.len().min(1))))
    }

    pub fn toast(&self, toast: &Toast) -> String {
        let colour = match toast.level {
            Level::Info => style().cyan(),
            Level::Warn => style().yellow(),
            Level::Error => style().red(),
        };
        let label = colour.apply_to(format!("{:5}", toast.level.as_str()));
        format!("{label} {}", text::visible(&toast.text))
    }

    pub fn plain_confirm(&self, question: &str, default: Option<bool>) -> String {
        formatted(|out| SimpleTheme.format_confirm_prompt(out, question, default))
    }

    pub fn plain_input(&self, question: &str, default: Option<&str>) -> String {
        let line = formatted(|out| SimpleTheme.format_input_prompt(out, question, default));
        without_second_stop(line, question)
    }

    /// The line that an answered question leaves behind. Both texts are safe.
    pub fn answered(&self, question: &str, answer: &str, columns: usize) -> String {
        let question = self.shorten(question, answer, columns);
        let line =
            formatted(|out| self.dialoguer().format_input_prompt_selection(out, &question, answer));
        if self.look.plain {
            without_second_stop(line, &question)
        } else {
            self.cut(&line, columns)
        }
    }

    /// The line that a question leaves behind when it ends without an answer.
    pub fn unanswered(&self, question: &str, why: &str, columns: usize) -> String {
        if self.look.plain {
            return format!("{question} ({why})");
        }
        let question = self.strong(&self.shorten(question, why, columns));
        let Self { base, .. } = self;
        self.cut(
            &format!("{} {question} {} {}", base.error_prefix, base.success_suffix, self.dim(why)),
            columns,
        )
    }

    /// Leaves the answer up to half of the line.
    fn shorten(&self, question: &str, answer: &str, columns: usize) -> String {
        match self.look.plain {
            true => question.to_owned(),
            false => {
                self.cut(question, columns.saturating_sub(5 + text::width(answer).min(columns / 2)))
            }
        }
    }

    fn dialoguer(&self) -> &dyn dialoguer::theme::Theme {
        if self.look.plain { &SimpleTheme } else { &self.base }
    }
}

fn style() -> Style {
    Style::new().for_stderr()
}

fn formatted(format: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut out = String::new();
    let _ = format(&mut out);
    out
}

/// `Name? ` rather than the simple theme's `Name?: `.
fn without_second_stop(mut line: String, question: &str) -> String {
    if question.ends_with(['?', ':']) && line[question.len()..].starts_with(':') {
        line.remove(question.len());
    }
    line
}
