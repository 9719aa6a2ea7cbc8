//! The command line. The help, the man pages and the completions all come from these definitions.

mod advice;
mod command_word;
pub mod completion;
mod examples;
mod help;
pub mod init;
pub mod man;
pub mod messages;
pub mod mistakes;
mod parse;
mod parser_error;
pub mod questions;
pub mod runs;

pub use parse::{Call, kind_of_call, parse, wants_json};

use self::messages::{NoteArgs, ProgressArgs, ToastArgs};
use clap::{CommandFactory, Parser, Subcommand};

use self::questions::{AutoArgs, ConfirmArgs, FormArgs, GateArgs, InputArgs, SelectArgs};
use self::runs::{
    AnswerArgs, ExportArgs, ForgetArgs, InspectArgs, ListArgs, LogArgs, PruneArgs, RunArgs,
    StepArgs, WhichRun,
};

use crate::cli::questions::FileArgs;

/// The layout of every `--help`, which puts the examples before the flags.
const HELP: &str = "{about}{after-help}\n\n{usage-heading} {usage}\n\n{all-args}";

/// Ask a person a question from a shell script
#[derive(Parser)]
#[command(name = "ask", bin_name = "ask", version, help_template = HELP, after_help = examples::ASK, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Returns the definition with the flags of every subcommand, which are otherwise deferred.
    fn with_all_flags() -> clap::Command {
        let mut ask = Self::command();
        ask.build();
        ask
    }
}

// Deferred, so that a call builds the flags of its own subcommand only.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Ask yes or no; the exit code is the answer
    #[command(help_template = HELP, after_help = examples::CONFIRM)]
    Confirm(ConfirmArgs),
    /// Ask for one or several of a list of choices
    #[command(help_template = HELP, after_help = examples::SELECT)]
    Select(SelectArgs),
    /// Ask for text
    #[command(help_template = HELP, after_help = examples::INPUT)]
    Input(InputArgs),
    /// Ask, inferring the kind from the choices and the default
    #[command(help_template = HELP, after_help = examples::AUTO)]
    Auto(AutoArgs),
    /// Ask for a file or a folder, by browsing
    #[command(help_template = HELP, after_help = examples::FILE)]
    File(FileArgs),
    /// Show piped data, and start a command on it only on yes
    #[command(help_template = HELP, after_help = examples::GATE)]
    Gate(GateArgs),
    /// Ask several questions on one panel
    #[command(help_template = HELP, after_help = examples::FORM)]
    Form(FormArgs),
    /// Show a short message, above the prompt if one is open
    #[command(help_template = HELP, after_help = examples::TOAST)]
    Toast(ToastArgs),
    /// Show a message in a frame
    #[command(help_template = HELP, after_help = examples::NOTE)]
    Note(NoteArgs),
    /// Run a command as a step, with a spinner in place of its output
    #[command(help_template = HELP, after_help = examples::SPIN)]
    Spin(StepArgs),
    /// Show a progress bar for the lines of a pipeline
    #[command(help_template = HELP, after_help = examples::PROGRESS)]
    Progress(ProgressArgs),
    /// Scroll through a long text, and search it
    #[command(help_template = HELP, after_help = examples::VIEW)]
    View {
        /// The file to show [default: stdin]
        #[arg(value_hint = clap::ValueHint::FilePath)]
        file: Option<std::path::PathBuf>,
    },
    /// Run a script so that its answers are saved and it can resume
    #[command(help_template = HELP, after_help = examples::RUN)]
    Run(RunArgs),
    /// Run a command and keep its result, to skip or retry it
    #[command(help_template = HELP, after_help = examples::STEP)]
    Step(StepArgs),
    /// List the runs, newest first
    #[command(help_template = HELP, after_help = examples::RUNS)]
    Runs(ListArgs),
    /// Print a run's answers and steps, oldest first
    #[command(help_template = HELP, after_help = examples::LOG)]
    Log(LogArgs),
    /// Browse the same history as log, with a preview of each entry
    #[command(help_template = HELP, after_help = examples::TIMELINE)]
    Timeline(WhichRun),
    /// Read what one step has printed
    #[command(help_template = HELP, after_help = examples::INSPECT)]
    Inspect(InspectArgs),
    /// Print a run's answers as a file for --answers
    #[command(help_template = HELP, after_help = examples::EXPORT)]
    Export(ExportArgs),
    /// Have a question asked, or a step run, again
    #[command(help_template = HELP, after_help = examples::FORGET)]
    Forget(ForgetArgs),
    /// Delete old runs
    #[command(help_template = HELP, after_help = examples::PRUNE)]
    Prune(PruneArgs),
    /// List the open questions, without asking them
    #[command(help_template = HELP, after_help = examples::PENDING)]
    Pending(ListArgs),
    /// Answer an open question from any terminal
    #[command(help_template = HELP, after_help = examples::ANSWER)]
    Answer(AnswerArgs),
    /// Ask you each open question as it comes, from here or from ntfy
    #[command(help_template = HELP, after_help = examples::INBOX)]
    Inbox(runs::InboxArgs),
    /// Serve a coding agent tools that ask you, over MCP
    #[command(help_template = HELP, after_help = examples::MCP)]
    Mcp {
        /// After D, a call returns as pending, and its question stays open
        #[arg(short, long, value_name = "D", default_value = "50s", value_parser = duration)]
        timeout: std::time::Duration,
    },
    /// Ask you whether a coding agent may use a tool, as its hook
    #[command(help_template = HELP, after_help = examples::HOOK)]
    Hook {
        /// After D, give no permission
        #[arg(short, long, value_name = "D", default_value = "9m", value_parser = duration)]
        timeout: std::time::Duration,
    },
    /// Print code that lets a function be a step, or an agent's settings
    #[command(help_template = HELP, after_help = examples::INIT)]
    Init {
        /// The shell that runs the script, or the coding agent
        target: init::Target,
    },
    /// Print the completion script for a shell
    #[command(help_template = HELP, after_help = examples::COMPLETIONS)]
    Completions {
        #[arg(help = "The shell to complete in")]
        shell: completion::Shell,
    },
    /// Print a man page
    #[command(help_template = HELP, after_help = examples::MAN)]
    Man {
        /// The subcommand whose page to print
        command: Option<String>,
    },
}

fn duration(text: &str) -> Result<std::time::Duration, &'static str> {
    crate::text::units::parse_duration(text)
}

/// Parses text that may hold a file's name, whose bytes need not be UTF-8.
fn text() -> impl clap::builder::TypedValueParser<Value = String> {
    use clap::builder::{OsStringValueParser, TypedValueParser};
    OsStringValueParser::new()
        .map(|text| crate::text::lossless(text.as_encoded_bytes()).into_owned())
}

/// Parses text that must not be empty, which nearly always means a variable that was never set.
fn filled() -> impl clap::builder::TypedValueParser<Value = String> {
    use clap::builder::TypedValueParser;
    filled_bytes().map(|text| crate::text::lossless(text.as_encoded_bytes()).into_owned())
}

/// Like [`filled`], for text that may turn out to be a path.
fn filled_bytes() -> impl clap::builder::TypedValueParser<Value = std::ffi::OsString> {
    use clap::builder::{OsStringValueParser, TypedValueParser};
    OsStringValueParser::new().try_map(|text| {
        if text.to_string_lossy().trim().is_empty() { Err("it is empty") } else { Ok(text) }
    })
}
