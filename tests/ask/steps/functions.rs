//! Shell functions as steps, after `ask init`.

use crate::support::*;

fn shells() -> impl Iterator<Item = &'static str> {
    ["bash", "zsh"].into_iter().filter(|shell| installed(shell))
}

#[test]
fn a_function_sees_the_script_and_fails_under_set_e() {
    for shell in shells() {
        let sh = Sandbox::new();
        let script = r#"set -euo pipefail; eval "$(ask init SHELL)"
            list=('a b' $'c\nd'); readonly token=hunter2; typeset -A map || k=0; map[k]=v; lines=$'e\nf'
            helper() { printf '%s|' "$1" "${list[@]}" "${map[k]}" "$lines" "$inner"; }
            build() { echo x >>ran; helper "$1"; list=(); ask input Q -d in; tr '\0' ' ' </proc/$$/cmdline >>args || :; }
            broken() { false | true; echo went on; }
            main() { local inner=local; ask step --once build -- build 'v 1'; }
            main; echo "${#list[@]}"
            ask spin broken -- broken || echo "failed $?"; exit 9"#;
        sh.write("s.sh", script.replace("SHELL", shell));
        let job = format!("ask run --name n --resume {shell} s.sh");
        for _ in 0..2 {
            sh.gives(&job, 9, "v 1|a b|c\nd|v|e\nf|local|in\n2\nfailed 1\n");
        }
        assert!(sh.read("ran") == "x\n" && !(sh.stored() + &sh.read("args")).contains("hunter2"));
        let edited = format!("sed 's/echo x/echo y/' s.sh >t.sh; mv t.sh s.sh; {job}");
        sh.fails(&edited, 3, &["its command has changed"]);
        sh.with("ASK_ANSWER_REDO_BUILD", "again").done(&job);
        assert_eq!(sh.read("ran"), "x\ny\n");
    }
}

#[test]
fn a_function_can_be_retried_nested_and_given_stdin() {
    for shell in shells() {
        let sh = Sandbox::new();
        let script = r#"eval "$(ask init SHELL)"; big=$(seq 50000)
            inner() { cat; echo ${#big}; }
            outer() { [ -e tried ] || { touch tried; return 3; }; ask step inner -- inner; }
            echo data | ask step --retry --delay 0 --stdin outer -- outer"#;
        sh.write("s.sh", script.replace("SHELL", shell));
        sh.gives(&format!("{shell} s.sh"), 0, "data\n288893\n");
    }
}

#[test]
fn without_init_the_error_names_it() {
    Sandbox::new().fails("build() { :; }; ask step s -- build", 127, &["ask init"]);
}

#[test]
fn set_e_holds_in_a_command_substitution() {
    for shell in shells() {
        let sh = Sandbox::new();
        let script = r#"set -e; eval "$(ask init SHELL)"; broken() { false; echo went on; }
            result=$(ask spin broken -- broken) || echo "failed $result"
            set +e; ask toast off; echo "$(ask step broken -- broken)""#;
        sh.write("s.sh", script.replace("SHELL", shell));
        sh.gives(&format!("{shell} s.sh"), 0, "failed \nwent on\n");
    }
}

#[test]
fn a_function_runs_with_all_of_the_scripts_state_or_not_at_all() {
    let sh = Sandbox::new();
    let script = r#"eval "$(ask init bash)"; BASH_FOLDER=build; show() { echo "$BASH_FOLDER"; }
        shopt -s extglob
        is_number() { case $1 in +([0-9])) ;; esac; }
        shopt -u extglob; ask step show -- show
        declare() { builtin declare "$@"; [[ $* != *is_number ]] || echo ')'; }; ask step show -- show"#;
    sh.write("s.sh", script);
    assert!(sh.gives("bash s.sh", 126, "build\n").contains("show was not run"));
    if installed("zsh") {
        let script = r#"eval "$(ask init zsh)"; typeset -H hidden=x; zmodload zsh/datetime
            show() { echo $hidden; TZ=UTC strftime %Y 0; }; ask step show -- show"#;
        sh.write("s.sh", script);
        sh.gives("zsh s.sh", 0, "x\n1970\n");
    }
}

/// bash 3.2 prints the first function wrongly, and 5.2 the second.
const HERE_DOCUMENTS: &str = r#"eval "$(ask init bash)"
piped() {
    cat <<E 2>&1 | tr a b
aaa $1
E
    cat <<-'F' || exit
	 | $text
	F
    inner=$(cat <<E
captured
E
)
    cat <<E &
$inner
E
    wait
}
condition() {
    if cat <<E; then echo first; echo second; fi
text
E
}
calling() { echo "$(condition)"; echo went on; }
"#;

#[test]
fn a_function_with_here_documents_is_a_step() {
    let sh = Sandbox::new();
    sh.write("s.sh", format!("{HERE_DOCUMENTS} ask step s -- piped 1"));
    sh.gives("bash s.sh", 0, "bbb 1\n | $text\ncaptured\n");
}

#[test]
fn a_function_that_bash_prints_wrongly_ends_the_step_instead_of_running_altered() {
    let sh = Sandbox::new();
    sh.write("s.sh", format!("{HERE_DOCUMENTS} ask step s -- calling"));
    let done = sh.done("bash s.sh");
    match done.code {
        0 => assert_eq!(done.stdout, b"text\nfirst\nsecond\nwent on\n"),
        _ => assert!(done.stdout.is_empty() && done.stderr.contains("cannot hand condition")),
    }
}
