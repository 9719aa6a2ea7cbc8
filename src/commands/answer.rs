//! `ask answer`.

use super::find_person;
use super::pending::{OpenQuestion, open_questions};
use crate::cli::Environment;
use crate::cli::runs::AnswerArgs;
use crate::error::{Error, Exit, Result};
use crate::journal::record::Open;
use crate::prompt::ask_person;
use crate::question::{Bytes, Given, Reply, Trust, Value};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::text::quoted;

pub fn run(AnswerArgs { ticket, values, feedback }: AnswerArgs) -> Result<Exit> {
    let environment = Environment::read()?;
    let OpenQuestion { run, run_name, open } = find(&environment, &ticket)?;
    let values: Vec<_> = values.into_iter().map(Bytes::from).collect();
    let mut reply =
        if values.is_empty() { prompt(&environment, &open)? } else { accept(&open, values)? };
    if feedback.is_some() {
        if !reply.is_no() {
            return Err(
                Error::invalid("--feedback goes with a no").hint("leave it out, or answer no")
            );
        }
        reply.feedback = feedback.filter(|text| !text.trim().is_empty());
    }
    let shown = reply.value.summary();
    run.answer(&open, reply)?;
    streams::note(format!(
        "answered {} with {shown}, in the run {}",
        quoted(&open.asked.question),
        quoted(run_name)
    ));
    Ok(Exit::SUCCESS)
}

fn find(environment: &Environment, wanted: &str) -> Result<OpenQuestion> {
    let mut found = open_questions(environment)?;
    if found.iter().any(|question| question.open.ticket == wanted) {
        found.retain(|question| question.open.ticket == wanted);
    } else {
        found.retain(|question| question.open.asked.id.as_deref() == Some(wanted));
    }
    if found.len() > 1 {
        let mut error = Error::invalid(format!(
            "{} fits {} open questions; name one by its ticket:",
            quoted(wanted),
            found.len()
        ));
        let describe = |it: &OpenQuestion| {
            format!(
                "{}  {} in {}",
                it.open.ticket,
                quoted(&it.open.asked.question),
                quoted(&it.run_name)
            )
        };
        error.hints = found.iter().map(describe).collect();
        return Err(error);
    }
    found.pop().ok_or_else(|| {
        Error::invalid(format!("no open question has the ticket or id {}", quoted(wanted)))
            .hint("it may have been answered already; ask pending lists the open ones")
    })
}

fn accept(open: &Open, mut values: Vec<Bytes>) -> Result<Reply> {
    if open.prompt.takes_unlisted_values() {
        values.retain(|value| !value.is_empty());
        return Ok(Reply::of(Value::List(values)));
    }
    let given = Given::from_arguments(values).unwrap_or(Given::Many(Vec::new()));
    let question = open.prompt.question(&open.asked);
    let matched = |reply: Reply| match (question.rules(), reply.written()) {
        (Some(rules), Some(text)) => rules.match_pattern(text).map(|()| reply),
        _ => Ok(reply),
    };
    question.accept(&given, Trust::Written).and_then(matched).map_err(|reason| {
        Error::invalid(format!(
            "the answer to {} is not valid: {reason}",
            quoted(&open.asked.question)
        ))
        .hint(format!("it is still open; ask answer {} shows its prompt", open.ticket))
    })
}

fn prompt(environment: &Environment, open: &Open) -> Result<Reply> {
    let (tty, look) =
        find_person(environment, &format!("give the value too: ask answer {} VALUE", open.ticket))?;
    let wait_limits = WaitLimits::starting_now(environment.timeout()?, None);
    let reply = ask_person(&open.prompt.question(&open.asked), tty, look, wait_limits)?;
    match &reply.value {
        Value::Text(lines) if open.prompt.takes_unlisted_values() => {
            accept(open, lines.split(|&byte| byte == b'\n').map(Bytes::from).collect())
        }
        _ => Ok(reply),
    }
}
