//! Cartesian abstractions, one for each goal or landmark (Seipp and Helmert, 2018).
//!
//! An abstract state is a set of facts for each variable. It is split where a cheapest abstract plan
//! fails on a real state, until the plans work or the effort is spent.

mod paths;
mod refinement;
mod subtasks;
mod system;

use bdl_ground::Task;
use rand::seq::SliceRandom;
use subtasks::{Index, Subtask};

use crate::round::Round;

pub(crate) struct Cartesian<'a> {
    index: Index<'a>,
    /// The landmarks' subtasks and the goals', found on first use. Each round swaps the two lists,
    /// and works on the first.
    subtasks: Option<[Vec<Subtask>; 2]>,
}

impl<'a> Cartesian<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        Self { index: Index::new(task), subtasks: None }
    }

    pub(crate) fn refine(&mut self, round: &mut Round<'_>) {
        // With conditional effects, the states that lead into a Cartesian set need not form one.
        if !self.index.task.conditional.is_empty() {
            return;
        }
        let find = || [self.index.landmarks(round.effort), self.index.goals()];
        let [subtasks, others] = self.subtasks.get_or_insert_with(find);
        std::mem::swap(subtasks, others);
        subtasks.shuffle(round.random);
        for (done, subtask) in subtasks.iter().enumerate() {
            let share = round.effort.left() / (subtasks.len() - done) as u64;
            if !round.goes_on() {
                return;
            }
            let abstraction = refinement::refine(&self.index, subtask, share, round);
            round.measure(&abstraction);
            round.offer(abstraction);
        }
    }
}
