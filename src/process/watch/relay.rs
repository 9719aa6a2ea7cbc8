//! Passes output on after its watcher has ended or died. A program may live on and hold the stream,
//! and it would die of SIGPIPE once nobody reads that.

use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use crate::error::Exit;
use crate::process::command_line::SHELL;
use crate::system::streams::{self, Stream};
use crate::system::{ffi, files, processes};

/// The first argument with which `ask` starts itself to call [`run`].
pub const CALLBACK: &str = "__relay";

/// On a full disk, a program may write this much in vain, so that it can finish its work. One that writes
/// without end, as `yes` does, then finds its stream closed.
pub(super) const MOST_LOST: usize = 256 << 20;

/// A child that stands by until its watcher lets it take over, or dies. Dropping this ends it.
pub(super) struct Relay {
    child: Option<Child>,
    /// The child takes over when this is closed.
    _lifeline: PipeWriter,
}

impl Relay {
    pub fn stand_by(
        source: &OwnedFd,
        destination: Stream,
        late_output_marker: Option<&Path>,
    ) -> io::Result<Self> {
        let (for_child, _lifeline) = io::pipe()?;
        let spawn = |relay: &mut Command| {
            relay.stdin(source.try_clone()?).stdout(destination.to_file()?);
            relay.stderr(for_child.try_clone()?).current_dir("/").process_group(0).spawn()
        };
        // It has another name, so that it survives `pkill -f ask`.
        let mut own = Command::new(processes::own_executable().unwrap_or_default());
        own.arg0("output-relay").arg(CALLBACK).args(late_output_marker);
        let child = spawn(&mut own).or_else(|_| {
            // The binary has been deleted. `cat` cannot tell whether more output comes, so assume that.
            let _ = late_output_marker.map(files::open_or_create);
            let _ = ffi::set_packet_mode(source.as_fd(), false);
            spawn(Command::new(SHELL).args(["-c", "read -r _ <&2; exec cat"]))
        })?;
        Ok(Self { child: Some(child), _lifeline })
    }

    pub fn take_over(mut self) {
        self.child = None;
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let _ = self.child.as_mut().map(|child| child.kill().and_then(|()| child.wait()));
    }
}

/// Says whether a write has failed because the other end has gone, and not as on a full disk.
pub(super) fn has_reader_gone(destination: Stream, error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset};
    let is_hang_up = error.raw_os_error() == Some(libc::EIO) && !destination.is_captured();
    is_hang_up || matches!(error.kind(), BrokenPipe | ConnectionReset)
}

/// Waits for the end of stderr, which is the lifeline, and then copies stdin to stdout until either
/// ends. The marker file is created before the first byte.
pub fn run(mut late_output_marker: Option<&Path>) -> Exit {
    let _ = streams::read(Stream::Stderr, &mut [0]);
    let _ = ffi::set_packet_mode(Stream::Stdin.as_fd(), false);
    let mut lost = 0;
    let _ = Stream::Stdin.to_file().and_then(|stdin| {
        streams::for_each_block(stdin, |block| {
            let _ = late_output_marker.take().map(files::open_or_create);
            Stream::Stdout.write(block).or_else(|error| {
                lost += block.len();
                if lost > MOST_LOST || has_reader_gone(Stream::Stdout, &error) {
                    Err(error)
                } else {
                    Ok(())
                }
            })
        })
    });
    Exit::SUCCESS
}
