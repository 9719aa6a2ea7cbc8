//! The rules for the source tree that `docs/architecture.md` states.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::project::docs::files_in;
use crate::support::ROOT;

/// Modules that may not import each other although their order would allow it.
const KEPT_APART: [(&str, &str); 6] = [
    ("prompt", "journal"),
    ("journal", "terminal"),
    ("process", "question"),
    ("process", "widgets"),
    ("system", "question"),
    ("system", "widgets"),
];
const PLATFORM_MODULES: [&str; 4] = ["terminal", "question_io", "process", "system"];
const FIRST_PURE_MODULE: &str = "widgets";

/// Returns the modules in the order of `lib.rs`, each with its code, less comments and unit tests.
fn modules() -> Vec<(String, String)> {
    let source = Path::new(ROOT).join("src");
    let whole_code = |name: &str| {
        let path = source.join(name);
        let files = if path.is_dir() { files_in(&path) } else { vec![path.with_extension("rs")] };
        let texts = files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
        texts.map(|file| code_of(file)).collect::<String>()
    };
    let library = fs::read_to_string(source.join("lib.rs")).unwrap();
    let names = library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    names.map(|name| (name.to_owned(), whole_code(name))).collect()
}

/// Returns the modules that follow `crate::`, also those in a list such as `crate::{a::B, c}`.
fn imported_modules(code: &str) -> Vec<String> {
    let first_word = |text: &str| {
        text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    };
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        for (index, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (c, depth) {
                (_, 0) => break,
                ('{' | ',', 1) => found.push(first_word(&path[index + 1..])),
                _ => {}
            }
        }
        found.extend((!path.starts_with('{')).then(|| first_word(path)));
    }
    found
}

#[test]
fn imports_are_found_inside_lists() {
    let code = "use crate::{cli, text::{self, units}, steps::Step}; crate::error::Exit { a, b }";
    assert_eq!(imported_modules(code), ["cli", "text", "steps", "error"]);
}

#[test]
fn modules_import_only_downward() {
    let modules = modules();
    for (index, (name, code)) in modules.iter().enumerate() {
        for imported in imported_modules(code) {
            let is_above = modules[..index].iter().any(|(above, _)| *above == imported);
            let is_kept_apart = KEPT_APART.contains(&(name, &imported));
            assert!(!is_above && !is_kept_apart, "{name} imports {imported}");
        }
    }
}

#[test]
fn the_platform_and_the_environment_are_used_only_in_their_modules() {
    let mut is_pure = false;
    for (name, code) in modules() {
        is_pure |= name == FIRST_PURE_MODULE;
        let mut barred = Vec::new();
        if !PLATFORM_MODULES.contains(&&*name) {
            barred.extend(["rustix", "libc::", "std::os::"]);
        }
        if name != "environment" {
            barred.push("env::var");
        }
        if is_pure {
            barred.extend(["thread::", "std::fs", "std::process", "std::net"]);
        }
        for word in barred {
            assert!(!code.contains(word), "{name} uses {word}");
        }
    }
}

/// Returns a file's code, less comments and unit tests.
fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

/// Returns the names that a folder's `mod.rs` passes on, each with the file or folder that has it.
fn re_exports(folder: &Path) -> HashMap<String, String> {
    let code = code_of(&folder.join("mod.rs")).replace("self::", "");
    let mut origins = HashMap::new();
    for statement in code.split(';').filter_map(|it| it.split_once("use ")).map(|it| it.1) {
        let mut words = statement.split(|c: char| !c.is_alphanumeric() && c != '_');
        let origin = words.next().unwrap();
        origins.extend(words.map(|name| (name.to_owned(), origin.to_owned())));
    }
    origins
}

/// Returns, for each file or folder in a folder, the others there that it imports: by their names,
/// or by a name that `mod.rs` passes on.
fn sibling_imports(folder: &Path) -> Vec<(String, Vec<String>)> {
    let source = Path::new(ROOT).join("src");
    let absolute = folder.strip_prefix(source).unwrap().to_str().unwrap().replace('/', "::");
    let origins = re_exports(folder);
    let imports_of = |file: &Path| {
        let depth = file.strip_prefix(folder).unwrap().iter().count()
            - usize::from(file.ends_with("mod.rs"));
        let code = code_of(file)
            .replace(&format!("crate::{absolute}::"), "FOLDER::")
            .replace(&"super::".repeat(depth), "FOLDER::")
            .replace("crate::", "")
            .replace("FOLDER::", "crate::");
        let names = imported_modules(&code).into_iter();
        names.map(|name| origins.get(&name).cloned().unwrap_or(name)).collect::<Vec<_>>()
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let describe = |path: PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let files = if path.is_dir() { files_in(&path) } else { vec![path] };
        let code = files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
        let code = code.filter(|file| !file.ends_with("tests.rs"));
        let imports = code.flat_map(|file| imports_of(file)).filter(|it| *it != name).collect();
        (name, imports)
    };
    paths.filter(|path| !path.ends_with("mod.rs")).map(describe).collect()
}

/// Returns the imports that lie on a circle, or between two.
fn circles(mut left: Vec<(String, Vec<String>)>) -> Vec<(String, Vec<String>)> {
    loop {
        let names: Vec<_> = left.iter().map(|(name, _)| name.clone()).collect();
        left.iter_mut().for_each(|(_, imports)| imports.retain(|it| names.contains(it)));
        let imported: Vec<_> = left.iter().flat_map(|(_, imports)| imports.clone()).collect();
        left.retain(|(name, imports)| !imports.is_empty() && imported.contains(name));
        if left.len() == names.len() {
            return left;
        }
    }
}

#[test]
fn an_import_through_mod_rs_is_seen() {
    let imports = sibling_imports(&Path::new(ROOT).join("src/journal"));
    let (_, of_outstanding) = imports.iter().find(|(name, _)| name == "outstanding").unwrap();
    assert!(of_outstanding.contains(&"history".to_owned()), "{of_outstanding:?}");
}

#[test]
fn the_files_of_a_folder_import_in_no_circle() {
    let files = files_in(&Path::new(ROOT).join("src"));
    let folders = files.iter().filter(|it| it.ends_with("mod.rs")).map(|it| it.parent().unwrap());
    let found = folders.map(|folder| (folder, circles(sibling_imports(folder))));
    let found: Vec<_> = found.filter(|(_, circles)| !circles.is_empty()).collect();
    assert!(found.is_empty(), "{found:?}");
}
