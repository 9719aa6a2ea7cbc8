//! gum, as of version 2.

mod flags;
mod lists;
mod printing;

use self::flags::Flags;
use super::{Host, Outcome, Spin, question_text, reject};
use crate::error::{Error, Exit, Result};
use crate::question::{
    Confirm, Input, InputMode, Kind, PathKind, PathRule, Question, RawAnswer, Reply, Rules,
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
    let flags = match &*command {
        "-v" | "--version" => return streams::print_listing(VERSION).map(|()| Exit::SUCCESS),
        "-h" | "--help" => return streams::print_listing(HELP).map(|()| Exit::SUCCESS),
        "completion" | "man" | "version-check" => {
            return Err(
                Error::invalid(format!("gum {command} needs the real gum")).hint("install it")
            );
        }
        _ => match Flags::parse(&command, rest)? {
            Ok(flags) if flags.is_on("help") => {
                return streams::print_listing(HELP).map(|()| Exit::SUCCESS);
            }
            Ok(flags) => flags,
            Err(message) => return reject_call(&message),
        },
    };
    match &*command {
        "choose" | "filter" => lists::choose(&flags, host),
        "table" => lists::table(&flags, host),
        "confirm" => confirm(&flags, host),
        "input" | "write" => input(&flags, host),
        "file" => file(&flags, host),
        "spin" => spin(&flags, host),
        "pager" => {
            operand_or_stdin(&flags, host).and_then(|text| host.view(text)).map(|()| Exit::SUCCESS)
        }
        _ => printing::print(&flags, host),
    }
}

fn reject_call(message: &str) -> Result<Exit> {
    reject(&format!("gum: error: {message}"), USAGE_ERROR)
}

fn operand_or_stdin(flags: &Flags, host: &mut dyn Host) -> Result<String> {
    let operands: Vec<_> = flags.operands.iter().map(Bytes::lossy).collect();
    Ok(if operands.is_empty() {
        decode::to_shown_text(&host.read_stdin()?)
    } else {
        operands.join("\n")
    })
}

/// Returns the header, else the prompt, else the placeholder, else what gum would show.
fn text_of(flags: &Flags, usual: &str) -> String {
    let given =
        ["header", "prompt", "placeholder"].into_iter().filter_map(|name| flags.value(name));
    given.map(|text| question_text(&text)).find(|text| !text.is_empty()).unwrap_or(usual.to_owned())
}

/// Asks the question, and prints what `format` makes of the answer, followed by a line end.
fn ask_and_print(
    question: Question,
    flags: &Flags,
    host: &mut dyn Host,
    format: impl FnOnce(Reply) -> Vec<u8>,
) -> Result<Exit> {
    match host.ask(question, flags.timeout())? {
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

fn confirm(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    let text =
        flags.operands.first().map(|text| question_text(text)).filter(|text| !text.is_empty());
    let label =
        |name| flags.value(name).map(|text| question_text(&text)).filter(|text| !text.is_empty());
    let initial = flags.switch("default").unwrap_or(true);
    let confirm = Confirm {
        initial: Some(initial),
        yes_label: label("affirmative"),
        no_label: label("negative"),
        ..Confirm::default()
    };
    let mut question =
        Question::new(text.unwrap_or("Are you sure?".to_owned()), Kind::Confirm(confirm.clone()));
    // With a timeout, the script has declared what happens if nobody answers.
    question.default = flags.timeout().map(|_| RawAnswer::One(units::yes_or_no(initial).into()));
    let text = question.text.clone();
    let yes =
        matches!(host.ask(question, flags.timeout())?, Outcome::Answered(reply) if reply.is_yes());
    if flags.is_on("show-output") {
        host.print_result(format!("{text} {}\n", confirm.label(yes)).as_bytes())?;
    }
    Ok(if yes { Exit::SUCCESS } else { Exit::NO })
}

fn input(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    let (mode, usual) = match flags.command {
        "write" => (InputMode::Multiline, "Write something..."),
        _ if flags.is_on("password") => (InputMode::Secret, "Type something..."),
        _ => (InputMode::Line, "Type something..."),
    };
    let mut initial = flags.value("value").map(|text| text.lossy().into_owned());
    if initial.as_ref().is_none_or(String::is_empty) && !host.is_stdin_inherited() {
        let piped = flags.without_unwanted_colour(&host.read_stdin()?);
        initial = Some(decode::to_shown_text(piped.trim_ascii()))
            .filter(|text| !text.is_empty())
            .or(initial);
    }
    let text = text_of(flags, usual);
    let placeholder =
        flags.value("placeholder").map(|it| question_text(&it)).filter(|it| *it != text);
    let rules = Rules {
        max_length: flags.number("char-limit").filter(|&most| most > 0),
        ..Rules::default()
    };
    let kind = Kind::Input(Input { mode, placeholder, initial, rules, ..Input::default() });
    ask_and_print(Question::new(text, kind), flags, host, only_text)
}

fn file(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    let kind = match (flags.switch("file").unwrap_or(true), flags.is_on("directory")) {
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
        &flags.operands.first().cloned().or_else(|| flags.value("path")).unwrap_or(".".into()),
    );
    let rules = Rules {
        path: Some(PathRule { start, kind, allows_hidden: flags.is_on("all"), globs: Vec::new() }),
        ..Rules::default()
    };
    let question = Question::new(
        text_of(flags, "Choose a file:"),
        Kind::Input(Input { rules, ..Input::default() }),
    );
    ask_and_print(question, flags, host, |reply| absolute(&only_text(reply)).0)
}

fn spin(flags: &Flags, host: &mut dyn Host) -> Result<Exit> {
    if flags.operands.is_empty() {
        return reject_call("expected \"<command> ...\"");
    }
    let title = flags.value("title").map_or("Loading...".to_owned(), |title| question_text(&title));
    let shows_output =
        ["show-output", "show-stdout", "show-stderr"].into_iter().any(|name| flags.is_on(name));
    Ok(host
        .spin(Spin { title, command: &flags.operands, shows_output, timeout: flags.timeout() })?
        .unwrap_or(TIMED_OUT))
}
