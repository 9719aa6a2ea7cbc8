//! A secret is masked in all that is stored or sent, and in nothing else.

use crate::support::*;

const SECRET: &str = "tulip77tulip";

#[test]
fn each_ending_of_a_name_makes_a_secret() {
    let endings = "TOKEN SECRET PASSWORD PASSWD API_KEY ACCESS_KEY SECRET_KEY PRIVATE_KEY";
    let set = |sh: Sandbox, ending| sh.with(&format!("MY_{ending}"), &format!("tulip-{ending}"));
    let sh = endings.split(' ').fold(Sandbox::new(), set);
    sh.gives("ask run ask step s -- env | grep -c tulip", 0, "8\n");
    assert!(sh.stored().contains("MY_PASSWD=") && !sh.stored().contains("tulip"));
}

#[test]
fn a_secret_is_masked_as_json_prints_it_too() {
    let sh =
        Sandbox::with_script("t=$(ask input --id t T? --secret --json); ask step s -- echo $t");
    assert_eq!(sh.with("ASK_ANSWER_T", "tulip\"77").done(RESUME).code, 0);
    assert!(sh.stored().contains("********") && !sh.stored().contains("tulip"));
}

#[test]
fn nothing_that_is_stored_or_sent_holds_a_secret() {
    let uses = r#"
        ask step "up $t" -- sh -c 'printf %.5s "$0"; sleep 0.1; echo "${0#?????}"; echo "$0" >&2' "$t"
        ask toast "got $t"; ask note "type $t" --pause; export ASK_WAIT=1 ASK_TIMEOUT=1
        ask input --id "for $t" "Host for $t?" --initial "$t" --detail "use $t" &
        ask confirm Use? --yes-label "use $t" --no-label "drop $t" &
        printf '%235s%s\n' '' "$t" | ask gate Send? -- cat; wait"#;
    for (source, variable) in [
        ("t=$(ask input --id t T? --secret)", "ASK_ANSWER_T"),
        ("t=$DEPLOY_TOKEN; unset DEPLOY_TOKEN", "DEPLOY_TOKEN"),
        ("export t=$PLAIN OWN_API_KEY=$PLAIN", "PLAIN"),
    ] {
        let sh = Sandbox::with_script(&format!("{source}; {uses}")).with(variable, SECRET);
        let Some(ntfy) = Ntfy::start(&sh, "") else { return };
        let notify = "{ cat; env | grep ^ASK_ANSWER_; } >>notified";
        let job = sh.with("ASK_NTFY", &ntfy.url()).with("ASK_NOTIFY", notify);
        job.gives(RESUME, 3, &format!("{SECRET}\n"));
        sh.gives("ask inspect --full", 0, "********\n********\n");
        let sent = format!("{:?}{}", ntfy.messages(""), sh.read("notified"));
        assert!(sent.contains("Host for ********?") && sh.read("notified").contains("Send?"));
        assert!(!(sent + &sh.stored()).contains("tulip"), "{source}");
    }
}

#[test]
fn a_variable_is_masked_outside_a_run_too_and_a_short_one_is_not() {
    let sh = Sandbox::new().with("A_SECRET", SECRET).with("USE_TOKEN", "enabled");
    let notifying = sh.with("ASK_NOTIFY", "cat >out");
    notifying.done("ask confirm \"$A_SECRET $USE_TOKEN?\" --wait -t 0.5");
    assert!(sh.read("out").contains("******** enabled?"));
}

#[test]
fn a_step_learns_of_a_secret_that_is_answered_while_it_runs() {
    let late = "{ until [ -e up ]; do sleep 0.01; done; ask input --id t T? --secret; }";
    let sh = Sandbox::with_script(&format!(
        "{late} | ask step a -- ask step b -- sh -c 'touch up; cat'"
    ));
    sh.with("ASK_ANSWER_T", SECRET).gives(RESUME, 0, &format!("{SECRET}\n"));
    assert!(sh.stored().contains("********") && !sh.stored().contains("tulip"));
}

#[test]
fn each_line_of_a_secret_is_masked() {
    let sh =
        Sandbox::with_script(r#"ask step s -- sh -c 'echo "$SSH_PRIVATE_KEY" | sed "s/^/  /"'"#);
    sh.with("SSH_PRIVATE_KEY", "{\ntulip one\r\ntulip two\n}").done(RESUME);
    sh.gives("ask inspect --full", 0, "  {\n  ********\r\n  ********\n  }\n");
}

#[test]
fn questions_are_told_apart_before_masking_and_answers_are_not_altered() {
    let sh = Sandbox::with_script(r#"ask select "Use $A_TOKEN?" "$A_TOKEN" || exit; exit 9"#);
    let job = sh.with("A_TOKEN", SECRET);
    job.done(RESUME);
    sh.gives(&format!("ask answer {} {SECRET}", sh.pending(1)[0]["ticket"]), 0, "");
    job.gives(RESUME, 9, &format!("{SECRET}\n"));
    job.gives("ask export >a.json; ask run --answers a.json bash s.sh", 9, &format!("{SECRET}\n"));
    sh.with("A_TOKEN", "another secret").gives(RESUME, 3, "");
}

#[test]
fn a_skipped_step_prints_the_current_value_of_a_variable() {
    let sh = Sandbox::with_script(
        r#"ask step --once s -- sh -c 'echo ran >>count; echo "db://$A_TOKEN@h"'; exit $((9 - $?))"#,
    );
    sh.with("A_TOKEN", SECRET).gives(RESUME, 9, &format!("db://{SECRET}@h\n"));
    sh.with("A_TOKEN", "a new one").gives(RESUME, 9, "db://a new one@h\n");
    sh.fails(RESUME, 9 - 3, &["stdout was not kept"]);
    assert!(sh.read("count") == "ran\n" && !sh.stored().contains("tulip"));
}

#[test]
fn a_skipped_step_cannot_print_a_secret_answer() {
    let script = r#"export t=$(ask input --id token T? --secret)
        ask step --once s -- sh -c 'echo $t' || exit; exit 9"#;
    let sh = Sandbox::with_script(script).with("ASK_ANSWER_TOKEN", SECRET);
    sh.gives(RESUME, 9, &format!("{SECRET}\n"));
    sh.fails(RESUME, 3, &["stdout was not kept"]);
}

#[test]
fn the_steps_around_a_no_record_step_keep_the_rest_and_not_its_output() {
    let inner = "ask step --no-record inner -- cat key";
    for (middle, keeps_rest) in [
        (inner.to_owned(), true),
        (format!("x=$({inner})"), true),
        (format!("ask step --retry middle -- {inner}"), true),
        (format!("{inner} | sed s/^/-/"), false),
    ] {
        let sh = Sandbox::with_script(&format!(
            "ask step outer -- sh -c 'echo before; {middle}; echo after'"
        ));
        sh.write("key", format!("{SECRET}\n"));
        sh.done(RESUME);
        let kept = String::from_utf8(sh.done("ask inspect --step outer --full").stdout).unwrap();
        assert!(kept.starts_with("before\n") && !sh.stored().contains("tulip"), "{middle}");
        assert!(!cfg!(target_os = "linux") || kept.ends_with("after\n") == keeps_rest, "{middle}");
    }
}

#[test]
fn piped_answers_are_in_no_variable_however_long_they_are() {
    let sh = Sandbox::with_script("env >env; ask input --id t T? --secret");
    sh.write("a.json", format!(r#"{{"t": "{SECRET}", "long": "{}"}}"#, "x".repeat(200_000)));
    for outer in ["", "ask run"] {
        let job = format!("{outer} ask run --answers <(cat a.json) bash s.sh");
        sh.gives(&job, 0, &format!("{SECRET}\n"));
        assert!(sh.read("env").len() < 10_000 && !sh.read("env").contains("tulip"));
    }
}
