//! The encodings of xterm, rxvt, tmux, screen and the Linux console.

use ask::keys::{Decoder, Key};

use crate::support::*;

const ENCODINGS: [(Key, &[&str]); 17] = [
    (Key::Ctrl('c'), &["\x1b[99;5u", "\x1b[27;5;99~", "\x1b[99;5:1u\x1b[99;5:3u"]),
    (Key::Ctrl('z'), &["\x1a", "\x1b[122;5u", "\x1b[27;5;122~"]),
    (Key::Char('8'), &["\x1bOx", "\x1b[57407u"]),
    (Key::Up, &["\x1b[A", "\x1bOA"]),
    (Key::Down, &["\x1b[B", "\x1bOB"]),
    (Key::Home, &["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"]),
    (Key::End, &["\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"]),
    (Key::PageDown, &["\x1b[6~"]),
    (Key::Delete, &["\x1b[3~"]),
    (Key::Backspace, &["\x7f", "\x08"]),
    (Key::Ctrl('j'), &["\n"]),
    (Key::Ctrl('_'), &["\x1f"]),
    (Key::Enter, &["\r", "\r\n", "\x1bOM"]),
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

#[test]
fn a_release_or_a_key_with_another_modifier_is_no_key() {
    for sequence in
        ["\x1b[13;1:3u", "\x1b[1;1:3B", "\x1b[6;1:3~", "\x1b[121;9u", "\x1b[1;17A", "\x1b[13;33u"]
    {
        assert_eq!(decode(sequence.as_bytes()), [], "{sequence:?}");
    }
}

#[test]
fn an_encoded_ctrl_c_interrupts_the_script_once() {
    let sh = Sandbox::new();
    sh.write("s.sh", "trap 'echo INT' INT; ask input Q?; sleep 0.2 & wait; echo end");
    sh.answers("exec ask run -q bash s.sh", &["\x1b[27;5;99~"], 0, "INT\nend\n");
}

#[test]
fn cr_lf_is_one_enter_and_two_enters_are_two() {
    let sh = Sandbox::new();
    let calls = "ask input Q?; ask input Next? -d default";
    let mut terminal = sh.prompt(calls, "Q?");
    sh.ends(terminal.send("a\r\n").see("Next?").send("b\r\n"), 0, "a\nb\n");
    sh.ends(sh.prompt("ask input Q?; ask input Next?", "Q?").send("a\r\r"), 0, "a\n\n");
}

#[test]
fn an_enter_that_is_typed_ahead_ends_the_line_of_a_following_read() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt(r#"ask input Q?; read -r line; echo "[$line]""#, "Q?");
    sh.ends(terminal.send("a\rb\r"), 0, "a\n[b]\n");
}
