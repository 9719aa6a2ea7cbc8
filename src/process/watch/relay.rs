//! Passes output on after its watcher has ended. A child of the command may live on and hold the
//! stream, and it would die of SIGPIPE once nobody reads that.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::Exit;
use crate::system::streams::{self, Stream};
use crate::system::{ffi, files, processes};

/// The first argument with which `ask` starts itself to call [`run`].
pub const CALLBACK: &str = "__relay";

pub(super) fn start(
    source: &OwnedFd,
    destination: Stream,
    late_output_marker: Option<&Path>,
) -> io::Result<()> {
    let _ = ffi::set_packet_mode(source.as_fd(), false);
    let spawn = |relay: &mut Command| {
        relay.stdin(source.try_clone()?).stdout(destination.to_file()?).stderr(Stdio::null());
        relay.current_dir("/").process_group(0).spawn().map(drop)
    };
    let own = processes::own_executable().map(Command::new);
    if own.is_some_and(|mut ask| spawn(ask.arg(CALLBACK).args(late_output_marker)).is_ok()) {
        return Ok(());
    }
    // `cat` cannot tell whether more output comes, so assume that it does.
    let _ = late_output_marker.map(files::open_or_create);
    spawn(&mut Command::new("cat")).or_else(|_| spawn(&mut Command::new("/bin/cat")))
}

/// Copies stdin to stdout until either ends. The marker file is created before the first byte.
pub fn run(mut late_output_marker: Option<&Path>) -> Exit {
    let _ = Stream::Stdin.to_file().and_then(|stdin| {
        streams::for_each_block(stdin, |block| {
            let _ = late_output_marker.take().map(files::open_or_create);
            Stream::Stdout.write(block)
        })
    });
    Exit::SUCCESS
}
