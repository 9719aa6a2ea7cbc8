//! `ask answer`.

use crate::cli::runs::{AnswerArgs, InboxArgs};
use crate::command_support::{self, Invocation};
use crate::environment;
use crate::error::{Error, Exit, Result};
use crate::journal::OpenQuestion;
use crate::journal::record::{Open, YesFrom};
use crate::question::Reply;
use crate::resolve::ask_person;
use crate::system::{notes, secrets};
use crate::text::{Bytes, quoted};

pub fn run(AnswerArgs { ticket, values, feedback, by }: AnswerArgs) -> Result<Exit> {
    let Some(ticket) = ticket else {
        return super::inbox::run(InboxArgs { url: None, once: true, by });
    };
    let invocation = Invocation::read()?;
    let OpenQuestion { run, run_name, open, .. } = find(&invocation, &ticket)?;
    if open.spec.is_secret() {
        return Err(Error::invalid(format!("{} asks for a secret", quoted(&open.asked.question)))
            .hint("type it in ask inbox"));
    }
    let values: Vec<_> = values.into_iter().map(Bytes::from).collect();
    let mut reply =
        if values.is_empty() { prompt(&invocation, &open)? } else { accept(&open, values)? };
    if let Some(variable) =
        environment::agent_variable().filter(|_| open.spec.is_agreed_to_by(&reply))
    {
        return Err(Error::invalid(format!(
            "a coding agent cannot say yes, and {variable} is set"
        ))
        .hint("have your user answer in ask inbox"));
    }
    if feedback.is_some() {
        if !reply.is_no() {
            return Err(
                Error::invalid("--feedback goes with a no").hint("leave it out, or answer no")
            );
        }
        reply.feedback = feedback.filter(|text| !text.trim().is_empty());
    }
    let shown = reply.value.summary();
    run.answer(&open, reply, by)?;
    notes::note(format!(
        "answered {} with {shown}, in the run {}",
        quoted(&open.asked.question),
        quoted(run_name)
    ));
    Ok(Exit::SUCCESS)
}

fn find(invocation: &Invocation, wanted: &str) -> Result<OpenQuestion> {
    let mut found = invocation.store()?.open_questions()?;
    if found.iter().any(|question| question.open.ticket == wanted) {
        found.retain(|question| question.open.ticket == wanted);
    } else {
        found.retain(|question| question.open.asked.id.as_deref() == Some(wanted));
    }
    if found.len() > 1 {
        let cause = format!(
            "{} fits {} open questions; name one by its ticket:",
            quoted(wanted),
            found.len()
        );
        let describe = |it: &OpenQuestion| {
            format!(
                "{}  {} in {}",
                it.open.ticket,
                quoted(&it.open.asked.question),
                quoted(&it.run_name)
            )
        };
        return Err(Error { hints: found.iter().map(describe).collect(), ..Error::invalid(cause) });
    }
    found.pop().ok_or_else(|| {
        Error::invalid(format!("no open question has the ticket or id {}", quoted(wanted)))
            .hint("it may have been answered already; ask pending lists the open ones")
    })
}

fn accept(open: &Open, values: Vec<Bytes>) -> Result<Reply> {
    let question = quoted(&open.asked.question);
    // A phrase is stored masked.
    let mask = |value: Bytes| Bytes(secrets::known().mask_bytes(&value));
    let values =
        if open.spec.phrase().is_some() { values.into_iter().map(mask).collect() } else { values };
    match open.spec.accept_remote_values(values) {
        Ok(reply) if reply.says_yes() && open.origin.yes_from == YesFrom::Person => Err(
            Error::invalid(format!("a coding agent asks {question}, so a command cannot say yes"))
                .hint("a person answers it in ask inbox"),
        ),
        Ok(reply) => Ok(reply),
        Err(why) => Err(Error::invalid(format!("the answer to {question} is not valid: {why}"))
            .hint(format!("it is still open; ask answer {} shows its prompt", open.ticket))),
    }
}

fn prompt(invocation: &Invocation, open: &Open) -> Result<Reply> {
    let tty =
        invocation.find_person(&format!("give the value too: ask answer {} VALUE", open.ticket))?;
    let question = open.spec.for_remote_prompt();
    open.origin.why_again.iter().for_each(notes::note);
    let reply =
        ask_person(&question, tty, command_support::theme()?, command_support::default_limits()?)?;
    Ok(open.spec.reply_from_remote_prompt(reply))
}
