//! Says how a script can be made to resume with nobody there, if a change comes back every time.
//! Each piece of advice is given only where following it helps.

use crate::question::Question;
use crate::resume::setup::Part;
use crate::resume::{Change, Invalidation};

/// `is_from_elsewhere` says that the answer which is withheld came through `ask answer` or the like.
pub fn for_question(
    changes: &[Change],
    question: &Question,
    is_from_elsewhere: bool,
) -> Vec<String> {
    // An adopted script can be given neither steps nor keys.
    let can_be_edited = question.adopted.is_none();
    let of_output = |change: &Change| match change {
        Change::Output { .. } | Change::LastLine if can_be_edited => &[
            "if those lines differ in every attempt, do one of these:",
            "  run the command that prints them with ask step --once",
            "  leave them out with ask run --ignore-output REGEX",
            "  give the question a --key or --key-file with what it depends on",
        ][..],
        Change::Output { .. } | Change::LastLine | Change::LoopText if !can_be_edited => &[
            "if those lines differ in every attempt, leave them out with ask run --ignore-output REGEX",
        ],
        _ if !can_be_edited => &[],
        Change::LoopText | Change::LoopShifted | Change::Lapsed(Invalidation::LoopShifted) => {
            &["in a loop, put the item in the question, or in --key"]
        }
        Change::UnseenScript | Change::UnseenOutput | Change::KeyPresses => {
            &["give the question a --key or --key-file with what it depends on"]
        }
        _ => &[],
    };
    let mut advice: Vec<_> = changes.iter().flat_map(of_output).map(|&it| it.to_owned()).collect();
    advice.dedup();
    if is_from_elsewhere && !advice.is_empty() {
        advice.push(
            "answering again may not help by itself, and after any of those edits one more answer \
             is needed"
                .to_owned(),
        );
    }
    advice.extend(for_variables(changes));
    advice.extend(for_files(changes).filter(|_| can_be_edited));
    advice
}

pub fn for_step(changes: &[Change]) -> Vec<String> {
    let has = |is_meant: fn(&Change) -> bool| changes.iter().any(is_meant);
    let mut advice = for_its_command(changes);
    advice.extend(for_variables(changes));
    if has_part(changes, &[Part::GivenFile]) {
        advice.push(
            "if the script writes that file anew in every attempt, use the variable or --outdated, \
             since an answer from elsewhere holds only for what the file has now"
                .to_owned(),
        );
    }
    if let Some(for_files) = for_files(changes) {
        advice.push(for_files);
    } else if has(|it| matches!(it, Change::YesGivenAgain(_) | Change::StepRanAgain(_))) {
        advice.push(
            "if it does not depend on that, say what it does with --key or --key-file".to_owned(),
        );
    }
    advice
}

/// Returns what a person should know who is asked about a step whose command or folder is another.
pub fn for_its_command(changes: &[Change]) -> Vec<String> {
    let command = changes.iter().any(|change| matches!(change, Change::Command(_)));
    if !command && !changes.iter().any(|change| matches!(change, Change::Folder(_))) {
        return Vec::new();
    }
    vec![
        "to keep a name that holds the time, make it in a step: \
         stamp=$(ask step --once stamp -- date +%s)"
            .to_owned(),
        "for work in a temporary folder, drop --once".to_owned(),
    ]
}

fn for_variables(changes: &[Change]) -> Option<String> {
    let variables = changes.iter().filter_map(Change::setup).filter(|it| it.part.is_variable());
    let mut names: Vec<_> = variables.map(|change| change.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let flags = names.iter().map(|name| format!(" --ignore-variable {name}")).collect::<String>();
    (!names.is_empty())
        .then(|| format!("if that makes no difference, start it with ask run --resume{flags}"))
}

/// No key makes up for an edit of the script or of a loaded file.
fn for_files(changes: &[Change]) -> Option<String> {
    let helps = has_part(changes, &[Part::Commit, Part::TrackedFile, Part::GivenFile])
        && !has_part(changes, &[Part::Script, Part::LoadedFile]);
    let advice =
        "if it depends on only some files, name those with --key-file, and answer once more";
    helps.then(|| advice.to_owned())
}

fn has_part(changes: &[Change], parts: &[Part]) -> bool {
    changes.iter().filter_map(Change::setup).any(|change| parts.contains(&change.part))
}
