//! Drives the real binary, in real shells and real pseudo-terminals.

mod ci_service;
pub mod forge;
mod gitea;
mod github;
pub mod http;
pub mod model;
mod ntfy;
mod ports;
mod sandbox;
mod skipping;
mod ssh;
mod terminal;

pub use ci_service::Pipeline;
pub use gitea::Gitea;
pub use github::{GitHub, Stage};
pub use ntfy::Ntfy;
pub use ports::free_port;
pub use sandbox::{Done, Sandbox};
pub use skipping::{installed, skipped};
pub use ssh::SshServer;
pub use terminal::Terminal;

use std::time::{Duration, Instant};
use std::{env, thread};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Starts or resumes the script of [`Sandbox::with_script`].
pub const RESUME: &str = "ask run --name n --resume bash s.sh";

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const ENTER: &str = "\r";
pub const ESC: &str = "\x1b";
pub const TAB: &str = "\t";
pub const BACKTAB: &str = "\x1b[Z";
pub const BACKSPACE: &str = "\x7f";
pub const CTRL_A: &str = "\x01";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const CTRL_L: &str = "\x0c";
pub const CTRL_O: &str = "\x0f";
pub const CTRL_U: &str = "\x15";
pub const CTRL_Z: &str = "\x1a";

/// A guard against hangs, not a measure of speed.
pub fn patience() -> Duration {
    Duration::from_secs(rounds(60, 1200) as u64)
}

pub fn paste(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~")
}

/// Returns [`RESUME`] with further flags of `ask run`.
pub fn resume_with(flags: &str) -> String {
    RESUME.replace("--resume", &format!("--resume {flags}"))
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Waits for something that no screen shows.
#[track_caller]
pub fn until(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < patience(), "never happened: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// How many rounds a seeded test makes: `ASK_TEST_LONG=1` asks for the long form.
pub fn rounds(quick: usize, long: usize) -> usize {
    if env::var_os("ASK_TEST_LONG").is_some() { long } else { quick }
}

/// `ASK_TEST_SEED` tries other cases.
pub fn seed() -> u64 {
    env::var("ASK_TEST_SEED").map_or(1, |seed| seed.parse().expect("ASK_TEST_SEED is a number"))
}

/// Runs a command as a user who has no rights and is not in `/etc/passwd`.
pub const AS_STRANGER: &str = "setpriv --reuid 54321 --regid 54321 --clear-groups";

/// Says whether a command that needs privileges or a tool works here. If not, the test is skipped.
pub fn is_possible(command: &str) -> bool {
    Sandbox::new().done(command).code == 0 || skipped(&format!("`{command}` does not work here"))
}

pub fn can_trace() -> bool {
    is_possible("strace -o /dev/null true")
}

/// macOS has bash 3.2, whose `read`, for one, has no `-i` and takes only whole seconds.
pub fn has_bash_4() -> bool {
    is_possible("((BASH_VERSINFO >= 4))")
}

/// Says whether `ask` can look at other processes. It cannot on macOS, or under `.ci/without-proc`.
pub fn has_proc() -> bool {
    std::path::Path::new("/proc/self").exists()
}
