//! The one event loop. Keys, signals, the deadline, toasts, helpers and word of a remote answer
//! all come in here; what they mean is for the widget and the caller to say.

mod completion;
mod seat;
mod session;
mod single;
mod toasts;

pub use session::{Event, News, Session};
pub use single::{ask_person, parting_words};
