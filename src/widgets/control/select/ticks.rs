//! The choices of a list that are ticked. In a list of radio buttons that is at most one.

#[derive(Default)]
pub struct Ticks {
    by_position: Vec<bool>,
    ticked_choices: usize,
    pub has_custom: bool,
}

impl Ticks {
    pub fn has(&self, position: usize) -> bool {
        self.by_position.get(position) == Some(&true)
    }

    pub fn set(&mut self, position: usize, is_ticked: bool) {
        if self.by_position.len() <= position {
            self.by_position.resize(position + 1, false);
        }
        let was_ticked = std::mem::replace(&mut self.by_position[position], is_ticked);
        self.ticked_choices =
            self.ticked_choices + usize::from(is_ticked) - usize::from(was_ticked);
    }

    /// Counts the ticks, including that of a custom answer.
    pub fn count(&self) -> usize {
        self.ticked_choices + usize::from(self.has_custom)
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.by_position.len()).filter(|&position| self.by_position[position])
    }
}
