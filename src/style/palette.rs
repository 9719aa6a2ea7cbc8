//! The style of each role that a piece of a prompt can have.

use anstyle::Style;
use dialoguer::theme::ColorfulTheme;

use super::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// The text of a question.
    pub question: Style,
    /// The current row, tab or button.
    pub accent: Style,
    /// An answer, and the marks for what is picked or done.
    pub answer: Style,
    /// Keys, placeholders and other text of little importance.
    pub hint: Style,
    /// The question mark, and notices.
    pub warning: Style,
    pub error: Style,
    /// The letters of a choice that match the filter.
    pub matched: Style,
}

impl Default for Palette {
    /// Takes the styles of dialoguer's colourful theme.
    fn default() -> Self {
        let theme = ColorfulTheme::default();
        Self {
            question: style_of(theme.prompt_style.apply_to("x")),
            accent: style_of(theme.active_item_style.apply_to("x")),
            answer: style_of(theme.values_style.apply_to("x")),
            // dialoguer's grey is the background colour of some terminal palettes.
            hint: Style::new().dimmed(),
            matched: Style::new().bold().underline(),
            warning: style_of(theme.prompt_prefix),
            error: style_of(theme.error_style.apply_to("x")),
        }
    }
}

/// Reads a style back from the codes that it prints, since it has no accessors.
fn style_of(sample: console::StyledObject<impl std::fmt::Display>) -> Style {
    let printed = sample.force_styling(true).to_string();
    let line = Line::from_output(printed.as_bytes());
    line.spans().next().map_or(Style::new(), |(_, style)| style)
}
