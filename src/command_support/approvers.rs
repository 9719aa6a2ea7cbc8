//! Reads who must approve, from flags and variables.

use std::collections::HashSet;

use crate::cli::questions::ApproverFlags;
use crate::environment::{self, APPROVALS, APPROVERS, NOT_BY};
use crate::error::{Error, Result};
use crate::question::{Approvers, is_login};
use crate::text::quoted;

/// Returns `None` if none of the three is given. A flag and its variable must both be met, so that a
/// question cannot loosen what its run requires.
pub fn read(flags: &ApproverFlags) -> Result<Option<Approvers>> {
    let allowed = settings(&flags.approvers, "--approvers", APPROVERS, logins)?;
    let needed = settings(&flags.approvals, "--approvals", APPROVALS, count)?;
    let barred = settings(&flags.not_by, "--not-by", NOT_BY, logins)?;
    if allowed.is_empty() && needed.is_empty() && barred.is_empty() {
        return Ok(None);
    }
    let in_both = |mut these: Vec<String>, those: Vec<String>| {
        these.retain(|this| those.iter().any(|that| that.eq_ignore_ascii_case(this)));
        these
    };
    let has_two_lists = allowed.len() > 1;
    let approvers = Approvers {
        allowed: allowed.into_iter().reduce(in_both),
        barred: barred.concat(),
        needed: needed.into_iter().max().unwrap_or(1),
    };
    if approvers.allowed.as_ref().is_some_and(|allowed| !approvers.are_met_by(allowed)) {
        let cause = format!("fewer than {} of the approvers may answer", approvers.needed);
        return Err(Error::invalid(cause).hint(match has_two_lists {
            true => "only those count who are named both here and by the run or ASK_APPROVERS",
            false => "name more approvers, or ask for fewer approvals",
        }));
    }
    if environment::forge_address().is_none() {
        return Err(Error::invalid("approvers are named, but ASK_FORGE is not set").hint(
            "set it to the web address of a pull request or an issue, where they can answer",
        ));
    }
    Ok(Some(approvers))
}

/// Parses the values of a flag, and that of its variable.
fn settings<'a, T>(
    values: impl IntoIterator<Item = &'a String>,
    flag: &'static str,
    variable: &'static str,
    parse: fn((String, &str)) -> Result<T>,
) -> Result<Vec<T>> {
    let from_variable = environment::approval_rule(variable).map(|it| (it.into_owned(), variable));
    values.into_iter().map(|value| (value.clone(), flag)).chain(from_variable).map(parse).collect()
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
