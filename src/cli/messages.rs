//! The arguments of the commands that only show something.

use std::time::Duration;

use clap::Args;

use super::{duration, filled, text};
use crate::text::level::Level;

#[derive(Args)]
pub struct ToastArgs {
    /// The message
    #[arg(value_parser = text())]
    pub text: String,
    /// How urgent it is
    #[arg(long, default_value = "info", ignore_case = true)]
    pub level: Level,
}

#[derive(Args)]
pub struct NoteArgs {
    /// The message; it may have several lines
    #[arg(value_parser = text())]
    pub text: String,
    /// A title for the frame
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = text())]
    pub title: Option<String>,
    /// How urgent it is
    #[arg(long, default_value = "info", ignore_case = true)]
    pub level: Level,
    /// Wait for Enter, if a person is there
    #[arg(long)]
    pub pause: bool,
    /// Go on after D (30, 500ms, 2m, 1h) even without Enter
    #[arg(short, long, value_name = "D", value_parser = duration)]
    pub timeout: Option<Duration>,
}

#[derive(Args)]
pub struct ProgressArgs {
    /// What is being done
    #[arg(value_parser = filled())]
    pub title: String,
    /// How many lines there will be
    #[arg(long, value_name = "N")]
    pub total: Option<u64>,
    /// Read a number from 0 to 100 on each line, and pass nothing on
    #[arg(long, conflicts_with = "total")]
    pub percent: bool,
    /// Print no lines that stay on stderr
    #[arg(short, long)]
    pub quiet: bool,
}
