//! A private folder and state directory, with `ask` on PATH.

use std::io::{Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tempfile::TempDir;

use super::{Terminal, patience, until};

#[derive(Clone)]
pub struct Sandbox {
    root: Arc<TempDir>,
    variables: Vec<(String, String)>,
    size: (u16, u16),
}

#[derive(Debug)]
pub struct Done {
    /// Minus the signal's number if one ended it.
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub fn code_of(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| -status.signal().unwrap())
}

/// Takes the command away from the terminal that the tests run in, and gives it its stdin as a
/// terminal of its own if that is one.
#[allow(unsafe_code)]
pub fn in_new_session(command: &mut Command) -> &mut Command {
    let detach = || {
        rustix::process::setsid()?;
        let _ = rustix::process::ioctl_tiocsctty(rustix::stdio::stdin());
        for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGHUP, libc::SIGTSTP] {
            // SAFETY: installs no handler. Whatever started the tests may be ignoring these.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        io::Result::Ok(())
    };
    // SAFETY: the closure only makes system calls that are allowed between fork and exec.
    unsafe { command.pre_exec(detach) }
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("work")).unwrap();
        let binary = Path::new(env!("CARGO_BIN_EXE_ask"));
        let path = format!("{}:{}", binary.parent().unwrap().display(), env::var("PATH").unwrap());
        let sandbox = Self { root: Arc::new(root), variables: Vec::new(), size: (24, 80) };
        sandbox
            .with("PATH", &path)
            .with("HOME", sandbox.root.path().to_str().unwrap())
            .with("ASK_STATE_DIR", sandbox.state().to_str().unwrap())
            .with("TERM", "xterm-256color")
            .with("LANG", "C.UTF-8")
    }

    /// A new sandbox that holds the script as `s.sh`.
    pub fn with_script(script: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("s.sh", script);
        sandbox
    }

    /// The same folders, with one more variable.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut sandbox = self.clone();
        sandbox.variables.push((name.to_owned(), value.to_owned()));
        sandbox
    }

    /// Opens the sandbox to other users, with a copy of `ask` on PATH that they can start.
    pub fn shared(&self) -> Self {
        self.gives(
            r#"mkdir ~/bin; cp "$(command -v ask)" ~/bin; chmod 755 ~ ~/bin; chmod 777 ."#,
            0,
            "",
        );
        self.with("PATH", &format!("{}/bin:/usr/bin:/bin", self.root.path().display()))
    }

    pub fn sized(&self, rows: u16, columns: u16) -> Self {
        Self { size: (rows, columns), ..self.clone() }
    }

    pub fn state(&self) -> PathBuf {
        self.root.path().join("state")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter().cloned()).current_dir(self.path(""));
        command
    }

    pub fn bash(&self, script: &str) -> Command {
        let mut bash = self.command("bash");
        in_new_session(&mut bash).args(["--norc", "-c", script]);
        bash
    }

    /// Runs the script with no terminal at all.
    #[track_caller]
    pub fn done(&self, script: &str) -> Done {
        let [mut stdout, mut stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let mut bash = self.bash(script);
        bash.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
        let mut child = bash.stdin(Stdio::null()).spawn().unwrap();
        let (pid, (sender, receiver)) = (Pid::from_child(&child), mpsc::channel());
        thread::spawn(move || sender.send(child.wait().unwrap()));
        let Ok(status) = receiver.recv_timeout(patience()) else {
            let _ = kill_process_group(pid, Signal::KILL);
            panic!("hangs: {script}");
        };
        let [stdout, stderr] = [&mut stdout, &mut stderr].map(|file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
            bytes
        });
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        assert!(!stderr.contains("a bug in ask"), "{script}: {stderr}");
        Done { code: code_of(status), stdout, stderr }
    }

    /// Asserts the status and stdout, and returns stderr.
    #[track_caller]
    pub fn gives(&self, script: &str, code: i32, stdout: &str) -> String {
        let done = self.done(script);
        let got = (done.code, String::from_utf8_lossy(&done.stdout));
        assert_eq!(got, (code, stdout.into()), "{script}\nstderr: {}", done.stderr);
        done.stderr
    }

    /// Asserts the status, an empty stdout, and what stderr mentions.
    #[track_caller]
    pub fn fails(&self, script: &str, code: i32, mentions: &[&str]) -> String {
        let stderr = self.gives(script, code, "");
        assert!(stderr.contains("ask: "), "{script}: says nothing");
        for mention in mentions {
            assert!(stderr.contains(mention), "{script}: no {mention:?} in: {stderr}");
        }
        stderr
    }

    /// The JSON lines that the script prints.
    #[track_caller]
    pub fn rows(&self, script: &str) -> Vec<Value> {
        let stdout = String::from_utf8(self.done(script).stdout).unwrap();
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of each JSON line, as an array.
    #[track_caller]
    pub fn column(&self, script: &str, field: &str) -> Value {
        self.rows(script).iter().map(|row| row[field].clone()).collect()
    }

    pub fn tty(&self, script: &str) -> Terminal {
        Terminal::start(self.bash(script), self.size)
    }

    /// Starts the script with its stdout in the file `out`, and waits for the prompt.
    #[track_caller]
    pub fn prompt(&self, script: &str, question: &str) -> Terminal {
        let mut terminal = self.tty(&format!("{{ {script}\n}} >out"));
        terminal.see(question);
        terminal
    }

    /// Asserts how a script from [`Self::prompt`] ends, and that the terminal is as it was.
    #[track_caller]
    pub fn ends(&self, terminal: &mut Terminal, code: i32, stdout: &str) {
        assert_eq!((terminal.wait(), &*self.read("out")), (code, stdout), "{}", terminal.text());
        assert!(terminal.is_restored());
    }

    /// Presses the keys at the prompt `Q?`.
    #[track_caller]
    pub fn answers(&self, script: &str, keys: &[&str], code: i32, stdout: &str) -> Terminal {
        println!("{script} {keys:?}");
        let mut terminal = self.prompt(script, "Q?");
        terminal.press(keys);
        self.ends(&mut terminal, code, stdout);
        terminal
    }

    /// Starts a script that takes its timeout from `$T`, and presses the keys at the prompt `Q?`
    /// before that runs out. If the machine was too slow for that, it starts over with more time.
    #[track_caller]
    pub fn types_in_time(&self, script: &str, keys: &[&str]) -> Terminal {
        for seconds in [1, 4, 16, 64] {
            let start = Instant::now();
            let mut terminal = self.with("T", &seconds.to_string()).prompt(script, "Q?");
            terminal.press(keys).drained();
            if start.elapsed() < Duration::from_millis(seconds * 700) {
                return terminal;
            }
        }
        panic!("never typed in time: {script}");
    }

    /// Like [`Self::answers`], for keys after which the timeout in `$T` runs out.
    #[track_caller]
    pub fn times_out(&self, script: &str, keys: &[&str], code: i32, stdout: &str) {
        self.ends(&mut self.types_in_time(script, keys), code, stdout);
    }

    /// Every byte in the state folder.
    pub fn stored(&self) -> String {
        let stored = self.done(r#"find "$ASK_STATE_DIR" -type f -exec cat {} +"#).stdout;
        String::from_utf8_lossy(&stored).into_owned()
    }

    /// Of the newest run.
    pub fn journal(&self) -> PathBuf {
        self.rows("ask runs --json")[0]["journal"].as_str().unwrap().into()
    }

    /// Waits until exactly this many questions are open.
    #[track_caller]
    pub fn pending(&self, count: usize) -> Vec<Value> {
        let mut rows = Vec::new();
        until(&format!("{count} open questions"), || {
            rows = self.rows("ask pending --json");
            rows.len() == count
        });
        rows
    }
}
