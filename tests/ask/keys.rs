//! The encodings of xterm, rxvt, tmux, screen and the Linux console.

use ask::terminal::{Decoder, Key};

use crate::support::*;

const ENCODINGS: [(Key, &[&str]); 12] = [
    (Key::Up, &["\x1b[A", "\x1bOA"]),
    (Key::Down, &["\x1b[B", "\x1bOB"]),
    (Key::Home, &["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"]),
    (Key::End, &["\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"]),
    (Key::PageDown, &["\x1b[6~"]),
    (Key::Delete, &["\x1b[3~"]),
    (Key::Backspace, &["\x7f", "\x08"]),
    (Key::Enter, &["\r", "\n", "\r\n", "\x1bOM"]),
    (Key::BackTab, &["\x1b[Z", "\x1b\t"]),
    (Key::WordLeft, &["\x1b[1;5D", "\x1b[1;3D", "\x1bOd", "\x1b\x1b[D"]),
    (Key::Char('猫'), &["猫"]),
    (Key::Click { row: 4, column: 2 }, &["\x1b[<0;3;5M\x1b[<0;3;5m"]),
];

fn decode(bytes: &[u8]) -> Vec<Key> {
    let mut decoder = Decoder::default();
    bytes.iter().filter_map(|&byte| decoder.push(byte)).collect()
}

#[test]
fn each_encoding_is_one_key() {
    for (key, encodings) in ENCODINGS {
        for encoding in encodings {
            assert_eq!(decode(encoding.as_bytes()), std::slice::from_ref(&key), "{encoding:?}");
        }
    }
}

#[test]
fn an_unknown_or_broken_sequence_swallows_no_later_key() {
    for noise in [
        &b"\x1b]"[..],
        b"\x1bP",
        b"\x1b[[A",
        b"\x1b[3$",
        b"\x1b[11^",
        b"\x1b[0;0R",
        b"\x1bOP",
        b"\xe9",
        b"\xff",
        b"\x1b[<0;0;0m",
    ] {
        let keys = decode(&[noise, b"n"].concat());
        assert_eq!(keys.last(), Some(&Key::Char('n')), "{noise:?}");
        assert_eq!(keys.iter().filter(|key| matches!(key, Key::Char(_))).count(), 1, "{noise:?}");
    }
}

#[test]
fn a_sequence_that_a_slow_link_splits_is_still_one_key() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask select Q? mon tue wed", "Q?");
    terminal
        .press(&["\x1b["])
        .drained()
        .press(&["4"])
        .drained()
        .press(&["~\x1bO"])
        .drained()
        .press(&["A", ENTER]);
    sh.ends(&mut terminal, 0, "tue\n");
}
