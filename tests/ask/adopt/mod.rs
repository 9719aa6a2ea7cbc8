//! Tests of `docs/adopt.md`.

mod adapters;
mod export;
mod gum;
mod installers;
mod like_bash;
mod no_terminal;
mod other_machine;
mod posix_shell;
mod reads;
mod resuming;
mod scripts;

use crate::support::*;

const ADOPT: &str = "ask run --name n --adopt --resume bash s.sh";
const FROM_EXPORT: &str = "ask run --adopt --answers a.json bash s.sh";
const WITH_DEFAULTS: &str = "ask run --adopt --defaults bash s.sh";

/// What to wait for on the screen, and the keys to press then.
type Turn<'a> = (&'a str, &'a str);

/// Takes each turn once a prompt is up that shows its text.
#[track_caller]
fn take_turns(terminal: &mut Terminal, turns: &[Turn]) {
    for (text, keys) in turns {
        let start = terminal.raw.len();
        let is_up = |terminal: &mut Terminal| {
            let new = String::from_utf8_lossy(&terminal.raw[start..]).into_owned();
            let screen = terminal.text();
            let prompt = screen.rsplit_once("\n? ").map_or(&*screen, |(_, prompt)| prompt);
            new.contains("\x1b[?2004h") && prompt.contains(text) && prompt.contains("enter ")
        };
        terminal.until(&format!("was asked {text:?}"), is_up).press(&[keys]);
    }
}

/// Starts or resumes the script at a terminal, and returns its status.
#[track_caller]
fn by_hand(sh: &Sandbox, turns: &[Turn]) -> i32 {
    let mut terminal = sh.tty(ADOPT);
    take_turns(&mut terminal, turns);
    terminal.wait()
}

/// Writes the export to `a.json`, and returns stderr.
#[track_caller]
fn export(sh: &Sandbox) -> String {
    sh.gives("ask export n >a.json", 0, "")
}

/// Returns what the script has noted in the file `did`, and empties that.
fn did(sh: &Sandbox) -> String {
    let did = sh.read("did");
    sh.write("did", "");
    did
}
