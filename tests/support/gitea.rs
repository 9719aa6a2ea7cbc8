//! A real Gitea server on the loopback address.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use serde_json::{Value, json};

use super::forge::{Thread, call};
use super::{Sandbox, free_port, installed, until};

const NOBODY: u32 = 65534;

pub struct Gitea {
    server: Child,
    url: String,
    tokens: HashMap<String, String>,
    folder: Sandbox,
}

/// Gitea refuses to run as root.
fn gitea(folder: &Sandbox, arguments: &str) -> Command {
    let mut command = folder.command(folder.path("gitea").to_str().unwrap());
    command.args(["--config", "app.ini", "--work-path"]).arg(folder.path(""));
    command.args(arguments.split(' ')).env("HOME", folder.path("")).env("USER", "nobody");
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

impl Gitea {
    /// Starts a server with the repository `owner/app`, unless none is installed.
    pub fn start() -> Option<Self> {
        let port = installed("gitea").then(free_port)?;
        let (folder, url) = (Sandbox::new(), format!("http://127.0.0.1:{port}"));
        folder.write(
            "app.ini",
            format!(
                "[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT={port}\nROOT_URL={url}\nDISABLE_SSH=true\nOFFLINE_MODE=true\n\
                 [database]\nDB_TYPE=sqlite3\n[security]\nINSTALL_LOCK=true\n[cron.update_checker]\nENABLED=false\n"
            ),
        );
        folder.gives(r#"cp "$(command -v gitea)" .; chmod 755 ~; chmod 777 . app.ini"#, 0, "");
        assert!(gitea(&folder, "migrate").output().unwrap().status.success());
        let create = |name: &str| {
            let flags = "--random-password --must-change-password=false --access-token";
            let arguments =
                format!("admin user create --username {name} --email {name}@example.org {flags}");
            let said =
                String::from_utf8(gitea(&folder, &arguments).output().unwrap().stdout).unwrap();
            (
                name.to_owned(),
                said.split_whitespace().find(|word| word.len() == 40).unwrap().to_owned(),
            )
        };
        let tokens = ["owner", "bot", "ann", "bob", "eve"].map(create).into();
        let log = File::create(folder.path("gitea.log")).unwrap();
        let server =
            gitea(&folder, "web").stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        let mut this = Self { server, url, tokens, folder };
        until("Gitea started", || {
            let has_ended = this.server.try_wait().unwrap().is_some();
            assert!(!has_ended, "Gitea has ended:\n{}", this.folder.read("gitea.log"));
            this.call("GET", "version", &Value::Null).is_ok()
        });
        this.call("POST", "user/repos", &json!({"name": "app", "auto_init": true})).unwrap();
        for name in ["bot", "ann", "bob"] {
            let path = format!("repos/owner/app/collaborators/{name}");
            this.call("PUT", &path, &json!({"permission": "write"})).unwrap();
        }
        Some(this)
    }

    fn call(&self, method: &str, path: &str, body: &Value) -> Result<Value, ureq::Error> {
        call(&self.tokens["owner"], method, &format!("{}/api/v1/{path}", self.url), body)
    }

    fn open(&self, owner: &str, section: &str, body: &Value) -> Thread {
        let opened = self.call("POST", &format!("repos/{owner}/app/{section}"), body).unwrap();
        Thread {
            address: opened["html_url"].as_str().unwrap().to_owned(),
            api: format!("{}/api/v1/repos/{owner}/app", self.url),
            number: opened["number"].as_u64().unwrap(),
            tokens: self.tokens.clone(),
        }
    }

    pub fn issue(&self) -> Thread {
        self.open("owner", "issues", &json!({"title": "Release"}))
    }

    /// Makes an organisation with a private repository, and opens an issue there. Each team has an
    /// access, and members with spaces between them.
    pub fn organisation(&self, name: &str, teams: &[(&str, &str)]) -> Thread {
        self.call("POST", "orgs", &json!({ "username": name })).unwrap();
        self.call("POST", &format!("orgs/{name}/repos"), &json!({"name": "app", "private": true}))
            .unwrap();
        for (number, (access, members)) in teams.iter().enumerate() {
            let team = json!({
                "name": format!("team{number}"),
                "permission": access,
                "units_map": {"repo.code": access, "repo.issues": "write", "repo.pulls": access},
                "includes_all_repositories": true,
            });
            let id = self.call("POST", &format!("orgs/{name}/teams"), &team).unwrap()["id"].clone();
            for member in members.split(' ') {
                self.call("PUT", &format!("teams/{id}/members/{member}"), &Value::Null).unwrap();
            }
        }
        self.open(name, "issues", &json!({"title": "Release"}))
    }

    pub fn merge(&self, pull_request: &Thread) {
        let path = format!("repos/owner/app/pulls/{}/merge", pull_request.number);
        // Gitea refuses until it has checked for conflicts.
        until("it is merged", || self.call("POST", &path, &json!({"Do": "merge"})).is_ok());
    }

    /// Opens a pull request for the branch `work`.
    pub fn pull_request(&self) -> Thread {
        self.call("POST", "repos/owner/app/branches", &json!({"new_branch_name": "work"})).unwrap();
        self.commit("first");
        self.open("owner", "pulls", &json!({"title": "Release", "base": "main", "head": "work"}))
    }

    /// Adds a file to the branch `work`, and returns the new commit.
    pub fn commit(&self, file: &str) -> Value {
        let (path, body) = (
            format!("repos/owner/app/contents/{file}"),
            json!({"branch": "work", "content": "eA=="}),
        );
        self.call("POST", &path, &body).unwrap()["commit"]["sha"].clone()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
