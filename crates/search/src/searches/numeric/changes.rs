//! The effects of all operators, by the fluents that they change.

use bdl_ground::{Linear, Lists, NumericEffect, NumericTask};

pub(super) struct Changes<'a> {
    /// In the order of the operators, each with whether no other effect of its operator changes a
    /// fluent.
    pub(super) effects: Vec<(&'a NumericEffect, bool)>,
    by_fluent: Lists,
}

impl<'a> Changes<'a> {
    pub(super) fn new(task: &'a NumericTask) -> Self {
        let mut effects = Vec::new();
        for all in &task.operators {
            let is_alone = all[1..].iter().all(|it| it.assignments.is_empty());
            effects.extend(all.iter().map(|effect| (effect, is_alone)));
        }
        let written: Lists =
            effects.iter().map(|(it, _)| it.assignments.iter().map(|it| it.fluent)).collect();
        Self { effects, by_fluent: written.inverted(task.initial_values.len()) }
    }

    /// The positions of the effects that change a fluent of an expression.
    pub(super) fn of(&self, linear: &Linear) -> Vec<u32> {
        let mut found: Vec<u32> =
            linear.terms.iter().flat_map(|term| &self.by_fluent[term.0]).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}
