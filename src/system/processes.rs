//! Facts about this process and others. They come from `/proc` where that is mounted.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;

use rustix::process::{Pid, Signal, kill_process, kill_process_group, setpgid};

use super::ffi;

/// Returns the state of a process, and the id of its parent. Each question in a run reads this for
/// several processes, so it takes only the start of `/proc/PID/stat`, in one read.
fn status_of(pid: i32) -> Option<(char, i32)> {
    let mut start = [0; 128];
    let length = File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut start).ok()?;
    // The fields follow the command's name, which may contain spaces and parentheses.
    let fields = start[..length].rsplit(|&byte| byte == b')').next()?;
    let mut fields = str::from_utf8(fields).ok()?.split_ascii_whitespace();
    Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
}

pub fn parent_of(pid: i32) -> Option<i32> {
    Some(status_of(pid)?.1).filter(|&parent| parent > 0)
}

/// Like [`parent_of`], but it also works without `/proc`, at the cost of starting `ps`.
pub fn look_up_parent_of(pid: i32) -> Option<i32> {
    parent_of(pid).or_else(|| ps(&["-o", "ppid=", "-p", &pid.to_string()]).trim().parse().ok())
}

pub fn own_id() -> i32 {
    std::process::id() as i32
}

pub fn parent_id() -> i32 {
    std::os::unix::process::parent_id() as i32
}

/// While this process is away from the process group of its job, this is that group.
static LEFT_GROUP: AtomicI32 = AtomicI32::new(0);

/// Returns the process group of this job, even if this process has left that for a while.
pub fn own_group() -> i32 {
    left_group().or_else(|| ffi::group_of(0)).unwrap_or_default()
}

pub fn left_group() -> Option<i32> {
    Some(LEFT_GROUP.load(SeqCst)).filter(|&group| group != 0)
}

/// Moves this process to another group of its session. The leader of a session cannot move.
pub fn leave_group_for(other: i32) -> io::Result<()> {
    let own = own_group();
    setpgid(None, Pid::from_raw(other))?;
    LEFT_GROUP.store(own, SeqCst);
    Ok(())
}

pub fn return_to_group() {
    if let Some(group) = left_group() {
        let _ = setpgid(None, Pid::from_raw(group));
        LEFT_GROUP.store(0, SeqCst);
    }
}

pub fn is_in_own_group(pid: i32) -> bool {
    ffi::group_of(pid) == Some(own_group())
}

pub fn is_alive(pid: i32) -> bool {
    // Linux still finds a process that has ended but was not waited for. macOS does not.
    ffi::session_of(pid).is_some() && !matches!(status_of(pid), Some(('Z', _)))
}

/// Returns the parent of a process, its grandparent and so on. Without `/proc`, only this process's
/// own parent is known.
pub fn ancestors_of(pid: i32) -> impl Iterator<Item = i32> {
    let parent = if pid == own_id() { Some(parent_id()) } else { parent_of(pid) };
    std::iter::successors(parent, |&pid| parent_of(pid)).take(256)
}

/// Says whether a process is at work, or waiting for a disk.
pub fn is_running(pid: i32) -> bool {
    matches!(status_of(pid), Some(('R' | 'D', _)))
}

/// Says whether a process is waiting for time to pass, or for room in a pipe. The system does not
/// say where a process waits that has only just begun to, and then this assumes so. It returns `None`
/// on a system that never says.
pub fn is_delayed(pid: i32) -> Option<bool> {
    let place = |pid| fs::read_to_string(format!("/proc/{pid}/wchan")).unwrap_or_default();
    match &*place(pid) {
        "" | "0" => ancestors_of(own_id()).take(3).any(|it| place(it).len() > 1).then_some(true),
        place => Some(place.contains("nanosleep") || place.contains("pipe_write")),
    }
}

/// Returns the name of the program that a process runs.
pub fn name_of(pid: i32) -> String {
    let name = match cfg!(target_os = "macos") {
        true => ps(&["-c", "-o", "comm=", "-p", &pid.to_string()]),
        false => fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default(),
    };
    name.trim_end().to_owned()
}

/// Returns what `ps` prints, for a system without `/proc`.
fn ps(arguments: &[&str]) -> String {
    let listing = std::process::Command::new("ps").args(arguments).output();
    listing.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default()
}

pub fn command_words(pid: i32) -> Vec<String> {
    let line = fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect()
}

/// Says whether other processes can be looked at.
pub fn can_be_seen() -> bool {
    fs::metadata("/proc/self/fd").is_ok()
}

/// Returns all that a process has started, without looking at any other process. Only Linux can.
pub fn descendants(root: i32) -> Option<Vec<i32>> {
    fs::metadata(format!("/proc/{root}/task/{root}/children")).ok()?;
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(parent) = parents.pop() {
        for thread in fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
            let children = children_in(thread.path());
            found.extend(&children);
            parents.extend(children);
        }
    }
    Some(found)
}

/// Returns the processes that may have been started inside an ancestor of this one, and whose
/// parent has ended. The system hands those to a process further up.
pub fn possible_orphans(ancestor: i32) -> Vec<i32> {
    // Ids are given out in a circle.
    let is_younger = |pid: &i32| match ancestor < own_id() {
        true => (ancestor + 1..own_id()).contains(pid),
        false => !(own_id()..=ancestor).contains(pid),
    };
    let line: Vec<_> = ancestors_of(ancestor).collect();
    let adopted = line.iter().flat_map(|pid| children_in(format!("/proc/{pid}/task/{pid}").into()));
    let orphans = adopted.filter(is_younger).filter(|pid| !line.contains(pid));
    orphans.flat_map(|pid| descendants(pid).into_iter().flatten().chain([pid])).collect()
}

fn children_in(thread_folder: PathBuf) -> Vec<i32> {
    let list = fs::read_to_string(thread_folder.join("children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// Returns a process and all that it has started, parents first.
pub fn with_descendants(root: i32) -> Vec<i32> {
    let parents = all_with_parents();
    let mut tree = vec![root];
    let mut next = 0;
    while let Some(&current) = tree.get(next) {
        tree.extend(parents.iter().filter(|(_, parent)| *parent == current).map(|(pid, _)| pid));
        next += 1;
    }
    tree
}

/// Returns the id of each process and of its parent. Without `/proc`, as on macOS, `ps` knows them.
fn all_with_parents() -> Vec<(i32, i32)> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let found: Vec<_> = pids.filter_map(|pid| Some((pid, parent_of(pid)?))).collect();
    if !found.is_empty() {
        return found;
    }
    let listing = ps(&["-A", "-o", "pid=", "-o", "ppid="]);
    let numbers: Vec<i32> =
        listing.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    numbers.as_chunks().0.iter().map(|&[pid, parent]| (pid, parent)).collect()
}

/// Sends a signal to a process. It is no error if the process has ended.
pub fn send_signal(pid: i32, signal: i32) {
    if let (Some(pid), Some(signal)) = (Pid::from_raw(pid), Signal::from_named_raw(signal)) {
        let _ = kill_process(pid, signal);
    }
}

pub fn send_signal_to_group(group: i32, signal: i32) {
    if let (Some(group), Some(signal)) = (Pid::from_raw(group), Signal::from_named_raw(signal)) {
        let _ = kill_process_group(group, signal);
    }
}

/// Returns a number that tells this container's process ids from those of every other.
pub fn pid_namespace() -> u64 {
    rustix::fs::stat("/proc/self/ns/pid").map_or(0, |stat| stat.st_ino)
}

/// Returns a path by which this program can start itself. On Linux it keeps working after the
/// binary has been replaced or deleted.
pub fn own_executable() -> Option<PathBuf> {
    let running = PathBuf::from("/proc/self/exe");
    running.exists().then_some(running).or_else(|| own_path().ok())
}

pub fn own_path() -> io::Result<PathBuf> {
    let found = std::env::current_exe();
    // On Linux, the standard library needs `/proc` for that.
    #[cfg(target_os = "linux")]
    let found = found.or_else(|_| {
        std::path::absolute(super::files::path_from_bytes(rustix::param::linux_execfn().to_bytes()))
    });
    found
}
