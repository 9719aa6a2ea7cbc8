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

use crate::process::helper::Verdict;
use crate::question::{Bytes, Question};
use crate::terminal::{Frame, Key, Size};

pub trait Widget {
    /// What it has to tell whoever opened it.
    type Report;

    fn handle(&mut self, message: Message) -> Response<'_, Self::Report>;

    /// The frame is no wider and no taller than the view.
    fn draw(&mut self, view: &View) -> Frame;

    /// Whether keys that were typed before it appeared are meant for it.
    fn takes_typed_ahead(&self) -> bool {
        false
    }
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
    Edited(Verdict<String>),
    /// The file names that could follow; a folder's ends in `/`.
    Completed(Vec<String>),
}

pub enum Effect<'a, R> {
    None,
    /// Not ready for this key: offer it again when there is news.
    Later,
    Check(&'a Question, Bytes),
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

pub struct Response<'a, R> {
    pub effect: Effect<'a, R>,
    pub pace: Pace,
}

impl<'a, R> From<Effect<'a, R>> for Response<'a, R> {
    fn from(effect: Effect<'a, R>) -> Self {
        Self { effect, pace: Pace::Deliberate }
    }
}
