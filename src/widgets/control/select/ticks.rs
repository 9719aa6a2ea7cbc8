//! The choices of a list that are ticked. In a list of radio buttons that is at most one.

#[derive(Default)]
pub struct Ticks {
    /// For each position, the number of its tick in the order of ticking, or 0.
    by_position: Vec<u32>,
    latest_number: u32,
    ticked_choices: usize,
    pub has_custom: bool,
}

impl Ticks {
    pub fn has(&self, position: usize) -> bool {
        self.by_position.get(position).is_some_and(|&number| number > 0)
    }

    pub fn set(&mut self, position: usize, is_ticked: bool) {
        if self.by_position.len() <= position {
            self.by_position.resize(position + 1, 0);
        }
        self.latest_number = self.latest_number.saturating_add(1);
        let was_ticked = std::mem::replace(
            &mut self.by_position[position],
            if is_ticked { self.latest_number } else { 0 },
        ) > 0;
        self.ticked_choices =
            self.ticked_choices + usize::from(is_ticked) - usize::from(was_ticked);
    }

    /// Counts the ticks, including that of a custom answer.
    pub fn count(&self) -> usize {
        self.ticked_choices + usize::from(self.has_custom)
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.by_position.len()).filter(|&position| self.has(position))
    }

    pub fn sort_by_time(&self, positions: &mut [usize]) {
        positions.sort_by_key(|&position| self.by_position[position]);
    }
}
