//! There is a file or a folder for each subcommand. It turns arguments into calls of the lower
//! modules, and their results into output and an exit code.

pub mod agents;
pub mod answer;
pub mod askpass;
pub mod auto;
pub mod confirm;
pub mod export;
pub mod file;
pub mod forget;
pub mod form;
pub mod gate;
pub mod inbox;
pub mod init;
pub mod input;
pub mod inspect;
pub mod log;
pub mod note;
pub mod pending;
pub mod progress;
pub mod prune;
pub mod run;
pub mod runs;
pub mod select;
pub mod step;
pub mod timeline;
pub mod toast;
pub mod view;
