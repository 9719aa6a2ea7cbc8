//! The record of an answer.

use serde::{Deserialize, Serialize};

use super::asked::Asked;
use super::fields::is_default;
use crate::digest::{Digest, Digester};
use crate::environment;
use crate::question::{Author, ForgeApproval, Offer, Question, Reply, Source};
use crate::resume::{AnswerKind, Fact, PlainAnswer};
use crate::system::{secrets, user};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub asked: Asked,
    pub reply: Reply,
    /// If a secret has been masked in the reply's value, what is known of the whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub masked: Option<MaskedValue>,
    /// In an adopted script, what was shown for the items that it picks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// An adopted script had filled in this text, so it may be true only of this machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_initial: bool,
    pub source: Source,
    /// How it has come, such as the name of a variable. Formats 1 and 2 have none of these three.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub offer: Offer,
    pub user: String,
    /// If it was supplied under a coding agent, the variable that says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The name that `ask answer --by` was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<ForgeApproval>,
    /// The ticket that `ask answer` has answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    /// It has been taken from an [`Event::UncheckedAnswer`].
    #[serde(skip)]
    pub is_unchecked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MaskedValue {
    /// It is a text with a credential, and is no more replayed than the answer to `--secret`.
    Lost,
    /// The salted digest of each of its texts.
    Digests(Vec<Digest>),
}

impl Answer {
    /// Describes an answer that this process's user gives to a question now.
    pub fn new(
        mut asked: Asked,
        question: &Question,
        reply: Reply,
        source: Source,
        via: &str,
    ) -> Self {
        let secrets = secrets::known();
        // Only a yes is compared with these, and they are the bulk of a record.
        if asked.kind_of(Some(&reply.value)) != AnswerKind::Approval
            && let Some(context) = &mut asked.context
        {
            (context.basis, asked.shown) = (None, None);
            context.printed.iter_mut().for_each(|printed| printed.parts.clear());
        }
        let is_accepted = |initial| reply.written().is_some_and(|text| text.lossy() == initial);
        let mut answer = Self {
            asked,
            masked: None,
            labels: question.labels_of(&reply, &secrets),
            is_initial: question.initial_text().is_some_and(is_accepted),
            reply,
            source,
            via: Some(via.to_owned()),
            detail: question.stored_detail(&secrets),
            offer: question.offer(&secrets),
            user: user::name(),
            agent: environment::agent_variable()
                .filter(|_| source == Source::Supplied)
                .map(str::to_owned),
            by: None,
            approval: None,
            ticket: None,
            is_unchecked: false,
        };
        answer.mask_value(question);
        answer
    }

    /// Says whether this answer only holds as long as all that came before it is unchanged.
    pub fn is_approval(&self) -> bool {
        self.asked.kind_of(Some(&self.reply.value)) == AnswerKind::Approval
    }

    pub fn is_no(&self) -> bool {
        let adopted = self.asked.adopted.as_ref();
        self.reply.is_no() || adopted.is_some_and(|it| it.is_typed_no(&self.reply.value))
    }

    /// Says whether the tag or number that it has picked now stands for something else.
    pub fn picks_other_item(&self, question: &Question) -> bool {
        let labels = |reply| question.labels_of(&reply, &secrets::known());
        // Formats 1 to 3 have found no label in a line such as `2 usb`.
        let is_unknown =
            self.asked.context.is_none() && self.labels.is_empty() && question.select().is_none();
        self.asked.adopted.is_some()
            && !is_unknown
            && question.accept_again(&self.reply).is_ok_and(|reply| labels(reply) != self.labels)
    }

    pub fn is_from_person(&self) -> bool {
        matches!(self.source, Source::Person | Source::Remote)
    }

    /// Returns what the script receives with it. `ask`'s own questions give it nothing.
    pub fn fact(&self) -> Option<Fact> {
        let mut digester = Digester::new("value");
        digester.add_all(self.reply.value.as_bool().map(|yes| [u8::from(yes)]));
        digester.add_all(self.reply.value.texts()).add_all(&self.labels);
        if let Some(MaskedValue::Digests(digests)) = &self.masked {
            digester.add_all(digests);
        }
        let name = Digester::new("question name").add(self.asked.name()).finish();
        let answer = Some(PlainAnswer { name, value: digester.finish() });
        let is_yes = self.is_approval() && self.reply.value.counts_as_yes();
        let value = digester.add_all(self.asked.shown.filter(|_| is_yes)).finish();
        let (slot, kind) = (self.asked.slot, self.asked.fact_kind());
        (self.asked.author == Author::Script).then_some(Fact { slot, value, kind, answer })
    }

    /// Returns who has answered, for a message.
    pub fn answerer(&self) -> &str {
        self.by.as_deref().unwrap_or(&self.user)
    }
}
