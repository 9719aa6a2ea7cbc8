//! The rules for the source tree that `docs/architecture.md` states.

use std::fs;
use std::path::Path;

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
const PLATFORM_MODULES: [&str; 4] = ["terminal", "helpers", "process", "system"];
const FIRST_PURE_MODULE: &str = "widgets";

/// Returns the modules in the order of `lib.rs`, each with its code, less comments and unit tests.
fn modules() -> Vec<(String, String)> {
    let source = Path::new(ROOT).join("src");
    let code_of = |name: &str| {
        let path = source.join(name);
        let files = if path.is_dir() { files_in(&path) } else { vec![path.with_extension("rs")] };
        let texts = files.iter().filter(|file| file.extension().is_some_and(|it| it == "rs"));
        let code = texts.map(|file| {
            let text = fs::read_to_string(file).unwrap();
            let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
        });
        code.collect::<String>()
    };
    let library = fs::read_to_string(source.join("lib.rs")).unwrap();
    let names = library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    names.map(|name| (name.to_owned(), code_of(name))).collect()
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

/// Returns, for each file or folder in a folder, the others there that it imports by their names.
fn sibling_imports(folder: &Path) -> Vec<(String, Vec<String>)> {
    let name_of = |path: &Path| path.file_stem().unwrap().to_string_lossy().into_owned();
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let imports = |path: &Path| {
        let file = if path.is_dir() { path.join("mod.rs") } else { path.to_owned() };
        let text = fs::read_to_string(file).unwrap_or_default();
        let code = text
            .split("#[cfg(test)]")
            .next()
            .unwrap()
            .replace("crate::", "")
            .replace("super::", "crate::");
        imported_modules(&code)
    };
    paths
        .iter()
        .filter(|path| name_of(path) != "mod")
        .map(|it| (name_of(it), imports(it)))
        .collect()
}

#[test]
fn the_files_of_a_folder_import_in_no_circle() {
    let files = files_in(&Path::new(ROOT).join("src"));
    for folder in files.iter().filter(|it| it.ends_with("mod.rs")).map(|it| it.parent().unwrap()) {
        // What imports nothing that is left cannot be in a circle.
        let mut left = sibling_imports(folder);
        while let Some(free) = left
            .iter()
            .position(|(_, imports)| left.iter().all(|(other, _)| !imports.contains(other)))
        {
            left.remove(free);
        }
        assert!(left.is_empty(), "{}: {left:?}", folder.display());
    }
}
