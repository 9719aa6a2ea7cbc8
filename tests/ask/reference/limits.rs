//! Each limit, just below and just above, under a cap on memory. The tests that move a gigabyte
//! only run with `cargo test -- --ignored`.

use serde_json::json;

use crate::support::*;

const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;

/// Where the system has such a cap; macOS has none.
fn capped(mebibytes: usize, script: &str) -> String {
    format!("ulimit -d {} 2>/dev/null; {script}", mebibytes * 1024)
}

#[test]
fn one_answer_or_choice() {
    let sh = Sandbox::new();
    for (size, code) in [(MIB, 0), (MIB + 1, 2)] {
        let text = "x".repeat(size);
        sh.write("line", format!("{text}\r\n"));
        sh.write("a.json", json!({"Q?": text}).to_string());
        for call in [
            "ask run ask input Q? --stdin <line",
            "ask input Q? --answers a.json",
            "(cat line; echo y) | ask select Q? -d y",
        ] {
            let done = sh.done(&capped(64, call));
            assert_eq!((done.code, done.stderr.contains("1 MiB")), (code, code == 2), "{call}");
        }
    }
    for call in ["select Q? -d x", "input Q? --stdin", "form -", "input Q? --answers /dev/stdin"] {
        sh.fails(&capped(64, &format!("ask {call} </dev/zero")), 2, &["MiB"]);
    }
}

#[test]
fn at_a_prompt_too_much_text_is_only_a_message() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(&capped(64, "ask input Q? | wc -c | tr -d ' '"), "Q?");
    terminal.press(&[&paste(&"x".repeat(3 * MIB))]).see("the paste is over the limit of 1 MiB");
    terminal
        .press(&[&paste(&"x".repeat(MIB)), "y"])
        .see("the text is over the limit of 1 MiB")
        .press(&[ENTER]);
    sh.ends(&mut terminal, 0, &format!("{}\n", MIB + 1));
}

#[test]
fn a_paste_that_is_not_marked_is_not_submitted_in_part() {
    let sh = Sandbox::new().with("ASK_PLAIN", "1");
    let mut terminal = sh.prompt("ask input Q? --secret", "Q?");
    terminal
        .press(&[&"x".repeat(MIB + 50_000), ENTER])
        .see("over the limit")
        .press(&["short", ENTER]);
    sh.ends(&mut terminal, 0, "short\n");
}

#[test]
#[ignore = "reads ten million lines"]
fn the_number_of_choices() {
    let sh = Sandbox::new();
    sh.gives(&capped(300, "seq -f %.0f 10000000 | ask select Q? -d 10000000"), 0, "10000000\n");
    sh.fails(&capped(300, "yes | head -10000001 | ask select Q? -d y"), 2, &["10 million"]);
}

#[test]
#[ignore = "moves a gigabyte"]
fn the_size_of_all_choices() {
    let sh = Sandbox::new();
    sh.write("line", "x".repeat(MIB) + "\n");
    sh.write("short", "x".repeat(MIB - 1) + "\n");
    let list = |last: &str| {
        format!(
            "(for n in $(seq 1023); do cat line; done; cat {last}; echo y) | ask select Q? -d y"
        )
    };
    sh.gives(&capped(1500, &list("short")), 0, "y\n");
    sh.fails(&capped(1500, &list("line")), 2, &["1 GiB"]);
}

#[test]
#[ignore = "moves a gigabyte"]
fn the_data_of_a_gate_or_step() {
    let sh = Sandbox::new();
    for call in ["gate Q? -d yes", "step --stdin s"] {
        let script = |size: usize| {
            capped(
                32,
                &format!("head -c {size} /dev/zero | ask {call} -- sh -c 'wc -c | tr -d \" \"'"),
            )
        };
        sh.gives(&script(GIB), 0, &format!("{GIB}\n"));
        sh.fails(&script(GIB + 1), 2, &["1 GiB"]);
    }
}

#[test]
fn a_form_or_answers_file() {
    let sh = Sandbox::new();
    for (call, json, stdout) in [
        ("form", r#"[{"question": "Q?", "default": "x"}]"#, "{\"Q?\":\"x\"}\n"),
        ("input Q? --answers", r#"{"Q?": "x"}"#, "x\n"),
    ] {
        sh.write("file", json.to_owned() + &" ".repeat(8 * MIB - json.len()));
        sh.gives(&capped(100, &format!("ask {call} file")), 0, stdout);
        sh.fails(&capped(100, &format!("echo >>file; ask {call} file")), 2, &["file", "8 MiB"]);
    }
    let form = |count: usize| {
        json!(
            (0..count)
                .map(|n| json!({"question": format!("{n}?"), "default": n}))
                .collect::<Vec<_>>()
        )
    };
    sh.write("file", form(1000).to_string());
    assert_eq!(sh.rows(&capped(100, "ask form file"))[0]["999?"], "999");
    sh.write("file", form(1001).to_string());
    sh.fails("ask form file", 2, &["1,000 questions"]);
}

#[test]
#[ignore = "moves a gigabyte"]
fn a_steps_output() {
    let sh = Sandbox::new();
    sh.write("s.sh", "echo start; head -c $(($1 - 10)) /dev/zero; echo end");
    let step = |name: &str, size: usize| {
        capped(32, &format!("ask run --name {name} --replay ask step --once s -- sh s.sh {size}"))
    };
    let whole = format!("({}) | cmp - <(sh s.sh {})", step("whole", 256 * MIB), 256 * MIB);
    sh.gives(
        &format!("{whole} && {whole} && ask inspect --full | cmp - <(sh s.sh {})", 256 * MIB),
        0,
        "",
    );

    sh.gives(
        &format!("({}) | cmp - <(sh s.sh {})", step("cut", 256 * MIB + 1), 256 * MIB + 1),
        0,
        "",
    );
    sh.fails(
        &format!("ask inspect --full | cmp - <(sh s.sh {})", 256 * MIB),
        0,
        &["not the whole output"],
    );
    sh.fails(&step("cut", 256 * MIB + 1), 3, &["not kept"]);

    // 768 MiB are kept so far. The run that waits for an answer keeps its share.
    let big = |name: &str, size: usize| {
        format!("ask run --name {name} ask step s -- sh s.sh {size} >/dev/null")
    };
    sh.gives(
        &format!("{}; ask inspect whole --full | head -1", big("third", 256 * MIB)),
        0,
        "start\n",
    );
    sh.fails(&format!("{}; ask inspect whole --full", big("fourth", 11)), 2, &["no longer kept"]);
    sh.gives(
        "for run in cut third fourth; do ask inspect $run --full | head -1; done",
        0,
        "start\nstart\nstart\n",
    );
}

#[test]
#[ignore = "moves a gigabyte"]
fn the_stdout_that_a_retry_holds_back() {
    let step = format!("ask step --retry s -- head -c {} /dev/zero", GIB + 1);
    Sandbox::new().fails(&capped(32, &step), 2, &["1 GiB"]);
}
