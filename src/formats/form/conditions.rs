//! Reads a question's `when`, and refuses a value that the earlier question can never have.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::error::Result;
use crate::formats::json::Node;
use crate::question::{
    Condition, CustomAnswer, Kind, List, Pattern, Question, RawAnswer, Rules, Select, Verdict,
    without_recommendation,
};
use crate::text::{Bytes, quoted, units};

/// No timeout can end a match here, so a longer value is not tried against a pattern.
const LONGEST_MATCHED: usize = 1_000;
/// The nearest option is found from this many characters, since comparing takes quadratic time.
const LONGEST_COMPARED: usize = 100;

pub fn parse(when: Node, earlier: &[Question]) -> Result<Vec<Condition>> {
    let entries = when.entries(r#"an object, such as {"db": "Postgres"}"#)?;
    entries.into_iter().map(|(name, wanted)| condition(&name, wanted, earlier)).collect()
}

fn condition(name: &str, wanted: Node, earlier: &[Question]) -> Result<Condition> {
    let position = |name: &str| earlier.iter().position(|question| question.name() == name);
    let index = position(name).or_else(|| position(name.trim())).ok_or_else(|| {
        wanted
            .error(format!(r#""when" names {}, which is no earlier question"#, quoted(name)))
            .hint("name the id of a question that stands above this one")
    })?;
    let written = match wanted.raw_answer()? {
        Some(RawAnswer::One(value) | RawAnswer::Lines(value)) => vec![value],
        Some(RawAnswer::Many(values)) if !values.is_empty() => values,
        _ => return Err(wanted.expected("a value, or an array of at least one")),
    };
    let mut condition = Condition { question: index, any_of: Vec::new(), heeds_case: false };
    for value in written {
        let text = value.lossy();
        let unmarked = without_recommendation(&text).map(str::trim);
        let spellings: Vec<Bytes> =
            unmarked.into_iter().chain([text.trim()]).map(Into::into).collect();
        let verdict = match &earlier[index].kind {
            Kind::Confirm(_) if units::parse_bool(text.trim().as_bytes()).is_some() => Ok(()),
            Kind::Confirm(_) => Err("write true or false".to_owned()),
            Kind::Input(input) => check_written(&input.rules, &text),
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                let (is_listed, variants) = occurrences(&list, &spellings);
                if variants > 1 && !is_listed {
                    let cause =
                        format!("{} fits several options, in other letter cases", quoted(&*text));
                    return Err(wanted.error(cause).hint("write it exactly as one of them"));
                }
                condition.heeds_case |= is_listed && variants > 0;
                if is_listed || variants > 0 { Ok(()) } else { check_custom(select, &list, &text) }
            }
        };
        verdict.map_err(|advice| {
            let (value, name) = (quoted(&*text), quoted(name));
            wanted.error(format!(r#""when" wants {value}, which {name} can never be"#)).hint(advice)
        })?;
        condition.any_of.extend(spellings);
    }
    Ok(condition)
}

/// Says whether an option has one of these values, and how many have one in another letter case.
fn occurrences(list: &List, spellings: &[Bytes]) -> (bool, usize) {
    let values = || list.iter().map(|(_, choice)| Bytes::from(choice.value).trimmed());
    let is_variant = |value: &Bytes| spellings.iter().any(|it| it.is_case_variant_of(value));
    (values().any(|value| spellings.contains(&value)), values().filter(is_variant).count())
}

fn check_custom(select: &Select, list: &List, text: &str) -> Verdict {
    let may_be_written = match select.custom_answer {
        CustomAnswer::Nobody => false,
        CustomAnswer::Anyone if select.multi.is_none() => true,
        CustomAnswer::Person | CustomAnswer::Anyone => !text.trim().is_empty(),
    };
    if may_be_written && check_written(&select.rules, text).is_ok() {
        return Ok(());
    }
    let folded = |text: &[u8]| -> String {
        let text = String::from_utf8_lossy(text);
        text.trim().chars().take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect()
    };
    let wanted = folded(text.as_bytes());
    // People also write an option's label where its value belongs.
    let likeness = |text| strsim::jaro(&wanted, &folded(text));
    let scored = list.iter().map(|(_, it)| (likeness(it.value).max(likeness(it.label)), it.value));
    let nearest = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    Err(format!("the nearest option has the value {}", quoted(nearest.unwrap_or_default().1)))
}

/// Checks that some answer which the rules allow would make the condition hold.
fn check_written(rules: &Rules, text: &str) -> Verdict {
    let trimmed = text.trim();
    let plain = Rules { error: None, ..rules.clone() };
    plain.validate(trimmed.as_bytes()).map_err(|reason| {
        let nearest = rules.integer.zip(trimmed.parse::<i64>().ok()).map(|(range, number)| {
            number.max(range.min.unwrap_or(i64::MIN)).min(range.max.unwrap_or(i64::MAX))
        });
        nearest.map_or(reason.clone(), |number| format!("{reason}; the nearest is {number}"))
    })?;
    let Some(pattern) = rules.pattern.as_ref().filter(|_| text.len() <= LONGEST_MATCHED) else {
        return Ok(());
    };
    let spellings: [String; 3] =
        [text.to_owned(), trimmed.nfc().collect(), trimmed.nfd().collect()];
    // A pattern that does not compile is reported when its question is asked.
    let allows = |it: &Pattern| spellings.iter().any(|text| it.matches(text).unwrap_or(true));
    let allows_in_any_case =
        || Pattern::new(&format!("(?i){}", pattern.source())).map_or(true, |it| allows(&it));
    if allows(pattern) || allows_in_any_case() { Ok(()) } else { Err(pattern.explain()) }
}

/// Finds the conditions that only letter case tells from another one on the same question.
pub fn heed_case_where_it_matters(questions: &mut [Question]) {
    let folded = |question, value: &Bytes| (question, value.lossy().to_lowercase());
    let mut spellings = HashMap::<_, HashSet<Vec<u8>>>::new();
    for condition in questions.iter().flat_map(|question| &question.local.when) {
        for value in &condition.any_of {
            spellings.entry(folded(condition.question, value)).or_default().insert(value.to_vec());
        }
    }
    for condition in questions.iter_mut().flat_map(|question| &mut question.local.when) {
        let has_rival = |value| spellings[&folded(condition.question, value)].len() > 1;
        condition.heeds_case |= condition.any_of.iter().any(has_rival);
    }
}
