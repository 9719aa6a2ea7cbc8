//! The toasts that stand above a prompt.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::terminal::Size;
use crate::terminal::toast::Toast;
use crate::widgets::Theme;

const LIFETIME: Duration = Duration::from_secs(4);
/// The rows that toasts leave to the prompt.
const PROMPT_ROWS: usize = 6;

/// Oldest first, each with when it goes.
#[derive(Default)]
pub struct Toasts(VecDeque<(Toast, Instant)>);

impl Toasts {
    pub fn add(&mut self, toast: Toast) {
        self.0.push_back((toast, Instant::now() + LIFETIME));
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.0.front().map(|(_, expiry)| *expiry)
    }

    pub fn expire(&mut self) {
        self.0.retain(|(_, expiry)| *expiry > Instant::now());
    }

    /// The newest that fit.
    pub fn rows(&self, theme: &Theme, size: Size) -> Vec<String> {
        let room = size.rows.saturating_sub(PROMPT_ROWS).max(size.rows / 3);
        let shown = self.0.iter().skip(self.0.len().saturating_sub(room));
        shown.map(|(toast, _)| theme.cut(&theme.toast(toast), size.columns)).collect()
    }
}
