//! A sample of the later part of a stream of states.

use bdl_ground::Fact;

pub(crate) struct Samples {
    states: Vec<Vec<Fact>>,
    capacity: usize,
    offered: usize,
    /// The next state to take, and its place.
    due: usize,
    place: usize,
}

impl Samples {
    pub(crate) fn new(capacity: usize, first: &[Fact]) -> Self {
        Self { states: vec![first.to_vec()], capacity, offered: 0, due: 1, place: 0 }
    }

    /// Takes states at growing intervals, so that the sample spans the last two thirds of the stream.
    #[inline]
    pub(crate) fn offer(&mut self, state: &[Fact]) {
        self.offered += 1;
        if self.offered == self.due {
            self.due += 1 + self.offered / self.capacity;
            self.place = (self.place + 1) % self.capacity;
            match self.states.get_mut(self.place) {
                Some(old) => old.copy_from_slice(state),
                None => self.states.push(state.to_vec()),
            }
        }
    }

    pub(crate) fn states(&self) -> &[Vec<Fact>] {
        &self.states
    }
}
