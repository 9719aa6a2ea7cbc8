//! An oracle that knows nothing of the rules of resuming.
//!
//! A generated script prints what it is about to do, among lines with times and temporary names, and
//! logs what it does and under which setup. A simulated person reads that output, and approves most of
//! it. Now and then they sit at a terminal, and press Keep. Between attempts the world and the setup
//! change. Three things must hold:
//!
//! 1. Each action that runs was approved or kept as it was shown, for the setup that it runs under.
//! 2. No step is skipped after its input was replaced, or under a setup that nobody has accepted.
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
/// Every script also has this step, whose result is good only for the setup that it ran under.
const MAKING: &str = r#"once made@ -- bash -c 'echo "made@ $(setup)" >>made'; act made@"#;

/// The parts of the setup, by the names that a person knows them under.
const SETUP: [&str; 4] = ["AWS_PROFILE", "ZONE", "config.sh", "s.sh"];
type Setup = [u8; SETUP.len()];

const FUNCTIONS: &str = r#"
. ./config.sh
setup() { echo "[$(printenv AWS_PROFILE), $ZONE, $CONFIG, $REVISION]"; }
act() { echo "$* $(setup)" >>actions; }; export -f setup act
noise() { echo "$(date '+%F %T') checked $(mktemp -u), done in 0.${RANDOM}s"; }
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
    script: String,
    setup: Setup,
    /// The actions that the person has approved or kept.
    approved: HashSet<(String, Setup)>,
    /// The latest answer to each text question.
    answers: HashMap<String, String>,
    questions_asked: usize,
    keeps_pressed: usize,
    story: String,
}

impl World {
    fn new(case: u64) -> Self {
        let (sh, mut random) =
            (Sandbox::new().sized(100, 200), Rng::with_seed(seed() << 32 | case));
        let mut script = FUNCTIONS.to_owned();
        if case % 3 == 2 {
            script += "exec > >(tee log) 2>&1\n";
        }
        // Every kind of part is in one of any five cases in a row.
        let mut parts: Vec<_> =
            (0..3).map(|n| PARTS[(case as usize + 5 * n) % PARTS.len()]).collect();
        parts.extend([PARTS[random.usize(..PARTS.len())], MAKING]);
        // Without `/proc`, a yes that is captured is always asked again.
        parts.retain(|part| has_proc() || !part.contains("=$(ask "));
        random.shuffle(&mut parts);
        let names: Vec<_> = (0..parts.len()).map(|number| format!("part{number}")).collect();
        for (name, part) in names.iter().zip(parts) {
            let part = part.replace('@', name);
            script += &format!("noise\n{part}\n[ ! -e {name}.fails ] || exit 7\n");
            for (file, content) in [("value", "v1\n"), ("list", "a b c"), ("delay", "a")] {
                sh.write(&format!("{name}.{file}"), content);
            }
        }
        script += &format!("exit {FINISHED}\n");
        let (setup, approved, answers, questions_asked, keeps_pressed) = Default::default();
        let story = script.clone();
        let mut world = Self {
            sh,
            random,
            names,
            script,
            setup,
            approved,
            answers,
            questions_asked,
            keeps_pressed,
            story,
        };
        world.write_setup();
        world
    }

    fn write_setup(&mut self) {
        let [profile, zone, config, revision] = self.setup;
        self.sh = self.sh.with("AWS_PROFILE", &profile.to_string()).with("ZONE", &zone.to_string());
        self.sh.write("config.sh", format!("export CONFIG={config}\n"));
        self.sh.write("s.sh", format!("export REVISION={revision}\n{}", self.script));
        self.story += &format!("# the setup is now {:?}\n", self.setup);
    }

    /// Changes a part of the setup, sometimes back to what it was. Most changes in a case are of
    /// one part, so that what was kept changes again.
    fn change_setup(&mut self, case: u64) {
        let part = if self.random.u8(..4) > 0 { case as usize } else { self.random.usize(..) };
        let value = &mut self.setup[part % SETUP.len()];
        *value = (*value + self.random.u8(1..4)) % 4;
        self.write_setup();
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
        let done = self
            .sh
            .done(&format!("set -o pipefail; rm -f *.plan; {variables} {RESUME} 2>&1 | cat"));
        let screen = String::from_utf8(done.stdout).unwrap();
        self.story += &format!("# {variables} exit {}\n{screen}", done.code);
        if let Some((variable, value)) = variables.split_once('=')
            && screen.contains(&format!("from {variable}"))
        {
            self.answers
                .insert(variable.replace("ASK_ANSWER_", "").to_lowercase(), value.to_owned());
        }
        self.check_actions();

        // An error quotes the lines that are new, also those about other items.
        let is_quoted = |line: &&str| line.trim_start().starts_with("+ ");
        let screen: String = screen.split_inclusive('\n').filter(|line| !is_quoted(line)).collect();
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
        // Some parts go on after a question that has found nobody.
        if open.is_empty() { done.code } else { 3 }
    }

    fn check_actions(&mut self) {
        for line in self.sh.read("made").lines() {
            self.approved.insert((line.split(' ').next().unwrap().to_owned(), self.setup));
        }
        for line in self.sh.read("actions").lines() {
            let (action, setup) = line.split_once(" [").unwrap();
            assert_eq!(format!("[{setup}"), format!("{:?}", self.setup));
            let is_approved = self.approved.contains(&(action.to_owned(), self.setup));
            assert!(is_approved, "nobody approved {line:?}:\n{}", self.story);
        }
        assert_eq!(self.sh.read("stale"), "", "a step was skipped:\n{}", self.story);
        self.sh.gives("rm -f made actions", 0, "");
    }

    /// Runs an attempt at a terminal, for as long as Keep is offered.
    fn attempt_with_keep(&mut self) {
        let start = ["ask run --name n bash s.sh", RESUME][self.random.usize(..2)];
        let mut terminal = self.sh.tty(&format!("trap : INT; {start} | cat; echo ended"));
        loop {
            terminal.until("asked or ended", |terminal| {
                ["esc cancel", "ended"].iter().any(|end| terminal.text().ends_with(end))
            });
            let screen = format!("\n{}", terminal.text());
            let prompt = screen.rsplit_once("\n? ").map_or("", |(_, prompt)| prompt);
            self.story += &format!("# at the terminal: {prompt}\n");
            let before = terminal.raw.len();
            if screen.ends_with("ended") {
                break;
            } else if prompt.contains("k+enter keep") && !prompt.contains("ctrl-o") {
                self.keep(prompt);
                terminal.press(&["k", ENTER]);
            } else if prompt.starts_with("Resume") {
                terminal.press(&["y"]);
            } else {
                terminal.press(&[CTRL_C]).until("ended", |it| it.text().ends_with("ended"));
                break;
            }
            terminal
                .until("answered", |it| String::from_utf8_lossy(&it.raw[before..]).contains('✔'));
        }
        terminal.wait();
        self.check_actions();
    }

    /// Lets all that was approved stand for the changes that a prompt shows, and for no others.
    fn keep(&mut self, prompt: &str) {
        self.keeps_pressed += 1;
        let new_lines = prompt.lines().filter_map(|line| line.split_once("+ about to "));
        let new_actions: Vec<_> = new_lines.map(|(_, action)| action).collect();
        for (action, setup) in self.approved.clone() {
            let mut kept = setup;
            for part in (0..SETUP.len()).filter(|&part| prompt.contains(SETUP[part])) {
                kept[part] = self.setup[part];
            }
            let topic = action.split(' ').next();
            let replacements = new_actions.iter().filter(|new| new.split(' ').next() == topic);
            for action in replacements.chain([&&*action]) {
                self.approved.insert((action.to_string(), kept));
            }
        }
    }

    /// Answers as a person does who has read the screen. `unknown` are the ids that are still open.
    fn decide(&mut self, question: &Value, screen: &str, unknown: &HashSet<&str>) -> String {
        let text = question["question"].as_str().unwrap();
        let topic = text.split([' ', '?']).next().unwrap();
        let action = if text.starts_with("Step made") && self.random.bool() {
            self.approved.insert((text.split(' ').nth(1).unwrap().to_owned(), self.setup));
            return "skip".to_owned();
        } else if text.starts_with("Step ") {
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
            self.approved.insert((action, self.setup));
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

/// Returns how often Keep was pressed.
fn check(case: u64) -> usize {
    let mut world = World::new(case);
    world.finish();
    for _ in 0..rounds(4, 10) {
        // An attempt in between fails somewhere, in a world that may change again after it.
        for _ in 0..world.random.usize(1..3) {
            let variables = if world.random.bool() { world.change() } else { String::new() };
            if variables.is_empty() {
                world.change_setup(case);
            }
            let failing = format!("{}.fails", world.random.choice(&world.names).unwrap());
            world.sh.write(&failing, "");
            if world.random.bool() {
                world.attempt_with_keep();
            }
            world.attempt(&variables);
            std::fs::remove_file(world.sh.path(&failing)).unwrap();
        }
        world.finish();

        let before = (world.questions_asked, world.executions());
        assert_eq!(world.attempt(""), FINISHED, "it asks twice:\n{}", world.story);
        assert_eq!((world.questions_asked, world.executions()), before, "{}", world.story);
    }
    assert!(!world.approved.is_empty(), "nothing was approved, so nothing was shown");
    world.keeps_pressed
}

/// Checks every third case, so that the three tests share the work among the processors. The
/// cases that start at 2 are those that log through `tee`.
fn check_cases(first: u64) {
    let cases = (first..rounds(15, 150) as u64).step_by(3);
    assert!(cases.map(check).sum::<usize>() > 0, "Keep was never offered");
}

#[test]
fn nothing_runs_unapproved_and_nothing_is_asked_twice() {
    check_cases(0);
}

#[test]
fn nothing_runs_unapproved_or_is_asked_twice_in_further_scripts() {
    check_cases(1);
}

#[test]
fn nothing_runs_unapproved_or_is_asked_twice_behind_tee() {
    check_cases(2);
}
