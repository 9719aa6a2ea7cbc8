//! The manual's GitLab recipes, run by gitlab-ci-local without a network.

use super::recipes::{ALL, BUILDS, checkout, recipes_under};
use crate::support::*;

const RUNNER: &str = "unshare --net gitlab-ci-local --shell-isolation --variable SHARED=$HOME";

/// Returns a repository with the recipe. Its jobs report to the home folder.
fn project(heading: &str) -> Option<Sandbox> {
    let sh = (installed("gitlab-ci-local") && is_possible("unshare --net true")).then(checkout)?;
    let recipes = recipes_under("docs/ci.md", heading);
    sh.write(".gitlab-ci.yml", recipes.iter().find(|it| !it.contains("\njobs:")).unwrap());
    sh.gives(
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm one",
        0,
        "",
    );
    Some(sh)
}

#[track_caller]
fn run(sh: &Sandbox, arguments: &str, is_green: bool, calls: &str) {
    let done = sh.done(&format!("{RUNNER} {arguments} >&2"));
    assert_eq!(done.code == 0, is_green, "{}", done.stderr);
    sh.gives("sort ~/calls", 0, calls);
}

#[test]
fn a_retried_job_does_not_build_again() {
    let Some(sh) = project("Resume when a job is retried") else { return };
    sh.done("touch ~/deploy-fails");
    run(&sh, "", false, BUILDS);
    sh.done("rm ~/deploy-fails");
    run(&sh, "deploy", true, ALL);
}

#[test]
fn a_manual_job_deploys_what_was_built() {
    let Some(sh) = project("Approve in a second job") else { return };
    run(&sh, "", true, BUILDS);
    run(&sh, "approve", true, ALL);
}

#[test]
fn a_waiting_job_takes_the_answer_for_its_own_target() {
    let Some(sh) = project("Wait for a phone") else { return };
    std::thread::scope(|scope| {
        scope.spawn(|| run(&sh, "", false, "build eu\nbuild us\ndeploy eu\n"));
        // No topic can be reached from there, so the answers take the other way.
        for open in sh.pending(2) {
            let answer = if open["question"] == "Deploy to eu?" { "yes" } else { "no" };
            sh.done(&format!("ask answer {} {answer}", open["ticket"]));
        }
    });
}
