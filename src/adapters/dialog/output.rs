//! How dialog quotes and separates what was chosen.

use crate::adapters::boxes::BoxKind;
use crate::text::Bytes;

/// A tag with one of these, or with white space or the quote itself, is put in quotes.
const SPECIAL: &[u8] = b"\\#$&()*;<>?[]^`{|}~";

#[derive(Clone, Default)]
pub struct OutputFormat {
    pub separates: bool,
    pub separator: Option<Bytes>,
    pub quotes_always: bool,
    pub has_single_quotes: bool,
}

impl OutputFormat {
    pub fn apply(&self, kind: BoxKind, texts: &[Bytes]) -> Vec<u8> {
        let quotes =
            kind.is_list() && self.quotes_always || kind == BoxKind::Checklist && !self.separates;
        let texts = texts.iter().map(|text| if quotes { self.quoted(text) } else { text.to_vec() });
        match (kind, self.separator.as_deref()) {
            (BoxKind::Checklist, separator) if self.separates => {
                texts.flat_map(|text| [&text, separator.unwrap_or(b"\n")].concat()).collect()
            }
            (BoxKind::Checklist | BoxKind::Radiolist, Some(separator)) => {
                texts.flat_map(|text| [separator, &text].concat()).collect()
            }
            _ => texts.collect::<Vec<_>>().join(&b' '),
        }
    }

    fn quoted(&self, tag: &[u8]) -> Vec<u8> {
        let quote = if self.has_single_quotes { b'\'' } else { b'"' };
        if !tag.is_empty()
            && !tag
                .iter()
                .any(|byte| SPECIAL.contains(byte) || b" \t\n".contains(byte) || *byte == quote)
        {
            return tag.to_vec();
        }
        let is_escaped = |byte: u8| {
            byte == quote || byte == b'\\' || !self.has_single_quotes && SPECIAL.contains(&byte)
        };
        let escaped = tag
            .iter()
            .flat_map(|&byte| is_escaped(byte).then_some(b'\\').into_iter().chain([byte]));
        [quote].into_iter().chain(escaped).chain([quote]).collect()
    }
}
