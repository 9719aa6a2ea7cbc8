//! Tells the questions and answers that give consent from those that give a value. A coding agent
//! must leave the first kind to its user.

use super::adopted::IN_PLACE_OF_MESSAGE;
use super::{Kind, Question, Reply};
use crate::text::units;

/// A list that is longer than this is no choice between yes and no.
const LONGEST_YES_OR_NO: usize = 10;

/// Says whether a prompt shows that Enter alone is a no.
pub fn takes_enter_for_no(prompt: &str) -> bool {
    ["y/N", "N/y", "yes/NO"].iter().any(|it| prompt.contains(it))
}

/// Says whether the prompt of a `read` asks for permission to go on, as "Drop it?" and "Type DELETE" do.
fn asks_for_permission(prompt: &str) -> bool {
    // A bare `>` may follow any question.
    if prompt.contains(IN_PLACE_OF_MESSAGE) {
        return true;
    }
    let prompt = prompt.to_lowercase();
    let has_word = |words: &[&str]| {
        prompt.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
    };
    let asks_for_value = has_word(&["what", "which", "who", "where", "how", "name", "your"]);
    ["y/n", "n/y"].iter().any(|sign| prompt.contains(sign))
        || has_word(&["yes", "press", "hit", "continue", "proceed", "sure", "confirm"])
        || !asks_for_value && (prompt.contains('?') || prompt.trim_start().starts_with("type "))
}

impl Question {
    /// For an adopted `read`, returns its prompt with the line that stands in for a missing one.
    fn read_prompt(&self) -> Option<String> {
        let adopted = self.adopted.as_ref().filter(|it| it.is_read)?;
        Some(format!("{} {}", adopted.message, self.text))
    }

    pub fn asks_for_consent(&self) -> bool {
        match &self.kind {
            Kind::Confirm(_) => true,
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                list.len() <= LONGEST_YES_OR_NO
                    && list.iter().any(|(_, choice)| units::starts_with_yes(choice.value))
            }
            Kind::Input(_) => self.read_prompt().is_some_and(|prompt| asks_for_permission(&prompt)),
        }
    }

    /// Says whether an answer may be a yes. A script decides for itself what a typed text means, so
    /// where it asks for permission, all but a plain no may be one.
    pub fn is_agreed_to_by(&self, reply: &Reply) -> bool {
        match self.read_prompt().zip(self.adopted.as_ref()) {
            Some((prompt, adopted)) if asks_for_permission(&prompt) => {
                let is_enter = reply.written().is_some_and(|text| text.trim_ascii().is_empty());
                !(adopted.is_typed_no(&reply.value) || is_enter && takes_enter_for_no(&prompt))
            }
            _ => reply.says_yes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_for_permission_is_told_from_asking_for_a_value() {
        for prompt in ["Drop?", "Type DELETE:", "Press Enter", "Drop [Y/n]", "Drop [yes]:"] {
            assert!(asks_for_permission(prompt), "{prompt}");
        }
        for prompt in ["Port [22]:", "Which host?", "Type your name:"] {
            assert!(!asks_for_permission(prompt), "{prompt}");
        }
    }
}
