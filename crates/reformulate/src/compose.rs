//! Composing two actions into one.
//!
//! The textbook rule compares atoms as they are written, and so takes `(on ?a ?b)` and `(on ?a ?c)`
//! for different atoms. Where their being the same would matter, the macro gets an inequality that
//! keeps them apart. It is then exact wherever it applies, and the two steps cover the other cases.

use bdl_pddl::{Atom, Domain, Term, TypeId, Variable};
use itertools::Itertools;

use crate::{Macro, Misfit, Pattern, strips::Strips};

/// A macro that fits its domain.
pub(crate) struct Composition {
    pub(crate) parameters: Vec<Variable>,
    pub(crate) body: Strips,
}

pub(crate) fn compose(domain: &Domain, steps: &Macro) -> Result<Composition, Misfit> {
    let mut parameters = Vec::new();
    let first = bind(domain, &steps.first, &mut parameters)?;
    let second = bind(domain, &steps.then, &mut parameters)?;

    let undoes = |atom| first.deleted.contains(atom) && !first.added.contains(atom);
    if second.needed.iter().any(undoes) || second.forbidden.iter().any(|a| first.added.contains(a))
    {
        return Err(Misfit::Contradiction);
    }
    let still_needed = without(&second.needed, &first.added);
    let still_added = without(&without(&first.added, &second.deleted), &second.added);
    let added = union(&still_added, &second.added);
    let mut composition = Composition {
        parameters,
        body: Strips {
            needed: union(&first.needed, &still_needed),
            forbidden: union(&first.forbidden, &without(&second.forbidden, &first.deleted)),
            equal: union(&first.equal, &second.equal),
            different: union(&first.different, &second.different),
            deleted: without(&union(&first.deleted, &second.deleted), &added),
            added,
            costs: [&first.costs[..], &second.costs].concat(),
        },
    };
    // An atom that the first step deletes and adds stays true, so its deletion harms nothing.
    composition.keep_apart(domain, &still_needed, &without(&first.deleted, &first.added));
    composition.keep_apart(domain, &second.forbidden, &first.added);
    // Within one action adding wins, but between two the later one does.
    composition.keep_apart(domain, &still_added, &without(&second.deleted, &second.added));
    Ok(composition)
}

/// A step in terms of the macro's parameters, to which its new variables are added.
fn bind(domain: &Domain, step: &Pattern, parameters: &mut Vec<Variable>) -> Result<Strips, Misfit> {
    let (_, action) = step.find_action(domain)?;
    let mut arguments = Vec::new();
    for (name, Variable { types, .. }) in step.arguments.iter().zip(&action.parameters) {
        let slot = parameters.iter().position(|known| *known.name == **name).unwrap_or_else(|| {
            let slot = parameters.len();
            let name = name.as_str().into();
            parameters.push(Variable { name, slot: slot as u32, types: types.clone() });
            slot
        });
        let known = &mut parameters[slot].types;
        if includes(domain, known, types) {
            known.clone_from(types);
        } else if !includes(domain, types, known) {
            return Err(Misfit::Types(name.clone()));
        }
        arguments.push(Term::Variable(slot as u32));
    }
    Ok(Strips::lifted(domain, &step.name, action)?.with(&arguments))
}

impl Composition {
    /// Adds inequalities until no atom of `these` can be one of `those`. None is written the same.
    fn keep_apart(&mut self, domain: &Domain, these: &[Atom], those: &[Atom]) {
        for (a, b) in these.iter().cartesian_product(those).filter(|(a, b)| a.symbol == b.symbol) {
            let pairs = a.terms.iter().zip(&b.terms).filter(|(a, b)| a != b);
            let pairs = pairs.map(|(&a, &b)| [a.min(b), a.max(b)]).collect_vec();
            let is_apart = |&[a, b]: &[Term; 2]| {
                matches!([a, b], [Term::Object(_), Term::Object(_)])
                    || self.body.different.iter().any(|&known| known == [a, b] || known == [b, a])
            };
            if !pairs.iter().any(is_apart) {
                // Terms of unrelated types lose no instance. The inequality is needed all the same,
                // since a problem may declare an object with both types.
                let free = pairs.iter().find(|&&pair| self.are_unrelated(domain, pair));
                self.body.different.push(*free.unwrap_or(&pairs[0]));
            }
        }
    }

    fn are_unrelated(&self, domain: &Domain, pair: [Term; 2]) -> bool {
        let [a, b] = pair.map(|term| match term {
            Term::Variable(slot) => &self.parameters[slot as usize].types,
            Term::Object(constant) => &domain.constants[constant].types,
        });
        !includes(domain, a, b) && !includes(domain, b, a)
    }
}

fn includes(domain: &Domain, wider: &[TypeId], narrower: &[TypeId]) -> bool {
    narrower.iter().all(|&each| domain.is_subtype(each, wider))
}

fn without(atoms: &[Atom], unwanted: &[Atom]) -> Vec<Atom> {
    atoms.iter().filter(|atom| !unwanted.contains(atom)).cloned().collect()
}

fn union<T: Clone + Eq + std::hash::Hash>(a: &[T], b: &[T]) -> Vec<T> {
    a.iter().chain(b).unique().cloned().collect()
}
