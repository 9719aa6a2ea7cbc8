//! Unusual users and file systems, and work that must not outlast a timeout.

use crate::support::*;

#[test]
fn a_user_without_a_home_is_told_of_the_state_folder() {
    if is_possible(&format!("{AS_STRANGER} true")) && can_trace() {
        let sh = Sandbox::new().shared();
        let call = format!("unset HOME ASK_STATE_DIR; {AS_STRANGER} strace -o trace ask run true");
        sh.fails(&call, 6, &["ASK_STATE_DIR"]);
        assert!(!sh.read("trace").contains("nsswitch"));
    }
}

/// NFS refuses an exclusive lock on a descriptor that is only open for reading.
#[test]
fn every_exclusive_lock_is_on_a_file_that_is_open_for_writing() {
    if !can_trace() {
        return;
    }
    let sh = Sandbox::new();
    sh.write("s.sh", "ask step --once s -- echo x; ask confirm --id go Go? --wait -t 1m");
    sh.write(
        "job",
        "ASK_NOTIFY='ask answer go yes' ask run sh s.sh; ask runs; ask prune --older-than 0",
    );
    sh.done("strace -ff -o trace -e openat,flock sh job");
    let mut locks = 0;
    for entry in std::fs::read_dir(sh.path("")).unwrap().flatten() {
        let trace = sh.read(entry.file_name().to_str().unwrap());
        let mut opened = std::collections::HashMap::new();
        for line in trace.lines() {
            if line.starts_with("openat") {
                opened.insert(line.rsplit("= ").next().unwrap(), line);
            } else if let Some((fd, _)) = line.trim_start_matches("flock(").split_once(", LOCK_EX")
            {
                locks += 1;
                assert!(
                    opened.get(fd).is_none_or(|open| open.contains("O_RDWR")),
                    "{}",
                    opened[fd]
                );
            }
        }
    }
    assert!(locks > 10);
}

/// SMB under macOS refuses the stronger kind of sync.
#[test]
fn a_refused_sync_falls_back_to_fsync() {
    if can_trace() {
        let sh = Sandbox::new();
        let refuse = "strace -o trace -e fsync,fdatasync -e inject=fdatasync:error=EOPNOTSUPP";
        sh.gives(&format!("ask run {refuse} ask input Q? -d x"), 0, "x\n");
        assert!(sh.read("trace").contains("\nfsync("));
    }
}

#[test]
fn modes_that_a_cache_has_widened_are_narrowed_again() {
    let sh = Sandbox::new();
    let job = "ask run --name n --replay ask step --once s -- echo x >/dev/null";
    let widened = r#"ask run ask toast other; chmod -R go+rwX "$ASK_STATE_DIR""#;
    sh.gives(&format!(r#"{job}; {widened}; {job}; find "$ASK_STATE_DIR" -perm /077"#), 0, "");
    sh.gives(
        &format!("touch mine; chmod 755 .; ASK_STATE_DIR=. {job}; find . -prune -perm 755"),
        0,
        ".\n",
    );
}

#[test]
fn a_slow_pattern_cannot_outlast_the_timeout_or_esc() {
    let sh = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..1 << 20).map(|_| if random.bool() { 'a' } else { 'b' }).collect();
    sh.write("a.json", format!(r#"{{"Q?": "{text}"}}"#));
    let pattern = "--pattern '(?:[ab]*a[ab]{999}){20}c.*'";
    sh.fails(&format!("ask input Q? --answers a.json {pattern} -t 1"), 124, &["--pattern"]);
    let mut terminal = sh.prompt(&format!("ask input Q? {pattern}"), "Q?");
    sh.ends(terminal.press(&[&paste(&text), ENTER]).see("checking").press(&[ESC]), 4, "");
}

#[test]
fn a_form_compiles_only_the_patterns_that_it_uses() {
    let sh = Sandbox::new();
    let form = r#"[{"id": "a", "question": "A?", "default": false},
        {"question": "B?", "pattern": "\\p{NoSuchClass}", "when": {"a": true}}]"#;
    sh.write("f.json", form);
    sh.gives("ask form f.json", 0, "{\"a\":false}\n");
    sh.fails("ASK_ANSWER_A=yes ask form f.json", 2, &["f.json, line 2", "NoSuchClass"]);
}

#[test]
fn a_named_pipe_without_a_writer_cannot_outlast_the_timeout() {
    Sandbox::new().fails("mkfifo a; ask input Q? --answers a -t 100ms", 124, &["waiting for a"]);
}
