//! Random typing at a confirm: words, other scripts, key releases and pastes. The bytes go through
//! the real decoder and key queue on a simulated clock.

use std::time::{Duration, Instant};

use ask::formats::form::{self, Ids};
use ask::keys::KeyQueue;
use ask::widgets::panel::{Need, Panel};
use ask::widgets::{Message, Widget};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{paste, rounds, seed};

const OTHER_WORDS: [&str; 14] = [
    "maybe",
    "why",
    "sorry",
    "yum",
    "yesterday",
    "yy",
    "stop",
    "нет",
    "やめて",
    "y?",
    "10",
    "yes!",
    "kubectl get pods -o yaml",
    "docker run --rm -it --volume /var/run/docker.sock:/var/run/docker.sock alpine sh -c yes",
];
/// Releases of Enter and `y`, and `y` or Enter with Super, Hyper, Meta or Alt.
const NO_KEYS: [&str; 7] = [
    "\x1b[13;1:3u",
    "\x1b[121;1:3u",
    "\x1b[121;9u",
    "\x1b[13;17u",
    "\x1b[121;33u",
    "\x1by",
    "\x1b[27;9;13~",
];
const LINES: [&str; 5] = ["y\ry\r", "\r\r", "some text\r\rmore", "yes\r\nyes\r\n", "\ry"];

/// Each write to the terminal, after a delay in milliseconds.
type Writes = Vec<(u64, String)>;

/// Something that a person might do at a confirm without meaning yes.
fn no_consent() -> impl Strategy<Value = Writes> {
    let word = || prop::sample::select(&OTHER_WORDS[..]);
    let typed = (word(), 0..150u64).prop_map(|(word, delay)| {
        word.chars().chain(['\r']).map(|c| (delay, c.to_string())).collect()
    });
    // The person erases the end of a word that began with `y`, thinks, and erases the rest.
    let erased =
        Just([(50, "yu"), (50, "\x7f"), (900, "\x15")].map(|(ms, keys)| (ms, keys.into())).into());
    let at_once = prop_oneof![
        word().prop_map(|word| format!("{word}\r")),
        prop::sample::select(&NO_KEYS[..]).prop_map(String::from),
        prop::sample::select(&LINES[..]).prop_map(String::from),
        prop::sample::select(&["y", "yes\r", "\r"][..]).prop_map(paste),
    ];
    let line_by_line = Just(vec![(0, "y\r".to_owned()), (5, "more\r".to_owned())]);
    prop_oneof![3 => typed, 1 => erased, 5 => at_once.prop_map(|bytes| vec![(0, bytes)]), 1 => line_by_line]
}

struct Simulation<'q> {
    panel: Panel<'q>,
    queue: KeyQueue,
    now: Instant,
}

impl Simulation<'_> {
    fn wait(&mut self, millis: u64) {
        for _ in 0..millis.div_ceil(5) {
            self.now += Duration::from_millis(5);
            self.queue.end_read(false, self.now);
            while let Some(key) = self.queue.pop(self.panel.input_rules().lines, self.now) {
                self.panel.handle(Message::Key(key));
            }
            let pause = self.queue.idle_since().zip(self.panel.input_rules().pause);
            if pause.is_some_and(|(since, pause)| since + pause <= self.now) {
                self.panel.handle(Message::Paused);
            }
        }
    }

    fn write(&mut self, writes: &[(u64, String)]) {
        for (delay, bytes) in writes {
            self.wait(*delay);
            self.queue.push(bytes.as_bytes(), self.panel.input_rules().lines, self.now);
            self.queue.end_read(false, self.now);
        }
        self.wait(500);
    }

    fn has_yes(&self) -> bool {
        self.panel.answers().iter().any(|(_, reply)| reply.is_yes())
    }
}

proptest! {
    #![proptest_config(Config { cases: rounds(200, 20_000) as u32, rng_seed: RngSeed::Fixed(seed()), failure_persistence: None, ..Config::default() })]

    #[test]
    fn only_a_typed_yes_is_a_yes(
        actions in prop::collection::vec(no_consent(), 1..8),
        default in prop::sample::select(vec!["null", "true", "false"]),
        plain in any::<bool>(),
        in_form in any::<bool>(),
    ) {
        let json = format!(r#"[{{"question": "Q?", "kind": "confirm", "default": {default}}}, {{"question": "Next?"}}]"#);
        let questions = form::parse("form", json.as_bytes(), Ids::JsonKeys).unwrap().questions;
        let panel = match in_form {
            true => Panel::form(&questions, vec![Need::Ask; 2], plain),
            false => Panel::single(&questions[0], plain),
        };
        let mut simulation = Simulation { panel, queue: KeyQueue::default(), now: Instant::now() };
        for writes in &actions {
            simulation.write(writes);
            prop_assert!(simulation.panel.answers().is_empty(), "{writes:?} answered");
        }
        simulation.write(&[(0, "yes\r".to_owned())]);
        prop_assert!(simulation.has_yes());
    }
}
