//! The services through which somebody on another machine can answer. Each has a folder, and all
//! share one HTTP client. Each has a `front_end`, through which `resolve` puts questions to it.

pub mod forge;
mod hosts;
pub mod http;
pub mod ntfy;

use crate::resolve::Services;

pub const SERVICES: Services = Services {
    live: |options, has_person| ntfy::NtfyFrontEnd::start(options, has_person),
    lasting: |options, has_person| forge::ForgeFrontEnd::start(options, has_person),
};
