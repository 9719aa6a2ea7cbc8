//! Names the program that wants an answer, for whoever sees its question elsewhere.

use std::path::Path;

use super::{Requester, ResolveOptions};
use crate::environment;
use crate::journal::record::Program;
use crate::process::command_line::is_shell;
use crate::system::processes;

/// A word in the name of an agent's program, client or variable, and what people call that agent.
const AGENTS: [(&str, &str); 6] = [
    ("claude", "Claude Code"),
    ("codex", "Codex"),
    ("gemini", "Gemini CLI"),
    ("opencode", "opencode"),
    ("copilot", "Copilot"),
    ("cursor", "Cursor"),
];
const LONGEST_NAME: usize = 40;

pub fn program(options: &ResolveOptions) -> Option<Program> {
    let name = match (&options.attempt, options.requester) {
        // The run's process is the hook itself, or the server that has started this process.
        (Some(attempt), Requester::Agent) => {
            let starter = starter_of(attempt.token.pid).unwrap_or_default();
            known_agent(&starter).or_else(agent_by_variable).unwrap_or(starter)
        }
        (_, Requester::Script) => agent_by_variable().unwrap_or_else(parent_name),
        _ => parent_name(),
    };
    let folder = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
    Some(Program { name, folder }).filter(|it| !it.name.is_empty())
}

fn parent_name() -> String {
    processes::name_of(processes::parent_id())
}

fn known_agent(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    AGENTS.iter().find(|(word, _)| text.contains(word)).map(|(_, name)| (*name).to_owned())
}

fn agent_by_variable() -> Option<String> {
    let declared = environment::declared_agent();
    let variable = environment::agent_variable()?;
    let own_name =
        declared.filter(|name| name.len() > 1).map(|it| it.chars().take(LONGEST_NAME).collect());
    declared.and_then(known_agent).or(own_name).or_else(|| known_agent(variable))
}

/// Looks past the shells with which an agent starts its hooks, and past Node.js to its script.
fn starter_of(pid: i32) -> Option<String> {
    let mut ancestors =
        std::iter::successors(Some(pid), |&it| processes::look_up_parent_of(it)).skip(1).take(8);
    let (pid, name) = ancestors.find_map(|pid| {
        let name = processes::name_of(pid);
        (!is_shell(Path::new(&name))).then_some((pid, name))
    })?;
    let words = processes::command_words(pid);
    let is_runtime = words
        .first()
        .is_some_and(|it| ["node", "bun", "deno"].iter().any(|name| Path::new(it).ends_with(name)));
    let script = words.iter().skip(1).find(|word| !word.starts_with('-')).filter(|_| is_runtime);
    let name_of_script = |script: &String| {
        known_agent(script)
            .or_else(|| Some(Path::new(script).file_stem()?.to_string_lossy().into_owned()))
    };
    Some(script.and_then(name_of_script).unwrap_or(name))
}
