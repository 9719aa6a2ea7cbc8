//! Questions and answers through a real ntfy server, and what a hostile or broken one can do.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::support::*;

fn job(sh: &Sandbox, url: &str) -> Sandbox {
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
        "auth-file: auth.db\nauth-default-access: deny-all\nlisten-https: 127.0.0.1:{port}\nkey-file: key\ncert-file: cert\n"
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
    job.prompt("ask confirm Anonymous?", "ASK_NTFY_TOKEN");
    let mut asker = job
        .with("ASK_NTFY_TOKEN", token)
        .prompt("ask run ask confirm Go? && ask confirm Leak? --detail $ASK_NTFY_TOKEN", "waiting");
    ntfy.reply(&ntfy.button("Go?", "Yes"));
    ntfy.reply(&ntfy.button("Leak?", "Yes"));
    sh.ends(&mut asker, 0, "");
    assert!(!format!("{:?}{}{}", ntfy.messages(""), asker.text(), sh.stored()).contains(token));
}

/// Serves each connection on a thread, and reports the first line of each request.
fn serve(respond: fn(&str, &mut TcpStream)) -> (String, mpsc::Receiver<(String, Instant)>) {
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut head =
                BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            let first = head.next().unwrap_or_default();
            head.find(String::is_empty);
            let _ = sender.send((first.clone(), Instant::now()));
            std::thread::spawn(move || respond(&first, &mut stream));
        }
    });
    (url, requests)
}

#[test]
fn an_endless_stream_neither_answers_nor_outlasts_the_timeout() {
    let (url, _requests) = serve(|request, stream| {
        let line = r#"{"event":"message","message":"00000000000000000000000000000000 yes"}"#
            .to_owned()
            + "\n";
        let piece = if request.contains("/lines") { line } else { "x".to_owned() }.repeat(1000);
        let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
        while stream.write_all(piece.as_bytes()).is_ok() {}
    });
    for topic in ["lines", "endless"] {
        job(&Sandbox::new(), &format!("{url}/{topic}")).fails(
            "ulimit -d 100000; ask confirm Go? -t 1",
            124,
            &[],
        );
    }
}

#[test]
fn a_rate_limit_is_obeyed() {
    let (url, requests) = serve(|_, stream| {
        _ = stream.write_all(b"HTTP/1.1 429 Slow\r\nRetry-After: 2\r\nContent-Length: 0\r\n\r\n")
    });
    let sh = Sandbox::new();
    let _asker = job(&sh, &format!("{url}/t")).prompt("ask confirm Go?", "rate limit");
    let times: Vec<_> =
        requests.iter().filter(|(line, _)| line.starts_with("GET")).take(2).collect();
    assert!(times[1].1 - times[0].1 >= Duration::from_secs(2));
}

#[test]
fn a_proxy_is_used_and_without_a_topic_nothing_connects() {
    let (proxy, requests) = serve(|_, _| {});
    let sh = Sandbox::new().with("https_proxy", &proxy);
    let _asker = job(&sh, "https://127.0.0.1:1/t").prompt("ask confirm Go?", "cannot reach");
    assert!(requests.try_recv().unwrap().0.starts_with("CONNECT 127.0.0.1:1 "));
    job(&sh, "deploys").fails("ask confirm Go?", 2, &["ASK_NTFY"]);
    if can_trace() {
        sh.gives(
            "strace -fo trace -e socket ask confirm Go? --wait -t 100ms; grep -c AF_INET trace",
            1,
            "0\n",
        );
    }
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
