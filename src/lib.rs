//! The inside of `ask`. The product is the command line. This library exists for the tests and
//! the fuzz targets, and is not a public API.
//!
//! Each module imports only from those listed after it. `docs/architecture.md` is the map, and has
//! a glossary.

pub mod dispatch;

pub mod adapter_host;

pub mod commands;

pub mod command_support;

pub mod adapters;

pub mod cli;

pub mod remote;

pub mod steps;

pub mod resolve;

pub mod prompt;

pub mod journal;

pub mod terminal;

pub mod question_io;

pub mod process;

pub mod system;

pub mod environment;

pub mod widgets;

pub mod resume;

pub mod printed;

pub mod keys;

pub mod style;

pub mod filter;

pub mod formats;

pub mod question;

pub mod digest;

pub mod limits;

pub mod error;

pub mod text;
