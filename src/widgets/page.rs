//! Lays out one question: its text, its details, its control, an error and the keys.

use super::control::{self, Action, Control, Cue, Head, Place};
use super::{Theme, View};
use crate::question::{Entry, Kind, Question};
use crate::terminal::{Frame, Key, Size};
use crate::text::{self, units, wrapped};

/// A field narrower than this goes on a line of its own.
const NARROWEST_FIELD: usize = 16;
const MOST_DETAIL_ROWS: usize = 20_000;

pub struct Page<'q> {
    pub question: &'q Question,
    pub control: Box<dyn Control + 'q>,
    pub error: Option<String>,
    /// A check's reason stays until the next Enter, or keys typed meanwhile would wipe it unseen.
    pub error_stays: bool,
    /// Why it is asked although it was answered before.
    pub notice: Option<String>,
    /// How far details that do not fit are scrolled, and how many rows of them show.
    scroll: Option<(usize, usize)>,
}

/// How much of a page plain mode prints before the line that is typed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Body,
    Error,
}

impl<'q> Page<'q> {
    pub fn new(question: &'q Question, place: Place) -> Self {
        let control = control::for_question(question, place);
        Self { question, control, error: None, error_stays: false, notice: None, scroll: None }
    }

    /// Details that do not fit scroll by the page keys, and by the arrows where those are free.
    pub fn press(&mut self, key: &Key) -> Action {
        let action = match (key, self.scroll) {
            (Key::PageUp | Key::PageDown, Some(_)) => Action::Ignored,
            _ => self.control.press(key),
        };
        if let (Action::Ignored, Some((top, height))) = (&action, &mut self.scroll) {
            *top = match key {
                Key::Up => top.saturating_sub(1),
                Key::Down => *top + 1,
                Key::PageUp => top.saturating_sub(*height),
                Key::PageDown => *top + *height,
                _ => *top,
            };
        }
        action
    }

    fn details(&self) -> impl Iterator<Item = String> {
        let gate = self.question.confirm().and_then(|confirm| confirm.gate.as_ref());
        let detail = self.question.detail.as_deref().unwrap_or_default();
        text::visible_lines(detail)
            .chain(gate.into_iter().flat_map(|gate| gate.preview.iter().map(text::visible)))
    }

    /// `first_hints` come before the control's own, and `last_hints` before its last.
    pub fn draw(
        &mut self,
        view: &View,
        size: Size,
        first_hints: Vec<String>,
        last_hints: &[&str],
    ) -> Frame {
        let (theme, columns) = (view.theme, size.columns);
        let indented = columns.saturating_sub(2);
        let mut left = size.rows;
        let mut spend = |wanted: usize, keep: usize| {
            let spent = wanted.min(left.saturating_sub(keep));
            left -= spent;
            spent
        };
        let has_hints = spend(1, if self.question.select().is_some() { 3 } else { 2 }) == 1;

        let mut errors = wrapped(self.error.as_deref().unwrap_or_default(), indented, 4);
        errors.truncate(spend(errors.len(), if size.rows > 2 { 2 } else { 1 }));
        let mut notices = wrapped(self.notice.as_deref().unwrap_or_default(), indented, 2);
        notices.truncate(spend(notices.len(), 4));
        let details = self
            .details()
            .flat_map(|line| text::wrap(&line, indented).map(str::to_owned).collect::<Vec<_>>());
        let details: Vec<_> = details.take(MOST_DETAIL_ROWS).collect();

        let mut frame = self.heading(theme, Size { columns, rows: (left - left / 3).max(1) });
        left = left.saturating_sub(frame.lines.len());
        let body =
            self.control.body(theme, Size { columns, rows: left - details.len().min(left / 2) });
        let hint_of_details =
            self.add_details(&mut frame, theme, &details, left.saturating_sub(body.rows.len()));
        let first = |at: usize,
                     row: &str,
                     mark: &dyn Fn(&str) -> String,
                     rest: &dyn Fn(&str) -> String| match at {
            0 => mark(row),
            _ => format!("  {}", rest(row)),
        };
        frame.lines.extend(
            notices
                .iter()
                .enumerate()
                .map(|(at, row)| first(at, row, &|row| theme.notice(row), &str::to_owned)),
        );
        if let Some((row, column)) = body.cursor {
            frame.cursor = (frame.lines.len() + row, column);
        }
        frame.lines.extend(body.rows);
        frame.lines.extend(
            errors
                .iter()
                .enumerate()
                .map(|(at, row)| first(at, row, &|row| theme.error(row), &|row| theme.alarm(row))),
        );
        if has_hints {
            let mut own = self.control.hints(theme);
            let last = own.pop();
            let between =
                hint_of_details.into_iter().chain(last_hints.iter().map(|&hint| hint.to_owned()));
            let hints: Vec<_> =
                first_hints.into_iter().chain(own).chain(between).chain(last).collect();
            frame.lines.push(theme.hints(&hints, columns));
        }
        frame
    }

    fn heading(&self, theme: &Theme, size: Size) -> Frame {
        let head = self.control.head();
        let Some(follow_up) = head.follow_up else {
            return prompt(theme, size, &self.question.text, &head);
        };
        let mut frame = prompt(
            theme,
            Size { rows: size.rows.saturating_sub(1).max(1), ..size },
            follow_up,
            &head,
        );
        if size.rows > 1 {
            let question = title(&self.question.text);
            frame.lines.insert(
                0,
                match self.question.confirm() {
                    Some(_) => theme.answered(&question, "no", size.columns),
                    None => theme.answered(&question, crate::question::MASK, size.columns),
                },
            );
            frame.cursor.0 += 1;
        }
        frame
    }

    /// Returns a hint if there is more to scroll to.
    fn add_details(
        &mut self,
        frame: &mut Frame,
        theme: &Theme,
        details: &[String],
        room: usize,
    ) -> Option<String> {
        let height = if details.len() > room { room.saturating_sub(1) } else { details.len() };
        let top = self.scroll.map_or(0, |(top, _)| top).min(details.len() - height);
        self.scroll = (height < details.len()).then_some((top, height));
        frame.lines.extend(details[top..top + height].iter().map(|row| format!("  {row}")));
        if height == details.len() || room == 0 {
            return None;
        }
        let (ellipsis, below) = (theme.marks.ellipsis, details.len() - height - top);
        frame.lines.push(theme.dim(&match top {
            0 => format!("  {ellipsis} {} not shown", units::count(below as u64, "more line")),
            _ => format!("  {ellipsis} not shown: {top} above, {below} below"),
        }));
        Some("pgup/pgdn scroll".to_owned())
    }

    /// Plain mode. `preface` is said along with the question.
    pub fn transcript(&mut self, view: &View, extent: Extent, preface: Vec<String>) -> Vec<String> {
        let theme = view.theme;
        let mut between = Vec::new();
        if extent == Extent::Whole {
            between.extend(self.details().map(|line| format!("  {line}")));
            between.extend(self.notice.iter().map(text::visible));
        }
        if extent != Extent::Error {
            between.extend(self.control.body(theme, view.size).rows);
        }
        let head = self.control.head();
        let entry =
            if let Kind::Input(input) = &self.question.kind { input.entry } else { Entry::Line };
        if extent == Extent::Whole {
            between.extend(head.placeholder.map(|placeholder| format!("  Hint: {placeholder}")));
            between.extend(
                entry.is_multiline().then(|| "  Enter adds a line, Ctrl-D submits.".to_owned()),
            );
            between.extend(
                head.field
                    .iter()
                    .flat_map(|field| field.ended_lines())
                    .map(|line| format!("> {line}")),
            );
        }
        let mut lines = if extent == Extent::Whole { preface } else { Vec::new() };
        let mut lead = title(&self.question.text);
        let stands_alone =
            !between.is_empty() && extent == Extent::Whole || head.follow_up.is_some();
        if stands_alone || entry.is_multiline() || entry == Entry::Editor {
            lines.extend(
                text::visible_lines(&self.question.text).filter(|_| extent == Extent::Whole),
            );
            lead = head
                .follow_up
                .unwrap_or(if entry == Entry::Editor {
                    "Enter opens your editor"
                } else {
                    "Answer"
                })
                .to_owned();
        }
        lines.extend(between);
        lines.extend(
            self.error
                .iter()
                .flat_map(|error| text::visible_lines(error))
                .map(|line| theme.error(&line)),
        );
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

/// A question on one line.
pub fn title(question: &str) -> String {
    text::visible_lines(question).collect::<Vec<_>>().join(" ")
}

/// `? Question (cue) › field`, wrapped.
fn prompt(theme: &Theme, Size { columns, rows: most }: Size, question: &str, head: &Head) -> Frame {
    let indented = columns.saturating_sub(2);
    let (cue, ghost) = match &head.cue {
        Cue::None => (String::new(), None),
        Cue::YesNo(default) => {
            (theme.dim("(y/n) "), default.map(|yes| theme.active(units::yes_or_no(yes))))
        }
        Cue::Default(default) => {
            (theme.dim(&format!("({}) ", theme.cut(default, indented / 2))), None)
        }
    };
    let cue = cue + &theme.arrow() + " ";
    let ghost = ghost
        .or(head.placeholder.as_ref().map(|placeholder| theme.dim(placeholder)))
        .unwrap_or_default();
    let typed = head.field.filter(|field| !field.is_empty());
    let needed = text::width(&cue)
        + match head.field {
            Some(field) => {
                text::width(&field.window(theme, NARROWEST_FIELD).0)
                    .max(text::width(&ghost).min(NARROWEST_FIELD))
                    + 1
            }
            None => text::width(&ghost).max(1),
        };

    let mut rows = wrapped(question, indented, MOST_DETAIL_ROWS);
    let fits = |row: &String| text::width(row) + 1 + needed <= indented;
    let own_line = most > 1 && !rows.last().is_some_and(fits);
    let kept = most - usize::from(own_line);
    if rows.len() > kept {
        // What is being asked tends to come last.
        let first_half = kept.div_ceil(2);
        rows.drain(first_half..rows.len() - (kept - first_half));
        rows[first_half - 1] += theme.marks.ellipsis;
    }
    let last_room =
        if own_line { indented } else { indented.saturating_sub(needed + 1).max(indented / 2) };
    let count = rows.len();
    let styled = rows.iter().enumerate().map(|(at, row)| {
        let row = theme.cut(
            row,
            if at + 1 == count && (own_line || !fits(row)) { last_room } else { indented },
        );
        format!(
            "{} {}",
            if at == 0 { theme.question_mark() } else { " ".to_owned() },
            theme.strong(&row)
        )
    });
    let mut lines: Vec<_> = styled.collect();
    let start = if own_line { None } else { lines.pop() };
    let start = format!("{} {cue}", start.unwrap_or(" ".to_owned()));
    let room = columns.saturating_sub(text::width(&start));
    let (shown, column) = typed.map_or((ghost, 0), |field| field.window(theme, room));
    let cursor = (lines.len(), text::width(&start) + column);
    lines.push(start + &shown);
    Frame { lines, cursor, round: 0 }
}
