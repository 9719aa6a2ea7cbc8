//! Rules out most choices with vector instructions, before the much slower scoring.
//!
//! `wide` uses SSE2 on x86-64 and NEON on ARM, which every such processor has. The binary is built for
//! size, so these loops are spelled out and inlined by hand.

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
    #[inline(always)]
    pub fn allows(&self, label: &[u8]) -> bool {
        !self.lacks_rare_letter(label) && self.has_letters_in_order(label)
    }

    #[inline(always)]
    fn lacks_rare_letter(&self, label: &[u8]) -> bool {
        let (Some([a, b, c]), Some(last)) = (self.rarest, label.len().checked_sub(16)) else {
            return false;
        };
        let [mut has_a, mut has_b, mut has_c, mut all] = [u8x16::ZERO; 4];
        let mut start = 0;
        // Most labels take the same number of rounds, in which their end is read several times.
        while start < label.len().max(112) {
            let vector = vector_at(label, start.min(last));
            has_a |= vector.simd_eq(a);
            has_b |= vector.simd_eq(b);
            has_c |= vector.simd_eq(c);
            all |= vector;
            start += 16;
        }
        let lacks_one = has_a.to_bitmask().min(has_b.to_bitmask()).min(has_c.to_bitmask()) == 0;
        (all.to_bitmask() == 0) & lacks_one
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
