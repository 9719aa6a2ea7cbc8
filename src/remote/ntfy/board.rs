//! The open questions of a topic, as an inbox learns of them from its messages. This does no I/O,
//! and its size is limited whatever it is sent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::Topic;
use super::protocol::{Code, Description, MOST_PARTS, Part, Received, Tag};
use crate::digest::Digest;
use crate::question::{InputMode, Kind};

const MOST_QUESTIONS: usize = 200;
const MOST_KEPT_PARTS: usize = 1_000;

pub struct Posted {
    pub code: Code,
    /// The digest of its description, if that comes in parts.
    digest: Option<Digest>,
    /// The server's time at which it was published.
    time: u64,
    /// This is `None` until all parts have arrived.
    pub description: Option<Description>,
    /// The id of the reply that has been sent from here, unless that was rejected.
    pub own_reply: Option<String>,
    /// Why the last answer did not count.
    pub rejection: Option<String>,
}

pub struct Settlement {
    code: Code,
    /// The reply that has counted was sent from here.
    pub is_own: bool,
    pub how: String,
}

#[derive(Default)]
pub struct Board {
    pub questions: VecDeque<Posted>,
    parts: VecDeque<Part>,
    /// The server may replay the messages of one second in any order, so these are remembered.
    settled: VecDeque<Settlement>,
    /// The server's time at one of our moments. The two clocks may differ.
    clock: Option<(u64, Instant)>,
}

impl Board {
    pub fn receive(&mut self, received: &Received, topic: &Topic, now: Instant) {
        if !received.is_message() {
            self.clock = Some((received.time, now));
        } else if received.topic == topic.name {
            if let Some((code, tag)) = received.tags.iter().find_map(|tag| Tag::parse(tag)) {
                self.apply(code, tag, received);
            }
        } else if let Some(part) = Part::parse(&received.message) {
            let digest = part.digest;
            push_limited(&mut self.parts, part, MOST_KEPT_PARTS);
            self.assemble(digest);
        }
    }

    fn apply(&mut self, code: Code, tag: Tag, received: &Received) {
        let is_own = |posted: &Posted, reply: &String| posted.own_reply.as_ref() == Some(reply);
        match tag {
            _ if self.settlement(code).is_some() => {}
            Tag::ShortQuestion(json) => self.add(code, None, parse_description(&json), received),
            Tag::LongQuestion(digest) => {
                self.add(code, Some(digest), None, received);
                self.assemble(digest);
            }
            Tag::Rejected { reply } => {
                if let Some(posted) = self.get_mut(code) {
                    if is_own(posted, &reply) {
                        posted.own_reply = None;
                    }
                    posted.rejection = Some(received.message.clone());
                }
            }
            Tag::Settled { reply } => {
                let is_own = self.get_mut(code).is_some_and(|posted| is_own(posted, &reply));
                self.questions.retain(|posted| posted.code != code);
                let settlement = Settlement { code, is_own, how: received.message.clone() };
                push_limited(&mut self.settled, settlement, MOST_QUESTIONS);
            }
        }
    }

    fn add(
        &mut self,
        code: Code,
        digest: Option<Digest>,
        description: Option<Description>,
        received: &Received,
    ) {
        if self.get_mut(code).is_none() {
            let time = received.time;
            let posted =
                Posted { code, digest, time, description, own_reply: None, rejection: None };
            push_limited(&mut self.questions, posted, MOST_QUESTIONS);
        }
    }

    pub fn settlement(&self, code: Code) -> Option<&Settlement> {
        self.settled.iter().find(|settlement| settlement.code == code)
    }

    pub fn get_mut(&mut self, code: Code) -> Option<&mut Posted> {
        self.questions.iter_mut().find(|posted| posted.code == code)
    }

    /// Gives the questions with this digest their description, if all of it is there.
    fn assemble(&mut self, digest: Digest) {
        for posted in self
            .questions
            .iter_mut()
            .filter(|it| it.digest == Some(digest) && it.description.is_none())
        {
            let part =
                |index| self.parts.iter().find(|part| part.digest == digest && part.index == index);
            let bytes: Vec<u8> =
                (0..MOST_PARTS).map_while(part).flat_map(|part| &part.bytes).copied().collect();
            if Digest::from(blake3::hash(&bytes)) == digest {
                posted.description = parse_description(&bytes);
            }
        }
    }

    /// Returns when a question's asker stops waiting, if it ever does.
    pub fn expiry(&self, posted: &Posted) -> Option<Instant> {
        let end = posted.time.saturating_add(posted.description.as_ref()?.seconds_left?);
        let (server_time, moment) = self.clock?;
        moment.checked_add(Duration::from_secs(end.saturating_sub(server_time)))
    }
}

fn push_limited<T>(queue: &mut VecDeque<T>, item: T, most: usize) {
    queue.drain(..queue.len().saturating_sub(most - 1));
    queue.push_back(item);
}

/// A question from the network must not ask for a secret, or open an editor on its text.
fn parse_description(json: &[u8]) -> Option<Description> {
    let mut description: Description = serde_json::from_slice(json).ok()?;
    if let Kind::Input(input) = &mut description.question.kind
        && input.mode == InputMode::Editor
    {
        input.mode = InputMode::Multiline;
    }
    (!description.question.is_secret()).then_some(description)
}
