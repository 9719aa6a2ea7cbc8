//! `ask form`.

use std::io::{self, IsTerminal};

use super::asking;
use super::report::{ANSWERED, Report, printable};
use crate::cli::Environment;
use crate::cli::questions::FormArgs;
use crate::error::{Error, Exit, Result};
use crate::process::input;
use crate::question::form::{self, Ids};
use crate::question::{KindName, Question, Value};
use crate::resolve::{Caller, Resolver};
use crate::system::{streams, wait_limits::WaitLimits};
use crate::text::quoted;

pub fn run(args: &FormArgs) -> Result<Exit> {
    let common = &args.common;
    Report::about(Some(KindName::Form), None, common).watching(common, |report| {
        let environment = Environment::read()?;
        let setting = asking::setting(&environment, common)?;
        let questions = read(args, setting.wait_limits)?;
        asking::shield_secrets(&questions);
        let mut resolver = Resolver::new(&setting, &questions, Caller::Form);
        let outcomes = resolver.resolve();
        report.occurrence = resolver.occurrence();
        let outcomes = outcomes?;
        let answered = || {
            questions
                .iter()
                .zip(&outcomes)
                .filter_map(|(question, outcome)| Some((question, outcome.as_ref()?)))
        };
        let values = answered().map(|(question, outcome)| {
            (question.name(), printable(question, outcome.reply.clone()).value)
        });
        if args.shell {
            return streams::print(values.map(assignment).collect::<Result<Vec<_>>>()?.concat())
                .map(|()| Exit::SUCCESS);
        }
        let object = values.map(|(name, value)| (name, value.to_json())).collect();
        if common.json {
            (report.status, report.value) = (ANSWERED, object);
            report.source = answered().map(|(_, outcome)| outcome.source).min();
            report.replayed = answered().all(|(_, outcome)| outcome.replayed);
            report.print()?;
        } else {
            streams::print(streams::json_line(&object)?)?;
        }
        Ok(Exit::SUCCESS)
    })
}

fn read(
    FormArgs { file, shell, common }: &FormArgs,
    wait_limits: WaitLimits,
) -> Result<Vec<Question>> {
    let (name, bytes) = match file.to_string_lossy() {
        name if name != "-" => (name, input::read_file(file, wait_limits)?),
        _ if common.stdin => return Err(asking::stdin_is_taken("the form")),
        _ if io::stdin().is_terminal() => {
            return Err(Error::invalid("the form is to come from stdin, which is a terminal")
                .hint("pipe it in, or name its file"));
        }
        _ => ("stdin".into(), input::read_document(io::stdin(), "stdin", wait_limits)?),
    };
    let mut form =
        form::parse(&name, &bytes, if *shell { Ids::ShellVariables } else { Ids::JsonKeys })?;
    form.warnings.iter().for_each(streams::note);
    for question in &mut form.questions {
        question.cache &= !common.no_cache;
        question.form_id.clone_from(&common.id);
        let details = [common.detail.as_deref(), question.detail.as_deref()].into_iter().flatten();
        question.detail =
            Some(details.collect::<Vec<_>>().join("\n")).filter(|detail| !detail.is_empty());
    }
    Ok(form.questions)
}

/// Within single quotes a shell obeys nothing but the next single quote.
fn assignment((id, value): (&str, Value)) -> Result<Vec<u8>> {
    let text = match &value {
        Value::Bool(yes) => yes.to_string().into_bytes(),
        _ => value.texts().iter().map(|text| &**text).collect::<Vec<_>>().join(&b'\n'),
    };
    if text.contains(&0) {
        let cause =
            format!("the answer to {} holds a NUL, which no shell variable can", quoted(id));
        return Err(Error::invalid(cause).hint("read the form's JSON instead of --shell"));
    }
    let escaped = text.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&br"'\''"[..]);
    Ok([format!("ask_{id}='").as_bytes(), &escaped, b"'\n"].concat())
}
