//! What format 3 has stored of the things before a question. Such digests can only be compared with
//! ones that are made in the same way, so a run that has any goes on making them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::digest::{Digest, Digester};
use crate::environment;
use crate::process::setup::{ScriptText, named_variables};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Format3Context {
    /// Only a question whose answer can be a yes has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<ScriptDigests>,
    /// All that the script has printed, and what it has printed since the previous question, byte
    /// for byte. These are `None` if the output could not be watched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recent: Option<Digest>,
    #[serde(rename = "has_keys", skip_serializing_if = "std::ops::Not::not")]
    pub had_key_presses: bool,
}

/// Stands for the script of every `ask run` around a question.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScriptDigests {
    pub arguments: Digest,
    /// This is `None` if a shell reads the script from its stdin.
    pub text: Option<Digest>,
    /// The variables that the text names and that are set. Each digest includes that of the text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, Digest>,
}

impl ScriptDigests {
    pub fn of(script: &ScriptText) -> Self {
        let text = script.text.map(|text| Digester::new("text").add(text).finish());
        let variable = |name: &str| {
            let digest =
                Digester::new("variable").add_all(text).add(environment::setting(name)?).finish();
            Some((name.to_owned(), digest))
        };
        let names = named_variables(script.text.unwrap_or_default());
        Self {
            arguments: script.arguments,
            text,
            variables: names.into_iter().filter_map(variable).collect(),
        }
    }

    /// Combines the digests of a script with those of the scripts around it.
    pub fn inside(self, outer: &Self) -> Self {
        // `ask run ./script` joins itself through the script's shebang.
        if (outer.arguments, outer.text) == (self.arguments, self.text) {
            return outer.clone();
        }
        let both =
            |outer: Digest, own: Digest| Digester::new("inside").add(outer).add(own).finish();
        let mut variables = outer.variables.clone();
        for (name, value) in self.variables {
            let combined = variables.entry(name).or_default();
            *combined = both(*combined, value);
        }
        Self {
            arguments: both(outer.arguments, self.arguments),
            text: outer.text.zip(self.text).map(|(outer, own)| both(outer, own)),
            variables,
        }
    }
}
