//! Applying an encoding to a task.

use bdl_pddl::{Action, Domain, Effect, Problem};

use crate::{
    Encoding, Macro, Misfit, Reformulation, Restorer,
    compose::{Composition, compose},
    entangle::Twins,
};

/// A part of an encoding that does not fit the domain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot use `{part}`: {misfit}")]
pub struct Refusal {
    /// The macro or the entanglement, in words.
    pub part: String,
    /// What is in the way.
    pub misfit: Misfit,
}

impl Encoding {
    /// Changes a task. Each plan for the result stands for a plan of the same cost for the
    /// original. Without entanglements, the converse holds too.
    pub fn apply(&self, domain: &Domain, problem: &Problem) -> Result<Reformulation, Refusal> {
        let (domain, problem) = (domain.clone(), problem.clone());
        let mut task = Reformulation { domain, problem, restorer: Restorer::default() };
        // Macros come second, so that they inherit the entanglements of their steps.
        let mut twins = Twins::new();
        for each in &self.entanglements {
            let refusal = |misfit| Refusal { part: each.to_string(), misfit };
            task.entangle(each, &mut twins).map_err(refusal)?;
        }
        if !self.macros.is_empty() {
            task.make_costs_explicit();
        }
        for each in &self.macros {
            task.add_macro(each).map_err(|misfit| Refusal { part: each.to_string(), misfit })?;
        }
        Ok(task)
    }
}

impl Reformulation {
    fn add_macro(&mut self, steps: &Macro) -> Result<(), Misfit> {
        let Composition { parameters, body } = compose(&self.domain, steps)?;
        let name = self.fresh_name(&format!("{}-then-{}", steps.first.name, steps.then.name));
        let mut effects = body.changes();
        effects.push(Effect::Cost(self.sum_costs(&name, &parameters, &body.costs)?));
        if !body.different.is_empty() {
            self.require(":equality");
            self.require(":negative-preconditions");
        }
        let variables = parameters.iter().map(|each| each.name.to_string()).collect();
        let (precondition, slots) = (body.precondition(), parameters.len());
        let id = self.domain.actions.declare(&name);
        self.domain.actions[id].push(Action { parameters, precondition, effects, slots });
        self.restorer.macros.insert(name, (variables, steps.clone()));
        Ok(())
    }
}
