//! The arguments of the commands that make runs and look at them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint, value_parser};

use super::questions::{ApproverFlags, KeyFlags};
use super::{duration, filled, text};
use crate::text::units;

#[derive(Args)]
pub struct RunArgs {
    /// The run's name [default: from the folder and command]
    #[arg(long, value_parser = filled())]
    pub name: Option<String>,
    /// Resume the newest run of that name if it is unfinished
    #[arg(long, group = "start")]
    pub resume: bool,
    /// Resume it, finished or not
    #[arg(long, group = "start")]
    pub replay: bool,
    /// Start a new run
    #[arg(long, group = "start")]
    pub fresh: bool,
    /// Start a new run, and offer the last run's answers
    #[arg(long, group = "start")]
    pub again: bool,
    /// Resume the run with this name or id, even if it is not the newest
    #[arg(long, value_name = "RUN", group = "start", conflicts_with = "name", value_parser = filled())]
    pub from: Option<String>,
    /// Take answers from this JSON file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub answers: Option<PathBuf>,
    /// Take over the script's whiptail, dialog, gum and read
    #[arg(long)]
    pub adopt: bool,
    /// With --adopt: if nobody is there, press Enter at each question but a secret
    #[arg(long, requires = "adopt")]
    pub defaults: bool,
    /// Say yes at every confirm and gate without --phrase
    #[arg(long)]
    pub yes: bool,
    #[command(flatten)]
    pub approvers: ApproverFlags,
    /// Decide for every finished step that is out of date
    #[arg(long, value_name = "WHAT")]
    pub outdated: Option<Outdated>,
    /// Mark the step of this name, which has failed or was interrupted, as done by hand, and resume
    #[arg(long, value_name = "STEP", conflicts_with_all = ["fresh", "again"], value_parser = filled())]
    pub skip: Vec<String>,
    /// Do not count a change of this variable. The host is HOSTNAME, and the starting folder is PWD
    #[arg(long, value_name = "NAME", value_parser = filled())]
    pub ignore_variable: Vec<String>,
    /// Do not count the lines of output in which this regular expression is found
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, value_parser = filled())]
    pub ignore_output: Vec<String>,
    /// Hand the streams on untouched. Only a yes that has a --key is then replayed
    #[arg(long)]
    pub no_capture: bool,
    /// Do not prompt
    #[arg(long)]
    pub headless: bool,
    /// Print no notes of its own on stderr
    #[arg(short, long)]
    pub quiet: bool,
    /// The script or command, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Outdated {
    Again,
    Skip,
}

#[derive(Args)]
pub struct StepArgs {
    /// What the history and a spinner call it
    #[arg(value_parser = filled())]
    pub name: String,
    /// The command and its arguments
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
    /// On a resume, skip it and print its saved stdout
    #[arg(long)]
    pub once: bool,
    #[command(flatten)]
    pub keys: KeyFlags,
    /// Ask this before the command runs. A no is exit 1
    #[arg(long, value_name = "QUESTION", value_parser = filled())]
    pub confirm: Option<String>,
    /// Repeat it until it succeeds or is stopped
    #[arg(long)]
    pub retry: bool,
    /// Wait this long between tries
    #[arg(long, value_name = "D", default_value = "1s", value_parser = duration)]
    pub delay: Duration,
    /// After N failed steps in a row, ask whether to continue
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(1..))]
    pub max_failures: u64,
    /// Read all of stdin first, and give every try the same data
    #[arg(long)]
    pub stdin: bool,
    /// Keep no output
    #[arg(long)]
    pub no_record: bool,
    /// The pipe through which the code of ask init describes a shell function
    #[arg(long, hide = true, value_name = "PIPE")]
    pub shell_function: Option<PathBuf>,
    /// Print no notes on stderr
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Args)]
pub struct ListArgs {
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct WhichRun {
    /// A run's name or id [default: the current run, else the newest]
    #[arg(value_parser = filled())]
    pub run: Option<String>,
}

#[derive(Args)]
pub struct LogArgs {
    #[command(flatten)]
    pub which: WhichRun,
    /// Add each attempt, how each answer was given, and the detail that was shown
    #[arg(long)]
    pub full: bool,
    #[command(flatten)]
    pub list: ListArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub which: WhichRun,
    /// Describe each question in a comment, and add those without an answer as null
    #[arg(long)]
    pub template: bool,
    /// Print an adopted script's answers even if another program was answered by hand
    #[arg(long)]
    pub partial: bool,
    /// Accepted for symmetry: an export is always JSON
    #[arg(long, hide = true)]
    pub json: bool,
}

#[derive(Args)]
pub struct InspectArgs {
    #[command(flatten)]
    pub which: WhichRun,
    /// The last step of this name [default: the last step]
    #[arg(long, value_name = "NAME", value_parser = text())]
    pub step: Option<String>,
    /// Any file instead
    #[arg(long, value_name = "F", conflicts_with_all = ["run", "step"], value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// Print the whole original to stdout
    #[arg(long)]
    pub full: bool,
}

#[derive(Args)]
pub struct ForgetArgs {
    #[command(flatten)]
    pub which: WhichRun,
    /// The question with this id
    #[arg(long, group = "what", value_parser = text())]
    pub id: Option<String>,
    /// The question with this text
    #[arg(long, value_name = "TEXT", group = "what", allow_hyphen_values = true, value_parser = text())]
    pub question: Option<String>,
    /// The --once step of this name
    #[arg(long, value_name = "NAME", group = "what", value_parser = text())]
    pub step: Option<String>,
    /// Delete the whole run from disk
    #[arg(long, group = "what", requires = "run")]
    pub all: bool,
}

#[derive(Args)]
pub struct PruneArgs {
    /// Delete the runs that have not been used for this long
    #[arg(long, value_name = "D", value_parser = units::parse_age)]
    pub older_than: Duration,
}

#[derive(Args)]
pub struct AnswerArgs {
    /// The question's ticket or id, as ask pending lists them [default: each open question]
    #[arg(value_name = "TICKET|ID", value_parser = filled())]
    pub ticket: Option<String>,
    /// The answer; several for checkboxes. Without one, the prompt is shown
    #[arg(value_name = "VALUE", allow_negative_numbers = true)]
    pub values: Vec<OsString>,
    /// With a no: what should be done differently
    #[arg(long, value_name = "TEXT", requires = "values", allow_hyphen_values = true)]
    pub feedback: Option<String>,
    /// Record NAME as who has answered
    #[arg(long, value_name = "NAME", value_parser = filled())]
    pub by: Option<String>,
}

#[derive(Args)]
pub struct InboxArgs {
    /// An ntfy topic, such as https://ntfy.example.org/deploys [default: this machine's questions]
    #[arg(value_hint = ValueHint::Url)]
    pub url: Option<String>,
    /// End when every question is answered or skipped
    #[arg(long)]
    pub once: bool,
    /// Record NAME as who has answered
    #[arg(long, value_name = "NAME", value_parser = filled())]
    pub by: Option<String>,
}
