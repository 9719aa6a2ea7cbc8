//! Finds the password in an address such as `postgres://app:password@db/shop`.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

const START: &[u8] = b"://";
/// A password is looked for in this much after the `://`.
const REACH: usize = 2048;

fn ends_address(byte: &u8) -> bool {
    *byte <= b' ' || b"\"<>`".contains(byte)
}

/// Returns the text after a `://`, up to the end of the address.
fn address_at(text: &[u8], start: usize) -> &[u8] {
    let rest = &text[start..text.len().min(start + REACH)];
    &rest[..rest.iter().position(ends_address).unwrap_or(rest.len())]
}

/// Returns where a password would start in the text after a `://`.
fn after_user(address: &[u8]) -> Option<usize> {
    let colon = address.iter().position(|byte| b":/?#[,".contains(byte))?;
    let digits = address[colon + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_port =
        digits > 0 && address.get(colon + 1 + digits).is_some_and(|it| b"/,".contains(it));
    (address[colon] == b':' && !is_port).then_some(colon + 1)
}

/// People do not always escape a `/` or an `@` in a password. So it ends at the last `@` before the path.
fn password_in(address: &[u8]) -> Option<Range<usize>> {
    let start = after_user(address)?;
    let first_at = start + memchr::memchr(b'@', &address[start..])?;
    let host = address[first_at..].split(|byte| b"/?,'".contains(byte)).next()?;
    // In `docker://nginx:1.25@sha256:…`, that is a tag and a digest.
    let is_image = host.starts_with(b"@sha256:") || host.starts_with(b"@sha512:");
    Some(start..first_at + memchr::memrchr(b'@', host)?)
        .filter(|range| !range.is_empty() && !is_image)
}

pub fn passwords_in(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let has_any = memchr::memchr(b'@', text).is_some();
    let marks = has_any.then(|| memmem::find_iter(text, START)).into_iter().flatten();
    marks.filter_map(|mark| {
        let start = mark + START.len();
        let password = password_in(address_at(text, start))?;
        Some(start + password.start..start + password.end)
    })
}

pub fn without_passwords(text: &[u8]) -> Cow<'_, [u8]> {
    let mut passwords = passwords_in(text).peekable();
    if passwords.peek().is_none() {
        return text.into();
    }
    let (mut rest, mut done) = (Vec::new(), 0);
    for password in passwords {
        rest.extend_from_slice(&text[done..password.start.max(done)]);
        done = password.end.max(done);
    }
    [&rest, &text[done..]].concat().into()
}

/// If more text could still complete an address, this returns where its `://` starts.
pub(super) fn start_of_unfinished(text: &[u8]) -> Option<usize> {
    let last_word = text.iter().rev().take(REACH).take_while(|byte| !ends_address(byte)).count();
    let start = text.len() - last_word;
    let partial = || (1..START.len()).find(|&length| text.ends_with(&START[..length]));
    let whole = memmem::find(&text[start..], START).map(|mark| start + mark);
    whole.or_else(|| Some(text.len() - partial()?))
}

/// Returns where the password starts, if the text may end in the middle of one.
pub(super) fn start_of_cut_password(text: &[u8]) -> Option<usize> {
    let start = start_of_unfinished(text)? + START.len();
    let address = text.get(start..).filter(|address| !address.contains(&b'@'))?;
    Some(start + after_user(address)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passwords(text: &str) -> Vec<&str> {
        passwords_in(text.as_bytes()).map(|range| &text[range]).collect()
    }

    #[test]
    fn a_password_may_have_characters_that_should_have_been_escaped() {
        assert_eq!(passwords("'amqp://u:a/b#c@d@host/x@y'"), ["a/b#c@d"]);
        assert_eq!(passwords("smtp://me@example.org:1234@mail"), ["1234"]);
        assert_eq!(passwords("a://u:one@h,b://u:two@h"), ["one", "two"]);
    }

    #[test]
    fn a_port_or_a_user_alone_is_none() {
        for text in [
            "https://example.org:8443/@scope/name",
            "ssh://git@example.org:22/repo",
            "docker://registry/app:1@sha256:ab",
            "docker://nginx:1.25@sha256:ab",
            "http://[::1]:80/@me",
            "http://host:80 me@example.org",
            "x://user:@host",
        ] {
            assert_eq!(passwords(text), [""; 0], "{text}");
        }
    }
}
