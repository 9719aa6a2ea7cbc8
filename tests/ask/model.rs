//! A model of resuming, against the real thing, over random scripts, edits and forgets.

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

struct Saved {
    slot: (Key, usize),
    value: bool,
    cache: bool,
}

/// Oldest first; and the last value of each slot, also of those that have fallen.
#[derive(Default)]
struct Model {
    saved: Vec<Saved>,
    last: HashMap<(Key, usize), bool>,
}

impl Model {
    /// Removes a slot, and the yeses and finished steps that were saved after an answer, unless the
    /// attempt has passed them.
    fn remove(&mut self, at: usize, passed: &[(Key, usize)]) {
        let is_answer = !matches!(self.saved.remove(at).slot.0, Key::Once(_));
        let rests_on_it = |it: &mut Saved| {
            is_answer
                && it.value
                && it.cache
                && !matches!(it.slot.0, Key::Input(_))
                && !passed.contains(&it.slot)
        };
        self.saved.extract_if(at.., rests_on_it).for_each(drop);
    }

    fn forget(&mut self, key: Key) {
        while let Some(at) = self.saved.iter().position(|it| it.slot.0 == key) {
            self.remove(at, &[]);
        }
    }

    /// For each line: its value, and whether that was replayed.
    fn attempt(&mut self, script: &[Line]) -> Vec<(bool, bool)> {
        let (mut reached, mut results) = (Vec::new(), Vec::new());
        for &Line { key, value, supplied, cache } in script {
            let slot = (key, reached.iter().filter(|(earlier, _)| *earlier == key).count());
            reached.push(slot);
            let at = self.saved.iter().position(|it| it.slot == slot);
            if let Some(it) =
                at.map(|at| &self.saved[at]).filter(|it| it.cache && cache && !supplied)
            {
                results.push((it.value, true));
                continue;
            }
            results.push((value, false));
            let is_step = matches!(key, Key::Once(_));
            let is_change =
                if is_step { value } else { self.last.insert(slot, value) != Some(value) };
            match at {
                Some(at) if !is_change => self.saved[at].cache = cache,
                _ => {
                    at.into_iter().for_each(|at| self.remove(at, &reached));
                    self.saved.extend((value || !is_step).then_some(Saved { slot, value, cache }));
                }
            }
            let lies_ahead = |it: &Saved| {
                matches!(it.slot.0, Key::Confirm(_))
                    && it.value
                    && it.cache
                    && !reached.contains(&it.slot)
            };
            self.saved.retain(|it| !(is_change && lies_ahead(it)));
        }
        results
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
            let (key, at) = (random_key(&mut random), random.usize(..keys.len()));
            match random.u8(..8) {
                0 => keys.insert(at, key),
                1 => keys[at] = key,
                2 => keys.swap(0, at),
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
