//! The pane that describes the current choice.

use std::sync::Arc;

use crate::formats::list::fields_of;
use crate::question::preview::PreviewCommand;
use crate::question::{List, Select};
use crate::style::{Line, Size, Theme};
use crate::text::long_text::{GrowingText, LongText};
use crate::text::without_colour;
use crate::widgets::scrolled_text::{Position, WrappedText};
use crate::widgets::{Job, PreviewJob};

#[derive(Default)]
pub struct PreviewPane {
    /// The position of the choice that it describes.
    position: Option<usize>,
    pub text: LongText,
    top: Position,
    /// How many rows to scroll down when it is next drawn, which is when its width is known.
    pub rows_to_scroll: isize,
    pub job: Option<Job>,
}

impl PreviewPane {
    /// Makes the pane describe this choice, or none.
    pub fn show(&mut self, select: &Select, list: &List, position: Option<usize>, size: Size) {
        if std::mem::replace(&mut self.position, position) == position {
            return;
        }
        let output = Arc::new(GrowingText::default());
        (self.text, self.top) = (LongText::new(output.clone()), Position::default());
        if let Some(text) = position.and_then(|position| select.preview_texts.get(position)) {
            output.append(text.as_bytes());
        }
        let Some(template) = &select.display.preview else { return };
        let job = position.and_then(|position| list.get(position)).map(|choice| {
            let row = without_colour(if select.display.has_own_labels {
                choice.value
            } else {
                choice.label
            });
            let fields = if list.heading.is_table {
                row.split(|&byte| byte == b'\t').collect()
            } else {
                fields_of(&row)
            };
            let mut command = PreviewCommand::new(template, choice.value, &fields);
            let sizes = [("COLUMNS", size.columns), ("LINES", size.rows)];
            command.variables.extend(
                sizes.map(|(name, size)| (name.to_owned(), size.to_string().as_str().into())),
            );
            PreviewJob { command, output }
        });
        self.job = Some(Job::Preview(job));
    }

    /// Returns exactly as many rows as the size has, so that the prompt keeps its height.
    pub fn rows(&mut self, theme: &Theme, size: Size) -> Vec<Line> {
        let wrapped = WrappedText { text: &self.text, theme, columns: size.columns, search: None };
        let distance = std::mem::take(&mut self.rows_to_scroll);
        if distance < 0 || distance > 0 && !wrapped.is_end(wrapped.rows(self.top, size.rows).1) {
            self.top = wrapped.moved(self.top, distance);
        }
        let mut rows = wrapped.rows(self.top, size.rows).0;
        rows.resize(size.rows, Line::default());
        rows
    }
}
