//! The arguments of the commands that ask. As with getopt, a flag's value may begin with `-`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint, value_parser};

use super::{duration, filled, filled_bytes, text};
use crate::formats::list::Field;

const EVERY_KIND: &str = "For every kind of question";

#[derive(Args, Default)]
#[command(next_help_heading = EVERY_KIND)]
pub struct Common {
    /// Take the default after D (30, 500ms, 2m, 1h)
    #[arg(short, long, value_name = "D", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Name it, for ASK_ANSWER_<NAME> and ask answer
    #[arg(long, value_name = "NAME", value_parser = filled())]
    pub id: Option<String>,
    /// Lines to show under the question
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text())]
    pub detail: Option<String>,
    /// The same from a file or a pipe; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "detail", value_hint = ValueHint::FilePath)]
    pub detail_file: Option<PathBuf>,
    /// What the hint calls Esc, such as Back; Esc then leaves no line behind
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = filled())]
    pub cancel_label: Option<String>,
    #[command(flatten)]
    pub keys: KeyFlags,
    /// Log the answer, but never replay it
    #[arg(long)]
    pub no_cache: bool,
    /// Ask again if the saved answer is older than D
    #[arg(long, value_name = "D", value_parser = duration)]
    pub max_age: Option<Duration>,
    /// Take the answer from this JSON file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub answers: Option<PathBuf>,
    /// Take the answer from the next line of stdin
    #[arg(long)]
    pub stdin: bool,
    /// Do not prompt
    #[arg(long)]
    pub headless: bool,
    /// When headless, wait for ask answer
    #[arg(long)]
    pub wait: bool,
    #[command(flatten)]
    pub approvers: ApproverFlags,
    /// Take the prompt down, with exit 5, when this process ends
    #[arg(long = "while", value_name = "PID", value_parser = value_parser!(i32).range(1..))]
    pub watched_pid: Option<i32>,
    /// Print one line of JSON, whatever the outcome
    #[arg(long)]
    pub json: bool,
    /// Print no notes on stderr
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args, Default)]
pub struct ApproverFlags {
    /// Take a yes only on the pull request in ASK_FORGE, and from these people
    #[arg(long, value_name = "A,B")]
    pub approvers: Option<String>,
    /// The same, from this many different people
    #[arg(long, value_name = "N")]
    pub approvals: Option<String>,
    /// The same, from anybody but this person
    #[arg(long, value_name = "NAME")]
    pub not_by: Vec<String>,
}

#[derive(Args, Default)]
pub struct KeyFlags {
    /// Replay only while TEXT is the same; it is neither shown nor stored
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub key: Vec<OsString>,
    /// Replay only while this file or folder has the same content
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub key_file: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Asking {
    /// What to ask; put -- before a leading dash
    #[arg(value_parser = filled())]
    pub question: String,
    #[command(flatten)]
    pub presets: Presets,
}

#[derive(Args)]
pub struct Presets {
    /// Taken headless, on timeout and on a bare Enter
    #[arg(short, long, value_name = "V", allow_hyphen_values = true)]
    pub default: Vec<OsString>,
    /// What the prompt starts with; only a person can take it
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    pub initial: Vec<OsString>,
}

#[derive(Args, Default, PartialEq)]
pub struct ConfirmFlags {
    /// After a no, ask what should be done differently, and print it
    #[arg(long)]
    pub feedback: bool,
    /// A yes needs TEXT typed exactly
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = filled())]
    pub phrase: Option<String>,
    /// The text of the Yes button
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = filled())]
    pub yes_label: Option<String>,
    /// The text of the No button
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = filled())]
    pub no_label: Option<String>,
}

#[derive(Args, Default, PartialEq)]
pub struct SelectFlags {
    /// The choices; for select, else the lines of stdin
    #[arg(value_name = "CHOICE", allow_negative_numbers = true)]
    pub choices: Vec<OsString>,
    /// Checkboxes: print one value a line; --default repeats
    #[arg(short, long)]
    pub multi: bool,
    /// Show this choice first, and mark it; it is not a default
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    pub recommended: Vec<OsString>,
    /// Let the person write a custom answer
    #[arg(long)]
    pub other: bool,
    /// Print the position, from 1, instead of the value
    #[arg(long, conflicts_with = "other")]
    pub index: bool,
    /// Show what CMD prints for the current choice; {} is its value, {N} its N-th word or column
    #[arg(long, value_name = "CMD")]
    pub preview: Option<String>,
    /// Start the filter with TEXT
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub query: Option<String>,
    /// If there is only one choice, take it without asking
    #[arg(long)]
    pub if_one: bool,
    /// Show N rows of choices [default: half of the terminal]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub height: Option<u16>,
    #[command(flatten)]
    pub list: ListFlags,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "For reading the choices")]
pub struct ListFlags {
    /// Read each choice as: value S label S description
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub separator: Option<OsString>,
    /// Read stdin as CSV or TSV with a header row
    #[arg(long, conflicts_with_all = ["separator", "null", "choices"])]
    pub table: bool,
    /// What separates the table's cells, if that cannot be detected
    #[arg(long, value_name = "C", requires = "table", value_parser = parse_delimiter)]
    pub delimiter: Option<u8>,
    /// The value is the column named F, or else the F-th word or column; 9- is the rest of the line from the 9th
    #[arg(long, value_name = "F", conflicts_with = "separator", value_parser = Field::parse)]
    pub field: Option<Field>,
    /// The first N lines are a heading
    #[arg(long, value_name = "N")]
    pub header_lines: Option<usize>,
    /// Leave colour codes out of the value
    #[arg(long)]
    pub ansi: bool,
    /// Separate choices and answers by NUL
    #[arg(short = 'z', long)]
    pub null: bool,
}

fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        br"\t" | b"tab" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character, such as ; or \\t"),
    }
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    /// The fewest choices under --multi, or the lowest --integer
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub min: Option<i64>,
    /// The most choices under --multi, or the highest --integer
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub max: Option<i64>,
}

#[derive(Args, Default, PartialEq)]
pub struct RuleFlags {
    /// Reject empty text
    #[arg(long)]
    pub required: bool,
    /// Reject text that REGEX does not match whole
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub pattern: Option<String>,
    /// Reject text on which CMD, reading it from stdin, fails
    #[arg(long, value_name = "CMD")]
    pub check: Option<String>,
    /// What to say when text is rejected
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text())]
    pub error: Option<String>,
}

#[derive(Args, Default, PartialEq)]
pub struct InputFlags {
    /// A hint, which is never the answer
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = text())]
    pub placeholder: Option<String>,
    /// Mask the text, and never store it
    #[arg(long, conflicts_with_all = ["editor", "path"])]
    pub secret: bool,
    /// Have the secret typed twice
    #[arg(long, requires = "secret", conflicts_with = "multiline")]
    pub twice: bool,
    /// Enter adds a line, Ctrl-D submits
    #[arg(long, conflicts_with = "editor")]
    pub multiline: bool,
    /// Enter opens $VISUAL or $EDITOR
    #[arg(long)]
    pub editor: bool,
    /// Tab completes file names, and ~ is expanded
    #[arg(long)]
    pub path: bool,
    /// Only take a whole number
    #[arg(long, conflicts_with_all = ["multiline", "editor", "path"])]
    pub integer: bool,
}

#[derive(Args)]
pub struct ConfirmArgs {
    #[command(flatten)]
    pub asking: Asking,
    #[command(flatten)]
    pub flags: ConfirmFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct SelectArgs {
    /// What to ask; it may be left out if the list is piped
    #[arg(value_parser = filled())]
    pub question: Option<String>,
    #[command(flatten)]
    pub presets: Presets,
    #[command(flatten)]
    pub bounds: Bounds,
    #[command(flatten)]
    pub flags: SelectFlags,
    #[command(flatten, next_help_heading = "For a custom answer")]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct InputArgs {
    /// What to ask; put -- before a leading dash
    #[arg(value_parser = filled())]
    pub question: Option<String>,
    #[command(flatten)]
    pub presets: Presets,
    #[command(flatten)]
    pub flags: InputFlags,
    #[command(flatten)]
    pub bounds: Bounds,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct AutoArgs {
    #[command(flatten)]
    pub asking: Asking,
    #[command(flatten, next_help_heading = "For a confirm")]
    pub confirm: ConfirmFlags,
    #[command(flatten, next_help_heading = "For a select")]
    pub select: SelectFlags,
    #[command(flatten, next_help_heading = "For an input")]
    pub input: InputFlags,
    #[command(flatten)]
    pub bounds: Bounds,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct FileArgs {
    /// What to ask; a folder that is given alone is FOLDER
    #[arg(value_parser = filled_bytes(), value_hint = ValueHint::DirPath)]
    pub question: Option<OsString>,
    #[command(flatten)]
    pub presets: Presets,
    /// The folder to start in [default: the working folder]
    #[arg(value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub start: Option<PathBuf>,
    /// Pick a folder instead of a file
    #[arg(long)]
    pub folder: bool,
    /// Show names that begin with a dot
    #[arg(long)]
    pub hidden: bool,
    /// Only files whose name matches PATTERN; it may be repeated
    #[arg(long, value_name = "PATTERN", conflicts_with = "folder")]
    pub glob: Vec<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct GateArgs {
    #[command(flatten)]
    pub asking: Asking,
    /// What to start on yes, with the data on its stdin
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
    #[command(flatten)]
    pub flags: ConfirmFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct FormArgs {
    /// The questions as JSON; - is stdin
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// Print ask_ID='value' lines that are safe to eval
    #[arg(long, conflicts_with = "json")]
    pub shell: bool,
    /// Ask nothing, and print an answers file that describes each question
    #[arg(long, conflicts_with_all = ["json", "shell"])]
    pub template: bool,
    /// Reject an answer to the question ID on which CMD, reading it from stdin, fails
    #[arg(long, value_name = "ID=CMD")]
    pub check: Vec<String>,
    #[command(flatten)]
    pub common: Common,
}
