//! Finds the ends of many lines at once, so that a long list can be copied in large pieces and not
//! line by line.

use wide::u8x16;

/// Returns the offset of each LF in a text that ends with one, if every line is a choice just as it
/// stands. That rules out a CR, a byte order mark, and a line that may be blank.
pub fn ends_of(text: &[u8]) -> Option<Vec<u32>> {
    const START_OF_MARK: u8 = 0xef;
    if memchr::memchr2(b'\r', START_OF_MARK, text).is_some() {
        return None;
    }
    let (blocks, rest) = text.as_chunks();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut ends, mut start) = (Vec::with_capacity(blocks.len() * 2), 0);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let mut feeds = line_feeds_in(block);
        while feeds != 0 {
            if text[start] <= b' ' {
                return None;
            }
            let end = index * 64 + feeds.trailing_zeros() as usize;
            ends.push(end as u32);
            (start, feeds) = (end + 1, feeds & (feeds - 1));
        }
    }
    Some(ends)
}

/// Returns a bit for each byte, which is set for an LF. Calling `memchr` for each line is slower.
#[inline(always)]
fn line_feeds_in(block: &[u8; 64]) -> u64 {
    let (parts, feed) = (block.as_chunks::<16>().0, u8x16::splat(b'\n'));
    let bits = |index: usize| u64::from(u8x16::from_array(parts[index]).simd_eq(feed).to_bitmask());
    bits(0) | bits(1) << 16 | bits(2) << 32 | bits(3) << 48
}
