//! Reads one call of gum: its command, its flags, and the `GUM_*` variables that stand for them.

use std::slice::Iter;
use std::time::Duration;

use super::flags::{
    COMMANDS, COMMON, Command, Flag, FlagValue, STRIP_ANSI, Spec, Syntax, TIMEOUT, Variable,
};
use crate::environment;
use crate::text::{Bytes, quoted, without_colour};

pub struct Call {
    syntax: &'static Syntax,
    given: Vec<(&'static str, Bytes)>,
    pub operands: Vec<Bytes>,
}

pub enum Refusal {
    /// gum itself rejects the call, with this message.
    Rejected(String),
    /// A later gum may have this flag.
    UnknownFlag(String),
}

impl Call {
    pub fn parse(name: &str, arguments: &[Bytes]) -> Result<Self, Refusal> {
        let syntax = COMMANDS.iter().find(|syntax| syntax.name == name);
        let syntax = syntax.ok_or_else(|| unexpected(name))?;
        let mut call = Self { syntax, given: Vec::new(), operands: Vec::new() };
        let mut rest = arguments.iter();
        while let Some(argument) = rest.next() {
            match &argument[..] {
                b"--" => call.operands.extend(rest.by_ref().cloned()),
                [b'-', b'-', flag @ ..] => call.add_long(flag, &mut rest)?,
                [b'-', letters @ ..] if !letters.is_empty() => {
                    call.add_letters(letters, &mut rest)?;
                }
                _ => call.operands.push(argument.clone()),
            }
        }
        match call.operands.get(syntax.most_operands) {
            Some(surplus) => Err(unexpected(&surplus.lossy())),
            None => Ok(call),
        }
    }

    fn add_long(&mut self, flag: &[u8], rest: &mut Iter<Bytes>) -> Result<(), Refusal> {
        let mut parts = flag.splitn(2, |&byte| byte == b'=');
        let whole = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let (name, attached) = (whole.rsplit('.').next().unwrap_or_default(), parts.next());
        let negated = || self.find(|it| it.is_switch && name.strip_prefix("no-") == Some(it.name));
        match (self.find(|spec| spec.name == name), negated()) {
            (Some(spec), _) if spec.is_switch => self.add(spec, attached.or(Some(b"true"))),
            (Some(spec), _) => self.add(spec, attached.or_else(|| rest.next().map(|it| &it[..]))),
            (None, Some(spec)) => self.add(spec, Some(b"false")),
            (None, None) => Err(Refusal::UnknownFlag(format!("--{whole}"))),
        }
    }

    /// Reads short flags, of which only the last can take a value, as in `-sl info`.
    fn add_letters(&mut self, mut letters: &[u8], rest: &mut Iter<Bytes>) -> Result<(), Refusal> {
        while let [letter, after @ ..] = letters {
            let unknown = || Refusal::UnknownFlag(format!("-{}", letter.escape_ascii()));
            let spec = self.find(|spec| spec.letter == Some(*letter)).ok_or_else(unknown)?;
            if !spec.is_switch {
                let next = || rest.next().map(|it| &it[..]);
                return self.add(spec, (!after.is_empty()).then_some(after).or_else(next));
            }
            self.add(spec, Some(b"true"))?;
            letters = after;
        }
        Ok(())
    }

    fn find(&self, is_meant: impl Fn(&Spec) -> bool) -> Option<Spec> {
        self.syntax.flags.iter().chain(COMMON).copied().find(is_meant)
    }

    fn add(&mut self, spec: Spec, value: Option<&[u8]>) -> Result<(), Refusal> {
        let reject = |why: &str| Err(Refusal::Rejected(format!("--{}: {why}", spec.name)));
        match value {
            None => reject("expected a value"),
            Some(value) if (spec.is_valid)(value) => {
                self.given.push((spec.name, value.into()));
                Ok(())
            }
            Some(value) => reject(&format!("the value {} is not valid", quoted(value))),
        }
    }

    pub fn command(&self) -> Command {
        self.syntax.command
    }

    pub fn name(&self) -> &'static str {
        self.syntax.name
    }

    /// Returns each time that the flag is given or, if it is not, its variable.
    fn values(&self, spec: Spec) -> Vec<&[u8]> {
        let given = self.given.iter().filter(|(name, _)| *name == spec.name);
        let given: Vec<_> = given.map(|(_, value)| &value[..]).collect();
        let ending = match spec.variable {
            Variable::Usual if given.is_empty() => spec.name,
            Variable::Ending(ending) if given.is_empty() => ending,
            _ => return given,
        };
        environment::gum_setting(self.name(), ending).into_iter().collect()
    }

    pub fn get<T: FlagValue>(&self, flag: Flag<T>) -> Option<T> {
        T::parse(self.values(flag.spec).pop()?)
    }

    pub fn is_on(&self, flag: Flag<bool>) -> bool {
        self.get(flag) == Some(true)
    }

    /// Returns a text, unless it is empty.
    pub fn text(&self, flag: Flag<Bytes>) -> Option<Bytes> {
        self.get(flag).filter(|text| !text.is_empty())
    }

    /// Returns the items of a flag that may be repeated, and in which `\,` is a comma.
    pub fn list(&self, flag: Flag<Bytes>) -> Vec<Bytes> {
        let split = |value: &[u8]| {
            let protected = String::from_utf8_lossy(value).replace("\\,", "\0");
            let items = protected.split_terminator(',');
            items.map(|item| item.replace('\0', ",").as_str().into()).collect::<Vec<_>>()
        };
        self.values(flag.spec).into_iter().flat_map(split).collect()
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.get(TIMEOUT).filter(|timeout| !timeout.is_zero())
    }

    /// Removes the colour of what was read from stdin, unless `--no-strip-ansi` is given.
    pub fn without_unwanted_colour(&self, text: &[u8]) -> Vec<u8> {
        match self.get(STRIP_ANSI) {
            Some(false) => text.to_vec(),
            _ => without_colour(text).into_owned(),
        }
    }
}

fn unexpected(word: &str) -> Refusal {
    Refusal::Rejected(format!("unexpected argument {word}"))
}
