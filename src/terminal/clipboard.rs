//! Copies text through the terminal (OSC 52), which also works over ssh.

use base64::prelude::*;

use crate::environment::{self, Multiplexer};

/// GNU screen prints whatever is beyond its limit for one control string.
const SCREEN_PIECE: usize = 76;

/// Returns the bytes that ask the terminal to put this text on the clipboard.
pub fn request(text: &str) -> Vec<u8> {
    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).into_bytes();
    if environment::multiplexer() != Some(Multiplexer::Screen) {
        return request;
    }
    // It passes the content of a device control string on to the outer terminal.
    request.chunks(SCREEN_PIECE).flat_map(|piece| [b"\x1bP", piece, b"\x1b\\"].concat()).collect()
}

/// Says what has to be set up for a request to arrive, where that is not the default.
pub fn advice() -> Option<&'static str> {
    (environment::multiplexer() == Some(Multiplexer::Tmux))
        .then_some("tmux needs: set -g set-clipboard on")
}
