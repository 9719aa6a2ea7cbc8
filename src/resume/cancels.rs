//! Which presses of Esc are replayed.
//!
//! When Esc is pressed, nobody knows yet what the script will make of it. It was a Back key if the
//! script then asks an earlier question again. A resumed script takes the same way back, and ends
//! on the corrected answers. In an adopted script, any question that follows makes an Esc count.

use super::Memory;
use super::memory::entries;
use crate::digest::Digest;

entries! {
    /// How many questions the attempt has had cancelled.
    Count -> u64;
    /// What that count was when a question of this name was first asked.
    CountBefore(Digest) -> u64;
}

/// Counts an Esc, and returns its number, from 1.
pub fn add(memory: &mut dyn Memory) -> u64 {
    let number = memory.get(Count).unwrap_or(0) + 1;
    memory.set(Count, number);
    number
}

/// Notes that the script asks a question for the `turn`th time. If that shows some Escs to have
/// been Back keys, it returns the number of the first of them.
pub fn first_back_key(
    memory: &mut dyn Memory,
    name: &str,
    turn: u64,
    is_adopted: bool,
) -> Option<u64> {
    let count = memory.get(Count)?;
    let before = CountBefore(Digest::of_value(name));
    if is_adopted {
        Some(1)
    } else if turn == 1 {
        memory.set(before, count);
        None
    } else {
        Some(memory.get(before).unwrap_or(0) + 1)
    }
}
