//! The examples that each `--help` leads with, and that its man page repeats.

pub const ASK: &str = r#"Examples:
  ask confirm "Deploy?" --default no || exit
  env=$(ask select "Where?" staging production --default staging)
  tag=$(ask input "Which tag?" --default latest)
  ask run bash deploy.sh    # after a failure, resumes without asking again"#;

pub const CONFIRM: &str = r#"Examples:
  ask confirm "Deploy?" --timeout 2m --default no || exit
  ask confirm --id drop "Drop the database?" --phrase prod-db || exit
  why=$(ask confirm "Merge?" --feedback) || echo "not merged: $why""#;

pub const SELECT: &str = r#"Examples:
  env=$(ask select "Where?" staging production --default staging)
  file=$(find . -name '*.sh' | ask select)
  ps -e | ask select "Which process?" --header-lines 1 --field 1 --preview 'ps -fp {}'
  ask select "Extras?" --multi --separator : "db:Database:With backups" cache"#;

pub const INPUT: &str = r#"Examples:
  tag=$(ask input "Which tag?" --default latest)
  port=$(ask input "Port?" --pattern '[0-9]+' --default 8080)
  token=$(ask input --id token "API token?" --secret)"#;

pub const AUTO: &str = r#"Examples:
  ask auto "Deploy?" --default no    # a confirm
  ask auto "Where?" staging production    # a select
  ask auto "Which tag?" --default latest    # an input"#;

pub const FILE: &str = r#"Examples:
  config=$(ask file "Which config?" . --glob '*.json')
  script=$(ask file .)
  target=$(ask file "Install where?" --folder --default .)"#;

pub const VIEW: &str = "Examples:
  ask view deploy.sh
  git log | ask view";

pub const GATE: &str = r#"Examples:
  find . -name '*.log' | ask gate "Delete these?" -- xargs rm -f"#;

pub const FORM: &str = r#"Examples:
  ask form setup.json >answers.json
  vars=$(ask form setup.json --shell) && eval "$vars""#;

pub const TOAST: &str = r#"Examples:
  ask toast "Backup finished"
  ask toast --level warn "The disk is nearly full""#;

pub const NOTE: &str = r#"Examples:
  ask note "Everything is installed." --title Done
  ask note "Insert the second disk." --level warn --pause"#;

pub const SPIN: &str = r#"Examples:
  ask spin "Building" -- make release
  ask spin --once --retry "Fetching" -- git fetch"#;

pub const PROGRESS: &str = r#"Examples:
  seq 500 | ask progress "Counting" --total 500 >numbers
  seq 0 10 100 | ask progress "Copying" --percent"#;

pub const INIT: &str = r#"Examples:
  eval "$(ask init bash)"; build() { make release; }; ask spin "Building" -- build
  ask init claude    # prints the settings, and writes nothing"#;

pub const RUN: &str = r#"Examples:
  ask run bash deploy.sh    # or start it with: #!/usr/bin/env -S ask run bash
  ask run --resume --name "$CI_PIPELINE_ID" bash deploy.sh
  ask run --adopt bash deploy.sh    # if it uses whiptail, dialog, gum or read
  ask run --headless --answers answers.json bash deploy.sh"#;

pub const STEP: &str = "Examples:
  ask step --once build -- make release
  ask step --retry --delay 5s deploy -- bash deploy.sh";

pub const RUNS: &str = "Examples:
  ask runs
  ask runs --json";

/// Ends the examples of three commands that are easily confused.
macro_rules! ways_to_look {
    () => {
        "
  ask log         # prints the history: each answer, and how each step ended
  ask timeline    # browses that history on the whole screen, with previews
  ask inspect     # shows no history, but the output of one step"
    };
}

pub const LOG: &str = concat!("Examples:\n  ask log nightly --json", ways_to_look!());

pub const TIMELINE: &str = concat!("Examples:\n  ask timeline nightly", ways_to_look!());

pub const INSPECT: &str =
    concat!("Examples:\n  ask inspect --step build --full >build.log", ways_to_look!());

pub const EXPORT: &str = "Examples:
  ask export nightly >answers.json";

pub const FORGET: &str = "Examples:
  ask forget --id env
  ask forget nightly --step build
  ask forget nightly --all";

pub const PRUNE: &str = "Examples:
  ask prune --older-than 30d";

/// Ends the examples of two commands that are easily confused.
macro_rules! ways_to_find_questions {
    () => {
        "
  ask pending    # only lists the open questions, and ends
  ask inbox      # prompts for each of them, and waits for more"
    };
}

pub const PENDING: &str = concat!("Examples:\n  ask pending --json", ways_to_find_questions!());

pub const MCP: &str = "Examples:
  ask mcp
  ask mcp --timeout 5m";

pub const HOOK: &str = "Examples:
  ask hook
  ask hook --timeout 1m";

pub const INBOX: &str =
    concat!("Examples:\n  ask inbox https://ntfy.example.org/deploys", ways_to_find_questions!());

pub const ANSWER: &str = r#"Examples:
  ask answer go    # shows the prompt here
  ask answer go yes
  ask answer go no --feedback "Wait for the migration""#;

pub const COMPLETIONS: &str = "Examples:
  ask completions bash >ask.bash";

pub const MAN: &str = "Examples:
  ask man >ask.1
  ask man confirm >ask-confirm.1";
