//! Approval on a pull request: the rules, which hold on a real Gitea and on a mock of GitHub alike.

use serde_json::json;

use crate::support::forge::{Thread, command};
use crate::support::*;

const APPLY: &str =
    "ask run --name n --resume ask confirm --id go Apply? --detail-file plan --json";

fn job(thread: &Thread) -> Sandbox {
    let sh = thread.job(&Sandbox::new());
    sh.write("plan", "1 to add");
    sh
}

fn only_people_with_write_access_count(thread: &Thread) {
    let sh = job(thread);
    sh.fails(&format!("{APPLY} >/dev/null"), 3, &[&thread.address]);
    let question = thread.question("1 to add");
    for user in ["eve", "bot"] {
        thread.react(user, &question, "+1");
        thread.reply(user, &question, "yes");
    }
    thread.react("ann", &question, "heart");
    assert_eq!(sh.done(APPLY).code, 3);
    thread.react("ann", &question, "+1");
    assert_eq!(sh.column(APPLY, "by"), json!(["ann"]));
    let [settled] = &thread.comments("1 to add")[..] else { panic!("it was posted twice") };
    assert!(settled["body"].as_str().unwrap().contains("Approved by `ann`"));
    assert!(!sh.stored().contains(&thread.tokens["bot"]));
}

fn two_approvals_need_two_people(thread: &Thread) {
    let sh = job(thread).with("ASK_APPROVALS", "2");
    assert_eq!(sh.done(APPLY).code, 3);
    let question = thread.question("1 to add");
    thread.react("ann", &question, "+1");
    thread.reply("ann", &question, "yes");
    assert!(sh.done(APPLY).stderr.contains("so far a yes from ann"));
    thread.reply("bob", &question, "yes");
    assert_eq!(sh.with("ASK_NOT_BY", "BOB").done(APPLY).code, 3);
    assert_eq!(sh.column(APPLY, "by"), json!(["ann,bob"]));
}

fn a_yes_to_an_old_plan_does_not_apply_a_new_one(thread: &Thread) {
    let sh = job(thread);
    sh.done(APPLY);
    thread.approve("1 to add");
    sh.write("plan", "40 to destroy");
    sh.fails(&format!("{APPLY} >/dev/null"), 3, &["earlier comment", "--key"]);
    assert!(thread.comments("1 to add")[0]["body"].as_str().unwrap().contains("Replaced"));
    let question = thread.question("40 to destroy");
    thread.react("ann", &question, "+1");
    thread.react("bob", &question, "-1");
    assert_eq!(sh.done(APPLY).code, 1);
}

fn a_wrong_value_gets_one_explanation(thread: &Thread) {
    let (sh, call) = (job(thread), "ask run --name n --resume ask select Where? eu us");
    sh.done(call);
    let question = thread.question("Where?");
    thread.reply("ann", &question, "moon");
    assert_eq!([sh.done(call).code, sh.done(call).code], [3, 3]);
    assert_eq!(thread.comments("moon").len(), 2);
    thread.reply("ann", &question, "us");
    sh.gives(call, 0, "us\n");
}

fn a_waiting_job_gets_a_no_with_its_reason(thread: &Thread) {
    let sh = job(thread);
    let mut asker = sh.prompt("ask confirm Merge? --feedback --wait -t 5m", "posted");
    thread.reply("bob", &thread.question("Merge?"), "no\r\nNot on a Friday");
    sh.ends(&mut asker, 1, "Not on a Friday\n");
}

fn a_wrong_token_ends_the_call(thread: &Thread) {
    let sh = job(thread).with("ASK_FORGE_TOKEN", "wrong-token");
    assert!(
        !sh.fails("ask confirm Go? --wait -t 5m", 6, &["ASK_FORGE_TOKEN"]).contains("wrong-token")
    );
}

fn a_long_plan_in_any_script_can_be_approved(thread: &Thread) {
    let sh = job(thread);
    sh.write("plan", "│ 名前 is deprecated 🚧 ──────\n".repeat(3000));
    sh.done(APPLY);
    thread.approve("名前");
    assert_eq!((sh.done(APPLY).code, thread.comments("\u{fffd}").len()), (0, 0));
}

const RULES: [fn(&Thread); 7] = [
    a_long_plan_in_any_script_can_be_approved,
    only_people_with_write_access_count,
    two_approvals_need_two_people,
    a_yes_to_an_old_plan_does_not_apply_a_new_one,
    a_wrong_value_gets_one_explanation,
    a_waiting_job_gets_a_no_with_its_reason,
    a_wrong_token_ends_the_call,
];

#[test]
fn the_rules_hold_on_github() {
    RULES.iter().for_each(|rule| rule(&GitHub::start().thread));
}

#[test]
fn the_rules_hold_on_gitea() {
    let Some(gitea) = Gitea::start() else { return };
    RULES.iter().for_each(|rule| rule(&gitea.issue()));

    let thread = gitea.pull_request();
    let sh = job(&thread);
    sh.done(APPLY);
    thread.approve("1 to add");
    let (head, path) = (gitea.commit("second"), format!("pulls/{}", thread.number));
    until("the commit arrived", || {
        thread.call("ann", "GET", &path, json!(null))["head"]["sha"] == head
    });
    assert!(sh.done(APPLY).stderr.contains("has a new commit"));
    thread.react("bob", &thread.question("1 to add"), "+1");
    assert_eq!(sh.column(APPLY, "by"), json!(["bob"]));
}

#[test]
fn an_edited_reply_is_no_yes() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.done(APPLY);
    let remark = thread.say("ann", "I will look at it.");
    thread.say("bob", "So will I.");
    thread.edit("bob", &remark, &command(&thread.question("Apply?"), "yes"));
    assert_eq!(sh.done(APPLY).code, 3);
}

#[test]
fn what_the_service_changes_on_posting_is_no_edit() {
    let github = GitHub::start();
    github.state().alters_new_comments = true;
    let sh = job(&github.thread);
    sh.done(APPLY);
    github.thread.reply("ann", &github.thread.question("Apply?"), "yes");
    assert_eq!(sh.done(APPLY).code, 0);
}

#[test]
fn a_question_that_was_edited_and_put_back_is_posted_anew() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.done(APPLY);
    let question = thread.question("Apply?");
    thread.edit("bob", &question, "Thumbs up for cake");
    thread.react("ann", &question, "+1");
    thread.edit("bob", &question, question["body"].as_str().unwrap());
    assert_eq!(sh.done(APPLY).code, 3);
    assert_ne!(thread.question("Apply?")["id"], question["id"]);
}

#[test]
fn a_saved_yes_ends_with_its_commit_or_when_it_no_longer_suffices() {
    let github = GitHub::start();
    let sh = job(&github.thread);
    sh.write("s.sh", "ask confirm Apply? || exit; exit 9");
    sh.done(RESUME);
    github.thread.approve("Apply?");
    assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
    github.push();
    assert_eq!(sh.done(RESUME).code, 3);
    github.thread.approve("Apply?");
    assert_eq!(sh.done(RESUME).code, 9);
    assert_eq!(sh.with("ASK_APPROVERS", "bob").done(RESUME).code, 3);
}

#[test]
fn with_approvers_no_other_yes_counts() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh =
        job(thread).with("ASK_APPROVERS", "Ann").with("ASK_YES", "1").with("ASK_ANSWER_GO", "yes");
    let call = "ask run --name n --resume ask confirm --id go Apply? --default yes";
    assert_eq!(sh.with("CI", "").tty(call).wait(), 3);
    sh.fails("ask answer go yes", 2, &["approvers"]);
    thread.react("bob", &thread.question("Apply?"), "+1");
    assert_eq!(sh.done(call).code, 3);
    thread.approve("Apply?");
    assert_eq!(sh.done(call).code, 0);
}

#[test]
fn with_approvers_a_piped_line_is_no_yes_to_gum() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.write("s.sh", "gum confirm Apply? && echo applied");
    let call = "echo y | ask run --name n --resume --adopt --approvers ann bash s.sh";
    sh.gives(call, 3, "");
    thread.approve("Apply?");
    sh.gives(call, 0, "applied\n");
}

#[test]
fn the_flags_of_a_run_hold_for_its_gates() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.write("s.sh", "echo data | ask gate Apply? -- cat");
    let call = "ask run --name n --resume --yes --approvals 2 --not-by BOB bash s.sh";
    sh.gives(call, 3, "");
    let question = thread.question("Apply?");
    assert!(question["body"].as_str().unwrap().contains("author of this comment cannot answer"));
    thread.react("ann", &question, "+1");
    thread.react("bob", &question, "+1");
    sh.gives(call, 3, "");
    sh.gives(&call.replace("BOB", "eve"), 0, "data\n");
}

#[test]
fn a_saved_yes_from_elsewhere_does_not_meet_approvers() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.write("s.sh", "ask confirm Apply? || exit; exit 9");
    assert_eq!(sh.with("ASK_YES", "1").done(RESUME).code, 9);
    assert_eq!(sh.with("ASK_APPROVALS", "1").done(RESUME).code, 3);
}

#[test]
fn with_approvers_time_running_out_takes_no_default_of_yes() {
    let GitHub { thread, .. } = &GitHub::start();
    job(thread).fails("ask confirm Apply? --approvers ann -d yes --wait -t 1", 124, &[]);
}

#[test]
fn a_phrase_needs_a_reply_and_no_reaction() {
    let GitHub { thread, .. } = &GitHub::start();
    let (sh, call) = (job(thread), "ask run --name n --resume ask confirm Drop? --phrase prod");
    sh.done(call);
    thread.approve("Drop?");
    sh.gives(call, 3, "");
    thread.reply("ann", &thread.question("Drop?"), "prod");
    sh.gives(call, 0, "");
}

#[test]
fn a_code_answers_its_own_question_only() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.write("s.sh", "ask input Tag? >/dev/null && ask input Note?");
    sh.done(RESUME);
    let first = thread.question("Tag?");
    thread.reply("ann", &first, "v1");
    sh.gives(RESUME, 3, "");
    thread.reply("ann", &first, "v2");
    sh.gives(RESUME, 3, "");
}

#[test]
fn a_comment_says_who_has_answered_elsewhere() {
    let GitHub { thread, .. } = &GitHub::start();
    job(thread).done(&format!("{APPLY}; ask answer go yes --by kim; {APPLY}"));
    assert!(thread.comments("Apply?")[0]["body"].as_str().unwrap().contains("kim"));
}

#[test]
fn a_secret_is_never_posted() {
    let GitHub { thread, .. } = &GitHub::start();
    job(thread).fails("ask run ask input Password? --secret --wait -t 1", 124, &[]);
    assert!(thread.comments("Password?").is_empty());
}

#[test]
fn approvers_need_a_forge_and_a_value() {
    let sh = Sandbox::new().with("ASK_YES", "1");
    sh.fails("ask confirm Go? --approvers ann", 2, &["ASK_FORGE"]);
    sh.fails("ask run --approvers ann echo started", 2, &["ASK_FORGE"]);
    let sh = GitHub::start().thread.job(&sh);
    for call in [
        "ASK_NOT_BY= ask confirm Go?",
        "ask run --approvers '' true",
        "ask confirm Go? --approvals 0",
    ] {
        sh.fails(call, 2, &[]);
    }
}

#[test]
fn a_comment_fits_and_its_text_stays_text() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread).with("DB_PASSWORD", "tulip77tulip");
    sh.write(
        "plan",
        format!("```\n@all\n/approve tulip77tulip\n{}last", "猫 <b>\n".repeat(50_000)),
    );
    sh.done(APPLY);
    let body = thread.question("Apply?")["body"].as_str().unwrap().to_owned();
    assert!(
        body.contains("It has 50004 lines") && body.contains("last") && !body.contains("tulip")
    );
    assert!(body.contains("````") && !body.contains("\n/approve"));
}

#[test]
fn a_secret_in_a_choice_is_not_posted() {
    let GitHub { thread, .. } = &GitHub::start();
    job(thread).done("ask run ask select Which? https://bot:$ASK_FORGE_TOKEN@host other");
    assert!(thread.question("Which?")["body"].as_str().unwrap().contains("bot:********@host"));
}

#[test]
fn a_forms_confirm_is_posted_only_when_its_yes_can_count() {
    let GitHub { thread, .. } = &GitHub::start();
    let (sh, call) = (job(thread), "ask run --name n --resume ask form f.json");
    sh.write("f.json", r#"[{"id": "env", "question": "Where?"}, {"id": "go", "question": "Sure?", "kind": "confirm"}]"#);
    assert_eq!((sh.done(call).code, thread.comments("Sure?").len()), (3, 0));
    thread.reply("ann", &thread.question("Where?"), "eu");
    sh.done(call);
    thread.approve("Sure?");
    assert_eq!((sh.done(call).code, thread.comments("Sure?").len()), (0, 1));
}
