//! `ask gate`.

use std::sync::Arc;

use crate::cli::questions::GateArgs;
use crate::command_support::asking::claim_stdin;
use crate::command_support::flags::confirm_of;
use crate::command_support::single::{Format, ask};
use crate::digest::{Digest, Digester};
use crate::error::{Exit, Result};
use crate::process::command_line::CommandLine;
use crate::process::file_text::FileText;
use crate::process::input::Spool;
use crate::question::{Confirm, ConfirmKind, Gate, Kind, KindName};
use crate::system::following::Following;
use crate::system::secrets;
use crate::system::watchers::Role;
use crate::text::decode::without_line_end;
use crate::text::long_text::LongText;
use crate::text::{self, units};

/// Somebody who answers from elsewhere sees this many lines of each end of the data.
const PREVIEW_LINES: usize = 10;
const PREVIEW_COLUMNS: usize = 240;

pub fn run(GateArgs { asking, command, flags, common }: GateArgs) -> Result<Exit> {
    let line = CommandLine::new(&command)?;
    // Even a gate that asks nobody must not start its command after the run has been interrupted.
    let _following = Following::start(Role::Question)?;
    let (confirm, mut data) = (confirm_of(flags, &asking), None);
    let exit = ask(KindName::Gate, asking, &common, Format::default(), |options| {
        let confirm = confirm?;
        claim_stdin(&common, "the gate's data")?;
        let spool = data.insert(Spool::from_stdin(options.wait_limits)?);
        let digest = Digester::new("gate").add(spool.digest).add_words(&command).finish();
        Ok(Kind::Confirm(Confirm {
            kind: ConfirmKind::Gate { gate: describe(spool, digest)? },
            ..confirm
        }))
    })?;
    match data {
        Some(data) if exit == Exit::SUCCESS => Err(line.exec(line.command().stdin(data.reopen()?))),
        _ => Ok(exit),
    }
}

/// Puts the data's size above its lines, so that a short screen never hides how much there is.
fn describe(spool: &Spool, digest: Digest) -> Result<Gate> {
    // `find -print0` ends its lines with NUL.
    let is_nul_separated = spool.start.contains(&0) && !spool.start.contains(&b'\n');
    let (line_end, count) = if is_nul_separated { (0, spool.nuls) } else { (b'\n', spool.lines) };
    let lines =
        LongText::new(Arc::new(FileText::new(spool.reopen()?, spool.size, Some(count), line_end)));
    let heading = match spool.size {
        0 => "no data (0 bytes)".to_owned(),
        size => format!("{}, {}:", units::count(count, "line"), units::size(size)),
    };
    let (ends, is_whole) = both_ends(&lines, count);
    let preview = [vec![heading.clone()], ends].concat();
    let mut data = LongText::new(Arc::new(heading));
    data.append(lines.into_data());
    Ok(Gate { digest, preview, cut_from_lines: (!is_whole).then_some(count), data: Some(data) })
}

/// Returns the first and the last lines, and whether they are all of the data.
fn both_ends(lines: &LongText, count: u64) -> (Vec<String>, bool) {
    let mut is_whole = true;
    let mut show_from = |start: &mut u64| {
        let line = lines.line_at(*start);
        *start += line.len() as u64;
        // A secret that is cut, or has a character escaped, could no longer be found.
        let plain = text::without_colour(without_line_end(&line));
        let shown = text::visible(secrets::known().mask_bytes(&plain));
        let short = text::cut(&shown, PREVIEW_COLUMNS);
        is_whole &= short == shown;
        (!line.is_empty()).then(|| format!("| {short}"))
    };
    let mut next = 0;
    let mut shown: Vec<_> =
        std::iter::from_fn(|| show_from(&mut next)).take(PREVIEW_LINES).collect();
    let tail_start = (0..PREVIEW_LINES).fold(lines.size(), |end, _| lines.line_before(end));
    let has_gap = tail_start > next;
    if has_gap {
        let between = count.saturating_sub(2 * PREVIEW_LINES as u64).max(1);
        shown.push(format!("... {} left out ...", units::count(between, "line")));
        next = tail_start;
    }
    shown.extend(std::iter::from_fn(|| show_from(&mut next)).take(PREVIEW_LINES));
    (shown, is_whole && !has_gap)
}
