//! The services through which somebody on another machine can answer. Each has a folder, and all
//! share one HTTP client. `resolve::front_end` puts questions to them.

pub mod forge;
mod hosts;
pub mod http;
pub mod ntfy;
