//! The calls that `ask` makes. GitHub and Gitea differ only in paging, and in who has write access.

use std::collections::HashMap;
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use ureq::http::Method;

use super::Address;
use super::address::Service;
use super::transport::{Fault, Transport};
use crate::environment;
use crate::error::{Error, Result};
use crate::journal::record::PostedComment;
use crate::limits::MIB;
use crate::question::is_login;
use crate::remote::http::{self, RequestError, Retry};
use crate::system::wait_limits::WaitLimits;

const PAGE_SIZE: usize = 50;
const MOST_PAGES: usize = 200;
/// The most that is kept of one list.
const MOST_KEPT: usize = 8 * MIB as usize;
/// How long it is remembered whether somebody has write access.
const ACCESS_LIFETIME: Duration = Duration::from_secs(1800);

#[derive(Clone, Deserialize)]
pub struct User {
    pub login: String,
}

#[derive(Clone, Deserialize)]
pub struct Comment {
    pub id: u64,
    /// A user who has been deleted is null.
    pub user: Option<User>,
    #[serde(default)]
    pub body: String,
    pub created_at: String,
    pub updated_at: String,
}

#[derive(Clone, Deserialize)]
pub struct Reaction {
    pub user: Option<User>,
    pub content: String,
}

/// A question's comment, and what people have said to it.
pub struct Thread {
    /// The comments since the question that name its code, itself included.
    pub comments: Vec<Comment>,
    pub reactions: Vec<Reaction>,
}

#[derive(Clone)]
struct Api {
    service: Service,
    /// The URL of the repository.
    root: String,
    is_pull_request: bool,
}

/// The pages of lists that have been read, by their URLs.
struct Pages<T>(HashMap<String, Page<T>>);

struct Page<T> {
    etag: Option<String>,
    items: Vec<T>,
    has_next: bool,
}

pub struct Forge {
    pub address: Address,
    transport: Transport,
    api: Option<Api>,
    comments: Pages<Comment>,
    reactions: Pages<Reaction>,
    access: HashMap<String, (bool, Instant)>,
}

impl Forge {
    /// Returns `None` if `ASK_FORGE` is unset. Nothing is sent yet.
    pub fn from_environment() -> Result<Option<Self>> {
        let Some(url) = environment::forge_address() else { return Ok(None) };
        let address = Address::parse(&url).map_err(|error| error.at("ASK_FORGE"))?;
        let token = environment::forge_token().ok_or_else(|| {
            Error::invalid("ASK_FORGE is set, but ASK_FORGE_TOKEN is not")
                .hint("set it to a token that may comment there")
        })?;
        http::check_token("ASK_FORGE_TOKEN", token)?;
        Ok(Some(Self {
            transport: Transport::new(&address.apis()[0].1, token)?,
            address,
            api: None,
            comments: Pages(HashMap::new()),
            reactions: Pages(HashMap::new()),
            access: HashMap::new(),
        }))
    }

    /// Sets what ends a request early, and returns what did so before.
    pub fn set_limits(&mut self, wait_limits: WaitLimits) -> WaitLimits {
        std::mem::replace(&mut self.transport.wait_limits, wait_limits)
    }

    /// Finds out which service the server is, by asking each for the issue.
    fn api(&mut self) -> Result<Api, Fault> {
        #[derive(Deserialize)]
        struct Issue {
            number: u64,
            pull_request: Option<IgnoredAny>,
        }
        if let Some(api) = &self.api {
            return Ok(api.clone());
        }
        let mut refusal: Option<Fault> = None;
        for (service, root) in self.address.apis() {
            match self.transport.get::<Issue>(&format!("{root}/issues/{}", self.address.number)) {
                Ok(Issue { number, pull_request }) if number == self.address.number => {
                    let is_pull_request = pull_request.is_some() || self.address.is_pull_request();
                    return Ok(self.api.insert(Api { service, root, is_pull_request }).clone());
                }
                Ok(_) => {}
                Err(fault) if fault.retry() != Retry::Never || matches!(fault, Fault::Local(_)) => {
                    return Err(fault);
                }
                // What the wrong service says is the less telling.
                Err(fault) if fault.is_not_found() => _ = refusal.get_or_insert(fault),
                Err(fault) => refusal = Some(fault),
            }
        }
        Err(refusal.unwrap_or_else(|| self.transport.not_understood()))
    }

    /// Returns the pull request's head commit, and the branch that it is for. An issue has none.
    pub fn head(&mut self) -> Result<Option<String>, Fault> {
        #[derive(Deserialize)]
        struct PullRequest {
            head: Head,
            base: Option<Base>,
        }
        #[derive(Deserialize)]
        struct Base {
            r#ref: String,
        }
        #[derive(Deserialize)]
        struct Head {
            sha: String,
        }
        let Api { root, is_pull_request: true, .. } = self.api()? else { return Ok(None) };
        let found: PullRequest =
            self.transport.get(&format!("{root}/pulls/{}", self.address.number))?;
        Ok(Some(format!(
            "{} {}",
            found.head.sha,
            found.base.map(|it| it.r#ref).unwrap_or_default()
        )))
    }

    pub fn post(&mut self, text: &str) -> Result<Comment, Fault> {
        let url = format!("{}/issues/{}/comments", self.api()?.root, self.address.number);
        self.transport.write(Method::POST, &url, text)
    }

    pub fn comment(&mut self, id: u64) -> Result<Comment, Fault> {
        let url = format!("{}/issues/comments/{id}", self.api()?.root);
        self.transport.get(&url)
    }

    pub fn edit(&mut self, id: u64, text: &str) -> Result<(), Fault> {
        let url = format!("{}/issues/comments/{id}", self.api()?.root);
        self.transport.write::<IgnoredAny>(Method::PATCH, &url, text).map(drop)
    }

    /// Returns the comments that name a code. `since` is a time of the server's.
    pub fn comments_with(
        &mut self,
        code: &str,
        since: Option<&str>,
    ) -> Result<Vec<Comment>, Fault> {
        let Api { service, root, .. } = self.api()?;
        let since = since.and_then(just_before).map(|time| format!("since={time}&"));
        let url =
            format!("{root}/issues/{}/comments?{}", self.address.number, since.unwrap_or_default());
        let size =
            |it: &Comment| it.body.to_ascii_lowercase().contains(code).then_some(it.body.len());
        self.comments.read(&self.transport, service, &url, code, size)
    }

    pub fn thread(&mut self, posted: &PostedComment) -> Result<Thread, Fault> {
        let comments = self.comments_with(&posted.code, Some(&posted.created))?;
        let Api { service, root, .. } = self.api()?;
        let url = format!("{root}/issues/comments/{}/reactions?", posted.id);
        let size = |it: &Reaction| matches!(&*it.content, "+1" | "-1").then_some(0);
        let reactions = match self.reactions.read(&self.transport, service, &url, "", size) {
            Err(fault) if fault.is_not_found() && comments.iter().all(|it| it.id != posted.id) => {
                Vec::new()
            }
            reactions => reactions?,
        };
        Ok(Thread { comments, reactions })
    }

    pub fn has_write_access(&mut self, login: &str) -> Result<bool, Fault> {
        #[derive(Deserialize)]
        struct Permission {
            permission: String,
        }
        let name = login.to_ascii_lowercase();
        match self.access.get(&name) {
            Some(&(has_access, since)) if since.elapsed() < ACCESS_LIFETIME => {
                return Ok(has_access);
            }
            _ if !is_login(login) => return Ok(false),
            _ => {}
        }
        let Api { service, root, .. } = self.api()?;
        let has_access = match service {
            Service::GitHub => {
                let login = login.replace('[', "%5B").replace(']', "%5D");
                match self.transport.get(&format!("{root}/collaborators/{login}/permission")) {
                    Ok(Permission { permission }) => {
                        matches!(&*permission, "admin" | "maintain" | "write")
                    }
                    Err(fault) if fault.is_not_found() => false,
                    Err(fault) => return Err(fault),
                }
            }
            // Gitea's own call for a permission needs an administrator.
            Service::Gitea => {
                let (url, is_meant) = (format!("{root}/assignees?"), |it: &User| {
                    it.login.eq_ignore_ascii_case(login).then_some(0)
                });
                !Pages(HashMap::new())
                    .read(&self.transport, service, &url, "", is_meant)?
                    .is_empty()
            }
        };
        self.access.insert(name, (has_access, Instant::now()));
        Ok(has_access)
    }
}

impl<T: Clone + DeserializeOwned + Send + 'static> Pages<T> {
    /// Reads a whole list, and keeps the items for which `kept_size` returns how much text they have.
    /// `selection` tells different selections from one list apart. The pages are numbered here, since
    /// a link in a response could lead the token elsewhere.
    fn read(
        &mut self,
        transport: &Transport,
        service: Service,
        url: &str,
        selection: &str,
        kept_size: impl Fn(&T) -> Option<usize>,
    ) -> Result<Vec<T>, Fault> {
        const OVERHEAD: usize = 256;
        let (mut all, mut size) = (Vec::new(), 0);
        for number in 1..=MOST_PAGES {
            let url = format!("{url}per_page={PAGE_SIZE}&page={number}");
            let key = format!("{url} {selection}");
            let etag = self.0.get(&key).and_then(|page| page.etag.as_deref());
            // Gitea has null for an empty list.
            let fetched = transport.get_if_changed::<Option<Vec<T>>>(&url, etag)?;
            if let Some(items) = fetched.content {
                let mut items = items.unwrap_or_default();
                // A full page of GitHub's stays unchanged when another comes after it.
                let has_next =
                    fetched.has_next_page || service == Service::GitHub && items.len() == PAGE_SIZE;
                items.retain(|item| kept_size(item).is_some());
                items.shrink_to_fit();
                self.0.insert(key.clone(), Page { etag: fetched.etag, items, has_next });
            }
            let page = self.0.get(&key).ok_or_else(|| transport.not_understood())?;
            size += page.items.iter().filter_map(&kept_size).map(|it| it + OVERHEAD).sum::<usize>();
            if size > MOST_KEPT {
                break;
            }
            all.extend_from_slice(&page.items);
            if !page.has_next && !fetched.has_next_page {
                return Ok(all);
            }
        }
        let message = "there are too many replies to read them all, and one may be a no".to_owned();
        Err(Fault::Request(RequestError { message, retry: Retry::Never }))
    }
}

/// Returns a time two seconds earlier, in UTC.
fn just_before(time: &str) -> Option<String> {
    let moment = super::server_time(time)?.checked_sub(Duration::from_secs(2))?;
    let is_plausible = (SystemTime::UNIX_EPOCH..SystemTime::now() + Duration::from_secs(1 << 30))
        .contains(&moment);
    is_plausible.then(|| humantime::format_rfc3339_seconds(moment).to_string())
}
