//! Reads dialog's arguments.

use std::iter::Peekable;
use std::time::Duration;
use std::vec::IntoIter;

use super::output::OutputFormat;
use super::{HELP, VERSION};
use crate::adapters::boxes::{BoxKind, BoxOptions, DialogBox, Item, box_text};
use crate::adapters::question_text;
use crate::terminal::Tty;
use crate::text::Bytes;

/// Options that only change the look, by the number of values that they take.
const IGNORED: [&str; 3] = [
    "ascii-lines beep beep-after clear cr-wrap cursor-off-label erase-on-exit ignore insecure keep-colors keep-tite keep-window \
     no-collapse no-cr-wrap no-hot-list no-kill no-lines no-mouse no-ok nook no-shadow reorder scrollbar shadow size-err tab-correct \
     trim visit-items help-status help-tags",
    "aspect column-separator date-format exit-label extra-label help-label hfile hline ok-label ok-button sleep tab-len \
     time-format week-start",
    "begin",
];
/// Boxes, and options that change the result, which only the real dialog has.
const UNSUPPORTED: &str = "buildlist calendar dselect editbox form fselect inputmenu mixedform mixedgauge passwordform pause prgbox \
    programbox progressbox rangebox tailbox tailboxbg timebox treeview create-rc extra-button file help-button input-fd iso-week \
    last-key print-size print-text-only print-text-size";

pub struct Call {
    pub parts: Vec<Part>,
    pub output: Option<i32>,
    /// This stands between the results of two boxes.
    pub separator: Bytes,
}

/// What dialog does next.
pub enum Part {
    Box(Box<DialogBox>, OutputFormat),
    AndWidget,
    Print(&'static str),
    PrintResult(String),
    Rejected(String),
    Unsupported(String),
}

enum Word {
    /// An option's name, without its dashes.
    Option(String),
    Operand(Bytes),
}

type Words = Peekable<IntoIter<Word>>;

/// The options of one box. They are forgotten after it.
#[derive(Default)]
struct Settings {
    options: BoxOptions,
    format: OutputFormat,
    has_colours: bool,
    keeps_backslash_n: bool,
    lacks_items: bool,
    has_item_help: bool,
}

impl Call {
    pub fn parse(arguments: &[Bytes]) -> Self {
        let mut call = Self { parts: Vec::new(), output: None, separator: "\t".into() };
        let mut words = call.take_global_options(arguments).into_iter().peekable();
        while words.peek().is_some() {
            if let Err(part) = call.parse_box(&mut words) {
                call.parts.push(part);
                break;
            }
        }
        call
    }

    /// Applies the options that count wherever they stand, and returns the other words.
    fn take_global_options(&mut self, arguments: &[Bytes]) -> Vec<Word> {
        let (mut words, mut rest) = (Vec::new(), arguments.iter());
        while let Some(argument) = rest.next() {
            let name = argument.strip_prefix(b"--").map(String::from_utf8_lossy);
            match name.as_deref() {
                // This escapes only the next argument.
                Some("") => words.extend(rest.next().cloned().map(Word::Operand)),
                Some("stdout") => self.output = Some(1),
                Some("stderr") => self.output = Some(2),
                Some("output-fd") => {
                    self.output =
                        Some(rest.next().and_then(|it| it.lossy().parse().ok()).unwrap_or(-1))
                }
                Some("separate-widget") => {
                    self.separator = rest.next().cloned().unwrap_or_default()
                }
                Some("trace") => _ = rest.next(),
                Some(name)
                    if name.starts_with(|c: char| c.is_ascii_alphabetic())
                        && !name.contains(' ') =>
                {
                    words.push(Word::Option(name.to_owned()))
                }
                _ => words.push(Word::Operand(argument.clone())),
            }
        }
        words
    }

    /// Reads options up to a box, and that box. The error is the part with which the call ends.
    fn parse_box(&mut self, words: &mut Words) -> Result<(), Part> {
        let mut settings = Settings::default();
        while let Some(word) = words.next() {
            let name = match word {
                Word::Option(name) => name,
                Word::Operand(text) => {
                    return Err(Part::Rejected(format!("Unknown option {}.", text.lossy())));
                }
            };
            match (&name[..], BoxKind::named(&name)) {
                (_, Some(kind)) => {
                    let operands = std::iter::from_fn(|| {
                        words
                            .next_if(|it| matches!(it, Word::Operand(_)))
                            .and_then(Word::into_operand)
                    });
                    let shown = settings
                        .to_box(kind, &name, &operands.collect::<Vec<_>>())
                        .map_err(Part::Rejected)?;
                    self.parts.push(Part::Box(Box::new(shown), settings.format));
                    return Ok(());
                }
                ("and-widget", _) => self.parts.push(Part::AndWidget),
                ("help", _) => return Err(Part::Print(HELP)),
                ("version", _) => return Err(Part::Print(VERSION)),
                ("print-version", _) => self.parts.push(Part::PrintResult(VERSION.to_owned())),
                ("print-maxsize", _) => {
                    let (rows, columns) =
                        Tty::open().map_or((24, 80), |tty| (tty.size().rows, tty.size().columns));
                    self.parts.push(Part::PrintResult(format!("MaxSize: {rows}, {columns}\n")));
                }
                _ => settings.set_option(&name, words)?,
            }
        }
        match self.parts.iter().any(|part| matches!(part, Part::Box(..))) {
            true => Err(Part::Rejected("Expected a box option.".to_owned())),
            false => Ok(()),
        }
    }
}

impl Word {
    fn into_operand(self) -> Option<Bytes> {
        if let Self::Operand(text) = self { Some(text) } else { None }
    }
}

impl Settings {
    fn set_option(&mut self, name: &str, words: &mut Words) -> Result<(), Part> {
        let mut value = || match words.next() {
            Some(Word::Operand(text)) => Ok(text),
            Some(Word::Option(text)) => Ok(format!("--{text}").as_str().into()),
            None => Err(Part::Rejected(format!("Expected a string-parameter for --{name}."))),
        };
        let number = |text: Bytes| {
            text.lossy()
                .parse::<u32>()
                .map_err(|_| Part::Rejected(format!("Expected a numeric-parameter for --{name}.")))
        };
        let is_in = |names: &str| names.split(' ').any(|known| known == name);
        let options = &mut self.options;
        match name {
            "title" => options.title = question_text(&value()?),
            "backtitle" => options.backtitle = question_text(&value()?),
            "yes-label" | "yes-button" => options.yes_label = Some(question_text(&value()?)),
            "no-label" | "no-button" => options.no_label = Some(question_text(&value()?)),
            "cancel-label" | "cancel-button" => {
                options.cancel_label = Some(question_text(&value()?))
            }
            "default-item" => options.default_item = Some(value()?),
            "default-button" => {
                options.starts_on_no =
                    matches!(&value()?.to_ascii_lowercase()[..], b"no" | b"cancel")
            }
            "max-input" => {
                options.max_length = Some(number(value()?)? as usize).filter(|&most| most > 0)
            }
            "timeout" => {
                options.timeout =
                    Some(Duration::from_secs(number(value()?)?.into())).filter(|it| !it.is_zero())
            }
            "output-separator" | "separator" => self.format.separator = Some(value()?),
            "defaultno" => options.starts_on_no = true,
            "no-cancel" | "nocancel" => options.lacks_cancel = true,
            "no-tags" | "notags" => options.hides_tags = true,
            "no-items" | "noitem" => self.lacks_items = true,
            "item-help" => self.has_item_help = true,
            "colors" => self.has_colours = true,
            "no-nl-expand" => self.keeps_backslash_n = true,
            "separate-output" => self.format.separates = true,
            "quoted" => self.format.quotes_always = true,
            "single-quoted" => self.format.has_single_quotes = true,
            "fb" | "fullbutton" | "scrolltext" | "topleft" | "no-colors" => {}
            _ if is_in(UNSUPPORTED) => return Err(Part::Unsupported(format!("--{name}"))),
            _ => match IGNORED.into_iter().position(is_in) {
                Some(values) => (0..values).try_for_each(|_| value().map(drop))?,
                None => return Err(Part::Rejected(format!("Unknown option --{name}."))),
            },
        }
        Ok(())
    }

    fn to_box(&self, kind: BoxKind, name: &str, operands: &[Bytes]) -> Result<DialogBox, String> {
        if self.format.separates && kind != BoxKind::Checklist {
            return Err(format!("Unexpected widget with --separate-output --{name}."));
        }
        let (least, most) = match kind {
            _ if kind.is_list() => (5, usize::MAX),
            BoxKind::Input | BoxKind::Password | BoxKind::Gauge => (3, 4),
            _ => (3, 3),
        };
        if !(least..=most).contains(&operands.len()) {
            return Err(format!("The number of tokens for --{name} is wrong: {}.", operands.len()));
        }
        let (sizes, rest) = operands[1..].split_at(if kind.is_list() { 3 } else { 2 });
        if let Some(index) = sizes
            .iter()
            .position(|size| !size.is_empty() && size.lossy().trim_start().parse::<i64>().is_err())
        {
            return Err(format!("Expected a number for token {} of --{name}.", index + 3));
        }
        let text = match self.without_colours(&operands[0]) {
            _ if kind == BoxKind::Text => operands[0].lossy().into_owned(),
            text if self.keeps_backslash_n => question_text(&text),
            text => box_text(&text),
        };
        let [title, backtitle] = [&self.options.title, &self.options.backtitle]
            .map(|text| question_text(&self.without_colours(text.as_bytes())));
        let items = if kind.is_list() { self.items(kind, rest)? } else { Vec::new() };
        Ok(DialogBox {
            kind,
            text,
            initial: rest.first().cloned(),
            items,
            options: BoxOptions { title, backtitle, ..self.options.clone() },
        })
    }

    fn items(&self, kind: BoxKind, operands: &[Bytes]) -> Result<Vec<Item>, String> {
        let (has_text, has_status) = (!self.lacks_items, kind != BoxKind::Menu);
        let width =
            1 + usize::from(has_text) + usize::from(has_status) + usize::from(self.has_item_help);
        match operands.len() % width {
            0 => {}
            _ if operands.len() < width => {
                return Err(format!("Expected {width} arguments, found only {}.", operands.len()));
            }
            extra => return Err(format!("Expected {width} arguments, found extra {extra}.")),
        }
        let item = |entry: &[Bytes]| {
            let mut rest = entry[1..].iter();
            let mut next = |is_there: bool| {
                is_there
                    .then(|| rest.next())
                    .flatten()
                    .map(|it| self.without_colours(it))
                    .unwrap_or_default()
            };
            let (text, is_on, help) = (
                next(has_text),
                next(has_status).eq_ignore_ascii_case(b"on"),
                next(self.has_item_help),
            );
            Item { tag: entry[0].clone(), text, help, is_on }
        };
        Ok(operands.chunks(width).map(item).collect())
    }

    /// Under `--colors`, removes the codes such as `\Z1`.
    fn without_colours(&self, mut text: &[u8]) -> Bytes {
        let mut plain = Vec::new();
        while let [first, rest @ ..] = text {
            text = match text {
                [b'\\', b'Z', _, rest @ ..] if self.has_colours => rest,
                _ => {
                    plain.push(*first);
                    rest
                }
            };
        }
        Bytes(plain)
    }
}
