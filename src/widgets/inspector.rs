//! The head and tail of an output, to scroll through and copy.

use super::viewer::Viewer;
use super::{Closed, Effect, Job, Message, Response, View, Widget};
use crate::keys::Key;
use crate::style::{Frame, Line, Theme};
use crate::text::excerpt::Excerpt;
use crate::text::long_text::LongText;
use crate::text::{self, units};

const LONGEST_COPY: usize = 64 << 10;
const SIDEWAYS: usize = 20;

pub struct Inspector {
    title: String,
    excerpt: Excerpt,
    top: usize,
    left: usize,
    height: usize,
    /// How many bytes the last key copied.
    copied: Option<usize>,
    /// What the person may have to set up for a copy to arrive.
    pub clipboard_advice: Option<&'static str>,
    whole: LongText,
    viewer: Option<Viewer>,
}

impl Inspector {
    pub fn new(title: &str, excerpt: Excerpt, whole: LongText) -> Self {
        Self {
            title: text::visible(title),
            excerpt,
            top: 0,
            left: 0,
            height: 1,
            copied: None,
            clipboard_advice: None,
            whole,
            viewer: None,
        }
    }

    /// Returns the lines as they are shown, so that no escape code reaches where they are pasted.
    fn copy(&self) -> String {
        let mut copy = String::new();
        for line in self.excerpt.lines() {
            let cells = line
                .split(|&byte| byte == b'\t')
                .map(|cell| text::visible(text::without_colour(cell)));
            copy += &cells.collect::<Vec<_>>().join("\t");
            copy.push('\n');
            if copy.len() > LONGEST_COPY {
                break;
            }
        }
        copy.truncate(copy.floor_char_boundary(LONGEST_COPY));
        copy
    }

    fn label(&self) -> String {
        let Excerpt { head, tail, left_out, shortened } = &self.excerpt;
        let shown = (head.len() + tail.len()) as u64;
        match left_out {
            0 if *shortened => format!("truncated: {}, long ones cut", units::count(shown, "line")),
            0 => units::count(shown, "line"),
            _ => format!("truncated: {left_out} of {} lines left out", shown + left_out),
        }
    }
}

/// Draws an excerpt, with one row that stands for the lines that are left out.
pub fn rows(excerpt: &Excerpt, theme: &Theme) -> Vec<Line> {
    let show = |line: &Vec<u8>| Line::from_output(&line[..line.len().min(8 << 10)]);
    let (ellipsis, count) = (theme.marks.ellipsis, units::count(excerpt.left_out, "line"));
    let gap = (excerpt.left_out > 0)
        .then(|| theme.hint(format!("{ellipsis} {count} left out {ellipsis}")));
    excerpt.head.iter().map(show).chain(gap).chain(excerpt.tail.iter().map(show)).collect()
}

impl Widget for Inspector {
    type Event = Closed;

    fn handle(&mut self, message: Message) -> Response<Closed> {
        if let Some(viewer) = &mut self.viewer {
            let response = viewer.handle(message);
            if !matches!(response.effect, Effect::Event(Closed)) {
                return response;
            }
            self.viewer = None;
            return Effect::None.into();
        }
        let Message::Key(key) = message else { return Effect::None.into() };
        self.copied = None;
        match key {
            Key::Esc | Key::Char('q') | Key::Ctrl('d') => return Effect::Event(Closed).into(),
            Key::Ctrl('o') => {
                self.viewer =
                    Some(Viewer::new(Line::plain(&self.title), self.whole.clone().decoded()))
            }
            Key::Char('c') => {
                let copy = self.copy();
                self.copied = Some(copy.len());
                return Effect::Copy(copy).into();
            }
            Key::Left | Key::Char('h') => self.left = self.left.saturating_sub(SIDEWAYS),
            Key::Right | Key::Char('l') => self.left += SIDEWAYS,
            key => self.top = scrolled(&key, self.top, self.height),
        }
        Effect::None.into()
    }

    fn draw(&mut self, view: &View) -> Frame {
        if let Some(viewer) = &mut self.viewer {
            return viewer.draw(view);
        }
        let (theme, size) = (view.theme, view.size);
        let rows = rows(&self.excerpt, theme);
        self.height = size.rows.saturating_sub(2).max(1);
        self.top = self.top.min(rows.len().saturating_sub(self.height));
        let label = self.label();
        let title = theme
            .cut(theme.question(&self.title), size.columns.saturating_sub(label.len() + 7).max(8));
        let mut lines =
            vec![theme.rule(title + " " + theme.marks.dot + " " + &label[..], size.columns)];
        lines.extend(
            rows.iter().skip(self.top).take(self.height).map(|row| row.skip_columns(self.left)),
        );
        lines.resize(self.height + 1, Line::default());
        // OSC 52 has no reply, so whether it arrived is unknown.
        let sent =
            self.copied.map(|size| format!("sent {} to the clipboard", units::size(size as u64)));
        let advice = self.copied.and(self.clipboard_advice);
        let keys = advice
            .into_iter()
            .chain(["arrows scroll", "c copy", "q close", "ctrl-o read all"])
            .map(str::to_owned);
        lines
            .push(theme.key_hints(&sent.into_iter().chain(keys).collect::<Vec<_>>(), size.columns));
        theme.fit(Frame::new(lines, (usize::from(size.rows > 1), 0)), size)
    }

    fn take_job(&mut self) -> Option<Job> {
        self.viewer.as_mut()?.take_job()
    }
}

/// Where a key moves a view to; the caller holds it to its last row.
pub(super) fn scrolled(key: &Key, index: usize, page: usize) -> usize {
    match key {
        Key::Up | Key::Ctrl('p') | Key::Char('k') | Key::WheelUp => index.saturating_sub(1),
        Key::Down | Key::Ctrl('n') | Key::Char('j') | Key::WheelDown => index.saturating_add(1),
        Key::PageUp | Key::Char('b') => index.saturating_sub(page),
        Key::PageDown | Key::Char(' ') => index.saturating_add(page),
        Key::Home | Key::Char('g') => 0,
        Key::End | Key::Char('G') => usize::MAX,
        _ => index,
    }
}
