//! What differs from when an answer or a step was saved.

use serde::Serialize;

use super::setup::SetupChange;
use super::{Invalidation, Slot};
use crate::digest::Digest;

/// The rules return these, a prompt shows them, an error lists them, and Keep accepts them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Change {
    // What the script has received.
    Arguments,
    /// An answer or a step before a yes is new. This is its slot, where that is known.
    NewFact(Option<Slot>),
    /// An answer before a step has been replaced. `value` stands for what its slot holds now.
    Answer {
        slot: Slot,
        value: Option<Digest>,
    },
    /// A yes before a step has been given anew, after other output.
    YesGivenAgain(Slot),
    StepRanAgain(Slot),
    /// An earlier attempt has found such a change, and has invalidated the answer or step for it.
    Lapsed(Invalidation),

    // The script's setup.
    Setup(SetupChange),
    /// A shell reads the script from its stdin, so nobody knows whether it has been edited.
    UnseenScript,

    // What the person has been shown.
    /// These are the digests of all output, then and now.
    Output {
        from: Digest,
        to: Digest,
    },
    UnseenOutput,
    /// Another program has read keys from the terminal.
    KeyPresses,
    LastLine,
    /// A question is asked in a loop, and the text since the previous one differs.
    LoopText,
    /// A question is asked in a loop, in which an earlier answer was withheld.
    LoopShifted,

    // The menus of an adopted script.
    /// The tag or number that was chosen now has another label.
    OtherItem,
    /// It was chosen in a menu, and its work is done.
    FinishedRound,
    /// It is an Esc after which the script has asked nothing more.
    FinalCancel,

    // The finished step in this slot, whose name or command has come back.
    Name(Slot),
    Command(Slot),
    Folder(Slot),
    /// It has been given a key, or has lost it.
    KeyAddedOrDropped(Slot),
    /// It is now inside another step or script.
    Enclosure(Slot),
    /// An attempt in between ran another command under its name.
    Overwritten(Slot),
}

impl Change {
    pub fn can_be_kept(&self) -> bool {
        matches!(self, Self::Setup(_) | Self::Output { .. })
    }

    pub fn setup(&self) -> Option<&SetupChange> {
        if let Self::Setup(change) = self { Some(change) } else { None }
    }
}
