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
    digest: Digest,
    /// The server's time at which it was published.
    time: u64,
    /// This is `None` until all parts have arrived.
    pub description: Option<Description>,
    /// An answer has been sent from here, and has not been rejected.
    pub is_answered: bool,
    /// Why the last answer did not count.
    pub rejection: Option<String>,
}

#[derive(Default)]
pub struct Board {
    pub questions: VecDeque<Posted>,
    parts: VecDeque<Part>,
    /// The server may replay the messages of one second in any order, so these are remembered.
    settled: VecDeque<Code>,
    /// The server's time at one of our moments. The two clocks may differ.
    clock: Option<(u64, Instant)>,
}

impl Board {
    pub fn receive(&mut self, received: &Received, topic: &Topic, now: Instant) {
        if !received.is_message() {
            self.clock = Some((received.time, now));
        } else if received.topic == topic.name {
            received
                .tags
                .iter()
                .find_map(|tag| Tag::parse(tag))
                .into_iter()
                .for_each(|tag| self.apply(tag, received));
        } else if let Some(part) = Part::parse(&received.message) {
            let digest = part.digest;
            push_limited(&mut self.parts, part, MOST_KEPT_PARTS);
            self.assemble(digest);
        }
    }

    fn apply(&mut self, tag: Tag, received: &Received) {
        match tag {
            Tag::Question { code, .. }
                if self.settled.contains(&code) || self.get_mut(code).is_some() => {}
            Tag::Question { code, description: digest } => {
                let posted = Posted {
                    code,
                    digest,
                    time: received.time,
                    description: None,
                    is_answered: false,
                    rejection: None,
                };
                push_limited(&mut self.questions, posted, MOST_QUESTIONS);
                self.assemble(digest);
            }
            Tag::Rejected(code) => {
                if let Some(posted) = self.get_mut(code) {
                    (posted.is_answered, posted.rejection) =
                        (false, Some(received.message.clone()));
                }
            }
            Tag::Settled(code) => {
                self.questions.retain(|posted| posted.code != code);
                push_limited(&mut self.settled, code, MOST_QUESTIONS);
            }
        }
    }

    pub fn get_mut(&mut self, code: Code) -> Option<&mut Posted> {
        self.questions.iter_mut().find(|posted| posted.code == code)
    }

    /// Gives the questions with this digest their description, if all of it is there.
    fn assemble(&mut self, digest: Digest) {
        for posted in
            self.questions.iter_mut().filter(|it| it.digest == digest && it.description.is_none())
        {
            let part =
                |index| self.parts.iter().find(|part| part.digest == digest && part.index == index);
            let bytes: Vec<u8> =
                (0..MOST_PARTS).map_while(part).flat_map(|part| &part.bytes).copied().collect();
            if Digest::from(blake3::hash(&bytes)) == digest {
                posted.description = serde_json::from_slice(&bytes).ok().and_then(made_harmless);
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
fn made_harmless(mut description: Description) -> Option<Description> {
    if let Kind::Input(input) = &mut description.question.kind
        && input.mode == InputMode::Editor
    {
        input.mode = InputMode::Multiline;
    }
    (!description.question.is_secret()).then_some(description)
}
