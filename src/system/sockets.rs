//! Tells whether this process is in a sandbox that refuses sockets, as that of Codex does.

use std::io::ErrorKind;
use std::os::unix::net::UnixStream;

pub const REFUSED: &str = "sockets are refused here, as in a sandbox";

pub fn are_refused() -> bool {
    // Nothing can listen below a file, so any other system gives another error.
    UnixStream::connect("/dev/null/socket")
        .is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
}

/// Returns the text, or in such a sandbox the real cause.
pub fn refusal_or(text: &str) -> &str {
    if are_refused() { REFUSED } else { text }
}
