//! Guessing, from the lifted rules, groups of atoms of which at most one is ever true.
//!
//! As in Helmert's invariant synthesis, a candidate grows until each rule that adds one of its atoms
//! also consumes one. The guesses need not be right, since `mutex` checks each on the ground rules.

use std::collections::VecDeque;

use bdl_pddl::{Atom, Facts, Term};
use rustc_hash::FxHashSet;

use crate::{
    Lists,
    explore::Reached,
    schema::{Kind, Program},
};

/// Domains that come already grounded have endless candidates, so the effort is bounded: by this
/// much, which covers every lifted competition domain, plus an amount per instance.
const BASE_EFFORT: usize = 20_000;
const EFFORT_PER_INSTANCE: usize = 10;

/// Predicates, in order, each with the positions of the arguments that say which group an atom is in.
type Candidate = Vec<(u32, Vec<usize>)>;

/// An atom that a rule adds, and the atoms that the rule needs and deletes.
struct Exchange<'a> {
    added: &'a Atom,
    consumed: Vec<&'a Atom>,
}

pub(crate) fn guess_groups(program: &Program<'_>, reached: &Reached) -> Lists {
    let mut atoms_of = vec![Vec::new(); program.symbols as usize];
    (0..)
        .zip(reached.atoms.iter())
        .for_each(|(id, (symbol, _))| atoms_of[symbol as usize].push(id));
    let mut keys = Facts::default();
    let mut groups: Vec<Vec<u32>> = Vec::new();
    let mut key = Vec::new();
    for (number, candidate) in (0..).zip(balanced_candidates(program, reached)) {
        for (symbol, positions) in candidate {
            for &atom in &atoms_of[symbol as usize] {
                key.clear();
                key.extend(positions.iter().map(|&position| reached.atoms.get(atom).1[position]));
                let group = keys.insert(number, &key);
                groups.resize(keys.len(), Vec::new());
                groups[group as usize].push(atom);
            }
        }
    }
    groups.into_iter().filter(|group| group.len() > 1).collect()
}

fn balanced_candidates(program: &Program<'_>, reached: &Reached) -> Vec<Candidate> {
    let predicates = &program.domain.predicates;
    let mut exchanges: Vec<Vec<Exchange<'_>>> = predicates.iter().map(|_| Vec::new()).collect();
    let mut effort = BASE_EFFORT;
    for (schema, instances) in program.schemas.iter().zip(&reached.instances) {
        effort += EFFORT_PER_INSTANCE * instances.count;
        let needed: FxHashSet<_> = schema.atoms.iter().collect();
        // What a conditional effect needs may stand in its action's precondition.
        let is_needed = |atom: &&Atom| schema.kind == Kind::Effect || needed.contains(atom);
        let consumed: Vec<_> = schema.deletes.iter().copied().filter(is_needed).collect();
        for added in schema.adds.iter().filter(|atom| instances.count > 0 && !needed.contains(atom))
        {
            exchanges[added.symbol as usize].push(Exchange { added, consumed: consumed.clone() });
        }
    }

    let mut open = VecDeque::new();
    for (symbol, predicate) in predicates.iter() {
        if !program.is_static[symbol as usize] && predicate.stratum.is_none() {
            // Omitting the position past the last omits none.
            let arity = predicate.parameters.len();
            let without = |omitted| (0..arity).filter(|&each| each != omitted).collect();
            open.extend((0..=arity).map(|omitted| vec![(symbol, without(omitted))]));
        }
    }
    let mut seen = FxHashSet::default();
    let mut balanced = Vec::new();
    while effort > 0
        && let Some(candidate) = open.pop_front()
    {
        let all = candidate.iter().flat_map(|(symbol, _)| &exchanges[*symbol as usize]);
        let unbalanced = all.inspect(|_| effort = effort.saturating_sub(1)).find(|exchange| {
            let group = key(&candidate, exchange.added);
            !exchange.consumed.iter().any(|atom| key(&candidate, atom) == group)
        });
        let Some(exchange) = unbalanced else {
            balanced.push(candidate);
            continue;
        };
        let group = key(&candidate, exchange.added).unwrap_or_default();
        for refined in exchange.consumed.iter().filter_map(|atom| refine(&candidate, &group, atom))
        {
            effort = effort.saturating_sub(refined.len());
            if seen.insert(refined.clone()) {
                open.push_back(refined);
            }
        }
    }
    balanced
}

/// The terms that say which of the candidate's groups an atom is in, if it is in any.
fn key(candidate: &Candidate, atom: &Atom) -> Option<Vec<Term>> {
    let part = candidate.binary_search_by_key(&atom.symbol, |part| part.0).ok()?;
    Some(candidate[part].1.iter().map(|&position| atom.terms[position]).collect())
}

/// The candidate with a further predicate, such that `atom` falls into `group`.
fn refine(candidate: &Candidate, group: &[Term], atom: &Atom) -> Option<Candidate> {
    let place = candidate.binary_search_by_key(&atom.symbol, |part| part.0).err()?;
    let position = |term| atom.terms.iter().position(|each| each == term);
    let mut refined = candidate.clone();
    refined.insert(place, (atom.symbol, group.iter().map(position).collect::<Option<_>>()?));
    // One order of the key's arguments is enough.
    let mut order: Vec<_> = (0..group.len()).collect();
    order.sort_by_key(|&index| refined[0].1[index]);
    for (_, positions) in &mut refined {
        *positions = order.iter().map(|&index| positions[index]).collect();
    }
    Some(refined)
}
