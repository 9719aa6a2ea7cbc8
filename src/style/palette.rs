//! The style of each role that a piece of a prompt can have, and reading `ASK_THEME`.

use anstyle::{Ansi256Color, Color, Effects, RgbColor, Style};
use console::Attribute;

use super::sgr::numbered_colour;
use crate::text::quoted;

const COLOUR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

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
    /// Follows dialoguer's colourful theme. Its cyan, green and yellow can hardly be read on white,
    /// so they are replaced by colours with a contrast of about 4.5:1 on both white and black.
    fn default() -> Self {
        Self {
            question: Style::new().bold(),
            accent: numbered(98).bold(),
            answer: numbered(28),
            // dialoguer's grey is the background colour of some terminal palettes.
            hint: Style::new().dimmed(),
            warning: numbered(130),
            error: numbered(1),
            matched: Style::new().bold().underline(),
        }
    }
}

impl Palette {
    /// Reads names of themes and `role=colour` pairs, with colons between them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut palette = Self::default();
        for part in text.to_lowercase().split(':').map(str::trim).filter(|part| !part.is_empty()) {
            match part.split_once('=') {
                Some((role, colour)) => {
                    let style = palette.role(role.trim())?;
                    *style = style
                        .fg_color(parse_colour(colour.trim())?)
                        .effects(style.get_effects() - Effects::DIMMED);
                }
                None => palette = Self::named(part)?,
            }
        }
        Ok(palette)
    }

    fn named(name: &str) -> Result<Self, String> {
        let (usual, bold) = (Self::default(), Style::new().bold());
        Ok(match name {
            "default" => usual,
            "light" => Self {
                accent: numbered(25).bold(),
                answer: numbered(22),
                hint: numbered(242),
                warning: numbered(94),
                error: numbered(124),
                ..usual
            },
            "mono" => {
                Self { accent: bold, answer: Style::new(), warning: bold, error: bold, ..usual }
            }
            _ => {
                return Err(format!(
                    "{} is not default, light, mono or a pair such as accent=blue",
                    quoted(name)
                ));
            }
        })
    }

    fn role(&mut self, name: &str) -> Result<&mut Style, String> {
        Ok(match name {
            "question" => &mut self.question,
            "accent" => &mut self.accent,
            "answer" => &mut self.answer,
            "hint" => &mut self.hint,
            "warning" => &mut self.warning,
            "error" => &mut self.error,
            "match" => &mut self.matched,
            _ => {
                return Err(format!(
                    "{} is not question, accent, answer, hint, warning, error or match",
                    quoted(name)
                ));
            }
        })
    }
}

fn numbered(number: u8) -> Style {
    Style::new().fg_color(Some(numbered_colour(number)))
}

/// Returns `None` for the terminal's own text colour.
fn parse_colour(text: &str) -> Result<Option<Color>, String> {
    let (name, offset) = text.strip_prefix("bright-").map_or((text, 0), |name| (name, 8));
    let named =
        COLOUR_NAMES.iter().position(|known| *known == name).map(|index| index as u8 + offset);
    let digits =
        text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    match (named.or(text.parse().ok()), digits.and_then(|it| u32::from_str_radix(it, 16).ok())) {
        (Some(number), _) => Ok(Some(numbered_colour(number))),
        (_, Some(rgb)) => Ok(Some(RgbColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8).into())),
        _ if text == "none" => Ok(None),
        _ => Err(format!("{} is not a colour such as blue, 244 or #ff5555", quoted(text))),
    }
}

/// Converts a role's style for dialoguer's theme.
pub(super) fn for_dialoguer(style: Style) -> console::Style {
    let plain = console::Style::new().force_styling(true);
    let coloured = match style.get_fg_color() {
        Some(Color::Ansi(colour)) => plain.color256(Ansi256Color::from_ansi(colour).0),
        Some(Color::Ansi256(colour)) => plain.color256(colour.0),
        Some(Color::Rgb(RgbColor(red, green, blue))) => plain.true_color(red, green, blue),
        None => plain,
    };
    let attributes = [(Effects::BOLD, Attribute::Bold), (Effects::DIMMED, Attribute::Dim)];
    let present =
        attributes.into_iter().filter(|(effect, _)| style.get_effects().contains(*effect));
    present.fold(coloured, |style, (_, attribute)| style.attr(attribute))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_change_a_named_theme() {
        let palette = Palette::parse("Light: hint=244:error=#FF5555").unwrap();
        assert_eq!((palette.hint, palette.answer), (numbered(244), numbered(22)));
        assert_eq!(palette.error.to_string(), "\x1b[38;2;255;85;85m");
        for wrong in ["dark", "nonsense=", "hint=256", "hint=#fff"] {
            assert!(Palette::parse(wrong).is_err(), "{wrong}");
        }
    }
}
