//! In a sandbox that refuses sockets, as that of Codex does, commands still run and nothing hangs.

use crate::support::*;

const CALLS: &str =
    "connect,bind,listen,accept,accept4,sendto,sendmsg,setsockopt,getsockopt,shutdown";

fn without_sockets(command: &str) -> String {
    format!("strace -f -o /dev/null -e trace={CALLS} -e inject={CALLS}:error=EPERM {command}")
}

#[test]
fn runs_and_steps_run_their_commands() {
    let sh = Sandbox::with_script(
        "ask step s -- sleep 0.1; ask spin S -- echo spun; ask input Q? -d it; exit 9",
    );
    if !can_trace() {
        return;
    }
    for _ in 0..4 {
        sh.gives(&without_sockets("ask run bash s.sh"), 9, "spun\nit\n");
    }
}

#[test]
fn a_finished_step_is_not_repeated() {
    let sh =
        Sandbox::with_script("ask step --once s -- sh -c 'echo x >>ledger' >/dev/null; exit 9");
    if can_trace() {
        sh.gives(&without_sockets(RESUME), 9, "");
        sh.done(&without_sockets(RESUME));
        assert_eq!(sh.read("ledger"), "x\n");
    }
}

#[test]
fn what_cannot_work_names_the_cause() {
    let sh = Sandbox::with_script("ask confirm Q? || exit; exit 9");
    let refused = ["sockets are refused"];
    if can_trace() {
        sh.with("ASK_YES", "1").gives(&without_sockets(RESUME), 9, "");
        sh.fails(&without_sockets(RESUME), 3, &refused);
        sh.fails(
            &format!("echo {{}} | {}", without_sockets("ask run --answers /dev/stdin true")),
            6,
            &refused,
        );
        let secret = without_sockets("ask run ask input --id t Token? --secret");
        sh.with("ASK_ANSWER_T", "tulip77").fails(&secret, 6, &refused);
        let adopted = without_sockets("ask run --adopt bash -c 'read -p Q? a; echo on'");
        sh.fails(&format!("{adopted}; exit $?"), 143, &refused);
    }
}
