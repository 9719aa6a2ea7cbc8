//! gum's commands and their flags.

use std::marker::PhantomData;
use std::time::Duration;

use crate::text::{Bytes, units};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Choose,
    Filter,
    Confirm,
    Input,
    Write,
    File,
    Table,
    Spin,
    Pager,
    Style,
    Format,
    Join,
    Log,
}

/// What a command takes.
pub struct Syntax {
    pub command: Command,
    pub name: &'static str,
    pub most_operands: usize,
    pub flags: &'static [Spec],
}

/// A flag whose value is a `T`.
pub struct Flag<T> {
    pub spec: Spec,
    value: PhantomData<T>,
}

#[derive(Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub letter: Option<u8>,
    pub variable: Variable,
    pub is_switch: bool,
    pub is_valid: fn(&[u8]) -> bool,
}

/// The environment variable that stands for a flag.
#[derive(Clone, Copy)]
pub enum Variable {
    None,
    /// `GUM_COMMAND_FLAG`.
    Usual,
    /// `GUM_COMMAND_` and this word.
    Ending(&'static str),
}

pub trait FlagValue: Sized {
    /// The flag takes no value, unless that follows a `=`.
    const IS_SWITCH: bool = false;

    fn parse(text: &[u8]) -> Option<Self>;
}

impl FlagValue for bool {
    const IS_SWITCH: bool = true;

    fn parse(text: &[u8]) -> Option<Self> {
        units::parse_bool(text)
    }
}

impl FlagValue for Bytes {
    fn parse(text: &[u8]) -> Option<Self> {
        Some(text.into())
    }
}

/// A negative number means the same as 0 wherever gum takes one.
impl FlagValue for usize {
    fn parse(text: &[u8]) -> Option<Self> {
        Some(str::from_utf8(text).ok()?.parse::<i64>().ok()?.try_into().unwrap_or(0))
    }
}

impl FlagValue for Duration {
    fn parse(text: &[u8]) -> Option<Self> {
        units::parse_duration(str::from_utf8(text).ok()?).ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
    Fatal,
    None,
}

impl LogLevel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Debug => "DEBUG",
            Self::Info => "INFO",
            Self::Warn => "WARN",
            Self::Error => "ERROR",
            Self::Fatal => "FATAL",
            Self::None => "NONE",
        }
    }
}

impl FlagValue for LogLevel {
    fn parse(text: &[u8]) -> Option<Self> {
        let all = [Self::Debug, Self::Info, Self::Warn, Self::Error, Self::Fatal, Self::None];
        all.into_iter().find(|level| text.eq_ignore_ascii_case(level.name().as_bytes()))
    }
}

impl<T: FlagValue> Flag<T> {
    const fn new(name: &'static str, letter: Option<u8>, variable: Variable) -> Self {
        let is_valid = |text: &[u8]| T::parse(text).is_some();
        let spec = Spec { name, letter, variable, is_switch: T::IS_SWITCH, is_valid };
        Self { spec, value: PhantomData }
    }
}

const fn flag<T: FlagValue>(name: &'static str) -> Flag<T> {
    Flag::new(name, None, Variable::None)
}

const fn with_variable<T: FlagValue>(name: &'static str) -> Flag<T> {
    Flag::new(name, None, Variable::Usual)
}

const fn with_letter<T: FlagValue>(name: &'static str, letter: u8) -> Flag<T> {
    Flag::new(name, Some(letter), Variable::None)
}

/// Describes a flag that only changes the look, and so is ignored.
const fn look<T: FlagValue>(name: &'static str) -> Spec {
    flag::<T>(name).spec
}

pub const AFFIRMATIVE: Flag<Bytes> = flag("affirmative");
pub const ALL: Flag<bool> = Flag::new("all", Some(b'a'), Variable::Usual);
pub const CHAR_LIMIT: Flag<usize> = flag("char-limit");
pub const COLUMNS: Flag<Bytes> = with_letter("columns", b'c');
pub const DEFAULT: Flag<bool> = flag("default");
pub const DIRECTORIES: Flag<bool> = with_variable("directory");
pub const FILES: Flag<bool> = with_variable("file");
pub const FORMAT: Flag<bool> = with_letter("format", b'f');
pub const FUZZY: Flag<bool> = with_variable("fuzzy");
pub const HEADER: Flag<Bytes> = with_variable("header");
pub const HELP: Flag<bool> = with_letter("help", b'h');
pub const INPUT_DELIMITER: Flag<Bytes> = with_variable("input-delimiter");
pub const INPUT_VALUE: Flag<Bytes> = flag("value");
pub const LABEL_DELIMITER: Flag<Bytes> = with_variable("label-delimiter");
pub const LEVEL: Flag<LogLevel> = with_letter("level", b'l');
pub const LIMIT: Flag<usize> = flag("limit");
pub const LOG_FILE: Flag<Bytes> = with_letter("file", b'o');
pub const MIN_LEVEL: Flag<LogLevel> = Flag::new("min-level", None, Variable::Ending("level"));
pub const NEGATIVE: Flag<Bytes> = flag("negative");
pub const NO_LIMIT: Flag<bool> = flag("no-limit");
pub const ORDERED: Flag<bool> = with_variable("ordered");
pub const OUTPUT_DELIMITER: Flag<Bytes> = with_variable("output-delimiter");
pub const PASSWORD: Flag<bool> = flag("password");
pub const PATH: Flag<Bytes> = with_variable("path");
pub const PLACEHOLDER: Flag<Bytes> = with_variable("placeholder");
pub const PREFIX: Flag<Bytes> = flag("prefix");
pub const PRINT: Flag<bool> = with_letter("print", b'p');
pub const PROMPT: Flag<Bytes> = with_variable("prompt");
pub const RETURN_COLUMN: Flag<usize> = with_letter("return-column", b'r');
pub const SELECTED: Flag<Bytes> = with_variable("selected");
pub const SELECT_IF_ONE: Flag<bool> = flag("select-if-one");
pub const SEPARATOR: Flag<Bytes> = with_letter("separator", b's');
pub const SHOW_ANSWER: Flag<bool> = flag("show-output");
pub const SHOW_OUTPUT: Flag<bool> = with_variable("show-output");
pub const SHOW_STDERR: Flag<bool> = with_variable("show-stderr");
pub const SHOW_STDOUT: Flag<bool> = with_variable("show-stdout");
pub const STRICT: Flag<bool> = flag("strict");
pub const STRIP_ANSI: Flag<bool> = with_variable("strip-ansi");
pub const STRUCTURED: Flag<bool> = with_letter("structured", b's');
pub const TABLE_FILE: Flag<Bytes> = with_letter("file", b'f');
pub const TIMEOUT: Flag<Duration> = with_variable("timeout");
pub const TITLE: Flag<Bytes> = with_variable("title");
pub const VALUE: Flag<Bytes> = with_variable("value");
pub const VERTICAL: Flag<bool> = flag("vertical");

/// Every command takes these. Those for the look may also follow a dot, as in `--cursor.foreground`.
pub const COMMON: &[Spec] = &[
    HELP.spec,
    STRIP_ANSI.spec,
    TIMEOUT.spec,
    look::<Bytes>("align"),
    look::<Bytes>("background"),
    look::<bool>("bold"),
    look::<Bytes>("border"),
    look::<Bytes>("border-background"),
    look::<Bytes>("border-foreground"),
    look::<bool>("faint"),
    look::<Bytes>("foreground"),
    look::<usize>("height"),
    look::<bool>("italic"),
    look::<Bytes>("margin"),
    look::<Bytes>("mode"),
    look::<Bytes>("padding"),
    look::<bool>("show-help"),
    look::<bool>("strikethrough"),
    look::<bool>("underline"),
    look::<usize>("width"),
];

const ANY: usize = usize::MAX;

pub const COMMANDS: [Syntax; 13] = [
    Syntax {
        command: Command::Choose,
        name: "choose",
        most_operands: ANY,
        flags: &[
            HEADER.spec,
            INPUT_DELIMITER.spec,
            LABEL_DELIMITER.spec,
            LIMIT.spec,
            NO_LIMIT.spec,
            ORDERED.spec,
            OUTPUT_DELIMITER.spec,
            SELECTED.spec,
            SELECT_IF_ONE.spec,
            look::<Bytes>("cursor"),
            look::<Bytes>("cursor-prefix"),
            look::<Bytes>("selected-prefix"),
            look::<Bytes>("unselected-prefix"),
        ],
    },
    Syntax {
        command: Command::Filter,
        name: "filter",
        most_operands: ANY,
        flags: &[
            FUZZY.spec,
            HEADER.spec,
            INPUT_DELIMITER.spec,
            LIMIT.spec,
            NO_LIMIT.spec,
            OUTPUT_DELIMITER.spec,
            PLACEHOLDER.spec,
            PROMPT.spec,
            SELECTED.spec,
            SELECT_IF_ONE.spec,
            STRICT.spec,
            VALUE.spec,
            look::<bool>("fuzzy-sort"),
            look::<Bytes>("indicator"),
            look::<bool>("reverse"),
            look::<Bytes>("selected-prefix"),
            look::<bool>("sort"),
            look::<Bytes>("unselected-prefix"),
        ],
    },
    Syntax {
        command: Command::Confirm,
        name: "confirm",
        most_operands: 1,
        flags: &[AFFIRMATIVE.spec, DEFAULT.spec, NEGATIVE.spec, SHOW_ANSWER.spec],
    },
    Syntax {
        command: Command::Input,
        name: "input",
        most_operands: 0,
        flags: &[
            CHAR_LIMIT.spec,
            HEADER.spec,
            INPUT_VALUE.spec,
            PASSWORD.spec,
            PLACEHOLDER.spec,
            PROMPT.spec,
        ],
    },
    Syntax {
        command: Command::Write,
        name: "write",
        most_operands: 0,
        flags: &[
            CHAR_LIMIT.spec,
            HEADER.spec,
            PLACEHOLDER.spec,
            PROMPT.spec,
            VALUE.spec,
            look::<usize>("max-lines"),
            look::<bool>("show-cursor-line"),
            look::<bool>("show-line-numbers"),
        ],
    },
    Syntax {
        command: Command::File,
        name: "file",
        most_operands: 1,
        flags: &[
            ALL.spec,
            DIRECTORIES.spec,
            FILES.spec,
            HEADER.spec,
            PATH.spec,
            with_letter::<Bytes>("cursor", b'c').spec,
            with_letter::<bool>("permissions", b'p').spec,
            with_letter::<bool>("size", b's').spec,
        ],
    },
    Syntax {
        command: Command::Table,
        name: "table",
        most_operands: 0,
        flags: &[
            COLUMNS.spec,
            PRINT.spec,
            RETURN_COLUMN.spec,
            SEPARATOR.spec,
            TABLE_FILE.spec,
            with_letter::<Bytes>("border", b'b').spec,
            with_letter::<Bytes>("widths", b'w').spec,
            look::<usize>("fields-per-record"),
            look::<bool>("hide-count"),
            look::<bool>("lazy-quotes"),
        ],
    },
    Syntax {
        command: Command::Spin,
        name: "spin",
        most_operands: ANY,
        flags: &[
            SHOW_OUTPUT.spec,
            SHOW_STDERR.spec,
            SHOW_STDOUT.spec,
            TITLE.spec,
            with_letter::<Bytes>("align", b'a').spec,
            with_letter::<Bytes>("spinner", b's').spec,
            look::<bool>("show-error"),
        ],
    },
    Syntax {
        command: Command::Pager,
        name: "pager",
        most_operands: 1,
        flags: &[look::<bool>("show-line-numbers"), look::<bool>("soft-wrap")],
    },
    Syntax {
        command: Command::Style,
        name: "style",
        most_operands: ANY,
        flags: &[look::<bool>("trim")],
    },
    Syntax {
        command: Command::Format,
        name: "format",
        most_operands: ANY,
        flags: &[
            with_letter::<Bytes>("language", b'l').spec,
            with_letter::<Bytes>("type", b't').spec,
            look::<Bytes>("theme"),
        ],
    },
    Syntax {
        command: Command::Join,
        name: "join",
        most_operands: ANY,
        flags: &[VERTICAL.spec, look::<bool>("horizontal")],
    },
    Syntax {
        command: Command::Log,
        name: "log",
        most_operands: ANY,
        flags: &[
            FORMAT.spec,
            LEVEL.spec,
            LOG_FILE.spec,
            MIN_LEVEL.spec,
            PREFIX.spec,
            STRUCTURED.spec,
            with_letter::<Bytes>("time", b't').spec,
            look::<Bytes>("formatter"),
        ],
    },
];
