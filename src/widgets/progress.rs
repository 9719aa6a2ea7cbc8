//! What a progress bar shows.

use std::time::Duration;

use crate::style::{Line, Theme};
use crate::text::units;

const LONGEST_BAR: usize = 30;

#[derive(Clone, Copy)]
pub enum Amount {
    Lines { count: u64, total: Option<u64> },
    Percent(f64),
}

impl Amount {
    /// Returns how much is done, from 0 to 1, if that is known.
    fn share(self) -> Option<f64> {
        match self {
            Self::Lines { count, total } => {
                total.map(|total| (count as f64 / total as f64).min(1.0))
            }
            Self::Percent(percent) => Some(percent / 100.0),
        }
    }

    /// Formats the amount alone, as in `50/100` or `50%`.
    pub fn summary(self) -> String {
        match self {
            Self::Lines { count, total: Some(total) } => format!("{count}/{total}"),
            Self::Lines { count, total: None } => units::count(count, "line"),
            Self::Percent(percent) => format!("{}%", percent.floor()),
        }
    }

    /// Formats the amount, the rate and the time left.
    pub fn figures(self, elapsed: Duration) -> Vec<String> {
        let (mut figures, seconds) = (vec![self.summary()], elapsed.as_secs_f64().max(0.1));
        if let Self::Lines { count, .. } = self {
            let rate = count as f64 / seconds;
            figures.push(format!("{rate:.0$}/s", usize::from(rate < 10.0)));
        }
        let left = self
            .share()
            .and_then(|share| Duration::try_from_secs_f64(seconds * (1.0 - share) / share).ok());
        figures.extend(
            left.filter(|left| !left.is_zero())
                .map(|left| format!("{} left", units::countdown(left))),
        );
        figures
    }

    pub fn draw(self, title: &str, elapsed: Duration, theme: &Theme, columns: usize) -> Line {
        let title = theme.cut(theme.title(title), columns * 2 / 5);
        // The length does not depend on the figures, or the bar would twitch.
        let length = columns.saturating_sub(title.width() + 36).clamp(4, LONGEST_BAR);
        // Without a total, a short piece travels along the bar.
        let travelled = (elapsed.as_millis() / 100) as usize % length;
        let filled = self.share().map_or(travelled..length.min(travelled + 3), |share| {
            0..(share * length as f64) as usize
        });
        let [empty, full] = theme.marks.bar;
        let bar = theme.hint(empty.repeat(filled.start))
            + theme.accent(full.repeat(filled.len()))
            + theme.hint(empty.repeat(length - filled.end));
        title + " " + bar + " " + &self.figures(elapsed).join(&format!(" {} ", theme.marks.dot))[..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_rate() {
        let figures =
            |count, total| Amount::Lines { count, total }.figures(Duration::from_secs(10));
        assert_eq!(figures(25, Some(100)), ["25/100", "2.5/s", "30s left"]);
        assert_eq!(figures(0, Some(0)), ["0/0", "0.0/s"]);
        assert_eq!(figures(500, None), ["500 lines", "50/s"]);
    }
}
