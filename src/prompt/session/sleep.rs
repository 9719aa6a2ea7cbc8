//! The loop's one wait. It wakes for nothing but an event, or a moment that is known to come.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::{Event, Helper, News, Session};
use crate::error::{Context, Result};
use crate::prompt::seat::Seat;
use crate::system::mailbox::Mailbox;
use crate::system::{signals, wait_readable, waker};
use crate::terminal::Tty;

/// Keys typed during a short check stay unread, for whichever prompt comes next. During a long
/// one they are read, so that Esc works.
const SHORT_CHECK: Duration = Duration::from_millis(300);
/// How often to look for an answer whose sender could not reach the mailbox.
const MAIL_POLL: Duration = Duration::from_secs(1);
const MAIL_POLL_WITHOUT_MAILBOX: Duration = Duration::from_millis(50);

impl Session {
    /// Waits for anything at all to happen, and returns what is the caller's to know.
    pub(super) fn sleep<R>(
        &mut self,
        retry: Option<Duration>,
        news: News,
    ) -> Result<Option<Event<R>>> {
        let (mailbox, mail_due) = match news {
            News::None => (None, None),
            News::Expected(mailbox) => (
                mailbox,
                Some(self.last_mail + mailbox.map_or(MAIL_POLL_WITHOUT_MAILBOX, |_| MAIL_POLL)),
            ),
        };
        let seat = self.seat.as_ref().filter(|seat| seat.is_taken() && !self.is_editing());
        let deaf_until = match self.helper {
            Some(Helper::Check(_, started)) => {
                Some(started + SHORT_CHECK).filter(|until| *until > Instant::now())
            }
            _ => None,
        };
        let tty = seat.map(|seat| &seat.tty).filter(|_| deaf_until.is_none());
        let toasts = seat.and_then(Seat::mailbox);
        let next_second = self.wait_limits.time_left().filter(|_| seat.is_some());
        let next_second = next_second
            .map(|left| Duration::new(0, left.subsec_nanos()) + Duration::from_millis(1));
        let moments = [
            mail_due,
            deaf_until,
            self.keyboard.due().filter(|_| tty.is_some()),
            self.toasts.next_expiry(),
        ];
        let moments = moments.map(|moment| Some(moment?.saturating_duration_since(Instant::now())));
        let longest = [self.wait_limits.longest_sleep(), retry, next_second]
            .into_iter()
            .chain(moments)
            .flatten()
            .min();

        let fds = [
            Some(waker::fd()?),
            tty.map(Tty::as_fd),
            mailbox.map(AsFd::as_fd),
            toasts.map(AsFd::as_fd),
        ];
        let [rung, typed, mailed, _] = wait_readable(fds, longest).or_failed("wait")?;
        signals::check()?;
        match tty {
            Some(tty) if typed && tty.is_foreground() => self.keyboard.read(tty)?,
            Some(_) if !typed => self.keyboard.idle(),
            _ => {}
        }
        if mailed || mail_due.is_some_and(|due| due <= Instant::now()) {
            mailbox.map(Mailbox::collect);
            self.last_mail = Instant::now();
            return Ok(Some(Event::Mail));
        }
        Ok(rung.then(|| {
            waker::reset();
            Event::Woken
        }))
    }
}
