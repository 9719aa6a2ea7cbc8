//! Reads a form from JSON, and names every fault in it before anything is drawn.

mod conditions;
mod fields;

use self::fields::Fields;

use crate::error::Result;
use crate::formats::json::{Document, Node};
use crate::limits;
use crate::question::{
    Choices, Chunk, Confirm, CustomAnswer, Input, InputMode, IntegerRange, Kind, KindName,
    LocalOptions, PathInput, Pattern, PickCount, Question, Rules, Select, without_recommendation,
};
use crate::text::{Bytes, quoted};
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
    let mut unnamed = HashMap::<_, usize>::new();
    nodes
        .iter()
        .filter_map(|&node| text_without_id(node))
        .for_each(|text| *unnamed.entry(text).or_default() += 1);
    for node in nodes {
        let mut question = form.question(node)?;
        // Questions that share a text are told apart by their headers.
        if question.id.is_none() && unnamed.get(&question.text).is_some_and(|&count| count > 1) {
            question.id = question.header.clone().filter(|header| !header.is_empty());
        }
        if form.position_of(question.name()).is_some() {
            let twice = node.error(format!("{} names two questions", quoted(question.name())));
            return Err(twice.hint(r#"give each question an "id" or a "header" of its own"#));
        }
        if ids == Ids::ShellVariables && !question.id.as_deref().is_some_and(is_identifier) {
            let name = quoted(question.name());
            let error = node.error(format!("--shell cannot make a variable of {name}"));
            return Err(error.hint(r#"give it an "id" of letters, digits and _"#));
        }
        form.questions.push(question);
    }
    conditions::heed_case_where_it_matters(&mut form.questions);
    Ok(form)
}

impl Form {
    fn question(&mut self, node: Node) -> Result<Question> {
        let mut fields = Fields::of(node, r#"a question, such as {"question": "Name?"}"#)?;
        let text = fields.text(&["question"])?.filter(|text| !text.trim().is_empty());
        let text = text.ok_or_else(|| node.expected(r#"a "question" with the text to ask"#))?;
        let default = fields.take(&["default"])?;
        let mut question = Question {
            cut_from_lines: None,
            adopted: None,
            text,
            id: fields.text(&["id"])?.filter(|id| !id.is_empty()),
            detail: fields.text(&["detail"])?.map(Into::into),
            header: fields.text(&["header"])?,
            local: LocalOptions {
                no_cache: fields.flag(&["cache"])? == Some(false),
                when: fields
                    .take(&["when"])?
                    .map_or(Ok(Vec::new()), |when| conditions::parse(when, &self.questions))?,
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
        let rules = Rules {
            required,
            pattern: pattern.transpose()?,
            error: fields.optional_text("error"),
            ..Rules::default()
        };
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
            KindName::Input => input(fields, secret, placeholder, rules),
            _ if secret => Err(node.error(r#"only an "input", without options, can be secret"#)),
            KindName::Select => {
                let multi = multiple.then(|| pick_count(fields, required)).transpose()?;
                let initial = fields.optional("initial", initial_values).unwrap_or_default();
                Ok(Kind::Select(Select {
                    multi,
                    custom_answer,
                    initial,
                    rules,
                    ..self.options(options)?
                }))
            }
            _ => {
                let initial = fields.optional("initial", |node| node.flag().ok());
                Ok(Kind::Confirm(Confirm { initial, ..Confirm::default() }))
            }
        }
    }

    fn options(&mut self, nodes: Vec<Node>) -> Result<Select> {
        let mut preview_texts = Vec::new();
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
                if let Some(preview) = fields.optional_text("preview") {
                    preview_texts.resize(chunk.len(), String::new());
                    preview_texts.push(preview);
                }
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
        Ok(Select {
            choices: Choices::complete(chunk),
            recommended,
            preview_texts,
            ..Select::default()
        })
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.questions.iter().position(|question| question.name() == name)
    }

    fn warn_of_unknown(&mut self, fields: Fields) {
        for (name, node) in fields.rest.iter().take(MOST_WARNINGS - self.warnings.len()) {
            self.warnings.push(format!(
                "{node}: the field {} is ignored: it is unknown here, or has the wrong type",
                quoted(name)
            ));
        }
    }
}

fn text_without_id(question: Node) -> Option<String> {
    let mut fields = Fields::of(question, "").ok()?;
    let text = fields.text(&["question"]).ok()??;
    if fields.optional_text("id").is_none_or(|id| id.is_empty()) { Some(text) } else { None }
}

fn input(
    fields: &mut Fields,
    is_secret: bool,
    placeholder: Option<String>,
    mut rules: Rules,
) -> Result<Kind> {
    let mode = match (is_secret, fields.is_on("multiline")) {
        (true, true) => InputMode::SecretMultiline,
        (true, false) if fields.is_on("twice") => InputMode::SecretTwice,
        (true, false) => InputMode::Secret,
        (false, true) => InputMode::Multiline,
        (false, false) => InputMode::Line,
    };
    if fields.is_on("integer") {
        rules.integer = Some(IntegerRange {
            min: fields.optional_number("min"),
            max: fields.optional_number("max"),
        });
    }
    if rules.integer.is_some_and(IntegerRange::is_empty) {
        return Err(fields.node.error(r#""min" is greater than "max""#));
    }
    let path = (!is_secret && fields.is_on("path")).then(PathInput::default);
    Ok(Kind::Input(Input {
        mode,
        placeholder,
        initial: fields.optional_text("initial"),
        path,
        rules,
        ..Input::default()
    }))
}

fn pick_count(fields: &mut Fields, is_required: bool) -> Result<PickCount> {
    let min = fields.optional_number("min").unwrap_or(0).max(usize::from(is_required));
    match fields.optional_number("max") {
        Some(max) if max < min => Err(fields.node.error(r#""min" is greater than "max""#)),
        max => Ok(PickCount { min, max }),
    }
}

/// Reads the values that a list starts with. An option's label may end in "(Recommended)".
fn initial_values(node: Node) -> Option<Vec<Bytes>> {
    let nodes = if node.is_array() { node.items("").ok()? } else { vec![node] };
    let value = |node: Node| {
        node.text().ok().map(|text| without_recommendation(&text).unwrap_or(&text).into())
    };
    nodes.into_iter().map(value).collect()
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
