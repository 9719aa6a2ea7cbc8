//! An oracle that knows nothing of the rules of resuming.
//!
//! A generated script prints what it is about to do, and logs what it does. A simulated person reads
//! that output, and approves most of it. Between attempts the world changes. Three things must hold:
//!
//! 1. Each action that runs was approved as it was shown.
//! 2. No step is skipped after its input was replaced.
//! 3. If nothing has changed, nothing is asked and no step runs.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fastrand::Rng;
use serde_json::Value;

use crate::support::*;

/// The parts that a script is made of. `@` stands for the part's name, which is also the topic of
/// its questions. Its world is the files `@.value`, `@.list` and `@.delay`.
const PARTS: [&str; 15] = [
    // A plan, shown in each of the ways that a script has.
    r#"v=$(<@.value); echo "about to @ $v"; sure "@?" && act @ $v"#,
    r#"v=$(<@.value); echo "about to @ $v" >&2; answer @x >/dev/null; sure "@?" && act @ $v"#,
    r#"v=$(<@.value); ask note "about to @ $v"; sure "@?" && act @ $v"#,
    r#"ask step plan -- sed 's/^/about to @ /' @.value >@.plan; sure "@?" && act @ $(<@.value)"#,
    r#"v=$(<@.value); echo "about to @ $v"; sure "@?" --key-file @.value && act @ $v"#,
    r#"v=$(<@.value); ask step s -- sh -c "echo about to @ $v; ask confirm @?"; judge && act @ $v"#,
    // Loops over a list that is reordered, and that grows and shrinks.
    r#"for f in $(<@.list); do echo "about to @ $f"; sure "@?" && act @ $f; done"#,
    r#"for f in $(<@.list); do echo "about to @ $f"; sure "@?" --key $f && act @ $f; done"#,
    r#"for f in $(<@.list); do echo "about to @ $f"; a=$(ask select "@?" yes no) || exit; b=$(ask select "@?" yes no --detail Really) || exit; [ $a = no -a $b = no ] || act @ $f; done"#,
    // The person knows these actions from the answers that they gave.
    r#"e=$(answer @) || exit; sure "@ with your answer?" && act @ $e"#,
    r#"form=$(ask form --shell - <<<'[{"id": "@", "question": "@"}, {"id": "go", "kind": "confirm", "question": "@ with your answer?"}]') || exit
       eval "$form"; ! $ask_go || act @ $ask_@"#,
    // Parallel branches, which come to their questions in any order.
    r#"v=$(<@.value); for h in a b c; do echo "about to @$h $v"; done; pids=
       for h in a b c; do (grep -q $h @.delay && sleep 0.03; sure "@$h?" --key $v && ask step --once --key $v @$h -- bash -c "act @$h $v"; :) & pids+=" $!"; done
       status=0; for pid in $pids; do wait $pid || status=$?; done; [ $status = 0 ] || exit $status"#,
    // Steps whose input comes from before them.
    r#"once --key-file @.value build@ -- cp @.value @.built; once upload@ -- cp @.built @.live; same @.value @.live"#,
    r#"E=$(answer @) || exit; export E; echo $E >@.wanted; once set@ -- sh -c 'echo $E >@.live'; same @.wanted @.live"#,
    r#"v=$(<@.value); echo "about to @ $v"; if sure "@?"; then once apply@ -- cp @.value @.live; same @.value @.live; act @ $v; fi"#,
];

const FUNCTIONS: &str = r#"
act() { echo "$*" >>actions; }; export -f act
judge() { case $? in 0) return 0 ;; 1) return 1 ;; *) exit 3 ;; esac; }
sure() { ask confirm "$@"; judge; }
answer() { ask input --id $1 $1; }
once() { ask step --once "$@" || exit; }
same() { cmp -s $1 $2 || echo "$2" >>stale; }
"#;

const FINISHED: i32 = 9;

struct World {
    sh: Sandbox,
    random: Rng,
    names: Vec<String>,
    /// The actions that the person has approved.
    approved: HashSet<String>,
    /// The latest answer to each text question.
    answers: HashMap<String, String>,
    questions_asked: usize,
    story: String,
}

impl World {
    fn new(case: u64) -> Self {
        let (sh, mut random) = (Sandbox::new(), Rng::with_seed(seed() << 32 | case));
        let mut script = FUNCTIONS.to_owned();
        if case % 3 == 2 {
            script += "exec > >(tee log) 2>&1\n";
        }
        // Every kind of part is in one of any five cases in a row.
        let mut kinds: Vec<_> = (0..3).map(|n| (case as usize + 5 * n) % PARTS.len()).collect();
        kinds.push(random.usize(..PARTS.len()));
        random.shuffle(&mut kinds);
        let names: Vec<_> = (0..kinds.len()).map(|number| format!("part{number}")).collect();
        for (name, kind) in names.iter().zip(kinds) {
            let part = PARTS[kind].replace('@', name);
            script += &format!("{part}\n[ ! -e {name}.fails ] || exit 7\n");
            for (file, content) in [("value", "v1\n"), ("list", "a b c"), ("delay", "a")] {
                sh.write(&format!("{name}.{file}"), content);
            }
        }
        sh.write("s.sh", format!("{script}exit {FINISHED}\n"));
        let (approved, answers) = Default::default();
        Self { sh, random, names, approved, answers, questions_asked: 0, story: script }
    }

    /// Changes one part's world, sometimes back to what it was. It returns variables for the attempt.
    fn change(&mut self) -> String {
        let name = self.random.choice(&self.names).unwrap().clone();
        let mut items = ["a", "b", "c", "d", "e"];
        self.random.shuffle(&mut items);
        let (list, value) = (items[..self.random.usize(2..5)].join(" "), self.random.u8(1..5));
        self.story += &format!("# {name} is now v{value} and {list}\n");
        self.sh.write(&format!("{name}.value"), format!("v{value}\n"));
        self.sh.write(&format!("{name}.list"), list);
        if self.random.bool() {
            self.sh.done(&format!("ask forget n --id {name}"));
            return String::new();
        }
        format!("ASK_ANSWER_{}=e{value}", name.to_uppercase())
    }

    /// Runs an attempt, checks what it has done, and answers what it has left open.
    fn attempt(&mut self, variables: &str) -> i32 {
        for name in &self.names {
            self.sh.write(&format!("{name}.delay"), ["a", "b", "c"][self.random.usize(..3)]);
        }
        // The pipe is read to its end, which is when `tee` has ended too.
        let done = self.sh.done(&format!(
            "set -o pipefail; rm -f *.plan actions; {variables} {RESUME} 2>&1 | cat"
        ));
        let screen = String::from_utf8(done.stdout).unwrap();
        self.story += &format!("# {variables} exit {}\n{screen}", done.code);
        if let Some((variable, value)) = variables.split_once('=')
            && screen.contains(&format!("from {variable}"))
        {
            self.answers
                .insert(variable.replace("ASK_ANSWER_", "").to_lowercase(), value.to_owned());
        }
        for action in self.sh.read("actions").lines() {
            assert!(self.approved.contains(action), "nobody approved {action:?}:\n{}", self.story);
        }
        assert_eq!(self.sh.read("stale"), "", "a step was skipped:\n{}", self.story);

        let screen = screen + &String::from_utf8(self.sh.done("cat *.plan").stdout).unwrap();
        let mut open = self.sh.rows("ask pending --json");
        self.random.shuffle(&mut open);
        let mut unknown: HashSet<_> = open.iter().filter_map(|it| it["id"].as_str()).collect();
        for question in &open {
            let value = self.decide(question, &screen, &unknown);
            unknown.remove(question["id"].as_str().unwrap_or_default());
            self.story += &format!("# {} gets {value}\n", question["question"]);
            self.sh.gives(&format!("ask answer {} {value}", question["ticket"]), 0, "");
            self.questions_asked += 1;
        }
        done.code
    }

    /// Answers as a person does who has read the screen. `unknown` are the ids that are still open.
    fn decide(&mut self, question: &Value, screen: &str, unknown: &HashSet<&str>) -> String {
        let text = question["question"].as_str().unwrap();
        let topic = text.split([' ', '?']).next().unwrap();
        let action = if text.starts_with("Step ") {
            return "again".to_owned();
        } else if question["kind"] == "input" {
            let value = format!("e{}", self.random.u8(1..5));
            self.answers.insert(topic.to_owned(), value.clone());
            return value;
        } else if text.contains("your answer") {
            let answer = if unknown.contains(topic) { "unknown" } else { &self.answers[topic] };
            format!("{topic} {answer}")
        } else {
            let (_, shown) = screen.rsplit_once(&format!("about to {topic} ")).unwrap();
            format!("{topic} {}", shown.split_whitespace().next().unwrap())
        };
        let is_welcome = BuildHasherDefault::<DefaultHasher>::default().hash_one(&action) % 4 > 0;
        if is_welcome {
            self.approved.insert(action);
        }
        if is_welcome { "yes" } else { "no" }.to_owned()
    }

    fn finish(&mut self) {
        let has_finished = (0..60).any(|_| self.attempt("") == FINISHED);
        assert!(has_finished, "it keeps asking:\n{}", self.story);
    }

    fn executions(&self) -> usize {
        self.sh
            .rows("ask log n --json")
            .iter()
            .filter(|row| row["name"].as_str().is_some_and(|name| name.contains("part")))
            .count()
    }
}

fn check(case: u64) {
    let mut world = World::new(case);
    world.finish();
    for _ in 0..rounds(4, 10) {
        // An attempt in between fails somewhere, in a world that may change again after it.
        for _ in 0..world.random.usize(1..3) {
            let variables = world.change();
            let failing = format!("{}.fails", world.random.choice(&world.names).unwrap());
            world.sh.write(&failing, "");
            world.attempt(&variables);
            std::fs::remove_file(world.sh.path(&failing)).unwrap();
        }
        world.finish();

        let before = (world.questions_asked, world.executions());
        assert_eq!(world.attempt(""), FINISHED, "it asks twice:\n{}", world.story);
        assert_eq!((world.questions_asked, world.executions()), before, "{}", world.story);
    }
    assert!(!world.approved.is_empty(), "nothing was approved, so nothing was shown");
}

#[test]
fn nothing_runs_unapproved_and_nothing_is_asked_twice() {
    (0..rounds(5, 150) as u64).for_each(check);
}
