//! What a CI service says about the job that asks.

use serde_json::Value;

use super::Address;
use crate::environment;
use crate::error::{Error, Result};
use crate::text::quoted;

/// Says whether a text is the id of a commit, or the start of one.
pub fn is_commit(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns the commit that the job was started for, if that is known. A job that is run again keeps
/// its commit, even after a push.
pub fn commit(address: &Address) -> Result<Option<String>> {
    match environment::forge_commit() {
        Some(commit) if is_commit(commit.trim()) => Ok(Some(commit.trim().to_ascii_lowercase())),
        Some(other) => Err(Error::invalid(format!("ASK_FORGE_COMMIT is {}", quoted(&*other)))
            .hint("set it to the id of a commit, as `git rev-parse HEAD` prints it")),
        None => {
            let event = environment::event_file().and_then(|path| std::fs::read(path).ok());
            Ok(event.and_then(|event| head_in(&serde_json::from_slice(&event).ok()?, address)))
        }
    }
}

/// Returns the head commit in an event of GitHub Actions, unless that is for another pull request.
fn head_in(event: &Value, address: &Address) -> Option<String> {
    let pull_request = &event["pull_request"];
    let linked = pull_request["html_url"].as_str().and_then(|url| Address::parse(url).ok());
    let (repository, number) = match &linked {
        Some(linked) => (Some(&*linked.repository), linked.number),
        None => (event["repository"]["full_name"].as_str(), pull_request["number"].as_u64()?),
    };
    // The job may know the server under another name.
    let is_ours = number == address.number
        && repository.is_none_or(|name| name.eq_ignore_ascii_case(&address.repository));
    let head = pull_request["head"]["sha"].as_str();
    head.filter(|head| is_ours && is_commit(head)).map(str::to_ascii_lowercase)
}

/// Returns the address of the job's page, if it can stand in a comment as it is.
pub fn page() -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#=&%+".contains(c);
    environment::job_page().filter(|url| {
        (url.starts_with("https://") || url.starts_with("http://"))
            && url.len() < 1000
            && url.chars().all(is_plain)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_an_event_for_this_pull_request_names_the_commit() {
        let address = Address::parse("http://gitea:3000/acme/app/pulls/1").unwrap();
        let head_for = |url: &str| {
            head_in(
                &json!({"pull_request": {"html_url": url, "head": {"sha": "abcdef0"}}}),
                &address,
            )
        };
        assert_eq!(head_for("https://git.example.org/Acme/app/pulls/1").unwrap(), "abcdef0");
        assert_eq!(head_for("https://git.example.org/acme/app/pulls/2"), None);
        assert_eq!(head_for("https://git.example.org/acme/other/pulls/1"), None);
        assert_eq!(head_in(&json!({"after": "abcdef0"}), &address), None);
    }
}
