//! whiptail, as of newt 0.52.

use std::fs::File;

use super::boxes::{BoxKind, BoxOptions, Button, DialogBox, Item, box_text};
use super::{Host, question_text, reject};
use crate::error::{Exit, Result, reason_of};
use crate::process::input;
use crate::system::files::path_from_bytes;
use crate::system::streams;
use crate::system::wait_limits::WaitLimits;
use crate::text::{Bytes, decode};

const ERROR: u8 = 255;
/// The status for an option that whiptail does not have, or that lacks its value.
const BAD_OPTION: u8 = 1;
const VERSION: &str = "whiptail (newt): 0.52.23\n";
const USAGE: &str =
    "This is ask, standing in for whiptail. It takes one box, and whiptail's options:
  --msgbox, --yesno, --infobox TEXT HEIGHT WIDTH
  --inputbox, --passwordbox TEXT HEIGHT WIDTH [INITIAL]
  --textbox FILE HEIGHT WIDTH
  --menu TEXT HEIGHT WIDTH ROWS [TAG ITEM]...
  --checklist, --radiolist TEXT HEIGHT WIDTH ROWS [TAG ITEM STATUS]...
  --gauge TEXT HEIGHT WIDTH PERCENT
";

#[derive(Default)]
struct Call {
    kinds: Vec<BoxKind>,
    options: BoxOptions,
    operands: Vec<Bytes>,
    hides_items: bool,
    separates_output: bool,
    output: Option<i32>,
    /// The help or the version, which is printed in place of a box.
    information: Option<&'static str>,
}

pub fn run(arguments: &[Bytes], host: &mut dyn Host) -> Result<Exit> {
    let call = match Call::parse(arguments) {
        Ok(Call { information: Some(text), .. }) => {
            return streams::print_listing(text).map(|()| Exit::SUCCESS);
        }
        Ok(call) => call,
        Err(message) => return reject(&message, BAD_OPTION),
    };
    if call.output.is_some_and(|descriptor| !host.send_result_to(descriptor)) {
        return reject("Cannot open output-fd\n: Bad file descriptor", ERROR);
    }
    let Some(mut shown) = call.to_box() else { return reject(USAGE, ERROR) };
    if shown.kind == BoxKind::Text {
        let name = call.operands[0].lossy();
        let content = File::open(path_from_bytes(&call.operands[0]))
            .map_err(|error| format!("{name}: {}", reason_of(&error)))
            .and_then(|file| {
                input::read_document(file, &name, WaitLimits::default())
                    .map_err(|error| error.cause)
            });
        match content {
            Ok(content) => shown.text = decode::to_shown_text(&content),
            Err(message) => return reject(&message, ERROR),
        }
    }
    Ok(match shown.show(host)? {
        Button::Ok(texts) => {
            host.print_result(&call.format(shown.kind, &texts)).map(|()| Exit::SUCCESS)?
        }
        Button::Cancel => Exit::NO,
        // Under --nocancel, the real whiptail reports Esc as Cancel.
        Button::Escape if shown.kind.has_result() => Exit::NO,
        Button::Escape | Button::TimedOut => Exit::Code(ERROR),
    })
}

impl Call {
    /// Options may stand anywhere before `--`.
    fn parse(arguments: &[Bytes]) -> Result<Self, String> {
        let (mut call, mut rest) = (Self::default(), arguments.iter());
        while let Some(argument) = rest.next() {
            match &argument[..] {
                b"--" => call.operands.extend(rest.by_ref().cloned()),
                [b'-', _, ..] => {
                    let mut parts = argument.splitn(2, |&byte| byte == b'=');
                    let (name, attached) =
                        (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next());
                    let value = || {
                        attached
                            .or_else(|| rest.next().map(|it| &it[..]))
                            .ok_or(format!("{name}: missing argument"))
                    };
                    call.set_option(&name, value)?;
                }
                _ => call.operands.push(argument.clone()),
            }
        }
        Ok(call)
    }

    fn set_option<'a>(
        &mut self,
        name: &str,
        value: impl FnOnce() -> Result<&'a [u8], String>,
    ) -> Result<(), String> {
        let options = &mut self.options;
        match name {
            "--title" => options.title = question_text(value()?),
            "--yes-button" => options.yes_label = Some(question_text(value()?)),
            "--no-button" => options.no_label = Some(question_text(value()?)),
            "--cancel-button" => options.cancel_label = Some(question_text(value()?)),
            "--default-item" => options.default_item = Some(value()?.into()),
            "--backtitle" => options.backtitle = question_text(value()?),
            "--ok-button" => _ = value()?,
            "--output-fd" => {
                let number = question_text(value()?);
                self.output =
                    Some(number.parse().map_err(|_| format!("{number}: invalid numeric value"))?);
            }
            "--defaultno" => options.starts_on_no = true,
            "--nocancel" => options.lacks_cancel = true,
            "--notags" => options.hides_tags = true,
            "--noitem" => self.hides_items = true,
            "--separate-output" => self.separates_output = true,
            "--clear" | "--fb" | "--fullbuttons" | "--scrolltext" | "--topleft" => {}
            "-h" | "--help" => self.information = Some(USAGE),
            "-v" | "--version" => self.information = Some(VERSION),
            _ => self.kinds.push(
                name.strip_prefix("--")
                    .and_then(BoxKind::named)
                    .ok_or(format!("{name}: unknown option"))?,
            ),
        }
        Ok(())
    }

    /// Returns `None` if the operands do not fit the box. Surplus ones are ignored.
    fn to_box(&self) -> Option<DialogBox> {
        let ([kind], [text, rest @ ..]) = (&self.kinds[..], &self.operands[..]) else {
            return None;
        };
        let (sizes, rest) = rest.split_at_checked(if kind.is_list() { 3 } else { 2 })?;
        let is_number =
            |size: &Bytes| size.is_empty() || size.lossy().trim_start().parse::<i64>().is_ok();
        if !sizes.iter().all(is_number)
            || *kind == BoxKind::Gauge && !rest.first().is_some_and(is_number)
        {
            return None;
        }
        let items = if kind.is_list() { self.items(*kind, rest)? } else { Vec::new() };
        Some(DialogBox {
            kind: *kind,
            text: box_text(text),
            initial: rest.first().cloned(),
            items,
            options: self.options.clone(),
        })
    }

    fn items(&self, kind: BoxKind, operands: &[Bytes]) -> Option<Vec<Item>> {
        // Even under --noitem, an entry of a menu has two operands.
        let width = if kind == BoxKind::Menu || self.hides_items { 2 } else { 3 };
        if !operands.len().is_multiple_of(width) || kind == BoxKind::Menu && operands.is_empty() {
            return None;
        }
        let item = |entry: &[Bytes]| Item {
            tag: entry[0].clone(),
            text: if self.hides_items { Bytes::default() } else { entry[1].clone() },
            help: Bytes::default(),
            is_on: ["on", "yes", "1"]
                .iter()
                .any(|on| entry[width - 1].eq_ignore_ascii_case(on.as_bytes())),
        };
        let mut items: Vec<_> = operands.chunks(width).map(item).collect();
        if kind == BoxKind::Radiolist {
            // Of several that are on, the last one counts.
            items
                .iter_mut()
                .rev()
                .filter(|item| item.is_on)
                .skip(1)
                .for_each(|item| item.is_on = false);
        }
        Some(items)
    }

    fn format(&self, kind: BoxKind, texts: &[Bytes]) -> Vec<u8> {
        let each = |before: &[u8], after: &[u8]| {
            texts.iter().map(|text| [before, text, after].concat()).collect::<Vec<_>>()
        };
        match kind {
            BoxKind::Checklist if self.separates_output => each(b"", b"\n").concat(),
            BoxKind::Checklist => each(b"\"", b"\"").join(&b' '),
            _ => each(b"", b"").concat(),
        }
    }
}
