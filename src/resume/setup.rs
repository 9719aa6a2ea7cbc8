//! The *setup* of a script: its text, its variables, and the files that it works with. Each yes and
//! each finished step is saved with the digests of these, and is in doubt if one of them differs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::output::KeptOutput;
use super::{Change, Keys, Slot};
use crate::digest::{Digest, Digester};

/// The names under which [`Part::Place`] has the host and the starting folder.
pub const HOST: &str = "HOSTNAME";
pub const FOLDER: &str = "PWD";
/// The one name of [`Part::Commit`].
pub const HEAD: &str = "HEAD";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The text of a script of an enclosing `ask run`.
    Script,
    /// A file that a script loads with `source`.
    LoadedFile,
    /// A variable that one of those names, as it was when the script started.
    Variable,
    /// A variable such as `AWS_PROFILE`, as it is when `ask` is called.
    Target,
    Place,
    /// The start of the id of git's current commit. It is not salted, so that git can be asked
    /// which files have changed.
    Commit,
    /// A tracked file that differs from that commit.
    TrackedFile,
    /// A file that a step was given, under the digest of the argument that names it.
    GivenFile,
}

/// The digest of each thing, by its part and its name. What is not set or not there has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup(BTreeMap<Part, BTreeMap<String, Digest>>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SetupChange {
    pub part: Part,
    pub name: String,
    pub from: Option<Digest>,
    pub to: Option<Digest>,
}

/// What a yes or a step was given for, besides the answers, steps and output before it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// The number of the attempt, from 0.
    pub attempt: usize,
    pub arguments: Digest,
    pub setup: Setup,
}

/// Says which differences do not count in the running attempt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exceptions {
    /// The names that `--ignore-variable` was given.
    pub ignored: BTreeSet<String>,
    /// In CI, the variables that the scripts' own texts name. Outside CI this is `None`.
    pub in_ci: Option<BTreeSet<String>>,
}

/// What has happened to the setup in each attempt, up to the running one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SetupLog(pub Vec<AttemptSetup>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AttemptSetup {
    /// How it found things at its start.
    pub found: Basis,
    /// How it left them. This is `None` if it was killed.
    pub left: Option<Setup>,
    /// The changes that a person has kept in it.
    pub kept: Vec<SetupChange>,
    pub kept_output: Vec<KeptOutput>,
    /// If it has moved to another commit, the yeses and steps that it has not come to.
    pub unreached: BTreeSet<Slot>,
}

/// A saved yes or step, as far as its setup is concerned.
#[derive(Clone, Copy)]
pub struct Dependent<'a> {
    pub slot: Slot,
    pub basis: &'a Basis,
    pub keys: Keys,
    pub is_step: bool,
    /// This is false for a yes that no Keep covers.
    pub heeds_keep: bool,
}

impl Setup {
    pub fn get(&self, part: Part, name: &str) -> Option<Digest> {
        self.0.get(&part)?.get(name).copied()
    }

    pub fn set(&mut self, part: Part, name: impl Into<String>, digest: Digest) {
        self.0.entry(part).or_default().insert(name.into(), digest);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Part, &str, Digest)> {
        let entries = self.0.iter().flat_map(|(part, all)| all.iter().map(move |it| (*part, it)));
        entries.map(|(part, (name, digest))| (part, name.as_str(), *digest))
    }

    pub fn extend(&mut self, other: &Self) {
        other.iter().for_each(|(part, name, digest)| self.set(part, name, digest));
    }

    pub fn retain(&mut self, mut is_wanted: impl FnMut(Part, &str) -> bool) {
        self.0.iter_mut().for_each(|(part, all)| all.retain(|name, _| is_wanted(*part, name)));
    }

    /// Makes the digests differ from run to run, before they are stored.
    pub fn salted(mut self, salt: Digest) -> Self {
        let parts = self.0.iter_mut().filter(|(part, _)| **part != Part::Commit);
        for digest in parts.flat_map(|(_, all)| all.values_mut()) {
            *digest = salted(*digest, salt);
        }
        self
    }

    pub fn commit(&self) -> Option<Digest> {
        self.get(Part::Commit, HEAD)
    }
}

pub fn salted(digest: Digest, salt: Digest) -> Digest {
    Digester::new("salted").add(salt).add(digest).finish()
}

impl Part {
    fn is_tracked(self) -> bool {
        matches!(self, Self::Commit | Self::TrackedFile)
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Self::Variable | Self::Target | Self::Place)
    }
}

impl AttemptSetup {
    /// Returns how the script itself has changed something, if that is not to count as a change.
    fn own_change(&self, part: Part, name: &str) -> Option<[Option<Digest>; 2]> {
        let (found, left) = (&self.found.setup, self.left.as_ref()?);
        let values = [found, left].map(|setup| setup.get(part, name));
        let is_excused = match part {
            Part::Commit | Part::TrackedFile => found.commit().and(left.commit()).is_some(),
            // A file that the script makes and then loads brings the variables that it names along.
            Part::LoadedFile | Part::Variable => values[0].is_none(),
            _ => false,
        };
        (is_excused && values[0] != values[1]).then_some(values)
    }

    pub fn has_moved_to_other_commit(&self) -> bool {
        self.own_change(Part::Commit, HEAD).is_some()
    }
}

impl SetupLog {
    /// Returns the changes of arguments and setup since `saved` that nobody has kept.
    pub fn changes(&self, saved: Dependent, now: &Basis, exceptions: &Exceptions) -> Vec<Change> {
        let arguments = (saved.basis.arguments != now.arguments).then_some(Change::Arguments);
        let mut names: BTreeSet<_> =
            saved.basis.setup.iter().chain(now.setup.iter()).map(|it| (it.0, it.1)).collect();
        for attempt in self.0.iter().skip(saved.basis.attempt) {
            let both = attempt.found.setup.iter().chain(attempt.left.iter().flat_map(Setup::iter));
            names.extend(both.map(|it| (it.0, it.1)).filter(|(part, _)| part.is_tracked()));
        }
        let changes = names.into_iter().filter_map(|(part, name)| {
            let change = self.change_of(part, name, saved, now, exceptions.in_ci.is_some())?;
            exceptions.let_count(&change, saved).then_some(Change::Setup(change))
        });
        arguments.into_iter().chain(changes).collect()
    }

    fn change_of(
        &self,
        part: Part,
        name: &str,
        saved: Dependent,
        now: &Basis,
        is_ci: bool,
    ) -> Option<SetupChange> {
        let accepted = self.accepted(part, name, saved, is_ci);
        let (then, at_call) = (saved.basis.setup.get(part, name), now.setup.get(part, name));
        let to = if part.is_tracked() {
            let [earlier, start] = [saved.basis.attempt, now.attempt]
                .map(|number| self.0.get(number).map(|attempt| &attempt.found.setup));
            // Without git, then or now, there is nothing to compare.
            earlier?.commit().and(start?.commit())?;
            match start?.get(part, name) {
                // The script has pulled or made a commit since it started.
                at_start if accepted.contains(&at_start) && part == Part::Commit => {
                    Some(at_call.filter(|_| at_call != then)?)
                }
                at_start => at_start,
            }
        } else if part == Part::GivenFile {
            Some(then.and(at_call).filter(|&content| !self.has_kept_content(saved, content))?)
        } else {
            at_call
        };
        let from = *accepted.last()?;
        (!accepted.contains(&to)).then(|| SetupChange { part, name: name.to_owned(), from, to })
    }

    /// Returns the values that are no change for a yes or a step, the latest last.
    fn accepted(
        &self,
        part: Part,
        name: &str,
        saved: Dependent,
        is_ci: bool,
    ) -> Vec<Option<Digest>> {
        let own = self.0.get(saved.basis.attempt).filter(|_| part.is_tracked());
        let mut accepted = vec![own.map_or(saved.basis, |it| &it.found).setup.get(part, name)];
        for (number, attempt) in self.0.iter().enumerate().skip(saved.basis.attempt) {
            let is_later = number > saved.basis.attempt;
            for kept in attempt.kept.iter().filter(|_| is_later && saved.heeds_keep) {
                if (kept.part, &*kept.name) == (part, name) && accepted.contains(&kept.from) {
                    accepted.push(kept.to);
                }
            }
            // A new commit would have put it in doubt, had the attempt come as far.
            let is_unseen =
                is_later && part == Part::Commit && attempt.unreached.contains(&saved.slot);
            if let Some([found, left]) = attempt.own_change(part, name)
                && accepted.contains(&found)
                && !is_unseen
            {
                // A CI job starts from a fresh checkout, which has none of the script's changes.
                accepted.retain(|value| *value != found || is_ci || !part.is_tracked());
                accepted.push(left);
            }
        }
        accepted
    }

    /// A file that a step is given may also be tracked or loaded. Its new content is kept only once.
    fn has_kept_content(&self, saved: Dependent, content: Digest) -> bool {
        let mut kept = self.since(saved.basis).flat_map(|attempt| &attempt.kept);
        kept.any(|kept| !kept.part.is_variable() && kept.to == Some(content))
    }

    /// Yields the attempts after the one that has saved something.
    pub(super) fn since(&self, saved: &Basis) -> impl Iterator<Item = &AttemptSetup> {
        self.0.iter().skip(saved.attempt + 1)
    }

    /// Returns the basis that a yes or a step will have when the last attempt comes to it, as far as
    /// the start of that attempt tells. What the script has set by itself is taken to stay the same.
    pub fn expected(&self, saved: &Basis) -> Basis {
        let (Some(earlier), Some(last)) = (self.0.get(saved.attempt), self.0.last()) else {
            return saved.clone();
        };
        let (earlier, start) = (&earlier.found, &last.found);
        let mut setup = Setup::default();
        for (part, name, _) in saved.setup.iter().chain(start.setup.iter()) {
            let then = saved.setup.get(part, name);
            let is_from_start = then == earlier.setup.get(part, name);
            if let Some(digest) = if is_from_start { start.setup.get(part, name) } else { then } {
                setup.set(part, name, digest);
            }
        }
        let is_outermost = saved.arguments == earlier.arguments;
        let arguments = if is_outermost { start.arguments } else { saved.arguments };
        Basis { attempt: start.attempt, arguments, setup }
    }
}

impl Exceptions {
    fn let_count(&self, change: &SetupChange, saved: Dependent) -> bool {
        let SetupChange { part, name, from, to } = change;
        match (part, &self.in_ci) {
            (Part::Commit | Part::TrackedFile | Part::GivenFile, _) => saved.keys != Keys::File,
            (Part::Script | Part::LoadedFile, _) => true,
            _ if self.ignored.contains(name) => false,
            (Part::Place, Some(_)) => false,
            // The job that deploys often gets more variables than the one that has asked.
            (_, Some(named)) if from.is_none() || to.is_none() => {
                *part == Part::Variable
                    && named.contains(name)
                    && !saved.is_step
                    && saved.keys == Keys::None
            }
            _ => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads words such as `HEAD=1`, `app.c=2` and `TARGET=3`.
    fn setup(words: &str) -> Setup {
        let mut setup = Setup::default();
        for (name, value) in words.split_whitespace().filter_map(|word| word.split_once('=')) {
            let part = match name {
                HEAD => Part::Commit,
                HOST => Part::Place,
                "AWS_PROFILE" => Part::Target,
                "env.sh" => Part::LoadedFile,
                _ if name.contains('.') => Part::TrackedFile,
                _ => Part::Variable,
            };
            setup.set(part, name, Digest::of_value(value));
        }
        setup
    }

    /// Each attempt is what it found, and after `>` what it left. The first has saved a step.
    fn log(attempts: &[&str]) -> SetupLog {
        let attempt = |(number, text): (usize, &&str)| {
            let (found, left) = text.split_once('>').map_or((*text, None), |it| (it.0, Some(it.1)));
            let found = Basis { attempt: number, setup: setup(found), ..Basis::default() };
            AttemptSetup { found, left: left.map(setup), ..AttemptSetup::default() }
        };
        SetupLog(attempts.iter().enumerate().map(attempt).collect())
    }

    fn step(log: &SetupLog) -> Dependent<'_> {
        let basis = &log.0[0].found;
        Dependent {
            slot: Slot::default(),
            basis,
            keys: Keys::None,
            is_step: true,
            heeds_keep: true,
        }
    }

    fn changes(log: &SetupLog, saved: Dependent, exceptions: &Exceptions) -> Vec<SetupChange> {
        let changes = log.changes(saved, &log.expected(saved.basis), exceptions);
        changes.iter().filter_map(Change::setup).cloned().collect()
    }

    fn names(attempts: &[&str], exceptions: &Exceptions) -> String {
        let log = log(attempts);
        Vec::from_iter(changes(&log, step(&log), exceptions).into_iter().map(|it| it.name))
            .join(" ")
    }

    fn here(attempts: &[&str]) -> String {
        names(attempts, &Exceptions::default())
    }

    fn ci() -> Exceptions {
        Exceptions { in_ci: Some(["TARGET".to_owned()].into()), ..Exceptions::default() }
    }

    #[test]
    fn tracked_files_are_compared_with_how_the_script_left_them() {
        assert_eq!(here(&["HEAD=1 > HEAD=2 v.txt=2", "HEAD=2 v.txt=2"]), "");
        assert_eq!(here(&["HEAD=1 > HEAD=1 v.txt=2", "HEAD=1"]), "v.txt");
        assert_eq!(here(&["HEAD=1 > HEAD=1", "HEAD=1 > HEAD=1 v.txt=2", "HEAD=1 v.txt=2"]), "");
    }

    #[test]
    fn after_a_kill_they_are_compared_with_the_start() {
        assert_eq!(here(&["HEAD=1", "HEAD=1 v.txt=2"]), "v.txt");
    }

    #[test]
    fn in_ci_either_will_do() {
        for (now, changed) in [("HEAD=1", ""), ("HEAD=1 v.txt=2", ""), ("HEAD=1 v.txt=3", "v.txt")]
        {
            assert_eq!(names(&["HEAD=1 > HEAD=1 v.txt=2", now], &ci()), changed);
        }
    }

    #[test]
    fn without_git_on_either_side_there_is_no_change() {
        assert_eq!(here(&["HEAD=1 a.c=1 > HEAD=1 a.c=1", ""]), "");
        assert_eq!(here(&[" > ", "HEAD=1 a.c=1"]), "");
    }

    #[test]
    fn a_change_stands_until_it_is_undone() {
        let (first, second) = ("HEAD=1 > HEAD=1", "HEAD=1 a.c=2 > HEAD=1 a.c=2");
        assert_eq!(here(&[first, second, "HEAD=1 a.c=2"]), "a.c");
        assert_eq!(here(&[first, second, "HEAD=1"]), "");
    }

    #[test]
    fn a_commit_that_the_script_has_pulled_is_a_change_for_what_it_had_not_passed() {
        let mut log = log(&["HEAD=1 > HEAD=1", "HEAD=1 > HEAD=2", "HEAD=2"]);
        let pulled = Basis { attempt: 1, setup: setup("HEAD=2"), ..Basis::default() };
        let so_far =
            SetupLog(vec![log.0[0].clone(), AttemptSetup { left: None, ..log.0[1].clone() }]);
        assert_eq!(so_far.changes(step(&log), &pulled, &Exceptions::default()).len(), 1);
        assert_eq!(changes(&log, step(&log), &Exceptions::default()), []);
        log.0[1].unreached.insert(Slot::default());
        assert_eq!(changes(&log, step(&log), &Exceptions::default()).len(), 1);
    }

    #[test]
    fn a_key_file_replaces_only_the_files() {
        let log = log(&["HEAD=1 TARGET=1 > HEAD=1", "HEAD=2 a.c=1 TARGET=2"]);
        let count =
            |keys| changes(&log, Dependent { keys, ..step(&log) }, &Exceptions::default()).len();
        assert_eq!([Keys::None, Keys::Text, Keys::File].map(count), [3, 3, 1]);
    }

    #[test]
    fn keep_accepts_a_value_and_not_a_name() {
        let mut log = log(&["TARGET=1", "TARGET=2"]);
        log.0[1].kept = changes(&log, step(&log), &Exceptions::default());
        assert_eq!(changes(&log, step(&log), &Exceptions::default()), []);
        let with_phrase = Dependent { heeds_keep: false, ..step(&log) };
        assert_eq!(changes(&log, with_phrase, &Exceptions::default()).len(), 1);
        log.0.push(self::log(&["", "", "TARGET=3"]).0.remove(2));
        assert_eq!(changes(&log, step(&log), &Exceptions::default()).len(), 1);
    }

    #[test]
    fn a_file_that_the_script_makes_and_loads_is_no_change() {
        assert_eq!(here(&[" > env.sh=1 PATH=1", "env.sh=1 PATH=1"]), "");
        assert_eq!(here(&[" > ", "env.sh=1"]), "env.sh");
        assert_eq!(here(&["env.sh=1 > env.sh=2", "env.sh=2"]), "env.sh");
    }

    #[test]
    fn in_ci_a_variable_that_was_set_once_counts_only_for_a_yes_without_a_key() {
        let log = log(&["HOSTNAME=1", "HOSTNAME=2 TARGET=1 OTHER=1 AWS_PROFILE=1"]);
        let yes = Dependent { is_step: false, ..step(&log) };
        let count = |saved| changes(&log, saved, &ci()).len();
        assert_eq!([yes, Dependent { keys: Keys::Text, ..yes }, step(&log)].map(count), [1, 0, 0]);
        assert_eq!(names(&["AWS_PROFILE=1", "AWS_PROFILE=2"], &ci()), "AWS_PROFILE");
    }
}
