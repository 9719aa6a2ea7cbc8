//! Spinners, progress bars and notes.

use crate::support::*;

const WAIT: &str = "until [ -e go ]; do sleep 0.02; done";

#[test]
fn a_spinner_shows_the_latest_line_and_leaves_one() {
    let sh = Sandbox::new();
    let mut terminal =
        sh.tty(&format!(r"printf before; ask spin Fetching -- sh -c 'seq -f line%g 50; {WAIT}'"));
    let first = terminal.see("line50").text();
    terminal.until("moved", |it| it.text() != first);
    sh.write("go", "");
    sh.ends(&mut terminal, 0, "");
    assert!(
        terminal.text().starts_with("before\n✔ Fetching · done in")
            && terminal.text().lines().count() == 2
    );
}

#[test]
fn a_failure_shows_the_output_but_never_a_secret() {
    let sh = Sandbox::new().with("ASK_ANSWER_S", "hunter2");
    let mut terminal = sh.tty("ask spin Building -- sh -c 'echo first; printf broken >&2; exit 7'");
    assert_eq!(terminal.see("first").see("broken").see("✘ Building · failed after").wait(), 7);
    let mut terminal =
        sh.tty("ask spin Login -- sh -c 'echo $(ask input --id s Q --secret); sleep 0.3; exit 1'");
    assert!(terminal.see("may hold a secret").wait() == 1 && !terminal.wrote("hunter2"));
}

#[test]
fn a_spinner_is_a_step_and_hands_on_stdout() {
    let sh = Sandbox::new();
    sh.ends(&mut sh.tty("ask spin Reading -- echo value >out"), 0, "value\n");
    let job =
        "ask run --name n --replay ask spin --once Building -- sh -c 'echo x >>ran; echo built'";
    let stderr = sh.gives(&format!("{job}; {job}; cat ran"), 0, "built\nbuilt\nx\n");
    assert!(
        stderr.contains("Building: started\nask: Building: done in") && !stderr.contains('\x1b')
    );
    assert!(!sh.tty(job).see("done earlier").wrote("built"));
    assert!(!sh.gives("ask spin S -- true", 0, "").contains("outside"));
}

#[test]
fn a_spinner_makes_way() {
    let sh = Sandbox::new();
    sh.answers("ask spin Working -- ask input Q?", &["Oslo", ENTER], 0, "Oslo\n");
    sh.answers(
        "ask spin Working -- bash -c 'sleep 0.2; read -sp Q? x; echo $x'",
        &["pw", ENTER],
        0,
        "pw\n",
    );
    if installed("less") {
        sh.ends(
            sh.tty("rm out; seq -f row%g 99 >rows; ask spin Working -- less rows")
                .see("row9")
                .press(&["q"]),
            0,
            "",
        );
    }
}

#[test]
fn parallel_spinners_take_turns_with_a_prompt() {
    let sh = Sandbox::new();
    let script = format!(
        "for n in 1 2; do ask spin Job$n -- sh -c '{WAIT}' & done; until [ -e ask ]; do sleep 0.02; done; ask confirm Q?; wait"
    );
    let mut terminal = sh.prompt(&script, "Job");
    sh.write("ask", "");
    terminal.see("y/n answer").see_gone("Job");
    sh.write("go", "");
    sh.ends(terminal.see("✔ Job1").see("✔ Job2").see("y/n answer").press(&["y"]), 0, "");
    assert_eq!(terminal.text().lines().count(), 3, "{}", terminal.text());
}

#[test]
fn a_bar_counts_lines_and_passes_them_on() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(
        &format!("{{ echo a; {WAIT}; printf b; }} | ask progress Copying --total 2"),
        "1/2",
    );
    terminal.see("left");
    sh.write("go", "");
    sh.ends(terminal.see("✔ Copying · 2/2"), 0, "a\nb");
    assert!(
        sh.gives("seq 100000 | ask progress Copying | wc -l", 0, "100000\n")
            .starts_with("ask: Copying: 100000 lines in")
    );
    sh.fails(
        r"printf '10\r\nsoon\n75.5%%' | ask progress P --percent",
        0,
        &["75%", "ignored 1 line"],
    );
    sh.gives("set -o pipefail; yes | ask progress P | head -n1", 141, "y\n");
    let mut terminal = sh.prompt("sleep 60 | ask progress Stalled", "Stalled");
    terminal.press(&[CTRL_C]).wait();
    assert!(terminal.is_restored());
}

#[test]
fn a_note_pauses_once_and_only_for_a_person() {
    let sh = Sandbox::new();
    assert_eq!(sh.gives("ask note Hi --title T --pause", 0, ""), "╭─ T ─╮\n│ Hi  │\n╰─────╯\n");
    let job = "ask run --name n --replay ask note Hi --pause";
    sh.ends(sh.prompt(job, "Press Enter").press(&[ESC]), 4, "");
    let mut terminal = sh.prompt(job, "Press Enter");
    sh.pending(0);
    sh.ends(terminal.press(&[ENTER]), 0, "");
    sh.ends(&mut sh.tty(job), 0, "");
    sh.ends(&mut sh.tty("ask note Hi --pause -t 100ms"), 0, "");
}

#[test]
fn a_note_is_seen_inside_a_spinner_and_names_its_level_without_colour() {
    let sh = Sandbox::new();
    let mut terminal =
        sh.prompt("ask spin Outer -- ask note 'Insert disk 2' --pause", "Press Enter");
    sh.ends(terminal.see("Insert disk 2").press(&[ENTER]), 0, "");
    assert!(sh.gives("ask note x --title Backup --level error", 0, "").contains("Error: Backup"));
}

fn rows_with(terminal: &Terminal, text: &str) -> usize {
    terminal.text().lines().filter(|row| row.contains(text)).count()
}

/// Waits until the status line has been drawn anew.
fn next_frame(terminal: &mut Terminal) -> &mut Terminal {
    while terminal.pump(std::time::Duration::ZERO) {}
    let start = terminal.raw.len();
    terminal.until("drew again", |it| it.raw[start..].ends_with(b"\x1b[?7h\x1b8"))
}

fn spinner_and_bar(work: &str) -> [String; 2] {
    [
        format!("ask spin Working -- sh -c '{work}'"),
        format!("sh -c '{work}' | ask progress Working"),
    ]
}

#[test]
fn enter_and_a_resize_leave_no_stale_row() {
    for call in spinner_and_bar(WAIT) {
        let sh = Sandbox::new().sized(6, 60);
        let mut terminal = sh.tty(&call);
        next_frame(terminal.see("Working").send(&ENTER.repeat(9)));
        assert_eq!(rows_with(&terminal, "Working"), 1, "{}", terminal.text());
        next_frame(next_frame(terminal.resize(12, 40)));
        assert_eq!(rows_with(&terminal, "Working"), 1, "{}", terminal.text());
        sh.write("go", "");
        sh.ends(&mut terminal, 0, "");
        assert_eq!(rows_with(&terminal, "Working"), 1, "{}", terminal.text());
    }
}

#[test]
fn other_output_and_a_commands_question_stay_whole() {
    let work = format!(
        r#"until [ -e ask ]; do sleep 0.02; done; printf "one\ntwo\nTrust it? " >/dev/tty; read a </dev/tty; {WAIT}"#
    );
    for call in spinner_and_bar(&work) {
        let sh = Sandbox::new();
        let mut terminal = sh.tty(&call);
        terminal.see("Working");
        sh.write("ask", "");
        next_frame(next_frame(terminal.see("Trust it?")).send("yes\r").see("yes"));
        assert!(terminal.text().starts_with("one\ntwo\nTrust it? yes\n\n"), "{}", terminal.text());
        sh.write("go", "");
        assert!(terminal.see("yes\n✔ Working").wait() == 0 && rows_with(&terminal, "Working") == 1);
    }
}

#[test]
fn the_title_stays_while_a_command_waits_with_echo_off() {
    let sh = Sandbox::new();
    let mut terminal =
        sh.tty("ask spin Working -- sh -c 'stty -echo; printf Password: >/dev/tty; read a'");
    assert_eq!(rows_with(next_frame(terminal.see("Password:")), "Working"), 1);
}

#[test]
fn ctrl_z_and_kill_give_the_last_row_back() {
    // A script in bash 3.2 does not go on when its job is suspended.
    if !has_bash_4() {
        return;
    }
    for call in spinner_and_bar("echo $$ >pid; exec sleep 600") {
        for end in [CTRL_Z, "kill"] {
            let sh = Sandbox::new().sized(6, 60);
            sh.write("job", &call);
            let mut terminal = sh.tty(
                "set -m; bash job; until [ -e go ]; do :; done; seq 9; kill -KILL %1 2>/dev/null",
            );
            terminal.see("Working");
            until("the job started", || !sh.read("pid").is_empty());
            match end {
                "kill" => drop(sh.done("kill -KILL -$(ps -o pgid= $(cat pid) | tr -d ' ')")),
                key => drop(terminal.send(key)),
            }
            terminal.see_gone("Working");
            sh.write("go", "");
            terminal.see("5\n6\n7\n8\n9");
        }
    }
}

#[test]
fn a_failed_spinner_prints_above_another_jobs_prompt() {
    let sh = Sandbox::new();
    let script = format!(
        "ask spin Job -- sh -c '{WAIT}; seq 2000; printf broken; exit 1' >&2 & ask confirm Q?; wait"
    );
    let mut terminal = sh.prompt(&script, "y/n answer");
    sh.write("go", "");
    terminal.see("2000\nbroken\n✘ Job").see("(exit 1)\n? Q?").see("y/n answer");
    sh.ends(terminal.press(&["y"]), 0, "");
    assert_eq!(rows_with(&terminal, "Q?"), 1);
}

#[test]
fn a_spinner_makes_way_for_a_program_that_takes_the_screen() {
    let sh = Sandbox::new();
    let editor = r"until [ -e start ]; do sleep 0.02; done; printf '\e[?1049h\e[5;1Hediting'; until [ -e end ]; do sleep 0.02; done; printf '\e[?1049l'";
    sh.write("editor", editor);
    let mut terminal = sh.prompt("ask spin Edit -- bash editor >&2", "Edit");
    sh.write("start", "");
    terminal.until("it has the screen", |it| it.cursor() == (4, 7));
    sh.write("end", "");
    assert_eq!((terminal.wait(), terminal.text().matches("Edit").count()), (0, 1));
}

#[test]
fn parallel_spinners_have_a_row_each_and_close_ranks() {
    let sh = Sandbox::new();
    let job = "ask spin Job$n -- sh -c \"until [ -e go$n ]; do sleep 0.02; done\"";
    let mut terminal = sh.tty(&format!("seq 40; for n in 1 2 3; do {job} & done; wait; echo end"));
    let shows = |wanted: &'static [&str]| {
        move |it: &mut Terminal| {
            let text = it.text();
            let mut rows: Vec<_> = text.lines().rev().take(wanted.len()).collect();
            rows.sort_by_key(|row| row.split(' ').nth(1));
            rows.iter().zip(wanted).all(|(row, job)| row.contains(job) && !row.contains('✔'))
        }
    };
    terminal.until("three rows", shows(&["Job1", "Job2", "Job3"]));
    sh.write("go2", "");
    terminal.see("✔ Job2").until("two rows", shows(&["Job1", "Job3"]));
    sh.write("go1", "");
    sh.write("go3", "");
    assert_eq!(terminal.wait(), 0);
    assert_eq!(terminal.text().matches("Job").count(), 3, "{}", terminal.text());
}

#[test]
fn the_two_streams_of_a_failure_keep_their_order() {
    let sh = Sandbox::new();
    sh.tty("ask spin Job -- sh -c 'echo 1; echo 2 >&2; echo 3; echo 4 >&2; exit 1'")
        .see("1\n2\n3\n4\n✘");
}

#[test]
fn a_resumed_run_reads_as_a_checklist() {
    let sh = Sandbox::with_script(
        "ask confirm Lint?; ask step --once build -- printf built; ask step --once ship -- test -e up",
    );
    let mut terminal = sh.prompt(&format!("{RESUME} >&2"), "Lint?");
    terminal.press(&["n"]).see("⊘ Lint? · no\nbuilt\n✔ build · done in").see("✘ ship · failed");
    assert_eq!(terminal.wait(), 1);
    sh.write("up", "");
    sh.tty(&format!("{RESUME} >&2"))
        .see("⊘ Lint? · no (replayed)\n✔ build · done earlier\nbuilt\n✔ ship · done in");
}

#[test]
fn success_is_a_level() {
    Sandbox::new().fails(
        "ask note --level success Shipped; ask toast --level success Done",
        0,
        &["Success", "success: Done"],
    );
}
