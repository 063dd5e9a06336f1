//! Computing the derived variables of a state.

use bdl_ground::{Fact, Lists, Task};

/// For each stratum and fact, the axioms that need the fact.
pub(super) struct Axioms(Vec<Lists>);

impl Axioms {
    pub(super) fn new(task: &Task) -> Self {
        Self(task.axioms.iter().map(|rules| rules.conditions.inverted(task.facts())).collect())
    }

    /// Sets the derived variables from the basic ones. `missing` and `ready` are only buffers.
    #[inline]
    pub(super) fn derive(
        &self,
        task: &Task,
        state: &mut [Fact],
        missing: &mut Vec<u32>,
        ready: &mut Vec<u32>,
    ) {
        for (value, facts) in state.iter_mut().zip(&task.variables).skip(task.basic_variables) {
            *value = facts.end - 1;
        }
        for (axioms, users) in task.axioms.iter().zip(&self.0) {
            let unmet = |facts: &[Fact]| facts.iter().filter(|&&f| !task.holds(state, f)).count();
            missing.clear();
            missing.extend(axioms.conditions.iter().map(|facts| unmet(facts) as u32));
            ready.clear();
            ready.extend((0..axioms.len() as u32).filter(|&axiom| missing[axiom as usize] == 0));
            while let Some(axiom) = ready.pop() {
                let head = axioms.effects[axiom][0];
                let variable = task.variable_of[head as usize] as usize;
                if std::mem::replace(&mut state[variable], head) != head {
                    for &user in &users[head] {
                        missing[user as usize] -= 1;
                        if missing[user as usize] == 0 {
                            ready.push(user);
                        }
                    }
                }
            }
        }
    }
}
