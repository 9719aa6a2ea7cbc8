//! Messages from `ask` itself, which go to stderr unless they are redirected.

use std::fs::File;
use std::os::fd::AsFd;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::mailbox::Message;
use super::streams::{self, Stream};
use super::terminal_id::TerminalId;
use super::uncounted::Uncounted;
use super::{ffi, mailbox, secrets, watchers};
use crate::environment::{self, Switch};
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
    mailbox::send(name, &Message::Lines(lines.into()))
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
    let message = secrets::known().mask_message(message.as_ref());
    write(&format!("ask: {}\n", text::visible(text::without_colour(message.as_bytes()))));
}

/// Like [`warn`], for a fault that comes again with every try. It tells of ten different ones at most.
pub fn warn_once(message: String) {
    static GIVEN: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    if given.len() < 10 && !given.contains(&message) {
        warn(&message);
        given.push(message);
    }
}

/// Writes one line under `ASK_DEBUG`. The message is only built if it is wanted.
pub fn debug(message: impl FnOnce() -> String) {
    if Switch::Debug.is_on().unwrap_or(false) {
        warn(format!("debug: {}", message()));
    }
}

pub fn report(error: &Error) {
    write(&lines_of(error));
}

pub fn lines_of(error: &Error) -> String {
    secrets::known().mask_message(&format!("ask: {error}\n"))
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
        Destination::Stream(stream) => {
            // Inside a run or a step, a terminal is a pseudo-terminal that leads to the real one.
            let is_terminal = ffi::owns_terminal(stream.as_fd())
                || stream.is_terminal() && watchers::of(*stream).is_some();
            if !(is_terminal && send_to_open_prompt(lines)) && has_room(stream) {
                // There is nowhere left to report a broken stderr, and it must not cost the answer.
                let _ = Uncounted::varying(*stream, time_left()).write(lines.as_bytes());
            }
        }
        Destination::Terminal => {
            let Ok(tty) = File::options().write(true).open("/dev/tty") else { return };
            watchers::flush();
            if !(ffi::owns_terminal(tty.as_fd()) && send_to_open_prompt(lines)) && has_room(&tty) {
                let _ = streams::write_all(tty, lines.as_bytes());
            }
        }
    }
}

/// Returns how long a message may wait for its reader.
fn time_left() -> Option<Duration> {
    const SHORTEST_WAIT: Duration = Duration::from_millis(200);
    DEADLINE.get().map(|end| end.saturating_duration_since(Instant::now()).max(SHORTEST_WAIT))
}

fn has_room(stream: impl AsFd) -> bool {
    time_left().is_none_or(|time| streams::wait_writable(stream, Some(time)))
}

/// Hands lines to the prompt that is on the screen, which prints them above itself. Under
/// `xargs -P` they would otherwise be written into that prompt. Says whether a prompt took them.
pub fn send_to_open_prompt(lines: impl AsRef<[u8]>) -> bool {
    send_to_terminal_holder(&Message::Lines(lines.as_ref().into()))
}

/// Sends a message to the process that holds this terminal, and says whether there is one.
pub fn send_to_terminal_holder(message: &Message) -> bool {
    terminal_mailbox().is_some_and(|name| mailbox::send(&name, message))
}

fn terminal_mailbox() -> Option<String> {
    Some(TerminalId::of(File::open("/dev/tty").ok()?.as_fd()).to_string())
}
