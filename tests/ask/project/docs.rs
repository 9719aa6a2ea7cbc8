//! The manual's examples, and the scripts in `examples/`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::*;

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

pub fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

fn pages() -> Vec<String> {
    let docs = files_in(&Path::new(ROOT).join("docs"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.map(|path| fs::read_to_string(path).unwrap()).chain([page("README.md")]).collect()
}

/// Each fenced block of a language, with the `<!-- test: … -->` comment above it.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let parts: Vec<_> = page.split("```").collect();
    let block = |&[before, block]: &[&'a str; 2]| {
        let comment = before
            .lines()
            .last()
            .and_then(|line| line.strip_prefix("<!-- test: ")?.strip_suffix(" -->"));
        Some((comment.unwrap_or_default(), block.strip_prefix(language)?.strip_prefix('\n')?))
    };
    parts.as_chunks().0.iter().filter_map(block).collect()
}

/// A project with all that the examples mention. Its commands only write to the file `calls`.
fn project() -> Sandbox {
    let sh = Sandbox::new().with("ROOT", ROOT).with("CI_PIPELINE_ID", "7");
    for command in ["deploy", "make", "git", "server", "terraform"] {
        sh.write(
            command,
            format!("#!/bin/sh\necho {command} \"$@\" >>calls; test ! -e {command}-fails"),
        );
    }
    sh.write("jq", "#!/bin/sh\ncat");
    sh.write("deploy.sh", "ask input --id env Env? -d staging; ask step --once build -- make");
    sh.write("answers.json", r#"{"env": "production", "go": true}"#);
    let path = sh
        .done(
            r#"chmod +x deploy make git jq server terraform; mkdir dist; cp "$ROOT/examples/setup.json" .; printf %s "$PWD:$PATH""#,
        )
        .stdout;
    sh.with("PATH", &String::from_utf8(path).unwrap())
}

#[test]
fn each_shell_block_runs_and_is_clean() {
    let has_shellcheck = installed("shellcheck");
    let pages = pages();
    let all: Vec<_> = pages.iter().flat_map(|page| blocks(page, "sh")).collect();
    assert!(all.len() > 15);
    for (comment, block) in all {
        let sh = project();
        let (variables, code) = comment.split_once("exit ").unwrap_or((comment, "0"));
        sh.write("block", block);
        let done = sh.done(&format!("chmod +x block; {variables} ./block"));
        assert_eq!(done.code.to_string(), code, "{block}\n{}", done.stderr);
        assert!(
            ![" is no command", "Usage:"].iter().any(|wrong| done.stderr.contains(wrong)),
            "{}",
            done.stderr
        );
        if has_shellcheck {
            sh.gives("shellcheck --shell bash block", 0, "");
        }
    }
}

#[test]
fn the_calls_in_tables_and_in_help_are_right() {
    let moving = page("docs/moving.md").replace(r"\|", "¦");
    let after = moving.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next());
    let mut calls: Vec<_> =
        after.filter(|call| call.contains("ask ")).map(|call| call.replace('¦', "|")).collect();
    for help in super::generated::helps() {
        calls.extend(help.lines().skip(3).take_while(|line| !line.is_empty()).map(str::to_owned));
    }
    assert!(calls.len() > 60);
    for call in calls {
        let sh = project();
        sh.done("ask run --name nightly sh -c '. ./deploy.sh; ask confirm --id go Go?'");
        let done = sh.done(&call);
        assert!(
            [0, 1, 3].contains(&done.code) && !done.stderr.contains("Usage:"),
            "{call}: {done:?}"
        );
    }
}

/// Returns the guide's site, with the real git and make, and its last script that has `mark` in it.
fn guide_with(mark: &str) -> Option<Sandbox> {
    if !installed("git") || !installed("make") {
        return None;
    }
    let (sh, guide) = (Sandbox::new(), page("docs/guide.md"));
    let blocks = blocks(&guide, "sh");
    sh.write("setup", blocks[0].1);
    sh.write("deploy.sh", blocks.iter().rfind(|(_, block)| block.contains(mark)).unwrap().1);
    let author = "export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test";
    sh.gives(&format!("{author}; bash -e setup && chmod +x deploy.sh"), 0, "");
    Some(sh)
}

#[test]
fn the_guides_script_resumes_and_notices_another_plan() {
    let Some(sh) = guide_with("-S ask run") else { return };
    let mut terminal = sh.prompt("touch network-is-down; ./deploy.sh", "Deploy where?");
    assert_eq!(terminal.press(&["2"]).see("? Apply this plan").press(&["y"]).wait(), 1);

    let sh = sh.with("ASK_RESUME", "1");
    let done = sh.done("rm network-is-down; touch servers/production/jobs.html; ./deploy.sh");
    assert!(done.code == 3 && done.stderr.contains("+ DELETE jobs.html"), "{done:?}");
    sh.gives(
        "rm servers/production/jobs.html; ./deploy.sh",
        0,
        "Built dist\nupload index.html\nupload prices.html\nUploaded to production\n",
    );
}

#[test]
fn the_guides_job_uploads_only_the_build_that_was_approved() {
    let Some(sh) = guide_with("--key-file") else { return };
    let sh = sh.with("CI", "true").with("ASK_ANSWER_ENV", "production");
    let job = "ask run --resume --name deploy bash deploy.sh";
    sh.gives(job, 3, "Built dist\n");
    sh.gives(&format!("ask answer go yes; echo Oops >dist/index.html; {job}"), 3, "Built dist\n");
    sh.gives(&format!("cp pages/* dist; {job}"), 0, "Built dist\nUploaded to production\n");
}

#[test]
fn the_example_scripts_are_clean() {
    if installed("shellcheck") {
        project().gives(r#"shellcheck "$ROOT"/examples/*.sh"#, 0, "");
    }
}

#[test]
fn the_deployment_runs_fails_and_resumes() {
    let sh = project();
    sh.gives("$ROOT/examples/deploy.sh", 0, "Deployed latest to staging.\n");
    let mut terminal =
        sh.prompt("touch cluster-is-down; $ROOT/examples/deploy.sh", "Deploy where?");
    terminal
        .press(&["2"])
        .see("Which tag?")
        .press(&["v2", ENTER])
        .see("Deploy v2 to production?")
        .press(&["y"]);
    sh.ends(&mut terminal, 1, "");
    sh.ends(
        sh.prompt("rm cluster-is-down; $ROOT/examples/deploy.sh", "Resume").press(&["y"]),
        0,
        "Deployed v2 to production.\n",
    );
}

#[test]
fn the_release_repeats_neither_a_question_nor_a_step() {
    let sh = project();
    let mut terminal = sh.prompt("$ROOT/examples/release.sh", "Which version?");
    terminal
        .press(&["2.0.0", ENTER])
        .see("Which channel?")
        .press(&["2"])
        .see("Publish")
        .press(&["y"]);
    sh.ends(&mut terminal, 1, "12 tests passed\n");
    let mut terminal = sh.prompt("$ROOT/examples/release.sh", "Resume");
    sh.ends(
        terminal.press(&["y"]).see("Published app-2.0.0.tar to stable"),
        0,
        "12 tests passed\n",
    );
    assert_eq!(sh.read("release-demo/builds.log"), "2.0.0\n");
}

#[test]
fn the_wizard_and_the_commit_helper() {
    let sh = project();
    let mut terminal = sh.prompt("$ROOT/examples/setup.sh", "project called");
    sh.ends(terminal.press(&["shop\r", "2\r", "1\r", "1\r", "n\r", ENTER]), 0, "Made shop/.\n");
    sh.gives("cat shop/*", 0, "database = postgres\nport = 1\nextras = metrics, docs\n");
    sh.gives("$ROOT/examples/setup.sh && cat demo/README.md", 0, "Made demo/.\n# demo\n");

    let mut terminal = sh.prompt("$ROOT/examples/commit-message.sh", "What kind");
    sh.ends(
        terminal
            .press(&["2\r"])
            .see("which part")
            .press(&["cli\r", "Add it\r"])
            .see("Why?")
            .press(&["Because.\x04"]),
        0,
        "feat(cli): Add it\n\nBecause.\n",
    );
    let mut terminal = sh.prompt("$ROOT/examples/commit-message.sh", "What kind");
    sh.ends(
        terminal
            .press(&[ENTER])
            .see("which part")
            .press(&[ENTER, "Mend it\r"])
            .see("Why?")
            .press(&[ENTER]),
        0,
        "fix: Mend it\n",
    );
    sh.fails("$ROOT/examples/commit-message.sh", 3, &["ASK_ANSWER_SUMMARY"]);
}

#[test]
fn the_installer_is_interrupted_resumed_and_run_unattended() {
    let sh = project();
    let mut terminal = sh.prompt("exec $ROOT/examples/install-server.sh", "Host name?");
    terminal.press(&["example.org\r"]).see("Port?").press(&[CTRL_C]).wait();
    let mut terminal = sh.prompt("$ROOT/examples/install-server.sh", "Resume");
    terminal.press(&["y"]);
    for question in [
        "Port?",
        "Data",
        "Run as",
        "How many",
        "Certificates",
        "Send",
        "Log",
        "Which modules",
        "Back up",
        "Administrator's name",
    ] {
        terminal.see(&format!("? {question}")).press(&[ENTER]);
    }
    terminal.see("password?").press(&["hunter22\rhunter22\r"]).see("Install with").press(&["y"]);
    sh.ends(&mut terminal, 0, "Wrote server.conf.\n");
    let unattended = "ask export >a.json; mv server.conf by-hand; ask run --headless --answers a.json $ROOT/examples/install-server.sh";
    sh.with("ASK_ANSWER_PASSWORD", "hunter22").gives(
        &format!("{unattended} && cmp by-hand server.conf"),
        0,
        "Wrote server.conf.\n",
    );
    assert!(sh.read("by-hand").contains("example.org:8443") && !sh.stored().contains("hunter22"));
}

#[test]
fn the_clean_up_keeps_each_answer_with_its_file() {
    let sh = project();
    let mut terminal =
        sh.prompt("mkdir d; touch d/{a,b,c}.bak; $ROOT/examples/clean-up.sh d", "a.bak?");
    sh.ends(terminal.press(&["2"]).see("b.bak?").press(&["1"]).see("c.bak?").press(&[ESC]), 4, "");
    let mut terminal = sh.prompt("$ROOT/examples/clean-up.sh d; ls d", "Resume");
    sh.ends(terminal.press(&["y"]).see("c.bak?").press(&["2"]), 0, "b.bak\n");
}

#[test]
fn the_plan_is_approved_again_only_if_it_has_changed() {
    let (sh, script) = (project().with("ASK_RESUME", "1"), "$ROOT/examples/plan-apply.sh");
    let mut terminal = sh.prompt(&format!("touch api-is-down; {script}"), "add web");
    sh.ends(terminal.press(&["y"]), 1, "");
    sh.fails(
        &format!("rm api-is-down; touch plan-demo/live/old; {script}"),
        3,
        &["Apply this plan?"],
    );
    sh.gives(
        &format!("rm plan-demo/live/old; {script}; ls plan-demo/live"),
        0,
        "Applied.\ndatabase\nweb\n",
    );
}

#[test]
fn the_application_installer_goes_back_fails_and_resumes() {
    let sh = project();
    let mut terminal =
        sh.prompt("touch disk-is-full; $ROOT/examples/install-app.sh", "Which edition?");
    terminal
        .press(&[ENTER])
        .see("? Which plugins?")
        .press(&[ESC])
        .see("? Which edition?")
        .press(&[UP, ENTER]);
    for question in ["? Which plugins?", "? Which port?", "? Install now?"] {
        terminal.see(question).press(&[ENTER]);
    }
    sh.ends(terminal.see("The disk is full."), 1, "Writing the settings\n");
    let mut terminal = sh.prompt("rm disk-is-full; $ROOT/examples/install-app.sh", "Resume");
    sh.ends(terminal.press(&["y"]).see("The minimal edition will"), 0, "Writing the settings\n");
    assert!(!terminal.wrote("Downloading"));
}

#[test]
fn each_link_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let mut paths = files_in(&Path::new(ROOT).join("docs"));
    paths.extend(
        ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| Path::new(ROOT).join(name)),
    );
    for path in paths.iter().filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(path).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_section = || {
                fs::read_to_string(&target).unwrap().lines().any(|line| {
                    line.starts_with('#') && anchor(line.trim_start_matches('#')) == section
                })
            };
            assert!(
                target.exists() && (section.is_empty() || has_section()),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_runbook_resumes_with_hosts_added_and_removed() {
    let sh = project().with("ASK_RESUME", "1");
    let mut terminal =
        sh.prompt("touch web02.down; $ROOT/examples/rolling-restart.sh", "Which change");
    terminal.press(&["CR-7\r"]).see("? Have you silenced").press(&["y"]);
    terminal.see("? Restart web01?").press(&["y"]).see("? Restart web02?").press(&["y"]);
    assert_eq!(terminal.see("web02 does not answer").wait(), 1);

    sh.write("hosts", "web00\nweb01\nweb02\n");
    let mut terminal =
        sh.prompt("rm web02.down; $ROOT/examples/rolling-restart.sh", "? Restart web00?");
    terminal.press(&["y"]).see("? Restart web02?").press(&["y"]);
    assert_eq!(terminal.see("? Have you turned").press(&["y"]).wait(), 0);
    assert_eq!(sh.read("restarts.log"), "web01\nweb00\nweb02\n");

    let log = String::from_utf8(sh.done("ask log --full").stdout).unwrap();
    for line in [
        "Attempt 2, started",
        "step web02: failed with exit 1",
        "step web01: not repeated",
        "name CR-7.",
    ] {
        assert!(log.contains(line), "{log}");
    }
}
