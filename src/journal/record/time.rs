//! The time of a record.

use std::fmt::{self, Display};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A moment, which is written as RFC 3339 in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub SystemTime);

impl Time {
    pub fn now() -> Self {
        Self(SystemTime::now().max(SystemTime::UNIX_EPOCH))
    }

    /// Returns the moment after this delay, unless RFC 3339 cannot express it.
    pub fn after(delay: Duration) -> Option<Self> {
        const THOUSAND_YEARS: Duration = Duration::from_secs(1000 * 365 * 86_400);
        (delay < THOUSAND_YEARS).then(|| Self(Self::now().0 + delay))
    }

    /// Returns how long ago this was, or `None` if it is in the future.
    pub fn elapsed(self) -> Option<Duration> {
        self.0.elapsed().ok()
    }

    pub fn age(self) -> Duration {
        self.elapsed().unwrap_or_default()
    }
}

/// Formats the time to the second, for people.
impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        humantime::format_rfc3339_seconds(self.0).fmt(out)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&humantime::format_rfc3339_micros(self.0))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        humantime::parse_rfc3339(text).map(Self).map_err(de::Error::custom)
    }
}
