//! The fields of one object in a form.

use crate::error::Result;
use crate::formats::json::Node;
use crate::text::quoted;

/// An object whose fields are taken one by one, in any letter case. Those that are left are
/// unknown.
pub struct Fields<'a> {
    pub node: Node<'a>,
    pub rest: Vec<(String, Node<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn of(node: Node<'a>, what: &str) -> Result<Self> {
        Ok(Self { node, rest: node.entries(what)? })
    }

    /// Takes the field that has one of these names. Null counts as absent, since generated JSON is
    /// full of it.
    pub fn take(&mut self, spellings: &[&str]) -> Result<Option<Node<'a>>> {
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

    pub fn text(&mut self, spellings: &[&str]) -> Result<Option<String>> {
        self.take(spellings)?.map(Node::text).transpose()
    }

    /// Takes a field only if `read` accepts its value. Otherwise it is left, and gets a warning.
    /// Forms may have had such fields before they had a meaning, and must keep working.
    pub fn optional<T>(&mut self, name: &str, read: impl Fn(Node<'a>) -> Option<T>) -> Option<T> {
        let index = self.rest.iter().position(|(key, _)| key.eq_ignore_ascii_case(name))?;
        let value = read(self.rest[index].1);
        if value.is_some() || self.rest[index].1.is_null() {
            self.rest.remove(index);
        }
        value
    }

    pub fn optional_text(&mut self, name: &str) -> Option<String> {
        self.optional(name, |node| if node.is_bool() { None } else { node.text().ok() })
    }

    pub fn is_on(&mut self, name: &str) -> bool {
        self.optional(name, |node| node.flag().ok()).unwrap_or(false)
    }

    pub fn optional_number<T: std::str::FromStr>(&mut self, name: &str) -> Option<T> {
        self.optional(name, |node| node.text().ok()?.parse().ok())
    }

    pub fn flag(&mut self, spellings: &[&str]) -> Result<Option<bool>> {
        self.take(spellings)?.map(Node::flag).transpose()
    }
}
