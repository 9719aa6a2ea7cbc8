//! Looks at file names, for Tab and for `ask file`.

use std::fs;
use std::path::Path;

use crate::environment;
use crate::error::{Context, Result};
use crate::question::path_rule::THIS_FOLDER;
use crate::question::{Choices, Chunk, Loading, PathKind, PathRule, Verdict, expand_home};
use crate::system::files;
use crate::text::quoted;

/// Returns the names that start with the last part of a typed path. A folder's name ends in `/`.
/// As in a shell, a hidden file is offered only once its dot is typed.
pub fn completions(typed: &str) -> Vec<String> {
    if typed == "~" {
        return vec!["~/".to_owned()];
    }
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let home = environment::home().map(|home| home.as_os_str().as_encoded_bytes());
    let folder = Path::new(".").join(files::path_from_bytes(&expand_home(folder.as_bytes(), home)));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry)))
        .filter(|(name, _)| {
            name.starts_with(start) && (!start.is_empty() || !name.starts_with('.'))
        })
        .map(|(name, entry)| if entry.path().is_dir() { name + "/" } else { name })
        .collect();
    names.sort();
    names
}

/// Checks that a path exists and fits the rule.
pub fn check_path(path: &[u8], rule: &PathRule) -> Verdict {
    let found =
        fs::metadata(files::path_from_bytes(path)).or_invalid(format_args!("use {}", quoted(path)));
    rule.check(path, found.map_err(|error| error.cause)?.is_dir())
}

/// Fills the choices with the entries that the rule shows. Folders come first, and end in `/`.
pub fn list_folder(folder: &[u8], rule: &PathRule, choices: &Choices) {
    match entries_of(folder, rule) {
        Ok(chunk) => choices.extend(chunk, Loading::Complete),
        Err(error) => choices.extend(Chunk::default(), Loading::Failed(error)),
    }
}

fn entries_of(folder: &[u8], rule: &PathRule) -> Result<Chunk> {
    let entries = fs::read_dir(Path::new(".").join(files::path_from_bytes(folder)));
    let mut names = Vec::new();
    for entry in entries.or_invalid(format_args!("open {}", quoted(folder)))?.flatten() {
        let is_folder = entry
            .file_type()
            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
        let mut name = entry.file_name().into_encoded_bytes();
        if rule.shows(folder, &name, is_folder) {
            name.extend(is_folder.then_some(b'/'));
            names.push((sort_key(is_folder, &name), name));
        }
    }
    let by_name = |a: &[u8], b: &[u8]| {
        a.iter()
            .map(u8::to_ascii_lowercase)
            .cmp(b.iter().map(u8::to_ascii_lowercase))
            .then(a.cmp(b))
    };
    names.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| by_name(&a.1, &b.1)));
    let mut chunk = Chunk::default();
    names.iter().for_each(|(_, name)| chunk.push_labelled(name, b"", b""));
    if rule.kind != PathKind::File {
        chunk.push_labelled(THIS_FOLDER, b"(this folder)", b"");
    }
    Ok(chunk)
}

/// Packs the kind and the start of the name into a number, which is quicker to compare.
fn sort_key(is_folder: bool, name: &[u8]) -> u128 {
    let mut key = [u8::from(!is_folder); 16];
    for (index, byte) in key[1..].iter_mut().enumerate() {
        *byte = name.get(index).map_or(0, u8::to_ascii_lowercase);
    }
    u128::from_be_bytes(key)
}
