//! Who is answering.

use std::{env, fs};

/// The name of this process's user, else the number. It reads `/etc/passwd` itself, since the C
/// library's look-up loads shared objects, which a static binary cannot rely on.
pub fn name() -> String {
    let number = rustix::process::getuid().as_raw().to_string();
    let listed = fs::read_to_string("/etc/passwd").ok().and_then(|passwd| {
        let line = passwd.lines().find(|line| line.split(':').nth(2) == Some(&number))?;
        line.split(':').next().map(str::to_owned)
    });
    listed.or_else(|| env::var("USER").ok().filter(|name| !name.is_empty())).unwrap_or(number)
}
