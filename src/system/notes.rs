//! Messages from `ask` itself, which go to stderr unless they are redirected.

use std::fs::File;
use std::os::fd::AsFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::streams::{self, Stream};
use super::terminal_id::TerminalId;
use super::{ffi, mailbox};
use crate::environment;
use crate::environment::{StepMailboxes, Switch};
use crate::error::Error;
use crate::style::Line;
use crate::text;

static IS_QUIET: AtomicBool = AtomicBool::new(false);
static DEADLINE: OnceLock<Instant> = OnceLock::new();

static DESTINATION: OnceLock<Destination> = OnceLock::new();

pub enum Destination {
    Stream(Stream),
    /// `/dev/tty`, or nowhere if that cannot be opened.
    Terminal,
    /// The stderr of `ask run`, through the mailbox of this name.
    Run(String),
}

/// Sends all notes elsewhere than to stderr. Only the first call has an effect.
pub fn redirect(destination: Destination) {
    let _ = DESTINATION.set(destination);
}

/// Sends notes straight to the terminal if a spinner would hide them.
pub fn bypass_spinner() {
    if environment::is_behind_spinner() && Stream::Stderr.is_terminal() {
        redirect(Destination::Terminal);
    }
}

fn destination() -> &'static Destination {
    DESTINATION.get().unwrap_or(&Destination::Stream(Stream::Stderr))
}

/// Says whether `ask run` has taken the lines.
pub fn send_to_run(name: &str, lines: &str) -> bool {
    let mut pieces = lines.as_bytes().chunks(mailbox::LONGEST_MESSAGE - 1);
    pieces.all(|piece| mailbox::send_patiently(name, &[&[mailbox::LINES], piece].concat()))
}

/// Applies `--quiet`.
pub fn set_quiet(is_quiet: bool) {
    IS_QUIET.fetch_or(is_quiet, Relaxed);
}

pub fn is_quiet() -> bool {
    IS_QUIET.load(Relaxed)
}

/// Keeps a stderr that nobody reads from holding a message, and so the process, past this moment.
pub fn limit_to(deadline: Instant) {
    let _ = DEADLINE.set(deadline);
}

/// Writes one line, unless `--quiet` is given.
pub fn note(message: impl AsRef<str>) {
    if !is_quiet() {
        warn(message);
    }
}

/// Writes one line, even under `--quiet`.
pub fn warn(message: impl AsRef<str>) {
    write(&format!("ask: {}\n", text::visible(text::without_colour(message.as_ref().as_bytes()))));
}

/// Writes one line under `ASK_DEBUG`. The message is only built if it is wanted.
pub fn debug(message: impl FnOnce() -> String) {
    if Switch::Debug.is_on().unwrap_or(false) {
        warn(format!("debug: {}", message()));
    }
}

pub fn report(error: &Error) {
    write(&format!("ask: {error}\n"));
}

pub fn goes_to_terminal() -> bool {
    match destination() {
        Destination::Stream(stream) => stream.is_terminal(),
        Destination::Terminal => true,
        Destination::Run(_) => false,
    }
}

/// Says whether stderr is a terminal that takes escape codes.
pub fn is_styled() -> bool {
    goes_to_terminal() && !environment::is_plain().unwrap_or(true)
}

/// Says whether notes are shown in colour.
pub fn has_colour() -> bool {
    is_styled() && environment::allows_colour()
}

/// Writes lines, with their styles if stderr can show those.
pub fn write_styled(lines: impl IntoIterator<Item = Line>) {
    let has_colour = has_colour();
    let render = |line: Line| if has_colour { line } else { line.without_styles() }.render() + "\n";
    write(&lines.into_iter().map(render).collect::<String>());
}

/// Writes whole lines that are already safe to show.
pub fn write(lines: &str) {
    match destination() {
        Destination::Run(name) => _ = send_to_run(name, lines),
        Destination::Stream(stream) => write_to(stream, lines),
        Destination::Terminal => File::options()
            .write(true)
            .open("/dev/tty")
            .into_iter()
            .for_each(|tty| write_to(tty, lines)),
    }
}

fn write_to(stream: impl AsFd, lines: &str) {
    const SHORTEST_WAIT: Duration = Duration::from_millis(200);
    if send_to_open_prompt(&stream, lines) {
        return;
    }
    // Another process's spinner may be to the right of the cursor.
    let erase = if is_styled() { "\x1b[K" } else { "" };
    let timeout = DEADLINE
        .get()
        .map(|deadline| deadline.saturating_duration_since(Instant::now()).max(SHORTEST_WAIT));
    if timeout.is_none() || streams::wait_writable(&stream, timeout) {
        // There is nowhere left to report a broken stderr, and it must not cost the answer.
        let _ = streams::write_all(stream, [erase, lines].concat().as_bytes());
    }
}

/// Hands lines to the prompt that is on the screen, which prints them above itself. Under
/// `xargs -P` they would otherwise be written into that prompt. Says whether a prompt took them.
fn send_to_open_prompt(stream: impl AsFd, lines: &str) -> bool {
    // Inside a step, stderr is a pseudo-terminal whose output is passed on to the real one.
    let is_inside_step = || goes_to_terminal() && StepMailboxes::Output.list().next().is_some();
    let message = [&[mailbox::LINES], lines.as_bytes()].concat();
    message.len() <= mailbox::LONGEST_MESSAGE
        && (ffi::owns_terminal(stream.as_fd()) || is_inside_step())
        && send_to_terminal_holder(&message)
}

/// Sends a message to the process that holds this terminal, and says whether there is one.
pub fn send_to_terminal_holder(message: &[u8]) -> bool {
    File::open("/dev/tty")
        .is_ok_and(|tty| mailbox::send(&TerminalId::of(tty.as_fd()).to_string(), message))
}
