//! `ask view`.

use std::fs::File;
use std::path::Path;

use crate::command_support::{self, Invocation};
use crate::error::{Context, Error, Exit, Result};
use crate::process::file_text::FileText;
use crate::prompt::Prompt;
use crate::style::Line;
use crate::system::streams::{self, Stream};
use crate::system::uncounted::Uncounted;
use crate::system::wait_limits::WaitLimits;
use crate::system::watchers;
use crate::text::long_text::BLOCK;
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
    show(&title, file, WaitLimits::default())
}

/// Shows a file in the viewer if there is a person and a screen, and otherwise copies it to stdout.
/// Either way, its text counts as printed.
pub fn show(title: &str, file: File, wait_limits: WaitLimits) -> Result<Exit> {
    let theme = command_support::theme()?;
    let person = Invocation::read()?.headless()?.find_person();
    command_support::wait_for_filters();
    match person.ok().filter(|_| Stream::Stdout.is_terminal() && !theme.is_plain) {
        Some(tty) => {
            let text = FileText::open(file)?;
            let mut viewer = Viewer::new(Line::plain(title), text.clone());
            let shown = Prompt::full_screen(tty, theme, wait_limits)?.next_event(&mut viewer);
            if !watchers::around().is_empty() {
                for start in (0..text.size()).step_by(BLOCK as usize) {
                    watchers::count(&text.read(start..start + BLOCK));
                }
            }
            shown?;
        }
        None => {
            let mut stdout = Uncounted::repeatable();
            streams::end_on_broken_pipe(streams::for_each_block(file, |block| {
                watchers::count(block);
                stdout.write(block)
            }))?;
        }
    }
    Ok(Exit::SUCCESS)
}
