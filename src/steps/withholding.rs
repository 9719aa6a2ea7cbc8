//! Keeps the steps around a `--no-record` step from recording its output.

use crate::process::watch::filters;
use crate::system::secrets;
use crate::system::streams::Stream;
use crate::system::watchers::{Request, Withhold};

/// Until this is dropped, the steps around this process record nothing.
pub struct Withholding {
    /// The process id of `ask run`.
    run: i32,
}

impl Withholding {
    pub fn start(run: i32) -> Self {
        tell_all(Withhold::Start);
        Self { run }
    }
}

impl Drop for Withholding {
    fn drop(&mut self) {
        // A filter such as `sed` may pass the output on at any later time.
        let may_be_filtered = |stream| filters::reads(self.run, stream).unwrap_or(true);
        if ![Stream::Stdout, Stream::Stderr].into_iter().any(may_be_filtered) {
            tell_all(Withhold::End);
        }
    }
}

/// This has no timeout, since output that overtook the request would be recorded.
fn tell_all(change: Withhold) {
    for watcher in secrets::informed_watchers() {
        watcher.insist(&Request::Withhold(change), &[]);
    }
}
