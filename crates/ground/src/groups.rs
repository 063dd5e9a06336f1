//! Which mutex groups always have a true fact.

use crate::{Fact, Lists, Task};

impl Task {
    /// The mutex groups that span several variables, and of which every reachable state has a fact.
    pub fn exhaustive_groups(&self) -> Lists {
        let variable = |fact: &Fact| self.variable_of[*fact as usize];
        let groups_of = self.mutex_groups.inverted(self.facts());
        let spanned: Lists = self.mutex_groups.iter().map(|it| it.iter().map(variable)).collect();
        let groups_across = spanned.inverted(self.variables.len());
        let mut is_exhaustive = vec![false; self.mutex_groups.len()];
        for &group in self.initial.iter().flat_map(|&fact| &groups_of[fact]) {
            is_exhaustive[group as usize] = spanned[group].windows(2).any(|it| it[0] != it[1]);
        }
        let mut kept_by = vec![None; self.mutex_groups.len()];
        for (operator, (conditions, effects)) in (0..).zip(self.operators.iter()) {
            let unsure = self.conditional_of(operator).flat_map(|it| &self.conditional.effects[it]);
            let changed = effects.iter().chain(unsure.clone()).map(variable);
            let stay = conditions.iter().filter(|it| !changed.clone().any(|v| v == variable(it)));
            let set =
                effects.iter().filter(|it| !unsure.clone().any(|f| variable(f) == variable(it)));
            for &group in stay.chain(set).flat_map(|&fact| &groups_of[fact]) {
                kept_by[group as usize] = Some(operator);
            }
            for changed in changed {
                let old = conditions.iter().find(|it| variable(it) == changed);
                for &group in old.map_or(&groups_across[changed], |&fact| &groups_of[fact]) {
                    is_exhaustive[group as usize] &= kept_by[group as usize] == Some(operator);
                }
            }
        }
        let groups = self.mutex_groups.iter().zip(is_exhaustive).filter(|it| it.1);
        groups.map(|(group, _)| group.iter().copied()).collect()
    }
}
