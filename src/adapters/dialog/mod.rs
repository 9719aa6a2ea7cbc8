//! dialog, as of version 1.3. One call may hold several boxes, each after its own options.

mod arguments;
mod output;

use self::arguments::{Call, Part};
use super::boxes::{BoxKind, Button, DialogBox};
use super::{Host, reject};
use crate::environment;
use crate::error::{Error, Exit, Failure, Result};
use crate::process::input;
use crate::system::files::path_from_bytes;
use crate::system::streams;
use crate::system::wait_limits::WaitLimits;
use crate::text::{Bytes, decode};

const VERSION: &str = "Version: 1.3-20230209\n";
const HELP: &str = "This is ask, standing in for dialog. It has the boxes --msgbox, --yesno, --infobox, --inputbox,
--passwordbox, --textbox, --menu, --checklist, --radiolist and --gauge, with dialog's options.
";

/// Returns the exit code for a way to end, which a variable such as `DIALOG_ESC` may change.
fn status(ending: &str, usual: u8) -> u8 {
    environment::dialog_status(ending).unwrap_or(usual)
}

fn reject_call(message: &str) -> Result<Exit> {
    reject(&format!("\n{message}\nUse --help to list options.\n\n\n"), status("ERROR", 255))
}

pub fn run(arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
    let extra = environment::dialog_options().and_then(shlex::split).unwrap_or_default();
    let all: Vec<_> =
        extra.iter().map(|word| word.as_str().into()).chain(arguments.iter().cloned()).collect();
    let call = Call::parse(&all);
    if let Some(name) = call
        .parts
        .iter()
        .find_map(|part| if let Part::Unsupported(name) = part { Some(name) } else { None })
    {
        return pass_on(name, host);
    } else if arguments.is_empty() {
        return streams::print_listing(HELP).map(|()| Exit::SUCCESS);
    } else if call.output.is_some_and(|descriptor| !host.send_result_to(descriptor)) {
        return reject("\nCannot open output-fd\n\n", status("ERROR", 255));
    }
    let (mut exit, mut has_printed) = (status("OK", 0), false);
    for (index, part) in call.parts.iter().enumerate() {
        match part {
            Part::Print(text) => streams::print_listing(text)?,
            Part::PrintResult(text) => host.print_result(text.as_bytes())?,
            Part::Rejected(message) => return reject_call(message),
            Part::AndWidget | Part::Unsupported(_) => {}
            Part::Box(shown, format) => {
                let Some(button) = show(shown, host)? else {
                    return reject(
                        &format!("\nCan't open input file {}", shown.text),
                        status("ERROR", 255),
                    );
                };
                exit = status_of(&button);
                match button {
                    Button::Ok(texts) if shown.kind.has_result() => {
                        let separator = if std::mem::replace(&mut has_printed, true) {
                            &call.separator[..]
                        } else {
                            &[]
                        };
                        host.print_result(
                            &[separator, &format.apply(shown.kind, &texts)].concat(),
                        )?;
                    }
                    Button::Ok(_) => {}
                    // Only --and-widget goes on after No or Cancel.
                    Button::Cancel
                        if matches!(call.parts.get(index + 1), Some(Part::AndWidget)) => {}
                    _ => break,
                }
            }
        }
    }
    Ok(Exit::Code(exit))
}

fn status_of(button: &Button) -> u8 {
    match button {
        Button::Ok(_) => status("OK", 0),
        Button::Cancel => status("CANCEL", 1),
        Button::Escape => status("ESC", 255),
        Button::TimedOut => status("TIMEOUT", status("ESC", 255)),
    }
}

/// Returns `None` if the file of a text box cannot be read.
fn show(shown: &DialogBox, host: &mut dyn Host) -> Result<Option<Button>> {
    if shown.kind != BoxKind::Text {
        return shown.show(host).map(Some);
    }
    let content =
        input::read_file(path_from_bytes(shown.text.as_bytes()), WaitLimits::default()).ok();
    let with_text = |content: Vec<u8>| DialogBox {
        text: decode::to_shown_text(&content),
        initial: None,
        items: Vec::new(),
        options: shown.options.clone(),
        ..*shown
    };
    content.map(|content| with_text(content).show(host)).transpose()
}

fn pass_on(name: &str, host: &mut dyn Host) -> Result<Exit> {
    let why = if host.has_person() {
        host.pass_to_real_tool().map(|()| "that is not installed")?
    } else {
        "nobody is there to use it"
    };
    let failure = if host.has_person() { Failure::Invalid } else { Failure::Unanswered };
    Err(Error::new(failure, format!("dialog {name} needs the real dialog, but {why}"))
        .hint("run the script at a terminal with dialog installed, or use another box"))
}
