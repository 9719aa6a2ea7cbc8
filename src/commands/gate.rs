//! `ask gate`.

use super::asking::stdin_is_taken;
use super::question::{Format, ask};
use crate::cli::questions::GateArgs;
use crate::error::{Exit, Result};
use crate::process::command_line::CommandLine;
use crate::process::input::Spool;
use crate::question::{Confirm, Digester, Gate, Kind, KindName};
use crate::text::decode::without_line_end;
use crate::text::{self, units};

const SHOWN_LINES: usize = 10;
const SHOWN_COLUMNS: usize = 240;

pub fn run(GateArgs { asking, command, flags, common }: GateArgs) -> Result<Exit> {
    let line = CommandLine::new(&command)?;
    let mut data = None;
    let exit = ask(KindName::Gate, asking, &common, Format::default(), |options| {
        if common.stdin {
            return Err(stdin_is_taken("the gate's data"));
        }
        let spool = data.insert(Spool::from_stdin(options.wait_limits)?);
        let digest = Digester::new("gate").add(spool.digest).add_words(&command).finish();
        Ok(Kind::Confirm(Confirm {
            gate: Some(Gate { digest, preview: preview(spool) }),
            ..flags.into()
        }))
    })?;
    match data.filter(|_| exit == Exit::SUCCESS) {
        Some(data) => Err(line.exec(line.command().stdin(data.reopen()?))),
        None => Ok(exit),
    }
}

/// Its size first, so that a short screen never hides how much there is.
fn preview(data: &Spool) -> Vec<String> {
    // `find -print0` ends its lines with NUL.
    let is_nul_separated = data.start.contains(&0) && !data.start.contains(&b'\n');
    let lines =
        data.start.split_inclusive(|&byte| byte == if is_nul_separated { 0 } else { b'\n' });
    let show = |line: &[u8]| {
        let line = text::without_colour(without_line_end(line.strip_suffix(&[0]).unwrap_or(line)));
        format!("| {}", text::cut(&text::visible(line), SHOWN_COLUMNS))
    };
    let shown: Vec<_> = lines.take(SHOWN_LINES).collect();
    let is_whole = shown.iter().map(|line| line.len() as u64).sum::<u64>() == data.size;
    let amount = match is_nul_separated {
        true => units::size(data.size),
        false => format!("{}, {}", units::count(data.lines, "line"), units::size(data.size)),
    };
    let heading = match is_whole {
        _ if data.size == 0 => "no data (0 bytes)".to_owned(),
        true => format!("{amount}:"),
        false => format!("{amount}, starting with:"),
    };
    [heading].into_iter().chain(shown.into_iter().map(show)).collect()
}
