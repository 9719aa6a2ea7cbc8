//! Turns the flags that several commands share into parts of a question.

use crate::cli::questions::{Asking, Bounds, ConfirmFlags, RuleFlags};
use crate::environment;
use crate::error::{Error, Result};
use crate::question::{Confirm, IntegerRange, PathInput, Pattern, Rules};
use crate::text::{quoted, units};

pub fn confirm_of(
    ConfirmFlags { phrase, feedback, yes_label, no_label }: ConfirmFlags,
    asking: &Asking,
) -> Result<Confirm> {
    let parse = |text: String| match units::parse_bool(text.as_bytes()) {
        Some(true) if phrase.is_some() => {
            Err(Error::invalid("with --phrase, --initial can only be no")
                .hint("a yes must be typed"))
        }
        Some(yes) => Ok(yes),
        None => {
            Err(Error::invalid(format!("--initial is {}", quoted(text))).hint("write yes or no"))
        }
    };
    let initial = initial_text(asking)?.map(parse).transpose()?;
    Ok(Confirm { phrase, feedback, yes_label, no_label, initial, ..Confirm::default() })
}

/// Returns the range of `--min` and `--max` if the flag that they depend on is given.
pub fn range(
    Bounds { min, max }: Bounds,
    has_flag: bool,
    flag: &str,
) -> Result<Option<IntegerRange>> {
    let range = IntegerRange { min, max };
    if !has_flag && min.or(max).is_some() {
        return Err(Error::invalid(format!("--min and --max need {flag}"))
            .hint("add it, or leave them out"));
    } else if range.is_empty() {
        return Err(Error::invalid("--min is greater than --max").hint("swap them, or drop one"));
    }
    Ok(has_flag.then_some(range))
}

pub fn path_input() -> PathInput {
    PathInput { home: environment::home().map(|home| home.as_os_str().as_encoded_bytes().into()) }
}

/// Returns `--initial` for a kind of question that takes one text.
pub fn initial_text(asking: &Asking) -> Result<Option<String>> {
    match &asking.presets.initial[..] {
        [] => Ok(None),
        [text] => Ok(Some(text.to_string_lossy().into_owned())),
        _ => Err(Error::invalid("--initial is given more than once")
            .hint("only select --multi takes several")),
    }
}

impl TryFrom<RuleFlags> for Rules {
    type Error = Error;

    fn try_from(RuleFlags { required, pattern, check, error }: RuleFlags) -> Result<Self> {
        Ok(Self {
            required,
            pattern: pattern.as_deref().map(Pattern::new).transpose()?,
            check,
            error,
            ..Self::default()
        })
    }
}
