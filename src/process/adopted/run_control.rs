//! Lets an adapter write to the stderr of `ask run`, and have the script stopped.

use std::time::{Duration, Instant};

use crate::error::{Error, Exit};
use crate::process::supervisor::Companion;
use crate::system::mailbox::{self, Mailbox, Message};
use crate::system::signals::{self, SIGCONT, SIGKILL, SIGTERM, SignalGuard};
use crate::system::streams::Stream;
use crate::system::uncounted::Uncounted;
use crate::system::wakeups::Wakeups;
use crate::system::watchers::{Request, Watcher};
use crate::system::{notes, processes, sockets};

/// The time between TERM and KILL.
const GRACE: Duration = Duration::from_secs(5);
const GRACE_WITHOUT_SOCKETS: Duration = Duration::from_secs(1);
const FLUSH_WAIT: Duration = Duration::from_millis(500);
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub fn mailbox_name(run_pid: i32) -> String {
    mailbox::name_for_process("run", run_pid)
}

pub fn is_listening(mailbox: &str) -> bool {
    notes::send_to_run(mailbox, "")
}

/// Tells `ask run` to report the error and stop the script, and waits to be killed. It returns only if
/// the run has gone, and says whether the run got the request.
pub fn stop_script(run_pid: i32, error: &Error) -> bool {
    // If this process died of TERM, a script that traps TERM would go on.
    let signals = SignalGuard::start(&[]);
    let mailbox = mailbox_name(run_pid);
    let request = Message::Stop { code: error.failure.exit().code(), sender: processes::own_id() };
    if sockets::are_refused() {
        notes::report(
            &error.clone().hint(format!("the script gets TERM, since {}", sockets::REFUSED)),
        );
        processes::send_signal(run_pid, SIGTERM);
        // A shell runs its trap only once this call has ended.
        std::thread::sleep(GRACE_WITHOUT_SOCKETS);
        return true;
    }
    if !notes::send_to_run(&mailbox, &notes::lines_of(error)) || !mailbox::send(&mailbox, &request)
    {
        return false;
    }
    while processes::is_alive(run_pid) {
        std::thread::sleep(Duration::from_millis(100));
    }
    let _ = signals::check();
    drop(signals);
    true
}

/// The side of `ask run`.
pub struct RunControl {
    mailbox: Option<Mailbox>,
    watcher: Option<Watcher>,
    /// The process id of the script, once it has started.
    pub script: Option<i32>,
    stderr: Uncounted,
    stopping: Option<Stopping>,
}

struct Stopping {
    exit: Exit,
    /// The processes that have been sent TERM, parents first.
    script: Vec<i32>,
    /// The adapters that wait to be killed.
    adapters: Vec<i32>,
    kill_at: Instant,
}

impl RunControl {
    /// `watcher` is this process's own, whose output the adapters' lines must not overtake.
    pub fn open(watcher: Option<&Watcher>) -> Self {
        let mailbox = Mailbox::open(&mailbox_name(processes::own_id()));
        let stderr = Uncounted::varying(Stream::Stderr, None);
        Self { mailbox, watcher: watcher.cloned(), script: None, stderr, stopping: None }
    }

    /// Call this once the command has ended. If the script was stopped, it waits for the rest of it,
    /// and returns the exit code of the error.
    pub fn finish(mut self) -> Option<Exit> {
        self.poll();
        while self.stopping.as_ref().is_some_and(|it| !it.is_over() && Instant::now() < it.kill_at)
        {
            std::thread::sleep(CHECK_INTERVAL);
            self.poll();
        }
        self.stopping.inspect(Stopping::kill).map(|stopping| stopping.exit)
    }

    fn stop(&mut self, code: u8, adapter: i32) {
        let stopping = self.stopping.get_or_insert_with(|| {
            let script = self.script.map(processes::with_descendants).unwrap_or_default();
            script.iter().for_each(|&pid| processes::send_signal(pid, SIGTERM));
            // A process that the system has stopped gets its TERM only once it goes on.
            script.iter().for_each(|&pid| processes::send_signal(pid, SIGCONT));
            Stopping {
                exit: Exit::Code(code),
                script,
                adapters: Vec::new(),
                kill_at: Instant::now() + GRACE,
            }
        });
        stopping.adapters.push(adapter);
    }
}

impl Stopping {
    fn is_over(&self) -> bool {
        self.script.iter().all(|pid| self.adapters.contains(pid) || !processes::is_alive(*pid))
    }

    /// Parents are killed first, so that none of them sees its call return.
    fn kill(&self) {
        let alive =
            self.script.iter().chain(&self.adapters).filter(|&&pid| processes::is_alive(pid));
        let all: Vec<_> = alive.flat_map(|&pid| processes::with_descendants(pid)).collect();
        all.into_iter().for_each(|pid| processes::send_signal(pid, SIGKILL));
    }
}

impl Companion for RunControl {
    fn poll(&mut self) {
        let messages = self.mailbox.iter().flat_map(Mailbox::messages);
        for message in Vec::from_iter(messages.map(|(message, _)| message)) {
            match message {
                Message::Stop { code, sender } => self.stop(code, sender),
                Message::Lines(lines) if !lines.is_empty() => {
                    if let Some(watcher) = &self.watcher {
                        let _ = watcher.request(&Request::Flush, &[], FLUSH_WAIT);
                    }
                    let _ = self.stderr.write(&lines);
                }
                _ => {}
            }
        }
        self.stopping
            .iter()
            .filter(|it| it.kill_at <= Instant::now() || it.is_over())
            .for_each(Stopping::kill);
    }

    fn add_wakeups<'a>(&'a self, wakeups: &mut Wakeups<'a>) {
        if let Some(mailbox) = &self.mailbox {
            wakeups.when_readable(mailbox);
        }
        wakeups.after(self.stopping.as_ref().map(|_| 5 * CHECK_INTERVAL));
    }
}
