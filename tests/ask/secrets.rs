//! A secret is masked in all that is stored or sent, and in nothing else.

use base64::prelude::*;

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
fn a_name_that_may_be_a_secrets_is_masked_unless_it_holds_the_path_of_a_file() {
    let masked = "DB_PASS PASS GPG_PASSPHRASE SECRET_X X_APIKEY_Y gh_pat X_CREDENTIALS SSHPASS MYSQL_PWD S3_KEY";
    let shown = "PASSENGER COMPASS A_PATH KEY_NAME MONKEY";
    let set = |value| move |sh: Sandbox, name| sh.with(name, &format!("{value}-{name}"));
    let sh =
        shown.split(' ').fold(masked.split(' ').fold(Sandbox::new(), set("tulip")), set("daisy"));
    sh.with("SSH_KEY", "/etc/passwd").done("ask run ask step s -- env");
    let stored = sh.stored();
    assert_eq!((stored.matches("tulip").count(), stored.matches("=daisy").count()), (0, 5));
    assert!(stored.contains("SSH_KEY=/etc/passwd"));
}

#[test]
fn a_doubtful_secret_still_counts_and_the_password_of_an_address_does_not() {
    for script in
        ["echo $(printenv V_KEY) >&2", ": $V_KEY", "export DATABASE_URL=$(printenv V_KEY)"]
    {
        let sh = Sandbox::with_script(&format!("{script}; ask confirm Q? || exit; exit 9"));
        sh.with("V_KEY", "db://app:one@staging").with("ASK_YES", "1").gives(RESUME, 9, "");
        sh.with("V_KEY", "db://app:two@staging").gives(RESUME, 9, "");
        sh.with("V_KEY", "db://app:one@production").gives(RESUME, 3, "");
    }
}

/// Each `@` gets the secret. Together they use every flag that takes a text.
const CALLS: [&str; 12] = [
    "confirm @ --id @ --detail @ --key @ --yes-label a@ --no-label b@ --cancel-label @",
    "confirm Q? --phrase @",
    "gate @ --yes-label @ -- echo @ <<<@",
    "select @ --separator '|' 'a|@|@' b --preview 'echo @' --query @",
    "select Q? @ b --recommended @ --initial @",
    "select Q? --header-lines 1 <<<$'@\\na'",
    "select Q? --other a --pattern '@|b' --error @",
    "input @ --placeholder @ --initial @ --pattern '@|b' --error @ --check 'test @'",
    "input Q? --default x@",
    r#"form - <<<'[{"question": "@", "header": "@", "detail": "@", "options": ["@"]}]'"#,
    "step @ --once --confirm @ --key @ -- false @ </dev/null",
    "note @ --title @ --pause 2>/dev/null",
];

#[test]
fn a_secret_in_any_flag_is_not_stored_sent_or_told() {
    for secret in [SECRET, "x://u:tulip@h"] {
        let call = |call: &str| format!("ask {} >/dev/null &\n", call.replace('@', secret));
        let sh = Sandbox::with_script(&(CALLS.map(call).concat() + "wait"));
        let Some(ntfy) = Ntfy::start(&sh, "") else { return };
        let job = sh.with("A_TOKEN", SECRET).with("ASK_NTFY", &ntfy.url());
        let job = job.with("ASK_NOTIFY", "cat >>notified").with("ASK_WAIT", "1");
        let done = job.with("ASK_TIMEOUT", "3").done(&format!("ask run --name {secret} bash s.sh"));
        assert_eq!(sh.read("notified").lines().count(), CALLS.len() - 1, "{}", done.stderr);
        for open in sh.rows("ask pending --json").iter().filter(|it| it["kind"] == "confirm") {
            job.gives(
                &format!("ask answer {} no --feedback {secret} --by {secret}", open["ticket"]),
                0,
                "",
            );
        }
        let tags =
            ntfy.messages("").into_iter().map(|it| it["tags"][0].as_str().unwrap().to_owned());
        let described =
            tags.filter_map(|tag| BASE64_URL_SAFE_NO_PAD.decode(tag.split_once("-is-")?.1).ok());
        let described = String::from_utf8(described.flatten().collect()).unwrap();
        assert!(described.contains("********"));
        let sent = format!("{:?}{described}{}", ntfy.messages(""), sh.read("notified"));
        for text in [sent, sh.stored(), done.stderr] {
            assert_eq!(text.lines().find(|line| line.contains("tulip")), None);
        }
    }
}

#[test]
fn a_run_with_a_secret_in_its_name_resumes() {
    let sh = Sandbox::with_script("ask input --id a A?; exit 9").with("A_TOKEN", SECRET);
    sh.gives("ASK_ANSWER_A=1 ask run --name $A_TOKEN bash s.sh", 9, "1\n");
    let id = sh.rows("ask runs --json").remove(0)["id"].clone();
    sh.gives(
        &format!("ask run --from {id} bash s.sh; ask run --resume --name $A_TOKEN bash s.sh"),
        9,
        "1\n1\n",
    );
}

#[test]
fn a_secret_that_is_a_word_of_the_journal_does_not_damage_it() {
    for secret in ["supplied", "succeeded"] {
        let sh = Sandbox::with_script("ask input --id a A?; ask step --once s -- true; exit 9");
        let job = sh.with("A_TOKEN", secret);
        job.gives(&format!("ASK_ANSWER_A=1 {RESUME}; {RESUME}"), 9, "1\n1\n");
    }
}

#[test]
fn a_text_that_holds_a_credential_is_not_replayed_but_its_rest_counts() {
    for (first, rotated) in
        [("staging?$A_TOKEN", "staging?$A_TOKEN"), ("db://u:tulip@staging", "db://u:new@staging")]
    {
        let sh =
            Sandbox::with_script("set -e; ask input --id a A? >/dev/null; ask confirm Q?; exit 9");
        let (old, new) = (sh.with("A_TOKEN", SECRET), sh.with("A_TOKEN", "another secret"));
        old.gives(&format!("ASK_ANSWER_A={first} ASK_YES=1 {RESUME}"), 9, "");
        old.fails(RESUME, 3, &["held a secret"]);
        old.fails(&format!("ask answer a {first}"), 2, &["never stored"]);
        new.gives(&format!("ASK_ANSWER_A={rotated} {RESUME}"), 9, "");
        new.fails(
            &format!("ASK_ANSWER_A={} {RESUME}", rotated.replace("staging", "prod")),
            3,
            &["Q?"],
        );
        assert!(!sh.stored().contains("tulip"));
    }
}

#[test]
fn a_text_that_holds_a_doubtful_secret_is_replayed_while_that_is_unchanged() {
    let sh = Sandbox::with_script("ask input --id a A? || exit; exit 9");
    let job = sh.with("S3_KEY", SECRET);
    job.gives(
        &format!("ASK_ANSWER_A=s3/$S3_KEY {RESUME} >/dev/null; {RESUME}"),
        9,
        &format!("s3/{SECRET}\n"),
    );
    sh.with("S3_KEY", "another key").fails(RESUME, 3, &["held a secret"]);
    assert!(!sh.stored().contains("tulip"));
}

#[test]
fn a_short_answer_is_masked_only_as_a_whole_word() {
    let sh = Sandbox::with_script("ask input --id pin P? --secret; ask confirm 'Delete 11 of 1?'");
    sh.with("ASK_ANSWER_PIN", "1").done(RESUME);
    assert_eq!(sh.pending(1)[0]["question"], "Delete 11 of ********?");
}

#[test]
fn what_set_x_prints_is_masked() {
    let sh = Sandbox::new().with("DB_PASSWORD", "it's a tulip");
    sh.done(r#"ask run ask step s -- bash -xc ': "$DB_PASSWORD"; printf %q "$DB_PASSWORD"'"#);
    assert!(sh.stored().contains("+ : '********'") && !sh.stored().contains("tulip"));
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
fn a_choice_that_is_a_secret_is_answered_replayed_and_exported_without_being_stored() {
    let sh = Sandbox::with_script(r#"ask select "Use $A_TOKEN?" "$A_TOKEN" b || exit; exit 9"#);
    let job = sh.with("A_TOKEN", SECRET);
    job.done(RESUME);
    job.gives(&format!("ask answer {} {SECRET}", sh.pending(1)[0]["ticket"]), 0, "");
    job.gives(&format!("{RESUME}; {RESUME}"), 9, &format!("{SECRET}\n{SECRET}\n"));
    job.gives("ask export >a.json; ask run --answers a.json bash s.sh", 9, &format!("{SECRET}\n"));
    assert!(!sh.stored().contains("tulip"));
    // Questions are told apart before they are masked.
    sh.with("A_TOKEN", "another secret").gives(RESUME, 3, "");
}

#[test]
fn a_skipped_step_prints_a_secret_only_if_that_is_unchanged() {
    for (name, value, printing) in [
        ("A_TOKEN", SECRET, "echo library/$A_TOKEN:16"),
        ("DB_PASS", SECRET, "echo user:$DB_PASS | base64"),
        ("DB", "db://app:tulip@h", "echo $DB"),
    ] {
        let sh = Sandbox::with_script(&format!(
            "ask step --once s -- sh -c 'echo >>ran; {printing}' || exit; exit 9"
        ));
        let job = resume_with(&format!("--ignore-variable {name}"));
        let first = String::from_utf8(sh.with(name, value).done(&job).stdout).unwrap();
        sh.with(name, value).gives(&job, 9, &first);
        sh.with(name, &value.replace("tulip", "daisy")).fails(&job, 3, &["stdout was not kept"]);
        sh.fails(&job, 3, &["stdout was not kept"]);
        assert!(sh.read("ran") == "\n" && !sh.stored().contains("tulip"));
    }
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

#[test]
fn the_password_of_an_address_is_masked_when_it_is_decoded_too() {
    let sh = Sandbox::new().with("DATABASE_URL", "postgres://app:oak%40tulip77@db/shop");
    sh.gives("ask run ask step s -- echo using oak@tulip77", 0, "using oak@tulip77\n");
    assert!(sh.stored().contains("using") && !sh.stored().contains("tulip77"));
}
