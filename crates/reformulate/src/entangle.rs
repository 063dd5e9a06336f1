//! Narrowing actions by outer entanglements.
//!
//! The anchor's facts of the predicate are copied to a static twin, which the action then needs.

use std::{borrow::Cow, collections::HashMap};

use bdl_pddl::{Action, Atom, Condition, Domain, Effect, Facts, Problem};

use crate::{Anchor, Entanglement, Misfit, Reformulation};

/// The twin that each predicate has for an anchor so far.
pub(crate) type Twins = HashMap<(Anchor, u32), u32>;

impl Reformulation {
    pub(crate) fn entangle(
        &mut self,
        entanglement: &Entanglement,
        twins: &mut Twins,
    ) -> Result<(), Misfit> {
        let (name, Atom { symbol, terms }) = entanglement.find(&self.domain)?;
        let anchor = entanglement.anchor;
        let twin = *twins.entry((anchor, symbol)).or_insert_with(|| self.add_twin(anchor, symbol));
        let precondition = &mut self.domain.actions[name][0].precondition;
        let guard = Condition::Atom(Atom { symbol: twin, terms });
        *precondition = Condition::And([precondition.conjuncts(), &[guard]].concat());
        Ok(())
    }

    fn add_twin(&mut self, anchor: Anchor, predicate: u32) -> u32 {
        let prefix = match anchor {
            Anchor::Init => "initially",
            Anchor::Goal => "finally",
        };
        let name = self.fresh_name(&format!("{prefix}-{}", self.domain.predicates.name(predicate)));
        let twin = self.domain.predicates.declare(&name);
        self.domain.predicates[twin] = self.domain.predicates[predicate].clone();
        let facts = anchor.facts(&self.problem).into_owned();
        for (_, objects) in facts.iter().filter(|fact| fact.0 == predicate) {
            self.problem.init.insert(twin, objects);
        }
        twin
    }
}

impl Entanglement {
    /// The number of the action's name, and the atom in terms of the action's parameters.
    pub(crate) fn find(&self, domain: &Domain) -> Result<(u32, Atom), Misfit> {
        let (name, action) = self.action.find_action(domain)?;
        let mut atoms = self.anchor.atoms(domain, action).into_iter();
        match (atoms.find(|atom| self.action.show_atom(domain, atom) == self.atom), self.anchor) {
            (Some(atom), _) => Ok((name, atom.clone())),
            (None, Anchor::Init) => Err(Misfit::NotNeeded(self.atom.clone())),
            (None, Anchor::Goal) => Err(Misfit::NotAdded(self.atom.clone())),
        }
    }
}

impl Anchor {
    /// The atoms by which an action can be tied to this anchor.
    pub(crate) fn atoms<'a>(self, domain: &Domain, action: &'a Action) -> Vec<&'a Atom> {
        let is_basic = |atom: &&Atom| domain.predicates[atom.symbol].stratum.is_none();
        let added = |effect: &'a _| if let Effect::Add(atom) = effect { Some(atom) } else { None };
        match self {
            Self::Init => positive_atoms(&action.precondition).filter(is_basic).collect(),
            Self::Goal => action.effects.iter().filter_map(added).collect(),
        }
    }

    pub(crate) fn facts(self, problem: &Problem) -> Cow<'_, Facts> {
        match self {
            Self::Init => Cow::Borrowed(&problem.init),
            Self::Goal => {
                let (mut facts, mut buffer) = (Facts::default(), Vec::new());
                for atom in positive_atoms(&problem.goal) {
                    facts.insert(atom.symbol, atom.arguments(&[], &mut buffer));
                }
                Cow::Owned(facts)
            }
        }
    }
}

fn positive_atoms(condition: &Condition) -> impl Iterator<Item = &Atom> {
    let parts = condition.conjuncts().iter();
    parts.filter_map(|part| if let Condition::Atom(atom) = part { Some(atom) } else { None })
}
