//! What must hold of each parser for any input. The tests and the fuzz targets share these.

use ask::digest::Digest;
use ask::formats::answers_file::AnswersFile;
use ask::formats::form::{self, Ids};
use ask::formats::list::{Delimiter, ListFormat, ListParser};
use ask::journal::{History, Token};
use ask::keys::{Decoder, Key};
use ask::question::{Confirm, Kind, Question};
use ask::remote::ntfy::Topic;
use ask::remote::ntfy::board::Board;
use ask::remote::ntfy::protocol::{Part, Received, SentAnswer, Tag};
use ask::style::{Capabilities, Line, Size, Theme};
use ask::text;
use ask::text::excerpt::Excerpt;
use ask::widgets::panel::Panel;
use ask::widgets::{View, Widget};

fn assert_safe(shown: &str) {
    let is_obeyed =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!shown.chars().any(is_obeyed), "{shown:?}");
}

fn assert_clear(error: &ask::error::Error) {
    assert_eq!(error.failure, ask::error::Failure::Invalid);
    error.to_string().lines().for_each(assert_safe);
}

/// A journal that a crash has cut off anywhere still reads, and has lost only the cut record.
pub fn journal(bytes: &[u8]) {
    let Ok(history) = History::parse(bytes) else { return };
    let describe = |history: &History| -> Vec<_> {
        history.records().map(|record| serde_json::to_string(record).unwrap()).collect()
    };
    // An unfinished last line may be anything, so only whole lines are cut.
    let bytes = &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)];
    let cut =
        &bytes[..bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % (bytes.len() + 1)];
    let kept = describe(&History::parse(cut).unwrap());
    let whole_lines =
        cut.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let whole_records = whole_lines.filter(|line| line.contains(&b'{')).count().saturating_sub(1);
    assert!(describe(&history).starts_with(&kept));
    assert!([whole_records, whole_records + 1].contains(&kept.len()));
}

pub fn form(bytes: &[u8]) {
    match form::parse("form", bytes, Ids::JsonKeys) {
        Err(error) => assert_clear(&error),
        Ok(form) => {
            for (at, question) in form.questions.iter().enumerate() {
                assert!(
                    question.accept_default().is_ok()
                        && question.local.when.iter().all(|when| when.question < at)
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

/// The bytes are tried as they are, and as the content of a token.
pub fn token(bytes: &[u8]) {
    use base64::prelude::*;
    for text in
        [bytes.to_vec(), format!("ask2.{}", BASE64_URL_SAFE_NO_PAD.encode(bytes)).into_bytes()]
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
        let mut parser = ListParser::new(ListFormat {
            delimiter,
            separator: Some(":".into()),
            ..ListFormat::default()
        });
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
    let (visible, output) = (text::visible(bytes), Line::from_output(bytes));
    assert_safe(&visible);
    assert_safe(output.text());
    assert_eq!(text::without_colour(output.render().as_bytes()), output.text().as_bytes());
    let columns = 2 + bytes.len() % 20;
    for line in [output.skip_columns(3).cut(columns, ""), output.cut(columns, "...")] {
        assert!(line.width() <= columns, "{line:?} in {columns}");
    }
    let rows: String = text::wrap(&visible, columns).map(|row| &visible[row]).collect();
    assert_eq!(rows.replace(' ', ""), visible.replace(' ', ""));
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

/// No line from an ntfy server gives a yes without the code and the phrase, or reaches the screen
/// as a control code. Each line is also tried as the description of a question.
pub fn ntfy(bytes: &[u8]) {
    let (topic, now, mut board) =
        (Topic::parse("http://h/t").unwrap(), std::time::Instant::now(), Board::default());
    let guarded = Question::new(
        "Q?",
        Kind::Confirm(Confirm { phrase: Some("§§".into()), ..Confirm::default() }),
    );
    for line in bytes.split(|&byte| byte == b'\n') {
        let received = Received::parse(line).unwrap_or_default();
        board.receive(&received, &topic, now);
        if SentAnswer::received(&received)
            .is_some_and(|it| it.accept(&guarded).is_ok_and(|it| it.is_yes()))
        {
            assert!(
                ["§§", "00a7", "00A7", "base64"].iter().any(|it| received.message.contains(it))
            );
        }
        let (description, parts) = Part::split(line);
        let tag = match line.len() % 2 {
            0 => Tag::LongQuestion(description),
            _ => Tag::ShortQuestion(line.to_vec()),
        };
        let tags = vec![tag.encode(Digest(description.0))];
        let message = Received { event: "message".into(), ..Received::default() };
        parts.into_iter().for_each(|part| {
            board.receive(&Received { message: part, ..message.clone() }, &topic, now)
        });
        board.receive(&Received { topic: "t".into(), tags, ..message }, &topic, now);
    }
    for description in board.questions.iter().filter_map(|posted| posted.description.as_ref()) {
        let question = description.question.for_remote_prompt();
        let theme = Theme::new(Capabilities { plain: false, colour: true, unicode: true });
        let view = View { size: Size { columns: 40, rows: 10 }, theme: &theme, time_left: None };
        Panel::single(&question, false)
            .draw(&view)
            .lines
            .iter()
            .for_each(|line| assert_safe(line.text()));
        assert!(!question.is_secret());
    }
}
