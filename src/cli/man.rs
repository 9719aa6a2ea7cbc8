//! Man pages: clap's sections, and then those that every page has.

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::Cli;
use crate::error::{Context, Error, Result};
use crate::text::quoted;

/// Fixed, so that the pages in `man/` change only when their text does.
const DATE: &str = "2026-12-25";

const EXIT_STATUS: [(&str, &str); 10] = [
    ("0", "Answered; for confirm, yes."),
    ("1", "No. run, step and gate pass on their command's status."),
    ("2", "A wrong call, or a default, supplied answer or file that is not valid."),
    ("3", "Nobody to ask, and no default."),
    ("4", "Cancelled with Esc or Ctrl-D."),
    ("5", "The --while process ended first."),
    ("6", "The journal, the terminal or stdout could not be used."),
    ("124", "Time ran out, and there is no default."),
    ("125", "A step was told to stop after repeated failures."),
    ("126, 127", "The command could not be run, or was not found."),
];

const ENVIRONMENT: &[(&str, &str)] = &[
    ("ASK_ANSWER_<ID>", "The answer to the question with that id, in upper case."),
    ("ASK_ANSWERS", "A JSON file of answers."),
    ("ASK_YES", "1 says yes at every confirm and gate without --phrase."),
    ("ASK_HEADLESS", "1 never prompts; 0 prompts also in CI."),
    ("ASK_TIMEOUT", "The timeout of every question."),
    ("ASK_WAIT", "1 makes headless questions without a default wait for ask answer."),
    ("ASK_NOTIFY", "A shell command that is started when a question opens."),
    (
        "ASK_NTFY, ASK_NTFY_TOKEN",
        "An ntfy topic that waiting questions are published to, and its access token.",
    ),
    ("ASK_RESUME, ASK_REPLAY", "1 stands for --resume or --replay of ask run."),
    ("ASK_STATE_DIR", "Where runs are kept."),
    ("ASK_RUN", "Set by ask run for its command."),
    ("ASK_DEBUG", "1 explains on stderr why each question got its answer."),
    ("ASK_PLAIN", "1 asks line by line, with no escape codes, as TERM=dumb does."),
    (
        "CI, TF_BUILD, TEAMCITY_VERSION",
        "Anything but empty, 0 or false means that nobody is there.",
    ),
    ("ASK_THEME", "default, light, mono, or pairs such as accent=magenta:hint=244."),
    ("NO_COLOR", "Turns colours off."),
    ("VISUAL, EDITOR", "The editor of input --editor."),
    ("TMPDIR", "Where the data of a gate or step is spooled."),
];

const FILES: [(&str, &str); 3] = [
    ("~/.local/state/ask", "The runs, unless ASK_STATE_DIR or XDG_STATE_HOME is set."),
    ("~/Library/Application Support/ask", "The same on macOS."),
    ("/tmp/.ask-UID", "Locks and sockets of open prompts."),
];

/// The page of `ask`, or of one of its subcommands.
pub fn page(subcommand: Option<&str>) -> Result<Vec<u8>> {
    let mut ask = Cli::command().disable_help_subcommand(true);
    ask.build();
    let command = match subcommand {
        None => &ask,
        Some(name) => ask.find_subcommand(name).ok_or_else(|| {
            Error::invalid(format!("{} is no command", quoted(name)))
                .hint("ask --help lists the commands")
        })?,
    };
    let title = command.get_display_name().unwrap_or("ask").to_ascii_uppercase();
    let source = concat!("ask ", env!("CARGO_PKG_VERSION"));
    let man = Man::new(command.clone().after_help(None)).title(title).date(DATE).source(source);
    let mut page = Vec::new();
    man.manual("User Commands").render(&mut page).or_failed("write the man page")?;

    let mut roff = Roff::new();
    for (title, entries) in
        [("ENVIRONMENT", ENVIRONMENT), ("FILES", &FILES), ("EXIT STATUS", &EXIT_STATUS)]
    {
        roff.control("SH", [title]);
        for (name, meaning) in entries {
            roff.control("TP", []).text([bold(*name)]).text([roman(*meaning)]);
        }
    }
    roff.control("SH", ["EXAMPLES"]).control("nf", []);
    for example in
        command.get_after_help().map(ToString::to_string).unwrap_or_default().lines().skip(1)
    {
        roff.text([roman(example.trim())]);
    }
    roff.control("fi", []);
    if subcommand.is_some() {
        roff.control("SH", ["SEE ALSO"]).text([bold("ask"), roman("(1)")]);
    }
    Ok(tidy(&(String::from_utf8_lossy(&page).into_owned() + &roff.to_roff())).into_bytes())
}

/// What `mandoc -T lint` objects to in clap's output: trailing spaces, breaks next to a paragraph's
/// own, and source lines over 80 bytes.
fn tidy(page: &str) -> String {
    let lines: Vec<_> = page.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let (mut tidied, mut is_filled) = (String::new(), true);
    for (index, line) in lines.iter().enumerate() {
        is_filled = (is_filled || *line == ".fi") && *line != ".nf";
        if *line == ".br" && lines.get(index + 1).is_some_and(|next| next.starts_with('.')) {
            continue;
        }
        let mut rest = *line;
        // A tag must stay on its one line, and a continuation must not look like a request.
        while is_filled
            && rest.len() > 80
            && !rest.starts_with('.')
            && lines[index.saturating_sub(1)] != ".TP"
        {
            let spaces = rest.match_indices(' ').map(|(space, _)| space);
            let breaks: Vec<_> =
                spaces.filter(|&space| !rest[space + 1..].starts_with(['.', ' '])).collect();
            let Some(&space) = breaks.iter().rfind(|&&space| space < 80).or(breaks.first()) else {
                break;
            };
            tidied.extend([rest[..space].trim_end(), "\n"]);
            rest = &rest[space + 1..];
        }
        tidied.extend([rest, "\n"]);
    }
    tidied
}
