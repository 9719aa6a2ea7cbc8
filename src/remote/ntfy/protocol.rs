//! The messages that go through ntfy. This does no I/O.
//!
//! - A question goes to the topic, as text for people. Its tag holds its code and its [`Description`],
//!   which is what an inbox needs for the real prompt.
//! - A description that is too long for a tag goes to the reply topic, so that no phone shows it, in
//!   as many parts as it takes. Anybody may be able to write there, so the tag holds its digest.
//! - A reply goes to the reply topic. It is the code followed by the answer, or a JSON [`SentAnswer`].
//! - A last message on the topic replaces the question. It says how that was settled, and by
//!   which reply.

use base64::prelude::*;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::journal::record::Program;
use crate::question::{EnteredAt, Question, RawAnswer, Reply, Value, Verdict};
use crate::text::{Bytes, units};

/// The server turns a message of 4,096 bytes into an attachment.
const LONGEST_MESSAGE: usize = 4_000;
/// It refuses a request of twice that size.
const LONGEST_REQUEST: usize = 8_000;
/// A push notification has 4 KB, and holds all of a message twice.
const LONGEST_PUSHED_REQUEST: usize = 1_800;
pub const LONGEST_PUSHED_TEXT: usize = 1_100;
pub const LONGEST_TAG: usize = 500;
const PART_SIZE: usize = 2_900;
pub const MOST_PARTS: usize = 12;
pub const LONGEST_DESCRIPTION: usize = PART_SIZE * MOST_PARTS;
const LONGEST_NAME: usize = 100;

/// The 128 random bits without which a reply does not count.
pub type Code = Digest;

/// A message to publish.
#[derive(Clone, Default, Serialize)]
pub struct Publication {
    pub topic: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub message: String,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Button>,
    /// On a phone, a message replaces the earlier one that has the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence_id: Option<Code>,
}

impl Publication {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub fn fits(&self) -> bool {
        self.message.len() <= LONGEST_MESSAGE && self.to_json().len() <= LONGEST_REQUEST
    }

    pub fn fits_a_push(&self) -> bool {
        self.title.len() + self.message.len() <= LONGEST_PUSHED_TEXT
            && self.to_json().len() <= LONGEST_PUSHED_REQUEST
    }
}

/// A button that makes the phone post `body` to `url`.
#[derive(Clone, Serialize)]
pub struct Button {
    pub action: &'static str,
    pub label: String,
    pub url: String,
    pub body: String,
    /// The notification goes away once the button has worked.
    pub clear: bool,
}

/// A line of a subscription.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Received {
    pub id: String,
    /// The server's time, in seconds since 1970.
    pub time: u64,
    pub event: String,
    pub topic: String,
    pub message: String,
    pub tags: Vec<String>,
}

impl Received {
    pub fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok().filter(|it: &Self| !it.event.is_empty())
    }

    pub fn is_message(&self) -> bool {
        self.event == "message"
    }
}

/// What a message on the topic is about. A reply is named by the id of its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tag {
    /// It holds the description's JSON.
    ShortQuestion(Vec<u8>),
    /// It holds the description's digest.
    LongQuestion(Digest),
    Rejected {
        reply: String,
    },
    /// The reply is empty if none has counted.
    Settled {
        reply: String,
    },
}

impl Tag {
    pub fn encode(&self, code: Code) -> String {
        let (kind, content) = match self {
            Self::ShortQuestion(json) => ("is", BASE64_URL_SAFE_NO_PAD.encode(json)),
            Self::LongQuestion(digest) => ("parts", digest.to_string()),
            Self::Rejected { reply } => ("rejected", reply.clone()),
            Self::Settled { reply } => ("settled", reply.clone()),
        };
        format!("ask-{code}-{kind}-{content}")
    }

    pub fn parse(tag: &str) -> Option<(Code, Self)> {
        let ["ask", code, kind, content] = tag.splitn(4, '-').collect::<Vec<_>>()[..] else {
            return None;
        };
        let tag = match kind {
            _ if tag.len() > LONGEST_TAG => return None,
            "is" => Self::ShortQuestion(BASE64_URL_SAFE_NO_PAD.decode(content).ok()?),
            "parts" => Self::LongQuestion(Digest::parse(content)?),
            "rejected" => Self::Rejected { reply: content.to_owned() },
            "settled" => Self::Settled { reply: content.to_owned() },
            _ => return None,
        };
        Some((Digest::parse(code)?, tag))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    pub question: Question,
    /// An id that all questions of one form share.
    pub call: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    pub host: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<Program>,
    pub seconds_left: Option<u64>,
}

/// A piece of a description.
pub struct Part {
    pub digest: Digest,
    pub index: usize,
    pub bytes: Vec<u8>,
}

impl Part {
    /// Returns the digest of a description, and the messages that carry it.
    pub fn split(description: &[u8]) -> (Digest, Vec<String>) {
        let digest = Digest::from(blake3::hash(description));
        let encode =
            |(index, part)| format!("ask-part {digest} {index} {}", BASE64_STANDARD.encode(part));
        (digest, description.chunks(PART_SIZE).enumerate().map(encode).collect())
    }

    pub fn parse(message: &str) -> Option<Self> {
        let ["ask-part", digest, index, encoded] = message.splitn(4, ' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let index = index.parse().ok().filter(|&index| index < MOST_PARTS)?;
        let bytes =
            BASE64_STANDARD.decode(encoded).ok().filter(|bytes| bytes.len() <= PART_SIZE)?;
        Some(Self { digest: Digest::parse(digest)?, index, bytes })
    }
}

/// A reply, before it is known to be valid.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SentAnswer {
    pub code: Code,
    pub answer: RawAnswer,
    /// The position of the choice, which tells equal choices apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback: Option<String>,
    /// Who says that they have answered. Nothing proves it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// The id of the message that has brought it.
    #[serde(skip)]
    pub id: String,
}

impl SentAnswer {
    pub fn received(message: &Received) -> Option<Self> {
        let id =
            message.id.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_NAME).collect();
        Some(Self { id, ..Self::parse(&message.message)? })
    }

    /// A yes to a question with a phrase is sent as that phrase.
    pub fn of(code: Code, question: &Question, reply: &Reply, by: Option<String>) -> Self {
        let answer = match &reply.value {
            Value::Bool(yes) => RawAnswer::One(
                question.phrase().filter(|_| *yes).unwrap_or(units::yes_or_no(*yes)).into(),
            ),
            Value::Text(text) => RawAnswer::One(text.clone()),
            Value::List(texts) => RawAnswer::Many(texts.clone()),
        };
        Self {
            code,
            answer,
            position: reply.positions.first().copied(),
            feedback: reply.feedback.clone(),
            by,
            id: String::new(),
        }
    }

    pub fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    fn parse(message: &str) -> Option<Self> {
        if let Ok(mut sent) = serde_json::from_str::<Self>(message) {
            if let Some(by) = &mut sent.by {
                by.truncate(by.floor_char_boundary(LONGEST_NAME));
            }
            return Some(sent);
        }
        let (code, answer) = message.trim().split_once([' ', '\n'])?;
        let answer = RawAnswer::Lines(Bytes::from(answer.trim_start()));
        Some(Self {
            code: Digest::parse(code)?,
            answer,
            position: None,
            feedback: None,
            by: None,
            id: String::new(),
        })
    }

    /// Validates it as any other answer is, apart from the rules that take time.
    pub fn accept(&self, question: &Question) -> Verdict<Reply> {
        let entered_at = if matches!(self.answer, RawAnswer::Lines(_)) {
            EnteredAt::Elsewhere
        } else {
            EnteredAt::Prompt
        };
        let mut reply = question.accept(&self.answer, entered_at)?;
        let takes_feedback =
            reply.is_no() && question.confirm().is_some_and(|confirm| confirm.feedback);
        reply.feedback = if takes_feedback { self.feedback.clone() } else { None };
        let picked = question.select().zip(self.position).and_then(|(select, position)| {
            select.reply(&select.choices.snapshot(), vec![position], None).ok()
        });
        Ok(picked
            .filter(|picked| {
                picked.value == reply.value && picked.positions.len() == reply.positions.len()
            })
            .unwrap_or(reply))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::{Confirm, Kind};

    #[test]
    fn a_yes_needs_the_phrase() {
        let question = Question::new(
            "Q?",
            Kind::Confirm(Confirm { phrase: Some("prod".into()), ..Confirm::default() }),
        );
        let accept = |answer| {
            SentAnswer::parse(&format!("{} {answer}", Code::default())).unwrap().accept(&question)
        };
        assert!(
            accept("yes").is_err()
                && accept("prod").unwrap().is_yes()
                && accept("no").unwrap().is_no()
        );
        assert!(
            SentAnswer::parse("yes").is_none()
                && SentAnswer::parse(&Code::default().to_string()).is_none()
        );
    }
}
