//! Tests of the repository itself: its docs, its layout, its parsers and its release.

pub mod docs;
mod generated;
mod layout;
mod parsers;
mod release;
