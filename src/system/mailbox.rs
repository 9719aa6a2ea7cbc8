//! Messages for a process that looks for them in its event loop, and so needs no thread.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::channel::{self, Connection, Listener};
use super::processes;
use crate::text::Bytes;
use crate::text::level::Level;

const PATIENCE: Duration = Duration::from_secs(5);
/// A sender writes as soon as it has connected. One that takes longer than this has been stopped.
const SENDER_WAIT: Duration = Duration::from_secs(1);
/// A flood of messages must not keep an event loop from its other work.
const MOST_AT_ONCE: usize = 1024;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// Lines for a prompt to print above itself, or for `ask run` to write to its stderr.
    Lines(Bytes),
    /// A line for a prompt to show for a while.
    Toast { level: Level, text: String },
    /// Has `ask run` stop its script, and exit with this code. The sender waits to be killed.
    Stop { code: u8, sender: i32 },
    /// Tells a process that waits for answers that the journal has news.
    LookAgain,
    /// The answer to a question for a secret, which must not pass through the journal.
    Secret { ticket: String, secret: Bytes },
}

/// Tells the sender that its message has been taken. Dropping it tells the opposite.
pub struct Receipt(Connection);

impl Receipt {
    pub fn send(mut self) -> io::Result<()> {
        self.0.send(&())
    }
}

pub struct Mailbox(Listener);

impl Mailbox {
    pub fn open(name: &str) -> Option<Self> {
        let listener = Listener::open(name)?;
        listener.socket.set_nonblocking(true).ok().map(|()| Self(listener))
    }

    /// Takes the messages that have arrived, one by one.
    pub fn messages(&self) -> impl Iterator<Item = (Message, Receipt)> {
        let callers = self.0.socket.incoming().map_while(Result::ok).take(MOST_AT_ONCE);
        callers.filter_map(|socket| {
            // On macOS these fail if the sender has already left, and then nothing is waited for.
            let _ = socket.set_nonblocking(false);
            let _ = socket.set_read_timeout(Some(SENDER_WAIT));
            let mut connection = Connection::from(socket);
            Some((connection.receive().ok()?, Receipt(connection)))
        })
    }
}

impl AsFd for Mailbox {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.socket.as_fd()
    }
}

/// Returns a name that is unique to a process, even among containers that share a folder.
pub fn name_for_process(purpose: &str, pid: i32) -> String {
    format!("{purpose}-{}-{pid}", processes::pid_namespace())
}

/// Says whether the message is now in the mailbox of this name.
pub fn send(name: &str, message: &Message) -> bool {
    deliver(name, message).is_ok()
}

/// Succeeds only once the receiver has sent its [`Receipt`].
pub fn hand_over(name: &str, message: &Message) -> io::Result<()> {
    deliver(name, message)?.receive()
}

fn deliver(name: &str, message: &Message) -> io::Result<Connection> {
    let path =
        channel::path_of(name).ok_or_else(|| io::Error::other("/tmp has no private folder"))?;
    let mut connection = Connection::to(&path, Some(PATIENCE))?;
    connection.send(message).map(|()| connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_wait_in_their_order_after_the_sender_has_left() {
        let name = name_for_process("order", processes::own_id());
        let mailbox = Mailbox::open(&name).unwrap();
        let sent = [Message::Lines(Bytes(vec![0xff, b'\n'])), Message::LookAgain];
        assert!(sent.iter().all(|message| send(&name, message)));
        assert_eq!(Vec::from_iter(mailbox.messages().map(|(message, _)| message)), sent);
    }

    #[test]
    fn a_message_without_a_receipt_is_not_handed_over() {
        let name = name_for_process("receipt", processes::own_id());
        let mailbox = Mailbox::open(&name).unwrap();
        for is_taken in [true, false] {
            std::thread::scope(|scope| {
                let sender = scope.spawn(|| hand_over(&name, &Message::LookAgain));
                while !sender.is_finished() {
                    let taken = mailbox.messages().filter(|_| is_taken);
                    taken.for_each(|(_, receipt)| receipt.send().unwrap());
                }
                assert_eq!(sender.join().unwrap().is_ok(), is_taken);
            });
        }
    }
}
