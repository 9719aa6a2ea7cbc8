//! Writes an answers file in which a comment above each entry describes its question.

use serde_json::Value as Json;

use crate::question::{KindName, Offer, variable_for};
use crate::text::{quoted, visible};

pub struct TemplateEntry<'a> {
    pub id: Option<&'a str>,
    pub question: String,
    pub kind: KindName,
    pub phrase: Option<&'a str>,
    pub is_secret: bool,
    pub offer: Offer,
    pub value: Json,
}

pub fn write(entries: &[TemplateEntry]) -> String {
    let entries: Vec<_> = entries.iter().map(TemplateEntry::text).collect();
    format!("{{\n{}\n}}\n", entries.join(",\n\n"))
}

impl TemplateEntry<'_> {
    fn text(&self) -> String {
        let comment = self.comment().into_iter().map(|line| format!("// {}", visible(line)));
        let entry = format!("{}: {:#}", Json::from(self.id.unwrap_or(&self.question)), self.value);
        let lines = comment.chain(entry.split('\n').map(str::to_owned));
        lines.map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
    }

    fn comment(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.question.lines().map(str::to_owned).collect();
        if self.is_secret {
            lines.push("This is a secret, and is never saved.".to_owned());
        }
        lines.extend(self.id.map(|id| format!("Variable: {}", variable_for(id))));
        let Offer { choices, choice_count, is_multi, default } = &self.offer;
        let mut choices = match (self.kind, self.phrase) {
            (_, Some(phrase)) => vec![phrase.to_owned(), "false".to_owned()],
            (KindName::Confirm | KindName::Gate, _) => vec!["true".to_owned(), "false".to_owned()],
            _ => choices
                .iter()
                .map(|it| if it.contains(',') { quoted(it) } else { it.clone() })
                .collect(),
        };
        if let more @ 1.. = choice_count.unwrap_or(0).saturating_sub(choices.len()) {
            choices.push(format!("and {more} more"));
        }
        if !choices.is_empty() {
            let heading = if *is_multi { "Choices, several in an array" } else { "Choices" };
            lines.push(format!("{heading}: {}", choices.join(", ")));
        }
        lines.extend(default.iter().map(|default| format!("Default: {default}")));
        lines
    }
}
