//! Applying an encoding to a task, and mapping plans back.

use std::collections::HashMap;

use bdl_pddl::{Action, Domain, Effect, Problem, Step};

use crate::{
    Encoding, Macro, Misfit,
    compose::{Composition, compose},
    entangle::Twins,
};

/// A task under an encoding.
#[derive(Clone, Debug)]
pub struct Reformulation {
    pub(crate) domain: Domain,
    pub(crate) problem: Problem,
    restorer: Restorer,
}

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
    /// The texts of the domain and of the problem.
    pub fn to_pddl(&self) -> [String; 2] {
        [self.domain.to_pddl(), self.problem.to_pddl(&self.domain)]
    }

    /// Keeps only what it takes to map plans back.
    pub fn into_restorer(self) -> Restorer {
        self.restorer
    }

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

    pub(crate) fn require(&mut self, requirement: &str) {
        let requirements = &mut self.domain.requirements;
        if requirements.is_empty() {
            requirements.push(":strips".into());
        }
        if !requirements.iter().any(|known| known == requirement) {
            requirements.push(requirement.into());
        }
    }

    /// A name that nothing in the domain has. Some planners keep all names in one table.
    pub(crate) fn fresh_name(&self, wanted: &str) -> String {
        let Domain { types, predicates, functions, actions, .. } = &self.domain;
        numbered(wanted, |name| {
            let found = types.find(name).or(predicates.find(name)).or(functions.find(name));
            found.or(actions.find(name)).is_some()
        })
    }
}

/// The wanted name, with a number if it is taken.
pub(crate) fn numbered(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

/// Maps plans for a [`Reformulation`] back to the original task.
#[derive(Clone, Debug, Default)]
pub struct Restorer {
    /// The parameters and steps of each macro, by its name.
    macros: HashMap<String, (Vec<String>, Macro)>,
}

impl Restorer {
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
