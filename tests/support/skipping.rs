//! Tests that cannot run here. The test runner counts them as passed, so they are listed at the end.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::{Mutex, Once, PoisonError};
use std::{env, thread};

/// The names of the skipped tests, by the reason.
type Skipped = BTreeMap<String, BTreeSet<String>>;

static SKIPPED: Mutex<Skipped> = Mutex::new(BTreeMap::new());

/// Whether a program is installed. If not, the test is skipped.
pub fn installed(program: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| folder.join(program).is_file())
        || skipped(&format!("{program} is not installed"))
}

/// Notes that a test is skipped, in whole or in part, and returns false. In CI that is a failure.
#[allow(unsafe_code, reason = "the test runner has no other way to run something at its end")]
pub fn skipped(why: &str) -> bool {
    static REGISTER: Once = Once::new();
    assert!(env::var_os("ASK_TEST_SKIP_NOTHING").is_none(), "{why}");
    // SAFETY: the function lives as long as the process, and does not panic.
    REGISTER.call_once(|| _ = unsafe { libc::atexit(print_summary) });
    let test = thread::current().name().unwrap_or_default().to_owned();
    let mut all = SKIPPED.lock().unwrap_or_else(PoisonError::into_inner);
    all.entry(why.to_owned()).or_default().insert(test);
    false
}

extern "C" fn print_summary() {
    let all = SKIPPED.lock().unwrap_or_else(PoisonError::into_inner);
    let _ = std::io::stderr().write_all(summary(&all).as_bytes());
}

fn summary(all: &Skipped) -> String {
    let count = all.values().flatten().collect::<BTreeSet<_>>().len();
    let reasons = all.iter().map(|(why, tests)| format!("  {} because {why}\n", tests.len()));
    format!("Of the tests that passed, {count} skipped some or all of their checks:\n")
        + &reasons.collect::<String>()
}

#[test]
fn a_test_that_lacks_two_things_counts_once() {
    let lacking = |why: &str| (why.to_owned(), BTreeSet::from(["one".to_owned()]));
    let text = summary(&BTreeMap::from([lacking("no zsh"), lacking("no fish")]));
    assert!(
        text.contains(", 1 skipped") && text.contains("1 because no fish\n  1 because no zsh"),
        "{text}"
    );
}
