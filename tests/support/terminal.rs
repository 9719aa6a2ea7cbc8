//! A pseudo-terminal, and the screen that a person would see on it. It answers no queries.

use std::fs::File;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::fd::AsFd;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::FdFlags;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use super::sandbox::code_of;
use super::{ENTER, patience};

pub struct Terminal {
    /// `None` once it has been closed.
    master: Option<File>,
    slave: File,
    child: Child,
    parser: vt100::Parser,
    modes_at_start: String,
    /// All that was written to it.
    pub raw: Vec<u8>,
}

fn dimension(size: u16) -> NonZeroU16 {
    NonZeroU16::new(size).unwrap()
}

impl Terminal {
    pub fn start(mut command: Command, (rows, columns): (u16, u16)) -> Self {
        let master =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | close_on_exec()).unwrap();
        rustix::io::fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let slave = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        rustix::io::ioctl_fionbio(&master, true).unwrap();
        set_size(&slave, rows, columns);
        let modes_at_start = modes(&slave);
        let stream = || slave.try_clone().unwrap();
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        let parser = vt100::Parser::new(dimension(rows), dimension(columns), 0);
        Self { master: Some(master.into()), slave, child, parser, modes_at_start, raw: Vec::new() }
    }

    /// Reads what has been written; says whether there was anything.
    pub fn pump(&mut self, longest: Duration) -> bool {
        let master = self.master.as_ref().map(AsFd::as_fd);
        ask::system::wait_readable([master], Some(longest)).unwrap();
        let mut buffer = [0; 1 << 14];
        let size =
            self.master.as_ref().and_then(|mut master| master.read(&mut buffer).ok()).unwrap_or(0);
        self.raw.extend_from_slice(&buffer[..size]);
        self.parser.process(&buffer[..size]);
        size > 0
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut happened: impl FnMut(&mut Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !happened(self) {
            let is_over = !self.pump(Duration::from_millis(10)) && start.elapsed() > patience() / 4;
            assert!(
                !is_over && start.elapsed() < patience(),
                "never {what}; the screen:\n{}",
                self.text()
            );
        }
        self
    }

    pub fn text(&self) -> String {
        let screen = self.parser.screen();
        let rows: Vec<_> = screen.rows(0, screen.size().1.get()).collect();
        rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    /// The text of the row that the cursor is in.
    pub fn cursor_row(&self) -> String {
        self.text().lines().nth(self.cursor().0).unwrap_or_default().to_owned()
    }

    pub fn cursor(&self) -> (usize, usize) {
        let (row, column) = self.parser.screen().cursor_position();
        (row.into(), column.into())
    }

    /// Returns the cell in which a text on the screen starts.
    #[track_caller]
    pub fn cell(&self, text: &str) -> vt100::Cell {
        let screen = self.text();
        let (row, before) = screen
            .lines()
            .enumerate()
            .find_map(|(row, line)| Some((row, line.split_once(text)?.0)))
            .unwrap();
        self.parser.screen().cell(row as u16, ask::text::width(before) as u16).unwrap().clone()
    }

    pub fn wrote(&self, bytes: &str) -> bool {
        memchr::memmem::find(&self.raw, bytes.as_bytes()).is_some()
    }

    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(&format!("saw {text:?}"), |terminal| terminal.text().contains(text))
    }

    #[track_caller]
    pub fn see_gone(&mut self, text: &str) -> &mut Self {
        self.until(&format!("lost {text:?}"), |terminal| !terminal.text().contains(text))
    }

    /// Types the keys. As a person would, it sends what follows an Enter only once that has been
    /// read and answered by something on the screen. Several lines at once would be a paste.
    pub fn press(&mut self, keys: &[&str]) -> &mut Self {
        let keys = keys.concat();
        let (mut rest, mut end) = (&keys[..], 0);
        while let Some(length) = rest[end..].find(ENTER) {
            end += length + 1;
            let is_in_paste = rest[..end].rfind("\x1b[200~") > rest[..end].rfind("\x1b[201~");
            if end < rest.len() && !is_in_paste {
                self.send_line(&rest[..end]);
                (rest, end) = (&rest[end..], 0);
            }
        }
        self.send(rest)
    }

    fn send_line(&mut self, line: &str) {
        // Not every Enter changes the screen, so the wait for that is limited.
        const LONGEST_REACTION: Duration = Duration::from_millis(300);
        self.send(line.trim_end_matches(ENTER)).drained();
        while self.pump(Duration::from_millis(5)) {}
        self.send(ENTER).drained().pump(LONGEST_REACTION);
    }

    /// Writes the bytes all at once, as `expect` does, or a terminal that does not mark a paste.
    pub fn send(&mut self, bytes: &str) -> &mut Self {
        let mut rest = bytes.as_bytes();
        while !rest.is_empty() {
            match self.master.as_ref().unwrap().write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(_) => drop(self.pump(Duration::from_millis(1))),
            }
        }
        self
    }

    /// Says whether the terminal reads single keys, as it does while a prompt is up.
    pub fn is_raw(&self) -> bool {
        !termios::tcgetattr(&self.slave).unwrap().local_modes.contains(termios::LocalModes::ICANON)
    }

    /// Waits until the prompt has read all that was pressed, or is gone.
    pub fn drained(&mut self) -> &mut Self {
        self.until("had its keys read", |terminal| {
            // Asking whether there is input first makes the kernel hand on what it has buffered.
            ask::system::wait_readable([Some(terminal.slave.as_fd())], Some(Duration::ZERO))
                .unwrap()
                == [false]
                || !terminal.is_raw()
        })
    }

    /// Makes the terminal take no more output, as over a dead connection.
    pub fn stall(&self) {
        termios::tcflow(&self.slave, termios::Action::OOff).unwrap();
    }

    /// Resizes the window once the frame that is being drawn has arrived whole. A frame switches
    /// wrapping off, which this screen ignores, so the rest of a wide one would shift the rows.
    #[track_caller]
    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.until("had a whole frame", |terminal| {
            let last = |code: &[u8]| memchr::memmem::rfind(&terminal.raw, code);
            last(b"\x1b[?7l") <= last(b"\x1b[?7h")
        });
        self.parser.set_size(dimension(rows), dimension(columns));
        set_size(&self.slave, rows, columns);
        self
    }

    pub fn signal(&mut self, signal: i32) -> &mut Self {
        kill_process(Pid::from_child(&self.child), Signal::from_named_raw(signal).unwrap())
            .unwrap();
        self
    }

    /// As when a window is closed or a connection drops.
    pub fn close(&mut self) -> &mut Self {
        self.master = None;
        self
    }

    /// The script's exit status; minus the signal's number if one ended it.
    #[track_caller]
    pub fn wait(&mut self) -> i32 {
        self.until("ended", |terminal| terminal.child.try_wait().unwrap().is_some());
        while self.pump(Duration::ZERO) {}
        code_of(self.child.wait().unwrap())
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.parser.screen();
        modes(&self.slave) == self.modes_at_start
            && !(screen.hide_cursor() || screen.bracketed_paste() || screen.alternate_screen())
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Other groups in its session end when the terminal closes.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}

/// Sets close-on-exec atomically where that is possible, so that another test's child cannot
/// inherit the terminal.
fn close_on_exec() -> OpenptFlags {
    #[cfg(target_os = "linux")]
    return OpenptFlags::CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    OpenptFlags::empty()
}

fn set_size(terminal: &File, rows: u16, columns: u16) {
    let size = Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    termios::tcsetwinsize(terminal, size).unwrap();
}

fn modes(terminal: &File) -> String {
    format!("{:?}", termios::tcgetattr(terminal))
}
