//! The screens, at 160, 80 and 40 columns. `INSTA_UPDATE=always cargo test snapshots` renews them.

use crate::prompts::forms::FORM;
use crate::support::*;

/// Each stage is keys to press, and then what shows once they have all been drawn.
fn screens(name: &str, script: &str, stages: &[(&str, &str)]) {
    for columns in [160, 80, 40] {
        let sh = Sandbox::new().sized(16, columns);
        sh.write("f.json", FORM);
        let mut terminal = sh.tty(script);
        let mut shown = String::new();
        for (keys, last) in stages {
            terminal.press(&[keys]).see(last);
            terminal.until("finished the frame", |it| {
                it.raw.ends_with(b"\x1b[?7h") || it.is_restored()
            });
            shown += &format!("{}\n{}\n", terminal.text(), "-".repeat(columns.into()));
        }
        insta::assert_snapshot!(format!("{name}_{columns}"), shown, script);
    }
}

#[test]
fn confirm() {
    let script = "ask confirm 'Deploy version 1.4.2 to all of the production hosts?' -d no --feedback --detail $'3 hosts\\n2 migrations'";
    screens("confirm", script, &[("", "enter no"), ("n\rwait", "wait"), (ENTER, "· no\nwait")]);
    screens(
        "phrase",
        "ask confirm 'Drop the database?' --phrase prod-db",
        &[("", "type:"), ("prod", "› prod")],
    );
}

#[test]
fn select() {
    let script = "ask select 'Which region?' --other --recommended eu --separator : \
        'us:America:Closest to most of the customers, and the cheapest to run' 'eu:Europe:Has a backup' 'jp:日本'";
    screens(
        "select",
        script,
        &[("", "1-4"), (DOWN, "❯ 2."), ("zz", "nothing matches"), ("\x154mars", "mars")],
    );
    let script = "seq -f host-%g 100 | ask select Hosts? -m -d host-2 -d host-50 --max 2";
    screens("checkboxes", script, &[("", "2/100 "), ("99 \r", "at most 2")]);
}

#[test]
fn input() {
    screens(
        "input",
        "ask input Port? -d 8080 --pattern '[0-9]+' --placeholder 'a number'",
        &[("", "a number"), ("http\r", "match")],
    );
    screens(
        "secret",
        "ask input Password? --secret --twice",
        &[("", "Password?"), ("abc\rab", "› ••")],
    );
    screens(
        "multiline",
        "ask input Message? --multiline",
        &[("", "Message?"), ("Fix it\r\rAt last", "At last")],
    );
}

#[test]
fn gate() {
    screens(
        "gate",
        "seq -f old/%g.log 30 | ask gate 'Delete these?' -- true",
        &[("", "ctrl-o"), (CTRL_O, "q close"), ("/29", "/29")],
    );
}

#[test]
fn form() {
    let stages = [("", "Which database?"), (ENTER, "Port?"), ("\r2", "[x]"), (ENTER, "Submit")];
    screens("form", "ask form f.json", &stages);
}

#[test]
fn inspector() {
    screens(
        "inspector",
        "seq -f row%g 500 >log; ask inspect --file log",
        &[("", "c copy"), ("    ", "left out …")],
    );
}

#[test]
fn table_with_preview() {
    let script = r"printf 'host,region\nweb-1,eu-west\ndatabase,us-east\n' | ask select Host? --table --field host --preview 'echo {} is in {2}'";
    screens("preview", script, &[("", "is in eu-west"), ("dat", "is in us-east")]);
}

#[test]
fn file() {
    let script =
        "mkdir -p top/docs; touch top/README top/docs/intro.md; ask file 'Which file?' top";
    screens("file", script, &[("", "README"), (ENTER, "intro.md")]);
}

#[test]
fn note() {
    screens(
        "note",
        "ask note 'The backup has finished, and was checked against its source.' --title Done --pause",
        &[("", "esc")],
    );
}
