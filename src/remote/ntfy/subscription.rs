//! Receives a topic's messages on a thread, and connects again without missing any.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use super::Client;
use super::protocol::Received;
use crate::error::Result;
use crate::remote::http::{Backoff, RequestError, Retry};
use crate::system::{task, waker};

/// No message of ours is near this size, even with every character escaped.
const LONGEST_LINE: u64 = 64 << 10;
const MOST_FETCHED: u64 = 16 << 20;
/// While this many wait to be handled, no more are read.
const QUEUE_LENGTH: usize = 64;
/// A new connection asks for this much more than it can have missed, since times are in seconds.
const OVERLAP: Duration = Duration::from_secs(5);
const REMEMBERED_IDS: usize = 256;
/// A connection that has lasted this long was a success, after which the waits start short again.
const STABLE: Duration = Duration::from_secs(30);

/// Whether the messages from before the subscription are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backlog {
    Wanted,
    Unwanted,
}

pub enum News {
    /// A line, and when it arrived.
    Line(Received, Instant),
    /// All messages from before the subscription have been delivered.
    EndOfBacklog,
    Trouble(RequestError),
}

pub struct Subscription(Receiver<News>);

impl Subscription {
    /// `topics` has commas between several. The waker is woken when there is news.
    pub fn start(client: Client, topics: String, backlog: Backlog) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(QUEUE_LENGTH);
        let mut reader = Reader {
            client,
            topics,
            backlog,
            sender,
            heard: Instant::now(),
            ids: VecDeque::new(),
            is_ntfy: false,
        };
        task::spawn(move || _ = reader.run())?;
        Ok(Self(receiver))
    }

    /// Returns the news that waits, but never so much that the caller cannot keep its deadline.
    pub fn news(&self) -> impl Iterator<Item = News> {
        self.0.try_iter().take(QUEUE_LENGTH + 1)
    }
}

/// Returns the messages that a topic has had since a moment, or `None` if they cannot all be read.
pub fn fetch(client: &Client, topic: &str, since: Instant) -> Option<Vec<Received>> {
    poll(client, topic, &format!("since={}s", (since.elapsed() + OVERLAP).as_secs()))
}

/// Says whether the server is known to no longer have the message with this id.
pub fn has_lost(client: &Client, id: &str) -> bool {
    let id: String = id.chars().filter(char::is_ascii_alphanumeric).collect();
    poll(client, &client.topic.name, &format!("since=all&id={id}")).is_some_and(|it| it.is_empty())
}

fn poll(client: &Client, topic: &str, filter: &str) -> Option<Vec<Received>> {
    let mut lines = Vec::new();
    client
        .subscribe(topic, &format!("poll=1&{filter}"))
        .ok()?
        .take(MOST_FETCHED)
        .read_to_end(&mut lines)
        .ok()?;
    let lines = (lines.len() < MOST_FETCHED as usize).then_some(lines)?;
    let parsed =
        lines.split(|&byte| byte == b'\n').filter(|it| !it.is_empty()).map(Received::parse);
    parsed.collect()
}

struct Reader {
    client: Client,
    topics: String,
    backlog: Backlog,
    sender: SyncSender<News>,
    /// All messages up to this moment have been delivered.
    heard: Instant,
    /// The ids of the latest messages, which a new connection may repeat.
    ids: VecDeque<String>,
    /// The server has sent a line of ntfy's.
    is_ntfy: bool,
}

impl Reader {
    /// Like all methods here, it returns `None` once there is no point in going on.
    fn run(&mut self) -> Option<()> {
        let mut backoff = Backoff::default();
        loop {
            let (started, mut retry) = (Instant::now(), Retry::Soon);
            // A duration, unlike a time, does not depend on our clock agreeing with the server's.
            let query = match self.backlog {
                Backlog::Wanted => "poll=1&since=all".to_owned(),
                Backlog::Unwanted => {
                    format!("since={}s", (self.heard.elapsed() + OVERLAP).as_secs())
                }
            };
            match self.client.subscribe(&self.topics, &query) {
                Ok(stream) => {
                    if self.read(stream)?.is_ok() && self.backlog == Backlog::Wanted {
                        (self.backlog, self.heard) = (Backlog::Unwanted, started);
                        continue;
                    }
                }
                Err(error) => {
                    retry = error.retry;
                    self.send(News::Trouble(error))?;
                }
            }
            if started.elapsed() > STABLE {
                backoff = Backoff::default();
            }
            std::thread::sleep(backoff.next_wait(retry)?);
        }
    }

    fn read(&mut self, stream: impl Read) -> Option<std::io::Result<()>> {
        let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
        loop {
            line.clear();
            match (&mut stream).take(LONGEST_LINE).read_until(b'\n', &mut line) {
                Ok(0) => return Some(Ok(())),
                Ok(_) if line.len() as u64 == LONGEST_LINE && !line.ends_with(b"\n") => {
                    _ = stream.skip_until(b'\n')
                }
                Ok(_) => match Received::parse(&line) {
                    Some(received) => {
                        self.is_ntfy = true;
                        self.deliver(received)?;
                    }
                    None if self.is_ntfy => {}
                    None => return self.send(News::Trouble(self.client.not_ntfy())).and(None),
                },
                Err(error) => return Some(Err(error)),
            }
        }
    }

    fn deliver(&mut self, received: Received) -> Option<()> {
        let is_open = received.event == "open";
        // The messages that were missed come after "open", and before the first keep-alive.
        if received.event == "keepalive" {
            self.heard = Instant::now();
        } else if received.is_message() && !received.id.is_empty() {
            if self.ids.contains(&received.id) {
                return Some(());
            }
            self.ids.truncate(REMEMBERED_IDS);
            self.ids.push_front(received.id.chars().take(64).collect());
        }
        self.send(News::Line(received, Instant::now()))?;
        // This waits for "open", which tells the server's time and so which questions have expired.
        if is_open { self.send(News::EndOfBacklog) } else { Some(()) }
    }

    fn send(&self, news: News) -> Option<()> {
        self.sender.send(news).ok().inspect(|()| waker::wake())
    }
}
