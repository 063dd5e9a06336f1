//! Proving, by induction over the rules, that at most one atom of a group is ever true.

use crate::{
    Lists,
    propositional::{Literal, Propositional, atom_of, has, is_positive, negated},
};

const NO_RULE: u32 = u32::MAX;

/// Returns the guesses that hold, and removes the rules that need two atoms of one of them.
pub(crate) fn prove(task: &mut Propositional, guesses: &Lists) -> Lists {
    let groups_of = guesses.inverted(task.atoms());
    let mut holds: Vec<_> = (guesses.iter())
        .map(|group| group.iter().filter(|&&atom| atom < task.initial).count() <= 1)
        .collect();
    let mut seen = vec![Seen::default(); guesses.len()];
    let mut clashes = Vec::new();
    for rule in task.living_rules() {
        for (condition, group) in memberships(&task.rules.conditions[rule], &groups_of) {
            let seen = &mut seen[group];
            if seen.needed_by == rule {
                seen.clashes_in = rule;
                clashes.push((rule, group));
            }
            (seen.needed_by, seen.needed) = (rule, condition);
        }
        let owner = task.owner(rule);
        let is_deleted =
            |atom| [rule, owner].iter().any(|&each| has(&task.rules.effects[each], negated(atom)));
        for (added, group) in memberships(&task.rules.effects[rule], &groups_of) {
            let seen = &mut seen[group];
            // While the group holds, a rule that needs two of its atoms does not apply.
            if seen.clashes_in != rule {
                holds[group] &= seen.added_by != owner
                    && seen.needed_by == rule
                    && (seen.needed == added || is_deleted(seen.needed));
                seen.added_by = owner;
            }
        }
    }
    for (rule, group) in clashes {
        task.alive[rule as usize] &= !holds[group];
    }
    let proved = guesses.iter().zip(holds).filter(|&(_, holds)| holds);
    proved.map(|(group, _)| group.iter().copied()).collect()
}

/// The latest rules that touched a group.
#[derive(Clone)]
struct Seen {
    needed_by: u32,
    needed: Literal,
    clashes_in: u32,
    added_by: u32,
}

impl Default for Seen {
    fn default() -> Self {
        Self { needed_by: NO_RULE, needed: 0, clashes_in: NO_RULE, added_by: NO_RULE }
    }
}

/// Each positive literal with each group that it is in.
fn memberships(literals: &[Literal], groups_of: &Lists) -> impl Iterator<Item = (Literal, usize)> {
    let positive = literals.iter().copied().filter(|&literal| is_positive(literal));
    positive
        .flat_map(|each| groups_of[atom_of(each)].iter().map(move |&group| (each, group as usize)))
}
