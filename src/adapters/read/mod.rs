//! bash's `read -p`. A function in `read.bash` calls this with the calling script's path and line,
//! and then `read`'s own arguments.

use std::time::Duration;

use super::{Host, Outcome, question_text};
use crate::error::{Error, Exit, Result};
use crate::process::input;
use crate::question::{Input, InputMode, Kind, Pause, Question};
use crate::system::files::path_from_bytes;
use crate::system::wait_limits::WaitLimits;
use crate::text::Bytes;

/// The first argument with which the function starts `ask`.
pub const CALLBACK: &str = "__read";
pub const SHELL_CODE: &str = include_str!("read.bash");
/// This tells the function to call the builtin.
const USE_BUILTIN: Exit = Exit::Code(3);
const TIMED_OUT: Exit = Exit::Code(142);
/// A variable that is used within this many lines after the call holds its answer.
const NEARBY_LINES: usize = 10;

#[derive(Default)]
struct Call {
    prompt: String,
    initial: Option<String>,
    has_editing: bool,
    is_silent: bool,
    length: Option<usize>,
    timeout: Option<Duration>,
    names: Vec<String>,
}

pub fn run(arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
    let [script, line, arguments @ ..] = arguments else { return Ok(USE_BUILTIN) };
    let Some(call) = Call::parse(arguments) else { return Ok(USE_BUILTIN) };
    if !host.is_stdin_inherited() {
        return Ok(USE_BUILTIN);
    }
    let script = Some(path_from_bytes(script)).filter(|path| path.is_file());
    let source = script
        .and_then(|path| input::read_file(path, WaitLimits::default()).ok())
        .map(|bytes| Bytes(bytes).lossy().into_owned());
    let question = match call.keeps_answer(source.as_deref(), line.lossy().parse().unwrap_or(1)) {
        false => Question::pause(
            &call.prompt,
            if call.length.is_some() { Pause::UntilAnyKey } else { Pause::UntilEnter },
        ),
        true => {
            let mode = if call.is_silent { InputMode::Secret } else { InputMode::Line };
            let initial = if call.has_editing { call.initial.clone() } else { None };
            Question::new(
                &call.prompt,
                Kind::Input(Input { mode, initial, submits_at: call.length, ..Input::default() }),
            )
        }
    };
    let kind: &[u8] = if question.is_secret() { b"secret:" } else { b"text:" };
    // Few scripts look at the status of `read`, so they would take Esc for Enter.
    let goes_ahead_on_enter = question.is_pause() || call.defaults_to_yes();
    match host.ask(question, call.timeout)? {
        Outcome::Answered(reply) => {
            let text = call.as_typed(reply.written().map_or(&[], |text| text));
            host.print_result(&[kind, text].concat()).map(|()| Exit::SUCCESS)
        }
        Outcome::Cancelled if goes_ahead_on_enter => Err(Error::cancelled()),
        Outcome::Cancelled => Ok(Exit::NO),
        Outcome::TimedOut => Ok(TIMED_OUT),
    }
}

impl Call {
    /// Returns `None` for any `read` that is left to the builtin.
    fn parse(arguments: &[Bytes]) -> Option<Self> {
        let (mut call, mut has_prompt) = (Self::default(), false);
        let mut rest = arguments.iter().map(|it| it.lossy().into_owned()).peekable();
        while let Some(word) =
            rest.next_if(|word| word.len() > 1 && word.starts_with('-')).filter(|word| word != "--")
        {
            let mut letters = word[1..].chars();
            while let Some(letter) = letters.next() {
                let mut value = || {
                    Some(letters.by_ref().collect::<String>())
                        .filter(|it| !it.is_empty())
                        .or_else(|| rest.next())
                };
                match letter {
                    'r' => {}
                    'e' | 'E' => call.has_editing = true,
                    's' => call.is_silent = true,
                    'p' => {
                        (call.prompt, has_prompt) =
                            (question_text(value()?.replace(['\x01', '\x02'], "").as_bytes()), true)
                    }
                    'i' => call.initial = Some(value()?),
                    'n' => call.length = Some(value()?.parse().ok().filter(|&length| length > 0)?),
                    't' => {
                        call.timeout = Some(
                            Duration::try_from_secs_f64(value()?.parse().ok()?)
                                .ok()
                                .filter(|it| !it.is_zero())?,
                        )
                    }
                    'u' if value()? == "0" => {}
                    _ => return None,
                }
            }
        }
        call.names = rest.collect();
        if call.prompt.is_empty() {
            call.prompt = "?".to_owned();
        }
        has_prompt.then_some(call)
    }

    fn defaults_to_yes(&self) -> bool {
        ["Y/n", "Yes/no", "YES/no", "n/Y"].iter().any(|choices| self.prompt.contains(choices))
    }

    /// Turns the `true` or `false` of an answers file into what the prompt asks for. A script that
    /// only looks for `n` would take `false` for a yes.
    fn as_typed<'a>(&self, answer: &'a [u8]) -> &'a [u8] {
        let prompt = self.prompt.to_lowercase();
        let wants_word = prompt.contains("yes/no");
        let wants_letter =
            prompt.contains("y/n") || prompt.contains("n/y") || self.length == Some(1);
        match answer {
            b"true" if wants_word => b"yes",
            b"false" if wants_word => b"no",
            b"true" if wants_letter => b"y",
            b"false" if wants_letter => b"n",
            _ => answer,
        }
    }

    /// Says whether the script may use what is typed, as far as its text shows. When that is
    /// unclear, this returns true, because a pause passes unattended with an empty answer, which
    /// the script could take for a yes.
    fn keeps_answer(&self, source: Option<&str>, line: usize) -> bool {
        let prompt = self.prompt.to_lowercase();
        let says_any = |words: &[&str]| words.iter().any(|word| prompt.contains(word));
        let has_alternatives = says_any(&[
            "y/n",
            "yes/no",
            "enter for",
            "return for",
            "default",
            "empty",
            "to skip",
            "to keep",
            "to use",
            "to accept",
        ]);
        let asks_for_key = says_any(&["press", "hit "]) && says_any(&["key", "enter", "return"]);
        let only_waits = says_any(&["continue", "pause", "..."]) && !says_any(&["?", ":", "/"]);
        let is_used_in = |code: &str| match &self.names[..] {
            [] => code.contains("REPLY"),
            names => names.iter().any(|name| {
                let takes_bare_name = |line: &str| {
                    (line.contains("export ") || line.contains("((")) && line.contains(name)
                };
                code.contains(&format!("${name}"))
                    || code.contains(&format!("${{{name}"))
                    || code.lines().any(takes_bare_name)
            }),
        };
        match source {
            _ if !self.names.is_empty() && self.names.iter().all(|name| name == "_") => false,
            _ if has_alternatives => true,
            Some(source) if !is_used_in(source) => {
                !asks_for_key && (!self.names.is_empty() || !only_waits)
            }
            Some(source) if self.names.is_empty() => {
                let nearby: Vec<_> =
                    source.lines().skip(line.saturating_sub(1)).take(NEARBY_LINES).collect();
                // A later `read` sets REPLY anew, so what follows that is not about this one.
                let until_next_read = nearby.iter().enumerate().take_while(|(index, code)| {
                    *index == 0 || !code.trim_start().starts_with("read ")
                });
                !asks_for_key
                    || says_any(&[" or "])
                    || until_next_read.into_iter().any(|(_, code)| is_used_in(code))
            }
            Some(_) => true,
            None => !self.names.is_empty() || !asks_for_key || says_any(&[" or "]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keeps_answer(arguments: &[&str], source: &str) -> bool {
        Call::parse(&arguments.iter().map(|&it| it.into()).collect::<Vec<_>>())
            .unwrap()
            .keeps_answer(Some(source), 1)
    }

    #[test]
    fn a_pause_is_told_from_a_question_that_is_answered_in_reply() {
        assert!(!keeps_answer(
            &["-rsn1", "-p", "Press any key"],
            "read\nread -p Sure?\n[[ $REPLY ]]"
        ));
        assert!(!keeps_answer(&["-p", "Press Enter", "unused"], "read"));
        assert!(keeps_answer(&["-n1", "-pPress Enter to wipe"], "read\n[[ -z $REPLY ]] && wipe"));
        assert!(keeps_answer(&["-p", "Wipe? [Y/n]"], "read; check_elsewhere"));
        assert!(keeps_answer(&["-p", "Name", "name"], "read"));
        assert!(keeps_answer(&["-p", "Wipe the disk"], "read"));
        assert!(keeps_answer(&["-p", "Host (press Enter for localhost):", "HOST"], "read"));
        assert!(keeps_answer(&["-p", "Type it and press Enter", "PORT"], "read; export PORT"));
        assert!(!keeps_answer(&["-p", "Paused..."], "read"));
    }
}
