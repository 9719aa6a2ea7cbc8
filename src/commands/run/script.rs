//! Works out which script `ask run` was given, and the name of a run that has no `--name`.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::digest::{Digest, Digester};
use crate::environment;
use crate::journal::Token;
use crate::journal::record::{Script, ScriptDigests};
use crate::process::command_line::{CommandLine, is_shell};
use crate::process::setup::{ScriptSetup, ScriptText, WorkTree};
use crate::system::user;

/// Programs other than shells that take a script as an argument.
const INTERPRETERS: [&str; 6] = ["python", "perl", "ruby", "node", "php", "fish"];

pub struct ScriptCall<'a> {
    /// The script or, if the command does not run one, the program.
    path: PathBuf,
    arguments: &'a [OsString],
    folder: PathBuf,
}

/// Where the text of a script is.
enum Text {
    File(PathBuf),
    /// It is the argument at this index, after `-c`.
    Argument(usize),
    /// A shell reads it from its stdin.
    Stdin,
    /// The command is a program that has none.
    None,
}

impl<'a> ScriptCall<'a> {
    pub fn of(line: CommandLine<'a>) -> Self {
        let program =
            || line.path().and_then(|path| existing_file(&path)).unwrap_or(line.program.into());
        let (path, arguments) = script_of(line).unwrap_or_else(|| (program(), line.arguments));
        Self { path, arguments, folder: env::current_dir().unwrap_or_default() }
    }

    /// Returns a name such as `deploy.sh-3fa9c1d2e4b50877`. Arguments may be secrets, so only their
    /// digest is in it.
    pub fn default_name(&self) -> String {
        let first = self.arguments.first().and_then(|first| as_file(first.as_ref()));
        let digest = Digester::new("default name")
            .add(bytes(&self.folder))
            .add(bytes(self.lasting_path()))
            .add_optional(first.as_deref().map(bytes))
            .add_words(&self.arguments[usize::from(first.is_some())..])
            .finish();
        format!("{}-{}", self.file_name(), &digest.to_string()[..16])
    }

    /// just writes a recipe to a new folder each time, such as `just-LjQH5h`, so that is left out.
    fn lasting_path(&self) -> &Path {
        let folder = self.path.parent().and_then(Path::file_name).unwrap_or_default();
        let random = folder.as_encoded_bytes().strip_prefix(b"just-").unwrap_or_default();
        let is_temporary = random.len() == 6
            && random.iter().all(u8::is_ascii_alphanumeric)
            && !self.folder.starts_with(self.path.parent().unwrap_or(&self.path));
        match self.path.file_name() {
            Some(name) if is_temporary => Path::new(name),
            _ => &self.path,
        }
    }

    /// Reads the setup that yeses and steps depend on, and the same as format 3 has stored it.
    /// `outer` is the attempt that this process is part of.
    pub fn setup(&self, outer: Option<&Token>) -> (ScriptSetup, ScriptDigests) {
        let place = self.find_text();
        let text = self.read_text(&place);
        let mut arguments = self.arguments.to_vec();
        if let Text::Argument(index) = place {
            arguments.remove(index);
        }
        // A question or a step is known by all of its arguments that matter.
        if self.file_name() == "ask" {
            arguments.clear();
        }
        let file = if let Text::File(path) = &place { existing_file(path) } else { None };
        let name = file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        let script = ScriptText {
            name: name.as_deref().unwrap_or("the script"),
            folder: file.as_deref().and_then(Path::parent),
            text: text.as_deref(),
            arguments: Digester::new("arguments")
                .add(self.file_name())
                .add_words(&arguments)
                .finish(),
        };
        let (mut setup, format3) =
            (ScriptSetup::read(&script, &self.folder), ScriptDigests::of(&script));
        let Some(outer) = outer else {
            setup.work_tree =
                WorkTree::around(&self.folder).or_else(|| WorkTree::around(script.folder?));
            return (setup, format3);
        };
        let format3 = outer.format3.iter().fold(format3, ScriptDigests::inside);
        (setup.inside(&outer.setup), format3)
    }

    /// Returns the script's text, unless a shell reads that from its stdin.
    pub fn text(&self) -> Option<Vec<u8>> {
        self.read_text(&self.find_text())
    }

    fn read_text(&self, place: &Text) -> Option<Vec<u8>> {
        match place {
            Text::File(path) => fs::read(path).ok(),
            Text::Argument(index) => Some(self.arguments[*index].as_encoded_bytes().to_vec()),
            Text::Stdin => None,
            Text::None => Some(Vec::new()),
        }
    }

    fn find_text(&self) -> Text {
        if !start_of(&self.path).is_empty() {
            return Text::File(self.path.clone());
        }
        // The interpreter may follow another command, as in `sudo bash -o pipefail deploy.sh`.
        let mut follows_interpreter = is_interpreter(&self.path);
        for (index, word) in self.arguments.iter().enumerate() {
            let start =
                existing_file(word.as_ref()).map(|file| start_of(&file)).unwrap_or_default();
            let is_inline = matches!(word.as_encoded_bytes(), [b'-', letters @ ..] if letters.contains(&b'c') && !letters.contains(&b'-'));
            if follows_interpreter && is_inline && index + 1 < self.arguments.len() {
                return Text::Argument(index + 1);
            } else if start.starts_with("#!") || follows_interpreter && !start.is_empty() {
                return Text::File(word.into());
            }
            follows_interpreter |= is_interpreter(word.as_ref());
        }
        if is_shell(&self.path) { Text::Stdin } else { Text::None }
    }

    fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns what the journal records of the call.
    pub fn record(&self) -> Script {
        Script {
            folder: bytes(&self.folder).into(),
            path: bytes(&self.path).into(),
            arguments: Digester::new("arguments")
                .add(self.file_name())
                .add_words(self.arguments)
                .finish(),
            default_name: self.default_name(),
            user: Some(user::name()),
            sudo_user: environment::sudo_user().map(str::to_owned),
            host: Some(user::host_name()),
            again: false,
        }
    }

    /// Returns a digest of the script alone, without the folder and the arguments. A command such as
    /// `python3 job.py` counts as the script `job.py`, and `bash -c` as no script at all.
    pub fn script_id(&self) -> Option<Digest> {
        let script = match start_of(&self.path).is_empty() {
            true => existing_file(self.arguments.first()?.as_ref())?,
            false => self.folder.join(self.lasting_path()),
        };
        Some(Digester::new("script").add(bytes(&script)).finish())
    }
}

fn is_interpreter(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let without_version = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    is_shell(program) || INTERPRETERS.contains(&without_version)
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Finds the script that an interpreter is given, and the script's own arguments. `./deploy.sh`
/// must get the same name as the `bash -eu deploy.sh` that its shebang turns it into.
fn script_of<'a>(line: CommandLine<'a>) -> Option<(PathBuf, &'a [OsString])> {
    let is_shell = is_shell(line.program.as_ref());
    let mut interpreter = line.program.to_string_lossy().into_owned();
    for (index, argument) in line.arguments.iter().enumerate().take(8) {
        if let Some(script) = existing_file(argument.as_ref()) {
            let shebang =
                start_of(&script).lines().next().unwrap_or_default().trim_end().to_owned();
            let is_its_shebang =
                shebang.starts_with("#!") && shebang.ends_with(&format!(" {interpreter}"));
            let is_option = |word: &OsString| {
                word.as_encoded_bytes().starts_with(b"-")
                    && !word.as_encoded_bytes().contains(&b'c')
            };
            return (is_shell && line.arguments[..index].iter().all(is_option) || is_its_shebang)
                .then(|| (script, &line.arguments[index + 1..]));
        }
        interpreter = format!("{interpreter} {}", argument.to_string_lossy());
    }
    None
}

/// Returns the first lines of a text file, and nothing for a binary one.
fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    if start.contains(&0) { String::new() } else { String::from_utf8_lossy(&start).into_owned() }
}

/// Resolves a path even if the file is not there. The script may create or remove it, and must
/// still resume.
fn as_file(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|name| bytes(path).ends_with(name.as_encoded_bytes()));
    existing_file(path)
        .or_else(|| Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(name?)))
}

fn existing_file(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
