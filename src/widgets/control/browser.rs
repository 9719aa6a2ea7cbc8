//! Browses folders to pick a file or a folder. Each folder is shown as an ordinary list.

use super::{Action, Body, Control, InputLine, Placement, hints, select_control};
use crate::keys::Key;
use crate::question::path_rule::{self, THIS_FOLDER};
use crate::question::{
    Choices, Kind, ListDisplay, Loading, PathKind, PathRule, Question, Reply, Select, Value,
    Verdict, without_quotes,
};
use crate::style::{Size, Theme};
use crate::text::Bytes;
use crate::widgets::{InputRules, Job, TrailingKeys};

/// A folder whose entries are being read.
struct Opening {
    path: Bytes,
    choices: Choices,
    /// The entry that the cursor is to start on.
    initial: Vec<Bytes>,
    /// What has been typed after the folder's path, to filter its entries.
    typed: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Typing {
    /// It is a name if an entry has that name, and otherwise it filters.
    Typed,
    /// It is a name, even if no entry has it.
    Pasted,
    /// The person has since moved to a row.
    Done,
}

pub struct Browser {
    rule: PathRule,
    placement: Placement,
    folder: Bytes,
    entries: Choices,
    list: Box<dyn Control>,
    /// How the text in the list's filter has come there.
    typing: Typing,
    opening: Option<Opening>,
    job: Option<Job>,
    /// Why the last folder could not be opened.
    error: Option<String>,
    /// Plain mode has yet to print the folder.
    has_news: bool,
}

impl Browser {
    /// Starts on the initial or default path if there is one, and otherwise in the rule's folder.
    pub fn new(
        question: &Question,
        initial: Option<&str>,
        rule: &PathRule,
        placement: Placement,
    ) -> Self {
        let mut browser = Self {
            rule: rule.clone(),
            placement,
            folder: rule.start.clone(),
            list: list_of(Choices::default(), Vec::new(), placement),
            entries: Choices::default(),
            typing: Typing::Done,
            opening: None,
            job: None,
            error: None,
            has_news: false,
        };
        match initial.map(str::as_bytes).or(question.default_values().first().copied()) {
            Some(path) if path_rule::split(path).1.is_some() => browser.open_above(path),
            Some(path) => browser.open(path.into(), vec![THIS_FOLDER.into()]),
            None => browser.open(rule.start.clone(), Vec::new()),
        }
        browser
    }

    fn open(&mut self, path: Bytes, initial: Vec<Bytes>) {
        let choices = Choices::default();
        self.job = Some(Job::ListFolder {
            path: path.clone(),
            rule: self.rule.clone(),
            choices: choices.clone(),
        });
        self.opening = Some(Opening { path, choices, initial, typed: String::new() });
    }

    /// Opens the folder that holds a path, with the cursor on that path.
    fn open_above(&mut self, path: &[u8]) {
        let (folder, name) = path_rule::split(path);
        self.open(
            folder,
            name.map_or(Vec::new(), |name| vec![name.into(), path_rule::join(name, b"")]),
        );
    }

    fn finish_opening(&mut self) {
        let has_ended =
            |it: &mut Opening| !matches!(it.choices.snapshot().loading, Loading::InProgress);
        let Some(Opening { path, choices, initial, typed }) = self.opening.take_if(has_ended)
        else {
            return;
        };
        self.has_news = true;
        match &choices.snapshot().loading {
            Loading::Failed(error) => self.error = Some(error.cause.clone()),
            _ => {
                self.entries = choices.clone();
                (self.folder, self.list) = (path, list_of(choices, initial, self.placement));
                if !typed.is_empty() {
                    self.list.press(&Key::Text(typed));
                }
            }
        }
    }

    fn typed(&self) -> &str {
        self.list.input_line().field.map_or("", |field| field.text())
    }

    /// Opens the folder that is typed before the last slash. If there is no such folder, the text
    /// stays, so that its last name cannot pick a file of the folder that is shown.
    fn follow(&mut self, typed: &str) {
        let Some((folder, name)) = typed.rsplit_once('/') else { return };
        let mut steps = folder.split('/').peekable();
        let start = match (steps.next_if(|first| matches!(*first, "" | "~")), &self.rule.home) {
            (Some(""), _) => "/".into(),
            (Some(_), Some(home)) => home.clone(),
            (Some(tilde), None) => path_rule::join(&self.folder, tilde.as_bytes()),
            (None, _) => self.folder.clone(),
        };
        let path = steps.fold(start, |path: Bytes, step| match step {
            "" | "." => path,
            ".." => path_rule::split(&path).0,
            _ => path_rule::join(&path, step.as_bytes()),
        });
        // Enter then picks the folder that was named, and not the first one inside it.
        self.open(path, Vec::from_iter(name.is_empty().then(|| THIS_FOLDER.into())));
        if let Some(opening) = &mut self.opening {
            opening.typed = name.to_owned();
        }
    }

    /// Handles Enter after a whole name, for which a similar one must not be taken.
    fn enter_name(&mut self) -> Option<Action> {
        let name = self.typed().to_owned();
        let is_row_number = self.placement.plain && name.parse::<usize>().is_ok();
        if name.is_empty() || is_row_number || self.typing == Typing::Done {
            return None;
        } else if matches!(&*name, "." | ".." | "~") {
            self.follow(&format!("{name}/"));
            return Some(Action::Changed);
        }
        let as_folder = path_rule::join(name.as_bytes(), b"");
        let entries = self.entries.snapshot();
        let mut values = entries.iter().map(|(_, choice)| choice.value);
        match values.find(|value| *value == name.as_bytes() || **value == *as_folder) {
            Some(entry) => Some(self.activate(entry, &Key::Enter)),
            // The check of the answer says why it is not listed.
            None if self.typing == Typing::Pasted => {
                Some(self.activate(name.as_bytes(), &Key::Enter))
            }
            None => None,
        }
    }

    /// Opens or picks the entry that the list has answered with.
    fn activate(&mut self, entry: &[u8], key: &Key) -> Action {
        let path = match entry.strip_suffix(b"/") {
            Some(name)
                if *key == Key::Right
                    || self.rule.kind == PathKind::File
                    || self.placement.plain =>
            {
                self.open(path_rule::join(&self.folder, name), Vec::new());
                return Action::Changed;
            }
            _ if *key == Key::Right => return Action::Ignored,
            _ if entry == THIS_FOLDER && !self.folder.is_empty() => self.folder.clone(),
            name => path_rule::join(&self.folder, name.unwrap_or(entry)),
        };
        Action::Answer(Reply::of(Value::Text(path)), TrailingKeys::Keep)
    }
}

fn list_of(choices: Choices, initial: Vec<Bytes>, placement: Placement) -> Box<dyn Control> {
    let display = ListDisplay { hides_numbers: true, ..ListDisplay::default() };
    let initial = if placement.plain { Vec::new() } else { initial };
    let select = Select { choices, initial, display, ..Select::default() };
    select_control(&Question::new("", Kind::Select(select.clone())), &select, placement)
}

impl Control for Browser {
    fn press(&mut self, key: &Key) -> Action {
        self.finish_opening();
        if self.opening.is_some() && *key != Key::Esc {
            return Action::NotReady;
        }
        let has_failed = self.error.take().is_some();
        let is_plain_enter = self.placement.plain && *key == Key::Enter;
        let goes_up = *key == Key::Left || is_plain_enter && self.typed() == "..";
        // Plain mode reads a whole line first. Its Enter comes again, for the name in that folder.
        if is_plain_enter && !has_failed && self.typed().contains('/') {
            let typed = self.typed().to_owned();
            let has_name = !typed.ends_with('/');
            self.follow(&typed);
            return if has_name { Action::NotReady } else { Action::Changed };
        }
        if goes_up {
            self.open_above(&self.folder.clone());
            return Action::Changed;
        }
        if *key == Key::Enter
            && let Some(action) = self.enter_name()
        {
            return action;
        }
        let (before, key_for_list) = (
            self.typed().to_owned(),
            match key {
                Key::Right => Key::Enter,
                Key::Paste(text) => Key::Paste(
                    without_quotes(text.as_bytes()).map_or(text.clone(), |it| it.lossy().into()),
                ),
                _ => key.clone(),
            },
        );
        match self.list.press(&key_for_list) {
            Action::Answer(Reply { value: Value::Text(entry), .. }, _) => {
                self.activate(&entry, key)
            }
            Action::Changed => {
                let typed = self.typed().to_owned();
                self.typing = match key {
                    _ if typed == before => Typing::Done,
                    Key::Paste(_) | Key::Text(_) => Typing::Pasted,
                    _ => Typing::Typed,
                };
                if !self.placement.plain {
                    self.follow(&typed);
                }
                Action::Changed
            }
            action => action,
        }
    }

    fn refresh(&mut self) -> Action {
        self.finish_opening();
        self.list.refresh();
        if std::mem::take(&mut self.has_news) { Action::NextLine } else { Action::Ignored }
    }

    fn take_job(&mut self) -> Option<Job> {
        self.job.take().or_else(|| self.list.take_job())
    }

    fn input_rules(&self) -> InputRules {
        self.list.input_rules()
    }

    fn draft(&self) -> Option<Verdict<Reply>> {
        None
    }

    fn restore(&mut self, reply: &Reply) {
        if let Some(path) = reply.written() {
            self.open_above(path);
        }
    }

    fn input_line(&self) -> InputLine<'_> {
        let follow_up = self.placement.plain.then_some("Number or name, or .. to go up");
        InputLine { follow_up, ..self.list.input_line() }
    }

    fn body(&mut self, theme: &Theme, size: Size) -> Body {
        let path = theme.hint(if self.folder.is_empty() {
            "./".into()
        } else {
            path_rule::join(&self.folder, b"")
        });
        let mut above =
            vec![path.skip_columns((path.width() + 2).saturating_sub(size.columns)).indent(2)];
        above.extend(theme.error_rows(self.error.as_deref().unwrap_or_default(), size.columns, 2));
        above.truncate(size.rows.saturating_sub(1));
        let mut body = self.list.body(theme, Size { rows: size.rows - above.len(), ..size });
        body.prepend(above);
        body
    }

    fn hints(&self, theme: &Theme) -> Vec<String> {
        let enter =
            if self.rule.kind == PathKind::File { "enter open or choose" } else { "enter choose" };
        let mut keys: Vec<_> = self.list.counter(theme).into_iter().collect();
        keys.extend(hints([
            enter,
            &format!("{} up/open", theme.marks.left_right),
            "type a name or a path",
        ]));
        keys
    }
}
