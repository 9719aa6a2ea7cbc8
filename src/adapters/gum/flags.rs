//! Reads gum's flags, and the `GUM_*` variables that stand for them.

use std::time::Duration;

use crate::environment;
use crate::error::{Error, Result};
use crate::text::{Bytes, units, without_colour};

struct Command {
    name: &'static str,
    /// The flags that take a value. A short form follows its flag after a slash.
    valued: &'static str,
    switches: &'static str,
    most_operands: usize,
}

const fn command(
    name: &'static str,
    most_operands: usize,
    valued: &'static str,
    switches: &'static str,
) -> Command {
    Command { name, valued, switches, most_operands }
}

const ANY: usize = usize::MAX;
const COMMANDS: [Command; 13] = [
    command(
        "choose",
        ANY,
        "header cursor cursor-prefix selected-prefix unselected-prefix selected limit input-delimiter output-delimiter label-delimiter",
        "ordered no-limit select-if-one",
    ),
    command(
        "filter",
        ANY,
        "header prompt placeholder value indicator selected-prefix unselected-prefix selected limit input-delimiter output-delimiter",
        "no-limit select-if-one strict reverse fuzzy fuzzy-sort sort",
    ),
    command("confirm", 1, "affirmative negative", "default show-output"),
    command("input", 0, "header prompt placeholder value char-limit", "password"),
    command(
        "write",
        0,
        "header prompt placeholder value char-limit max-lines",
        "show-cursor-line show-line-numbers",
    ),
    command("file", 1, "header cursor/c path", "all/a file directory permissions/p size/s"),
    command(
        "table",
        0,
        "separator/s columns/c widths/w file/f border/b return-column/r fields-per-record",
        "print/p lazy-quotes hide-count",
    ),
    command(
        "spin",
        ANY,
        "title spinner/s align/a",
        "show-output show-error show-stdout show-stderr",
    ),
    command("pager", 1, "", "show-line-numbers soft-wrap"),
    command("style", ANY, "", "trim"),
    command("format", ANY, "theme language/l type/t", ""),
    command("join", ANY, "", "horizontal vertical"),
    command(
        "log",
        ANY,
        "file/o formatter level/l prefix time/t min-level",
        "format/f structured/s",
    ),
];
/// Every command takes these, also after a dot, as in `--cursor.foreground`.
const COMMON_VALUED: &str = "timeout foreground background border border-background border-foreground align height width margin padding mode";
const COMMON_SWITCHES: &str =
    "help/h show-help strip-ansi bold faint italic strikethrough underline";
const NUMBERS: [&str; 6] = ["limit", "char-limit", "return-column", "height", "width", "max-lines"];
/// No variable stands for these flags.
const WITHOUT_VARIABLE: &str =
    "limit no-limit select-if-one strict default affirmative negative password help";

/// Returns the long name of the flag in a list that is spelled this way.
fn find(list: &'static str, spelled: &str) -> Option<&'static str> {
    list.split(' ').filter(|entry| !entry.is_empty()).find_map(|entry| {
        let (long, short) =
            entry.split_once('/').map_or((entry, None), |(long, short)| (long, Some(short)));
        let is_short = short.is_some() && spelled.strip_prefix('-') == short;
        (is_short || spelled.strip_prefix("--") == Some(long)).then_some(long)
    })
}

pub struct Flags {
    pub command: &'static str,
    given: Vec<(&'static str, Bytes)>,
    pub operands: Vec<Bytes>,
}

impl Flags {
    /// The inner error is a call that gum rejects. The outer one is a flag that we do not know,
    /// which a later gum may have.
    pub fn parse(name: &str, arguments: &[Bytes]) -> Result<Result<Self, String>> {
        let Some(command) = COMMANDS.iter().find(|command| command.name == name) else {
            return Ok(Err(format!("unexpected argument {name}")));
        };
        let (mut flags, mut rest) = (
            Self { command: command.name, given: Vec::new(), operands: Vec::new() },
            arguments.iter(),
        );
        while let Some(argument) = rest.next() {
            match &argument[..] {
                b"--" => flags.operands.extend(rest.by_ref().cloned()),
                [b'-', _, ..] => {
                    if flags.add(command, argument, &mut rest)?.is_none() {
                        return Ok(Err(format!("{}: expected a value", argument.lossy())));
                    }
                }
                _ => flags.operands.push(argument.clone()),
            }
        }
        Ok(flags.check(command).map(|()| flags))
    }

    /// Returns `None` if the flag lacks its value.
    fn add(
        &mut self,
        command: &Command,
        argument: &[u8],
        rest: &mut std::slice::Iter<Bytes>,
    ) -> Result<Option<()>> {
        let (spelled, attached) = match argument.iter().position(|&byte| byte == b'=') {
            _ if argument[1] != b'-' => {
                (&argument[..2], Some(&argument[2..]).filter(|rest| !rest.is_empty()))
            }
            Some(index) => (&argument[..index], Some(&argument[index + 1..])),
            None => (argument, None),
        };
        let whole = String::from_utf8_lossy(spelled);
        let (is_style, spelled) = whole
            .rsplit_once('.')
            .map_or((false, whole.to_string()), |(_, part)| (true, format!("--{part}")));
        let switch =
            |spelled: &str| find(command.switches, spelled).or(find(COMMON_SWITCHES, spelled));
        let (name, value) = if let Some(name) = switch(&spelled) {
            (name, Some(attached.unwrap_or(b"true")))
        } else if let Some(name) = find(command.valued, &spelled).or(find(COMMON_VALUED, &spelled))
        {
            (name, attached.or_else(|| rest.next().map(|value| &value[..])))
        } else if let Some(name) = switch(&spelled.replacen("--no-", "--", 1)) {
            (name, Some(&b"false"[..]))
        } else {
            return Err(Error::invalid(format!(
                "gum {} has the flag {whole}, which ask does not know",
                command.name
            ))
            .hint("it might change the result, so remove it, or run the script without ask"));
        };
        Ok(value.map(|value| self.given.extend((!is_style).then(|| (name, value.into())))))
    }

    fn check(&self, command: &Command) -> Result<(), String> {
        if let Some(surplus) = self.operands.get(command.most_operands) {
            return Err(format!("unexpected argument {}", surplus.lossy()));
        }
        for (name, value) in &self.given {
            let is_valid = match *name {
                "timeout" => {
                    value[..] == *b"0" || humantime::parse_duration(&value.lossy()).is_ok()
                }
                _ if NUMBERS.contains(name) => value.lossy().parse::<i64>().is_ok(),
                _ => {
                    find(command.switches, &format!("--{name}")).is_none()
                        || units::parse_bool(value).is_some()
                }
            };
            if !is_valid {
                return Err(format!(
                    "--{name}: the value {} is not valid",
                    crate::text::quoted(value)
                ));
            }
        }
        Ok(())
    }

    /// Returns each time that the flag is given or, if it is not, its variable.
    fn values(&self, name: &str) -> Vec<Bytes> {
        let given: Vec<_> = self
            .given
            .iter()
            .filter(|(flag, _)| *flag == name)
            .map(|(_, value)| value.clone())
            .collect();
        if !given.is_empty() || WITHOUT_VARIABLE.split(' ').any(|flag| flag == name) {
            return given;
        }
        environment::gum_setting(self.command, name).map(Bytes::from).into_iter().collect()
    }

    pub fn value(&self, name: &str) -> Option<Bytes> {
        self.values(name).pop()
    }

    /// Returns the items of a flag that may be repeated, and in which `\,` is a comma.
    pub fn list(&self, name: &str) -> Vec<Bytes> {
        let split = |value: Bytes| {
            let protected = value.lossy().replace("\\,", "\0");
            protected
                .split_terminator(',')
                .map(|item| item.replace('\0', ",").as_str().into())
                .collect::<Vec<_>>()
        };
        self.values(name).into_iter().flat_map(split).collect()
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        units::parse_bool(&self.value(name)?)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.switch(name) == Some(true)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.value(name)?.lossy().parse().ok()
    }

    pub fn timeout(&self) -> Option<Duration> {
        units::parse_duration(&self.value("timeout")?.lossy())
            .ok()
            .filter(|timeout| !timeout.is_zero())
    }

    /// Removes the colour of what was read from stdin, unless `--no-strip-ansi` is given.
    pub fn without_unwanted_colour(&self, text: &[u8]) -> Vec<u8> {
        if self.switch("strip-ansi") == Some(false) {
            text.to_vec()
        } else {
            without_colour(text).into_owned()
        }
    }
}
