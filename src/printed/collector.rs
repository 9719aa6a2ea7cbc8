//! Takes a command's output as it comes, and sums it up for each question.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::backlog::Backlog;
use super::fingerprint::{Fingerprint, LastLine};
use super::lines::{LineId, Lines, Source};
use super::noise::Clock;
use super::source_log::{MOST_WORDS, SourceLog};
use super::splitter::Splitter;
use super::word::{Kind, LineRules, TemporaryNames, Word};
use crate::digest::{Digest, Digester};
use crate::text::Bytes;
use crate::text::escape::{ESC, without_control_sequences};

/// Beyond this much of a stream between two questions, no noise is looked for, since that would slow
/// a large transfer down.
const MOST_SEARCHED_BYTES: usize = 16 << 20;
/// Beyond that, the last line is looked for in this much of the end.
const SEARCHED_END: usize = 4 << 10;
/// How much text is held in memory, to show the lines that are new.
const MOST_TEXT: usize = 5 << 20;

#[derive(Default)]
pub struct Collector {
    pub rules: LineRules,
    /// Stdout and stderr.
    streams: [StreamState; 2],
    logs: BTreeMap<Source, SourceLog>,
    names: TemporaryNames,
    previous_question: Digest,
    /// The lines that `ask` is about to print as answers. None of them is a last line.
    answers: Vec<Vec<u8>>,
}

#[derive(Default)]
struct StreamState {
    splitter: Splitter,
    backlog: Backlog,
    /// How many bytes have come since the previous question.
    bytes: usize,
    /// The last bytes, if those were not searched for noise.
    unsearched_end: Vec<u8>,
    last_line: Vec<u8>,
    is_last_line_new: bool,
    order: Order,
}

/// What is known of when a stream's last line was written, compared with the other stream's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Order {
    #[default]
    Unknown,
    /// Whatever the other stream brings from now on was written later.
    BeforeAllToCome,
    Earlier,
}

/// All that has been printed before a question.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Output with equal digests matches. With different ones it still may, which the lines tell.
    pub digest: Digest,
    /// The lines that may still grow, and are therefore not among the stored ones.
    pub unfinished: Lines,
    /// The previous question, and the lines since.
    pub recent: Fingerprint,
    pub last_line: LastLine,
    /// The text of the last line, to be shown if it has changed.
    pub last_text: Vec<Bytes>,
}

/// All that a step has printed, on its way to the watcher around the step.
#[derive(Default, Serialize, Deserialize)]
pub struct StepOutput {
    /// Each source with its words, the end of its text, and the number of lines before that.
    sources: Vec<(Source, Vec<Word>, Bytes, usize)>,
    /// The last line of its stdout.
    pub last_line: Bytes,
}

impl Collector {
    /// Takes the next bytes of stdout, which is stream 0, or of stderr.
    pub fn add(&mut self, stream: usize, bytes: &[u8], clock: &Clock) {
        let room = MOST_SEARCHED_BYTES.saturating_sub(self.streams[stream].bytes);
        let (searched, rest) = bytes.split_at(room.min(bytes.len()));
        self.streams[stream].bytes += searched.len();
        let mut splitter = std::mem::take(&mut self.streams[stream].splitter);
        splitter.add(searched, |line| self.add_line(stream, line, clock));
        if !rest.is_empty() {
            while let Some(lines) = self.streams[stream].backlog.pop() {
                self.add_unsearched(stream, &lines);
            }
            self.add_unsearched(stream, &splitter.take_rest());
            self.add_unsearched(stream, rest);
        }
        self.streams[stream].splitter = splitter;
    }

    fn add_line(&mut self, stream: usize, line: &[u8], clock: &Clock) {
        if self.rules.ignores(line) {
            return;
        }
        self.note_last_line(stream, line);
        self.streams[stream].backlog.push(line);
        self.search_while(stream, Backlog::is_too_long, clock);
    }

    fn search_backlogs(&mut self, clock: &Clock) {
        (0..self.streams.len()).for_each(|stream| self.search_while(stream, |_| true, clock));
    }

    fn search_while(&mut self, stream: usize, goes_on: fn(&Backlog) -> bool, clock: &Clock) {
        while goes_on(&self.streams[stream].backlog)
            && let Some(lines) = self.streams[stream].backlog.pop()
        {
            for line in lines[..lines.len() - 1].split(|&byte| byte == b'\n') {
                self.search_line(stream, line, clock);
            }
            self.limit_text();
        }
    }

    fn search_line(&mut self, stream: usize, line: &[u8], clock: &Clock) {
        let log = self.logs.entry(Source::STREAMS[stream]).or_default();
        if log.is_listing() {
            self.rules.add_words(line, clock, &mut log.words);
            return log.add_text(line);
        }
        let mut words = Vec::new();
        let mut text = self.rules.split(line, clock, &mut words);
        text.extend(words.into_iter().flat_map(|word| self.names.number(word).without_now()));
        text.extend(text.len().to_le_bytes());
        log.add_to_block(&text);
    }

    fn add_unsearched(&mut self, stream: usize, bytes: &[u8]) {
        self.logs.entry(Source::STREAMS[stream]).or_default().add_to_block(bytes);
        let end = &mut self.streams[stream].unsearched_end;
        end.extend_from_slice(&bytes[bytes.len().saturating_sub(SEARCHED_END)..]);
        end.drain(..end.len().saturating_sub(SEARCHED_END));
    }

    fn note_last_line(&mut self, stream: usize, line: &[u8]) {
        let is_blank = match line.contains(&ESC) {
            true => without_control_sequences(line).trim_ascii().is_empty(),
            false => line.trim_ascii().is_empty(),
        };
        if let Some(index) = self.answers.iter().position(|answer| answer == line) {
            self.answers.remove(index);
        } else if !is_blank {
            let own = &mut self.streams[stream];
            line.clone_into(&mut own.last_line);
            (own.is_last_line_new, own.order) = (true, Order::Unknown);
            let other = &mut self.streams[1 - stream].order;
            if *other == Order::BeforeAllToCome {
                *other = Order::Earlier;
            }
        }
    }

    /// Notes that all that was written to a stream has arrived here.
    pub fn note_idle(&mut self, stream: usize) {
        let other = &mut self.streams[1 - stream].order;
        if *other == Order::Unknown {
            *other = Order::BeforeAllToCome;
        }
    }

    /// Notes that the next bytes of a stream were written some time ago.
    pub fn note_delayed(&mut self, stream: usize) {
        let other = &mut self.streams[1 - stream].order;
        if *other == Order::BeforeAllToCome {
            *other = Order::Unknown;
        }
    }

    pub fn expect_answer(&mut self, answer: &[u8]) {
        let lines = answer.strip_suffix(b"\n").unwrap_or(answer).split(|&byte| byte == b'\n');
        self.answers.extend(lines.map(<[u8]>::to_vec));
    }

    /// Takes the output of a step that has ended.
    pub fn add_step(&mut self, name: Digest, output: StepOutput) {
        let listed: usize = self.logs.values().map(|log| log.words.len()).sum();
        for (source, words, text, lines_before_text) in output.sources {
            let log = self.logs.entry(source.in_step(name)).or_default();
            if listed < 4 * MOST_WORDS && log.is_listing() {
                log.append(words, &text, lines_before_text);
            } else {
                let words = words.into_iter().map(|word| self.names.number(word));
                log.add_to_block(&Vec::from_iter(words.flat_map(Word::without_now)));
            }
        }
        if !output.last_line.is_empty() {
            self.note_last_line(0, &output.last_line);
        }
        self.limit_text();
    }

    fn limit_text(&mut self) {
        while self.logs.values().map(|log| log.text.len()).sum::<usize>() > MOST_TEXT
            && let Some(largest) = self.logs.values_mut().max_by_key(|log| log.text.len())
        {
            largest.halve_text();
        }
    }

    /// Sums up all output so far, and returns the lines that are new since the last call too.
    ///
    /// With the digest of a `question`, that question ends the unfinished lines and starts the
    /// recent text anew. Without, nothing is left to show that there was one.
    pub fn read(&mut self, question: Option<Digest>, clock: &Clock) -> (Summary, Lines) {
        if question.is_some() {
            self.end_lines(clock);
        }
        self.search_backlogs(clock);
        let mut unstored = Lines::default();
        for (source, log) in &mut self.logs {
            unstored.0.insert(*source, log.take_unstored(&mut self.names));
        }
        let unfinished = self.unfinished_lines(clock);
        let (mut digester, mut recent) = (Digester::new("printed"), Vec::new());
        for (source, log) in &self.logs {
            // A stream without lines leaves no trace, and the digest does not say which one has any.
            let more = unfinished.0.get(source).map_or(&[][..], Vec::as_slice);
            let writer = Word::new(Kind::Source, source.writer());
            if let Some(digest) = log.digest_with(more) {
                digester.add(writer.without_now()).add(digest);
            }
            let words = log.recent_words().iter().map(|&word| self.names.number(word));
            let mut words = words.chain(more.iter().copied()).peekable();
            recent.extend(words.peek().map(|_| writer).filter(|_| source.writer() != 0));
            recent.extend(words);
        }
        let (last_line, last_text) = self.last_line(clock);
        let recent = Fingerprint::of(self.previous_question, &recent);
        if let Some(question) = question {
            // In a loop, it may be the only thing that names the item.
            self.previous_question = question;
            self.logs.values_mut().for_each(SourceLog::start_recent);
            self.streams.iter_mut().for_each(|it| (it.bytes, it.is_last_line_new) = (0, false));
            self.answers.clear();
        }
        (Summary { digest: digester.finish(), unfinished, recent, last_line, last_text }, unstored)
    }

    fn end_lines(&mut self, clock: &Clock) {
        for stream in 0..self.streams.len() {
            let state = &mut self.streams[stream];
            let unsearched = std::mem::take(&mut state.unsearched_end);
            if let Some(line) = std::mem::take(&mut state.splitter).unfinished() {
                self.note_delayed(stream);
                self.add_line(stream, &line, clock);
            }
            for line in unsearched.split(|&byte| byte == b'\n') {
                if !self.rules.ignores(line) {
                    self.note_delayed(stream);
                    self.note_last_line(stream, line);
                }
            }
        }
        self.search_backlogs(clock);
        self.logs.values_mut().for_each(SourceLog::end_block);
    }

    fn unfinished_lines(&mut self, clock: &Clock) -> Lines {
        let mut lines = Lines::default();
        for (source, log) in &self.logs {
            lines.0.insert(*source, Vec::from_iter(log.block_word()));
        }
        for (source, state) in Source::STREAMS.into_iter().zip(&self.streams) {
            if let Some(line) = state.splitter.unfinished().filter(|it| !self.rules.ignores(it)) {
                self.logs.entry(source).or_default();
                self.rules.add_words(&line, clock, lines.0.entry(source).or_default());
            }
        }
        lines.0.values_mut().flatten().for_each(|word| *word = self.names.number(*word));
        lines
    }

    fn last_line(&mut self, clock: &Clock) -> (LastLine, Vec<Bytes>) {
        let is_new = self.streams.iter().any(|state| state.is_last_line_new);
        let (mut last, mut texts) = (LastLine { is_new, ..LastLine::default() }, Vec::new());
        for state in self.streams.iter().filter(|state| !state.last_line.is_empty()) {
            let (text, mut words) = (without_control_sequences(&state.last_line), Vec::new());
            self.rules.add_words(&text, clock, &mut words);
            words.iter_mut().for_each(|word| *word = self.names.number(*word));
            let line = Fingerprint::of(Digest::default(), &words);
            if state.order == Order::Earlier || is_new && !state.is_last_line_new {
                last.earlier = Some(line);
            } else {
                last.candidates.push(line);
                texts.push(Bytes(text));
            }
        }
        (last, texts)
    }

    /// Returns the text of each of these lines, unless it is no longer held. They must be in order.
    pub fn texts(&self, lines: &[LineId]) -> Vec<Option<Bytes>> {
        let mut texts = Vec::new();
        for wanted in lines.chunk_by(|one, next| one.0 == next.0) {
            let log = self.logs.get(&wanted[0].0);
            let (text, before) =
                log.map_or((&[][..], 0), |it| (&it.text[..], it.lines_before_text));
            let stream = Source::STREAMS.iter().position(|&source| source == wanted[0].0);
            let unfinished = stream.and_then(|it| self.streams[it].splitter.unfinished());
            let held = text.split_inclusive(|&byte| byte == b'\n').chain(unfinished.as_deref());
            let mut held = (before..).zip(held).peekable();
            for &(_, index) in wanted {
                while held.next_if(|(at, _)| *at < index).is_some() {}
                let line = held.peek().filter(|(at, _)| *at == index).map(|(_, line)| *line);
                texts.push(line.map(|line| line.strip_suffix(b"\n").unwrap_or(line).into()));
            }
        }
        texts
    }

    /// Returns all output of a step's command that has ended, or `None` if there was none.
    pub fn finish(mut self, clock: &Clock) -> Option<StepOutput> {
        self.end_lines(clock);
        let used = self.logs.into_iter().filter(|(_, log)| !log.words.is_empty());
        let sources: Vec<_> = used
            .map(|(source, log)| (source, log.words, Bytes(log.text), log.lines_before_text))
            .collect();
        let last_line = Bytes(std::mem::take(&mut self.streams[0].last_line));
        (!sources.is_empty()).then_some(StepOutput { sources, last_line })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLOCK: Clock = Clock { start: 0, now: 0, offsets: [0; 2] };
    const QUESTION: Option<Digest> = Some(Digest([1; 16]));

    fn after(writes: &[(usize, &str)]) -> Collector {
        let mut collector = Collector::default();
        writes.iter().for_each(|(stream, text)| collector.add(*stream, text.as_bytes(), &CLOCK));
        collector
    }

    fn summary(writes: &[(usize, &str)]) -> Summary {
        after(writes).read(QUESTION, &CLOCK).0
    }

    #[test]
    fn it_makes_no_difference_which_stream_a_script_uses() {
        let (on_stdout, on_stderr) = (summary(&[(0, "plan\n")]), summary(&[(1, "plan\n")]));
        assert_eq!((on_stdout.digest, &on_stdout.recent), (on_stderr.digest, &on_stderr.recent));
        assert!(on_stdout.last_line.matches(&on_stderr.last_line));
    }

    #[test]
    fn a_question_that_a_resume_does_not_ask_leaves_no_trace_in_a_line() {
        let mut collector = after(&[(0, "Building...")]);
        let (early, _) = collector.read(None, &CLOCK);
        assert_eq!(early.digest, summary(&[(0, "Building...")]).digest);
        collector.add(0, b" done\n", &CLOCK);
        let digest = collector.read(QUESTION, &CLOCK).0.digest;
        assert_eq!(digest, summary(&[(0, "Building... done\n")]).digest);
    }

    #[test]
    fn a_question_starts_the_recent_text_anew() {
        let recent = |first| {
            let mut collector = after(&[(0, first)]);
            collector.read(QUESTION, &CLOCK);
            collector.add(0, b"second\n", &CLOCK);
            collector.read(QUESTION, &CLOCK).0.recent
        };
        assert!(recent("a\n").matches(&recent("b\n")));
        assert!(!recent("a\n").matches(&summary(&[(0, "second\n")]).recent));
    }

    #[test]
    fn only_steps_of_one_name_have_an_order() {
        let digest = |steps: [(u8, &str); 2]| {
            let mut collector = Collector::default();
            for (name, text) in steps {
                collector.add_step(Digest([name; 16]), after(&[(0, text)]).finish(&CLOCK).unwrap());
            }
            collector.read(None, &CLOCK).0.digest
        };
        assert_eq!(digest([(1, "a"), (2, "b")]), digest([(2, "b"), (1, "a")]));
        assert_ne!(digest([(1, "a"), (1, "b")]), digest([(1, "b"), (1, "a")]));
    }

    #[test]
    fn the_last_line_has_no_colours_and_is_neither_blank_nor_an_answer() {
        let mut collector = after(&[(0, "noise\n\x1b[1mFile a\x1b[0m\n \n")]);
        collector.expect_answer(b"delete\n");
        collector.add(0, b"delete\n", &CLOCK);
        let last_line = collector.read(QUESTION, &CLOCK).0.last_line;
        assert!(last_line.matches(&summary(&[(0, "File a")]).last_line));
        assert!(!last_line.matches(&summary(&[(0, "File b")]).last_line));
    }

    #[test]
    fn of_two_pipes_both_last_lines_count_unless_their_order_is_known() {
        let last_line = |noise, is_known| {
            let mut collector = after(&[(1, noise)]);
            if is_known {
                collector.note_idle(0);
            }
            collector.add(0, b"Settings\n", &CLOCK);
            collector.read(QUESTION, &CLOCK).0.last_line
        };
        assert!(last_line("a\n", true).matches(&last_line("b\n", true)));
        assert!(last_line("a\n", true).matches(&last_line("a\n", false)));
        assert!(!last_line("a\n", true).matches(&last_line("b\n", false)));
    }

    #[test]
    fn a_change_counts_however_much_is_printed_and_memory_stays_bounded() {
        let long_line = "x".repeat(999) + "\n";
        for (line, count) in [("y\n", MOST_WORDS + 10), (&long_line, 17_000)] {
            let digest = |end: &str, write_size| {
                let mut collector = Collector::default();
                for write in (line.repeat(count) + end).as_bytes().chunks(write_size) {
                    collector.add(0, write, &CLOCK);
                }
                let summary = collector.read(QUESTION, &CLOCK).0;
                let log = &collector.logs[&Source::STREAMS[0]];
                assert!(log.words.len() <= MOST_WORDS + 1 && log.text.len() <= MOST_TEXT);
                assert_eq!(summary.last_text, [Bytes::from(end)]);
                summary.digest
            };
            assert_eq!(digest("a", 65_536), digest("a", 9_999));
            assert_ne!(digest("a", 65_536), digest("b", 65_536));
        }
    }

    #[test]
    fn the_text_of_a_line_is_found_by_its_index() {
        let mut collector = after(&[(0, "a\nb\nc"), (1, "d\n")]);
        collector.read(None, &CLOCK);
        let [stdout, stderr] = Source::STREAMS;
        let texts = collector.texts(&[(stdout, 1), (stdout, 2), (stderr, 0), (stderr, 5)]);
        assert_eq!(texts, [Some("b".into()), Some("c".into()), Some("d".into()), None]);
    }
}
