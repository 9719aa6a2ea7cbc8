//! A mock of a GitHub Enterprise server with one pull request. It follows GitHub's published
//! description of its REST API.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use super::forge::Thread;
use super::http::{Request, respond, serve};

const REPOSITORY: &str = "/api/v3/repos/acme/infra";
const LONGEST_COMMENT: usize = 65_536;

type Fault = Box<dyn Fn(&mut TcpStream) + Send>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Open,
    Closed,
    Merged,
}

#[derive(Default)]
pub struct State {
    comments: Vec<Value>,
    reactions: HashMap<String, Vec<Value>>,
    /// The clock goes on by a second with each change.
    seconds: u64,
    pushes: u8,
    stage: Stage,
    /// What the bot's token may do, as a workflow lists it. The repository is private. With `None`, it
    /// may do anything.
    pub permissions: Option<Vec<String>>,
    /// A new comment then gets one more line, and its two times are a second apart.
    pub alters_new_comments: bool,
    pub hides_permissions: bool,
    /// These take the place of the responses to the bot's next requests.
    pub faults: VecDeque<Fault>,
    /// When each request of the bot came, and whether it has counted against the rate limit.
    pub requests: Vec<(Instant, bool)>,
}

pub struct GitHub {
    pub thread: Thread,
    state: Arc<Mutex<State>>,
}

impl GitHub {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let url = serve(move |request, stream| {
            let token = request
                .headers
                .get("authorization")
                .and_then(|it| it.strip_prefix("token token-of-"));
            let Some(user) = token else {
                return respond(stream, 401, "", r#"{"message":"Bad credentials"}"#);
            };
            let mut state = shared.lock().unwrap();
            let fault = if user == "bot" { state.faults.pop_front() } else { None };
            let is_counted = match fault {
                Some(fault) => {
                    state.requests.push((Instant::now(), true));
                    drop(state);
                    return fault(stream);
                }
                None => state.serve(user, request, stream),
            };
            if user == "bot" {
                state.requests.push((Instant::now(), is_counted));
            }
        });
        let tokens = ["bot", "ann", "bob", "eve"]
            .map(|name| (name.to_owned(), format!("token-of-{name}")))
            .into();
        let thread = Thread {
            address: format!("{url}/acme/infra/pull/12"),
            api: format!("{url}{REPOSITORY}"),
            number: 12,
            tokens,
        };
        Self { thread, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn head(&self) -> String {
        self.state().commit('a')
    }

    pub fn merge_commit(&self) -> String {
        self.state().commit('b')
    }

    pub fn push(&self) {
        let mut state = self.state();
        (state.pushes, state.seconds) = (state.pushes + 1, state.seconds + 1);
    }

    pub fn set_stage(&self, stage: Stage) {
        self.state().stage = stage;
    }

    pub fn fail_once(&self, fault: impl Fn(&mut TcpStream) + Send + 'static) {
        self.state().faults.push_back(Box::new(fault));
    }
}

impl State {
    fn commit(&self, kind: char) -> String {
        format!("{kind}{:x}", self.pushes).repeat(20)
    }

    /// Follows the permissions that GitHub lists for each endpoint.
    fn is_permitted(&self, method: &str, path: &[&str]) -> bool {
        let scopes: &[&str] = match path {
            ["issues", _] | ["issues", "comments", _, "reactions"] => &["issues"],
            ["issues", ..] => &["issues", "pull-requests"],
            ["pulls", _] => &["pull-requests", "contents"],
            // Every token may read a repository's metadata.
            _ => return true,
        };
        let levels: &[&str] = if method == "GET" { &["read", "write"] } else { &["write"] };
        let suffices = |permission: &String| {
            permission
                .split_once(": ")
                .is_some_and(|(scope, level)| scopes.contains(&scope) && levels.contains(&level))
        };
        self.permissions.as_ref().is_none_or(|all| all.iter().any(suffices))
    }

    /// Says whether the request counts against the rate limit.
    fn serve(&mut self, user: &str, request: &Request, stream: &mut TcpStream) -> bool {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let parameter =
            |name: &str| query.split('&').find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        let path: Vec<_> =
            path.strip_prefix(REPOSITORY).unwrap_or_default().split('/').skip(1).collect();
        let mut content = match self.route(user, request, &path) {
            Ok(content) => content,
            Err(status) => {
                respond(stream, status, "", r#"{"message":"Refused"}"#);
                return true;
            }
        };
        let mut headers = String::new();
        if let Value::Array(items) = &mut content {
            items.retain(|item| item["updated_at"].as_str() >= parameter("since"));
            let number = |name, usual| parameter(name).map_or(usual, |it| it.parse().unwrap());
            let (page, size): (usize, usize) = (number("page", 1), number("per_page", 30));
            // Only the people of a test may have longer pages.
            let size = if user == "bot" { size.min(100) } else { size };
            if items.len() > page * size {
                headers += "Link: <http://127.0.0.1:1/next>; rel=\"next\"\r\n";
            }
            *items = items.iter().skip((page - 1) * size).take(size).cloned().collect();
        }
        let (body, mut hasher) = (content.to_string(), DefaultHasher::new());
        body.hash(&mut hasher);
        let etag = format!("W/\"{}\"", hasher.finish());
        let is_changed = request.headers.get("if-none-match") != Some(&etag);
        match is_changed {
            true => respond(
                stream,
                if request.method == "POST" { 201 } else { 200 },
                &format!("{headers}ETag: {etag}\r\n"),
                &body,
            ),
            false => respond(stream, 304, "", ""),
        }
        is_changed
    }

    fn route(&mut self, user: &str, request: &Request, path: &[&str]) -> Result<Value, u16> {
        let sent: Value = serde_json::from_str(&request.body).unwrap_or_default();
        if sent["body"].as_str().is_some_and(|text| text.chars().count() > LONGEST_COMMENT) {
            return Err(422);
        } else if user == "bot" && !self.is_permitted(&request.method, path) {
            return Err(403);
        }
        self.seconds += u64::from(request.method != "GET");
        let time = |seconds| {
            let moment = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000 + seconds);
            humantime::format_rfc3339_seconds(moment).to_string()
        };
        let (now, user) = (time(self.seconds), json!({ "login": user }));
        let state = if self.stage == Stage::Open { "open" } else { "closed" };
        match (&*request.method, path) {
            ("GET", ["issues", "12"]) => {
                Ok(json!({"number": 12, "state": state, "updated_at": now, "pull_request": {}}))
            }
            ("GET", ["pulls", "12"]) => Ok(json!({
                "state": state,
                "merged": self.stage == Stage::Merged,
                "merge_commit_sha": self.commit('b'),
                "head": {"sha": self.commit('a')},
                "base": {"ref": "main"},
            })),
            ("GET", ["issues", "12", "comments"]) => Ok(json!(self.comments)),
            ("POST", ["issues", "12", "comments"]) => {
                let id = self.comments.len();
                self.comments.push(json!({"id": id, "user": user, "body": sent["body"], "created_at": now, "updated_at": now}));
                if self.alters_new_comments {
                    self.comments[id]["body"] =
                        json!(format!("{}\n\n---", sent["body"].as_str().unwrap()));
                    self.comments[id]["updated_at"] = json!(time(self.seconds + 1));
                }
                Ok(self.comments[id].clone())
            }
            (method, ["issues", "comments", id]) => {
                let comment = self.comments.get_mut(id.parse::<usize>().unwrap()).ok_or(404_u16)?;
                if method == "PATCH" {
                    (comment["body"], comment["updated_at"]) = (sent["body"].clone(), json!(now));
                }
                Ok(comment.clone())
            }
            (method, ["issues", "comments", id, "reactions"]) => {
                let reactions = self.reactions.entry((*id).to_owned()).or_default();
                reactions.extend(
                    (method == "POST").then(|| json!({"user": user, "content": sent["content"]})),
                );
                Ok(json!(reactions))
            }
            ("GET", ["collaborators", _, "permission"]) if self.hides_permissions => Err(403),
            ("GET", ["collaborators", "nobody", "permission"]) => Err(404),
            ("GET", ["collaborators", login, "permission"]) => {
                Ok(json!({"permission": if *login == "eve" { "read" } else { "write" }}))
            }
            _ => Err(404),
        }
    }
}
