//! The style of each role that a piece of a prompt can have, and reading `ASK_THEME`.

use anstyle::{Ansi256Color, Color, Effects, RgbColor, Style};
use console::Attribute;

use super::sgr::numbered_colour;
use crate::text::quoted;

const COLOUR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// None of the 256 numbered colours is a green that suits both backgrounds, so they give a blue.
const GREEN: RgbColor = RgbColor(32, 160, 80);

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
    /// The question mark, notices, and a no.
    pub warning: Style,
    pub error: Style,
    /// The letters of a choice that match the filter.
    pub matched: Style,
}

impl Default for Palette {
    /// The terminal's background is not known, so each colour can be read on a dark and on a light one.
    fn default() -> Self {
        Self {
            question: Style::new().bold(),
            accent: numbered(171).bold(),
            answer: numbered(33),
            hint: numbered(245),
            warning: numbered(136),
            error: numbered(167),
            matched: numbered(171).bold().underline(),
        }
    }
}

impl Palette {
    /// Returns the default for a terminal that takes any colour.
    pub fn in_true_colour() -> Self {
        Self { answer: Style::new().fg_color(Some(Color::Rgb(GREEN))), ..Self::default() }
    }

    /// Applies names of themes and `role=colour` pairs, with colons between them.
    pub fn changed_by(self, text: &str) -> Result<Self, String> {
        let mut palette = self;
        for part in text.to_lowercase().split(':').map(str::trim).filter(|part| !part.is_empty()) {
            match part.split_once('=') {
                Some((role, colour)) => {
                    let style = palette.role(role.trim())?;
                    *style = style
                        .fg_color(parse_colour(colour.trim())?)
                        .effects(style.get_effects() - Effects::DIMMED);
                }
                None => palette = self.named(part)?,
            }
        }
        Ok(palette)
    }

    fn named(self, name: &str) -> Result<Self, String> {
        let (usual, bold) = (self, Style::new().bold());
        Ok(match name {
            "default" => usual,
            "light" => Self {
                accent: numbered(25).bold(),
                answer: numbered(22),
                hint: numbered(242),
                warning: numbered(94),
                error: numbered(124),
                matched: numbered(25).bold().underline(),
                ..usual
            },
            "mono" => Self {
                accent: bold,
                answer: Style::new(),
                hint: Style::new().dimmed(),
                warning: bold,
                error: bold,
                matched: bold.underline(),
                ..usual
            },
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

    /// The relative luminance of WCAG 2.
    fn luminance(RgbColor(red, green, blue): RgbColor) -> f64 {
        let linear = |value: u8| match f64::from(value) / 255.0 {
            value @ ..=0.04045 => value / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        };
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
    }

    fn rgb_of(style: Style) -> RgbColor {
        let level = |step: u8| [0, 95, 135, 175, 215, 255][usize::from(step % 6)];
        match style.get_fg_color() {
            Some(Color::Rgb(rgb)) => rgb,
            Some(Color::Ansi256(Ansi256Color(number @ 232..))) => {
                let grey = 8 + 10 * (number - 232);
                RgbColor(grey, grey, grey)
            }
            Some(Color::Ansi256(Ansi256Color(number @ 16..))) => {
                let cube = number - 16;
                RgbColor(level(cube / 36), level(cube / 6), level(cube))
            }
            other => panic!("{other:?} differs from one terminal to the next"),
        }
    }

    #[test]
    fn every_default_colour_can_be_read_on_dark_and_on_white() {
        let Palette { question: _, accent, answer, hint, warning, error, matched } =
            Palette::default();
        let dark = luminance(RgbColor(0x1e, 0x1e, 0x1e)) + 0.05;
        for style in
            [accent, answer, Palette::in_true_colour().answer, hint, warning, error, matched]
        {
            let colour = luminance(rgb_of(style)) + 0.05;
            assert!(colour / dark >= 4.5 && 1.05 / colour >= 3.0, "{style:?}");
        }
    }

    #[test]
    fn pairs_change_a_named_theme() {
        let palette = Palette::default().changed_by("Light: hint=244:error=#FF5555").unwrap();
        assert_eq!((palette.hint, palette.answer), (numbered(244), numbered(22)));
        assert_eq!(palette.error.to_string(), "\x1b[38;2;255;85;85m");
        for wrong in ["dark", "nonsense=", "hint=256", "hint=#fff"] {
            assert!(Palette::default().changed_by(wrong).is_err(), "{wrong}");
        }
    }
}
