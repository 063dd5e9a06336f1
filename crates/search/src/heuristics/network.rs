//! Rules without deletes, laid out for labelling facts with their costs.

use bdl_ground::{Cost, Lists, Rules};

pub(crate) struct Network {
    pub(crate) rules: Rules,
    pub(crate) costs: Vec<Cost>,
    /// The rules that need each fact.
    pub(crate) users: Lists,
}

impl Network {
    pub(super) fn new(rules: Rules, costs: Vec<Cost>, facts: usize) -> Self {
        Self { users: rules.conditions.inverted(facts), rules, costs }
    }

    pub(crate) fn facts(&self) -> usize {
        self.users.len()
    }

    /// The steps that labelling all facts takes.
    pub(super) fn size(&self) -> usize {
        let Rules { conditions, effects } = &self.rules;
        conditions.items().len() + effects.items().len() + self.rules.len() + 4 * self.facts()
    }
}
