//! Writes the messages about one question, within the sizes that ntfy allows. This does no I/O.

use std::time::Duration;

use super::Topic;
use super::protocol::{
    Button, Code, Description, LONGEST_DESCRIPTION, LONGEST_PUSHED_TEXT, LONGEST_TAG, Part,
    Publication, SentAnswer, Tag,
};
use crate::question::{Kind, Question, Value};
use crate::system::secrets;
use crate::text::long_text::shorten_middle;
use crate::text::secrets::MASK;
use crate::text::{self, units};

const MOST_BUTTONS: usize = 3;
const LONGEST_TITLE: usize = 200;
const LONGEST_LABEL: usize = 60;
/// A choice that is longer than this gets no button.
const LONGEST_BUTTON_BODY: usize = 200;
const LONGEST_INSTRUCTION: usize = 300;
const HIGH_PRIORITY: u8 = 4;
const LOW_PRIORITY: u8 = 2;

#[derive(Clone)]
pub struct Announcement {
    pub topic: Topic,
    pub code: Code,
    pub description: Description,
    /// The access token, which is masked if the question's own text holds it.
    pub token: Option<&'static str>,
}

impl Announcement {
    /// Returns the parts of a long description, and last the message that asks.
    pub fn publications(&self) -> Vec<Publication> {
        let json = self.description_json().into_bytes();
        let (digest, parts) = Part::split(&json);
        let short = self.asking(&Tag::ShortQuestion(json), &self.body(), false);
        if short.tags[0].len() <= LONGEST_TAG && short.fits_a_push() {
            return vec![short];
        }
        let (body, mut room) = (self.body(), LONGEST_PUSHED_TEXT);
        let asking = loop {
            let shown = shorten_middle(&body, room);
            let asking = self.asking(&Tag::LongQuestion(digest), &shown, shown != body);
            if asking.fits_a_push() || room == 0 {
                break asking;
            }
            room = room * 7 / 8;
        };
        let topic = self.topic.reply_name();
        let part =
            |message| Publication { topic: topic.clone(), message, ..Publication::default() };
        parts.into_iter().map(part).chain([asking]).collect()
    }

    fn asking(&self, tag: &Tag, body: &str, is_cut: bool) -> Publication {
        let (question, mut actions) = (&self.description.question, self.buttons());
        let lacks_yes = is_cut && question.confirm().is_some_and(|it| it.needs_whole_detail);
        let mut footer = self.footer(!actions.is_empty());
        if lacks_yes {
            actions.drain(..actions.len().min(1));
            footer += "\nTo allow it, read all of it in ask inbox.";
        }
        if is_cut || question.gate().is_some_and(|gate| gate.cut_from_lines.is_some()) {
            let of_detail = question.detail.as_ref().map_or(0, |it| it.lines().count() as u64);
            let of_data = question.gate().map_or(0, |gate| {
                gate.cut_from_lines.unwrap_or(gate.preview.len().saturating_sub(1) as u64)
            });
            let whole = units::count((of_detail + of_data).max(1), "line");
            footer = format!("Cut: only a part of {whole} is here.\n{footer}");
        }
        let message = format!("{}\n\n{footer}", self.readable(body)).trim_start().to_owned();
        Publication { message, actions, ..self.about(tag, "") }
    }

    pub fn rejection(&self, reply: String, why: &str) -> Publication {
        let rejection =
            self.about(&Tag::Rejected { reply }, &format!("The answer was rejected: {why}"));
        // The question's buttons must stay.
        Publication { sequence_id: None, ..rejection }
    }

    pub fn settlement(&self, reply: String, how: &str) -> Publication {
        Publication { priority: Some(LOW_PRIORITY), ..self.about(&Tag::Settled { reply }, how) }
    }

    fn about(&self, tag: &Tag, message: &str) -> Publication {
        Publication {
            topic: self.topic.name.clone(),
            title: self.one_line(&self.description.question.text, LONGEST_TITLE),
            message: self.one_line(message, LONGEST_PUSHED_TEXT / 2),
            tags: vec![tag.encode(self.code)],
            priority: Some(HIGH_PRIORITY),
            actions: Vec::new(),
            sequence_id: Some(self.code),
        }
    }

    fn masked(&self, text: &str) -> String {
        let text = secrets::mask(text);
        self.token.map(|token| text.replace(token, MASK)).unwrap_or(text)
    }

    /// Removes colour, and makes control characters visible.
    fn readable(&self, text: &str) -> String {
        let plain = text::without_colour(text.as_bytes());
        text::visible_lines(&self.masked(&String::from_utf8_lossy(&plain)))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn one_line(&self, text: &str, most_bytes: usize) -> String {
        let line = self.readable(text).replace('\n', " ");
        match line.floor_char_boundary(most_bytes) {
            end if end == line.len() => line,
            end => format!("{}...", &line[..end]),
        }
    }

    /// Returns the header, the question unless the title has all of it, the detail and a gate's lines.
    fn body(&self) -> String {
        let question = &self.description.question;
        let text = Some(&question.text)
            .filter(|text| text.contains('\n') || self.readable(text).len() > LONGEST_TITLE);
        self.masked(
            &question
                .header
                .iter()
                .chain(text)
                .cloned()
                .chain(question.detail_with_preview())
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    fn footer(&self, has_buttons: bool) -> String {
        let Description { question, run, host, seconds_left, .. } = &self.description;
        let mut origin = format!("From {host}");
        origin.extend(run.iter().map(|run| format!(", run {}", self.one_line(run, LONGEST_LABEL))));
        origin.extend(
            seconds_left
                .map(|left| format!(", {} left", units::countdown(Duration::from_secs(left)))),
        );
        if has_buttons {
            return origin + ".";
        }
        let what = match &question.kind {
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                let values = Value::List(
                    list.iter().take(50).map(|(_, choice)| choice.value.into()).collect(),
                );
                format!(
                    "{} {}",
                    if question.is_multi() {
                        "a line for each of your picks from"
                    } else {
                        "one of"
                    },
                    values.summary()
                )
            }
            _ => question.phrase().map_or("your answer".to_owned(), |phrase| {
                format!("{} for yes, or no", text::quoted(phrase))
            }),
        };
        let what = self.one_line(&what, LONGEST_INSTRUCTION);
        let (url, reply_topic, code) = (self.topic.url(), self.topic.reply_name(), self.code);
        format!(
            "{origin}.\nTo answer, run: ask inbox {url}\nOr publish to {reply_topic} the code {code}, a space, and {what}"
        )
    }

    fn buttons(&self) -> Vec<Button> {
        let question = &self.description.question;
        let button = |label: &str, body| {
            let label =
                Some(self.one_line(label, LONGEST_LABEL)).filter(|label| !label.trim().is_empty());
            Button {
                action: "http",
                label: label.unwrap_or("(empty)".to_owned()),
                url: self.topic.reply_url(),
                body,
                clear: true,
            }
        };
        let buttons: Vec<_> = match &question.kind {
            _ if question.is_pause() => vec![button("Continue", format!("{} yes", self.code))],
            Kind::Confirm(confirm) if confirm.phrase.is_none() => [true, false]
                .map(|yes| {
                    button(confirm.label(yes), format!("{} {}", self.code, units::yes_or_no(yes)))
                })
                .into(),
            Kind::Select(select) if select.multi.is_none() => {
                let list = select.choices.snapshot();
                let for_choice = |(position, choice): (usize, crate::question::Choice)| {
                    let reply = select.reply(&list, vec![position], None).ok()?;
                    Some(button(
                        &text::lossless(choice.label),
                        self.masked(&SentAnswer::of(self.code, question, &reply, None).encode()),
                    ))
                };
                list.iter().take(MOST_BUTTONS + 1).filter_map(for_choice).collect()
            }
            _ => Vec::new(),
        };
        let fit = buttons.len() <= MOST_BUTTONS
            && buttons.iter().all(|it| it.body.len() <= LONGEST_BUTTON_BODY);
        if fit { buttons } else { Vec::new() }
    }

    /// Encodes the description. If that is too long, the detail is shortened, and then the choices
    /// are left out, so that the answer has to be typed.
    fn description_json(&self) -> String {
        let whole = &self.description.question;
        let encode = |question: Question| {
            self.masked(
                &serde_json::to_string(&Description { question, ..self.description.clone() })
                    .unwrap_or_default(),
            )
        };
        let mut bare = whole.shortened_to(1_000).without_choices();
        (bare.text, bare.default) = (shorten_middle(&bare.text, 2_000), None);
        let smaller =
            [whole.shortened_to(LONGEST_DESCRIPTION / 3), whole.shortened_to(2_000), bare];
        smaller
            .into_iter()
            .map(encode)
            .find(|json| json.len() <= LONGEST_DESCRIPTION)
            .unwrap_or_default()
    }
}
