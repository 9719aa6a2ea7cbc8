//! What a resume costs for the scripts in `tests/ordinary`, which use real tools and have no keys.
//!
//! Each folder there has a script called `job`, the commands that `prepare` its project, and those
//! that `fix` the reason why it fails near its end. Where answering from elsewhere is not enough,
//! the file `advice` has the flags that the error names.

use std::env;

use crate::support::*;

const START: &str = ". ~/.profile; ask run $(<~/flags) ./job";
const FIX: &str = r#"bash -e "$FROM/fix" >&2"#;

/// How many questions a resume asks.
#[derive(Debug, PartialEq)]
struct Questions {
    after_resume_screen: usize,
    through_ask_answer: usize,
}

/// Returns `None` if one of the tools is missing.
fn project(name: &str, tools: &[&str]) -> Option<Sandbox> {
    let mut sh =
        Sandbox::new().sized(60, 120).with("FROM", &format!("{ROOT}/tests/ordinary/{name}"));
    for role in ["AUTHOR", "COMMITTER"] {
        sh = sh.with(&format!("GIT_{role}_NAME"), "test");
        sh = sh.with(&format!("GIT_{role}_EMAIL"), "test@example.org");
    }
    // The sandbox has another home folder, in which rustup would find no toolchain.
    for (name, value) in env::vars().filter(|(name, _)| name.starts_with("RUSTUP_")) {
        sh = sh.with(&name, &value);
    }
    let prepare = r#"touch ~/.profile ~/flags && cp "$FROM/job" . && bash -e "$FROM/prepare" >&2"#;
    tools.iter().all(|tool| installed(tool)).then(|| sh.gives(prepare, 0, ""))?;
    Some(sh.with("GIT_PAGER", "cat"))
}

/// Answers as a person does who has only fixed the failure. It returns the exit code, and how many
/// questions there were.
fn attend(sh: &Sandbox) -> (i32, usize) {
    let (mut terminal, mut questions) = (sh.tty(&format!("{START}; echo \"ended: $?\"")), 0);
    loop {
        terminal.until("asked or ended", |terminal| {
            let screen = terminal.text();
            screen.ends_with("esc cancel") || screen.contains("ended: ")
        });
        let screen = terminal.text();
        if let Some((_, code)) = screen.split_once("ended: ") {
            terminal.wait();
            return (code.parse().unwrap_or(-1), questions);
        }
        println!("{screen}\n");
        let keys = match screen.rsplit_once("\n? ").map_or(&screen[..], |(_, prompt)| prompt) {
            prompt if prompt.contains("k+enter keep") => "k\r",
            prompt if prompt.contains("skip all") => "4",
            prompt if prompt.contains("y/n answer") => "y",
            prompt if prompt.contains("1-2 pick") => "1",
            _ => "1\r",
        };
        questions += 1;
        let before = terminal.raw.len();
        terminal.press(&[keys]);
        terminal.until("answered", |it| String::from_utf8_lossy(&it.raw[before..]).contains('✔'));
    }
}

/// Resumes with nobody there, and answers what is left open, until nothing is. It returns the exit
/// code, and how many questions there were.
fn answer_from_elsewhere(sh: &Sandbox) -> (i32, usize) {
    for questions in 0..10 {
        let resume = || sh.with("ASK_RESUME", "1").done(START);
        let mut done = resume();
        if done.stderr.contains("--ignore-output REGEX")
            && sh.done(r#"cp "$FROM/advice" ~/flags"#).code == 0
        {
            done = resume();
        }
        println!("{}", done.stderr);
        let Some(open) = sh.rows("ask pending --json").pop() else { return (done.code, questions) };
        let value = match (open["kind"].as_str(), open["choices"][0].as_str()) {
            (Some("confirm"), _) => "yes",
            (_, Some("again")) => "skip",
            (_, choice) => choice.unwrap_or("1"),
        };
        sh.gives(&format!("ask answer {} {value}", open["ticket"]), 0, "");
    }
    panic!("it keeps asking");
}

/// Has a script of so many steps fail, fixes it, and resumes it, in both ways.
fn costs(name: &str, tools: &[&str], steps: usize, expected: Questions) {
    let [Some(at_terminal), Some(through_ask_answer)] =
        [attend, answer_from_elsewhere].map(|way| {
            let sh = project(name, tools)?;
            assert!(![0, 3].contains(&way(&sh).0), "it was meant to fail");
            sh.gives(FIX, 0, "");
            let (code, questions) = way(&sh);
            assert_eq!(code, 0);
            sh.gives("ask log | grep -c ': succeeded'", 0, &format!("{steps}\n"));
            Some(questions)
        })
    else {
        return;
    };
    assert_eq!(Questions { after_resume_screen: at_terminal - 1, through_ask_answer }, expected);
}

#[test]
fn a_release_with_git_and_make() {
    costs(
        "release",
        &["git", "make", "cc"],
        4,
        Questions { after_resume_screen: 0, through_ask_answer: 0 },
    );
}

#[test]
fn a_crate_that_cargo_builds_outside_any_step() {
    costs("crate", &["cargo"], 2, Questions { after_resume_screen: 1, through_ask_answer: 2 });
}

#[test]
fn a_site_with_npm_and_rsync() {
    costs(
        "site",
        &["npm", "rsync", "curl"],
        3,
        Questions { after_resume_screen: 1, through_ask_answer: 2 },
    );
}

#[test]
fn migrations_after_a_dated_backup() {
    costs(
        "migrate",
        &["sqlite3", "git"],
        4,
        Questions { after_resume_screen: 1, through_ask_answer: 4 },
    );
}

#[test]
fn a_playbook_with_a_preview() {
    costs(
        "playbook",
        &["ansible-playbook"],
        2,
        Questions { after_resume_screen: 0, through_ask_answer: 1 },
    );
}

#[test]
fn a_plan_of_opentofu() {
    costs(
        "infrastructure",
        &["tofu"],
        3,
        Questions { after_resume_screen: 2, through_ask_answer: 1 },
    );
}

#[test]
fn a_backup_in_a_temporary_folder() {
    costs("backup", &["tar", "dd"], 2, Questions { after_resume_screen: 1, through_ask_answer: 1 });
}

#[test]
fn a_loop_over_folders() {
    costs("fleet", &["make"], 3, Questions { after_resume_screen: 1, through_ask_answer: 1 });
}

#[test]
fn a_deployment_that_pulls_and_loads_a_file() {
    costs(
        "deploy",
        &["git", "make", "rsync"],
        2,
        Questions { after_resume_screen: 1, through_ask_answer: 2 },
    );
}

#[test]
fn an_installer_whose_fix_is_committed() {
    costs(
        "install",
        &["git", "curl", "python3"],
        3,
        Questions { after_resume_screen: 0, through_ask_answer: 3 },
    );
}
