//! The one event loop. Keys, signals, the deadline, toasts, helpers and word of a remote answer
//! all come in here; what they mean is for the widget and the caller to say.

mod completion;
mod event_loop;
mod single;
mod toasts;

pub use event_loop::{Event, News, Prompt};
pub use single::{ask_person, parting_words};
