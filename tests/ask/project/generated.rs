//! Completions and man pages: that they are current, and that their readers accept them.

use std::fs;

use clap::CommandFactory;

use crate::support::*;

/// The `--help` of each subcommand, and of `ask` itself.
pub fn helps() -> Vec<String> {
    let help = |command| Sandbox::new().done(&format!("ask {command} --help")).stdout;
    let commands = subcommands().into_iter().chain([String::new()]);
    commands.map(|command| String::from_utf8(help(command)).unwrap()).collect()
}

fn subcommands() -> Vec<String> {
    ask::cli::Cli::command()
        .get_subcommands()
        .map(|command| command.get_name().to_owned())
        .collect()
}

#[test]
fn the_files_are_what_the_binary_prints() {
    let sh = Sandbox::new();
    let completions = [("bash", "ask.bash"), ("zsh", "_ask"), ("fish", "ask.fish")];
    let mut files: Vec<_> = completions
        .map(|(shell, file)| (format!("completions {shell}"), format!("completions/{file}")))
        .into();
    files.push(("man".to_owned(), "man/ask.1".to_owned()));
    files.extend(
        subcommands()
            .iter()
            .map(|command| (format!("man {command}"), format!("man/ask-{command}.1"))),
    );
    for (call, file) in &files {
        let is_current = sh.done(&format!("ask {call}")).stdout
            == fs::read(format!("{ROOT}/{file}")).unwrap_or_default();
        assert!(is_current, "{file} is stale: run scripts/generate");
    }
    assert_eq!(fs::read_dir(format!("{ROOT}/man")).unwrap().count(), files.len() - 3);
}

#[test]
fn the_man_pages_are_clean() {
    if installed("mandoc") {
        assert_eq!(
            Sandbox::new().with("ROOT", ROOT).gives(r#"mandoc -T lint "$ROOT"/man/*.1"#, 0, ""),
            ""
        );
    }
}

#[test]
fn each_help_leads_with_examples() {
    for help in helps() {
        assert!(help.lines().nth(2) == Some("Examples:"), "{help}");
    }
}

#[test]
fn real_shells_complete_commands_flags_runs_and_questions() {
    let setups = [
        (
            "bash",
            r#"echo 'PS1="ready> "; . "$ROOT/completions/ask.bash"' >rc; bash --rcfile rc -i"#,
        ),
        (
            "zsh",
            r#"echo 'PS1="ready> "; fpath=($ROOT/completions $fpath); autoload compinit; compinit -u' >~/.zshrc; zsh -di"#,
        ),
    ];
    let sh = Sandbox::new().with("ROOT", ROOT);
    sh.done("ask run --name 'nightly $(touch hit)' ask confirm --id go-ahead Q?");
    let cases = [
        ("ask conf", "confirm"),
        ("ask confirm Q --phr", "--phrase"),
        ("ask log nig", "nightly"),
        ("ask answer go", "go-ahead"),
        ("ask answer go-ahead y", "yes"),
        ("ask run --from nig", "nightly"),
        ("ask run --resume --name nig", "nightly"),
        ("ask inspect --step build nig", "nightly"),
        ("ask confirm Q --default y", "yes"),
        ("ask confirm -d y", "yes"),
        ("ask gate Q --initial y", "yes"),
    ];
    for (_, setup) in setups.iter().filter(|(shell, _)| installed(shell)) {
        let mut terminal = sh.tty(setup);
        for (typed, completed) in cases {
            terminal
                .until("was ready", |it| it.cursor_row() == "ready>")
                .press(&[typed, TAB])
                .see(completed)
                .press(&[CTRL_U]);
        }
    }
    for (typed, completed) in cases.iter().filter(|_| installed("fish")) {
        let script = format!(
            r#"fish --no-config -c 'source $ROOT/completions/ask.fish; complete -C "{typed}"'"#
        );
        assert!(sh.done(&script).stdout.starts_with(completed.as_bytes()), "{typed}");
    }
    assert!(!sh.path("hit").exists());
}
