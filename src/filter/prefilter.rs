//! Rules out most choices with vector instructions, before the much slower scoring.
//!
//! `wide` uses SSE2 on x86-64 and NEON on ARM, which every such processor has. The binary is built for
//! size, so these loops are spelled out and inlined by hand.

use wide::u8x16;

const BLOCK: usize = 64;
/// Setting this bit turns a capital letter into a small one. It merges some other characters too,
/// which only lets a few more choices through.
const CASE_BIT: u8 = 0x20;

pub struct Prefilter {
    /// The letters of a word, which a match must contain in this order.
    letters: Vec<u8x16>,
}

impl Prefilter {
    pub fn new(word: &[u8]) -> Self {
        Self { letters: word.iter().map(|letter| u8x16::splat(letter | CASE_BIT)).collect() }
    }

    /// Says whether the label might match. One that is not ASCII always might.
    #[inline(always)]
    pub fn allows(&self, label: &[u8]) -> bool {
        let (mut letters, mut start) = (&self.letters[..], 0);
        let mut padded = [0; BLOCK];
        while start < label.len() {
            // The last block overlaps the one before it, so that nothing has to be copied.
            let (block, seen) = match (label[start..].first_chunk(), label.last_chunk()) {
                (Some(block), _) => (block, 0),
                (None, Some(block)) => (block, start + BLOCK - label.len()),
                (None, None) => {
                    padded[..label.len()].copy_from_slice(label);
                    (&padded, 0)
                }
            };
            let [a, b, c, d] = [
                vector_at(block, 0),
                vector_at(block, 16),
                vector_at(block, 32),
                vector_at(block, 48),
            ];
            if (a | b | c | d).to_bitmask() != 0 {
                return true;
            }
            let mut unseen = u64::MAX << seen;
            while let [letter, rest @ ..] = letters {
                let bits = |vector: u8x16| u64::from(vector.simd_eq(*letter).to_bitmask());
                let found = (bits(a) | bits(b) << 16 | bits(c) << 32 | bits(d) << 48) & unseen;
                if found == 0 {
                    break;
                }
                // Only the bytes after the first one that was found remain.
                (letters, unseen) = (rest, !(found ^ (found - 1)));
            }
            start += BLOCK;
        }
        letters.is_empty()
    }
}

#[inline(always)]
fn vector_at(bytes: &[u8], start: usize) -> u8x16 {
    let bytes = bytes[start..].first_chunk().unwrap_or(&[0; 16]);
    u8x16::from_array(*bytes) | u8x16::splat(CASE_BIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_simple_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let label: Vec<_> =
                (0..random.usize(0..200)).map(|_| random.alphabetic() as u8).collect();
            let word: Vec<_> = (0..random.usize(0..6)).map(|_| random.lowercase() as u8).collect();
            let mut rest = label.iter();
            let expected = word.iter().all(|letter| rest.any(|it| it.eq_ignore_ascii_case(letter)));
            assert_eq!(Prefilter::new(&word).allows(&label), expected);
        }
    }
}
