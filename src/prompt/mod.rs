//! Runs a widget at the terminal. Keys, signals, toasts and the results of background work all come in here.
//! What they mean is for the widget and the caller to say.

mod event_loop;
mod filter_worker;
mod jobs;
mod toasts;

pub use event_loop::Prompt;
