//! A finished step is out of date once a file that it was given has changed.

use crate::support::*;

/// Returns the exit code of a resume after a change. The step has run with a file called `in`.
#[track_caller]
fn resumes(step: &str, change: &str) -> i32 {
    let sh = Sandbox::with_script(&format!("{step} || exit; exit 9"));
    assert_eq!(sh.done(&format!("printf 'a\\nb\\n' >in; {RESUME}")).code, 9);
    let done = sh.done(&format!("{change}; {RESUME}"));
    assert!(done.code != 3 || done.stderr.contains("in has changed"), "{done:?}");
    done.code
}

#[test]
fn an_argument_or_stdin_that_is_a_file_counts() {
    for command in ["cat in", "true --file=in", "cat <in"] {
        let step = format!("ask step --once s -- {command}");
        assert_eq!([resumes(&step, "touch in"), resumes(&step, "echo c >in")], [9, 3], "{command}");
    }
}

#[test]
fn a_key_file_replaces_it_and_a_key_does_not() {
    assert_eq!(resumes("ask step --once --key k s -- cat in", "echo c >in"), 3);
    assert_eq!(resumes("ask step --once --key-file s.sh s -- cat in", "echo c >in"), 9);
}

#[test]
fn a_file_that_the_step_has_made_or_changed_does_not_count() {
    assert_eq!(resumes("ask step --once s -- cp in copy", "echo c >copy"), 9);
    assert_eq!(resumes("ask step --once s -- cp s.sh in", "echo c >in"), 9);
}

#[test]
fn a_file_that_is_missing_or_too_large_does_not_count() {
    for change in ["rm in", "dd if=/dev/null of=in bs=1048576 seek=65"] {
        assert_eq!(resumes("ask step --once s -- cat in", change), 9, "{change}");
    }
}

#[test]
fn the_list_that_a_loop_is_reading_does_not_count() {
    let step = "while read -r host; do ask step --once $host -- true || exit; done <in";
    assert_eq!(resumes(step, "echo c >>in"), 9);
}
