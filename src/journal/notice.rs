//! A line that an inbox shows without asking anything, such as ssh's request to touch a key.

use std::fs;
use std::time::{Duration, SystemTime};

use super::store::{NOTICE, Store};
use crate::system::{files, secrets};

/// A security key waits about this long for its touch.
const LIFETIME: Duration = Duration::from_secs(30);

#[derive(PartialEq, Eq)]
pub struct Notice {
    pub text: String,
    time: SystemTime,
}

impl Store {
    /// Takes the place of any earlier notice.
    pub fn set_notice(&self, text: &str) -> std::io::Result<()> {
        files::create_folders(&self.root)?;
        files::replace_content(&self.root.join(NOTICE), secrets::mask(text).as_bytes())
    }

    pub fn recent_notice(&self) -> Option<Notice> {
        let path = self.root.join(NOTICE);
        let time = fs::metadata(&path).ok()?.modified().ok()?;
        let text = (time.elapsed().unwrap_or_default() < LIFETIME)
            .then(|| fs::read_to_string(path).ok())??;
        (!text.is_empty()).then_some(Notice { text, time })
    }
}
