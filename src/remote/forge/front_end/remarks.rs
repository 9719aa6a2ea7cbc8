//! Tells people, once, why their vote does not count.

use std::collections::HashSet;

use super::sorted_votes::{SortedVotes, Unusable};
use crate::journal::record::PostedComment;
use crate::remote::forge::marks::Remark;
use crate::remote::forge::{Fault, Forge, comment};
use crate::system::{notes, secrets};

/// Whoever keeps writing commands must not fill the thread, or use up the token's rate limit.
const MOST_REMARKS: usize = 10;

/// The remarks that this process has come to. A list of comments may lag behind them.
#[derive(Default)]
pub struct Remarks(HashSet<Remark>);

impl Remarks {
    pub fn has_rejected(&self, reply: u64) -> bool {
        self.0.contains(&Remark::Rejects(reply))
    }

    pub fn explain(
        &mut self,
        forge: &mut Forge,
        posted: &PostedComment,
        sorted: &SortedVotes,
    ) -> Result<(), Fault> {
        let was_said = |remark: &Remark| sorted.thread.has_remark(posted, remark);
        for unusable in &sorted.unusable {
            match unusable.remark {
                Remark::Explains(id) if was_said(&Remark::Rejects(id)) => {}
                // The job's log must say why it is stuck.
                Remark::CannotCheck(_) if was_said(&unusable.remark) => {
                    notes::warn_once(note_of(unusable))
                }
                _ if was_said(&unusable.remark) => {}
                _ => self.make(forge, posted, unusable)?,
            }
        }
        Ok(())
    }

    pub fn make(
        &mut self,
        forge: &mut Forge,
        posted: &PostedComment,
        unusable: &Unusable,
    ) -> Result<(), Fault> {
        let Unusable { remark, login, why } = unusable;
        if self.0.insert(remark.clone()) && self.0.len() <= MOST_REMARKS {
            notes::note(note_of(unusable));
            forge.post(&comment::remark(&remark.mark(&posted.code), login, &secrets::mask(why)))?;
        }
        Ok(())
    }
}

fn note_of(Unusable { login, why, .. }: &Unusable) -> String {
    format!("the vote from {login} does not count: {why}")
}
