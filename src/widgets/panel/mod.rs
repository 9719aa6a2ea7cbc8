//! One or more questions on one panel, each on a page of its own. A single prompt is a form of one.

mod actions;
mod draw;
mod pages;
mod review;

pub use self::pages::Need;
use self::pages::{Entered, Pages};
use super::control::Placement;
use super::page::PlainPart;
pub use super::page::ShownDoubt;
use super::text_field::TextField;
use super::viewer::Viewer;
use super::{
    Closed, Effect, InputRules, Job, Message, Response, TrailingKeys, TypedAhead, View, Widget,
};
use crate::keys::{Key, LineHandling};
use crate::question::{Question, Reply};
use crate::style::Frame;

#[derive(Debug, PartialEq, Eq)]
pub enum PanelEvent {
    Submitted,
    Cancelled,
    /// Keep has been pressed on this page.
    Kept(usize),
    /// The answer is no whatever happens next. The panel stays, to take the reason.
    Refused,
    /// An answer has been entered on this page of a form, which is not submitted yet.
    Entered(usize, Reply),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Focus {
    Page(usize),
    /// The last page of a form, which lists all answers.
    Review,
}

/// What the event loop is working on for the current page. Keys wait until it is done.
enum Awaited {
    /// The validation of an answer that was submitted.
    Answer(Reply),
    /// The validation of a draft that the person is leaving with this key.
    Draft(Reply, Key),
    /// Something that the page's control has asked for.
    ForControl,
}

pub struct Panel<'q> {
    pages: Pages<'q>,
    placement: Placement,
    has_review: bool,
    focus: Focus,
    awaited: Option<Awaited>,
    /// Esc was pressed with many answers entered, and the next key decides whether to discard them.
    is_confirming_cancel: bool,
    /// In plain mode, the number of the block of lines that is being printed, and what it holds.
    block: (u64, PlainPart),
    /// In plain mode, the line on which the number of an answer to change is typed.
    review_field: TextField,
    /// The first answer that the review shows.
    review_top: usize,
    /// While this is open it gets all keys, so that none of them can answer the question.
    viewer: Option<Viewer>,
}

impl<'q> Panel<'q> {
    pub fn single(question: &'q Question, plain: bool) -> Self {
        Self::new(
            std::slice::from_ref(question),
            vec![Need::Ask],
            Placement { plain, in_form: false },
        )
    }

    pub fn form(questions: &'q [Question], needs: Vec<Need>, plain: bool) -> Self {
        Self::new(questions, needs, Placement { plain, in_form: true })
    }

    fn new(questions: &'q [Question], needs: Vec<Need>, placement: Placement) -> Self {
        let has_review = needs.iter().filter(|need| **need == Need::Ask).count() > 1;
        let pages = Pages::new(questions, needs, placement);
        Self {
            focus: pages.first_unanswered().map_or(Focus::Review, Focus::Page),
            pages,
            placement,
            has_review,
            awaited: None,
            is_confirming_cancel: false,
            block: (0, PlainPart::Whole),
            review_field: TextField::line(true),
            review_top: 0,
            viewer: None,
        }
    }

    /// Takes in what other sources have answered meanwhile, and says whether that turned the page.
    pub fn set_needs(&mut self, needs: Vec<Need>) -> bool {
        let mut has_changed = false;
        for (index, need) in needs.into_iter().enumerate() {
            has_changed |=
                std::mem::replace(&mut self.pages[index].need, need) != self.pages[index].need;
        }
        let stays = matches!(self.focus, Focus::Page(index) if self.pages.shown().contains(&index));
        if has_changed && !stays {
            self.turn_to_first_unanswered();
        }
        has_changed && !stays
    }

    pub fn set_notice(&mut self, index: usize, notice: &str) {
        let page = &mut self.pages[index].page;
        if page.notice.replace(notice.to_owned()).as_deref() != Some(notice)
            && self.focus == Focus::Page(index)
        {
            self.start_block(PlainPart::Whole);
        }
    }

    pub fn set_doubt(&mut self, index: usize, doubt: ShownDoubt) {
        if self.pages[index].page.set_doubt(doubt) && self.focus == Focus::Page(index) {
            self.start_block(PlainPart::Whole);
        }
    }

    /// Fills in a page with an earlier answer, which the person must still confirm.
    pub fn start_with(&mut self, index: usize, reply: &Reply) {
        let page = &mut self.pages[index].page;
        let (question, control) = (page.question, &mut page.control);
        match question.accept_again(reply) {
            Ok(reply) => control.restore(&reply),
            Err(_) if question.is_loading() => control.start_on_choices(reply.value.texts()),
            Err(_) => {}
        }
    }

    /// Fills in an answer that was entered before the form was interrupted.
    pub fn restore(&mut self, index: usize, reply: Reply) {
        self.start_with(index, &reply);
        if self.has_review {
            self.pages[index].entered = Entered::Draft(reply);
            self.turn_to_first_unanswered();
        }
    }

    /// Returns all that has been entered, each with the index of its question.
    pub fn answers(&self) -> Vec<(usize, Reply)> {
        let answer = |index: usize| Some((index, self.pages[index].entered.reply()?.clone()));
        self.pages.shown().into_iter().filter_map(answer).collect()
    }

    /// Returns the answers that count when time runs out. Drafts and half-typed text do not.
    pub fn confirmed_answers(&self) -> Vec<(usize, Reply)> {
        let is_confirmed =
            |index: usize| matches!(self.pages[index].entered, Entered::Confirmed(_));
        self.answers().into_iter().filter(|(index, _)| is_confirmed(*index)).collect()
    }

    /// Returns the questions whose default must not be taken when time runs out.
    pub fn contradicted_defaults(&self) -> Vec<usize> {
        let is_contradicted = |&index: &usize| self.pages[index].page.control.contradicts_default();
        self.pages.shown().into_iter().filter(is_contradicted).collect()
    }

    /// Returns what the line that a single prompt leaves should add to the answer.
    pub fn remark(&self) -> Option<&'static str> {
        self.pages[0].page.control.remark()
    }

    fn start_block(&mut self, part: PlainPart) {
        self.block = (self.block.0 + 1, part);
    }

    fn turn_to(&mut self, focus: Focus) {
        (self.focus, self.awaited, self.viewer) = (focus, None, None);
        self.start_block(PlainPart::Whole);
    }

    fn turn_to_first_unanswered(&mut self) {
        self.turn_to(self.pages.first_unanswered().map_or(Focus::Review, Focus::Page));
    }

    fn page_after(&self, index: usize) -> Focus {
        self.pages
            .shown()
            .into_iter()
            .find(|&later| later > index)
            .map_or(Focus::Review, Focus::Page)
    }

    /// Turns the page for Tab or Shift-Tab.
    fn turn_by(&mut self, key: &Key) {
        let shown = self.pages.shown();
        let page = match (key, self.focus) {
            (Key::Tab, Focus::Page(index)) => return self.turn_to(self.page_after(index)),
            (Key::Tab, Focus::Review) => shown.first(),
            (_, Focus::Page(current)) => shown.iter().rfind(|&&index| index < current),
            (_, Focus::Review) => shown.last(),
        };
        if let Some(&index) = page {
            self.turn_to(Focus::Page(index));
        }
    }

    /// Cancels, but asks first if that would discard more than two answers.
    fn cancel(&mut self) -> Effect<PanelEvent> {
        if self.answers().len() <= 2 {
            return Effect::Event(PanelEvent::Cancelled);
        }
        self.is_confirming_cancel = true;
        self.start_block(PlainPart::Whole);
        Effect::None
    }

    fn open_viewer(&mut self, index: usize) -> Response<PanelEvent> {
        let page = &mut self.pages[index].page;
        // The control sees the key too, so that a `y` before it is not submitted by the pause.
        page.control.press(&Key::Ctrl('o'));
        if !self.placement.plain {
            self.viewer = page.viewer();
        } else if let Some(text) = page.cut_text() {
            text.request_more_plain_lines();
            self.start_block(PlainPart::MoreDetail);
        }
        Effect::None.into()
    }

    fn press_in_viewer(&mut self, mut viewer: Viewer, key: Key) -> Response<PanelEvent> {
        let is_letter = matches!(key, Key::Char(_));
        let effect = match viewer.handle(Message::Key(key)).effect {
            // The Enter of a habitual `:q` and Enter must not take a default of yes.
            Effect::Event(Closed)
                if is_letter && self.pages.questions().any(|it| it.confirm().is_some()) =>
            {
                return Response { effect: Effect::None, trailing: TrailingKeys::Discard };
            }
            Effect::Event(Closed) => return Effect::None.into(),
            Effect::NotReady => Effect::NotReady,
            _ => Effect::None,
        };
        self.viewer = Some(viewer);
        effect.into()
    }

    fn confirm_cancel(&mut self, key: &Key) -> Response<PanelEvent> {
        let effect = match key {
            Key::Char('y' | 'Y') | Key::Esc | Key::Ctrl('d') => {
                Effect::Event(PanelEvent::Cancelled)
            }
            _ => {
                self.is_confirming_cancel = false;
                self.start_block(PlainPart::Whole);
                Effect::None
            }
        };
        let is_letter = matches!(key, Key::Char(_));
        Response {
            effect,
            trailing: if is_letter { TrailingKeys::Discard } else { TrailingKeys::Keep },
        }
    }
}

impl Widget for Panel<'_> {
    type Event = PanelEvent;

    fn handle(&mut self, message: Message) -> Response<PanelEvent> {
        let key = match (message, self.focus) {
            (Message::Key(key), _) => key,
            (result, Focus::Page(index)) => return self.take_result(index, result),
            (_, Focus::Review) => return Effect::None.into(),
        };
        if let Some(viewer) = self.viewer.take() {
            return self.press_in_viewer(viewer, key);
        }
        match (key, self.focus) {
            (key, _) if self.is_confirming_cancel => self.confirm_cancel(&key),
            (Key::Esc, _) if self.awaited.is_some() => self.cancel().into(),
            _ if self.awaited.is_some() => Effect::NotReady.into(),
            (key @ (Key::Tab | Key::BackTab), _) if self.has_review => self.leave_page(key).into(),
            (Key::Ctrl('o'), Focus::Page(index)) => self.open_viewer(index),
            (key, Focus::Review) => self.press_in_review(&key),
            (key, Focus::Page(index)) => {
                let action = self.pages[index].page.press(&key);
                self.act(index, action)
            }
        }
    }

    fn draw(&mut self, view: &View) -> Frame {
        match &mut self.viewer {
            Some(viewer) => viewer.draw(view),
            None if self.placement.plain => self.draw_plain(view),
            None => self.draw_styled(view),
        }
    }

    fn input_rules(&self) -> InputRules {
        let rules = match self.focus {
            _ if self.is_confirming_cancel || self.viewer.is_some() => InputRules::default(),
            Focus::Page(index) => self.pages[index].page.control.input_rules(),
            // Submitting the review gives every yes in it.
            Focus::Review
                if self.pages.questions().any(|question| question.confirm().is_some()) =>
            {
                InputRules { lines: LineHandling::RejectAnyOfSeveral, ..InputRules::default() }
            }
            Focus::Review => InputRules::default(),
        };
        // In a form, an Enter that was typed ahead would go on to answer the next page.
        match self.placement.in_form {
            true => InputRules { typed_ahead: TypedAhead::Dropped, ..rules },
            false => rules,
        }
    }

    fn take_job(&mut self) -> Option<Job> {
        let Focus::Page(index) = self.focus else { return None };
        self.viewer
            .as_mut()
            .and_then(Viewer::take_job)
            .or_else(|| self.pages[index].page.control.take_job())
    }

    fn shares_screen(&self) -> bool {
        let mut selects = self.pages.questions().filter_map(Question::select);
        selects.any(|select| select.choices.snapshot().is_piped)
    }

    fn wants_full_screen(&self) -> bool {
        self.viewer.is_some()
    }
}
