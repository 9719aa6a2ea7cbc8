//! Finds out, while stdout streams by, whether it is one JSON object with an `error`.

use std::fmt;
use std::io::{self, BufReader, PipeWriter, Write};
use std::thread::{self, JoinHandle};

use serde::de::{self, Deserialize, Deserializer, IgnoredAny};

use serde_json::value::RawValue;

use crate::text::decode::without_bom;

#[derive(Default)]
pub enum JsonError {
    /// There has only been white space so far.
    #[default]
    Undecided,
    NotJson,
    /// serde wants to pull its input, but ours is pushed to us. So it runs on a thread behind a
    /// pipe.
    Parsing(PipeWriter, JoinHandle<bool>),
}

impl JsonError {
    pub fn feed(&mut self, mut bytes: &[u8]) {
        if let Self::Undecided = self {
            bytes = without_bom(bytes).trim_ascii_start();
            *self = match bytes.first() {
                None => return,
                Some(b'{') => Self::start().unwrap_or(Self::NotJson),
                Some(_) => Self::NotJson,
            };
        }
        // The parser closes the pipe at the first byte that is not valid.
        if let Self::Parsing(pipe, _) = self
            && pipe.write_all(bytes).is_err()
        {
            *self = Self::NotJson;
        }
    }

    fn start() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let parse =
            move || matches!(serde_json::from_reader(BufReader::new(reader)), Ok(HasError(true)));
        Ok(Self::Parsing(writer, thread::Builder::new().spawn(parse)?))
    }

    pub fn found(self) -> bool {
        let Self::Parsing(pipe, parser) = self else { return false };
        drop(pipe);
        parser.join().unwrap_or(false)
    }
}

/// Says whether a JSON value is one that APIs put into `error` on success.
fn means_no_error(json: &str) -> bool {
    let items = json.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    matches!(json, "null" | "false" | "\"\"")
        || json.parse() == Ok(0.0)
        || items.is_some_and(|items| items.trim().is_empty())
}

struct HasError(bool);

impl<'de> Deserialize<'de> for HasError {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(false))
    }
}

impl<'de> de::Visitor<'de> for HasError {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    /// Other values are skipped without being held, so the object may be of any size.
    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "error" {
                let error: Box<RawValue> = map.next_value()?;
                self.0 = !means_no_error(error.get());
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(self)
    }
}
