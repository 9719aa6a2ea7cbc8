//! `ask view`.

use std::fs::File;
use std::path::Path;

use super::invocation::{self, Invocation};
use crate::error::{Context, Error, Exit, Result};
use crate::process::file_text::FileText;
use crate::prompt::Prompt;
use crate::style::Line;
use crate::system::streams::{self, Stream};
use crate::widgets::viewer::Viewer;

pub fn run(path: Option<&Path>) -> Result<Exit> {
    let (title, file) = match path.filter(|path| *path != "-") {
        Some(path) => (
            path.to_string_lossy(),
            File::open(path).or_invalid(format_args!("read {}", path.display()))?,
        ),
        None if Stream::Stdin.is_terminal() => {
            return Err(
                Error::invalid("there is nothing to view").hint("name a file, or pipe the text in")
            );
        }
        None => ("stdin".into(), Stream::Stdin.to_file().or_invalid("read stdin")?),
    };
    if file.metadata().is_ok_and(|found| found.is_dir()) {
        return Err(Error::invalid(format!("cannot read {title}: it is a folder"))
            .hint("name a file in it"));
    }
    show(&title, file)
}

/// Shows a file in the viewer if there is a person and a screen, and otherwise copies it to stdout.
pub fn show(title: &str, file: File) -> Result<Exit> {
    let theme = invocation::theme()?;
    let person = Invocation::read()?.headless()?.find_person();
    match person.ok().filter(|_| Stream::Stdout.is_terminal() && !theme.is_plain) {
        Some(tty) => {
            let mut viewer = Viewer::new(Line::plain(title), FileText::open(file)?);
            Prompt::full_screen(tty, theme)?.next_event(&mut viewer)?;
        }
        None => streams::print_all_of(file)?,
    }
    Ok(Exit::SUCCESS)
}
