//! A yes on a pull request is for one commit, and only while that pull request can give one.

use serde_json::json;

use crate::support::forge::Thread;
use crate::support::*;

const FAILS_LATE: &str = "ask confirm Deploy? --approvals 1 || exit; exit 9";
const WAIT: &str = "ask confirm Deploy? --wait -t 5m -d yes";

/// Returns a job that has no saved state.
fn job(thread: &Thread) -> Sandbox {
    thread.job(&Sandbox::with_script(FAILS_LATE))
}

fn job_for_event(thread: &Thread, head: &str) -> Sandbox {
    let sh = job(thread).with("GITHUB_EVENT_PATH", "event.json");
    let event = json!({"pull_request": {"html_url": thread.address, "head": {"sha": head}}});
    sh.write("event.json", event.to_string());
    sh
}

#[test]
fn a_job_for_an_old_commit_posts_nothing_and_takes_no_yes() {
    let github = GitHub::start();
    let (thread, first) = (&github.thread, github.head());
    let [approved, waiting] = [(); 2].map(|()| job_for_event(thread, &first));
    approved.done(RESUME);
    thread.approve("Deploy?");
    assert_eq!([approved.done(RESUME).code, waiting.done(RESUME).code], [9, 3]);
    thread.approve("Deploy?");
    github.push();
    for sh in [approved, waiting, job(thread).with("ASK_FORGE_COMMIT", &first[..7])] {
        sh.fails(RESUME, 3, &["this job is for commit", &first[..7]]);
    }
    assert_eq!(thread.comments("Deploy?").len(), 2);
    assert!(thread.comments("is waiting").is_empty());
}

#[test]
fn an_old_job_leaves_the_comment_of_a_newer_one_alone() {
    let github = GitHub::start();
    let (sh, first) = (job(&github.thread), github.head());
    github.push();
    sh.done(RESUME);
    github.thread.approve("Deploy?");
    assert_eq!(
        [sh.with("ASK_FORGE_COMMIT", &first).done(RESUME).code, sh.done(RESUME).code],
        [3, 9]
    );
}

#[test]
fn the_merge_commit_may_be_the_jobs() {
    let github = GitHub::start();
    let sh = job(&github.thread).with("ASK_FORGE_COMMIT", &github.merge_commit());
    sh.done(RESUME);
    github.thread.approve("Deploy?");
    assert_eq!(sh.done(RESUME).code, 9);
    sh.with("ASK_FORGE_COMMIT", "main").fails(RESUME, 2, &["ASK_FORGE_COMMIT"]);
}

#[test]
fn the_comment_names_the_commit_and_the_job_also_when_it_is_settled() {
    let github = GitHub::start();
    let actions =
        "GITHUB_SERVER_URL=https://example.org GITHUB_REPOSITORY=acme/infra GITHUB_RUN_ID=7";
    let sh = job(&github.thread);
    sh.done(&format!("{actions} {RESUME}"));
    github.thread.approve("Deploy?");
    sh.done(RESUME);
    let body = github.thread.comments("Approved")[0]["body"].to_string();
    assert!(body.contains(&github.head()[..10]), "{body}");
    assert!(body.contains("(https://example.org/acme/infra/actions/runs/7)"), "{body}");
    job(&github.thread).with("CI_JOB_URL", "https://example.org/) @all").done(RESUME);
    assert!(github.thread.comments("@all").is_empty());
}

#[test]
fn a_new_commit_replaces_the_comments_of_other_jobs_with_the_same_name() {
    let github = GitHub::start();
    let thread = &github.thread;
    job(thread).done(RESUME);
    job(thread).done(&RESUME.replace("--name n", "--name other"));
    github.push();
    job(thread).done(RESUME);
    let comments = thread.comments("Deploy?");
    let is_replaced =
        comments.iter().map(|it| it["body"].as_str().unwrap().starts_with("### Replaced"));
    assert_eq!(is_replaced.collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_closed_pull_request_gives_no_yes() {
    let github = GitHub::start();
    let [approved, waiting] = [(); 2].map(|()| job(&github.thread));
    approved.done(RESUME);
    github.thread.approve("Deploy?");
    assert_eq!([approved.done(RESUME).code, waiting.done(RESUME).code], [9, 3]);
    github.thread.approve("Deploy?");
    github.set_stage(Stage::Closed);
    for sh in [&approved, &waiting, &job(&github.thread)] {
        sh.fails(RESUME, 3, &["it is closed"]);
    }
    assert_eq!(github.thread.comments("Deploy?").len(), 2);
    github.set_stage(Stage::Open);
    assert_eq!(waiting.done(RESUME).code, 9);
}

#[test]
fn a_merged_pull_request_gives_a_yes_only_to_a_later_question() {
    for is_saved in [true, false] {
        let github = GitHub::start();
        let sh = job(&github.thread);
        sh.done(RESUME);
        github.thread.approve("Deploy?");
        if is_saved {
            assert_eq!(sh.done(RESUME).code, 9);
        }
        github.set_stage(Stage::Merged);
        sh.fails(RESUME, 3, &["merge"]);
        github.thread.approve("Deploy?");
        assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
    }
}

#[test]
fn closing_merging_or_a_push_ends_a_wait() {
    let endings: [fn(&GitHub); 3] =
        [|it| it.set_stage(Stage::Closed), |it| it.set_stage(Stage::Merged), GitHub::push];
    for end in endings {
        let github = GitHub::start();
        let sh = job(&github.thread);
        let mut asker = sh.prompt(WAIT, "posted");
        end(&github);
        sh.ends(&mut asker, 3, "");
        assert_eq!(github.thread.comments("Deploy?").len(), 1);
    }
}

#[test]
fn gitea_says_when_an_issue_is_closed_or_a_pull_request_merged() {
    let Some(gitea) = Gitea::start() else { return };
    let issue = gitea.issue();
    let sh = job(&issue);
    let mut asker = sh.prompt(WAIT, "posted");
    issue.call("ann", "PATCH", &format!("issues/{}", issue.number), json!({"state": "closed"}));
    sh.ends(&mut asker, 3, "");

    let thread = gitea.pull_request();
    let sh = job(&thread);
    sh.done(RESUME);
    thread.approve("Deploy?");
    gitea.merge(&thread);
    sh.fails(RESUME, 3, &["merged"]);
    thread.approve("Deploy?");
    let path = format!("pulls/{}", thread.number);
    let merge = thread.call("ann", "GET", &path, json!(null))["merge_commit_sha"].clone();
    assert_eq!(sh.done(RESUME).code, 9);
    job(&thread).with("ASK_FORGE_COMMIT", merge.as_str().unwrap()).fails(RESUME, 3, &["posted"]);
}

#[test]
fn the_jobs_of_the_head_and_of_the_merge_commit_leave_each_other_alone() {
    let github = GitHub::start();
    let of_merge = job(&github.thread).with("ASK_FORGE_COMMIT", &github.merge_commit());
    of_merge.done(RESUME);
    github.thread.approve("Deploy?");
    assert_eq!([job(&github.thread).done(RESUME).code, of_merge.done(RESUME).code], [3, 9]);
}
