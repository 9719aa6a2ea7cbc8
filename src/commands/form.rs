//! `ask form`.

use crate::cli::questions::FormArgs;
use crate::command_support::flags::path_input;
use crate::command_support::report::{ANSWERED, JsonReport, print_answer, printable};
use crate::command_support::{asking, listing};
use crate::error::{Error, Exit, Result};
use crate::formats::form::{self, Ids};
use crate::formats::template::{self, TemplateEntry};
use crate::process::input;
use crate::question::{Input, Kind, KindName, Question, Select, Value};
use crate::resolve::{self, Caller, ResolveOptions};
use crate::system::streams::{self, Stream};
use crate::system::{notes, secrets};
use crate::text::quoted;
use std::sync::Arc;

pub fn run(args: &FormArgs) -> Result<Exit> {
    let common = &args.common;
    if args.template {
        return print_template(&read(args, &asking::options(common)?)?);
    }
    JsonReport::about(Some(KindName::Form), None, common).report_failure_of(common, |report| {
        let mut options = asking::options(common)?;
        let questions =
            read(args, &options).inspect_err(|_| _ = resolve::note_failed(&options, "a form"))?;
        let resolution = asking::ask(&mut options, &questions, Caller::Form);
        report.occurrence = resolution.occurrence;
        let answers = resolution.answers?;
        let answered = || {
            questions
                .iter()
                .zip(&answers)
                .filter_map(|(question, answer)| Some((question, answer.as_ref()?)))
        };
        let values = answered().map(|(question, answer)| {
            (question.name(), printable(question, answer.reply.clone()).value)
        });
        if args.shell {
            let assignments = values.map(assignment).collect::<Result<Vec<_>>>()?.concat();
            return print_answer(&assignments, &options).map(|()| Exit::SUCCESS);
        }
        let object = values.map(|(name, value)| (name, value.to_json())).collect();
        if common.json {
            (report.status, report.value) = (ANSWERED, object);
            report.source = answered().map(|(_, answer)| answer.source).min();
            report.replayed = answered().all(|(_, answer)| answer.replayed);
            report.by = answered().find_map(|(_, answer)| answer.by.clone());
            report.print()?;
        } else {
            print_answer(&streams::json_line(&object)?, &options)?;
        }
        Ok(Exit::SUCCESS)
    })
}

fn print_template(questions: &[Question]) -> Result<Exit> {
    let secrets = secrets::known();
    let entries = questions.iter().map(|question| TemplateEntry {
        id: question.id.as_deref(),
        question: question.text.clone(),
        kind: question.kind_name(),
        phrase: question.phrase(),
        is_secret: question.is_secret(),
        offer: question.offer(&secrets),
        value: serde_json::Value::Null,
    });
    listing::print_text(template::write(&entries.collect::<Vec<_>>()))
}

fn read(
    FormArgs { file, shell, check, common, .. }: &FormArgs,
    options: &ResolveOptions,
) -> Result<Vec<Question>> {
    let wait_limits = options.wait_limits;
    let (name, bytes) = match file.to_string_lossy() {
        name if name != "-" => (name, input::read_file(file, wait_limits)?),

        _ if Stream::Stdin.is_terminal() => {
            return Err(Error::invalid("the form is to come from stdin, which is a terminal")
                .hint("pipe it in, or name its file"));
        }
        _ => {
            asking::claim_stdin(common, "the form")?;
            ("stdin".into(), input::read_document(Stream::Stdin, "stdin", wait_limits)?)
        }
    };
    let mut form =
        form::parse(&name, &bytes, if *shell { Ids::ShellVariables } else { Ids::JsonKeys })?;
    form.warnings.iter().for_each(notes::note);
    let declared_key = asking::declared_key(common, options)?;
    let shared_detail = asking::detail(common, options)?.map(Arc::new);
    for question in &mut form.questions {
        question.local.no_cache |= common.no_cache;
        question.local.cancel_label.clone_from(&common.cancel_label);
        if let Kind::Input(input) = &mut question.kind {
            input.path = input.path.take().map(|_| path_input());
        }
        (question.local.form_id, question.local.declared_key) = (common.id.clone(), declared_key);
        question.local.has_key_file = !common.keys.key_file.is_empty();
        let detail = match (&shared_detail, question.detail.take()) {
            (Some(shared), Some(own)) => Some(Arc::new(format!("{shared}\n{own}"))),
            (shared, own) => own.or(shared.clone()),
        };
        question.detail = detail.filter(|detail| !detail.is_empty());
    }
    check.iter().try_for_each(|check| add_check(&mut form.questions, check))?;
    Ok(form.questions)
}

/// Applies one `--check ID=CMD`.
fn add_check(questions: &mut [Question], flag: &str) -> Result<()> {
    let ids: Vec<_> = questions.iter().map(|question| quoted(question.name())).collect();
    let command_for = |question: &Question| {
        Some(flag.strip_prefix(question.name())?.strip_prefix('=')?.to_owned())
    };
    let Some((command, question)) =
        questions.iter_mut().find_map(|it| Some((command_for(it)?, it)))
    else {
        let id = quoted(flag.split('=').next().unwrap_or_default());
        return Err(Error::invalid(format!("--check names no question of the form: {id}"))
            .hint(format!("write --check ID=COMMAND, where ID is one of {}", ids.join(", "))));
    };
    let name = quoted(question.name());
    let (Kind::Input(Input { rules, .. }) | Kind::Select(Select { rules, .. })) =
        &mut question.kind
    else {
        return Err(Error::invalid(format!(
            "--check is for written text, but {name} is a confirm"
        ))
        .hint("leave it out"));
    };
    match rules.check.replace(command) {
        Some(_) => Err(Error::invalid(format!("--check is given twice for {name}"))
            .hint("join the commands in one")),
        None => Ok(()),
    }
}

/// Formats a shell assignment. Within single quotes, a shell obeys nothing but the next single
/// quote.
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
