//! Waits for text that is on its way to a watcher through other programs.
//!
//! After `exec > >(tee log)`, the script's text arrives late. A question must not be judged by the
//! text that has arrived so far, because the new plan may be in the rest. So it waits until each
//! such *filter* has taken all of its input, and is waiting for more.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::OpenOptionsExt;
use std::time::{Duration, Instant};

use crate::system::processes;
use crate::system::streams::{self, FileId, Stream, StreamKind};
use crate::system::watchers::{self, Watcher};

const LOOK_INTERVAL: Duration = Duration::from_millis(2);
/// Most programs keep their output in a buffer unless it goes to a terminal. These do not, or they
/// take their input as data and not as text to show.
const UNBUFFERED: [&str; 14] = [
    "tee", "cat", "ts", "ask", "sh", "bash", "dash", "zsh", "ksh", "ash", "sleep", "xargs", "sort",
    "wc",
];

/// A process inside the run whose stdin is a pipe.
struct Reader {
    pid: i32,
    input: FileId,
    output: Option<FileId>,
}

/// Waits for the filters among the descendants of `run`, and says whether it is certain that all
/// text has reached the watchers. It returns `None` if it cannot look at those processes.
pub fn wait_for_text(run: i32, watchers: &[Watcher], longest: Duration) -> Option<bool> {
    let watched: HashSet<_> =
        watchers.iter().flat_map(|watcher| &watcher.streams).map(|stream| stream.file).collect();
    let until = Instant::now() + longest;
    // Processes are looked at one by one, so text can slip past a single look.
    let mut was_idle = false;
    loop {
        match Look::take(run, &watched)? {
            Look::NoFilter => return Some(true),
            Look::MayHoldText => return Some(false),
            Look::Idle if was_idle => return Some(true),
            Look::Busy if Instant::now() > until => return Some(false),
            Look::Idle => was_idle = true,
            Look::Busy => {
                was_idle = false;
                std::thread::sleep(LOOK_INTERVAL);
            }
        }
    }
}

enum Look {
    NoFilter,
    Idle,
    Busy,
    MayHoldText,
}

impl Look {
    fn take(run: i32, watched: &HashSet<FileId>) -> Option<Self> {
        let mut inside = processes::descendants(run)?;
        let own = processes::own_id();
        let ancestors = processes::ancestors_of(own).take_while(|&pid| pid != run);
        let callers: Vec<_> = ancestors.filter(|pid| inside.contains(pid)).chain([own]).collect();

        inside.extend(processes::possible_orphans(run));

        // The script's text goes into the pipes that this process and its callers write to.
        let mut fed = HashSet::new();
        for (&pid, descriptor) in callers.iter().flat_map(|pid| [(pid, 1), (pid, 2)]) {
            if let Some(pipe) = pipe_of(pid, descriptor)
                && !watched.contains(&pipe)
                && fed.insert(pipe)
                && has_unread_data(pid, descriptor)
            {
                return Some(Self::Busy);
            }
        }
        // A filter of another user, such as `sudo tee`, does not show what it reads.
        let is_hidden = |&pid: &i32| {
            fs::metadata(path_of(pid, 0)).is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
        };
        if !fed.is_empty() && inside.iter().any(is_hidden) {
            return None;
        }
        let callers_input: Vec<_> =
            callers.iter().chain([&run]).map(|&it| pipe_of(it, 0)).collect();
        let reader = |&pid: &i32| {
            let input = pipe_of(pid, 0).filter(|&pipe| !callers_input.contains(&Some(pipe)))?;
            Some(Reader { pid, input, output: streams::identity_at(&path_of(pid, 1)) })
        };
        let readers: Vec<_> = inside.iter().filter_map(reader).collect();

        // Text in these files comes to a watcher, either straight away or through filters.
        let leading_out =
            with_reachable(watched.clone(), &readers, |it| (it.output, Some(it.input)));
        let own_data = own_data_pipe(&callers, &readers);
        let fed = with_reachable(fed, &readers, |it| (Some(it.input), it.output));
        let mut look = Self::NoFilter;
        for reader in &readers {
            if reader.output.is_none_or(|output| !leading_out.contains(&output)) {
                continue;
            }
            let is_fed = fed.contains(&reader.input);
            // In `plan > >(tee log)`, the filter may still be at work when its writer has ended.
            let has_writer = || inside.iter().any(|&pid| pipe_of(pid, 1) == Some(reader.input));
            if !is_fed && has_writer() {
                continue;
            } else if processes::is_running(reader.pid)
                || has_unread_data(reader.pid, 0)
                || is_fed && reader.has_work_in_hand()?
            {
                return Some(Self::Busy);
            } else if is_fed && Some(reader.input) != own_data && reader.may_hold_text() {
                look = Self::MayHoldText;
            } else if matches!(look, Self::NoFilter) {
                look = Self::Idle;
            }
        }
        Some(look)
    }
}

impl Reader {
    /// Says whether it has read a line, and it or a command of its own is still dealing with that.
    fn has_work_in_hand(&self) -> Option<bool> {
        for pid in
            processes::descendants(self.pid).unwrap_or_default().into_iter().chain([self.pid])
        {
            if processes::is_running(pid) || processes::is_alive(pid) && processes::is_delayed(pid)?
            {
                return Some(true);
            }
        }
        Some(false)
    }

    fn may_hold_text(&self) -> bool {
        let words = processes::command_words(self.pid);
        let name = processes::name_of(self.pid);
        let has_flag = |flags: &[&str]| words.iter().any(|word| flags.contains(&&**word));
        let writes_to_pipe = pipe_of(self.pid, 1).is_some();
        writes_to_pipe
            && !UNBUFFERED.contains(&&*name)
            && !has_flag(&["--line-buffered", "--unbuffered"])
            && !((name == "sed" || name.starts_with("python")) && has_flag(&["-u"]))
    }
}

/// Returns our stdout if that is a pipe for this call's result alone, as in `ask input | tr a-z A-Z`.
/// The script prints nothing into it, so its reader cannot hold any of the script's text back.
fn own_data_pipe(callers: &[i32], readers: &[Reader]) -> Option<FileId> {
    let own = processes::own_id();
    let pipe = pipe_of(own, 1)?;
    let is_callers_stdout = |&pid: &i32| pid != own && pipe_of(pid, 1) == Some(pipe);
    let is_child_reading =
        |it: &Reader| it.input == pipe && processes::parent_of(it.pid) == Some(own);
    let is_shared = pipe_of(own, 2) == Some(pipe)
        || callers.iter().any(is_callers_stdout)
        || readers.iter().any(is_child_reading);
    (!is_shared).then_some(pipe)
}

/// Adds the files that can be reached from those in the set. `link` says from where a reader leads
/// to where.
fn with_reachable(
    mut files: HashSet<FileId>,
    readers: &[Reader],
    link: impl Fn(&Reader) -> (Option<FileId>, Option<FileId>),
) -> HashSet<FileId> {
    let links: Vec<_> = readers.iter().map(link).filter_map(|(from, to)| from.zip(to)).collect();
    while links.iter().any(|(from, to)| files.contains(from) && files.insert(*to)) {}
    files
}

pub(super) fn path_of(pid: i32, descriptor: i32) -> String {
    format!("/proc/{pid}/fd/{descriptor}")
}

fn pipe_of(pid: i32, descriptor: i32) -> Option<FileId> {
    use std::os::unix::fs::FileTypeExt;
    let path = path_of(pid, descriptor);
    fs::metadata(&path).ok()?.file_type().is_fifo().then(|| streams::identity_at(&path))?
}

fn has_unread_data(pid: i32, descriptor: i32) -> bool {
    let mut options = File::options();
    let pipe = options.read(true).custom_flags(libc::O_NONBLOCK).open(path_of(pid, descriptor));
    pipe.is_ok_and(|pipe| rustix::io::ioctl_fionread(pipe).is_ok_and(|unread| unread > 0))
}

/// Says whether one of our streams is the stdin of another program inside the run. It returns `None`
/// if it cannot look.
pub fn reads(run: i32, stream: Stream) -> Option<bool> {
    match stream.kind() {
        StreamKind::Pipe(pipe) if watchers::of(stream).is_none() => {
            Some(processes::descendants(run)?.iter().any(|&pid| pipe_of(pid, 0) == Some(pipe)))
        }
        _ => Some(false),
    }
}
