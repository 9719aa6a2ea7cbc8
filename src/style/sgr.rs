//! Interprets the parameters of a colour code (SGR, "select graphic rendition").

use anstyle::{Ansi256Color, Color, Effects, RgbColor, Style};

/// Returns the style after a colour code. Blinking and concealing are ignored.
pub fn apply(mut style: Style, parameters: &[u8]) -> Style {
    let mut groups = str::from_utf8(parameters).unwrap_or_default().split(';');
    while let Some(group) = groups.next() {
        // Arguments follow their code either after colons or as further groups.
        let (code, arguments) = group.split_once(':').unwrap_or((group, ""));
        let mut extended = || match arguments {
            "" => extended_colour(&mut groups),
            _ => extended_colour(&mut arguments.split(':').filter(|number| !number.is_empty())),
        };
        style = match if code.is_empty() { 0 } else { code.parse().unwrap_or(u8::MAX) } {
            0 => Style::new(),
            1 => style | Effects::BOLD,
            2 => style | Effects::DIMMED,
            3 => style | Effects::ITALIC,
            4 if arguments == "0" => style - Effects::UNDERLINE,
            4 => style | Effects::UNDERLINE,
            7 => style | Effects::INVERT,
            9 => style | Effects::STRIKETHROUGH,
            22 => style - Effects::BOLD - Effects::DIMMED,
            23 => style - Effects::ITALIC,
            24 => style - Effects::UNDERLINE,
            27 => style - Effects::INVERT,
            29 => style - Effects::STRIKETHROUGH,
            code @ 30..=37 => style.fg_color(Some(numbered_colour(code - 30))),
            38 => style.fg_color(extended()),
            39 => style.fg_color(None),
            code @ 40..=47 => style.bg_color(Some(numbered_colour(code - 40))),
            48 => style.bg_color(extended()),
            49 => style.bg_color(None),
            // The colour of an underline is not shown, but its arguments must be skipped.
            58 => extended().map_or(style, |_| style),
            code @ 90..=97 => style.fg_color(Some(numbered_colour(code - 90 + 8))),
            code @ 100..=107 => style.bg_color(Some(numbered_colour(code - 100 + 8))),
            _ => style,
        };
    }
    style
}

/// Returns a colour of the 256-colour table. The first 16 get their short codes.
pub fn numbered_colour(number: u8) -> Color {
    Ansi256Color(number).into_ansi().map_or(Ansi256Color(number).into(), Color::Ansi)
}

fn extended_colour<'a>(arguments: &mut impl Iterator<Item = &'a str>) -> Option<Color> {
    let mut next = || arguments.next()?.parse::<u8>().ok();
    match next()? {
        5 => Some(numbered_colour(next()?)),
        2 => Some(RgbColor(next()?, next()?, next()?).into()),
        _ => None,
    }
}

/// Drops the colours of text that has the colour of its background, which would hide it.
pub fn legible(style: Style) -> Style {
    match style.get_fg_color() == style.get_bg_color() {
        true => style.fg_color(None).bg_color(None),
        false => style,
    }
}

/// Combines two styles. Where both have a colour, the upper one wins.
pub fn layer(lower: Style, upper: Style) -> Style {
    Style::new()
        .fg_color(upper.get_fg_color().or(lower.get_fg_color()))
        .bg_color(upper.get_bg_color().or(lower.get_bg_color()))
        .effects(lower.get_effects() | upper.get_effects())
}
