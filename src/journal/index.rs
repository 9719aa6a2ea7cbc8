//! Finds a slot's latest record without reading the journal.
//!
//! Only a cache: each use first reads the lines that it lacks, and checks what it finds against
//! the journal. On any doubt it is built again.

use std::ops::Range;
use std::path::Path;

use super::file::Parsed;
use super::record::{Dropped, Record, Slot};
use super::table::Table;
use super::{History, Journal, Saved};
use crate::error::{Error, Result};
use crate::question::Digest;

/// Its value is how many bytes of the journal the index covers.
const COVERED: Digest = Digest([0xff; 16]);
const REASONS: [Dropped; 5] = [
    Dropped::AnswerChanged,
    Dropped::StepRan,
    Dropped::Forgotten,
    Dropped::Rejected,
    Dropped::Spent,
];

/// The index disagrees with the journal, or is not there.
struct Doubt;

impl From<Error> for Doubt {
    fn from(_: Error) -> Self {
        Self
    }
}

pub fn build(path: &Path, history: &History) -> Result<()> {
    let (places, covered) = history.layout();
    let entries = places.map(|(slot, span, dropped)| (slot, pack(span, dropped)));
    let entries: Vec<_> = entries.chain([(COVERED, covered.into())]).collect();
    Table::create(path, &entries).map(drop)
}

pub fn look_up(path: &Path, journal: &Journal, slot: Slot) -> Result<Option<Saved<Record>>> {
    if let Ok(found) = try_look_up(path, journal, slot) {
        return Ok(found);
    }
    let history = journal.history()?;
    // Without the cache the next call is only slower.
    let _ = build(path, &history);
    Ok(history.into_saved(slot))
}

fn try_look_up(path: &Path, journal: &Journal, slot: Slot) -> Result<Option<Saved<Record>>, Doubt> {
    let mut table = Table::open(path)?.ok_or(Doubt)?;
    let size = journal.size()?;
    catch_up(&mut table, journal, size)?;
    let Some((span, dropped)) = table.get(slot)?.map(unpack) else { return Ok(None) };
    if span.end > size {
        return Err(Doubt);
    }
    let record: Record = serde_json::from_slice(&journal.read(span)?).map_err(|_| Doubt)?;
    if record.slot() == Some(slot) { Ok(Some(Saved { record, dropped })) } else { Err(Doubt) }
}

/// Applying a line twice does no harm, so a kill half-way through does none either.
fn catch_up(table: &mut Table, journal: &Journal, size: u64) -> Result<(), Doubt> {
    let covered =
        table.get(COVERED)?.filter(|&covered| covered <= size.into()).ok_or(Doubt)? as u64;
    if covered == size {
        return Ok(());
    }
    let parsed = Parsed::from(&journal.read(covered..size)?, covered).map_err(|_| Doubt)?;
    for (span, record) in parsed.records {
        for &slot in &record.drops {
            if let Some((span, _)) = table.get(slot)?.map(unpack) {
                table.set(slot, pack(span, Some(record.drop_reason())))?;
            }
        }
        if let Some(slot) = record.slot() {
            table.set(slot, pack(span, None))?;
        }
    }
    Ok(table.set(COVERED, parsed.end.into())?)
}

/// 56 bits of offset, 56 of length, and the reason counted from 1.
fn pack(span: Range<u64>, dropped: Option<Dropped>) -> u128 {
    let reason = REASONS.iter().position(|&reason| Some(reason) == dropped).map_or(0, |at| at + 1);
    u128::from(span.start) | u128::from(span.end - span.start) << 56 | (reason as u128) << 112
}

fn unpack(packed: u128) -> (Range<u64>, Option<Dropped>) {
    let field = |shift: u32| (packed >> shift) as u64 & ((1 << 56) - 1);
    let reason = (field(112) as usize).checked_sub(1).and_then(|at| REASONS.get(at));
    (field(0)..field(0) + field(56), reason.copied())
}
