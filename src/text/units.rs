//! Booleans, durations, sizes and counts, as people write and read them.

use std::time::Duration;

pub const BOOLEANS: &str = "yes (y, true, on, 1) or no (n, false, off, 0)";

pub fn parse_bool(text: &[u8]) -> Option<bool> {
    match &text.trim_ascii().to_ascii_lowercase()[..] {
        b"y" | b"yes" | b"true" | b"on" | b"1" => Some(true),
        b"n" | b"no" | b"false" | b"off" | b"0" => Some(false),
        _ => None,
    }
}

/// Says whether the first word of a text is y, yes or true, in any letter case.
pub fn starts_with_yes(text: &[u8]) -> bool {
    let word = text.split(|byte| !byte.is_ascii_alphanumeric()).find(|word| !word.is_empty());
    word.is_some_and(|word| {
        ["y", "yes", "true"].iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
    })
}

pub fn yes_or_no(yes: bool) -> &'static str {
    if yes { "yes" } else { "no" }
}

/// Parses a duration. A bare number is seconds, and letter case is ignored.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    duration.ok_or("expected a duration such as 30, 1.5, 500ms, 2m, 1h or 7d")
}

/// Like [`parse_duration`], but refuses `6M`. It reads as minutes, and is usually meant as months.
pub fn parse_age(text: &str) -> Result<Duration, String> {
    let mut units = text.split(|c: char| !c.is_ascii_alphabetic());
    if !units.any(|unit| unit == "M") {
        return Ok(parse_duration(text)?);
    }
    let number = text.split('M').next().unwrap_or_default();
    let number =
        number.trim().rsplit(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok());
    let number: u64 = number.unwrap_or(1);
    Err(format!(
        "M is ambiguous: write {number}m for minutes, or {}d for months",
        number.saturating_mul(30)
    ))
}

/// Formats the time left, rounded up to seconds, as in `9s` or `1m 58s`.
pub fn countdown(left: Duration) -> String {
    let seconds = left.as_secs().saturating_add(u64::from(left.subsec_nanos() > 0));
    humantime::format_duration(Duration::from_secs(seconds)).to_string()
}

/// Formats how long something has taken, as in `0.4s` or `2m 5s`.
pub fn elapsed(time: Duration) -> String {
    match time.as_secs() {
        0..10 => format!("{:.1}s", time.as_secs_f64()),
        seconds => countdown(Duration::from_secs(seconds)),
    }
}

/// Formats an age, as in `just now` or `5 minutes ago`.
pub fn ago(age: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3_600), ("minute", 60)];
    match units.into_iter().find(|(_, seconds)| age.as_secs() >= *seconds) {
        Some((unit, seconds)) => format!("{} ago", count(age.as_secs() / seconds, unit)),
        None => "just now".to_owned(),
    }
}

pub fn size(bytes: u64) -> String {
    let unit = [("GiB", 30), ("MiB", 20), ("KiB", 10)].into_iter().find(|unit| bytes >> unit.1 > 0);
    match unit {
        Some((name, shift)) => format!("{:.1} {name}", bytes as f64 / f64::from(1 << shift)),
        None => count(bytes, "byte"),
    }
}

/// Formats an amount with its noun, as in `1 line` or `2 lines`.
pub fn count(amount: u64, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}
