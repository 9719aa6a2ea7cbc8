//! The central property of resuming: no yes is ever replayed after an answer or a step's result
//! that its giver did not have. It is checked over random scripts with forms and parallel branches,
//! which are edited between attempts and answered both by variables and remotely.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use serde_json::json;

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Input,
    Confirm,
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Grouping {
    Sequence,
    Form,
    Parallel,
}

/// A question or a `--once` step. An edit changes its `variant`, and so its key.
#[derive(Clone, Debug)]
struct Item {
    id: String,
    kind: Kind,
    variant: char,
}

type Script = Vec<(Grouping, Vec<Item>)>;
/// The texts of questions and the names of steps, each with its value.
type Received = HashSet<(String, String)>;

impl Item {
    fn text(&self) -> String {
        format!("{}{}", self.id, self.variant)
    }

    /// A step's value is the process id of its execution, and is reported as an answer's is.
    fn command(&self) -> String {
        let (id, text) = (&self.id, self.text());
        match self.kind {
            Kind::Input => format!("ask input --id {id} {text}"),
            Kind::Confirm => format!("ask confirm --id {id} {text}"),
            Kind::Step => format!(
                r#"v=$(ask step -q --once {id} -- sh -c 'echo $$' {text}); echo "ask: \"{text}\" $v (step)" >&2"#
            ),
        }
    }

    fn random_value(kind: Kind, random: &mut Rng) -> &'static str {
        match kind {
            Kind::Confirm => ["yes", "yes", "yes", "no"][random.usize(..4)],
            _ => ["a", "a", "b"][random.usize(..3)],
        }
    }
}

fn random_script(random: &mut Rng) -> Script {
    let group = |number| {
        let grouping = [Grouping::Sequence, Grouping::Form, Grouping::Parallel][random.usize(..3)];
        let kinds = [Kind::Input, Kind::Confirm, Kind::Confirm, Kind::Step];
        let mut item = |letter| Item {
            id: format!("q{number}{letter}"),
            kind: kinds[random.usize(..if grouping == Grouping::Form { 3 } else { 4 })],
            variant: 'A',
        };
        (grouping, vec![item('a'), item('b')])
    };
    (0..3).map(group).collect()
}

fn shell(script: &Script) -> String {
    let line = |(grouping, items): &(Grouping, Vec<Item>)| {
        let commands: Vec<_> = items.iter().map(|item| format!("({})", item.command())).collect();
        let field = |item: &Item| json!({"id": item.id, "question": item.text(), "kind": format!("{:?}", item.kind)});
        match grouping {
            Grouping::Sequence => commands.join("; "),
            Grouping::Parallel => commands.join(" & ") + " & wait",
            Grouping::Form => {
                format!("ask form - <<<'{}'", json!(items.iter().map(field).collect::<Vec<_>>()))
            }
        }
    };
    script.iter().map(|group| line(group) + "\n").collect::<String>() + "exit 1"
}

/// Returns the value of each question and step that has one, and whether it was replayed.
fn results(stderr: &str) -> HashMap<String, (String, bool)> {
    let result = |line: &str| {
        let (text, rest) = line.strip_prefix("ask: \"")?.split_once("\" ")?;
        let (value, origin) = rest.split_once(" (")?;
        Some((text.to_owned(), (value.to_owned(), origin.starts_with("replayed"))))
    };
    stderr.lines().filter_map(result).collect()
}

#[derive(Default)]
struct Checker {
    /// For each saved yes, what each attempt that gave or replayed it had received.
    givers: HashMap<String, Vec<Received>>,
    replayed_yeses: usize,
}

impl Checker {
    /// Checks one attempt, and returns all that it has received.
    fn check(&mut self, script: &Script, results: &HashMap<String, (String, bool)>) -> Received {
        let all: Received =
            results.iter().map(|(text, (value, _))| (text.clone(), value.clone())).collect();
        let mut before = Received::new();
        for (grouping, items) in script {
            let before_group = before.clone();
            for text in items.iter().map(Item::text) {
                let Some((value, replayed)) = results.get(&text) else { continue };
                let givers = self.givers.entry(text.clone()).or_default();
                if *replayed && value == "yes" {
                    let known =
                        if *grouping == Grouping::Parallel { &before_group } else { &before };
                    assert!(
                        givers.iter().any(|had| known.is_subset(had)),
                        "{text} after {known:?}"
                    );
                    self.replayed_yeses += 1;
                } else {
                    givers.clear();
                }
                givers.push(all.clone());
                before.insert((text, value.clone()));
            }
        }
        all
    }
}

fn answer_remotely(sh: &Sandbox, checker: &mut Checker, mut had: Received, random: &mut Rng) {
    let mut open = sh.rows("ask pending --json");
    random.shuffle(&mut open);
    for question in &open[..random.usize(..=open.len())] {
        let kind = if question["kind"] == "confirm" { Kind::Confirm } else { Kind::Input };
        let (text, value) =
            (question["question"].as_str().unwrap(), Item::random_value(kind, random));
        println!("ask answer {text} {value}");
        sh.gives(&format!("ask answer {} {value}", question["ticket"]), 0, "");
        had.insert((text.to_owned(), value.to_owned()));
        checker.givers.insert(text.to_owned(), vec![had.clone()]);
    }
}

/// An export that is fed back must not say yes where this attempt got a no, or no answer.
fn check_export(sh: &Sandbox, attempt: &HashMap<String, (String, bool)>) {
    let fed_back =
        sh.done("ask export n >a.json; ASK_STATE_DIR=other ask run --answers a.json bash s.sh");
    for (text, (value, _)) in results(&fed_back.stderr).iter().filter(|(_, it)| it.0 == "yes") {
        assert_eq!(attempt.get(text).map(|it| &it.0), Some(value), "{text}: {}", sh.read("a.json"));
    }
}

#[test]
fn no_yes_is_replayed_after_something_that_its_giver_did_not_have() {
    let mut replayed_yeses = 0;
    for case in 0..rounds(6, 200) as u64 {
        let mut random = Rng::with_seed(seed() << 32 | case);
        let (sh, mut checker, mut script) =
            (Sandbox::new(), Checker::default(), random_script(&mut random));
        for attempt in 0..12 {
            let (group, index) = (random.usize(..script.len()), random.usize(..2));
            let edited = &mut script[group].1[index];
            match random.u8(..6) {
                0 | 1 => edited.variant = if edited.variant == 'A' { 'B' } else { 'A' },
                2 => script.swap(0, group),
                _ => {}
            }
            let mut variables = String::new();
            for item in script.iter().flat_map(|(_, items)| items) {
                if attempt == 0 || random.u8(..6) == 0 {
                    let value = Item::random_value(item.kind, &mut random);
                    variables += &format!("ASK_ANSWER_{}={value} ", item.id.to_uppercase());
                }
            }
            sh.write("s.sh", shell(&script));
            let stderr =
                sh.done(&format!("{variables} ask run --name n --resume bash s.sh")).stderr;
            println!("case {case}, attempt {attempt}:\n{}\n{stderr}", shell(&script));
            let results = results(&stderr);
            let received = checker.check(&script, &results);
            if attempt % 3 == 2 {
                check_export(&sh, &results);
            }
            answer_remotely(&sh, &mut checker, received, &mut random);
        }
        replayed_yeses += checker.replayed_yeses;
    }
    assert!(replayed_yeses > 10, "too few yeses were replayed to show anything");
}
