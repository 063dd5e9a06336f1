//! The subsequences that form a set.

use bdl_scaling::Role;
use itertools::Itertools;

use crate::{
    objective::{Miss, Objective, Selection, Unmet, Wishes},
    sequence::{Sequence, Step},
};

/// The tasks that an objective has chosen.
#[derive(Clone, Debug)]
pub struct Choice {
    /// Whose limits the hard tasks exceed.
    pub scaled_to: Role,
    /// The chosen sequences, cut down to their chosen steps.
    pub parts: Vec<Sequence>,
    /// The soft wishes that the set misses.
    pub misses: Vec<Miss>,
    /// Why it was preferred to others, in sentences for the user.
    pub reasons: Vec<String>,
}

impl Choice {
    /// The best set for the state of the art or, if no task is hard for that, for the baseline.
    pub(crate) fn among(
        sequences: &[Sequence],
        objective: &dyn Objective,
        wishes: &Wishes,
    ) -> Result<Self, Unmet> {
        let Selection { parts, misses, reasons } = match objective.select(sequences, wishes) {
            Err(Unmet::HardEnd { .. }) if wishes.role != Role::Baseline => {
                let wishes = Wishes { role: Role::Baseline, ..wishes.clone() };
                return Self::among(sequences, objective, &wishes);
            }
            selection => selection?,
        };
        let parts = parts.into_iter().map(|part| {
            let whole = &sequences[part.sequence];
            Sequence { steps: whole.steps[part.steps].to_vec(), ..whole.clone() }
        });
        Ok(Self { scaled_to: wishes.role, parts: parts.collect(), misses, reasons })
    }

    /// How many of the tasks a role is expected to solve.
    pub fn expected_coverage(&self, role: Role) -> f64 {
        self.parts
            .iter()
            .flat_map(|part| &part.steps)
            .map(|step| step.estimates[role].chance_solved)
            .sum()
    }

    /// The steps with the position of their part, easiest first.
    pub fn steps(&self) -> Vec<(usize, &Step)> {
        let parts = self.parts.iter().enumerate();
        let steps =
            parts.flat_map(|(index, part)| part.steps.iter().map(move |step| (index, step)));
        let effort = |step: &Step| step.estimates[self.scaled_to].effort;
        steps.sorted_by(|(_, a), (_, b)| effort(a).total_cmp(&effort(b))).collect()
    }
}
