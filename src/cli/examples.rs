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
  file=$(find . -name '*.sh' | ask select "Which script?")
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
  ask run --adopt bash deploy.sh    # for a script that uses whiptail, dialog, gum or read
  ask run --headless --answers answers.json bash deploy.sh"#;

pub const STEP: &str = "Examples:
  ask step --once build -- make release
  ask step --retry --delay 5s deploy -- bash deploy.sh";

pub const RUNS: &str = "Examples:
  ask runs
  ask runs --json";

pub const LOG: &str = "Examples:
  ask log
  ask log nightly --json";

pub const TIMELINE: &str = "Examples:
  ask timeline
  ask timeline nightly";

pub const INSPECT: &str = "Examples:
  ask inspect
  ask inspect --step build --full >build.log";

pub const EXPORT: &str = "Examples:
  ask export nightly >answers.json";

pub const FORGET: &str = "Examples:
  ask forget --id env
  ask forget nightly --step build
  ask forget nightly --all";

pub const PRUNE: &str = "Examples:
  ask prune --older-than 30d";

pub const PENDING: &str = "Examples:
  ask pending
  ask pending --json";

pub const MCP: &str = "Examples:
  ask mcp
  ask mcp --timeout 5m";

pub const HOOK: &str = "Examples:
  ask hook
  ask hook --timeout 1m";

pub const INBOX: &str = "Examples:
  ask inbox
  ask inbox https://ntfy.example.org/deploys";

pub const ANSWER: &str = r#"Examples:
  ask answer go    # shows the prompt here
  ask answer go yes
  ask answer go no --feedback "Wait for the migration""#;

pub const COMPLETIONS: &str = "Examples:
  ask completions bash >ask.bash";

pub const MAN: &str = "Examples:
  ask man >ask.1
  ask man confirm >ask-confirm.1";
