//! Decides what a step's command gets as stdin. A pipe cannot be read again by a second try, and a
//! step that is skipped would leave it unread.

use std::process::Stdio;

use super::Step;
use crate::digest::Digest;
use crate::error::{Context, Error, Result};
use crate::process::input::Spool;
use crate::system::notes;
use crate::system::streams::{Stream, StreamKind};
use crate::system::wait_limits::WaitLimits;
use crate::text::quoted;

pub enum StepInput {
    Inherited,
    /// A file, which is rewound to this position for each try.
    Rewound(u64),
    Null,
    Spooled(Spool),
}

impl StepInput {
    pub fn prepare(step: &Step) -> Result<Self> {
        let name = quoted(step.name);
        Ok(match Stream::Stdin.kind() {
            _ if step.spool_stdin => Self::Spooled(Spool::from_stdin(WaitLimits::default())?),
            // Outside a run, a `--once` step is never skipped.
            _ if !(step.once && step.attempt.is_some()) && step.retry.is_none() => Self::Inherited,
            StreamKind::File => Self::Rewound(Stream::Stdin.position().or_failed("read stdin")?),
            StreamKind::Pipe(pipe)
                if step.attempt.is_some_and(|attempt| attempt.token.stdin.pipe == Some(pipe)) =>
            {
                if Stream::Stdin.has_unread_data() {
                    notes::note(format!(
                        "step {name} gets /dev/null, not the data that waits on stdin; --stdin hands it on"
                    ));
                }
                Self::Null
            }
            // `make -j` gives such a pipe to all jobs but one.
            StreamKind::Pipe(_) if Stream::Stdin.is_exhausted() => Self::Null,
            StreamKind::Pipe(_) => {
                return Err(Error::invalid(format!(
                    "stdin of step {name} is a pipe or a here-document, which cannot be read twice"
                ))
                .hint("add </dev/null if the command needs no input")
                .hint("or add --stdin to give every try the same data; but under `curl | sh` the pipe holds the script itself, and --stdin would swallow it"));
            }
            StreamKind::Terminal | StreamKind::Null | StreamKind::Other => Self::Inherited,
        })
    }

    pub fn digest(&self) -> Option<Digest> {
        if let Self::Spooled(spool) = self { Some(spool.digest) } else { None }
    }

    pub fn for_try(&self) -> Result<Stdio> {
        Ok(match self {
            Self::Inherited => Stdio::inherit(),
            Self::Rewound(start) => {
                Stream::Stdin.seek(*start).or_failed("rewind stdin").map(|()| Stdio::inherit())?
            }
            Self::Null => Stdio::null(),
            Self::Spooled(spool) => spool.reopen()?.into(),
        })
    }
}
