//! Runs: starting, resuming, joining, listing and deleting them.

use serde_json::json;

use crate::support::*;

const TWICE: &str = r#"for i in 1 2; do ask input Name? -d "$V$i"; done; exit "${CODE:-7}""#;

fn sandbox() -> Sandbox {
    let sh = Sandbox::new();
    sh.write("s.sh", TWICE);
    sh
}

#[test]
fn nothing_replays_unless_chosen() {
    let sh = sandbox();
    assert!(sh.gives("V=a ask run --name n bash s.sh", 7, "a1\na2\n").contains("--resume"));
    assert!(sh.gives("V=b ask run --name n bash s.sh", 7, "b1\nb2\n").contains("a new run starts"));
    sh.gives("V=c ask run --name other --resume bash s.sh", 7, "c1\nc2\n");
    sh.gives("V=d ask run --name n --resume bash s.sh", 7, "b1\nb2\n");
    sh.gives("V=e CODE=0 ASK_RESUME=1 ask run --name n bash s.sh", 0, "b1\nb2\n");
    sh.gives("V=f CODE=0 ASK_REPLAY=1 ask run --name n bash s.sh", 0, "b1\nb2\n");
    assert!(
        sh.gives("V=g ask run --name n --resume bash s.sh", 7, "g1\ng2\n").contains("--replay")
    );
    sh.gives("V=h ASK_RESUME=1 ask run --name n --fresh bash s.sh", 7, "h1\nh2\n");
    assert_eq!(sh.column("ask log n --json", "occurrence"), json!([1, 2]));
    let states = json!(["unfinished", "unfinished", "finished", "unfinished", "unfinished"]);
    assert_eq!(sh.column("ask runs --json", "state"), states);
}

#[test]
fn a_person_is_shown_what_would_replay() {
    let sh = Sandbox::new();
    sh.write("s.sh", "#!/usr/bin/env -S ask run bash\nask input Q?; ask input Q?; test -e fixed");
    sh.answers("chmod +x s.sh; ./s.sh", &["Oslo\rRome\r"], 1, "Oslo\nRome\n");
    let mut terminal = sh.with("ASK_YES", "1").prompt("./s.sh", "Resume");
    terminal.see("✔ Q? · Oslo\n    ✔ Q? · Rome").press(&[ENTER, ESC]);
    sh.ends(&mut terminal, 4, "");
    sh.ends(sh.prompt("./s.sh", "Resume").press(&["y"]), 1, "Oslo\nRome\n");
    sh.ends(
        sh.prompt("touch fixed; ./s.sh", "Resume").press(&["n"]).see("? Q?").press(&["a\rb\r"]),
        0,
        "a\nb\n",
    );
    sh.answers("./s.sh", &["c\rd\r"], 0, "c\nd\n");
}

#[test]
fn the_default_name_is_the_folder_the_script_and_its_arguments() {
    let sh = Sandbox::new();
    let first_line = r#"[ -n "${ASK_RUN-}" ] || [ ! -f "$0" ] || exec ask run sh "$0" "$@""#;
    sh.write("s.sh", format!("#!/bin/sh\n{first_line}\nask input Tag? -d \"$V\""));
    sh.gives("chmod +x s.sh; ln -s s.sh link; mkdir sub; V=one ./s.sh hunter2", 0, "one\n");
    let replay = sh.with("ASK_REPLAY", "1").with("V", "two");
    for call in ["$PWD/s.sh", "sh sub/../s.sh", "./link", "ask run ./s.sh", "PATH=$PWD:$PATH s.sh"]
    {
        replay.gives(&format!("{call} hunter2"), 0, "one\n");
    }
    replay.gives("./s.sh other; cd sub; ../s.sh hunter2", 0, "two\ntwo\n");
    assert!(!sh.stored().contains("hunter2"));
}

#[test]
fn what_makes_a_question_another_one() {
    for (first, second) in [
        ("input A? -d old", "input B? -d new"),
        ("input A? -d old --id x", "input A? -d new --id y"),
        ("input A? -d old --detail v1", "input A? -d new --detail v2"),
        ("input $'\\xe8' -d old", "input $'\\xe9' -d new"),
        ("input A? -d old", "select A? old new -d new"),
        ("input A? -d old --no-cache", "input A? -d new"),
        ("input A? -d old", "input A? -d new --no-cache"),
        ("input A? -d old", "input A? -d new --max-age 0"),
        ("input A? -d old", "input A? -d new --check 'grep -q new'"),
        ("select A? old new -d old", "select A? other new -d new"),
        ("input A? -d old", "step s -- ask input A? -d new"),
        ("input A? -d old", "run --name inner ask input A? -d new"),
    ] {
        let sh = Sandbox::new();
        sh.gives(&format!("ask run --name n ask {first}"), 0, "old\n");
        sh.gives(&format!("ask run --name n --replay ask {second}"), 0, "new\n");
    }
}

#[test]
fn a_replay_keeps_its_source_and_its_bytes() {
    let sh = Sandbox::new();
    let job = r"ask run --name n --replay ask select Q? twin $'caf\351' twin -m --max-age 1h";
    assert_eq!(sh.prompt(job, "Q?").press(&["23", ENTER]).wait(), 0);
    assert_eq!(sh.done(job).stdout, b"caf\xe9\ntwin\n");
    let row = &sh.rows(&format!("{job} --json"))[0];
    assert_eq!(
        json!([row["source"], row["replayed"], row["occurrence"], row["index"]]),
        json!(["person", true, 1, [2, 3]])
    );
    let log = sh.rows("ask log --json");
    assert!(
        log.len() == 1
            && log[0]["user"].is_string()
            && log[0]["time"].as_str().unwrap().ends_with('Z')
    );
}

#[test]
fn an_unanswered_question_counts_as_an_occurrence() {
    let sh = Sandbox::new();
    let rows =
        sh.column("ask run sh -c 'ask input A? --json; ask input A? -d x --json'", "occurrence");
    assert_eq!(rows, json!([1, 2]));
    let mut parallel = sh
        .column("ask run sh -c 'seq 80 | xargs -P8 -I{} ask input Q? -d {} --json'", "occurrence");
    parallel.as_array_mut().unwrap().sort_by_key(|occurrence| occurrence.as_u64());
    assert_eq!(parallel, json!((1..=80).collect::<Vec<_>>()));
}

#[test]
fn a_run_inside_a_run_joins_it_unless_fresh() {
    let sh = Sandbox::new();
    let inner = r#"sh -c 'echo "${ASK_REPLAY-}"; cd /; HOME=/nowhere ASK_STATE_DIR= ask input A? -d x; exit 4'"#;
    sh.gives(
        &format!("ASK_REPLAY=1 ask run --name outer ask run --name inner {inner}"),
        4,
        "\nx\n",
    );
    assert_eq!(sh.column("ask runs --json", "name"), json!(["outer"]));
    sh.gives("ask run --name empty ask run --fresh --name own ask input A? -d x", 0, "x\n");
    assert_eq!(sh.column("ask runs --json", "name"), json!(["own", "outer"]));
}

#[test]
fn a_token_ends_with_its_attempt() {
    let sh = Sandbox::new();
    let token =
        sh.done("ask run --name n --yes sh -c 'ask input A? -d x >&2; printf %s $ASK_RUN'").stdout;
    let late = sh.with("ASK_RUN", &String::from_utf8(token).unwrap());
    assert!(late.gives("ask input A? -d y", 0, "y\n").contains("outside a run"));
    late.fails("ask confirm Go?", 3, &[]);
    sh.with("ASK_RUN", "1").fails(
        "ask confirm Go? -d yes",
        2,
        &["#!/usr/bin/env -S ask run bash", "exec ask run"],
    );
}

#[test]
fn a_running_run_is_neither_resumed_nor_deleted() {
    let sh = sandbox();
    // Its `ask run` is killed, and only a step lives on.
    sh.write("orphan.sh", r#"ask step s -- sh -c "kill -9 $PPID; cat go""#);
    let mut terminal =
        sh.prompt("mkfifo go; ask run --name n sh orphan.sh; echo Q? >&2; cat go", "Q?");
    assert_eq!(sh.column("ask runs --json", "state"), json!(["running"]));
    sh.fails("ask run --name n --resume true", 2, &["running"]);
    sh.fails("ask forget n --all", 2, &["running"]);
    sh.gives("V=a ask run --name n bash s.sh; ask prune --older-than 0", 0, "a1\na2\n");
    assert_eq!(sh.column("ask runs --json", "state"), json!(["running"]));
    terminal.close();
}

#[test]
fn an_empty_run_leaves_nothing_unless_it_hides_an_older_one() {
    let sh = sandbox();
    sh.gives("ask run --name n false; ask run --name m true; ask runs", 0, "");
    assert_eq!(sh.stored(), "");
    sh.gives("V=a ask run --name n bash s.sh; ask run --name n true; V=b ask run --name n --resume bash s.sh", 7, "a1\na2\nb1\nb2\n");
}

#[test]
fn the_newest_fifty_of_a_name_are_kept() {
    let sh = Sandbox::new();
    sh.gives("ask run --name other ask toast x; for n in $(seq 52); do ask run --name n ask toast $n; done", 0, "");
    let runs = sh.rows("ask runs --json");
    assert_eq!((runs.len(), &runs[50]["name"]), (51, &json!("other")));
    assert_eq!(sh.column(&format!("ask log {} --json", runs[49]["id"]), "text"), json!(["3"]));
}

#[test]
fn forget_and_prune() {
    let sh = Sandbox::new();
    let job = "ask run --name n --replay sh -c 'ask input A? --id a -d $0; ask input B? -d $0; ask input C? -d $0'";
    sh.gives(
        &format!("{job} old; ask forget --id a; {job} new"),
        0,
        "old\nold\nold\nnew\nold\nold\n",
    );
    sh.gives(&format!("ask forget n --question B?; {job} two"), 0, "new\ntwo\nold\n");
    sh.ends(sh.prompt("ask forget n", "Forget which?").press(&["C", ENTER]), 0, "");
    sh.gives(&format!("{job} three"), 0, "new\ntwo\nthree\n");
    sh.fails("ask forget n", 3, &["--id"]);
    sh.fails("ask forget n --id nope", 2, &["nope"]);
    sh.fails("ask forget --all", 2, &["RUN"]);
    sh.fails("ask log nope", 2, &["ask runs"]);
    sh.gives(
        "ask run --name m ask step s -- echo kept; ask prune --older-than 1h; ask forget m --all",
        0,
        "kept\n",
    );
    assert!(sh.stored().contains("three") && !sh.stored().contains("kept"));
    sh.gives("ask prune --older-than 0", 0, "");
    assert_eq!(sh.stored(), "");
}

#[test]
fn a_command_that_cannot_start_gives_the_shells_status() {
    let sh = Sandbox::new();
    sh.write("script", "echo no shebang");
    for wrapper in ["ask run", "ask step s --", "ask run ask step s --", "ask gate Q? -d yes --"] {
        sh.fails(&format!("{wrapper} no-such-program"), 127, &["no-such-program"]);
        sh.fails(&format!("chmod -x script; {wrapper} ./script"), 126, &["script"]);
        sh.gives(&format!("chmod +x script; {wrapper} ./script"), 0, "no shebang\n");
    }
}

#[test]
fn the_default_name_does_not_depend_on_the_shebang_or_on_files_that_the_script_makes() {
    let sh = Sandbox::new();
    sh.write("s.sh", "#!/usr/bin/env -S ask run bash -eu\nask input A? -d $V; touch $1; false");
    sh.gives("chmod +x s.sh; V=a ./s.sh made; V=b ask run --resume ./s.sh made; V=c ASK_RESUME=1 $PWD/s.sh made", 1, "a\na\na\n");
    sh.write("bare.sh", "ask input A? -d $V; rm -f $1; false");
    sh.gives(
        "V=a ask run sh -e bare.sh made; V=b ask run --resume sh -e ./bare.sh ./made",
        1,
        "a\na\n",
    );
}
