//! The address of a topic.

use crate::digest::{Digest, Digester};
use crate::error::{Error, Result};

/// ntfy allows 64 characters, and the reply topic's name is six longer.
const LONGEST_NAME: usize = 58;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    /// The URL up to the topic's name, without the slash.
    pub server: String,
    pub name: String,
}

impl Topic {
    /// The error never repeats the URL, which might hold a password.
    pub fn parse(url: &str) -> Result<Self> {
        let url = url.trim().trim_end_matches('/');
        if url.contains(['@', '?', '#']) {
            return Err(Error::invalid("the topic's URL cannot have a password or parameters")
                .hint("put an access token in ASK_NTFY_TOKEN"));
        }
        let is_name = |name: &str| {
            name.len() <= LONGEST_NAME
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let is_server = |server: &str| {
            let uri = server.parse::<ureq::http::Uri>();
            uri.is_ok_and(|uri| {
                matches!(uri.scheme_str(), Some("http" | "https"))
                    && uri.host().is_some_and(|host| !host.is_empty())
            })
        };
        match url.rsplit_once('/') {
            Some((server, name)) if is_server(server) && is_name(name) => {
                Ok(Self { server: server.to_owned(), name: name.to_owned() })
            }
            _ => Err(Error::invalid("expected a URL such as https://ntfy.example.org/deploys")
                .hint(format!("a topic's name has up to {LONGEST_NAME} letters, digits, - and _"))),
        }
    }

    pub fn reply_name(&self) -> String {
        format!("{}-reply", self.name)
    }

    pub fn url(&self) -> String {
        format!("{}/{}", self.server, self.name)
    }

    pub fn digest(&self) -> Digest {
        Digester::new("topic").add(self.url()).finish()
    }

    pub fn reply_url(&self) -> String {
        format!("{}/{}", self.server, self.reply_name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_url_with_a_topic_is_taken() {
        assert_eq!(
            Topic::parse("https://h:8/ntfy/t/\r").unwrap().reply_url(),
            "https://h:8/ntfy/t-reply"
        );
        for wrong in [
            "t",
            "h/t",
            "https://h",
            "ftp://h/t",
            "http://h/a,b",
            "http://u:hunter2@h/t",
            "http://h/t?auth=hunter2",
        ] {
            assert!(!Topic::parse(wrong).unwrap_err().to_string().contains("hunter2"));
        }
    }
}
