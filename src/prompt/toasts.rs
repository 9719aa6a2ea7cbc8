//! The toasts that stand above a prompt.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::style::{Line, Size, Theme};
use crate::terminal::toast::Toast;

const LIFETIME: Duration = Duration::from_secs(4);
/// The rows that toasts leave to the prompt.
const PROMPT_ROWS: usize = 6;

/// The toasts, oldest first, each with the moment at which it expires.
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

    /// Draws the newest toasts that fit.
    pub fn rows(&self, theme: &Theme, size: Size) -> Vec<Line> {
        let room = size.rows.saturating_sub(PROMPT_ROWS).max(size.rows / 3);
        let shown = self.0.iter().skip(self.0.len().saturating_sub(room));
        shown
            .map(|(toast, _)| theme.cut(theme.toast(toast.level, &toast.text), size.columns))
            .collect()
    }
}
