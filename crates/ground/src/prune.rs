//! Removing the rules that can never apply or never help, and the atoms that do not matter.

use crate::{
    GroundError, Result,
    propositional::{Literal, Propositional, Role, literal, negated},
};

/// Kills useless rules, and says for each atom whether states must record it.
pub(crate) fn prune(task: &mut Propositional) -> Result<Vec<bool>> {
    let reachable = keep_reachable(task);
    if !task.goal.iter().all(|&goal| reachable[goal as usize]) {
        return Err(GroundError::Unsolvable);
    }
    let wanted = keep_relevant(task, &reachable);
    Ok(wanted.chunks(2).map(|signs| signs.contains(&true)).collect())
}

/// A set of literals, with a list of those that have not been followed up.
struct Closure {
    members: Vec<bool>,
    fresh: Vec<Literal>,
}

impl Closure {
    fn new(task: &Propositional) -> Self {
        Self { members: vec![false; 2 * task.atoms()], fresh: Vec::new() }
    }

    fn extend(&mut self, literals: impl IntoIterator<Item = Literal>) {
        for literal in literals {
            if !std::mem::replace(&mut self.members[literal as usize], true) {
                self.fresh.push(literal);
            }
        }
    }
}

/// Unlike the join, this pass knows negated conditions, disjunctions and mutexes.
fn keep_reachable(task: &mut Propositional) -> Vec<bool> {
    let users = task.rules.conditions.inverted(2 * task.atoms());
    let mut missing: Vec<_> = task.rules.conditions.iter().map(|list| list.len() as u32).collect();
    let mut reachable = Closure::new(task);
    reachable.extend((0..task.atoms() as u32).map(|atom| literal(atom, atom < task.initial)));
    for rule in task.living_rules().filter(|&rule| missing[rule as usize] == 0) {
        reachable.extend(task.rules.effects[rule].iter().copied());
    }
    while let Some(literal) = reachable.fresh.pop() {
        for &rule in &users[literal] {
            missing[rule as usize] -= 1;
            if missing[rule as usize] == 0 && task.alive[rule as usize] {
                reachable.extend(task.rules.effects[rule].iter().copied());
            }
        }
    }
    task.alive.iter_mut().zip(missing).for_each(|(alive, missing)| *alive &= missing == 0);
    reachable.members
}

/// An operator that makes no wanted literal true can be struck from any plan.
fn keep_relevant(task: &mut Propositional, reachable: &[bool]) -> Vec<bool> {
    let makers = task.rules.effects.inverted(2 * task.atoms());
    let varies =
        |literal: &Literal| reachable[*literal as usize] && reachable[negated(*literal) as usize];
    let mut helps = vec![false; task.rules.len()];
    let mut harms = helps.clone();
    let is_first = |marks: &mut [bool], rule: u32| {
        task.alive[rule as usize] && !std::mem::replace(&mut marks[rule as usize], true)
    };
    let mut wanted = Closure::new(task);
    wanted.extend(task.goal.iter().copied().filter(varies));
    while let Some(literal) = wanted.fresh.pop() {
        for &rule in &makers[literal] {
            if is_first(&mut helps, rule) {
                helps[task.owner(rule) as usize] = true;
                wanted.extend(task.rules.conditions[rule].iter().copied().filter(varies));
            }
        }
        // A plan chooses its operators, but must keep harmful effects and axioms from firing.
        for &rule in &makers[negated(literal)] {
            if !matches!(task.roles[rule as usize], Role::Operator(_)) && is_first(&mut harms, rule)
            {
                let conditions = task.rules.conditions[rule].iter().copied();
                wanted.extend(conditions.map(negated).filter(varies));
            }
        }
    }
    for rule in 0..task.rules.len() {
        let owner = task.owner(rule as u32) as usize;
        task.alive[rule] = (helps[rule] || harms[rule]) && (owner == rule || helps[owner]);
    }
    wanted.members
}
