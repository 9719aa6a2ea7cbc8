//! Reads a form from JSON, and names every fault in it before anything is drawn.

use super::LocalOptions;
use super::accept::without_recommendation;
use super::json::{Document, Node};
use super::{
    Bytes, Choices, Chunk, Condition, Confirm, Input, InputMode, Kind, PickCount, RawAnswer,
};
use super::{CustomAnswer, KindName, Pattern, Question, Rules, Select};
use crate::error::Result;
use crate::limits;
use crate::text::{quoted, units};
use std::collections::HashMap;

const SHAPE: &str = r#"an array of questions, or an object with "questions""#;

const MOST_WARNINGS: usize = 20;

pub struct Form {
    pub questions: Vec<Question>,
    pub warnings: Vec<String>,
    /// Questions with equal patterns share one, so that it is compiled once.
    patterns: HashMap<String, Pattern>,
}

/// What the ids of a form will be used as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ids {
    JsonKeys,
    ShellVariables,
}

pub fn parse(name: &str, bytes: &[u8], ids: Ids) -> Result<Form> {
    let document = Document::decode(name, bytes)?;
    let mut form = Form { questions: Vec::new(), warnings: Vec::new(), patterns: HashMap::new() };
    let mut list = document.root()?;
    if list.is_object() {
        let mut fields = Fields::of(list, SHAPE)?;
        list = fields.take(&["questions"])?.ok_or_else(|| list.expected(SHAPE))?;
        form.warn_of_unknown(fields);
    }
    let nodes = list.items(SHAPE)?;
    limits::QUESTIONS.check(nodes.len(), "the form").map_err(|error| error.at(name))?;
    if nodes.is_empty() {
        return Err(list.expected("at least one question"));
    }
    for node in nodes {
        let question = form.question(node)?;
        if form.position_of(question.name()).is_some() {
            let twice = node.error(format!("{} names two questions", quoted(question.name())));
            return Err(twice.hint(r#"give each question an "id" of its own"#));
        }
        if ids == Ids::ShellVariables && !question.id.as_deref().is_some_and(is_identifier) {
            let name = quoted(question.name());
            let error = node.error(format!("--shell cannot make a variable of {name}"));
            return Err(error.hint(r#"give it an "id" of letters, digits and _"#));
        }
        form.questions.push(question);
    }
    Ok(form)
}

impl Form {
    fn question(&mut self, node: Node) -> Result<Question> {
        let mut fields = Fields::of(node, r#"a question, such as {"question": "Name?"}"#)?;
        let text = fields.text(&["question"])?.filter(|text| !text.trim().is_empty());
        let text = text.ok_or_else(|| node.expected(r#"a "question" with the text to ask"#))?;
        let default = fields.take(&["default"])?;
        let mut question = Question {
            text,
            id: fields.text(&["id"])?.filter(|id| !id.is_empty()),
            detail: fields.text(&["detail"])?.map(Into::into),
            header: fields.text(&["header"])?,
            local: LocalOptions {
                no_cache: fields.flag(&["cache"])? == Some(false),
                when: fields
                    .take(&["when"])?
                    .map_or(Ok(Vec::new()), |when| self.conditions(when))?,
                ..LocalOptions::default()
            },
            kind: self.kind(&mut fields, default)?,
            default: default.map(Node::raw_answer).transpose()?.flatten(),
        };
        if let (Err(reason), Some(default)) = (question.accept_default(), default) {
            let name = quoted(question.name());
            return Err(default.error(format!("the default of {name} is not valid: {reason}")));
        }
        if question.rules().is_some_and(|rules| rules.pattern.is_some()) {
            question.local.location = Some(default.unwrap_or(node).to_string());
        }
        self.warn_of_unknown(fields);
        Ok(question)
    }

    fn pattern(&mut self, node: Node) -> Result<Pattern> {
        let source = node.text()?;
        if let Some(known) = self.patterns.get(&source) {
            return Ok(known.clone());
        }
        let pattern = Pattern::new(&source).map_err(|error| error.at(node))?;
        self.patterns.insert(source, pattern.clone());
        Ok(pattern)
    }

    fn kind(&mut self, fields: &mut Fields, default: Option<Node>) -> Result<Kind> {
        let node = fields.node;
        let options = fields.take(&["options"])?.map(|list| list.items("an array of options"));
        let options = options.transpose()?.unwrap_or_default();
        let kind = match fields.take(&["kind"])? {
            Some(kind) => named_kind(kind)?,
            None => match (options.is_empty(), default.is_some_and(Node::is_bool)) {
                (true, true) => KindName::Confirm,
                (true, false) => KindName::Input,
                (false, false) => KindName::Select,
                (false, true) => {
                    let error = node.error("options with a boolean default are ambiguous");
                    return Err(error.hint(r#"say "kind": "select", or drop the options"#));
                }
            },
        };
        let pattern = fields.take(&["pattern"])?;
        let pattern = pattern.map(|node| self.pattern(node));
        let required = fields.flag(&["required"])?.unwrap_or(false);
        let rules = Rules { required, pattern: pattern.transpose()?, ..Rules::default() };
        let placeholder = fields.text(&["placeholder"])?;
        let secret = fields.flag(&["secret", "issecret"])?.unwrap_or(false);
        let multiple = fields.flag(&["multiple", "multiselect"])?.unwrap_or(false);
        let custom_answer = match fields.flag(&["custom", "isother"])? {
            None => CustomAnswer::Person,
            Some(true) => CustomAnswer::Anyone,
            Some(false) => CustomAnswer::Nobody,
        };
        match kind {
            KindName::Select if options.is_empty() => Err(node.expected(r#""options""#)),
            KindName::Input | KindName::Confirm if !options.is_empty() => {
                Err(node.error(r#"only a "select" has options"#))
            }
            KindName::Input => {
                let mode = if secret { InputMode::Secret } else { InputMode::Line };
                Ok(Kind::Input(Input { mode, placeholder, rules, ..Input::default() }))
            }
            _ if secret => Err(node.error(r#"only an "input", without options, can be secret"#)),
            KindName::Select => {
                let (choices, recommended) = self.options(options)?;
                let multi = multiple.then_some(PickCount { min: usize::from(required), max: None });
                Ok(Kind::Select(Select {
                    choices,
                    multi,
                    recommended,
                    custom_answer,
                    rules,
                    ..Select::default()
                }))
            }
            _ => Ok(Kind::Confirm(Confirm::default())),
        }
    }

    fn options(&mut self, nodes: Vec<Node>) -> Result<(Choices, Vec<Bytes>)> {
        let mut chunk = Chunk::default();
        let mut recommended = Vec::new();
        for node in nodes {
            let (mut label, mut value, mut description, mut marked) = (None, None, None, false);
            if node.is_object() {
                let mut fields = Fields::of(node, "an option")?;
                label = fields.text(&["label"])?.or(label);
                value = fields.text(&["value"])?.or(value);
                description = fields.text(&["description"])?.or(description);
                marked = fields.flag(&["recommended"])?.unwrap_or(marked);
                self.warn_of_unknown(fields);
            } else {
                label = Some(node.text()?);
            }
            let label = label.or_else(|| value.clone()).filter(|label| !label.trim().is_empty());
            let label = label.ok_or_else(|| node.expected(r#"an option with a "label""#))?;
            let unmarked = without_recommendation(&label);
            let label = unmarked.unwrap_or(&label);
            let value = value.as_deref().unwrap_or(label);
            let longest = value.len().max(label.len());
            limits::TEXT.check(longest, "an option").map_err(|error| error.at(node))?;
            if marked || unmarked.is_some() {
                recommended.push(value.into());
            }
            let description = description.unwrap_or_default();
            chunk.push_labelled(value.as_bytes(), label.as_bytes(), description.as_bytes());
        }
        Ok((Choices::complete(chunk), recommended))
    }

    fn conditions(&self, when: Node) -> Result<Vec<Condition>> {
        let condition = |(name, wanted): (String, Node)| {
            let question = self.position_of(&name).ok_or_else(|| {
                wanted
                    .error(format!(
                        r#""when" names {}, which is no earlier question"#,
                        quoted(name)
                    ))
                    .hint("name the id of a question that stands above this one")
            })?;
            let any_of = match wanted.raw_answer()? {
                Some(RawAnswer::One(value) | RawAnswer::Lines(value)) => vec![value],
                Some(RawAnswer::Many(values)) => values,
                None => return Err(wanted.expected("a value, or an array of values")),
            };
            let is_confirm = self.questions[question].confirm().is_some();
            if is_confirm && any_of.iter().any(|value| units::parse_bool(value).is_none()) {
                return Err(wanted.expected("true or false"));
            }
            let unmarked =
                |value: &Bytes| Some(without_recommendation(str::from_utf8(value).ok()?)?.into());
            let any_of = any_of.iter().filter_map(unmarked).chain(any_of.iter().cloned()).collect();
            Ok(Condition { question, any_of })
        };
        when.entries(r#"an object, such as {"db": "Postgres"}"#)?
            .into_iter()
            .map(condition)
            .collect()
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.questions.iter().position(|question| question.name() == name)
    }

    fn warn_of_unknown(&mut self, fields: Fields) {
        for (name, node) in fields.rest.iter().take(MOST_WARNINGS - self.warnings.len()) {
            self.warnings.push(format!("{node}: the unknown field {} is ignored", quoted(name)));
        }
    }
}

/// An object whose fields are taken one by one, in any letter case. Those that are left are
/// unknown.
struct Fields<'a> {
    node: Node<'a>,
    rest: Vec<(String, Node<'a>)>,
}

impl<'a> Fields<'a> {
    fn of(node: Node<'a>, what: &str) -> Result<Self> {
        Ok(Self { node, rest: node.entries(what)? })
    }

    /// Takes the field that has one of these names. Null counts as absent, since generated JSON is
    /// full of it.
    fn take(&mut self, spellings: &[&str]) -> Result<Option<Node<'a>>> {
        let is_it = |(name, _): &mut (String, Node)| {
            spellings.contains(&name.replace('_', "").to_ascii_lowercase().as_str())
        };
        let mut found = self.rest.extract_if(.., is_it).filter(|(_, node)| !node.is_null());
        match (found.next(), found.next()) {
            (Some((first, _)), Some((second, node))) => Err(node
                .error(format!("{} and {} are the same field", quoted(first), quoted(second)))
                .hint("keep one of them")),
            (first, _) => Ok(first.map(|(_, node)| node)),
        }
    }

    fn text(&mut self, spellings: &[&str]) -> Result<Option<String>> {
        self.take(spellings)?.map(Node::text).transpose()
    }

    fn flag(&mut self, spellings: &[&str]) -> Result<Option<bool>> {
        self.take(spellings)?.map(Node::flag).transpose()
    }
}

fn named_kind(node: Node) -> Result<KindName> {
    let name = node.text()?;
    let kinds = [KindName::Confirm, KindName::Select, KindName::Input];
    let kind = kinds.into_iter().find(|kind| kind.as_str().eq_ignore_ascii_case(name.trim()));
    kind.ok_or_else(|| node.expected(r#"the kind "confirm", "select" or "input""#))
}

fn is_identifier(id: &str) -> bool {
    !id.starts_with(|c: char| c.is_ascii_digit())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
