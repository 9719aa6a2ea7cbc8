//! What is on the screen, and what keys do to it.
//!
//! Widgets do no I/O and start no threads. They return effects and jobs, which the event loop in
//! `prompt` carries out.

mod control;
pub mod inspector;
mod page;
pub mod panel;
pub mod progress;
mod scrolled_text;
mod text_field;
pub mod timeline;
pub mod viewer;

pub use page::title;

use std::sync::Arc;
use std::time::Duration;

use crate::filter::FilterJob;
use crate::keys::{Key, LineHandling};
use crate::question::preview::PreviewCommand;
use crate::question::{Choices, PathRule, Rules, Verdict};
use crate::style::{Frame, Size, Theme};
use crate::text::Bytes;
use crate::text::long_text::GrowingText;

pub trait Widget {
    /// What the widget has to tell whoever opened it.
    type Event;

    fn handle(&mut self, message: Message) -> Response<Self::Event>;

    /// Returns a frame that is no wider and no taller than the view.
    fn draw(&mut self, view: &View) -> Frame;

    fn input_rules(&self) -> InputRules {
        InputRules::default()
    }

    /// Returns work that the widget wants done in the background. It goes on taking keys meanwhile,
    /// and finds the result by itself when it is next drawn.
    fn take_job(&mut self) -> Option<Job> {
        None
    }

    /// Says whether another program may be writing to the terminal while this is shown.
    fn shares_screen(&self) -> bool {
        false
    }

    /// Says whether a widget that is normally drawn below the cursor needs the whole screen now.
    fn wants_full_screen(&self) -> bool {
        false
    }
}

pub struct View<'a> {
    pub size: Size,
    pub theme: &'a Theme,
    pub time_left: Option<Duration>,
}

/// How a widget wants its keys to be read at the moment.
#[derive(Clone, Copy, Default)]
pub struct InputRules {
    pub typed_ahead: TypedAhead,
    pub lines: LineHandling,
    /// After this long without a key, the widget is sent [`Message::Paused`].
    pub pause: Option<Duration>,
    pub secret: Option<SecretProgress>,
}

/// What becomes of the keys that were typed before a widget appeared.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TypedAhead {
    #[default]
    Dropped,
    Taken,
    /// Enter alone would give an answer that nobody has seen.
    TakenIfText,
}

/// How far the person has come with a secret.
#[derive(Clone, Copy)]
pub struct SecretProgress {
    pub has_begun: bool,
    pub rest: SecretRest,
}

/// What is still to be typed of a secret.
#[derive(Clone, Copy)]
pub enum SecretRest {
    Lines(usize),
    UntilCtrlD,
}

/// A key, or the result of an effect.
#[derive(Clone, Debug)]
pub enum Message {
    Key(Key),
    /// The person has stopped typing for as long as [`InputRules::pause`] says.
    Paused,
    Validated(Verdict),
    Edited(Edited),
    /// The file names that the typed path could be completed to.
    Completed(Vec<String>),
}

/// How an editor has ended.
#[derive(Clone, Debug)]
pub enum Edited {
    Saved(String),
    /// `text` is what it saved before it failed, if that can be read.
    Failed {
        reason: String,
        text: Option<String>,
    },
}

/// What a widget asks of the event loop in reply to a message.
pub enum Effect<E> {
    None,
    /// The widget is not ready for this key, and wants it again after the next wake-up.
    NotReady,
    Validate {
        rules: Box<Rules>,
        text: Bytes,
        is_secret: bool,
    },
    /// Open the editor on this text.
    Edit(String),
    /// Find the file names that complete this path.
    Complete(String),
    /// Put this text on the clipboard.
    Copy(String),
    Event(E),
}

/// Work that is done in the background.
pub enum Job {
    Filter(FilterJob),
    /// A computation, which stores its result where the widget finds it.
    Compute(Box<dyn FnOnce() + Send>),
    /// End the preview command that is running, and start this one if there is one.
    Preview(Option<PreviewJob>),
    /// Fill the choices with the entries of a folder that the rule allows.
    ListFolder {
        path: Bytes,
        rule: PathRule,
        choices: Choices,
    },
}

pub struct PreviewJob {
    pub command: PreviewCommand,
    pub output: Arc<GrowingText>,
}

/// The event of a screen that the person has closed.
#[derive(PartialEq, Eq)]
pub struct Closed;

/// What to do with the keys that directly follow the one that was handled. When a single key
/// answers, the rest of a word such as `no` and Enter often follows out of habit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrailingKeys {
    Discard,
    Keep,
}

pub struct Response<E> {
    pub effect: Effect<E>,
    pub trailing: TrailingKeys,
}

impl<E> From<Effect<E>> for Response<E> {
    fn from(effect: Effect<E>) -> Self {
        Self { effect, trailing: TrailingKeys::Keep }
    }
}
