//! What must hold of each parser for any input. The tests and the fuzz targets share these.

use ask::journal::{History, Token};
use ask::question::answers_file::AnswersFile;
use ask::question::form::{self, Ids};
use ask::question::list::{Delimiter, ListParser};
use ask::terminal::{Decoder, Key};
use ask::text::{self, excerpt::Excerpt};

fn assert_safe(shown: &str) {
    let is_obeyed =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!shown.chars().any(is_obeyed), "{shown:?}");
}

fn assert_clear(error: &ask::error::Error) {
    assert_eq!(error.failure, ask::error::Failure::Invalid);
    error.to_string().lines().for_each(assert_safe);
}

/// Whatever reads, also reads when its end is cut off.
pub fn journal(bytes: &[u8]) {
    if let Ok(history) = History::parse(bytes) {
        assert!(history.entries().len() + history.saved().len() <= 2 * history.records().count());
        let whole_lines = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        assert!(
            History::parse(&bytes[..whole_lines]).unwrap().records().count() + 1
                >= history.records().count()
        );
    }
}

pub fn form(bytes: &[u8]) {
    match form::parse("form", bytes, Ids::JsonKeys) {
        Err(error) => assert_clear(&error),
        Ok(form) => {
            for (at, question) in form.questions.iter().enumerate() {
                assert!(
                    question.accept_default().is_ok()
                        && question.when.iter().all(|when| when.question < at)
                );
            }
        }
    }
}

pub fn answers(bytes: &[u8]) {
    match AnswersFile::parse("answers", bytes) {
        Err(error) => assert_clear(&error),
        Ok(file) => assert!(file.entries.iter().all(|entry| file.value(entry, Some(1)).is_ok())),
    }
}

/// Tried as it is, and as the content of a token.
pub fn token(bytes: &[u8]) {
    use base64::prelude::*;
    for text in
        [bytes.to_vec(), format!("ask1.{}", BASE64_URL_SAFE_NO_PAD.encode(bytes)).into_bytes()]
    {
        match Token::parse(&text) {
            Err(error) => assert_clear(&error),
            Ok(token) => {
                assert_eq!(Token::parse(token.encode().as_bytes()).unwrap().run(), token.run())
            }
        }
    }
}

/// A list reads the same wherever the pipe happens to split it.
pub fn list(bytes: &[u8]) {
    let read = |delimiter, piece: usize| {
        let mut parser = ListParser::new(delimiter, Some(":".into()));
        bytes
            .chunks(piece)
            .try_for_each(|piece| parser.push(piece))
            .and_then(|()| parser.finish())
            .map_err(|error| error.cause)?;
        let chunk = parser.take_chunk();
        Ok::<Vec<_>, String>(
            chunk.iter().map(|(_, choice)| [choice.value, choice.label].concat()).collect(),
        )
    };
    for delimiter in [Delimiter::Newline, Delimiter::Nul] {
        assert_eq!(read(delimiter, 1), read(delimiter, 4096));
    }
}

pub fn text(bytes: &[u8]) {
    let (visible, output) = (text::visible(bytes), text::visible_output(bytes));
    assert_safe(&visible);
    assert_safe(&text::without_colour(&output));
    let columns = 2 + bytes.len() % 20;
    for line in [
        text::cut(&output, columns, "..."),
        text::cut(&text::skip_columns(&output, 3), columns, ""),
    ] {
        assert_safe(&text::without_colour(&line));
        assert!(text::width(&line) <= columns, "{line:?} in {columns}");
    }
    assert_eq!(
        text::wrap(&visible, columns).collect::<String>().replace(' ', ""),
        visible.replace(' ', "")
    );
    assert!(Excerpt::of_whole(bytes).lines().count() <= 120);
}

/// Inside a paste nothing is a key.
pub fn keys(bytes: &[u8]) {
    let decode = |bytes: &[u8]| {
        let mut decoder = Decoder::default();
        bytes.iter().filter_map(|&byte| decoder.push(byte)).collect::<Vec<_>>()
    };
    assert!(decode(bytes).iter().all(|key| !matches!(key, Key::Char(c) if c.is_control())));
    if !bytes.windows(6).any(|window| window == b"\x1b[201~") {
        assert!(matches!(
            decode(&[b"\x1b[200~", bytes, b"\x1b[201~"].concat())[..],
            [Key::Paste(_)]
        ));
    }
}
