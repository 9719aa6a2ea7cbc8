//! What is on the screen, and what keys do to it. Widgets do no I/O: they return effects, which
//! the event loop in `prompt` carries out.

mod confirm;
mod control;
mod field;
mod filter;
mod input;
pub mod inspector;
mod line_select;
mod page;
pub mod panel;
mod rows;
mod select;
mod sheet;
mod theme;
pub mod timeline;

pub use theme::{Look, Theme};

use std::time::Duration;

use crate::process::helper::{Edited, Verdict};
use crate::question::{Bytes, Rules};
use crate::terminal::{Frame, Key, LineHandling, Size};

pub trait Widget {
    /// What it has to tell whoever opened it.
    type Report;

    fn handle(&mut self, message: Message) -> Response<Self::Report>;

    /// The frame is no wider and no taller than the view.
    fn draw(&mut self, view: &View) -> Frame;

    fn input_rules(&self) -> InputRules {
        InputRules::default()
    }

    /// Says whether another program may be writing to the terminal while this is shown.
    fn shares_screen(&self) -> bool {
        false
    }
}

/// How a widget wants its keys to be read at the moment.
#[derive(Clone, Copy, Default)]
pub struct InputRules {
    /// Keys that were typed before it appeared are meant for it.
    pub takes_typed_ahead: bool,
    pub lines: LineHandling,
    /// After this long without a key, it is sent [`Message::Paused`].
    pub pause: Option<Duration>,
    pub secret: Option<SecretProgress>,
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

pub struct View<'a> {
    pub size: Size,
    pub theme: &'a Theme,
    pub time_left: Option<Duration>,
}

/// A key, or the result of an effect.
#[derive(Clone, Debug)]
pub enum Message {
    Key(Key),
    Checked(Verdict),
    Edited(Edited),
    /// The person has stopped typing for as long as [`InputRules::pause`] says.
    Paused,
    /// The file names that could follow; a folder's ends in `/`.
    Completed(Vec<String>),
}

pub enum Effect<R> {
    None,
    /// Not ready for this key: offer it again when there is news.
    Later,
    Validate {
        rules: Rules,
        text: Bytes,
        is_secret: bool,
    },
    Edit(String),
    Complete(String),
    Copy(String),
    Report(R),
}

/// Whether the key that did something is likely to be followed by more that mean nothing, as
/// `es⏎` follows `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    OneKey,
    Deliberate,
}

pub struct Response<R> {
    pub effect: Effect<R>,
    pub pace: Pace,
}

impl<R> From<Effect<R>> for Response<R> {
    fn from(effect: Effect<R>) -> Self {
        Self { effect, pace: Pace::Deliberate }
    }
}
