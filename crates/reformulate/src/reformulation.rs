//! A task under an encoding, and what every change to it needs.

use bdl_pddl::{Domain, Problem};

use crate::Restorer;

/// A task under an encoding.
#[derive(Clone, Debug)]
pub struct Reformulation {
    pub(crate) domain: Domain,
    pub(crate) problem: Problem,
    pub(crate) restorer: Restorer,
}

impl Reformulation {
    /// The texts of the domain and of the problem.
    pub fn to_pddl(&self) -> [String; 2] {
        [self.domain.to_pddl(), self.problem.to_pddl(&self.domain)]
    }

    /// The changed domain.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// Keeps only what it takes to map plans back.
    pub fn into_restorer(self) -> Restorer {
        Restorer {
            actions: self.domain.actions.names().map(str::to_owned).collect(),
            ..self.restorer
        }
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
