//! Rules out most choices with vector instructions, before the much slower scoring.
//!
//! `wide` uses SSE2 on x86-64 and NEON on ARM, which every such processor has.

use wide::u8x16;

const BLOCK: usize = 64;
/// Setting this bit turns a capital letter into a small one. It merges some other characters too,
/// which only lets a few more choices through.
const CASE_BIT: u8 = 0x20;

/// Letters, from the most to the least frequent in paths and prose.
const BY_FREQUENCY: &[u8] = b"/esrtiolancumdpbh";

pub struct Prefilter {
    /// The letters of a word, which a match must contain in this order.
    letters: Vec<u8x16>,
    /// The rarest of them. Looking for these first needs no branch that is hard to predict.
    rarest: Option<[u8x16; 3]>,
}

impl Prefilter {
    pub fn new(word: &[u8]) -> Self {
        let vector = |letter: &u8| u8x16::splat(letter | CASE_BIT);
        let mut rare = word.to_vec();
        rare.sort_by_key(|letter| (BY_FREQUENCY.iter().rev().position(|it| it == letter), *letter));
        rare.dedup();
        Self {
            letters: word.iter().map(vector).collect(),
            rarest: rare.first_chunk().map(|it: &[u8; 3]| it.each_ref().map(vector)),
        }
    }

    /// Says whether the label might match. One that is not ASCII always might.
    #[inline]
    pub fn allows(&self, label: &[u8]) -> bool {
        !self.lacks_rare_letter(label) && self.has_letters_in_order(label)
    }

    #[inline]
    fn lacks_rare_letter(&self, label: &[u8]) -> bool {
        let Some((rarest, last)) = self.rarest.zip(label.len().checked_sub(16)) else {
            return false;
        };
        let (mut found, mut all) = ([u8x16::ZERO; 3], u8x16::ZERO);
        // Most labels take the same number of rounds, in which their end is read several times.
        for start in (0..label.len().max(112)).step_by(16) {
            let bytes = label[start.min(last)..].first_chunk().copied().unwrap_or_default();
            let vector = u8x16::from_array(bytes) | u8x16::splat(CASE_BIT);
            found = std::array::from_fn(|index| found[index] | vector.simd_eq(rarest[index]));
            all |= vector;
        }
        let [a, b, c] = found.map(u8x16::to_bitmask);
        (all.to_bitmask() == 0) & (a.min(b).min(c) == 0)
    }

    fn has_letters_in_order(&self, label: &[u8]) -> bool {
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
            let vectors = vectors_of(block);
            if (vectors[0] | vectors[1] | vectors[2] | vectors[3]).to_bitmask() != 0 {
                return true;
            }
            let mut unseen = u64::MAX << seen;
            while let [letter, rest @ ..] = letters {
                let [a, b, c, d] =
                    vectors.map(|vector| u64::from(vector.simd_eq(*letter).to_bitmask()));
                let found = (a | b << 16 | c << 32 | d << 48) & unseen;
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

#[inline]
fn vectors_of(block: &[u8; BLOCK]) -> [u8x16; 4] {
    let parts = block.as_chunks::<16>().0;
    std::array::from_fn(|index| u8x16::from_array(parts[index]) | u8x16::splat(CASE_BIT))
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
