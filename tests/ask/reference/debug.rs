//! `ASK_DEBUG`.

use crate::support::*;

const JOB: &str = "ask run --name n --replay sh -c \
    'ask input --id env Env?; ask step --once build -- true; ask confirm Go? -d no'";

#[test]
fn it_names_the_sources_and_the_reason_for_each_decision() {
    let sh = Sandbox::new().with("ASK_DEBUG", "1");
    let first = sh.gives(&format!("ASK_ANSWER_ENV=a ASK_YES=1 {JOB}"), 0, "a\n");
    assert!(first.contains("supplied: ASK_ANSWER_ENV; saved: none"), "{first}");
    assert!(first.contains("run it, since nothing is saved"), "{first}");
    let second = sh.gives(JOB, 0, "a\n");
    assert!(second.contains("replay the saved answer") && second.contains("skip it"), "{second}");
    let third = sh.gives(&format!("ASK_ANSWER_ENV=b ASK_ANSWER_REDO_BUILD=skip {JOB}"), 1, "b\n");
    assert!(third.contains("is not used: the answer to \"Env?\" is new"), "{third}");
    assert!(!sh.with("ASK_DEBUG", "0").done(JOB).stderr.contains("debug"));
}

#[test]
fn it_shows_no_secret() {
    let sh = Sandbox::new().with("ASK_DEBUG", "1").with("ASK_ANSWER_KEY", "hunter2");
    let call = "ask run ask input --secret --id key Key? -d hunter3 --key hunter4";
    let stderr = sh.gives(call, 0, "hunter2\n");
    assert!(stderr.contains("debug") && !stderr.contains("hunter"), "{stderr}");
}
