//! The question that `ask run` asks when the last run of a script is unfinished.

use std::collections::HashSet;

use super::script::ScriptCall;
use crate::command_support;
use crate::commands::forget;
use crate::error::{Failure, Result};
use crate::journal::output::Output;
use crate::journal::record::{Event, Record, StepEnd, StepOutcome};
use crate::journal::{History, NewAttempt, Prospect, ProspectKind, RunSnapshot, SummaryState};
use crate::question::{Confirm, ExtraKey, Kind, PickCount, Question};
use crate::resolve::ask_person_or_keep;
use crate::resolve::changes::{Explainer, Explanation, NewLines};
use crate::resume::Change;
use crate::style::{Line, Theme};
use crate::system::notes;
use crate::terminal::{Headless, Tty};
use crate::text::{quoted, units};
use crate::widgets::panel::ShownDoubt;
use crate::widgets::title;

const SHOWN_LINES: usize = 5;
const EDIT: ExtraKey = ExtraKey { letter: 'e', label: "pick what to redo" };

pub enum OfferAnswer {
    NothingToResume,
    StartAnew,
    /// The person has chosen to resume the run as it was with this many records.
    Resume {
        records: usize,
        kept: Option<Kept>,
    },
}

/// The changes that the person has pressed Keep for.
pub struct Kept {
    pub changes: Vec<Change>,
    pub summary: String,
}

pub fn ask(
    snapshot: &RunSnapshot,
    new: &NewAttempt,
    call: &ScriptCall,
    headless: Headless,
) -> Result<OfferAnswer> {
    let history = match &snapshot.history {
        Ok(history) if history.finished => return Ok(OfferAnswer::NothingToResume),
        Ok(history) => history,
        Err(error) => {
            notes::note(format!("a new run starts, since {}", error.cause));
            return Ok(OfferAnswer::StartAnew);
        }
    };
    let start_anew = |why: &str| {
        notes::note(format!(
            "{why}; ask run --from {} COMMAND... resumes the last one",
            snapshot.run.id()
        ));
        Ok(OfferAnswer::StartAnew)
    };
    let Ok(tty) = headless.find_person() else {
        if !snapshot.open.is_empty() || !history.saved().is_empty() {
            notes::note(
                "a new run starts, although the last is unfinished; --resume or ASK_RESUME=1 would resume it",
            );
        }
        return Ok(OfferAnswer::StartAnew);
    };
    let prospects = new.prospects(&snapshot.run, history);
    let (in_doubt, certain): (Vec<_>, Vec<_>) =
        prospects.iter().partition(|it| !it.changes.is_empty());
    let changes = changes_of(&in_doubt);
    if !is_anything_reusable(&prospects) {
        return Ok(OfferAnswer::NothingToResume);
    }
    let (theme, script) = (command_support::theme()?, call.text());
    let mut lines = how_it_ended(snapshot, history, &theme);
    let (steps, answers): (Vec<_>, Vec<_>) = certain.into_iter().partition(|it| it.summary.is_step);
    lines.extend(section("Answers that are reused", &answers, &theme));
    lines.extend(section("Steps that have run", &steps, &theme));
    // An empty row sets the buttons apart.
    lines.push(Line::plain(" "));
    let text = format!("Resume the unfinished run from {}?", units::ago(snapshot.started().age()));
    let confirm = Confirm { extra_key: Some(EDIT), ..Confirm::default() };
    let question =
        Question::new(text, Kind::Confirm(confirm)).with_detail(Line::render_all(&lines));

    let explainer = Explainer {
        run: &snapshot.run,
        setup: &new.setup,
        subject: &|_| None,
        script: script.as_deref(),
        given_files: None,
        output: NewLines::default(),
    };
    let explanation = explainer.explain(&changes);
    let doubt = (!changes.is_empty()).then(|| show(&explanation, &in_doubt, &changes, &theme));
    let resume = |kept| OfferAnswer::Resume { records: history.records().count(), kept };
    match ask_person_or_keep(&question, doubt, tty, theme, command_support::default_limits()?) {
        Ok(None) => Ok(resume(Some(Kept { changes, summary: explanation.summary() }))),
        Ok(Some(reply)) if reply.is_yes() => Ok(resume(None)),
        Ok(Some(reply)) if reply.is_no() => start_anew("a new run starts"),
        Ok(Some(_)) => match pick_what_to_redo(snapshot, history, headless) {
            // Esc goes back to the offer.
            Err(error) if error.failure == Failure::Cancelled => ask(snapshot, new, call, headless),
            picked => picked.map(|()| resume(None)),
        },
        Err(error) if error.failure == Failure::Timeout => {
            start_anew("nobody chose to resume, so a new run starts")
        }
        Err(error) => Err(error),
    }
}

/// Says whether a resume would spare the person anything. If not, it is not offered.
pub fn is_anything_reusable(prospects: &[Prospect]) -> bool {
    let changes = changes_of(&Vec::from_iter(prospects));
    prospects.iter().any(|it| {
        it.changes.is_empty()
            || matches!(it.kind, ProspectKind::FinishedStep(_))
            || it.is_covered_by(&changes)
    })
}

/// Lists saved answers or steps under a heading, after an empty line.
fn section(heading: &str, prospects: &[&Prospect], theme: &Theme) -> Vec<Line> {
    if prospects.is_empty() {
        return Vec::new();
    }
    let rows = prospects.iter().map(|it| {
        let (mark, style) = match it.summary.state {
            SummaryState::Reusable => (theme.marks.success, theme.palette.answer),
            SummaryState::No => (theme.marks.refusal, theme.palette.warning),
            SummaryState::CutOff => (theme.marks.failure, theme.palette.error),
        };
        let dot = theme.hint(format!(" {} ", theme.marks.dot));
        let result = Line::styled(&it.summary.result, style);
        (Line::styled(mark, style) + " " + title(&it.summary.subject) + dot + result).indent(2)
    });
    [Line::default(), theme.question(heading)].into_iter().chain(rows).collect()
}

/// Returns each change once, in the order in which they first bear on something.
fn changes_of(prospects: &[&Prospect]) -> Vec<Change> {
    let mut seen = HashSet::new();
    let changes = prospects.iter().flat_map(|prospect| &prospect.changes);
    changes.filter(|change| seen.insert(*change)).cloned().collect()
}

fn show(
    explanation: &Explanation,
    in_doubt: &[&Prospect],
    changes: &[Change],
    theme: &Theme,
) -> ShownDoubt {
    let mut rows = explanation.rows(theme, "since then, ");
    let (covered, others): (Vec<_>, Vec<_>) =
        in_doubt.iter().partition(|it| it.is_covered_by(changes));
    rows.extend(section(
        "Keep accepts this, and reuses these. Yes asks about each of them",
        &covered,
        theme,
    ));
    rows.extend(section("You will be asked about these again", &others, theme));
    rows.push(Line::plain(" "));
    let text = Line::render_all(&rows);
    ShownDoubt {
        text,
        offers_keep: !covered.is_empty(),
        starts_unmarked: true,
        takes_default: false,
    }
}

/// Forgets the answers and finished steps that the person picks, and marks failed ones as done.
fn pick_what_to_redo(snapshot: &RunSnapshot, history: &History, headless: Headless) -> Result<()> {
    let tty = headless.find_person().map_err(|_| Tty::closed())?;
    let (mut items, failed) = (forget::saved_items(history), history.unfinished_steps());
    let saved_count = items.len();
    items.iter_mut().for_each(|item| item.description += "; tick it to redo it");
    items.extend(failed.iter().map(|step| forget::Item {
        slot: step.slot.unwrap_or_default(),
        label: format!("step {}", step.name),
        description: "not finished; tick it to mark it as done by hand".to_owned(),
    }));
    let picked = forget::pick(tty, &items, "Change which?", Some(PickCount::default()))?;
    let redone: Vec<_> =
        picked.iter().filter(|&&it| it < saved_count).map(|&it| items[it].slot).collect();
    forget::forget(&snapshot.run, |slot, _| redone.contains(&slot))?;
    let marked = picked.iter().filter_map(|index| failed.get(index.checked_sub(saved_count)?));
    snapshot.run.lock_existing()?.mark_done_by_hand(history, marked.cloned().collect())
}

/// Says whether more could be replayed now than was shown. Forgetting only takes away, and a
/// step is marked as done only on request.
pub fn has_changed_since(history: &History, shown_records: usize) -> bool {
    let is_harmless = |it: &Record| {
        matches!(it.event, Event::Invalidate { .. } | Event::Highlight { .. })
            || it.step_end().is_some_and(StepEnd::is_new_mark)
    };
    !history.records().skip(shown_records).all(is_harmless)
}

fn how_it_ended(snapshot: &RunSnapshot, history: &History, theme: &Theme) -> Vec<Line> {
    let failure = |text: String| theme.error(format!("{} {text}", theme.marks.failure));
    let start = history.attempts.last().map_or(0, |attempt| attempt.start);
    let last_attempt: Vec<_> = history.records().skip(start).collect();
    let exit = last_attempt.iter().rev().find_map(|record| match record.event {
        Event::End { exit, .. } => Some(exit),
        _ => None,
    });
    let ending = match exit {
        None => "The last attempt was killed".to_owned(),
        Some(130) => "The last attempt was interrupted (exit 130)".to_owned(),
        Some(exit) => format!("The last attempt ended with exit {exit}"),
    };
    let is_success =
        |record: &Record| record.step_end().is_some_and(|end| end.outcome.is_success());
    let mut steps = last_attempt.iter().rev().filter_map(|record| Some((*record, record.step()?)));
    // A failure that a later try of the same step has mended is not why the script ended.
    let mut mended = Vec::new();
    let failed = steps.find(|(record, step)| {
        mended.extend(is_success(record).then_some(&step.name));
        !mended.contains(&&step.name)
    });
    let Some((record, step)) = failed else { return vec![failure(ending)] };
    let how = match record.step_end() {
        Some(end) if end.outcome == StepOutcome::Failed => format!("failed with exit {}", end.exit),
        _ => "was cut off".to_owned(),
    };
    let excerpt = Output::of_step(&snapshot.run, record).and_then(|output| output.excerpt());
    let last_lines = excerpt.map(|excerpt| excerpt.last_lines(SHOWN_LINES)).unwrap_or_default();
    let heading = failure(format!("Step {} {how}", quoted(&step.name)));
    let output = last_lines.iter().map(|line| Line::from_output(line.as_bytes()).indent(2));
    [heading].into_iter().chain(output).chain([theme.hint(ending).indent(2)]).collect()
}
