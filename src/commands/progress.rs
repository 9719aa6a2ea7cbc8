//! `ask progress`. A thread reads stdin, so that the bar moves and signals are obeyed even while
//! either end of the pipeline is stalled.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::cli::messages::ProgressArgs;
use crate::command_support::{self, Invocation};
use crate::error::{Context, Error, Exit, Result};
use crate::style::Outcome;
use crate::system::notes;
use crate::system::signals::{self, SIGTSTP, SignalGuard};
use crate::system::streams::{self, Stream};
use crate::system::task::Task;
use crate::system::wait_limits::WaitLimits;
use crate::system::wakeups::Wakeups;
use crate::terminal::StatusLine;
use crate::text::decode::without_bom;
use crate::text::excerpt::LineCounter;
use crate::text::units;
use crate::widgets::progress::Amount;

/// Without a terminal, a line is printed this often.
const NOTE_INTERVAL: Duration = Duration::from_secs(10);
const LONGEST_LINE: usize = 1024;

/// How stdin says how far the work has come.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Lines {
        total: Option<u64>,
    },
    Percentages,
    /// As whiptail's gauge does: percentages, and a new title between two lines of `XXX`.
    Gauge {
        start: f64,
    },
}

#[derive(Clone)]
struct Progress {
    title: String,
    amount: Amount,
    /// How many lines were not a percentage.
    ignored: u64,
}

pub fn run(ProgressArgs { title, total, percent, quiet }: ProgressArgs) -> Result<Exit> {
    notes::set_quiet(quiet);
    if Stream::Stdin.is_terminal() {
        return Err(Error::invalid("progress reads stdin, which is a terminal")
            .hint("pipe a command into it: COMMAND | ask progress TITLE"));
    }
    show(title, if percent { Reading::Percentages } else { Reading::Lines { total } })
}

pub fn show(title: String, reading: Reading) -> Result<Exit> {
    let attempt = Invocation::read()?.attempt(WaitLimits::default())?;
    let _signals = SignalGuard::start(&[SIGTSTP])?;
    let mut status = command_support::status_line(attempt.as_ref())?;
    let amount = match reading {
        Reading::Lines { total } => Amount::Lines { count: 0, total },
        Reading::Percentages => Amount::Percent(0.0),
        Reading::Gauge { start } => Amount::Percent(start.clamp(0.0, 100.0)),
    };
    let shared = Arc::new(Mutex::new(Progress { title, amount, ignored: 0 }));
    let now = || shared.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let for_reader = shared.clone();
    let reader = Task::start(move || read_stdin(reading, &for_reader))?;
    let started = Instant::now();
    let mut next_note = started + NOTE_INTERVAL;
    loop {
        signals::check()?;
        if let Some(result) = reader.poll() {
            break result?;
        }
        if signals::take(SIGTSTP) {
            if let Some(status) = &mut status {
                status.erase();
            }
            signals::stop();
        }
        let Progress { title, amount, .. } = now();
        if let Some(status) = &mut status {
            status.draw(
                amount.draw(&title, started.elapsed(), &status.theme, status.columns()),
                false,
            );
        } else if next_note <= Instant::now() {
            notes::note(format!("{title}: {}", amount.figures(started.elapsed()).join(", ")));
            next_note = Instant::now() + NOTE_INTERVAL;
        }
        let mut wakeups = Wakeups::default();
        wakeups.at(if status.is_some() {
            Instant::now() + StatusLine::FRAME_INTERVAL
        } else {
            next_note
        });
        wakeups.wait()?;
    }
    if let Some(status) = &mut status {
        status.finish();
    }
    leave_line(status.map(|status| status.theme), &now(), started.elapsed());
    Ok(Exit::SUCCESS)
}

fn leave_line(
    theme: Option<crate::style::Theme>,
    Progress { title, amount, ignored }: &Progress,
    time: Duration,
) {
    if *ignored > 0 {
        notes::note(format!(
            "ignored {} without a number from 0 to 100",
            units::count(*ignored, "line")
        ));
    }
    let how = format!("{} in {}", amount.summary(), units::elapsed(time));
    let is_short = matches!(amount, Amount::Lines { count, total: Some(total) } if count < total);
    match theme {
        Some(theme) if !notes::is_quiet() => {
            let outcome = if is_short { Outcome::Failed } else { Outcome::Done };
            notes::write_styled([theme.ended(title, outcome, &how)])
        }
        _ => notes::note(format!("{title}: {how}")),
    }
}

fn read_stdin(reading: Reading, shared: &Mutex<Progress>) -> Result<()> {
    let passes_on = matches!(reading, Reading::Lines { .. }) && !Stream::Stdout.is_terminal();
    streams::enlarge_pipe(Stream::Stdin);
    let (mut buffer, mut counter, mut percentages) =
        (vec![0; 128 << 10], LineCounter::default(), Percentages::default());
    loop {
        let size = streams::read(Stream::Stdin, &mut buffer).or_invalid("read stdin")?;
        if passes_on {
            streams::print_listing(&buffer[..size])?;
        }
        let mut progress = shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Reading::Lines { total } = reading {
            counter.add(&buffer[..size]);
            progress.amount = Amount::Lines { count: counter.total(), total };
        } else {
            percentages.add(
                if size == 0 { b"\n" } else { &buffer[..size] },
                reading,
                &mut progress,
            );
        }
        if size == 0 {
            return Ok(());
        }
    }
}

#[derive(Default)]
struct Percentages {
    unfinished_line: Vec<u8>,
    /// Between two lines of `XXX`, the lines of the new title so far.
    new_title: Option<String>,
}

impl Percentages {
    fn add(&mut self, bytes: &[u8], reading: Reading, progress: &mut Progress) {
        for &byte in bytes {
            if matches!(byte, b'\n' | b'\r') {
                let line = std::mem::take(&mut self.unfinished_line);
                self.add_line(
                    String::from_utf8_lossy(without_bom(&line)).trim(),
                    reading,
                    progress,
                );
            } else if self.unfinished_line.len() < LONGEST_LINE {
                self.unfinished_line.push(byte);
            }
        }
    }

    fn add_line(&mut self, line: &str, reading: Reading, progress: &mut Progress) {
        let percent =
            line.trim_end_matches('%').parse().ok().filter(|it| (0.0..=100.0).contains(it));
        match (percent, &mut self.new_title) {
            (Some(percent), _) => progress.amount = Amount::Percent(percent),
            _ if reading == Reading::Percentages => progress.ignored += u64::from(!line.is_empty()),
            (_, None) => self.new_title = (line == "XXX").then(String::new),
            (_, Some(title)) if line == "XXX" => {
                if !title.is_empty() {
                    progress.title = title.trim().replace("\\n", " ");
                }
                self.new_title = None;
            }
            (_, Some(title)) if title.len() < LONGEST_LINE => title.extend([line, " "]),
            _ => {}
        }
    }
}
