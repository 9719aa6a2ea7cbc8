//! A no on a pull request is never lost.

use crate::support::forge::{Thread, reply_code};
use crate::support::*;

/// Returns a job that has no saved state.
fn job(thread: &Thread) -> Sandbox {
    let sh = Sandbox::with_script("ask confirm Deploy? --detail-file plan || exit; exit 9");
    sh.write("plan", "1 to add");
    thread.job(&sh)
}

/// Returns a job whose question has been refused.
fn refused(thread: &Thread) -> Sandbox {
    let sh = job(thread);
    sh.done(RESUME);
    thread.react("bob", &thread.question("Deploy?"), "-1");
    assert_eq!(sh.done(RESUME).code, 1);
    sh
}

#[test]
fn a_no_counts_as_people_write_it() {
    for text in [
        "/Ask CODE No.",
        "/ask CODE no, not now",
        "/ask CODE 👎",
        "Not today.\r\n/ask CODE no",
        "```\n/ask CODE no\n```",
        "Sorry, but `/ask CODE no` for now",
        "/ask CODE yes\n/ask CODE no",
        "> /ask CODE yes\n<!-- ask: question -->\n\n**/ask CODE no**",
    ] {
        let GitHub { thread, .. } = &GitHub::start();
        let sh = job(thread);
        sh.done(RESUME);
        let question = thread.question("Deploy?");
        thread.say("ann", &text.replace("CODE", reply_code(&question)));
        thread.react("bob", &question, "+1");
        assert_eq!(sh.done(RESUME).code, 1, "{text}");
    }
}

#[test]
fn a_command_that_cannot_be_used_gets_one_reply() {
    for (user, text, why) in [
        ("ann", "Fine by me.\n/ask CODE yes", "only a no counts"),
        ("ann", "```\n/ask CODE yes\n```", "only a no counts"),
        ("ann", "> /ask CODE no", "quotation"),
        ("ann", "/ask yes", "lacks the code"),
        ("ann", "/ask 000000 yes", "lacks the code"),
        ("ann", "/ask CODE perhaps", "perhaps"),
        ("eve", "/ask CODE no", "write access"),
        ("bot", "/ask CODE yes", "token"),
    ] {
        let GitHub { thread, .. } = &GitHub::start();
        let sh = job(thread);
        sh.done(RESUME);
        thread.say(user, &text.replace("CODE", reply_code(&thread.question("Deploy?"))));
        assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [3, 3], "{text}");
        let [reply] = &thread.comments("does not count")[..] else { panic!("{text}") };
        assert!(reply["body"].as_str().unwrap().contains(why), "{reply}");
    }
}

#[test]
fn a_reply_to_another_question_gets_no_remark() {
    let GitHub { thread, .. } = &GitHub::start();
    let (sh, other) = (job(thread), "ask run --name other --resume ask confirm Other?");
    sh.done(&format!("{other}; {RESUME}"));
    thread.reply("ann", &thread.question("Other?"), "no");
    let codes = [RESUME, other, RESUME].map(|call| sh.done(call).code);
    assert_eq!((codes, thread.comments("does not count").len()), ([3, 1, 3], 0));
}

#[test]
fn a_later_no_voids_a_saved_yes() {
    let Some(gitea) = Gitea::start() else { return };
    for (thread, is_reply) in [(gitea.issue(), true), (gitea.pull_request(), false)] {
        let sh = job(&thread);
        sh.done(RESUME);
        let question = thread.question("Deploy?");
        thread.react("ann", &question, "+1");
        assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
        match is_reply {
            true => _ = thread.reply("bob", &thread.comments("Approved")[0], "no"),
            false => thread.react("bob", &question, "-1"),
        }
        assert_eq!([sh.with("ASK_YES", "1").done(RESUME).code, sh.done(RESUME).code], [1, 1]);
        assert_eq!(thread.comments("Refused by `bob`").len(), 1);
    }
}

#[test]
fn a_no_voids_a_yes_from_elsewhere_too() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.done(RESUME);
    sh.gives(&format!("ask answer {} yes", sh.pending(1)[0]["ticket"]), 0, "");
    thread.react("bob", &thread.question("Deploy?"), "-1");
    assert_eq!(sh.done(RESUME).code, 1);
}

#[test]
fn a_no_is_read_before_its_comment_is_replaced() {
    let Some(gitea) = Gitea::start() else { return };
    for thread in [gitea.issue(), gitea.pull_request()] {
        let sh = job(&thread);
        sh.done(RESUME);
        thread.react("bob", &thread.question("Deploy?"), "-1");
        sh.write("plan", "2 to add");
        sh.fails(RESUME, 1, &["bob has said no"]);
        assert!(thread.comments("2 to add").is_empty() && thread.comments("is waiting").is_empty());
    }
}

#[test]
fn a_no_stands_for_every_job_of_that_name_until_a_new_commit() {
    let github = GitHub::start();
    let thread = &github.thread;
    let (sh, waiting) = (refused(thread), format!("ASK_WAIT=1 ASK_TIMEOUT=5m {RESUME}"));
    for job in [&sh, &job(thread), &job(thread)] {
        assert_eq!([job.done(&waiting).code, job.done(RESUME).code], [1, 1]);
    }
    assert_eq!(job(thread).done(&RESUME.replace("--name n", "--name other")).code, 3);
    github.push();
    assert_eq!([sh.done(RESUME).code, job(thread).done(RESUME).code], [3, 3]);
}

#[test]
fn a_no_on_one_jobs_comment_beats_a_yes_on_anothers() {
    let GitHub { thread, .. } = &GitHub::start();
    let second = job(thread);
    job(thread).done(RESUME);
    let first_question = thread.question("Deploy?");
    second.done(RESUME);
    thread.react("bob", &first_question, "-1");
    thread.approve("Deploy?");
    assert_eq!(second.done(RESUME).code, 1);
}

#[test]
fn forgetting_a_no_has_the_question_posted_anew() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = refused(thread);
    let stderr = sh.done(RESUME).stderr;
    let way_out = stderr.lines().find_map(|line| line.split_once("run: ")).unwrap().1;
    assert_eq!(sh.gives(way_out, 0, "").matches("forgot").count(), 1);
    assert_eq!((sh.done(RESUME).code, thread.comments("Deploy?").len()), (3, 2));
    thread.approve("Deploy?");
    assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
}

#[test]
fn on_an_issue_a_waiting_job_asks_again_after_a_no() {
    let Some(gitea) = Gitea::start() else { return };
    let thread = &gitea.issue();
    let sh = refused(thread);
    let mut asker = sh.prompt(&format!("ASK_WAIT=1 ASK_TIMEOUT=5m exec {RESUME}"), "posted");
    asker.signal(libc::SIGTERM).wait();
    thread.approve("Deploy?");
    assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
}

#[test]
fn in_a_loop_a_no_stays_with_its_item() {
    for question in ["--id go \"Deploy $host?\"", "Deploy? --detail \"Deploy $host?\""] {
        let GitHub { thread, .. } = &GitHub::start();
        let script = format!(
            "for host in $(cat hosts); do ask confirm {question}; echo $host $?; done; exit 9"
        );
        let with_hosts = |sh: &Sandbox, hosts: &str, statuses: &str| {
            sh.write("s.sh", &script);
            sh.gives(&format!("echo {hosts} >hosts; {RESUME}"), 9, statuses);
        };
        let sh = job(thread);
        with_hosts(&sh, "eu us", "eu 3\nus 3\n");
        thread.react("bob", &thread.question("Deploy eu?"), "-1");
        with_hosts(&sh, "us eu", "us 3\neu 1\n");
        with_hosts(&job(thread), "us eu", "us 3\neu 1\n");
        with_hosts(&job(thread), "eu", "eu 1\n");
    }
}

#[test]
fn a_yes_inside_a_finished_step_is_checked_too() {
    let objections: [fn(&GitHub); 3] = [
        |it| it.thread.react("bob", &it.thread.comments("Approved")[0], "-1"),
        |it| it.set_stage(Stage::Closed),
        GitHub::push,
    ];
    for object in objections {
        let github = GitHub::start();
        let sh = job(&github.thread);
        sh.write("s.sh", "ask step --once prepare -- ask confirm Deploy? || exit; exit 9");
        sh.done(RESUME);
        github.thread.approve("Deploy?");
        assert_eq!([sh.done(RESUME).code, sh.done(RESUME).code], [9, 9]);
        object(&github);
        (0..2).for_each(|_| _ = sh.fails(RESUME, 3, &["no longer holds"]));
    }
}

#[test]
fn ask_yes_does_not_overrule_a_no_that_is_still_unread() {
    let GitHub { thread, .. } = &GitHub::start();
    let sh = job(thread);
    sh.done(RESUME);
    thread.react("bob", &thread.question("Deploy?"), "-1");
    assert_eq!(sh.with("ASK_YES", "1").done(RESUME).code, 1);
}
