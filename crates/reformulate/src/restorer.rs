//! Mapping plans back to the original task.

use std::collections::{HashMap, HashSet};

use bdl_pddl::{Step, read_plan};
use bdl_source::Diagnostic;

use crate::Macro;

/// Maps plans for a [`Reformulation`](crate::Reformulation) back to the original task.
#[derive(Clone, Debug, Default)]
pub struct Restorer {
    /// The parameters and steps of each macro, by its name.
    pub(crate) macros: HashMap<String, (Vec<String>, Macro)>,
    /// The names of all actions of the changed domain.
    pub(crate) actions: HashSet<String>,
}

impl Restorer {
    /// Reads a plan for the changed task, and restores it.
    pub fn read(&self, plan: &str) -> Result<Vec<Step>, Diagnostic> {
        Ok(self.restore(read_plan(plan, |name| self.actions.contains(name))?))
    }

    /// Replaces each macro by its steps. All else is left for the validator to judge.
    pub fn restore(&self, plan: impl IntoIterator<Item = Step>) -> Vec<Step> {
        let mut restored = Vec::new();
        plan.into_iter().for_each(|step| self.push(step, &mut restored));
        restored
    }

    fn push(&self, step: Step, plan: &mut Vec<Step>) {
        match self.macros.get(&step.action) {
            Some((parameters, steps)) if parameters.len() == step.arguments.len() => {
                let objects: HashMap<_, _> = parameters.iter().zip(&step.arguments).collect();
                for pattern in [&steps.first, &steps.then] {
                    let arguments = pattern.arguments.iter().map(|v| objects[v].clone()).collect();
                    // An encoding may name an earlier macro as a step.
                    self.push(Step { action: pattern.name.clone(), arguments }, plan);
                }
            }
            _ => plan.push(step),
        }
    }
}
