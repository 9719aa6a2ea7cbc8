//! Finds the times in a line, and tells which of them lie within the attempt.
//!
//! What is found depends only on the text, and never on the clock. A time that one attempt has made
//! and a later one prints again, such as a backup's name, is thus found in both.

use std::ops::Range;

use super::Noise;

/// In these formats, `Y` and `y` are a year of four and two digits, and `b` is a month's name.
/// `m`, `d`, `H`, `M` and `S` are the usual two digits, while `n`, `e` and `k` are a month, a day
/// and an hour of one or two. A space stands for one or more.
const NUMERIC_DATES: [&str; 16] = [
    "Y-m-d", "Y/m/d", "Y.m.d", "Y_m_d", "Ymd", "ymd", "y/m/d", "n/e/Y", "e/n/Y", "n/e/y", "e/n/y",
    "e.n.Y", "d-m-Y", "m-d-Y", "dmY", "mdY",
];
const DAY_FIRST_DATES: [&str; 4] = ["e b Y", "d/b/Y", "d-b-Y", "e b"];
const MONTH_FIRST_DATES: [&str; 3] = ["b e, Y", "b e Y", "b e"];
/// What may stand between a date and its time.
const JOINTS: [&str; 10] = [" ", "T", "_", "-", ", ", ":", " at ", " - ", ".", ""];
const WITH_SECONDS: &str = "k:M:S";
/// These are times only beside a date. All but the first two need a numeric one, as in a file name.
const TIMES_OF_DAY: [&str; 8] =
    [WITH_SECONDS, "k:M", "H-M-S", "H_M_S", "H.M.S", "HMS", "H-M", "HM"];

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAY: i64 = 86_400;

/// The attempt so far, in seconds since 1970.
#[derive(Clone, Copy)]
pub struct Clock {
    pub start: i64,
    pub now: i64,
    /// How far local time is ahead of UTC, at the start and now.
    pub offsets: [i64; 2],
}

/// The fields of a time that have been read, and where the text after them starts.
#[derive(Clone, Copy, Default)]
struct Parsed {
    end: usize,
    year: Option<i64>,
    month: Option<i64>,
    day: i64,
    hour: i64,
    minute: i64,
    second: Option<i64>,
}

pub fn find(text: &[u8], clock: &Clock) -> Vec<(Range<usize>, Noise)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(byte) = text.get(at) {
        let start = Parsed { end: at, ..Parsed::default() };
        let readings = match byte {
            b'0'..=b'9' => start.after_digit(text),
            b'A'..=b'Z' => start.after_capital(text),
            _ => {
                at += 1;
                continue;
            }
        };
        // `01/02/2026` has two readings.
        let Some(longest) = readings.iter().max_by_key(|it| it.end) else {
            found.extend(seconds_since_1970(text, at, clock));
            let is_alike = |it: &&u8| it.is_ascii_digit() == byte.is_ascii_digit();
            at += text[at..]
                .iter()
                .take_while(|it| it.is_ascii_alphanumeric() && is_alike(it))
                .count();
            continue;
        };
        let late_year = longest.late_year(text);
        let year = late_year.as_ref().map(|(_, year)| *year);
        let is_now = |it: &Parsed| {
            it.end == longest.end && clock.contains(&Parsed { year: it.year.or(year), ..*it })
        };
        let noise = if readings.iter().any(is_now) { Noise::Now } else { Noise::Time };
        found.push((at..longest.end, noise));
        found.extend(late_year.map(|(range, _)| (range, noise)));
        at = found.last().map_or(text.len(), |(range, _)| range.end);
    }
    found
}

fn seconds_since_1970(text: &[u8], at: usize, clock: &Clock) -> Option<(Range<usize>, Noise)> {
    let (seconds, end) = number(text, at, 10..11).filter(|_| count_digits(text, at) == 10)?;
    let decimals = if text.get(end) == Some(&b'.') { count_digits(text, end + 1) } else { 0 };
    // With fewer, it is more likely the number of a version or of a part.
    let end = if (3..=9).contains(&decimals) { end + 1 + decimals } else { end };
    let is_now = (clock.start..=clock.now).contains(&seconds);
    Some((at..end, if is_now { Noise::Now } else { Noise::Time }))
}

impl Parsed {
    /// Returns each way to read a time that starts with a digit.
    fn after_digit(self, text: &[u8]) -> Vec<Self> {
        let digits = count_digits(text, self.end);
        match text.get(self.end + digits) {
            Some(b':') if digits <= 2 => self.bare_time(text),
            Some(b' ') if digits <= 2 => self.dated(text, &DAY_FIRST_DATES, &TIMES_OF_DAY[..2]),
            Some(b'-' | b'/' | b'.' | b'_') if digits <= 4 => self.any_dated(text),
            _ if matches!(digits, 6 | 8 | 12 | 14) => self.any_dated(text),
            _ => Vec::new(),
        }
    }

    /// Returns each way to read a time that starts with the name of a month or a weekday.
    fn after_capital(self, text: &[u8]) -> Vec<Self> {
        let Some((_, end)) = name(text, self.end, &WEEKDAYS) else {
            return self.dated(text, &MONTH_FIRST_DATES, &TIMES_OF_DAY[..2]);
        };
        let weekday = Self { end, ..self };
        let date = [", ", " "].into_iter().find_map(|joint| weekday.read(text, joint));
        let dated = |date: Self| {
            [date.dated(text, &MONTH_FIRST_DATES, &TIMES_OF_DAY[..2]), date.any_dated(text)]
                .concat()
        };
        date.map(dated).unwrap_or_default()
    }

    fn any_dated(self, text: &[u8]) -> Vec<Self> {
        let mut readings = self.dated(text, &NUMERIC_DATES, &TIMES_OF_DAY);
        readings.extend(self.dated(text, &DAY_FIRST_DATES, &TIMES_OF_DAY[..2]));
        readings
    }

    /// Reads a date and then a time.
    fn dated(self, text: &[u8], dates: &[&str], times: &[&str]) -> Vec<Self> {
        let with_time = |date: Self| {
            let mut joined = JOINTS.iter().filter_map(|joint| date.read(text, joint));
            joined.find_map(|it| times.iter().find_map(|time| it.time_of_day(text, time)))
        };
        dates.iter().filter_map(|date| self.read(text, date)).filter_map(with_time).collect()
    }

    /// Reads a time with seconds, and the date after it if there is one.
    fn bare_time(self, text: &[u8]) -> Vec<Self> {
        // In an address such as `00:10:20:30:40:50`, the colons go on.
        if matches!(text[..self.end], [.., b'0'..=b'9', b':']) {
            return Vec::new();
        }
        let Some(time) = self.time_of_day(text, WITH_SECONDS) else { return Vec::new() };
        let dates = NUMERIC_DATES.iter().chain(&DAY_FIRST_DATES).chain(&MONTH_FIRST_DATES);
        let dated = dates
            .filter(|date| date.contains('Y') && date.len() > 3)
            .filter_map(|date| time.read(text, " ")?.read(text, date))
            .filter(|dated| count_digits(text, dated.end) == 0);
        dated.chain([time]).collect()
    }

    fn time_of_day(self, text: &[u8], format: &str) -> Option<Self> {
        let mut time = self.read(text, format)?;
        if let [b'0'..=b'9', ..] | [b':', b'0'..=b'9', ..] = text[time.end..] {
            return None;
        }
        if format == WITH_SECONDS {
            time.end += fraction_length(&text[time.end..]);
        }
        let after_spaces = time.read(text, " ").unwrap_or(time).end;
        if let Some((half, end)) = name(text, after_spaces, &["AM", "PM", "am", "pm"])
            && (1..=12).contains(&time.hour)
        {
            (time.hour, time.end) = (time.hour % 12 + half % 2 * 12, end);
        }
        Some(time)
    }

    /// Finds the year in `Dec 31 06:36:01 UTC 2026`. The zone between them is no part of the time.
    fn late_year(self, text: &[u8]) -> Option<(Range<usize>, i64)> {
        if self.year.is_some() || self.month.is_none() {
            return None;
        }
        let start = self.read(text, " ")?.end;
        let zone = match text.get(start)? {
            b'+' | b'-' => 1 + count_digits(text, start + 1),
            _ => text[start..].iter().take_while(|it| it.is_ascii_uppercase()).count(),
        };
        let start = if zone > 0 { start + zone + 1 } else { start };
        let (year, end) = number(text, start, 4..5).filter(|_| count_digits(text, start) == 4)?;
        (1970..2200).contains(&year).then_some((start..end, year))
    }

    fn read(mut self, text: &[u8], format: &str) -> Option<Self> {
        for symbol in format.bytes() {
            let field = |digits, values: Range<i64>| {
                number(text, self.end, digits).filter(|(value, _)| values.contains(value))
            };
            let (value, end) = match symbol {
                b'Y' => field(4..5, 1970..2200)?,
                b'y' => field(2..3, 0..100)?,
                b'b' => name(text, self.end, &MONTHS).map(|(index, end)| (index + 1, end))?,
                b'm' => field(2..3, 1..13)?,
                b'n' => field(1..3, 1..13)?,
                b'd' => field(2..3, 1..32)?,
                b'e' => field(1..3, 1..32)?,
                b'H' => field(2..3, 0..24)?,
                b'k' => field(1..3, 0..24)?,
                b'M' | b'S' => field(2..3, 0..60)?,
                _ if text.get(self.end) != Some(&symbol) => return None,
                b' ' => {
                    (0, self.end + text[self.end..].iter().take_while(|it| **it == b' ').count())
                }
                _ => (0, self.end + 1),
            };
            match symbol {
                b'Y' => self.year = Some(value),
                b'y' => self.year = Some(2000 + value),
                b'b' | b'm' | b'n' => self.month = Some(value),
                b'd' | b'e' => self.day = value,
                b'H' | b'k' => self.hour = value,
                b'M' => self.minute = value,
                b'S' => self.second = Some(value),
                _ => {}
            }
            self.end = end;
        }
        Some(self)
    }
}

/// Returns the length of the fraction of a second at the start of a text. After a comma there may
/// just as well be the next cell of a table, so there it must look like a logger's.
fn fraction_length(text: &[u8]) -> usize {
    let digits = count_digits(text, 1);
    match (text.first(), digits, text.get(1 + digits)) {
        (Some(b'.'), 1..=9, _) => 1 + digits,
        (Some(b','), 3 | 6 | 9, Some(b' ' | b']' | b':' | b'+' | b'-' | b'Z')) => 1 + digits,
        _ => 0,
    }
}

fn count_digits(text: &[u8], at: usize) -> usize {
    text.iter().skip(at).take_while(|byte| byte.is_ascii_digit()).count()
}

/// Reads as many digits as the range allows, and returns their value and their end.
fn number(text: &[u8], at: usize, digits: Range<usize>) -> Option<(i64, usize)> {
    let found = text.get(at..)?.iter().take(digits.end - 1).take_while(|it| it.is_ascii_digit());
    let (value, count) = found
        .fold((0, 0), |(value, count), digit| (value * 10 + i64::from(digit - b'0'), count + 1));
    digits.contains(&count).then_some((value, at + count))
}

/// Reads a word that is one of the names or its first three letters, and returns its index and end.
fn name(text: &[u8], at: usize, names: &[&str]) -> Option<(i64, usize)> {
    let rest = text.get(at..)?;
    let word = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
    let fits = |name: &&str| {
        name.as_bytes() == word || word.len() == 3 && name.as_bytes().starts_with(word)
    };
    Some((names.iter().position(fits)? as i64, at + word.len()))
}

impl Clock {
    fn contains(&self, time: &Parsed) -> bool {
        let of_day = time.hour * 3600 + time.minute * 60 + time.second.unwrap_or(0);
        // A time without seconds stands for its whole minute.
        let length = if time.second.is_some() { 1 } else { 60 };
        [0, self.offsets[0], self.offsets[1]].into_iter().any(|offset| {
            let (start, now) = (self.start + offset, self.now + offset);
            (start.div_euclid(DAY)..=now.div_euclid(DAY)).any(|days| {
                let (year, month, day) = date_of(days);
                (start - length + 1..=now).contains(&(days * DAY + of_day))
                    && time.month.is_none_or(|it| (it, time.day) == (month, day))
                    && time.year.is_none_or(|it| it == year)
            })
        })
    }
}

/// Returns the year, the month and the day that is so many days after 1 January 1970.
fn date_of(days: i64) -> (i64, i64, i64) {
    // Years are counted from March, which puts the leap day last, in cycles of 400.
    let since_year_0 = days + 719_468;
    let (cycle, of_cycle) = (since_year_0.div_euclid(146_097), since_year_0.rem_euclid(146_097));
    let year = (of_cycle - of_cycle / 1460 + of_cycle / 36_524 - of_cycle / 146_096) / 365;
    let of_year = of_cycle - (365 * year + year / 4 - year / 100);
    let from_march = (5 * of_year + 2) / 153;
    let (month, day) = ((from_march + 2) % 12 + 1, of_year - (153 * from_march + 2) / 5 + 1);
    (cycle * 400 + year + i64::from(month <= 2), month, day)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, UNIX_EPOCH};

    use super::*;

    #[test]
    fn dates_are_those_of_the_calendar() {
        for days in 0..50_000 {
            let (year, month, day) = date_of(days);
            let time = UNIX_EPOCH + Duration::from_secs((days * DAY) as u64);
            let expected = humantime::format_rfc3339(time).to_string();
            assert_eq!(format!("{year}-{month:02}-{day:02}"), expected[..10]);
        }
    }
}
