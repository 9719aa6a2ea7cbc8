//! Random keys and resizes for every widget, without a terminal.

use ask::style::{Capabilities, Line, Size, Theme};
use ask::text::long_text::LongText;
use ask::widgets::viewer::Viewer;
use std::sync::Arc;
use std::time::Duration;

use ask::formats::form::{self, Ids};
use ask::keys::Key;
use ask::question::{Confirm, Input, InputMode, Kind, Question};
use ask::text::excerpt::Excerpt;
use ask::widgets::inspector::Inspector;
use ask::widgets::panel::{Need, Panel, PanelEvent};
use ask::widgets::timeline::{Preview, Timeline};
use ask::widgets::{Effect, Message, View, Widget};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{rounds, seed};

const NASTY: &str =
    "猫 e\u{301}\u{202e}\x1b[2J\x1b[31m👩‍👩‍👧\ta-word-too-long-for-a-narrow-terminal\r\nnext";

#[derive(Clone, Debug)]
enum UserInput {
    Key(Key),
    Resize(Size),
}

fn inputs() -> impl Strategy<Value = Vec<UserInput>> {
    use Key::*;
    let named = vec![
        Enter,
        Enter,
        Enter,
        Tab,
        BackTab,
        Backspace,
        Delete,
        Up,
        Down,
        Down,
        Left,
        Right,
        WordLeft,
        WordRight,
        WordBackspace,
        Home,
        End,
        PageUp,
        PageDown,
        Esc,
        HugePaste,
        WheelDown,
        Paste(NASTY.into()),
        Paste("y\n".into()),
        Alt('y'),
        Alt('d'),
    ];
    let key = prop_oneof![
        6 => prop::sample::select(named),
        4 => prop::sample::select("ynNa 123490c猫\u{301}\u{200d}🇳".chars().collect::<Vec<_>>()).prop_map(Char),
        2 => prop::char::range('a', 'z').prop_map(Ctrl),
        1 => (0..30usize, 0..30usize).prop_map(|(row, column)| Click { row, column }),
    ];
    let size = prop_oneof![(1..12usize, 1..8usize), (1..120usize, 1..40usize)]
        .prop_map(|(columns, rows)| Size { columns, rows });
    prop::collection::vec(
        prop_oneof![5 => key.prop_map(UserInput::Key), 1 => size.prop_map(UserInput::Resize)],
        0..60,
    )
}

fn any_capabilities() -> impl Strategy<Value = Capabilities> {
    any::<[bool; 2]>().prop_map(|[plain, unicode]| Capabilities { plain, unicode, colour: true })
}

/// Checks each frame, and returns the keys that were pressed up to the first event that `ends`.
fn drive<W: Widget>(
    widget: &mut W,
    capabilities: Capabilities,
    inputs: Vec<UserInput>,
    ends: impl Fn(&W::Event) -> bool,
) -> Option<Vec<Key>> {
    let (theme, mut size, mut pressed) =
        (Theme::new(capabilities), Size { columns: 79, rows: 24 }, Vec::new());
    for input in inputs {
        match input {
            UserInput::Resize(new) => size = new,
            UserInput::Key(key) => {
                pressed.push(key.clone());
                let mut effect = widget.handle(Message::Key(key)).effect;
                while let Effect::Validate { rules, text, .. } = &effect {
                    effect = widget.handle(Message::Validated(rules.match_pattern(text))).effect;
                }
                if matches!(effect, Effect::Event(event) if ends(&event)) {
                    return Some(pressed);
                }
            }
        }
        let frame =
            widget.draw(&View { size, theme: &theme, time_left: Some(Duration::from_secs(90)) });
        for line in &frame.lines {
            let shown = line.text();
            assert!(!shown.chars().any(|c| c.is_control() || c == '\u{202e}'), "{line:?}");
            assert!(capabilities.plain || line.width() <= size.columns, "{line:?} in {size:?}");
        }
        assert!(
            capabilities.plain
                || frame.lines.len() <= size.rows && frame.cursor.0 < frame.lines.len(),
            "{frame:?} in {size:?}"
        );
    }
    None
}

fn form() -> Vec<Question> {
    let many: Vec<_> = (0..30).map(|n| format!("{n} {NASTY}")).collect();
    let form = serde_json::json!([
        {"id": "a", "question": NASTY, "header": NASTY, "detail": NASTY.repeat(9), "default": "b",
         "options": [{"label": "a", "description": NASTY}, {"label": NASTY, "recommended": true}, "b"]},
        {"id": "b", "question": "B?", "options": many, "multiple": true, "required": true, "pattern": "a+"},
        {"id": "c", "question": "C?", "options": ["x", "y"], "custom": false, "when": {"a": ["a", "b"]}},
        {"id": "d", "question": "D?", "placeholder": NASTY, "pattern": "[^y]*", "default": "猫".repeat(50)},
        {"id": "e", "question": "E?", "secret": true},
        {"id": "f", "question": "F?", "kind": "confirm"},
    ]);
    form::parse("form", form.to_string().as_bytes(), Ids::JsonKeys).unwrap().questions
}

proptest! {
    #![proptest_config(Config { cases: rounds(64, 2000) as u32, rng_seed: RngSeed::Fixed(seed()), failure_persistence: None, ..Config::default() })]


    #[test]
    fn every_prompt_fits_and_gives_only_valid_answers(inputs in inputs(), capabilities in any_capabilities()) {
        let mut questions = form();
        let phrase = Confirm { phrase: Some(NASTY.into()), feedback: true, ..Confirm::default() };
        questions.push(Question::new("G?", Kind::Confirm(phrase)));
        for mode in [InputMode::Multiline, InputMode::SecretTwice, InputMode::SecretMultiline, InputMode::Editor] {
            questions.push(Question::new("H?", Kind::Input(Input { mode, initial: Some(NASTY.into()), ..Input::default() })));
        }
        for mut question in questions {
            question.local.when.clear();
            let mut panel = Panel::single(&question, capabilities.plain);
            if drive(&mut panel, capabilities, inputs.clone(), |event| *event == PanelEvent::Submitted).is_some() {
                let reply = panel.answers().remove(0).1;
                prop_assert_eq!(question.accept_again(&reply).map(drop), Ok(()));
                prop_assert!(!(reply.is_yes() && question.phrase().is_some()));
            }
        }
    }


    #[test]
    fn a_form_fits(inputs in inputs(), capabilities in any_capabilities()) {
        let questions = form();
        let mut panel = Panel::form(&questions, vec![Need::Ask; questions.len()], capabilities.plain);
        drive(&mut panel, capabilities, inputs, |event| *event == PanelEvent::Submitted);
    }

    #[test]
    fn the_browsers_fit(inputs in inputs(), lines in 0..200usize, unicode in any::<bool>()) {
        let capabilities = Capabilities { plain: false, colour: true, unicode };
        let excerpt = || Excerpt::of_whole(NASTY.repeat(lines).as_bytes());
        let whole = LongText::new(Arc::new(NASTY.repeat(lines)));
        drive(&mut Inspector::new(NASTY, excerpt(), whole.clone()), capabilities, inputs.clone(), |_| false);
        drive(&mut Viewer::new(Line::plain(NASTY), whole), capabilities, inputs.clone(), |_| false);
        let mut timeline = Timeline::new(NASTY, vec![false; lines + 1], |_| NASTY.to_owned());
        timeline.preview = if unicode { Preview::Output(excerpt()) } else { Preview::Text(NASTY.repeat(lines)) };
        drive(&mut timeline, capabilities, inputs, |_| false);
    }
}
