//! Runs a CI recipe as GitHub Actions or GitLab would. Every job gets a fresh checkout, with only
//! what the recipe's caches and artifacts carry over, and the legs of a matrix run side by side.

use std::sync::Mutex;

use yaml_rust2::{Yaml, YamlLoader};

use super::Sandbox;

type Variables = Vec<(String, String)>;

pub struct Pipeline {
    recipe: Yaml,
    checkout: fn() -> Sandbox,
    /// Variables for every job, which are also the repository's secrets. `PULL_REQUEST` and
    /// `JOB_TOKEN` are what GitHub tells a job about itself.
    pub variables: Variables,
    /// The caches and artifacts, oldest first, each with its key.
    stored: Mutex<Vec<(String, Sandbox)>>,
}

/// What is left of a folder that a service has stored.
enum Keeps {
    Everything,
    /// The content of each file, but no mode, link or empty folder.
    Files,
    /// The same, without the files and folders whose names begin with a dot.
    VisibleFiles,
}

struct Leg<'a> {
    pipeline: &'a Pipeline,
    name: &'a str,
    job: &'a Yaml,
    target: &'a str,
    attempt: u32,
}

fn texts(yaml: &Yaml) -> Vec<&str> {
    yaml.as_vec().map_or_else(
        || yaml.as_str().into_iter().collect(),
        |items| items.iter().filter_map(Yaml::as_str).collect(),
    )
}

fn pairs(yaml: &Yaml) -> impl Iterator<Item = (&str, &str)> {
    yaml.as_hash()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str().unwrap(), value.as_str().unwrap()))
}

impl Pipeline {
    pub fn new(recipe: &str, checkout: fn() -> Sandbox) -> Self {
        let recipe = YamlLoader::load_from_str(recipe).unwrap().remove(0);
        Self { recipe, checkout, variables: Vec::new(), stored: Mutex::default() }
    }

    fn is_github(&self) -> bool {
        !self.recipe["jobs"].is_badvalue()
    }

    pub fn permissions(&self) -> Vec<String> {
        pairs(&self.recipe["permissions"])
            .map(|(scope, level)| format!("{scope}: {level}"))
            .collect()
    }

    /// Runs all legs of a job at once, and says which have succeeded.
    pub fn run(&self, name: &str, attempt: u32) -> Vec<bool> {
        let (job, targets) = match self.is_github() {
            true => (
                &self.recipe["jobs"][name],
                &self.recipe["jobs"][name]["strategy"]["matrix"]["target"],
            ),
            false => (&self.recipe[name], &self.recipe[name]["parallel"]["matrix"][0]["TARGET"]),
        };
        let only_target = job["env"]["TARGET"].as_str().unwrap_or_default();
        let targets = if targets.is_badvalue() { vec![only_target] } else { texts(targets) };
        std::thread::scope(|scope| {
            let start = |target| {
                scope.spawn(move || Leg { pipeline: self, name, job, target, attempt }.run())
            };
            let legs: Vec<_> = targets.into_iter().map(start).collect();
            legs.into_iter().map(|leg| leg.join().unwrap()).collect()
        })
    }

    fn store(&self, key: String, from: &Sandbox, paths: &[&str], keeps: Keeps) {
        let copy = Sandbox::new();
        let (paths, install) = (paths.join(" "), r"-type f -exec install -D -m 644 {} $TO/{} \;");
        let script = match keeps {
            Keeps::Everything => format!("cp -a --parents {paths} $TO"),
            Keeps::Files => format!("find -L {paths} {install}"),
            Keeps::VisibleFiles => format!("find -L {paths} -name '.*' -prune -o {install}"),
        };
        from.with("TO", copy.path("").to_str().unwrap()).done(&script);
        self.stored.lock().unwrap().push((key, copy));
    }

    /// Restores all whose key starts like this, the newest last.
    fn restore(&self, start: &str, into: &Sandbox) {
        for (_, copy) in
            self.stored.lock().unwrap().iter().filter(|(key, _)| key.starts_with(start))
        {
            into.with("FROM", copy.path("").to_str().unwrap()).gives("cp -R $FROM/. .", 0, "");
        }
    }
}

impl Leg<'_> {
    fn run(&self) -> bool {
        let common = self
            .pipeline
            .variables
            .iter()
            .fold((self.pipeline.checkout)(), |sh, (name, value)| sh.with(name, value));
        let sh = common.with("CI", "true");
        if self.pipeline.is_github() { self.run_on_github(sh) } else { self.run_on_gitlab(sh) }
    }

    fn expand(&self, text: &str) -> String {
        let (attempt, slug) = (self.attempt.to_string(), format!("{}-{}", self.name, self.target));
        let mut known = vec![
            ("${{ github.run_id }}".to_owned(), "7"),
            ("${{ github.run_attempt }}".to_owned(), &attempt),
            ("${{ github.job }}".to_owned(), self.name),
            ("${{ env.TARGET }}".to_owned(), self.target),
            ("${{ matrix.target }}".to_owned(), self.target),
            ("${{ github.event.pull_request.user.login }}".to_owned(), "bob"),
            ("$CI_PIPELINE_ID".to_owned(), "7"),
            ("$CI_JOB_NAME_SLUG".to_owned(), &slug),
            ("$TARGET".to_owned(), self.target),
        ];
        known.extend(
            self.pipeline
                .variables
                .iter()
                .map(|(name, value)| (format!("${{{{ secrets.{name} }}}}"), &value[..])),
        );
        for (variable, value) in &self.pipeline.variables {
            match &**variable {
                "PULL_REQUEST" => {
                    known.push(("${{ github.event.pull_request.html_url }}".to_owned(), value))
                }
                "JOB_TOKEN" => known.push(("${{ github.token }}".to_owned(), value)),
                _ => {}
            }
        }
        known.into_iter().fold(text.to_owned(), |text, (name, value)| text.replace(&name, value))
    }

    fn with_variables(&self, sh: Sandbox, variables: &Yaml) -> Sandbox {
        pairs(variables).fold(sh, |sh, (name, value)| sh.with(name, &self.expand(value)))
    }

    fn succeeds(&self, sh: &Sandbox, script: &str) -> bool {
        let done = sh.done(&format!("set -e\n{}", self.expand(script)));
        println!("{} {}: {script}\n{}", self.name, self.target, done.stderr);
        done.code == 0
    }

    fn run_on_github(&self, sh: Sandbox) -> bool {
        let sh = self.with_variables(
            self.with_variables(sh, &self.pipeline.recipe["env"]),
            &self.job["env"],
        );
        let mut is_green = true;
        for step in self.job["steps"].as_vec().unwrap() {
            let with = |name: &str| self.expand(step["with"][name].as_str().unwrap());
            let store = |key, keeps| {
                self.pipeline.store(key, &sh, &with("path").lines().collect::<Vec<_>>(), keeps)
            };
            match step["uses"].as_str().map(|action| action.split('@').next().unwrap()) {
                _ if !is_green && step["if"].as_str() != Some("always()") => {}
                None if step["name"].as_str() == Some("Install ask") => {}
                None => {
                    is_green &= self.succeeds(
                        &self.with_variables(sh.clone(), &step["env"]),
                        step["run"].as_str().unwrap(),
                    )
                }
                Some("actions/checkout") => {}
                Some("actions/cache/restore") => self.pipeline.restore(&with("restore-keys"), &sh),
                Some("actions/cache/save") => store(with("key"), Keeps::Everything),
                Some("actions/download-artifact") => self.pipeline.restore(&with("name"), &sh),
                Some("actions/upload-artifact") => {
                    match step["with"]["include-hidden-files"].as_bool() {
                        Some(true) => store(with("name"), Keeps::Files),
                        _ => store(with("name"), Keeps::VisibleFiles),
                    }
                }
                Some(other) => panic!("{other} is not simulated"),
            }
        }
        is_green
    }

    fn run_on_gitlab(&self, sh: Sandbox) -> bool {
        let sh = self.with_variables(sh.with("TARGET", self.target), &self.job["variables"]);
        let cache = self.job["cache"]["key"].as_str().map(|key| self.expand(key));
        cache.iter().for_each(|key| self.pipeline.restore(key, &sh));
        // A job gets the artifacts of all legs of those that it needs.
        texts(&self.job["needs"])
            .iter()
            .for_each(|job| self.pipeline.restore(&format!("artifacts of {job}"), &sh));
        let is_green = self.succeeds(&sh, &texts(&self.job["script"]).join("\n"));
        for (section, key) in
            [("cache", cache), ("artifacts", Some(format!("artifacts of {}", self.name)))]
        {
            let paths: Vec<_> = texts(&self.job[section]["paths"])
                .into_iter()
                .map(|path| self.expand(path))
                .collect();
            if let Some(key) = key.filter(|_| {
                !paths.is_empty()
                    && (is_green || self.job[section]["when"].as_str() == Some("always"))
            }) {
                self.pipeline.store(
                    key,
                    &sh,
                    &paths.iter().map(String::as_str).collect::<Vec<_>>(),
                    Keeps::Everything,
                );
            }
        }
        is_green
    }
}
