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
            list=('a b' $'c\nd'); readonly token=hunter2; typeset -A map; map[k]=v
            helper() { printf '%s|' "$1" "${list[@]}" "${map[k]}" "$inner"; }
            build() { echo x >>ran; helper "$1"; list=(); ask input Q -d in; tr '\0' ' ' </proc/$$/cmdline >>args || :; }
            broken() { false | true; echo went on; }
            main() { local inner=local; ask step --once build -- build 'v 1'; }
            main; echo "${#list[@]}"
            ask spin broken -- broken || echo "failed $?"; exit 9"#;
        sh.write("s.sh", script.replace("SHELL", shell));
        let job = format!("ask run --name n --resume {shell} s.sh");
        for _ in 0..2 {
            sh.gives(&job, 9, "v 1|a b|c\nd|v|local|in\n2\nfailed 1\n");
        }
        assert!(sh.read("ran") == "x\n" && !(sh.stored() + &sh.read("args")).contains("hunter2"));
        sh.done(&format!("sed 's/echo x/echo y/' s.sh >t.sh; mv t.sh s.sh; {job}"));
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
        declare() { builtin declare "$@"; [[ $* != -f ]] || echo ')'; }; ask step show -- show"#;
    sh.write("s.sh", script);
    assert!(sh.gives("bash s.sh", 126, "build\n").contains("show was not run"));
    if installed("zsh") {
        let script = r#"eval "$(ask init zsh)"; typeset -H hidden=x; zmodload zsh/datetime
            show() { echo $hidden; TZ=UTC strftime %Y 0; }; ask step show -- show"#;
        sh.write("s.sh", script);
        sh.gives("zsh s.sh", 0, "x\n1970\n");
    }
}
