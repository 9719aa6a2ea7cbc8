//! Finds the record of a slot without reading the whole journal.
//!
//! The index is only a cache. Each use first reads the lines that it lacks, and checks what it
//! finds against the journal. If the two disagree, it is built again.

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::value::{self, U32Deserializer};

use super::file::Parsed;
use super::record::{Record, Slot};
use super::table::Table;
use super::{History, Journal, Saved};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::resume::Invalidation;

/// The id whose value is how many bytes of the journal the index covers.
const COVERED: Digest = Digest([0xff; 16]);

/// The index disagrees with the journal, or is not there.
struct StaleIndex;

impl From<Error> for StaleIndex {
    fn from(_: Error) -> Self {
        Self
    }
}

pub fn build(path: &Path, history: &History) -> Result<()> {
    let (locations, covered) = (history.slot_locations(), history.end());
    let entries = locations.map(|(slot, span, invalidation)| (slot, pack(span, invalidation)));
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

fn try_look_up(
    path: &Path,
    journal: &Journal,
    slot: Slot,
) -> Result<Option<Saved<Record>>, StaleIndex> {
    let mut table = Table::open(path)?.ok_or(StaleIndex)?;
    let size = journal.size()?;
    catch_up(&mut table, journal, size)?;
    let Some((span, invalidation)) = table.get(slot)?.map(unpack).transpose()? else {
        return Ok(None);
    };
    if span.end > size {
        return Err(StaleIndex);
    }
    let record: Record = serde_json::from_slice(&journal.read(span)?).map_err(|_| StaleIndex)?;
    if record.slot() == Some(slot) {
        Ok(Some(Saved { record, invalidation }))
    } else {
        Err(StaleIndex)
    }
}

/// Adds the lines that the index lacks. Applying a line twice does no harm, so neither does being
/// killed half-way.
fn catch_up(table: &mut Table, journal: &Journal, size: u64) -> Result<(), StaleIndex> {
    let covered =
        table.get(COVERED)?.filter(|&covered| covered <= size.into()).ok_or(StaleIndex)? as u64;
    if covered == size {
        return Ok(());
    }
    let parsed = Parsed::from(&journal.read(covered..size)?, covered).map_err(|_| StaleIndex)?;
    for (span, record) in parsed.records {
        for (slot, invalidation) in record.invalidations() {
            if let Some((span, _)) = table.get(slot)?.map(unpack).transpose()? {
                table.set(slot, pack(span, Some(invalidation)))?;
            }
        }
        if let Some(slot) = record.slot() {
            table.set(slot, pack(span, None))?;
        }
    }
    Ok(table.set(COVERED, parsed.end.into())?)
}

/// Packs 56 bits of offset, 56 bits of length, and the number of the invalidation.
fn pack(span: Range<u64>, invalidation: Option<Invalidation>) -> u128 {
    let reason = invalidation.map_or(0, |reason| reason as u128 + 1);
    u128::from(span.start) | u128::from(span.end - span.start) << 56 | reason << 112
}

fn unpack(packed: u128) -> Result<(Range<u64>, Option<Invalidation>), StaleIndex> {
    let field = |shift: u32| (packed >> shift) as u64 & ((1 << 56) - 1);
    // serde knows the variants by their numbers, so none can be forgotten here.
    let variant = |number| Invalidation::deserialize(U32Deserializer::<value::Error>::new(number));
    let reason = (field(112) as u32).checked_sub(1).map(variant).transpose();
    Ok((field(0)..field(0) + field(56), reason.map_err(|_| StaleIndex)?))
}
