//! Writes the comments. All text of the script's stands in code blocks, where a mention, a link or
//! markup is only text. This does no I/O.

use super::marks::{self, Subject};
use super::state;
use crate::digest::{Digest, Digester};
use crate::question::{Approvers, Kind, Question};
use crate::text::long_text::shorten_middle;
use crate::text::{self, units};

/// GitHub takes 65,536 characters, and a settled comment needs a few more than an open one.
const LONGEST_COMMENT: usize = 60_000;
const LONGEST_QUESTION: usize = 4_000;
const LONGEST_CHOICES: usize = 8_000;
pub const APPROVED: &str = "✅ Approved";
pub const REFUSED: &str = "❌ Refused";
pub const ANSWERED: &str = "Answered";
const WAITING: &str = "### A script is waiting for an answer";
/// What stands before this is replaced when the question is settled.
const END_OF_HEADING: &str = "<!-- ask: question -->";
/// What stands between these two is then left out.
const INSTRUCTIONS: [&str; 2] = ["<!-- ask: how -->", "<!-- ask: detail -->"];

pub struct QuestionComment<'a> {
    /// Its secrets have been masked.
    pub question: &'a Question,
    pub code: &'a str,
    pub approvers: &'a Approvers,
    /// Says which run asks, and on which host.
    pub origin: String,
    pub commit: Option<&'a str>,
    /// Outside a run there is none.
    pub subject: Option<Subject>,
    pub job_page: Option<String>,
}

impl QuestionComment<'_> {
    pub fn text(&self) -> String {
        let header = self.question.header.iter().map(String::as_str);
        let question = header.chain([&*self.question.text]).collect::<Vec<_>>().join("\n");
        let start = [
            WAITING,
            END_OF_HEADING,
            &(block(&question, LONGEST_QUESTION) + &self.commit_and_job()),
            INSTRUCTIONS[0],
            &self.how_to_answer(),
            &self.who_may_answer(),
            INSTRUCTIONS[1],
        ]
        .join("\n\n");
        let mark =
            self.subject.as_ref().zip(self.commit).map(|(it, commit)| it.mark(commit, self.code));
        let end = [block(&self.origin, LONGEST_QUESTION / 4)].into_iter().chain(mark);
        let end = end.collect::<Vec<_>>().join("\n\n");
        let room = LONGEST_COMMENT.saturating_sub(start.len() + end.len());
        let detail = self.question.detail_with_preview().map(|detail| {
            let shown = block(&detail, room);
            match detail.len() <= room && shown == block(&detail, usize::MAX) {
                true => shown,
                false => {
                    let lines = units::count(detail.lines().count() as u64, "line");
                    format!("**The detail is cut to fit a comment.** It has {lines}.\n\n{shown}")
                }
            }
        });
        [start].into_iter().chain(detail).chain([end]).collect::<Vec<_>>().join("\n\n")
    }

    fn commit_and_job(&self) -> String {
        let commit =
            self.commit.map(|commit| format!("This is for commit {}.", state::short(commit)));
        let job = self.job_page.as_ref().map(|page| format!("[Open the job]({page})."));
        let sentences: Vec<_> = commit.into_iter().chain(job).collect();
        if sentences.is_empty() { String::new() } else { format!("\n\n{}", sentences.join(" ")) }
    }

    fn how_to_answer(&self) -> String {
        let reply = |value: &str| format!("`/ask {} {value}`", self.code);
        match &self.question.kind {
            _ if self.question.is_pause() => {
                format!("To let it go on, react with 👍, or comment {}.", reply("yes"))
            }
            Kind::Confirm(confirm) => {
                let (yes, no) = (reply("yes"), reply("no"));
                let why = if confirm.feedback { " Further lines after a no say why." } else { "" };
                let how = match &confirm.phrase {
                    Some(phrase) => format!(
                        "For no, comment {no}.{why} For yes, put this phrase in place of `no`:\n\n{}",
                        block(phrase, LONGEST_QUESTION)
                    ),
                    None => format!(
                        "React to this comment with 👍 or 👎, or comment {yes} or {no}.{why}"
                    ),
                };
                let labels = format!("yes: {}\nno: {}", confirm.label(true), confirm.label(false));
                if confirm.has_labels() {
                    format!("{how}\n\n{}", block(&labels, LONGEST_QUESTION / 4))
                } else {
                    how
                }
            }
            Kind::Select(select) => {
                let list = select.choices.snapshot();
                let row = |(_, choice): (usize, crate::question::Choice)| match choice.label
                    == choice.value
                {
                    true => text::lossless(choice.value).into_owned(),
                    false => format!(
                        "{}  ({})",
                        text::lossless(choice.value),
                        text::lossless(choice.label)
                    ),
                };
                let mut rows: Vec<_> = list.iter().take(LONGEST_CHOICES).map(row).collect();
                rows.extend(
                    (list.len() > rows.len())
                        .then(|| format!("... and {} more", list.len() - rows.len())),
                );
                let which = if select.multi.is_some() {
                    "any of these, with commas between them"
                } else {
                    "one of these"
                };
                format!(
                    "Comment {}, with {which}:\n\n{}",
                    reply("VALUE"),
                    block(&rows.join("\n"), LONGEST_CHOICES)
                )
            }
            Kind::Input(_) => format!("Comment {}, with your answer as the value.", reply("VALUE")),
        }
    }

    fn who_may_answer(&self) -> String {
        let Approvers { allowed, barred, needed } = self.approvers;
        let mut text = match allowed {
            Some(logins) => format!("Only {} can answer, given write access.", names(logins)),
            None => "Anybody with write access can answer.".to_owned(),
        };
        if !barred.is_empty() {
            text += &format!(" {} cannot.", names(barred));
        }
        text += " The author of this comment cannot answer.";
        if *needed > 1 && self.question.can_approve() {
            text += &format!(" It takes {needed} different people to say yes, and one to say no.");
        }
        text + " An edited reply is never a yes."
    }
}

pub fn is_open(text: &str) -> bool {
    text.starts_with(WAITING)
}

/// Returns a comment that no longer asks. `status` is our own Markdown, and `how` is any text.
pub fn settled(text: &str, code: &str, status: &str, how: Option<&str>) -> String {
    // The script's text is indented, so it cannot pass for one of the marks.
    let around = |text: &'_ str, mark| {
        text.split_once(&format!("\n{mark}\n"))
            .map(|(before, after)| (before.to_owned(), after.to_owned()))
    };
    let (_, rest) = around(text, END_OF_HEADING).unwrap_or_default();
    let (question, rest) = around(&rest, INSTRUCTIONS[0]).unwrap_or_default();
    let (_, detail) = around(&rest, INSTRUCTIONS[1]).unwrap_or_default();
    let how = how.map(|how| block(how, LONGEST_QUESTION / 2));
    let to_stop = status.starts_with(APPROVED).then(|| {
        format!("To keep a resume from using this yes, react with 👎, or comment `/ask {code} no`.")
    });
    let is_answered = [APPROVED, REFUSED, ANSWERED].iter().any(|it| status.starts_with(it));
    let mark = is_answered.then(|| marks::code_mark(code));
    let heading: Vec<_> =
        [format!("### {status}")].into_iter().chain(how).chain(to_stop).chain(mark).collect();
    let [instructions, end] = INSTRUCTIONS;
    format!(
        "{}\n\n{END_OF_HEADING}\n{question}\n{instructions}\n\n{end}\n{detail}",
        heading.join("\n\n")
    )
}

/// Returns only the status and the mark of a comment that somebody else has edited. What they have
/// written there must not be shown as what was approved.
pub fn settled_after_edit(text: &str, code: &str, status: &str, how: Option<&str>) -> String {
    settled("", code, status, how) + marks::subject_mark_in(text).unwrap_or_default()
}

/// Returns a comment that tells somebody why their vote does not count.
pub fn remark(mark: &str, login: &str, why: &str) -> String {
    let why = block(why, LONGEST_QUESTION);
    format!("{mark}\n\nThe vote from `{login}` does not count.\n\n{why}")
}

/// A service may change the line ends of a comment, and trim it.
pub fn digest(text: &str) -> Digest {
    Digester::new("comment").add_all(text.trim().lines()).finish()
}

/// Logins hold no backtick, and in a code span they notify nobody.
pub fn names(logins: &[String]) -> String {
    logins.iter().map(|login| format!("`{login}`")).collect::<Vec<_>>().join(", ")
}

/// Returns a code block of at most this many bytes. It is indented, because other bots take a line
/// that starts with `/` for a command even there.
fn block(text: &str, most: usize) -> String {
    let plain = text::without_colour(text.as_bytes());
    let (plain, mut room) = (text::lossless(&plain), most.min(LONGEST_COMMENT));
    loop {
        let shortened = shorten_middle(&plain, room);
        let longest_run = shortened.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest_run + 1));
        let lines =
            [fence.clone()].into_iter().chain(text::visible_lines(&shortened)).chain([fence]);
        let block = lines.map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n");
        if block.len() <= most || room == 0 {
            return block;
        }
        room = room * 7 / 8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::question::Confirm;

    fn comment(detail: &str) -> String {
        let question =
            Question::new("Go?", Kind::Confirm(Confirm::default())).with_detail(detail.to_owned());
        let approvers = &Approvers::default();
        QuestionComment {
            question: &question,
            code: "c0de",
            approvers,
            origin: "here".to_owned(),
            commit: None,
            subject: None,
            job_page: None,
        }
        .text()
    }

    #[test]
    fn no_line_of_the_detail_leaves_its_block() {
        let text = comment("```\n@all\r````\n/merge\n<!-- ask: how -->");
        assert!(
            text.contains(
                "\n  `````\n  ```\n  @all^M````\n  /merge\n  <!-- ask: how -->\n  `````\n"
            ),
            "{text}"
        );
    }

    #[test]
    fn a_long_detail_is_cut_and_says_so() {
        for detail in [
            "\x01猫\n".repeat(100_000),
            "`".repeat(100_000),
            "x\n".repeat(25_000),
            "x".repeat(70_000),
        ] {
            let text = comment(&detail);
            assert!(text.len() < 61_000 && text.contains("is cut"));
        }
        assert!(!comment("short").contains("is cut"));
    }

    #[test]
    fn a_settled_comment_keeps_the_question_and_the_detail_but_not_the_code() {
        let text = settled(&comment("1 to add"), "c0de", "Replaced", None);
        assert!(
            text.starts_with("### Replaced\n") && text.contains("Go?") && text.contains("1 to add")
        );
        assert!(!text.contains("c0de"));
    }

    #[test]
    fn an_approval_says_how_to_take_it_back_and_can_become_a_refusal() {
        let approved = settled(&comment("1 to add"), "c0de", APPROVED, None);
        assert!(approved.contains("`/ask c0de no`"));
        let refused = settled(&comment("1 to add"), "c0de", REFUSED, None);
        assert_eq!(settled(&approved, "c0de", REFUSED, None), refused);
    }
}
