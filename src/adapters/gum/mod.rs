//! gum, as of version 2.

mod call;
mod flags;
mod lists;
mod printing;
mod table;

use self::call::{Call, Refusal};
use self::flags::Command;
use super::printed::has_words;
use super::{Host, Outcome, Spin, Stdin, question_text, reject};
use crate::error::{Error, Exit, Failure, Result};
use crate::question::{
    Adopted, Confirm, Input, InputMode, Kind, PathKind, PathRule, Question, RawAnswer, Reply, Rules,
};
use crate::system::files::path_from_bytes;
use crate::system::streams;
use crate::text::{Bytes, decode, units};

const USAGE_ERROR: u8 = 80;
const TIMED_OUT: Exit = Exit::Code(124);
const VERSION: &str = "gum version v2.0.0 (ask standing in)\n";
const HELP: &str = "This is ask, standing in for gum. It has the commands choose, filter, confirm, input, write, file,
table, spin, pager, style, format, join and log, with gum's flags.
";

pub fn run(arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
    let Some((command, rest)) = arguments.split_first() else {
        return reject_call("expected a command");
    };
    let command = command.lossy();
    if ["style", "format", "join", "log", "completion", "man", "version-check"].contains(&&*command)
    {
        host.pass_to_real_tool()?;
    }
    let call = match &*command {
        "-v" | "--version" => return streams::print_listing(VERSION).map(|()| Exit::SUCCESS),
        "-h" | "--help" => return streams::print_listing(HELP).map(|()| Exit::SUCCESS),
        "completion" | "man" | "version-check" => {
            return Err(
                Error::invalid(format!("gum {command} needs the real gum")).hint("install it")
            );
        }
        _ => match Call::parse(&command, rest) {
            Ok(call) => call,
            Err(Refusal::Rejected(message)) => return reject_call(&message),
            Err(Refusal::UnknownFlag(flag)) => {
                let cause = format!("gum {command} has the flag {flag}, which ask does not know");
                return Err(Error::invalid(cause).hint(
                    "it might change the result, so remove it, or run the script without ask",
                ));
            }
        },
    };
    match call.command() {
        _ if call.is_on(flags::HELP) => streams::print_listing(HELP).map(|()| Exit::SUCCESS),
        Command::Choose => lists::choose(&call, host),
        Command::Filter => lists::filter(&call, host),
        Command::Table => table::run(&call, host),
        Command::Confirm => confirm(&call, host),
        Command::Input | Command::Write => input(&call, host),
        Command::File => file(&call, host),
        Command::Spin => spin(&call, host),
        Command::Pager => pager(&call, host),
        Command::Log => printing::log(&call),
        Command::Style | Command::Format | Command::Join => printing::print(&call, host),
    }
}

fn reject_call(message: &str) -> Result<Exit> {
    reject(&format!("gum: error: {message}"), USAGE_ERROR)
}

fn operand_or_stdin(call: &Call, host: &mut dyn Host) -> Result<String> {
    let operands: Vec<_> = call.operands.iter().map(Bytes::lossy).collect();
    Ok(if operands.is_empty() {
        decode::to_shown_text(&host.read_stdin()?)
    } else {
        operands.join("\n")
    })
}

/// Makes a question whose text is the header, else the prompt, else the placeholder, else what gum
/// would show.
fn question(call: &Call, usual_text: &str, kind: Kind, host: &mut dyn Host) -> Question {
    let given = [flags::HEADER, flags::PROMPT, flags::PLACEHOLDER].map(|flag| call.get(flag));
    with_text(given.iter().flatten(), usual_text, kind, host)
}

/// Without a text of its own, a question is about what the script has just printed.
fn with_text<'a>(
    given: impl Iterator<Item = &'a Bytes>,
    usual_text: &str,
    kind: Kind,
    host: &mut dyn Host,
) -> Question {
    let text = given.map(|text| question_text(text)).find(|text| !text.is_empty());
    let message = match &text {
        Some(text) if has_words(text) => String::new(),
        _ => host.printed(false).last_words(),
    };
    let adopted = Some(Adopted { message, ..Adopted::default() });
    Question { adopted, ..Question::new(text.unwrap_or(usual_text.to_owned()), kind) }
}

/// Asks the question, and prints what `format` makes of the answer, followed by a line end.
fn ask_and_print(
    question: Question,
    call: &Call,
    host: &mut dyn Host,
    format: impl FnOnce(Reply) -> Vec<u8>,
) -> Result<Exit> {
    match host.ask(question, call.timeout())? {
        Outcome::Answered(reply) => {
            host.print_result(&[format(reply), vec![b'\n']].concat()).map(|()| Exit::SUCCESS)
        }
        Outcome::Cancelled => Ok(Exit::NO),
        Outcome::TimedOut => Ok(TIMED_OUT),
    }
}

fn only_text(reply: Reply) -> Vec<u8> {
    reply.value.texts().first().map(|text| text.to_vec()).unwrap_or_default()
}

fn confirm(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let stdin = host.look_at_stdin(call.timeout());
    if matches!(stdin, Stdin::Line | Stdin::Redirected)
        && let Some(line) = host.read_line()?
    {
        let is_yes = matches!(&line[..], b"y" | b"yes");
        if !(is_yes && host.has_approvers()?) {
            host.note_piped_answer();
            return Ok(if is_yes { Exit::SUCCESS } else { Exit::NO });
        }
    }
    let label =
        |flag| call.get(flag).map(|text: Bytes| question_text(&text)).filter(|it| !it.is_empty());
    let initial = call.get(flags::DEFAULT).unwrap_or(true);
    let confirm = Confirm {
        initial: Some(initial),
        yes_label: label(flags::AFFIRMATIVE),
        no_label: label(flags::NEGATIVE),
        ..Confirm::default()
    };
    let mut question =
        with_text(call.operands.iter(), "Are you sure?", Kind::Confirm(confirm.clone()), host);
    let after = host.printed(false).lines_before(None);
    question.adopted.get_or_insert_default().after = after;
    // With a timeout, the script has declared what happens if nobody answers.
    question.default = call.timeout().map(|_| RawAnswer::One(units::yes_or_no(initial).into()));
    let text = question.text.clone();
    let yes =
        matches!(host.ask(question, call.timeout())?, Outcome::Answered(reply) if reply.is_yes());
    if call.is_on(flags::SHOW_ANSWER) {
        host.print_result(format!("{text} {}\n", confirm.label(yes)).as_bytes())?;
    }
    Ok(if yes { Exit::SUCCESS } else { Exit::NO })
}

fn input(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let (mode, usual_text, value) = match call.command() {
        Command::Write => (InputMode::Multiline, "Write something...", flags::VALUE),
        _ if call.is_on(flags::PASSWORD) => {
            (InputMode::Secret, "Type something...", flags::INPUT_VALUE)
        }
        _ => (InputMode::Line, "Type something...", flags::INPUT_VALUE),
    };
    let mut initial = call.get(value).map(|text| text.lossy().into_owned());
    if initial.as_ref().is_none_or(String::is_empty) && !host.is_stdin_inherited() {
        let piped = call.without_unwanted_colour(&host.read_stdin()?);
        initial = Some(decode::to_shown_text(piped.trim_ascii()))
            .filter(|text| !text.is_empty())
            .or(initial);
    }
    let placeholder = call.get(flags::PLACEHOLDER).map(|it| question_text(&it));
    let max_length = call.get(flags::CHAR_LIMIT).filter(|&most| most > 0);
    let rules = Rules { max_length, ..Rules::default() };
    let kind = Kind::Input(Input { mode, placeholder, initial, rules, ..Input::default() });
    let mut question = question(call, usual_text, kind, host);
    if let Kind::Input(input) = &mut question.kind {
        input.placeholder.take_if(|placeholder| *placeholder == question.text);
    }
    ask_and_print(question, call, host, only_text)
}

fn file(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let kind = match (call.get(flags::FILES).unwrap_or(true), call.is_on(flags::DIRECTORIES)) {
        (true, true) => PathKind::Any,
        (true, false) => PathKind::File,
        (false, true) => PathKind::Folder,
        (false, false) => return reject("at least one of --file and --directory must be set", 1),
    };
    let absolute = |path: &[u8]| {
        std::path::absolute(path_from_bytes(path)).map_or(path.into(), |path| {
            Bytes::from(path.components().collect::<std::path::PathBuf>().into_os_string())
        })
    };
    let start = absolute(
        &call.operands.first().cloned().or_else(|| call.get(flags::PATH)).unwrap_or(".".into()),
    );
    let rules = Rules {
        path: Some(PathRule {
            start,
            home: std::env::home_dir().map(|home| home.into_os_string().into()),
            kind,
            allows_hidden: call.is_on(flags::ALL),
            globs: Vec::new(),
        }),
        ..Rules::default()
    };
    let question =
        question(call, "Choose a file:", Kind::Input(Input { rules, ..Input::default() }), host);
    ask_and_print(question, call, host, |reply| absolute(&only_text(reply)).0)
}

fn spin(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    if call.operands.is_empty() {
        return reject_call("expected \"<command> ...\"");
    }
    let title =
        call.get(flags::TITLE).map_or("Loading...".to_owned(), |title| question_text(&title));
    let shows_output = [flags::SHOW_OUTPUT, flags::SHOW_STDOUT, flags::SHOW_STDERR]
        .into_iter()
        .any(|it| call.is_on(it));
    Ok(host
        .spin(Spin { title, command: &call.operands, shows_output, timeout: call.timeout() })?
        .unwrap_or(TIMED_OUT))
}

fn pager(call: &Call, host: &mut dyn Host) -> Result<Exit> {
    let text = operand_or_stdin(call, host)?;
    if text.trim().is_empty() {
        return reject("provide some content to display", 1);
    }
    match host.view(text, call.timeout()) {
        Err(error) if error.failure == Failure::Timeout => Ok(TIMED_OUT),
        shown => shown.map(|()| Exit::SUCCESS),
    }
}
