//! The CI recipes of the manual, each run as its service runs it.

use crate::project::docs::{blocks, page};
use crate::support::*;

/// The build fails while `build-fails` exists in `$SHARED`, and the deployment while `deploy-fails`
/// does, or if the build's output is missing. That output has all that a service may lose.
pub fn checkout() -> Sandbox {
    let sh = Sandbox::new();
    sh.write(
        "deploy.sh",
        blocks(&page("docs/ci.md"), "sh")
            .into_iter()
            .find(|(_, block)| block.contains("TARGET"))
            .unwrap()
            .1,
    );
    sh.write("make", "[ -e $SHARED/build-fails ] && exit 3; echo build $TARGET >>$SHARED/calls; cd ${2#OUT=}; echo $TARGET $$ >app; chmod +x app; mkdir -p empty .well-known; touch .env .well-known/keys");
    sh.write("deploy", "[ -e $SHARED/deploy-fails ] && exit 1; test -x $2/app && grep -q $1 $2/app && echo deploy $1 >>$SHARED/calls");
    let path = sh.done(r#"chmod +x make deploy; printf %s "$PWD:$PATH""#).stdout;
    sh.with("PATH", &String::from_utf8(path).unwrap())
}

pub fn recipes_under(name: &str, heading: &str) -> Vec<String> {
    let page = page(name);
    let section =
        page.split(&format!("\n## {heading}\n")).nth(1).unwrap().split("\n## ").next().unwrap();
    blocks(section, "yaml").into_iter().map(|(_, recipe)| recipe.to_owned()).collect()
}

fn pipelines(heading: &str) -> Vec<(Pipeline, Sandbox)> {
    pipelines_of(recipes_under("docs/ci.md", heading), checkout)
}

/// Returns each recipe with the folder that its jobs report to.
fn pipelines_of(recipes: Vec<String>, checkout: fn() -> Sandbox) -> Vec<(Pipeline, Sandbox)> {
    let start = |recipe: &String| {
        let (mut pipeline, shared) = (Pipeline::new(recipe, checkout), Sandbox::new());
        pipeline.variables.push(("SHARED".into(), shared.path("").to_str().unwrap().into()));
        if recipe.contains("\njobs:") && installed("actionlint") {
            shared.write("recipe.yml", recipe);
            shared.gives("actionlint recipe.yml", 0, "");
        }
        (pipeline, shared)
    };
    let pipelines: Vec<_> = recipes.iter().map(start).collect();
    assert!(!pipelines.is_empty());
    pipelines
}

pub const BUILDS: &str = "build eu\nbuild us\n";
pub const ALL: &str = "build eu\nbuild us\ndeploy eu\ndeploy us\n";

#[test]
fn a_retry_resumes_its_own_leg() {
    let pipelines = pipelines("Resume when a job is retried");
    let expected = [(1, "build eu\n", "build eu\ndeploy eu\n"), (2, BUILDS, ALL)];
    assert_eq!(pipelines.len(), expected.len());
    for ((pipeline, shared), (legs, builds, all)) in pipelines.into_iter().zip(expected) {
        shared.write("deploy-fails", "");
        assert_eq!(pipeline.run("deploy", 1), vec![false; legs]);
        shared.gives("rm deploy-fails; sort calls", 0, builds);
        assert_eq!(pipeline.run("deploy", 2), vec![true; legs]);
        shared.gives("sort calls", 0, all);
    }
}

#[test]
fn an_approval_deploys_what_was_built_and_hides_no_failure() {
    for (pipeline, shared) in pipelines("Approve in a second job") {
        shared.write("build-fails", "");
        assert_eq!(pipeline.run("prepare", 1), [false, false]);
        shared.done("rm build-fails");
        assert_eq!(pipeline.run("prepare", 2), [true, true]);
        shared.gives("sort calls", 0, BUILDS);
        assert_eq!(pipeline.run("approve", 2), [true, true]);
        shared.gives("sort calls", 0, ALL);
    }
}

#[test]
fn each_leg_waits_for_its_own_button() {
    for (mut pipeline, shared) in pipelines("Wait for a phone") {
        let Some(ntfy) = Ntfy::start(&shared, "") else { return };
        pipeline
            .variables
            .extend([("ASK_NTFY".into(), ntfy.url()), ("ASK_NTFY_TOKEN".into(), String::new())]);
        std::thread::scope(|scope| {
            let job = scope.spawn(|| pipeline.run("deploy", 1));
            ntfy.reply(&ntfy.button("Deploy to eu?", "Yes"));
            ntfy.reply(&ntfy.button("Deploy to us?", "No"));
            assert_eq!(job.join().unwrap(), [true, false]);
        });
        shared.gives("sort calls", 0, "build eu\nbuild us\ndeploy eu\n");
    }
}

#[test]
fn a_job_posts_ends_and_deploys_when_it_is_run_again() {
    for (mut pipeline, shared) in pipelines("Approve on the pull request") {
        let GitHub { thread, .. } = &private_repository(&mut pipeline);
        assert_eq!(pipeline.run("deploy", 1), [false, false]);
        thread.approve("Deploy to eu?");
        // He is the author of the pull request.
        thread.react("bob", &thread.question("Deploy to us?"), "+1");
        assert_eq!(pipeline.run("deploy", 2), [true, false]);
        shared.gives("sort calls", 0, "build eu\nbuild us\ndeploy eu\n");
        assert_eq!(thread.comments("Deploy to").len(), 2);
    }
}

#[test]
fn the_approval_page_leads_to_a_first_deployment() {
    let with_its_script = || {
        let sh = checkout().with("TARGET", "production");
        sh.write("deploy.sh", blocks(&page("docs/approval.md"), "sh")[0].1);
        sh
    };
    let recipes = recipes_under("docs/approval.md", "Your first approved deployment");
    for (mut pipeline, shared) in pipelines_of(recipes, with_its_script) {
        let GitHub { thread, .. } = &private_repository(&mut pipeline);
        assert_eq!(pipeline.run("deploy", 1), [false]);
        thread.approve("Deploy to production?");
        assert_eq!(pipeline.run("deploy", 2), [true]);
        shared.gives("cat calls", 0, "build production\ndeploy production\n");
    }
}

/// Its token may do only what the recipe lists.
fn private_repository(pipeline: &mut Pipeline) -> GitHub {
    let github = GitHub::start();
    github.state().permissions = Some(pipeline.permissions());
    pipeline.variables.push(("PULL_REQUEST".into(), github.thread.address.clone()));
    pipeline.variables.push(("JOB_TOKEN".into(), github.thread.tokens["bot"].clone()));
    github
}
