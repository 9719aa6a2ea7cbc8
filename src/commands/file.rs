//! `ask file`.

use crate::cli::questions::FileArgs;
use crate::environment;
use crate::error::{Context, Error, Exit, Result};
use crate::invocation::flags::initial_text;
use crate::invocation::single::{Format, ask};
use crate::question::{Input, Kind, KindName, PathKind, PathRule, Rules};
use crate::text::{Bytes, quoted};

pub fn run(FileArgs { asking, start, folder, hidden, glob, common }: FileArgs) -> Result<Exit> {
    let initial = initial_text(&asking);
    ask(KindName::File, asking, &common, Format::default(), |_| {
        if let Some(start) = &start {
            start.join(".").metadata().or_invalid(format_args!("browse {}", start.display()))?;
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
