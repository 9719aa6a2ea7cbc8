//! Puts a tool call as a question that a person can judge.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use similar::{Algorithm, ChangeTag};

use crate::question::{Confirm, Kind, Question};
use crate::text::{quoted, visible};

#[derive(Deserialize)]
pub struct ToolCall {
    hook_event_name: String,
    pub tool_name: String,
    pub tool_input: Json,
    cwd: Option<String>,
    /// Only Codex has this.
    turn_id: Option<Json>,
}

impl ToolCall {
    pub fn question(&self) -> Question {
        let lines = match &self.tool_input {
            Json::Object(fields) => describe(fields),
            other => vec![field("input", other)],
        };
        let place =
            self.cwd.as_ref().map(|cwd| format!(" in {}", visible(cwd))).unwrap_or_default();
        let text = format!("Allow {}{place}{}?", quoted(&self.tool_name), self.warning());
        let confirm = Confirm { feedback: true, needs_whole_detail: true, ..Confirm::default() };
        let mut question =
            Question::new(text, Kind::Confirm(confirm)).with_detail(lines.join("\n"));
        question.make_inert();
        question
    }

    fn warning(&self) -> &'static str {
        let input = &self.tool_input;
        let is_codex_request =
            self.turn_id.is_some() && self.hook_event_name == "PermissionRequest";
        if input["dangerouslyDisableSandbox"] == true
            || input["with_escalated_permissions"] == true
            || input["sandbox_permissions"] == "require_escalated"
        {
            ", outside the sandbox"
        } else if is_codex_request && self.tool_name == "Bash" {
            // That is the usual reason for which Codex asks, but its event does not say.
            ", which may then run outside the sandbox"
        } else if is_codex_request && self.tool_name == "apply_patch" {
            ", which may change files outside the sandbox"
        } else if self.tool_name == "Write"
            && input["file_path"].as_str().is_some_and(|it| Path::new(it).exists())
        {
            ", which replaces all that the file holds"
        } else {
            ""
        }
    }
}

/// Returns the lines for all fields. An edit's two texts become one difference, which comes last.
fn describe(fields: &Map<String, Json>) -> Vec<String> {
    let text = |name| fields.get(name).and_then(Json::as_str);
    let edit = text("old_string").zip(text("new_string"));
    let mut lines = Vec::new();
    for (name, value) in fields {
        match (&**name, value) {
            ("old_string" | "new_string", _) if edit.is_some() => {}
            ("edits", Json::Array(edits))
                if !edits.is_empty() && edits.iter().all(Json::is_object) =>
            {
                for (number, edit) in (1..).zip(edits.iter().filter_map(Json::as_object)) {
                    lines.push(format!("edit {number}:"));
                    lines.extend(describe(edit));
                }
            }
            _ => lines.push(field(name, value)),
        }
    }
    lines.extend(edit.into_iter().flat_map(|(old, new)| difference(old, new)));
    lines
}

/// A value's further lines are indented, so that they cannot pass for other fields.
fn field(name: &str, value: &Json) -> String {
    let text = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
    format!("{}: {}", visible(name), text.replace('\n', "\n    "))
}

/// Every line of both texts is shown, since a yes is for all of them.
fn difference(old: &str, new: &str) -> Vec<String> {
    const LONGEST_SEARCH: std::time::Duration = std::time::Duration::from_secs(1);
    let remark = match (old.ends_with('\n'), new.ends_with('\n')) {
        (true, false) if !new.is_empty() => {
            Some("(The line end at its end goes, so the next line is joined to it.)")
        }
        _ => None,
    };
    let [old, new] =
        [old, new].map(|text| Vec::from_iter(text.split('\n').filter(|_| !text.is_empty())));
    let deadline = std::time::Instant::now() + LONGEST_SEARCH;
    let edits = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let sign = |tag| match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    };
    let changes = edits.iter().flat_map(|edit| edit.iter_changes(&old, &new));
    changes
        .map(|change| format!("{} {}", sign(change.tag()), change.value()))
        .chain(remark.map(str::to_owned))
        .collect()
}
