//! All tests, in one binary so that it is linked once.

#[path = "../support/mod.rs"]
mod support;

mod approvals;
mod calls;
mod confirm;
mod crashes;
mod docs;
mod faults;
mod forms;
mod gate;
mod generated;
mod input;
mod inspect;
mod job_control;
mod journal;
mod keys;
mod limits;
mod model;
mod parsers;
mod plain;
mod remote;
mod retry;
mod runs;
mod screen;
mod select;
mod snapshots;
mod steps;
mod supplied;
mod toasts;
mod widgets;
