//! The open questions of an ntfy topic.

use std::time::{Duration, Instant};

use super::fates::Fate;
use super::{QuestionSource, Waiting};
use crate::error::{Error, Result};
use crate::question::Reply;
use crate::remote::http::Retry;
use crate::remote::ntfy::board::{Board, Posted};
use crate::remote::ntfy::protocol::{Code, Publication, SentAnswer};
use crate::remote::ntfy::{Backlog, Client, News, Subscription, Topic};
use crate::system::{notes, user};

/// How often an answer is sent before the person is told that it did not arrive.
const TRIES: usize = 3;

pub struct TopicSource {
    client: Client,
    subscription: Subscription,
    board: Board,
    has_backlog: bool,
    /// A server that cannot be reached is an error, and is not waited for.
    gives_up: bool,
    last_warning: Option<String>,
}

impl TopicSource {
    pub fn start(topic: Topic, gives_up: bool) -> Result<Self> {
        let (topics, client) =
            (format!("{},{}", topic.name, topic.reply_name()), Client::new(topic)?);
        let subscription = Subscription::start(client.clone(), topics, Backlog::Wanted)?;
        Ok(Self {
            client,
            subscription,
            board: Board::default(),
            has_backlog: false,
            gives_up,
            last_warning: None,
        })
    }

    fn waiting(&self, posted: &Posted) -> Option<Waiting> {
        let (description, expires) = (posted.description.as_ref()?, self.board.expiry(posted));
        (posted.own_reply.is_none() && expires.is_none_or(|end| end > Instant::now())).then(|| {
            Waiting {
                ticket: posted.code.to_string(),
                call: description.call.clone(),
                run: description.run.clone(),
                host: Some(description.host.clone()),
                program: description.program.clone(),
                expires,
                question: description.question.clone(),
                why_again: posted.rejection.clone(),
            }
        })
    }
}

impl QuestionSource for TopicSource {
    fn questions(&mut self) -> Result<Option<Vec<Waiting>>> {
        for news in self.subscription.news() {
            match news {
                News::Line(received, arrival) => {
                    self.board.receive(&received, &self.client.topic, arrival)
                }
                News::EndOfBacklog => (self.has_backlog, self.last_warning) = (true, None),
                News::Trouble(error)
                    if error.retry == Retry::Never || self.gives_up && !self.has_backlog =>
                {
                    return Err(Error::failed(error.message));
                }
                News::Trouble(error) if self.last_warning.as_ref() != Some(&error.message) => {
                    notes::warn(format!(
                        "{}; trying again",
                        self.last_warning.insert(error.message)
                    ));
                }
                News::Trouble(_) => {}
            }
        }
        Ok(self
            .has_backlog
            .then(|| self.board.questions.iter().filter_map(|it| self.waiting(it)).collect()))
    }

    fn next_look(&self) -> Option<Instant> {
        self.board.questions.iter().filter_map(|posted| self.waiting(posted)?.expires).min()
    }

    fn form_delay(&self) -> Duration {
        Duration::from_millis(400)
    }

    fn answer(&mut self, ticket: &str, reply: Reply, by: Option<String>) -> Result<()> {
        let gone = || Error::invalid("the question is no longer open");
        let posted =
            Code::parse(ticket).and_then(|code| self.board.get_mut(code)).ok_or_else(gone)?;
        let question = &posted.description.as_ref().ok_or_else(gone)?.question;
        let by = by.unwrap_or_else(|| format!("{}@{}", user::name(), user::host_name()));
        let message = SentAnswer::of(posted.code, question, &reply, Some(by)).encode();
        let publication = Publication {
            topic: self.client.topic.reply_name(),
            message,
            ..Publication::default()
        };
        if !publication.fits() {
            return Err(Error::invalid("the answer is too long for ntfy, which takes 4 KB")
                .hint("shorten it, or use ask answer on the machine that asks"));
        }
        let receipt = self
            .client
            .publish_with_retries(&publication, TRIES)
            .map_err(|error| Error::failed(error.message))?;
        posted.own_reply = Some(receipt.id);
        Ok(())
    }

    fn fate(&self, ticket: &str) -> Option<Fate> {
        let code = Code::parse(ticket)?;
        match self.board.settlement(code) {
            Some(settlement) if settlement.is_own => Some(Fate::Counted),
            Some(settlement) => Some(Fate::Overtaken(settlement.how.clone())),
            None => {
                let posted = self.board.questions.iter().find(|posted| posted.code == code)?;
                posted.own_reply.is_none().then_some(Fate::Rejected)
            }
        }
    }
}
