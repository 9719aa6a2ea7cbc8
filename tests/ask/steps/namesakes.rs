//! A step's name comes back with another command, or in another folder.

use crate::support::*;

/// Its command differs in every attempt.
const BACKUP: &str = "ask step --once backup -- sh -c 'echo >>ran' $$ || exit; exit 9";

fn finished(script: &str) -> Sandbox {
    let sh = Sandbox::with_script(script);
    sh.gives(&format!("mkdir a b; {RESUME}"), 9, "");
    sh
}

#[test]
fn a_skip_holds_for_any_command_until_the_setup_changes() {
    let sh = finished(BACKUP);
    sh.fails(RESUME, 3, &["its command has changed"]);
    sh.gives(&format!("ask answer redo-backup skip; {RESUME}; {RESUME}"), 9, "");
    sh.fails(&format!("AWS_PROFILE=other {RESUME}"), 3, &["$AWS_PROFILE"]);
    assert_eq!(sh.read("ran"), "\n");
}

#[test]
fn it_simply_runs_after_another_answer() {
    let sh = finished(&format!("ask input --id db Db? -d 1 >&2; {BACKUP}"));
    sh.gives(&format!("ASK_ANSWER_DB=2 {RESUME}"), 9, "");
    assert_eq!(sh.read("ran"), "\n\n");
}

#[test]
fn a_command_that_has_finished_before_never_simply_runs() {
    let sh = finished("ask step --once s -- true $(ask input --id db Db? -d 1) || exit; exit 9");
    sh.gives(&format!("ASK_ANSWER_DB=2 {RESUME}"), 9, "");
    sh.fails(&format!("ASK_ANSWER_DB=1 {RESUME}"), 3, &["out of date"]);
}

#[test]
fn a_name_that_is_used_twice_stands_for_each_command() {
    let sh = Sandbox::with_script(
        "for n in $(<list); do ask step --once s -- sh -c 'echo $0 >>ran' $n || exit; done; exit 9",
    );
    sh.gives(&format!("echo 1 2 >list; {RESUME}; echo 1 3 >list; {RESUME}"), 9, "");
    assert_eq!(sh.read("ran"), "1\n2\n3\n");
}

const UPLOADS: &str =
    "for d in $(<list); do (cd $d; ask step --once upload -- touch uploaded) || exit; done; exit 9";

#[test]
fn a_step_in_another_folder_is_another_step() {
    let sh = Sandbox::with_script(UPLOADS);
    sh.gives(&format!("mkdir a b c; echo a b >list; {RESUME}; rm */uploaded"), 0, "");
    sh.gives(&format!("echo c a >list; {RESUME}; echo */uploaded"), 0, "c/uploaded\n");
}

#[test]
fn the_only_use_of_a_name_in_another_folder_is_out_of_date() {
    let sh = Sandbox::with_script(UPLOADS);
    sh.gives(&format!("mkdir a b; echo a >list; {RESUME}"), 9, "");
    sh.fails(&format!("echo b >list; {RESUME}"), 3, &["another folder", "drop --once"]);
}

#[test]
fn a_folder_is_the_same_in_another_checkout() {
    let sh = Sandbox::with_script(UPLOADS).with("CI", "1");
    sh.gives(&format!("mkdir a; echo a >list; cp -R . ../other; {RESUME}"), 9, "");
    sh.fails(&format!("cd ../other; {RESUME}"), 9, &["done earlier"]);
}

const MAIL: &str = "sh -c 'echo >>ran' || exit";

#[test]
fn a_step_that_has_been_renamed_does_not_simply_run() {
    let sh = finished(&format!("ask step --once mial -- {MAIL}; exit 9"));
    sh.write("s.sh", format!("ask step --once mail -- {MAIL}; exit 9"));
    sh.fails(RESUME, 3, &["another name, as step \"mial\""]);
    sh.gives(&format!("ask answer redo-mail skip; {RESUME}; {RESUME}"), 9, "");
    assert_eq!(sh.read("ran"), "\n");
}

#[test]
fn a_new_step_with_the_command_of_another_runs() {
    let old = format!("ask step --once second -- {MAIL}; exit 9");
    let sh = finished(&old);
    sh.write("s.sh", format!("ask step --once first -- {MAIL}; {old}"));
    sh.gives(&format!("ASK_ANSWER_REDO_SECOND=skip {RESUME}"), 9, "");
    assert_eq!(sh.read("ran"), "\n\n");
}

#[test]
fn a_person_is_shown_the_new_command_which_is_not_stored() {
    let sh = Sandbox::with_script("ask step --once deploy -- true $(<host) || exit; exit 9");
    sh.gives(&format!("echo web1 >host; {RESUME}; echo web2 >host"), 0, "");
    let mut terminal = sh.prompt(RESUME, "+ true web2");
    terminal.see("whatever its command").press(&["2"]).see("with another command").wait();
    assert!(!sh.stored().contains("web2"));
}
