//! A model of what is replayed and what is invalidated, against the binary, over random scripts,
//! edits and forgets.

use std::collections::HashMap;

use fastrand::Rng;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Input(u8),
    Confirm(u8),
    Once(u8),
}

/// A line of a script. `value` is the text, yes or no, or whether the step succeeds.
#[derive(Clone, Copy, Debug)]
struct Line {
    key: Key,
    value: bool,
    supplied: bool,
    cache: bool,
}

/// A question or step, and its occurrence.
type Slot = (Key, usize);

struct Saved {
    slot: Slot,
    value: bool,
    cache: bool,
    /// The attempt that saved it, and then those that replayed it.
    attempts: Vec<usize>,
}

#[derive(Default)]
struct Model {
    /// What is saved and still valid, oldest first.
    saved: Vec<Saved>,
    /// The last value of each slot, even if that has been invalidated.
    last: HashMap<Slot, bool>,
    /// What each attempt has received. A step's value is the attempt that ran it.
    received: Vec<HashMap<Slot, usize>>,
}

impl Model {
    /// Removes a slot. If it is an answer, the approvals and finished steps that were saved after
    /// it are removed too, unless the attempt has reached them.
    fn remove(&mut self, index: usize, reached: &[Slot]) {
        let is_answer = !matches!(self.saved.remove(index).slot.0, Key::Once(_));
        let depends_on_it = |it: &mut Saved| {
            is_answer
                && it.value
                && it.cache
                && !matches!(it.slot.0, Key::Input(_))
                && !reached.contains(&it.slot)
        };
        self.saved.extract_if(index.., depends_on_it).for_each(drop);
    }

    fn forget(&mut self, key: Key) {
        while let Some(index) = self.saved.iter().position(|it| it.slot.0 == key) {
            self.remove(index, &[]);
        }
    }

    fn is_same_situation(&self, saved: &Saved, received: &HashMap<Slot, usize>) -> bool {
        let had_it_all = |&attempt: &usize| {
            received.iter().all(|(slot, value)| self.received[attempt].get(slot) == Some(value))
        };
        !saved.is_approval() || saved.attempts.iter().any(had_it_all)
    }

    /// Returns each line's value, and whether that was replayed.
    fn attempt(&mut self, script: &[Line]) -> Vec<(bool, bool)> {
        let attempt = self.received.len();
        let (mut reached, mut received, mut results) = (Vec::new(), HashMap::new(), Vec::new());
        for &Line { key, value, supplied, cache } in script {
            let slot = (key, reached.iter().filter(|(earlier, _)| *earlier == key).count());
            let is_step = matches!(key, Key::Once(_));
            reached.push(slot);
            let index = self.saved.iter().position(|it| it.slot == slot);
            let replays = |saved: &Saved| {
                saved.cache && cache && !supplied && self.is_same_situation(saved, &received)
            };
            if let Some(index) = index.filter(|&index| replays(&self.saved[index])) {
                let saved = &mut self.saved[index];
                saved.attempts.push(attempt);
                received.insert(slot, if is_step { saved.attempts[0] } else { saved.value.into() });
                results.push((saved.value, true));
                continue;
            }
            results.push((value, false));
            let new =
                (value || !is_step).then(|| Saved { slot, value, cache, attempts: vec![attempt] });
            received
                .extend(new.as_ref().map(|_| (slot, if is_step { attempt } else { value.into() })));
            let is_change =
                if is_step { value } else { self.last.insert(slot, value) != Some(value) };
            match (index, new) {
                (Some(index), Some(new)) if !is_change => self.saved[index] = new,
                (_, new) => {
                    index.into_iter().for_each(|index| self.remove(index, &reached));
                    self.saved.extend(new);
                }
            }
            self.saved.retain(|it| !(is_change && it.is_approval() && !reached.contains(&it.slot)));
        }
        self.received.push(received);
        results
    }
}

impl Saved {
    fn is_approval(&self) -> bool {
        matches!(self.slot.0, Key::Confirm(_)) && self.value && self.cache
    }
}

fn random_key(random: &mut Rng) -> Key {
    [Key::Input, Key::Confirm, Key::Confirm, Key::Once][random.usize(..4)](random.u8(..2))
}

fn random_line(random: &mut Rng, key: Key) -> Line {
    let is_question = !matches!(key, Key::Once(_));
    Line {
        key,
        value: random.u8(..4) > 0,
        supplied: is_question && random.u8(..8) == 0,
        cache: !is_question || random.u8(..8) > 0,
    }
}

fn name(key: Key) -> String {
    format!("{key:?}").replace(['(', ')'], "")
}

/// Prints the value, and whether it was replayed.
fn shell(Line { key, value, supplied, cache }: Line) -> String {
    let (name, kind) = (name(key), if let Key::Input(_) = key { "input" } else { "confirm" });
    if let Key::Once(_) = key {
        let step = format!(
            "rm -f ran; OK={value} ask step --once --max-failures 99 {name} -- sh -c 'touch ran; $OK' && v=true || v=false"
        );
        return format!(
            r#"{step}; [ -e ran ] && r=false || r=true; echo "{{\"value\": $v, \"replayed\": $r}}""#
        );
    }
    let variable = if supplied {
        format!("ASK_ANSWER_{}={value}", name.to_uppercase())
    } else {
        String::new()
    };
    format!(
        "{variable} ask {kind} Q? --id {name} -d {value} --json {}",
        if cache { "" } else { "--no-cache" }
    )
}

#[test]
fn the_real_thing_agrees_with_the_model() {
    for case in 0..rounds(12, 400) as u64 {
        let mut random = Rng::with_seed(seed() << 32 | case);
        let (sh, mut model, mut story) = (Sandbox::new(), Model::default(), String::new());
        let mut keys: Vec<_> = (0..6).map(|_| random_key(&mut random)).collect();
        for _ in 0..12 {
            let (key, index) = (random_key(&mut random), random.usize(..keys.len()));
            match random.u8(..8) {
                0 => keys.insert(index, key),
                1 => keys[index] = key,
                2 => keys.swap(0, index),
                3 | 4 => {
                    let command = format!(
                        "ask forget n --{} {}",
                        if let Key::Once(_) = key { "step" } else { "id" },
                        name(key)
                    );
                    story += &format!("{command}\n");
                    sh.done(&command);
                    model.forget(key);
                }
                _ => {}
            }
            // The script fails somewhere, often at its end.
            let length = random.usize(1..keys.len() * 2).min(keys.len());
            let script: Vec<_> =
                keys[..length].iter().map(|&key| random_line(&mut random, key)).collect();
            story += &format!("{script:?}\n");
            sh.write(
                "s.sh",
                script.iter().map(|&line| shell(line) + "\n").collect::<String>() + "exit 1",
            );
            let rows = sh.rows("ask run --name n --resume sh s.sh");
            let real: Vec<_> = rows
                .iter()
                .map(|row| {
                    (row["value"] == true || row["value"] == "true", row["replayed"] == true)
                })
                .collect();
            assert_eq!(real, model.attempt(&script), "case {case}:\n{story}");
        }
    }
}
