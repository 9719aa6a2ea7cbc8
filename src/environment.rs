//! Every environment variable that `ask` reads or sets. The environment is read once, on first
//! use. A variable that is empty counts as unset.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use crate::error::{Error, Result};
use memchr::memmem;
use percent_encoding::percent_decode;

use crate::text::secrets::{SHORTEST_VALUE, Secret, SecretKind, addresses};
use crate::text::{quoted, units};

/// Holds the token of the attempt that a process is part of.
pub const RUN: &str = "ASK_RUN";
pub const ANSWERS: &str = "ASK_ANSWERS";
pub const ANSWER_PREFIX: &str = "ASK_ANSWER_";
pub const APPROVERS: &str = "ASK_APPROVERS";
pub const APPROVALS: &str = "ASK_APPROVALS";
pub const NOT_BY: &str = "ASK_NOT_BY";
/// Several makers of coding agents put its name in this.
pub const AGENT: &str = "AI_AGENT";
pub const NOTIFY: &str = "ASK_NOTIFY";
/// Is set for the commands that a prompt starts. An `ask` inside one of those would queue behind
/// the prompt that waits for it, so it is headless.
pub const NESTED: &str = "ASK_NESTED";

/// Holds the id of a process that has replaced itself with what it took for the real dialog or gum.
pub const PASSED_ON: &str = "ASK_PASSED_ON";
/// Tells a command that a spinner hides its output.
pub const SPINNER: &str = "ASK_SPINNER";
/// Names the file that bash reads before it runs a script.
pub const BASH_STARTUP: &str = "BASH_ENV";

/// Tells a box that its caller will run the script's trap for Ctrl-C, and ask again.
const CALLER_TRAPS: &str = "ASK_CALLER_TRAPS";

/// The variables that hold a boolean.
#[derive(Clone, Copy)]
pub enum Switch {
    Debug,
    Headless,
    Plain,
    Replay,
    Resume,
    Wait,
    Yes,
}

impl Switch {
    pub fn name(self) -> &'static str {
        match self {
            Self::Debug => "ASK_DEBUG",
            Self::Headless => "ASK_HEADLESS",
            Self::Plain => "ASK_PLAIN",
            Self::Replay => "ASK_REPLAY",
            Self::Resume => "ASK_RESUME",
            Self::Wait => "ASK_WAIT",
            Self::Yes => "ASK_YES",
        }
    }

    /// Returns the value, or `None` if the variable is unset.
    pub fn value(self) -> Result<Option<bool>> {
        let parse = |value: &OsStr| {
            units::parse_bool(value.as_encoded_bytes())
                .ok_or_else(|| not_valid(self.name(), value, "expected 1 or 0"))
        };
        get(self.name()).map(parse).transpose()
    }

    pub fn is_on(self) -> Result<bool> {
        Ok(self.value()? == Some(true))
    }
}

/// Lists the watchers around a process, as JSON.
pub const WATCHERS: &str = "ASK_WATCHERS";
/// Lists the mailboxes at which the steps around a process learn of a secret.
pub const SECRET_GUARDS: &str = "ASK_SECRET_GUARDS";

/// These differ in every CI job or shell, and say nothing about what a script is going to do.
const PER_JOB: [&str; 24] = [
    "_",
    "SHLVL",
    "OLDPWD",
    "GITHUB_RUN_ID",
    "GITHUB_RUN_NUMBER",
    "GITHUB_RUN_ATTEMPT",
    "GITHUB_JOB",
    "GITHUB_ACTION",
    "GITHUB_ENV",
    "GITHUB_OUTPUT",
    "GITHUB_PATH",
    "GITHUB_STEP_SUMMARY",
    "RUNNER_NAME",
    "RUNNER_TEMP",
    "CI_JOB_ID",
    "CI_JOB_URL",
    "CI_JOB_NAME",
    "CI_JOB_STARTED_AT",
    "CI_PIPELINE_ID",
    "CI_RUNNER_ID",
    "BUILD_ID",
    "BUILD_NUMBER",
    "BUILD_URL",
    "BUILDKITE_JOB_ID",
];

/// These select the account, the cluster or the database that other programs work on. They count
/// even if the script never names them, as do those that start with [`TARGET_PREFIX`].
const TARGETS: [&str; 50] = [
    "ANSIBLE_INVENTORY",
    "APP_ENV",
    "ARM_SUBSCRIPTION_ID",
    "AWS_DEFAULT_PROFILE",
    "AWS_DEFAULT_REGION",
    "AWS_ENDPOINT_URL",
    "AWS_PROFILE",
    "AWS_REGION",
    "AWS_ROLE_ARN",
    "AZURE_SUBSCRIPTION_ID",
    "CLOUDSDK_ACTIVE_CONFIG_NAME",
    "CLOUDSDK_CORE_PROJECT",
    "COMPOSE_FILE",
    "COMPOSE_PROJECT_NAME",
    "CONSUL_HTTP_ADDR",
    "DATABASE_URL",
    "DB_HOST",
    "DB_NAME",
    "DEPLOY_ENV",
    "DESTDIR",
    "DOCKER_CONTEXT",
    "DOCKER_HOST",
    "ENV",
    "ENVIRONMENT",
    "GH_HOST",
    "GH_REPO",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_PROJECT",
    "HELM_KUBECONTEXT",
    "HELM_NAMESPACE",
    "KUBECONFIG",
    "MIX_ENV",
    "MONGODB_URI",
    "MYSQL_HOST",
    "NODE_ENV",
    "NOMAD_ADDR",
    "NPM_CONFIG_REGISTRY",
    "OS_CLOUD",
    "PGDATABASE",
    "PGHOST",
    "PGPORT",
    "PGSERVICE",
    "PGUSER",
    "PULUMI_STACK",
    "RAILS_ENV",
    "REDIS_URL",
    "STAGE",
    "TARGET",
    "TF_WORKSPACE",
    "VAULT_ADDR",
];
const TARGET_PREFIX: &str = "TF_VAR_";

/// A variable whose name ends in one of these holds a credential.
const CREDENTIAL_ENDINGS: [&str; 8] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "API_KEY", "ACCESS_KEY", "SECRET_KEY", "PRIVATE_KEY"];
/// One whose name has one of these words, or one of these endings, may hold one.
const DOUBTFUL_WORDS: [&str; 7] =
    ["PASS", "PASSPHRASE", "SECRET", "APIKEY", "PAT", "CREDENTIALS", "SSHPASS"];
const DOUBTFUL_ENDINGS: [&str; 2] = ["_PWD", "_KEY"];

static VARIABLES: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| std::env::vars_os().collect());

fn get(name: &str) -> Option<&'static OsStr> {
    let (_, value) = VARIABLES.iter().find(|(key, _)| key == name)?;
    Some(value.as_os_str()).filter(|value| !value.is_empty())
}

fn text(name: &str) -> Option<&'static str> {
    get(name)?.to_str()
}

fn path(name: &str) -> Option<&'static Path> {
    get(name).map(Path::new)
}

fn not_valid(name: &str, value: &OsStr, expected: &str) -> Error {
    Error::invalid(format!("{name} is {}: {expected}", quoted(value.as_encoded_bytes())))
        .hint("correct it, or unset it")
}

pub fn run_token() -> Option<&'static [u8]> {
    get(RUN).map(OsStr::as_encoded_bytes)
}

pub fn watchers() -> Option<&'static [u8]> {
    get(WATCHERS).map(OsStr::as_encoded_bytes)
}

pub fn secret_guards() -> impl Iterator<Item = &'static str> {
    text(SECRET_GUARDS).unwrap_or_default().split_whitespace()
}

/// Returns the secrets that the variables hold.
pub fn secrets() -> Vec<Secret> {
    let mut secrets = Vec::new();
    for (name, value) in VARIABLES.iter() {
        let (name, value) = (name.to_string_lossy(), value.as_encoded_bytes());
        let kind = match is_credential(&name, value) {
            true if name.starts_with(ANSWER_PREFIX) => Some(SecretKind::Answer),
            true => Some(SecretKind::Credential),
            false => may_be_credential(&name, value).then_some(SecretKind::Doubtful),
        };
        secrets.extend(kind.map(|kind| Secret { value: value.into(), kind }));
        // In `postgres://postgres:postgres@db`, the password is too common a word to mask elsewhere.
        let is_own_word = |it: &&[u8]| is_long(it) && memmem::find_iter(value, it).count() == 1;
        let passwords =
            addresses::passwords_in(value).map(|range| &value[range]).filter(is_own_word);
        // What a program prints of it may have been decoded.
        for password in passwords.flat_map(|it| [it.into(), Cow::from(percent_decode(it))]) {
            secrets.push(Secret { value: password[..].into(), kind: SecretKind::Doubtful });
        }
    }
    secrets
}

/// Returns the password of each address that a variable holds.
pub fn address_passwords() -> impl Iterator<Item = &'static [u8]> {
    let values = VARIABLES.iter().map(|(_, value)| value.as_encoded_bytes());
    values.flat_map(|value| addresses::passwords_in(value).map(move |range| &value[range]))
}

pub fn value(name: &str) -> Option<&'static [u8]> {
    get(name).map(OsStr::as_encoded_bytes)
}

/// Returns the value of a variable that a script names, if a yes depends on it.
pub fn setting(name: &str) -> Option<&'static [u8]> {
    let value = VARIABLES.iter().find(|(key, _)| key == name)?.1.as_encoded_bytes();
    let is_exempt =
        name.starts_with("ASK_") || is_credential(name, value) || PER_JOB.contains(&name);
    (!is_exempt).then_some(value)
}

/// Returns the name and value of each variable that selects a target.
pub fn targets() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let names = VARIABLES.iter().filter_map(|(name, _)| name.to_str());
    let names = names.filter(|name| TARGETS.contains(name) || name.starts_with(TARGET_PREFIX));
    names.filter_map(|name| Some((name, setting(name)?)))
}

/// Says whether a variable names a credential, which may be replaced in every job.
pub fn is_key_id(name: &str) -> bool {
    name.to_ascii_uppercase().ends_with("_KEY_ID")
}

pub fn temporary_folder() -> &'static [u8] {
    value("TMPDIR").unwrap_or_default()
}

fn is_credential(name: &str, value: &[u8]) -> bool {
    let name = name.to_ascii_uppercase();
    CREDENTIAL_ENDINGS.iter().any(|ending| name.ends_with(ending)) && is_long(value)
}

/// A supplied answer is a secret only if its question says so.
fn may_be_credential(name: &str, value: &[u8]) -> bool {
    let name = name.to_ascii_uppercase();
    let has_sign = name.split('_').any(|word| DOUBTFUL_WORDS.contains(&word))
        || DOUBTFUL_ENDINGS.iter().any(|ending| name.ends_with(ending));
    has_sign
        && is_long(value)
        && !name.starts_with(ANSWER_PREFIX)
        && !str::from_utf8(value).is_ok_and(|path| Path::new(path).is_file())
}

fn is_long(value: &[u8]) -> bool {
    String::from_utf8_lossy(value).chars().count() >= SHORTEST_VALUE
}

/// Returns the value of an `ASK_ANSWER_` variable. CI passes a secret that was never set as empty
/// text, which is why that supplies nothing.
pub fn supplied_answer(variable: &str) -> Option<&'static [u8]> {
    value(variable)
}

/// Returns the names of the `ASK_ANSWER_` variables that supply something.
pub fn answer_variables() -> impl Iterator<Item = &'static str> {
    let names = VARIABLES.iter().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name);
    names.filter_map(|name| name.to_str()).filter(|name| name.starts_with(ANSWER_PREFIX))
}

pub fn answers_file() -> Option<&'static Path> {
    path(ANSWERS)
}

pub fn notify_command() -> Option<&'static OsStr> {
    get(NOTIFY)
}

pub fn askpass_prompt() -> Option<&'static str> {
    get("SSH_ASKPASS_PROMPT")?.to_str()
}

pub fn ntfy_topic() -> Option<Cow<'static, str>> {
    get("ASK_NTFY").map(OsStr::to_string_lossy)
}

pub fn ntfy_token() -> Option<&'static str> {
    text("ASK_NTFY_TOKEN").map(str::trim).filter(|token| !token.is_empty())
}

pub fn forge_address() -> Option<Cow<'static, str>> {
    get("ASK_FORGE").map(OsStr::to_string_lossy)
}

pub fn forge_token() -> Option<&'static str> {
    text("ASK_FORGE_TOKEN").map(str::trim).filter(|token| !token.is_empty())
}

pub fn forge_commit() -> Option<Cow<'static, str>> {
    get("ASK_FORGE_COMMIT").map(OsStr::to_string_lossy)
}

/// Returns the file in which GitHub Actions, or a service like it, says what has started the job.
pub fn event_file() -> Option<&'static OsStr> {
    get("GITHUB_EVENT_PATH")
}

/// Returns the web address of the CI job.
pub fn job_page() -> Option<String> {
    let on_actions = || {
        // Gitea and Forgejo set GitHub's variables, but have a run's number in its address.
        let is_gitea = get("GITEA_ACTIONS").or(get("FORGEJO_ACTIONS")).is_some();
        let run = text(if is_gitea { "GITHUB_RUN_NUMBER" } else { "GITHUB_RUN_ID" })?;
        let server = text("GITHUB_SERVER_URL")?.trim_end_matches('/');
        Some(format!("{server}/{}/actions/runs/{run}", text("GITHUB_REPOSITORY")?))
    };
    let others =
        ["CI_JOB_URL", "CI_PIPELINE_URL", "BUILD_URL", "BUILDKITE_BUILD_URL", "CIRCLE_BUILD_URL"];
    on_actions().or_else(|| others.into_iter().find_map(text).map(str::to_owned))
}

/// Returns one of the variables that say who must approve. These count even if they are empty, as
/// after `ASK_NOT_BY=$AUTHOR` with a mistyped name.
pub fn approval_rule(name: &str) -> Option<Cow<'static, str>> {
    VARIABLES.iter().find(|(key, _)| key == name).map(|(_, value)| value.to_string_lossy())
}

pub fn no_proxy() -> &'static str {
    text("no_proxy").or(text("NO_PROXY")).unwrap_or_default()
}

/// Returns the variable that names the proxy for HTTPS or for HTTP, and its value.
pub fn proxy(is_encrypted: bool) -> Option<(&'static str, &'static str)> {
    let own =
        if is_encrypted { ["https_proxy", "HTTPS_PROXY"] } else { ["http_proxy", "HTTP_PROXY"] };
    own.into_iter().chain(["all_proxy", "ALL_PROXY"]).find_map(|name| Some((name, text(name)?)))
}

/// Returns curl's file of certificates, unless OpenSSL's variables, which come first, are set.
pub fn curl_certificates() -> Option<&'static Path> {
    if get("SSL_CERT_FILE").or(get("SSL_CERT_DIR")).is_some() {
        return None;
    }
    path("CURL_CA_BUNDLE")
}

pub fn caller_traps_interrupt() -> bool {
    get(CALLER_TRAPS).is_some()
}

pub fn is_behind_spinner() -> bool {
    text(SPINNER).is_some()
}

pub fn has_true_colour() -> bool {
    text("COLORTERM").is_some_and(|value| value == "truecolor" || value == "24bit")
}

pub fn spinner_title() -> Option<String> {
    Some(text(SPINNER)?.trim().to_owned()).filter(|title| !title.is_empty())
}

pub fn was_passed_on_by(pid: i32) -> bool {
    text(PASSED_ON) == Some(&pid.to_string())
}

pub fn bash_startup_file() -> Option<&'static Path> {
    path(BASH_STARTUP)
}

/// Returns the variable, such as `GUM_INPUT_HEADER`, that stands for a flag of a gum command.
pub fn gum_setting(command: &str, flag: &str) -> Option<&'static [u8]> {
    get(&format!("GUM_{command}_{flag}").to_uppercase().replace('-', "_"))
        .map(OsStr::as_encoded_bytes)
}

pub fn dialog_options() -> Option<&'static str> {
    text("DIALOGOPTS")
}

/// Returns the exit code in a variable such as `DIALOG_ESC`.
pub fn dialog_status(ending: &str) -> Option<u8> {
    text(&format!("DIALOG_{ending}"))?.parse::<i32>().ok().map(|code| code as u8)
}

pub fn is_nested() -> bool {
    get(NESTED).is_some()
}

pub fn timeout() -> Result<Option<Duration>> {
    let parse = |value: &OsStr| {
        units::parse_duration(&value.to_string_lossy())
            .map_err(|expected| not_valid("ASK_TIMEOUT", value, expected))
    };
    get("ASK_TIMEOUT").map(parse).transpose()
}

/// Returns the variable that says that this is a CI job, if there is one.
pub fn ci_variable() -> Option<&'static str> {
    first_that_is_on(&["CI", "TF_BUILD", "TEAMCITY_VERSION"])
}

/// Returns the variable that says that a coding agent has started this command, if there is one.
/// `CLAUDECODE` is not among them, since an editor's own terminals have that too.
pub fn agent_variable() -> Option<&'static str> {
    first_that_is_on(&[
        AGENT,
        "CODEX_CI",
        "COPILOT_AGENT",
        "CURSOR_AGENT",
        "GEMINI_CLI",
        "CLAUDE_CODE_CHILD_SESSION",
        "OPENCODE",
    ])
}

pub fn declared_agent() -> Option<&'static str> {
    text(AGENT)
}

/// Says whether a default of yes would be a coding agent's own yes. `ASK_HEADLESS=1` is a person's word
/// that defaults are meant to be taken.
pub fn bars_default_yes() -> bool {
    agent_variable().is_some() && !matches!(Switch::Headless.value(), Ok(Some(true)))
}

fn first_that_is_on(names: &[&'static str]) -> Option<&'static str> {
    let is_on = |value: &OsStr| !["0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off));
    names.iter().copied().find(|name| get(name).is_some_and(is_on))
}

pub fn state_dir() -> Option<&'static Path> {
    path("ASK_STATE_DIR")
}

pub fn xdg_state_home() -> Option<&'static Path> {
    path("XDG_STATE_HOME").filter(|path| path.is_absolute())
}

/// Returns the folders to try for sockets when the usual ones cannot be written.
pub fn runtime_folders() -> impl Iterator<Item = &'static Path> {
    ["XDG_RUNTIME_DIR", "TMPDIR", "HOME"].into_iter().filter_map(path)
}

pub fn home() -> Option<&'static Path> {
    path("HOME")
}

pub fn user_name() -> Option<&'static str> {
    text("USER")
}

pub fn sudo_user() -> Option<&'static str> {
    text("SUDO_USER")
}

/// Returns the folders on `PATH`.
pub fn program_folders() -> impl Iterator<Item = PathBuf> {
    get("PATH").into_iter().flat_map(std::env::split_paths)
}

pub fn editor() -> &'static str {
    let named = |name| text(name).filter(|command| !command.trim().is_empty());
    named("VISUAL").or_else(|| named("EDITOR")).unwrap_or("vi")
}

pub fn is_plain() -> Result<bool> {
    Ok(Switch::Plain.is_on()? || text("TERM") == Some("dumb"))
}

pub fn theme() -> Option<Cow<'static, str>> {
    get("ASK_THEME").map(OsStr::to_string_lossy)
}

pub fn allows_colour() -> bool {
    get("NO_COLOR").is_none()
}

/// Says whether the locale is UTF-8. It is assumed to be if none is set.
pub fn has_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(get);
    locale.is_none_or(|it| it.to_string_lossy().to_lowercase().replace('-', "").contains("utf8"))
}

/// Says whether the terminal wraps its lines anew when it narrows. An unknown terminal is assumed
/// not to, because that guess can only leave a stale row, and the other could erase the script's.
pub fn terminal_rewraps() -> bool {
    const NAMES: [&str; 8] =
        ["tmux", "screen", "alacritty", "kitty", "foot", "wezterm", "ghostty", "rxvt-unicode"];
    const MARKERS: [&str; 7] = [
        "TMUX",
        "STY",
        "VTE_VERSION",
        "KONSOLE_VERSION",
        "WT_SESSION",
        "TERM_PROGRAM",
        "LC_TERMINAL",
    ];
    text("TERM").is_some_and(|term| NAMES.iter().any(|name| term.contains(name)))
        || MARKERS.iter().any(|name| get(name).is_some())
}

/// A program that stands between this process and the real terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Multiplexer {
    Tmux,
    Screen,
}

pub fn multiplexer() -> Option<Multiplexer> {
    let term = text("TERM").unwrap_or_default();
    if get("TMUX").is_some() || term.starts_with("tmux") {
        return Some(Multiplexer::Tmux);
    }
    (get("STY").is_some() || term.starts_with("screen")).then_some(Multiplexer::Screen)
}
