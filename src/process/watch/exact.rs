//! Digests output byte for byte, as format 3 did. Only a run that has answers of that format needs it.

use std::collections::HashMap;

use crate::digest::{Digest, Digester};

/// Beyond this, all text stands in for the recent.
const MOST_RECENT_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct ExactOutput {
    all: Tally,
    /// What has been printed since the previous question.
    recent: Tally,
}

#[derive(Default)]
struct Tally {
    /// The text of stdout and of stderr.
    streams: [blake3::Hasher; 2],
    /// The output of the steps of each name, in their order.
    steps: HashMap<Digest, Digest>,
    /// The sum of those, which does not depend on the order in which parallel steps end.
    steps_sum: u128,
}

impl ExactOutput {
    pub fn add(&mut self, stream: usize, text: &[u8]) {
        self.all.streams[stream].update(text);
        if self.recent.streams[stream].count() <= MOST_RECENT_BYTES {
            self.recent.streams[stream].update(text);
        }
    }

    pub fn add_step(&mut self, name: Digest, output: Digest) {
        self.all.add_step(name, output);
        self.recent.add_step(name, output);
    }

    /// Returns the digests of all text and of the recent text, which a question starts anew.
    pub fn read(&mut self, question: Option<Digest>) -> [Digest; 2] {
        let is_long = self.recent.streams.iter().any(|text| text.count() > MOST_RECENT_BYTES);
        let recent = if is_long { &self.all } else { &self.recent }.digest();
        if let Some(question) = question {
            self.recent = Tally::default();
            self.recent.add_step(Digest::default(), question);
        }
        [self.all.digest(), recent]
    }

    pub fn digest_unless_empty(&self) -> Option<Digest> {
        Some(self.all.digest()).filter(|all| *all != Tally::default().digest())
    }
}

impl Tally {
    fn add_step(&mut self, name: Digest, output: Digest) {
        let chain = self.steps.entry(name).or_default();
        let before = u128::from_le_bytes(chain.0);
        *chain = Digester::new("step output").add(name).add(*chain).add(output).finish();
        self.steps_sum =
            self.steps_sum.wrapping_sub(before).wrapping_add(u128::from_le_bytes(chain.0));
    }

    fn digest(&self) -> Digest {
        let used = self.streams.iter().filter(|text| text.count() > 0);
        Digester::new("printed")
            .add(self.steps_sum.to_le_bytes())
            .add_all(used.map(|text| Digest::from(text.finalize())))
            .finish()
    }
}
