//! Finds the files that a script loads with `source` or `.`, from its text.

use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::is_small_file;
use super::shell_text::{Scope, UNKNOWN, uses_of};
use crate::environment;

const MOST_FILES: usize = 100;
/// Where only the end of a path is known, the search goes this deep, and looks at this many entries.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 5_000;

pub struct LoadedFile {
    /// Its path from the script's folder or from the starting folder, if it is inside one of them.
    pub name: String,
    pub path: PathBuf,
    /// This is empty if the file is not there. The script may yet make it.
    pub text: Vec<u8>,
}

/// Returns the files that the script may load, and those that they may load in turn.
pub fn find(script: &[u8], script_folder: &Path, start_folder: &Path) -> Vec<LoadedFile> {
    let script = with_joined_lines(script);
    let mut found = Vec::<LoadedFile>::new();
    let (mut text, mut source_folder) = (script.clone(), script_folder.to_owned());
    for next in 0.. {
        let scope =
            Scope { texts: vec![&text, &script], script_folder, source_folder: &source_folder };
        let scope = if next == 0 { Scope { texts: vec![&script], ..scope } } else { scope };
        for operand in uses_of(".", &text).chain(uses_of("source", &text)) {
            for path in candidates(&scope.first_word(operand), &scope, start_folder) {
                if found.len() < MOST_FILES && found.iter().all(|known| known.path != path) {
                    found.push(LoadedFile::read(path, [script_folder, start_folder]));
                }
            }
        }
        let Some(file) = found.get(next) else { break };
        text = with_joined_lines(&file.text);
        source_folder = file.path.parent().unwrap_or(script_folder).to_owned();
    }
    found
}

fn with_joined_lines(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace("\\\n", "")
}

impl LoadedFile {
    fn read(path: PathBuf, folders: [&Path; 2]) -> Self {
        let short = folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        let text = is_small_file(&path).then(|| fs::read(&path).ok()).flatten().unwrap_or_default();
        Self { name: short.unwrap_or(&path).display().to_string(), path, text }
    }
}

/// Returns the files that an expanded word may stand for.
fn candidates(word: &str, scope: &Scope, start_folder: &Path) -> Vec<PathBuf> {
    if let Some((_, after_unknown)) = word.rsplit_once(UNKNOWN) {
        let end = after_unknown.split_once('/').map(|(_, end)| end);
        return end.map(|end| search(end, scope, start_folder)).unwrap_or_default();
    } else if word.is_empty() || word.starts_with(['-', '#']) {
        return Vec::new();
    }
    // The script may have changed its folder by then.
    let moves = ["cd", "pushd"]
        .into_iter()
        .flat_map(|cd| scope.texts.iter().flat_map(move |it| uses_of(cd, it)));
    let moves: Vec<_> = moves.map(|operand| scope.first_word(operand)).collect();
    let mut folders = vec![start_folder.to_owned()];
    for folder in moves.iter().filter(|folder| !folder.contains(UNKNOWN)) {
        folders.extend([start_folder.join(folder), folders[folders.len() - 1].join(folder)]);
    }
    let mut paths: Vec<_> = folders.iter().map(|folder| without_dots(&folder.join(word))).collect();
    if !word.contains('/') {
        let on_path = environment::program_folders().map(|folder| folder.join(word));
        paths.extend(on_path.filter(|path| path.is_file()).take(1));
    }
    if Path::new(word).is_relative() && moves.iter().any(|folder| folder.contains(UNKNOWN)) {
        paths.extend(search(word, scope, start_folder));
    }
    paths
}

/// Looks above and below the script and the starting folder for files whose paths have this end.
fn search(end: &str, scope: &Scope, start_folder: &Path) -> Vec<PathBuf> {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    let end: PathBuf = Path::new(end).components().filter(is_name).collect();
    let is_worth_entering = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || ![".git", ".cache", "node_modules", "target"].contains(&&*name)
    };
    let mut roots = vec![scope.source_folder, scope.script_folder, start_folder];
    roots.dedup();
    let mut found = Vec::new();
    for root in roots.into_iter().filter(|_| end.file_name().is_some()) {
        found.extend(root.ancestors().map(|folder| folder.join(&end)).find(|path| path.is_file()));
        let entries = WalkDir::new(root).max_depth(DEEPEST).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(is_worth_entering).take(MOST_ENTRIES).flatten();
        found.extend(entries.map(DirEntry::into_path).filter(|path| path.ends_with(&end)));
    }
    found
}

/// Resolves `.` and `..` as `cd` does, since the file need not exist yet.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    plain
}
