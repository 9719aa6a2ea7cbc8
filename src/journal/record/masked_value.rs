//! An answer whose value holds a secret. It is stored masked, so it can be replayed only by a process
//! that knows the secret too.

use super::answer::{Answer, MaskedValue};
use crate::digest::{Digest, Digester};
use crate::question::{Question, Reply, Value};
use crate::resume::Slot;
use crate::system::secrets;
use crate::text::Bytes;
use crate::text::secrets::MASK;

fn digest(slot: Slot, text: &[u8]) -> Digest {
    Digester::new("masked value").add(slot).add(text).finish()
}

fn with_texts(value: &Value, mut texts: Vec<Bytes>) -> Value {
    match (value, texts.len()) {
        (Value::Text(_), 1) => Value::Text(texts.remove(0)),
        _ => Value::List(texts),
    }
}

impl Answer {
    pub(super) fn mask_value(&mut self, question: &Question) {
        let (secrets, texts) = (secrets::known(), self.reply.value.texts());
        if !texts.iter().any(|text| secrets.are_in(text)) {
            return;
        }
        let has_credential = texts.iter().any(|text| secrets.has_credential_in(text));
        self.masked = Some(match has_credential && question.select().is_none() {
            true => MaskedValue::Lost,
            false => {
                MaskedValue::Digests(texts.iter().map(|it| digest(self.asked.slot, it)).collect())
            }
        });
        let masked = texts.iter().map(|text| Bytes(secrets.mask_bytes(text))).collect();
        self.reply.value = with_texts(&self.reply.value, masked);
    }

    pub fn is_lost(&self) -> bool {
        matches!(self.masked, Some(MaskedValue::Lost))
    }

    /// Returns the reply as it was given. A masked one is looked for among the secrets of the
    /// variables, and among the choices of the question.
    pub fn whole_reply(&self, question: Option<&Question>) -> Option<Reply> {
        let digests = match &self.masked {
            None => return Some(self.reply.clone()),
            Some(MaskedValue::Lost) => return None,
            Some(MaskedValue::Digests(digests)) => digests,
        };
        let list = question.and_then(Question::select).map(|select| select.choices.snapshot());
        let secrets = secrets::known();
        let restore = |(masked, wanted): (&Bytes, &Digest)| {
            let fill =
                |secret: Vec<u8>| masked.lossy().replace(MASK, &String::from_utf8_lossy(&secret));
            let filled = secrets.texts_of_variables().map(|secret| fill(secret)[..].into());
            let choices = list.iter().flat_map(|list| list.iter()).map(|(_, it)| it.value.into());
            let mut candidates = [masked.clone()].into_iter().chain(filled).chain(choices);
            candidates.find(|text: &Bytes| digest(self.asked.slot, text) == *wanted)
        };
        let texts =
            self.reply.value.texts().iter().zip(digests).map(restore).collect::<Option<_>>()?;
        Some(Reply { value: with_texts(&self.reply.value, texts), ..self.reply.clone() })
    }
}
