//! Help and listings fit the terminal.

use crate::support::*;

#[test]
fn the_short_help_is_seen_whole() {
    let sh = Sandbox::new().sized(24, 80);
    for (command, first) in
        [("", "Ask a person"), ("select", "Ask for one"), ("run", "Run a script")]
    {
        let mut terminal = sh.tty(&format!("ask {command} -h"));
        assert!(terminal.see("--help lists all").text().starts_with(first), "{command}");
    }
}

#[test]
fn a_listing_is_shortened_only_at_a_terminal() {
    let sh = Sandbox::new();
    let question = "Shall all of the shop go to production now, although it is Friday afternoon?";
    sh.write("s", format!("ask input '{question}' -d soon; ask confirm --id go-on '{question}'"));
    sh.done("ask run --name the-nightly-deployment bash s");
    for (command, whole) in
        [("runs", "the-nightly-deployment"), ("pending", "go-on"), ("log", "Shall")]
    {
        for columns in [40, 80] {
            // A row that the terminal has wrapped would be one more that is not indented.
            let mut terminal = sh.sized(24, columns).tty(&format!("ask {command}; echo end"));
            let text = terminal.see("end").text();
            let rows = text.lines().filter(|row| !row.is_empty() && !row.starts_with("  "));
            assert!(text.contains(whole) && rows.count() == 3, "{text}");
        }
    }
    for command in ["pending", "log"] {
        let piped = sh.sized(24, 40).tty(&format!("ask {command} | cat >out")).wait();
        assert!(piped == 0 && sh.read("out").contains(question));
    }
}
