//! Reads who must approve, from flags and variables.

use std::collections::HashSet;

use crate::cli::questions::ApproverFlags;
use crate::environment::{self, APPROVALS, APPROVERS, NOT_BY};
use crate::error::{Error, Result};
use crate::question::{Approvers, is_login};
use crate::text::quoted;

/// A setting's value, and the flag or variable that it came from.
type Setting = Option<(String, &'static str)>;

/// Returns `None` if none of the three is given. A flag wins over its variable, but `--not-by` adds.
pub fn read(flags: &ApproverFlags) -> Result<Option<Approvers>> {
    let variable = |name| Some((environment::approval_rule(name)?.into_owned(), name));
    let flag = |value: &Option<String>, name| Some((value.clone()?, name));
    let allowed: Setting = flag(&flags.approvers, "--approvers").or_else(|| variable(APPROVERS));
    let needed: Setting = flag(&flags.approvals, "--approvals").or_else(|| variable(APPROVALS));
    let barred = flags.not_by.iter().map(|names| (names.clone(), "--not-by"));
    let barred: Vec<_> = barred.chain(variable(NOT_BY)).collect();
    if allowed.is_none() && needed.is_none() && barred.is_empty() {
        return Ok(None);
    }
    let approvers = Approvers {
        allowed: allowed.map(logins).transpose()?,
        barred: barred.into_iter().map(logins).collect::<Result<Vec<_>>>()?.concat(),
        needed: needed.map_or(Ok(1), count)?,
    };
    if approvers.allowed.as_ref().is_some_and(|allowed| !approvers.are_met_by(allowed)) {
        let cause = format!("fewer than {} of the approvers may answer", approvers.needed);
        return Err(Error::invalid(cause).hint("name more approvers, or ask for fewer approvals"));
    }
    if environment::forge_address().is_none() {
        return Err(Error::invalid("approvers are named, but ASK_FORGE is not set").hint(
            "set it to the web address of a pull request or an issue, where they can answer",
        ));
    }
    Ok(Some(approvers))
}

fn logins((list, source): (String, &str)) -> Result<Vec<String>> {
    let names = list.split([',', ' ', '\r', '\n']).filter(|name| !name.is_empty());
    let mut names: Vec<_> = names.map(|name| name.trim_start_matches('@').to_owned()).collect();
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.to_ascii_lowercase()));
    let cause = match names.iter().find(|name| !is_login(name)) {
        Some(name) => format!("{source} has {}, which is no login", quoted(name)),
        None if names.is_empty() => format!("{source} is empty"),
        None => return Ok(names),
    };
    Err(Error::invalid(cause).hint("give logins with commas between them, or leave it out"))
}

fn count((text, source): (String, &str)) -> Result<usize> {
    text.trim().parse().ok().filter(|&count| count > 0).ok_or_else(|| {
        Error::invalid(format!("{source} is {}", quoted(&text)))
            .hint("give the number of people who must say yes, such as 2")
    })
}

/// Returns the variables with which `ask run` hands its flags on to the script.
pub fn variables(approvers: &Approvers) -> Vec<(&'static str, String)> {
    let mut variables = vec![(APPROVALS, approvers.needed.to_string())];
    variables.extend(approvers.allowed.iter().map(|logins| (APPROVERS, logins.join(","))));
    if !approvers.barred.is_empty() {
        variables.push((NOT_BY, approvers.barred.join(",")));
    }
    variables
}
