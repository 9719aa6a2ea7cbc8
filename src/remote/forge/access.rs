//! Finds out whether somebody may push to the repository.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::address::Service;
use super::api::{Api, Forge};
use super::pages::read_once;
use super::thread::{Access, User};
use super::transport::{Fault, Transport};
use crate::question::is_login;

/// How long somebody's access is remembered.
const LIFETIME: Duration = Duration::from_secs(1800);

#[derive(Clone, Deserialize)]
struct Team {
    id: u64,
    #[serde(default)]
    permission: String,
    units_map: Option<HashMap<String, String>>,
}

impl Team {
    fn may_push(&self) -> bool {
        let on_code = self.units_map.as_ref().and_then(|units| units.get("repo.code"));
        matches!(&*self.permission, "admin" | "owner") || on_code.is_some_and(|it| is_writing(it))
    }
}

fn is_writing(permission: &str) -> bool {
    matches!(permission, "write" | "maintain" | "admin" | "owner")
}

impl Forge {
    pub fn access_of(&mut self, login: &str) -> Result<Access, Fault> {
        let name = login.to_ascii_lowercase();
        match self.access.get(&name) {
            Some(&(access, since)) if since.elapsed() < LIFETIME => return Ok(access),
            _ if !is_login(login) => return Ok(Access::Lacking),
            _ => {}
        }
        let api = self.api()?;
        let lookup = Lookup { transport: &self.transport, api: &api, login };
        let access = match api.service {
            Service::GitHub => lookup.by_permission()?,
            Service::Gitea => lookup.on_gitea()?,
        };
        self.access.insert(name, (access, Instant::now()));
        Ok(access)
    }
}

struct Lookup<'a> {
    transport: &'a Transport,
    api: &'a Api,
    login: &'a str,
}

impl Lookup<'_> {
    fn by_permission(&self) -> Result<Access, Fault> {
        #[derive(Deserialize)]
        struct Permission {
            permission: String,
        }
        let login = self.login.replace('[', "%5B").replace(']', "%5D");
        match self.transport.get(&format!("{}/collaborators/{login}/permission", self.api.root)) {
            Ok(Permission { permission }) if is_writing(&permission) => Ok(Access::Write),
            Ok(_) | Err(Fault::Refused { status: 404, .. }) => Ok(Access::Lacking),
            Err(Fault::Refused { .. }) => Ok(Access::Unknown),
            Err(fault) => Err(fault),
        }
    }

    /// Gitea tells a permission only to an administrator, and a team's members only to its own.
    fn on_gitea(&self) -> Result<Access, Fault> {
        let root = &self.api.root;
        match self.is_listed(&format!("{root}/assignees?"))? {
            Some(true) => {}
            Some(false) => return Ok(Access::Lacking),
            None => return Ok(Access::Unknown),
        }
        let teams = match read_once(self.transport, &format!("{root}/teams?"), |_: &Team| true) {
            Ok(teams) if teams.iter().all(Team::may_push) => return Ok(Access::Write),
            Ok(teams) => Some(teams),
            // It says so if a user owns the repository.
            Err(Fault::Refused { status: 405, .. }) => return Ok(Access::Write),
            Err(Fault::Refused { .. }) => None,
            Err(fault) => return Err(fault),
        };
        let mut may_be_in_team = teams.is_none();
        for team in teams.iter().flatten().filter(|team| team.may_push()) {
            match self.is_listed(&format!("{}/teams/{}/members?", self.api.server, team.id))? {
                Some(true) => return Ok(Access::Write),
                Some(false) => {}
                None => may_be_in_team = true,
            }
        }
        Ok(match self.by_permission()? {
            Access::Write => Access::Write,
            Access::Lacking if !may_be_in_team => Access::Lacking,
            _ => Access::Assignee,
        })
    }

    /// Says whether a list of users has this one. It returns `None` if the token may not read it.
    fn is_listed(&self, url: &str) -> Result<Option<bool>, Fault> {
        let is_meant = |user: &User| user.login.eq_ignore_ascii_case(self.login);
        match read_once(self.transport, url, is_meant) {
            Ok(found) => Ok(Some(!found.is_empty())),
            Err(Fault::Refused { .. }) => Ok(None),
            Err(fault) => Err(fault),
        }
    }
}
