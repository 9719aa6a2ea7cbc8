//! File names for Tab.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::question::expand_home;

/// The names that the typed path's last part could be the start of. As in a shell, hidden files
/// need their dot typed.
pub fn file_names(typed: &str) -> Vec<String> {
    if typed == "~" {
        return vec!["~/".to_owned()];
    }
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let folder = Path::new(".").join(OsStr::from_bytes(&expand_home(folder.as_bytes())));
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
