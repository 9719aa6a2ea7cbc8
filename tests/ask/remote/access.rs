//! Only people who may push can answer on a pull request.

use crate::support::*;

const ASK: &str = "ask run --name n --resume ask confirm Deploy?";

#[test]
fn on_gitea_an_organisations_readers_do_not_count() {
    let Some(gitea) = Gitea::start() else { return };
    let job = |thread: &forge::Thread, voter: &str, variables: &str| {
        let sh = thread.job(&Sandbox::new());
        sh.done(&format!("{variables} {ASK}"));
        thread.react(voter, &thread.question("Deploy?"), "+1");
        let code = sh.done(&format!("{variables} {ASK}")).code;
        if code == 3 {
            assert_eq!(sh.done(&format!("{variables} {ASK}")).code, 3);
        }
        code
    };
    // The token can read its own team, but not the one that bob is in.
    let teams = [("write", "bot ann"), ("write", "bob"), ("read", "eve")];
    let thread = &gitea.organisation("mixed", &teams);
    assert_eq!([job(thread, "ann", ""), job(thread, "eve", ""), job(thread, "bob", "")], [0, 3, 3]);
    assert_eq!(thread.comments("name them in --approvers").len(), 2);
    assert_eq!(job(thread, "bob", "ASK_APPROVERS=bob"), 0);

    // The owner's token can look everybody up.
    let as_owner = format!("ASK_FORGE_TOKEN={}", thread.tokens["owner"]);
    assert_eq!([job(thread, "bob", &as_owner), job(thread, "eve", &as_owner)], [0, 3]);
    thread.job(&Sandbox::new()).fails(&format!("{as_owner} {ASK} --approvers eve"), 2, &["eve"]);

    let thread = &gitea.organisation("writers", &teams[..2]);
    assert_eq!(job(thread, "bob", ""), 0);
}

#[test]
fn a_vote_that_cannot_be_checked_gets_one_comment() {
    let github = GitHub::start();
    github.state().hides_permissions = true;
    let (thread, sh) = (&github.thread, github.thread.job(&Sandbox::new()));
    sh.done(ASK);
    thread.approve("Deploy?");
    thread.reply("ann", &thread.question("Deploy?"), "yes");
    (0..2).for_each(|_| _ = sh.fails(ASK, 3, &["may not check"]));
    assert_eq!(thread.comments("may not check").len(), 1);
}

#[test]
fn an_approver_who_could_never_answer_is_refused_before_anything_is_posted() {
    let (github, gitea) = (GitHub::start(), Gitea::start());
    for thread in [github.thread.clone()].into_iter().chain(gitea.as_ref().map(Gitea::issue)) {
        for name in ["eve", "nobody"] {
            thread.job(&Sandbox::new()).fails(&format!("{ASK} --approvers ann,{name}"), 2, &[name]);
        }
        assert!(thread.comments("").is_empty());
    }
}

#[test]
fn a_question_can_tighten_the_runs_rule_but_not_loosen_it() {
    for (of_run, of_question) in [
        ("--approvers bob", "--approvers ann,bob"),
        ("--approvers ann,bob", "--approvers BOB"),
        ("--approvals 2", "--approvals 1"),
        ("--approvals 1", "--approvals 2"),
        ("--not-by ann", "--approvers ann,bob"),
    ] {
        let GitHub { thread, .. } = &GitHub::start();
        let sh = thread.job(&Sandbox::new());
        let call = format!("ask run --name n --resume {of_run} ask confirm Deploy? {of_question}");
        sh.done(&call);
        for (voter, code) in [("ann", 3), ("bob", 0)] {
            thread.react(voter, &thread.question("Deploy?"), "+1");
            assert_eq!(sh.done(&call).code, code, "{call}");
        }
    }
    let sh = GitHub::start().thread.job(&Sandbox::new()).with("ASK_APPROVERS", "ann");
    sh.fails("ask confirm Deploy? --approvers bob", 2, &["named both"]);
}

#[test]
fn a_token_without_the_right_to_issues_is_told_so() {
    let github = GitHub::start();
    github.state().permissions = Some(vec!["pull-requests: write".to_owned()]);
    github.thread.job(&Sandbox::new()).fails(ASK, 6, &["issues: read"]);
}
