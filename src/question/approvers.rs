//! Who must say yes on a forge, and how many of them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Approvers {
    /// If there is a list, nobody else may answer.
    pub allowed: Option<Vec<String>>,
    pub barred: Vec<String>,
    pub needed: usize,
}

/// What a yes from a forge rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForgeApproval {
    /// The pull request or issue.
    pub address: String,
    pub logins: Vec<String>,
    /// The pull request's head commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
}

impl Default for Approvers {
    fn default() -> Self {
        Self { allowed: None, barred: Vec::new(), needed: 1 }
    }
}

impl Approvers {
    pub fn admit(&self, login: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|name| name.eq_ignore_ascii_case(login));
        self.allowed.as_ref().is_none_or(is_in) && !is_in(&self.barred)
    }

    /// Says whether enough of these different people are admitted.
    pub fn are_met_by(&self, logins: &[String]) -> bool {
        logins.iter().filter(|login| self.admit(login)).count() >= self.needed
    }
}

/// Says whether a text can be a user's name on a forge, and so may stand in a URL and in a comment.
pub fn is_login(text: &str) -> bool {
    let name = text.strip_suffix("[bot]").unwrap_or(text);
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.len() <= 100
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
