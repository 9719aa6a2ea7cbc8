//! The inside of `ask`. The product is the command line: this library exists for the tests and
//! fuzz targets, and is no public API.
//!
//! Each module imports only from those listed after it; `docs/architecture.md` is the map.

pub mod commands;

pub mod cli;

pub mod steps;

pub mod resolve;

pub mod prompt;

pub mod widgets;

pub mod journal;

pub mod terminal;

pub mod process;

pub mod question;

pub mod system;

pub mod limits;

pub mod error;

pub mod text;
