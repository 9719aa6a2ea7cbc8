//! The web address of a pull request or an issue, and where its API is. This does no I/O.

use crate::error::{Error, Result};
use crate::remote::http;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    GitHub,
    /// Forgejo has the same API.
    Gitea,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// The URL up to the repository's owner, without the slash.
    server: String,
    /// `OWNER/NAME`.
    pub(super) repository: String,
    /// `issues`, or GitHub's `pull`, or Gitea's `pulls`.
    section: String,
    pub number: u64,
}

impl Address {
    /// Takes an address as it is copied from a browser. The error never repeats it, since it might
    /// hold a password.
    pub fn parse(url: &str) -> Result<Self> {
        let url = url.trim().split(['?', '#']).next().unwrap_or_default();
        if url.contains('@') {
            return Err(Error::invalid("the address cannot have a password")
                .hint("put a token in ASK_FORGE_TOKEN"));
        }
        let parts: Vec<_> = url.split('/').collect();
        let is_name = |name: &str| {
            name.bytes().any(|byte| byte != b'.')
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        let found = (3..parts.len()).find_map(|start| match parts[start..] {
            [owner, name, section @ ("issues" | "pull" | "pulls"), number, ..]
                if is_name(owner) && is_name(name) =>
            {
                Some(Self {
                    server: parts[..start].join("/"),
                    repository: format!("{owner}/{name}"),
                    section: section.to_owned(),
                    number: number.parse().ok()?,
                })
            }
            _ => None,
        });
        found.filter(|address| http::host_of(&address.server).is_some()).ok_or_else(|| {
            Error::invalid("expected the web address of a pull request or an issue")
                .hint("it looks like https://github.com/acme/infra/pull/12")
        })
    }

    pub fn url(&self) -> String {
        format!("{}/{}/{}/{}", self.server, self.repository, self.section, self.number)
    }

    pub(super) fn is_pull_request(&self) -> bool {
        self.section != "issues"
    }

    /// Returns the URL of the API of each service that the server may be.
    pub(super) fn apis(&self) -> Vec<(Service, String)> {
        let (server, host) = (&self.server, http::host_of(&self.server).unwrap_or_default());
        let enterprise = (Service::GitHub, format!("{server}/api/v3"));
        let gitea = (Service::Gitea, format!("{server}/api/v1"));
        match (host.trim_start_matches("www."), &*self.section) {
            ("github.com", _) => vec![(Service::GitHub, "https://api.github.com".to_owned())],
            (host, _) if host.ends_with(".ghe.com") => {
                vec![(Service::GitHub, format!("https://api.{host}"))]
            }
            (_, "pull") => vec![enterprise],
            (_, "pulls") => vec![gitea],
            _ => vec![enterprise, gitea],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_api_follows_from_the_address() {
        for (url, api) in [
            ("https://github.com/a/b/pull/1/files#r2", "https://api.github.com"),
            ("https://acme.ghe.com/a/b/issues/1", "https://api.acme.ghe.com"),
            ("https://git.acme.org/a/b/pull/1/\r", "https://git.acme.org/api/v3"),
            ("http://h:3000/git/a/issues/pulls/1", "http://h:3000/git/api/v1"),
        ] {
            assert_eq!(Address::parse(url).unwrap().apis()[0].1, api);
        }
    }

    #[test]
    fn anything_else_is_refused_and_not_repeated() {
        for url in [
            "a/b#1",
            "https://h/a/b",
            "https://h/a/b/pull/",
            "https://h/../b/pull/1",
            "https://u:hunter2@h/a/b/pull/1",
        ] {
            assert!(!Address::parse(url).unwrap_err().to_string().contains("hunter2"));
        }
    }
}
