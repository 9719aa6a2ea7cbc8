//! A shell's `read`. The functions in `read.bash` and `read.sh` call this with a [`Reason`] and `read`'s own arguments.

mod arguments;

use std::time::Duration;

use self::arguments::Call;
use super::printed::{Printed, has_words};
use super::{Host, Outcome, Stdin};
use crate::error::{Error, Exit, Result};
use crate::question::{Adopted, END_OF_LIST, Input, InputMode, Kind, Question};
use crate::text::Bytes;

/// The first argument with which the function starts `ask`.
pub const CALLBACK: &str = "__read";
/// With this one, it has its stdin counted as text that the script has printed.
pub const PRINTED_CALLBACK: &str = "__printed";
pub const TERMINAL_CODE: &str = include_str!("terminal.bash");
pub const SHELL_CODE: &str = include_str!("read.bash");
pub const POSIX_SHELL_CODE: &str = include_str!("read.sh");

/// The function takes the text from this descriptor.
pub const RESULT_DESCRIPTOR: i32 = 253;
/// dash has no descriptors above 9, and says so with this argument.
const RESULT_ON_9: &[u8] = b"--result-on-9";

/// These tell the function to call the builtin: for something that is no question, for a line that
/// was piped into the script, and for a single key.
const NO_QUESTION: Exit = Exit::Code(3);
const PIPED_LINE: Exit = Exit::Code(4);
const SINGLE_KEY: Exit = Exit::Code(5);
const TIMED_OUT: Exit = Exit::Code(142);

/// A `read` that has no prompt and waits less than this only looks for keys that were typed ahead.
const SHORTEST_QUESTION: Duration = Duration::from_secs(1);

/// Why the function calls.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    First,
    /// The same call has taken the previous piped line, and the script looks at its status.
    Loop,
    /// The same call has asked the previous question, and got a line of a list.
    List,
    AfterInterrupt,
    /// The builtin has read a single key, and that was Esc.
    Escape,
}

pub fn run(arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
    let [reason, arguments @ ..] = arguments else { return Ok(NO_QUESTION) };
    let reason = match &reason[..] {
        b"inherited" => {
            return Ok(if host.is_stdin_inherited() { Exit::SUCCESS } else { Exit::NO });
        }
        b"loop" => Reason::Loop,
        b"list" => Reason::List,
        b"interrupted" => Reason::AfterInterrupt,
        b"escape" => Reason::Escape,
        _ => Reason::First,
    };
    let arguments = match arguments {
        [flag, rest @ ..] if **flag == *RESULT_ON_9 && host.send_result_to(9) => rest,
        _ => arguments,
    };
    let Some(call) = Call::parse(arguments) else { return Ok(NO_QUESTION) };
    let has_prompt = has_words(&call.prompt);
    let is_poll = !has_prompt && call.timeout.is_some_and(|time| time < SHORTEST_QUESTION);
    match host.look_at_stdin(call.timeout) {
        _ if reason == Reason::Escape => Err(Error::cancelled()),
        Stdin::Redirected => Ok(NO_QUESTION),
        Stdin::Line => {
            host.note_piped_answer();
            Ok(PIPED_LINE)
        }
        // `while read` ends with its input. Any other `read` still has a question to be answered.
        Stdin::End if reason == Reason::Loop => Ok(NO_QUESTION),
        Stdin::Terminal if is_poll && host.has_person() => Ok(NO_QUESTION),
        _ if is_poll => Ok(TIMED_OUT),
        // The script draws a menu or a password field itself, and needs every key as it is.
        Stdin::Terminal if call.takes_hidden_keys() && !has_prompt && host.has_person() => {
            Ok(SINGLE_KEY)
        }
        Stdin::Terminal | Stdin::End | Stdin::Silent => ask(&call, reason, host),
    }
}

fn ask(call: &Call, reason: Reason, host: &mut dyn Host) -> Result<Exit> {
    let printed = host.printed(reason == Reason::AfterInterrupt);
    let text = match &*call.prompt {
        "" => printed_question(&printed, reason, host),
        prompt => prompt.to_owned(),
    };
    let is_secret = call.is_silent || host.is_echo_off();
    let input = Input {
        mode: match (is_secret, call.takes_line_end() && call.length != Some(1)) {
            (true, true) => InputMode::SecretMultiline,
            (true, false) => InputMode::Secret,
            (false, true) => InputMode::Multiline,
            (false, false) => InputMode::Line,
        },
        initial: call.initial.clone(),
        key_reading: call.key_reading(),
        continues_list: reason == Reason::List,
        printed_items: if is_secret { Default::default() } else { printed.items_for(&text) },
        ..Input::default()
    };
    let message = if has_words(&text) { String::new() } else { printed.last_words() };
    let after = printed.lines_before(call.prompt.is_empty().then_some(&text));
    let adopted = Adopted { message, after, is_read: true, ..Adopted::default() };
    let question =
        Question { adopted: Some(adopted.clone()), ..Question::new(&text, Kind::Input(input)) };
    match host.ask(question, call.timeout)? {
        Outcome::Answered(reply) => {
            let typed = as_typed(reply.written().map_or(&[], |it| it), &text, call);
            let way: &[u8] = if typed == END_OF_LIST.as_bytes() {
                return Ok(Exit::NO);
            } else if is_secret || call.takes_line_end() {
                b"pipe:"
            } else if call.prompt.is_empty() && !adopted.is_decision(&reply.value) {
                b"item:"
            } else {
                b"line:"
            };
            // `$(…)` would drop the line ends at the end of the text, so a dot follows them.
            host.print_result(&[way, typed, b"."].concat()).map(|()| Exit::SUCCESS)
        }
        // Few scripts look at the status of `read`, so they would take Esc for Enter.
        Outcome::Cancelled => Err(Error::cancelled()),
        Outcome::TimedOut => Ok(TIMED_OUT),
    }
}

/// Returns the line that the script has just printed. Where stdout and stderr are apart, the answers
/// file may know which of their last lines a terminal has shown last.
fn printed_question(printed: &Printed, reason: Reason, host: &dyn Host) -> String {
    // A spinner hides what its command prints, and its title says what is waited for.
    if let Some(title) = host.spinner_title() {
        return title;
    }
    let candidates = || printed.ends.iter().filter_map(|end| Some((end, end.lines.last()?)));
    let known = candidates().find(|(end, line)| end.new_lines > 0 && host.has_entry_for(line));
    let Some((end, line)) = known.or(candidates().next()) else { return "?".to_owned() };
    if end.is_unfinished && reason != Reason::AfterInterrupt {
        host.erase_line(line);
    }
    line.clone()
}

/// Spells the `true` or `false` of an answers file as the prompt does. A script that only looks for
/// `n` would take `false` for a yes.
fn as_typed<'a>(answer: &'a [u8], prompt: &str, call: &Call) -> &'a [u8] {
    let prompt = prompt.to_lowercase();
    let wants_word = prompt.contains("yes/no");
    let wants_letter = prompt.contains("y/n") || prompt.contains("n/y") || call.length == Some(1);
    match answer {
        b"" if call.takes_line_end() && call.length == Some(1) => b"\n",
        b"true" if wants_word => b"yes",
        b"false" if wants_word => b"no",
        b"true" if wants_letter => b"y",
        b"false" if wants_letter => b"n",
        _ => answer,
    }
}
