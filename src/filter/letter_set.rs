//! Which of the rarer letters a text has. A label that lacks one of the query's cannot match, and
//! finding that out reads two bytes instead of the label.

use std::sync::LazyLock;

/// Each of these sixteen groups has a bit. The other letters are in nearly every label.
const GROUPS: &str = "b c d f g h k m p u v w x y jqz 0123456789";

/// The set of each byte. A letter that is not ASCII may stand for any other, so it has all bits.
static SET_OF_BYTE: LazyLock<[u16; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match (byte as u8).to_ascii_lowercase() {
        0x80.. => u16::MAX,
        byte => GROUPS
            .split(' ')
            .position(|group| group.contains(char::from(byte)))
            .map_or(0, |bit| 1 << bit),
    })
});

#[derive(Clone, Copy)]
pub struct LetterSet(u16);

impl LetterSet {
    pub fn of(text: &[u8]) -> Self {
        let sets = &*SET_OF_BYTE;
        Self(text.iter().fold(0, |set, &byte| set | sets[usize::from(byte)]))
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
