//! `ask file`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::cli::mistakes;
use crate::cli::questions::{Asking, FileArgs};
use crate::command_support::flags::initial_text;
use crate::command_support::single::{Format, ask};
use crate::environment;
use crate::error::{Context, Error, Exit, Result};
use crate::question::{Input, Kind, KindName, PathKind, PathRule, Rules};
use crate::text::{Bytes, lossless, quoted};

/// A mistyped path must not become the question.
fn is_meant_as_folder(word: &OsStr) -> bool {
    let text = word.to_string_lossy();
    Path::new(word).is_dir() || text.contains('/') && !text.contains([' ', '?', ':'])
}

pub fn run(args: FileArgs) -> Result<Exit> {
    let FileArgs { question, presets, start, folder, hidden, glob, common } = args;
    let (question, start) = match (question, start) {
        (Some(only), None) if is_meant_as_folder(&only) => (None, Some(PathBuf::from(only))),
        both => both,
    };
    let question = match question {
        Some(text) => lossless(text.as_encoded_bytes()).into_owned(),
        None if folder => "Choose a folder".to_owned(),
        None => "Choose a file".to_owned(),
    };
    let asking = Asking { question, presets };
    let initial = initial_text(&asking);
    ask(KindName::File, asking, &common, Format::default(), |_| {
        if let Some(start) = &start {
            let found =
                start.join(".").metadata().or_invalid(format_args!("browse {}", start.display()));
            // In `ask file Which config?`, the folder is the rest of the question.
            found.map_err(|error| Error {
                hints: mistakes::in_this_call().map(|it| it.hints).unwrap_or_default(),
                ..error
            })?;
        }
        for pattern in &glob {
            fast_glob::validate(pattern).map_err(|reason| {
                Error::invalid(format!("--glob {} is not valid: {reason}", quoted(pattern)))
                    .hint("write a pattern such as '*.md' or '*.{png,jpg}'")
            })?;
        }
        let rule = PathRule {
            start: start.map(|start| Bytes::from(start.into_os_string())).unwrap_or_default(),
            home: environment::home().map(|home| home.as_os_str().as_encoded_bytes().into()),
            kind: if folder { PathKind::Folder } else { PathKind::File },
            allows_hidden: hidden,
            globs: glob,
        };
        Ok(Kind::Input(Input {
            initial: initial?,
            rules: Rules { path: Some(rule), ..Rules::default() },
            ..Input::default()
        }))
    })
}
