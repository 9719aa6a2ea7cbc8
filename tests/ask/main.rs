//! All tests, in one binary so that it is linked once.

#[path = "../support/mod.rs"]
mod support;

mod approvals;
mod calls;
mod children;
mod confirm;
mod crashes;
mod debug;
mod docs;
mod faults;
mod file;
mod forms;
mod gate;
mod generated;
mod input;
mod inspect;
mod job_control;
mod journal;
mod keys;
mod layout;
mod limits;
mod model;
mod no_wrong_yes;
mod parsers;
mod picking;
mod plain;
mod reading;
mod remote;
mod resume_offer;
mod resuming;
mod retry;
mod runs;
mod screen;
mod secrets;
mod select;
mod sharing;
mod situations;
mod snapshots;
mod stale_steps;
mod steps;
mod supplied;
mod systems;
mod toasts;
mod widgets;
