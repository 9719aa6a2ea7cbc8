//! Questions and answers through a real ntfy server.

use std::time::{Duration, Instant};

use crate::support::*;

pub fn job(sh: &Sandbox, url: &str) -> Sandbox {
    sh.with("CI", "1").with("ASK_WAIT", "1").with("ASK_TIMEOUT", "5m").with("ASK_NTFY", url)
}

#[test]
fn a_button_answers_its_own_question_once() {
    let sh = Sandbox::new();
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let script = "ask confirm Deploy? --yes-label Ship --json >first; ask confirm Destroy?; echo $?; ask select Where? a b b --index";
    let mut asker = job(&sh, &ntfy.url())
        .prompt(&format!("ask run --name nightly bash -c '{script}'"), "waiting");
    let ship = ntfy.button("Deploy?", "Ship");
    assert!(ntfy.message("Deploy?")["message"].as_str().unwrap().contains("run nightly, 5m left"));
    ntfy.reply(&ship);
    let no = ntfy.button("Destroy?", "No");
    for wrong in [&ship, "yes", &format!("{} yes", "0".repeat(32)), &no.replace("no", "maybe"), &no]
    {
        ntfy.reply(wrong);
    }
    ntfy.reply(ntfy.message("Where?")["actions"][2]["body"].as_str().unwrap());
    sh.ends(&mut asker, 0, "1\n3\n");
    assert!(sh.read("first").contains(r#""source":"remote""#));
    for text in ["Answered by ntfy: Ship", "was rejected", "Answered by ntfy: b"] {
        ntfy.message(text);
    }
}

#[test]
fn a_message_fits_and_holds_no_secret() {
    let sh = Sandbox::new();
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    sh.write("plan", format!("first\n{}last", "\"\\\x01猫\n".repeat(100_000)));
    let job = job(&sh, &ntfy.url());
    job.fails("ask input Password? --secret", 3, &[]);
    let mut asker = job.prompt("ask confirm Drop? --phrase prod --detail-file plan", "waiting");
    let message = ntfy.message("Drop?");
    let text = message["message"].as_str().unwrap();
    assert!(
        text.starts_with("first\n") && text.contains("\nlast\n") && message["actions"].is_null()
    );
    assert!(text.len() <= 1100);
    let code = &text.split("the code ").nth(1).unwrap()[..32];
    ntfy.reply(&format!("{code} yes"));
    ntfy.message("was rejected");
    asker.press(&[CTRL_C]).wait();
    ntfy.message("interrupted");
    assert!(!format!("{:?}", ntfy.messages("")).contains("Password") && sh.stored().is_empty());
}

#[test]
fn an_inbox_on_another_machine_shows_the_real_prompts() {
    let (sh, laptop) = (Sandbox::new(), Sandbox::new());
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    sh.write("f.json", r#"[{"id": "a", "question": "Town?"}, {"id": "b", "question": "Sure?", "kind": "confirm"}]"#);
    let script = r#"ask input $'Tag?\e[2J' --check 'grep -q v2 || { echo too old; false; }'
        ask select Hosts? -m $(seq -f host-%g 900) && ask confirm Drop? --phrase prod && ask form f.json"#;
    let mut asker = job(&sh, &ntfy.url()).prompt(script, "waiting");
    let mut inbox = laptop.tty(&format!("ask inbox {}", ntfy.url()));
    inbox.see("Tag?^[[2J").press(&["v1", ENTER]).see("too old").press(&["v2", ENTER]);
    inbox.see("? Hosts?").press(&["900", TAB, ENTER]).see("? Drop?").press(&["prod", ENTER]);
    inbox
        .see("? Town?")
        .press(&["Oslo", ENTER])
        .see("? Sure?")
        .press(&["y"])
        .see("Submit")
        .press(&[ENTER]);
    sh.ends(&mut asker, 0, "v2\nhost-900\n{\"a\":\"Oslo\",\"b\":true}\n");
    sh.ends(&mut laptop.tty(&format!("ask inbox --once {}", ntfy.url())), 0, &sh.read("out"));
}

#[test]
fn a_server_that_goes_away_loses_no_question_and_no_reply() {
    let sh = Sandbox::new();
    let Some(mut ntfy) = Ntfy::start(&sh, "") else { return };
    ntfy.stop();
    let mut asker = job(&sh, &ntfy.url())
        .prompt("ask confirm Go?", "cannot reach the ntfy server http://127.0.0.1");
    ntfy.restart();
    let yes = ntfy.button("Go?", "Yes");
    ntfy.restart();
    ntfy.reply(&yes);
    sh.ends(&mut asker, 0, "");
}

#[test]
fn a_closed_server_needs_the_token_and_a_trusted_certificate() {
    let (sh, port) = (Sandbox::new(), free_port());
    if !installed("openssl") {
        return;
    }
    let key = "-newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert";
    sh.done(&format!("openssl req -x509 {key} -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"));
    let settings = format!(
        "behind-proxy: true\nauth-file: auth.db\nauth-default-access: deny-all\nlisten-https: 127.0.0.1:{port}\nkey-file: key\ncert-file: cert\n"
    );
    let Some(mut ntfy) = Ntfy::start(&sh, &settings) else { return };
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/remote.md")).unwrap();
    let rules =
        manual.split("```console\n").nth(1).unwrap().split("```").next().unwrap().replace("$ ", "");
    let made = sh
        .with("NTFY_CONFIG_FILE", "ntfy.yml")
        .with("NTFY_PASSWORD", "x")
        .done(&format!("exec 2>&1; {rules}"));
    let made = String::from_utf8(made.stdout).unwrap();
    let token = made.split_whitespace().find(|word| word.starts_with("tk_")).unwrap();
    ntfy.token = Some(token.to_owned());
    let job = job(&sh, &format!("https://localhost:{port}/deploys"));
    job.prompt("ask confirm Untrusted?", "SSL_CERT_FILE");
    let job = job.with("SSL_CERT_FILE", "cert");
    let mut asker = job
        .with("ASK_NTFY_TOKEN", token)
        .prompt("ask run ask confirm Go? && ask confirm Leak? --detail $ASK_NTFY_TOKEN", "waiting");
    ntfy.reply(&ntfy.button("Go?", "Yes"));
    ntfy.reply(&ntfy.button("Leak?", "Yes"));
    sh.ends(&mut asker, 0, "");
    assert!(!format!("{:?}{}{}", ntfy.messages(""), asker.text(), sh.stored()).contains(token));
    job.prompt("ask confirm Anonymous?", "ASK_NTFY_TOKEN");
}

#[test]
fn a_short_question_is_one_message_which_its_settlement_replaces() {
    let sh = Sandbox::new();
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let mut asker =
        job(&sh, &ntfy.url()).prompt("ask run ask confirm 'Deploy v1.2 to production?'", "waiting");
    let yes = ntfy.button("Deploy", "Yes");
    assert_eq!((ntfy.messages("").len(), ntfy.messages("-reply").len()), (1, 0));
    ntfy.reply(&yes);
    sh.ends(&mut asker, 0, "");
    let id = &ntfy.message("Deploy")["sequence_id"];
    assert!(id.is_string() && ntfy.message("Answered")["sequence_id"] == *id);
    assert!(!sh.stored().contains("deploys"));
}

#[test]
fn an_inbox_ticks_only_the_answer_that_has_counted() {
    let (sh, laptop) = (Sandbox::new(), Sandbox::new());
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let script = "ask input One? && ask input Two? --check 'until test -e go; do sleep 0.01; done'";
    let mut asker = job(&sh, &ntfy.url()).prompt(script, "waiting");
    let mut inbox = laptop.tty(&format!("ask inbox {}", ntfy.url()));
    inbox.see("? One?").press(&["a", ENTER]).see("✔ One?").see("? Two?");
    ntfy.reply(&format!("{} first", ntfy.message("Two?")["sequence_id"].as_str().unwrap()));
    inbox.press(&["second", ENTER]).see("not confirmed yet");
    sh.write("go", "");
    assert!(!inbox.see("second did not count").see("Answered by ntfy").text().contains("✔ Two?"));
    sh.ends(&mut asker, 0, "a\nfirst\n");
}

#[test]
fn a_part_of_a_detail_says_so() {
    let (sh, laptop) = (Sandbox::new(), Sandbox::new());
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let script =
        "seq 100000 >plan; ask confirm Apply? --detail-file plan; seq 500 | ask gate Run? -- true";
    let _asker = job(&sh, &ntfy.url()).prompt(script, "waiting");
    let mut inbox = laptop.tty(&format!("ask inbox {}", ntfy.url()));
    inbox.see("only a part of 100000 lines").see("ctrl-o read this part").press(&["n"]);
    inbox.see("only a part of 500 lines");
    ntfy.message("only a part of 100000 lines");
}

#[test]
fn a_resume_withdraws_the_question_of_a_killed_asker() {
    let sh = Sandbox::with_script("test -e pid || { echo $$ >pid; exec ask confirm Go?; }");
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let job = job(&sh, &ntfy.url());
    let mut asker = job.prompt(RESUME, "waiting");
    ntfy.message("Go?");
    sh.done("kill -KILL $(cat pid)");
    asker.wait();
    job.gives(RESUME, 0, "");
    ntfy.message("No longer asked");
}

#[test]
fn a_question_that_the_server_has_lost_is_published_again() {
    let sh = Sandbox::new();
    let Some(mut ntfy) = Ntfy::start(&sh, "") else { return };
    let script = "{ echo a; until test -e go; do sleep 0.01; done; echo b; } | ask select Which?";
    let mut asker = job(&sh, &ntfy.url()).prompt(script, "waiting");
    sh.write("go", "");
    ntfy.button("Which?", "b");
    ntfy.stop();
    sh.done("rm ntfy.db*");
    ntfy.restart();
    ntfy.reply(&ntfy.button("Which?", "b"));
    sh.ends(&mut asker, 0, "b\n");
}

#[test]
#[ignore = "it waits for a minute"]
fn a_prompt_that_nobody_touches_is_published() {
    let sh = Sandbox::new();
    let Some(ntfy) = Ntfy::start(&sh, "") else { return };
    let mut asker = sh.with("ASK_NTFY", &ntfy.url()).prompt("ask confirm Go?", "Go?");
    let shown = Instant::now();
    // A real terminal replies to the prompt's query, and that is no key.
    while !asker.wrote("\x1b[c") && shown.elapsed() < Duration::from_secs(60) {
        asker.pump(Duration::from_millis(500));
    }
    asker.send("\x1b[?62c");
    while ntfy.messages("").is_empty() && shown.elapsed() < Duration::from_secs(120) {
        asker.pump(Duration::from_millis(500));
    }
    assert!(shown.elapsed() > Duration::from_secs(50));
    ntfy.reply(&ntfy.button("Go?", "No"));
    sh.ends(asker.see("answered remotely"), 1, "");
}
