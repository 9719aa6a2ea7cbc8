//! The calls that `ask` makes, which GitHub and Gitea have in common.

use std::collections::HashMap;
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;
use serde::de::IgnoredAny;
use ureq::http::Method;

use super::address::{Address, Service};
use super::marks::{self, Place, Subject, SubjectMark};
use super::pages::Pages;
use super::replies::COMMAND;
use super::state::{Commits, Revision, Stage, State};
use super::thread::{Comment, Reaction, Thread};
use super::transport::{Fault, Transport};
use super::{Access, comment, job};
use crate::environment;
use crate::error::{Error, Result};
use crate::journal::record::PostedComment;
use crate::remote::http::{self, Retry};
use crate::system::wait_limits::WaitLimits;

/// A pull request changes too often for its ETag to help, so it is read when its issue has changed, and
/// after this time.
const STATE_LIFETIME: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
struct Issue {
    number: u64,
    state: String,
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct PullRequest {
    state: String,
    #[serde(default)]
    merged: bool,
    merge_commit_sha: Option<String>,
    head: Head,
    base: Option<Base>,
}

#[derive(Deserialize)]
struct Head {
    sha: String,
}

#[derive(Deserialize)]
struct Base {
    r#ref: String,
}

struct KnownState {
    state: State,
    issue_etag: Option<String>,
    time: Instant,
}

#[derive(Clone)]
pub(super) struct Api {
    pub service: Service,
    /// The URLs of the whole API, and of the repository in it.
    pub server: String,
    pub root: String,
    is_pull_request: bool,
}

pub struct Forge {
    pub address: Address,
    pub job_commit: Option<String>,
    pub(super) transport: Transport,
    api: Option<Api>,
    state: Option<KnownState>,
    comments: Pages<Comment>,
    reactions: Pages<Reaction>,
    pub(super) access: HashMap<String, (Access, Instant)>,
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
            job_commit: job::commit(&address)?,
            address,
            api: None,
            state: None,
            comments: Pages::new(),
            reactions: Pages::new(),
            access: HashMap::new(),
        }))
    }

    /// Sets what ends a request early, and returns what did so before.
    pub fn set_limits(&mut self, wait_limits: WaitLimits) -> WaitLimits {
        std::mem::replace(&mut self.transport.wait_limits, wait_limits)
    }

    /// Finds out which service the server is, by asking each for the issue.
    pub(super) fn api(&mut self) -> Result<Api, Fault> {
        if let Some(api) = &self.api {
            return Ok(api.clone());
        }
        let mut refusal: Option<Fault> = None;
        for (service, server) in self.address.apis() {
            let root = format!("{server}/repos/{}", self.address.repository);
            match self.transport.get::<Issue>(&format!("{root}/issues/{}", self.address.number)) {
                Ok(Issue { number, pull_request, .. }) if number == self.address.number => {
                    let is_pull_request = pull_request.is_some() || self.address.is_pull_request();
                    return Ok(self
                        .api
                        .insert(Api { service, server, root, is_pull_request })
                        .clone());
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

    pub fn is_pull_request(&mut self) -> Result<bool, Fault> {
        Ok(self.api()?.is_pull_request)
    }

    /// Unless it `must_be_fresh`, a new commit may go unnoticed for a while.
    pub fn state(&mut self, must_be_fresh: bool) -> Result<State, Fault> {
        let (Api { root, is_pull_request, .. }, number) = (self.api()?, self.address.number);
        let known =
            self.state.take().filter(|it| !must_be_fresh && it.time.elapsed() < STATE_LIFETIME);
        let etag = known.as_ref().and_then(|known| known.issue_etag.as_deref());
        let issue =
            self.transport.get_if_changed::<Issue>(&format!("{root}/issues/{number}"), etag)?;
        let stage = |state: &str| if state == "open" { Stage::Open } else { Stage::Closed };
        let state = match (issue.content, known) {
            (None, Some(known)) => return Ok(self.state.insert(known).state.clone()),
            (Some(issue), _) if !is_pull_request => {
                State { stage: stage(&issue.state), commits: None }
            }
            _ => {
                let PullRequest { state, merged, merge_commit_sha: merge, head, base } =
                    self.transport.get(&format!("{root}/pulls/{number}"))?;
                if !job::is_commit(&head.sha) {
                    return Err(self.transport.not_understood());
                }
                let base = base.map(|base| base.r#ref).unwrap_or_default();
                State {
                    stage: if merged { Stage::Merged } else { stage(&state) },
                    commits: Some(Commits { head: head.sha, merge, base }),
                }
            }
        };
        let known = KnownState { state, issue_etag: issue.etag, time: Instant::now() };
        Ok(self.state.insert(known).state.clone())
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

    /// Returns the comments whose text is wanted. `selection` names that choice, and `since` is a time
    /// of the server's.
    fn comments_where(
        &mut self,
        selection: &str,
        since: Option<&str>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Comment>, Fault> {
        let Api { service, root, .. } = self.api()?;
        let since = since.and_then(just_before).map(|time| format!("since={time}&"));
        let url =
            format!("{root}/issues/{}/comments?{}", self.address.number, since.unwrap_or_default());
        let size = |it: &Comment| is_wanted(&it.body).then_some(it.body.len());
        self.comments.read(&self.transport, service, &url, selection, size)
    }

    pub fn comments_with(&mut self, code: &str) -> Result<Vec<Comment>, Fault> {
        self.comments_where(code, None, |body| body.contains(code))
    }

    /// Returns the codes of the questions that are open or have been answered.
    pub fn codes(&mut self) -> Result<Vec<String>, Fault> {
        let questions =
            self.comments_where("codes", None, |body| marks::code_in(body).is_some())?;
        Ok(questions.iter().filter_map(|it| marks::code_in(&it.body)).map(str::to_owned).collect())
    }

    /// Returns the comments that have asked this for a commit, whether or not they still do.
    pub fn comments_for(
        &mut self,
        subject: &Subject,
        commit: &str,
    ) -> Result<Vec<PostedComment>, Fault> {
        let found =
            self.comments_on(subject, &subject.mark(commit, ""), |found, _| found == commit)?;
        let places: Vec<_> = found.iter().map(|(place, _)| *place).collect();
        let same =
            found.into_iter().filter(|(place, _)| subject.place.is_asked_by(*place, &places));
        Ok(same.map(|(_, comment)| comment).collect())
    }

    /// Returns the comments that still ask this for a commit which can no longer get a yes.
    pub fn open_for_old_commits(&mut self, subject: &Subject) -> Result<Vec<PostedComment>, Fault> {
        let state = self.state(false)?;
        let open =
            self.comments_on(subject, &subject.mark("any", ""), |_, body| comment::is_open(body))?;
        let is_old = |it: &PostedComment| state.revision_for(it.head.as_deref()).is_err();
        Ok(open.into_iter().map(|(_, comment)| comment).filter(is_old).collect())
    }

    /// `is_wanted` gets the commit and the text of each.
    fn comments_on(
        &mut self,
        subject: &Subject,
        selection: &str,
        is_wanted: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<(Place, PostedComment)>, Fault> {
        let is_wanted =
            |body: &str| subject.find_in(body).is_some_and(|it| is_wanted(it.commit, body));
        let describe = |comment: &Comment, address| {
            let SubjectMark { commit, code, place } = subject.find_in(&comment.body)?;
            Some((place, comment.as_posted(address, code, Revision(Some(commit.to_owned())))))
        };
        let found = self.comments_where(selection, None, is_wanted)?;
        Ok(found.iter().filter_map(|comment| describe(comment, &self.address)).collect())
    }

    pub fn thread(&mut self, posted: &PostedComment) -> Result<Thread, Fault> {
        // The long comments of other questions are left out.
        let is_wanted = |body: &str| {
            let text = body.to_ascii_lowercase();
            text.contains(&posted.code)
                || if marks::are_in(body) {
                    body.starts_with(marks::START)
                } else {
                    text.contains(COMMAND)
                }
        };
        let comments = self.comments_where(&posted.code, Some(&posted.created), is_wanted)?;
        let Api { service, root, .. } = self.api()?;
        let url = format!("{root}/issues/comments/{}/reactions?", posted.id);
        let size = |it: &Reaction| matches!(&*it.content, "+1" | "-1").then_some(0);
        let reactions = match self.reactions.read(&self.transport, service, &url, "", size) {
            Err(fault) if fault.is_not_found() && comments.iter().all(|it| it.id != posted.id) => {
                Vec::new()
            }
            reactions => reactions?,
        };
        Ok(Thread { service, comments, reactions })
    }
}

/// Returns a time two seconds earlier, in UTC.
fn just_before(time: &str) -> Option<String> {
    let moment = super::server_time(time)?.checked_sub(Duration::from_secs(2))?;
    let is_plausible = (SystemTime::UNIX_EPOCH..SystemTime::now() + Duration::from_secs(1 << 30))
        .contains(&moment);
    is_plausible.then(|| humantime::format_rfc3339_seconds(moment).to_string())
}
