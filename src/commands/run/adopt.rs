//! `ask run --adopt`: makes a script find `ask` under the names of the tools that it was written for.

use std::process::Command;

use tempfile::TempDir;

use crate::adapters::{Tool, read};
use crate::environment;
use crate::error::{Context, Error, Result};
use crate::system::files;
use crate::text::shell_word;

const STARTUP_FILE: &str = "read.bash";

/// A private folder with the links and bash's startup file. Dropping this removes it.
pub struct Links(TempDir);

impl Links {
    pub fn create() -> Result<Self> {
        let parent = files::runtime_dir().ok_or_else(|| {
            Error::failed("there is no folder for the links of --adopt")
                .hint("set TMPDIR to a folder that you can write to")
        })?;
        let create = || {
            let (folder, ask) = (
                tempfile::Builder::new().prefix("adopt-").tempdir_in(parent)?,
                std::env::current_exe()?,
            );
            Tool::PROGRAMS
                .iter()
                .try_for_each(|tool| files::create_link(&ask, &folder.path().join(tool.name())))?;
            let mut code = format!(
                "__ask_program={}\n{}",
                shell_word(&ask.to_string_lossy()),
                read::SHELL_CODE
            );
            if let Some(earlier) = environment::bash_startup_file() {
                code += &format!(
                    "if [[ -r {0} ]]; then . {0}; fi\n",
                    shell_word(&earlier.to_string_lossy())
                );
            }
            files::replace_content(&folder.path().join(STARTUP_FILE), code.as_bytes())
                .map(|()| Self(folder))
        };
        create().or_failed("make the links of --adopt")
    }

    pub fn hand_down(&self, command: &mut Command) {
        let folders = [self.0.path().to_owned()].into_iter().chain(environment::program_folders());
        command.envs(std::env::join_paths(folders).ok().map(|path| ("PATH", path)));
        command.env(environment::BASH_STARTUP, self.0.path().join(STARTUP_FILE));
    }
}
