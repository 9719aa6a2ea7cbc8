//! Completes file names for Tab.

use std::fs;
use std::path::Path;

use super::files;
use crate::environment;
use crate::question::expand_home;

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
