//! The manual's recipe, with a real OpenTofu.

use crate::project::docs::{blocks, page};
use crate::support::*;

/// A project with this many resources. Creating one fails while the file `broken` exists.
const MAIN: &str = r#"
resource "terraform_data" "server" {
  count = tonumber(trimspace(file("count")))
  provisioner "local-exec" { command = "test ! -e broken" }
}"#;

fn project() -> Option<Sandbox> {
    if !installed("tofu") || !installed("jq") {
        return None;
    }
    let sh = Sandbox::new();
    sh.write("main.tf", MAIN);
    sh.write("apply.sh", blocks(&page("docs/terraform.md"), "sh")[0].1);
    let path = sh.done(r#"chmod +x apply.sh; ln -s "$(command -v tofu)" terraform; echo 4 >count; printf %s "$PWD:$PATH""#);
    Some(sh.with("PATH", &String::from_utf8(path.stdout).unwrap()).with("ASK_RESUME", "1"))
}

fn resources(sh: &Sandbox) -> usize {
    String::from_utf8(sh.done("terraform state list").stdout).unwrap().lines().count()
}

#[test]
fn the_recipe_applies_the_plan_that_was_approved_and_no_other() {
    let Some(sh) = project() else { return };
    assert_eq!(sh.done("./apply.sh").code, 3);
    assert!(sh.pending(1)[0]["detail"].as_str().unwrap().contains("4 to add"));
    assert_eq!((sh.done("ask answer apply yes; ./apply.sh").code, resources(&sh)), (0, 4));

    assert_eq!(sh.done("echo 5 >count; ./apply.sh").code, 3);
    assert_eq!(
        (sh.done("ask answer apply yes; echo 1 >count; ./apply.sh").code, resources(&sh)),
        (3, 4)
    );
    assert!(sh.pending(1)[0]["detail"].as_str().unwrap().contains("3 to destroy"));
}

#[test]
fn the_recipe_asks_again_after_a_change_that_the_plan_does_not_show() {
    let Some(sh) = project() else { return };
    let hidden = r#"variable "key" { sensitive = true }
        resource "terraform_data" "key" { input = var.key }"#;
    sh.write("hidden.tf", hidden);
    let sh = sh.with("TF_VAR_key", "one");
    for change in ["sed -i s/broken/other/ main.tf", "export TF_VAR_key=two"] {
        assert_eq!(sh.done("ASK_RESUME= ./apply.sh").code, 3);
        let done = sh.done(&format!("ask answer apply yes; {change}; ./apply.sh"));
        assert_eq!((done.code, resources(&sh)), (3, 0), "{change}");
    }
}

#[test]
fn a_script_without_a_key_never_applies_a_new_plan_with_an_old_yes() {
    let Some(sh) = project() else { return };
    sh.done("terraform apply -auto-approve; echo 5 >count; touch broken");
    sh.write("s.sh", "set -e; terraform plan -out=plan; ask input Ticket? -d 7; ask confirm Q?; terraform apply plan");
    let mut terminal = sh.tty("ask run bash s.sh");
    assert_eq!(terminal.see("Ticket?").press(&[ENTER]).see("? Q?").press(&["y"]).wait(), 1);
    let done = sh.done("rm broken; echo 2 >count; ask run bash s.sh");
    assert!(String::from_utf8_lossy(&done.stdout).contains("3 to destroy"));
    assert_eq!((done.code, resources(&sh)), (3, 5));
}

#[test]
fn a_cancelled_apply_loses_no_state() {
    let Some(sh) = project() else { return };
    // An abort, which a second signal causes, does not wait for a provisioner that is in flight.
    // These wait for the first signal, however late a busy machine delivers that.
    let slow =
        "touch started-${count.index}; until grep -q Gracefully out; do sleep 0.1; done; sleep 1";
    sh.write("main.tf", MAIN.replace("test ! -e broken", slow));
    let direct = "ask step apply -- terraform apply -auto-approve -no-color";
    let scripted = format!("bash -c '{direct}; echo on'");
    for round in 0..8 {
        let (job, target) = ([direct, &scripted][round % 2], ["-", ""][round / 4]);
        let script = format!(
            "rm -f started-* *.tfstate; set -m; ask run --fresh {job} >out 2>&1 &
            until [ $(ls | grep -c started) = 4 ]; do sleep 0.01; done; kill -- {target}$!; wait"
        );
        sh.done(&script);
        let printed = sh.read("out");
        assert!(printed.contains("Gracefully") && !printed.contains("Two interrupts"), "{printed}");
        assert_eq!(resources(&sh), 4, "{printed}");
    }
}

#[test]
fn a_kill_for_the_run_loses_no_state() {
    let Some(sh) = project() else { return };
    let held = "touch started-${count.index}; until [ -e go ]; do sleep 0.01; done";
    sh.write("main.tf", MAIN.replace("test ! -e broken", held));
    let (bare, step) = ("terraform apply -auto-approve -no-color", "ask step --once apply --");
    for job in [
        format!("bash -c '{bare}; touch on'"),
        format!("bash -c '{step} {bare}; touch on'"),
        format!("{step} {bare}"),
    ] {
        // `cat` waits for the last program that can still write.
        let done = sh.done(&format!(
            "rm -f started-* go *.tfstate; {{ ask run --fresh {job} &
            until [ $(ls | grep -c started) = 4 ]; do sleep 0.01; done; kill -KILL $!; wait; touch go; }} 2>&1 | cat"
        ));
        let printed = String::from_utf8_lossy(&done.stdout);
        assert!(printed.contains("Apply complete"), "{job}: {printed}");
        assert_eq!((resources(&sh), sh.path("on").exists()), (4, false), "{job}");
    }
}
