//! Finds the text of the lines that are new. The run has only their digests, so the text comes from
//! the memory of the watchers.

use crate::digest::Digest;
use crate::journal::{Attempt, Run};
use crate::limits::MIB;
use crate::printed::{Difference, Lines};
use crate::process::setup::digest_text;
use crate::process::watch::SECRET;
use crate::resume::output::{LineFiles, Printed};
use crate::resume::setup::{Part, salted};
use crate::style::{Line, Theme};
use crate::system::secrets;
use crate::system::watchers::{self, PATIENCE, Request, Watcher};
use crate::text::escape::without_control_sequences;
use crate::text::secrets::MASK;
use crate::text::{self, Bytes, units};

/// Of a longer script, only that it has been edited is told.
const LONGEST_SCRIPT: usize = 2 * MIB as usize;

/// Under tmux and screen, programs print this with the code that ends a colour.
const SHIFT_IN: u8 = 0x0f;

#[derive(Clone, Default)]
pub struct NewLines {
    /// Their text, masked and safe to show. The oldest lines of a long output are missing.
    pub texts: Vec<String>,
    /// How many lines are new, and how many are gone.
    pub count: usize,
    pub gone: usize,
}

impl NewLines {
    pub fn of_texts(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let secrets = secrets::known();
        let show = |line: &[u8]| {
            let mut line = without_control_sequences(line.trim_ascii_end());
            line.retain(|&byte| byte != SHIFT_IN);
            let line = secrets.mask_bytes(&line);
            let line = text::lossless(&line).replace(&*text::lossless(SECRET), MASK);
            text::visible(line.replace('\t', "    "))
        };
        let texts: Vec<_> = texts.into_iter().map(|line| show(line.as_ref())).collect();
        Self { count: texts.len(), texts, gone: 0 }
    }

    pub fn of_output(attempt: &Attempt, printed: &Printed, (then, now): (Lines, Lines)) -> Self {
        let Difference { new, gone } = now.difference_from(&then);
        let watchers = attempt.token.watchers.iter().flatten().rev();
        let mut texts = Vec::<Option<Bytes>>::new();
        for (enclosing, lines) in watchers.zip(printed.locate(&new, &attempt.run)) {
            let reply = enclosing.watcher.request(&Request::Texts(lines), &[], PATIENCE);
            texts.extend(
                serde_json::from_slice::<Vec<_>>(&reply.unwrap_or_default()).unwrap_or_default(),
            );
        }
        Self { count: new.len(), gone, ..Self::of_texts(texts.into_iter().flatten()) }
    }

    /// `from` and `to` are the digests of the script's two texts. `own` may be the newer one.
    pub(super) fn of_script(
        run: &Run,
        from: Digest,
        to: Digest,
        own: Option<&[u8]>,
    ) -> Option<Self> {
        let own = own.filter(|text| script_digest(run, text) == to).map(<[u8]>::to_vec);
        let text = own.or_else(|| fetch_script(to))?;
        let Difference { new, gone } =
            Lines::of_text(&text, run.salt()).difference_from(&run.read(from, None)?);
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
        Some(Self { gone, ..Self::of_texts(new.iter().map(|&(_, index)| lines[index])) })
    }

    /// Returns a clause such as `: 2 lines are new, and 1 is gone`, or nothing if that is not known.
    pub(super) fn counts(&self) -> String {
        let lines = |count: usize| units::count(count as u64, "line");
        let are = |count: usize| if count == 1 { "is" } else { "are" };
        match (self.count, self.gone) {
            (0, 0) => String::new(),
            (new, 0) => format!(": {} {} new", lines(new), are(new)),
            (0, gone) => format!(": {} {} gone", lines(gone), are(gone)),
            (new, gone) => {
                format!(": {} {} new, and {gone} {} gone", lines(new), are(new), are(gone))
            }
        }
    }

    pub fn rows(&self, theme: &Theme) -> Vec<Line> {
        let missing = (self.count - self.texts.len()) as u64;
        let gap = format!("  ({} too far back to be shown)", units::count(missing, "line"));
        let rows = self.texts.iter().map(|line| theme.accent(format!("  + {line}")));
        (missing > 0).then(|| theme.hint(gap)).into_iter().chain(rows).collect()
    }
}

fn fetch_script(digest: Digest) -> Option<Vec<u8>> {
    let request = Request::Fetch(digest.to_string());
    watchers::around().iter().find_map(|watcher| watcher.request(&request, &[], PATIENCE).ok())
}

/// Returns the texts of the scripts around this process, in a resumed attempt.
pub fn script_texts(attempt: &Attempt) -> Vec<Vec<u8>> {
    let setup = attempt.token.basis().setup;
    let scripts = setup.iter().filter(|(part, ..)| *part == Part::Script);
    scripts.filter_map(|(.., digest)| fetch_script(digest)).collect()
}

fn script_digest(run: &Run, text: &[u8]) -> Digest {
    salted(digest_text(text), run.salt())
}

/// Stores the digests of a script's lines, so that a later attempt can show what has been edited.
pub fn store_script(run: &Run, text: &[u8]) {
    if (1..=LONGEST_SCRIPT).contains(&text.len()) {
        run.store_lines(script_digest(run, text), || Lines::of_text(text, run.salt()));
    }
}

/// Lets the questions of a resumed attempt get at the script's text, as it was when that started.
pub fn hand_script_to_watcher(attempt: &Attempt, text: &[u8], watcher: &Watcher) {
    if attempt.token.is_resumed() && (1..=LONGEST_SCRIPT).contains(&text.len()) {
        let id = script_digest(&attempt.run, text).to_string();
        let _ = watcher.request(&Request::Store(id), text, PATIENCE);
    }
}
