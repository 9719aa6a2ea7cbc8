//! In a git work tree, the tracked files count.

use crate::support::*;

const STEP: &str = "ask step --once build -- true || exit";

/// Returns a repository in which the script has failed once, unless git is missing.
fn failed(script: &str, first: &str) -> Option<Sandbox> {
    let sh = Sandbox::with_script(&format!("{script}\nexit 9"));
    sh.write("../.gitconfig", "[user]\nname = test\nemail = test@example.org\n");
    let start = "echo 1 >app.c; echo 1 >version; git init -q; git add .; git commit -qm Start";
    installed("git").then(|| sh.done(&format!("{start}; {first} ASK_YES=1 {RESUME}")))?;
    Some(sh)
}

#[test]
fn an_edit_or_a_commit_puts_a_step_and_a_yes_in_doubt() {
    for script in [STEP, "ask confirm Q? --key k || exit"] {
        for change in ["echo 2 >app.c", "rm app.c", "echo 2 >app.c; git commit -qam Fix"] {
            let Some(sh) = failed(script, "") else { return };
            sh.fails(&format!("{change}; {RESUME}"), 3, &["app.c", "--key-file"]);
            sh.fails(RESUME, 3, &["app.c"]);
        }
    }
}

#[test]
fn a_second_edit_of_a_file_counts_and_undoing_it_does_not() {
    let Some(sh) = failed(STEP, "echo 2 >app.c;") else { return };
    sh.fails(&format!("echo 3 >app.c; {RESUME}"), 3, &["app.c"]);
    sh.gives(&format!("echo 2 >app.c; {RESUME}"), 9, "");
}

#[test]
fn an_edit_counts_even_if_git_is_told_to_overlook_the_file() {
    for mark in ["--skip-worktree", "--assume-unchanged"] {
        let Some(sh) = failed(STEP, &format!("git update-index {mark} app.c;")) else { return };
        sh.gives(RESUME, 9, "");
        for change in ["chmod +x app.c", "echo 2 >app.c", "rm app.c"] {
            sh.fails(&format!("{change}; {RESUME}"), 3, &["app.c"]);
        }
        sh.gives(&format!("echo 1 >app.c; {RESUME}"), 9, "");
    }
}

#[test]
fn a_marked_file_counts_in_a_submodule_and_when_it_is_deleted_first() {
    let submodule = "git clone -q . lib; git submodule -q add ./lib lib; git commit -qm Add;
        git -C lib update-index --skip-worktree app.c;";
    let Some(sh) = failed(STEP, submodule) else { return };
    sh.gives(RESUME, 9, "");
    sh.fails(&format!("echo 2 >lib/app.c; {RESUME}"), 3, &["lib/app.c"]);
    let delete = "echo 1 >lib/app.c; rm version; git update-index --assume-unchanged version";
    sh.fails(&format!("{delete}; {RESUME}"), 3, &["version"]);
}

#[test]
fn an_untracked_file_and_a_new_time_do_not_count() {
    let Some(sh) = failed(STEP, "") else { return };
    sh.gives(&format!("touch notes; touch -t 200001010000 app.c; {RESUME}"), 9, "");
}

#[test]
fn a_key_file_replaces_the_tracked_files() {
    let Some(sh) = failed(&STEP.replace("--once", "--once --key-file version"), "") else { return };
    sh.fails(&format!("echo 2 >app.c; git commit -qam Fix; {RESUME}"), 9, &["done earlier"]);
}

#[test]
fn what_the_script_itself_has_changed_or_committed_does_not_count() {
    for own in ["echo 2 >version", "echo 2 >version; git commit -qam Release"] {
        let script = format!("{STEP}; ask step --once bump -- sh -c '{own}' || exit");
        let Some(sh) = failed(&script, "") else { return };
        sh.gives(&format!("{RESUME}; {RESUME}"), 9, "");
    }
}

#[test]
fn a_fix_that_is_made_while_a_question_waits_is_not_the_scripts_own() {
    for fix in ["echo 2 >app.c", "rm app.c", "echo 2 >app.c; git commit -qam Fix"] {
        for key in ["n", CTRL_C] {
            let script = format!("{STEP}; [ ! -e ask ] || ask confirm Q? || exit");
            let Some(sh) = failed(&script, "") else { return };
            let mut terminal = sh.prompt(&format!("touch ask; exec {RESUME}"), "Q?");
            sh.pending(1);
            // Nobody answers within a hundredth of a second after saving a file.
            sh.gives(&format!("{fix}; sleep 0.02"), 0, "");
            terminal.press(&[key]).wait();
            sh.fails(RESUME, 3, &["Step build is out of date", "app.c"]);
        }
    }
}

#[test]
fn what_the_script_changes_right_after_an_answer_is_its_own() {
    let script = format!("{STEP}; [ ! -e ask ] || {{ ask confirm Q? && echo 2 >version; }}");
    let Some(sh) = failed(&script, "") else { return };
    sh.answers(&format!("touch ask; {RESUME}"), &["y"], 9, "");
    sh.gives(RESUME, 9, "");
}

#[test]
fn after_a_kill_the_files_are_compared_with_the_start() {
    let script =
        format!("{STEP}; [ -e killed ] || {{ touch killed; echo 2 >version; kill -9 $PPID; }}");
    let Some(sh) = failed(&script, "") else { return };
    sh.fails(RESUME, 3, &["version"]);
    sh.gives(&format!("git checkout -q version; {RESUME}"), 9, "");
}

#[test]
fn in_ci_a_fresh_checkout_is_no_change() {
    let script = "ask step --once bump -- sh -c 'echo 2 >version' || exit";
    let Some(sh) = failed(script, "CI=1") else { return };
    sh.gives(&format!("git checkout -q version; CI=1 {RESUME}"), 9, "");
    sh.fails(&format!("echo 2 >app.c; CI=1 {RESUME}"), 3, &["app.c"]);
}

#[test]
fn a_commit_that_the_script_pulls_is_a_change() {
    let Some(sh) = failed(&format!("git pull -q ../up; {STEP}"), "git clone -q . ../up;") else {
        return;
    };
    sh.gives(RESUME, 9, "");
    sh.gives("echo 2 >../up/app.c; git -C ../up commit -qam Other", 0, "");
    for _ in 0..2 {
        sh.fails(RESUME, 3, &["git is now at the commit", "app.c"]);
    }
}

#[test]
fn without_git_there_is_no_change() {
    let Some(sh) = failed(STEP, "") else { return };
    sh.write("../git", "#!/bin/sh\nexit 127");
    sh.gives(&format!("chmod +x ~/git; echo 2 >app.c; PATH=~:$PATH {RESUME}"), 9, "");
}
