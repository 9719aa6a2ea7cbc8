//! All tests, in one binary so that it is linked once. The modules follow the manual.

#[path = "../support/mod.rs"]
mod support;

mod adopt;
mod ci;
mod journal;
mod lists;
mod programs;
mod project;
mod prompts;
mod reading;
mod reference;
mod remote;
mod runs;
mod secrets;
mod steps;
mod terminal;
