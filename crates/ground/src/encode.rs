//! From atoms to finite-domain variables, which make states small and preconditions selective.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{
    Cost, Fact, GroundError, Lists, Result, Rules, Task,
    propositional::{Literal, Propositional, Role, atom_of, has, is_positive, literal, negated},
};

/// Costs may have up to this many decimal places.
const MAX_DECIMALS: u32 = 6;

/// Leaves room to add up several of the dearest operators in a [`Cost`].
const MAX_COST: f64 = 1e9;

pub(crate) fn encode(source: &Propositional, kept: &[bool], groups: &Lists) -> Result<Task> {
    let mut task = Task::default();
    let mut fact_of = vec![None; 2 * source.atoms()];
    for atoms in partition(source, kept, groups).iter() {
        let first = task.facts() as Fact;
        let none = first + atoms.len() as Fact;
        for (fact, &atom) in (first..).zip(atoms) {
            fact_of[literal(atom, true) as usize] = Some(fact);
            fact_of[literal(atom, false) as usize] = Some(none);
        }
        if source.strata[atoms[0] as usize].is_none() {
            let initial = atoms.iter().position(|&atom| atom < source.initial);
            task.initial.push(initial.map_or(none, |index| first + index as Fact));
        }
        let predicate = |&atom: &u32| source.predicates.get(atom as usize).copied();
        task.predicates.extend(atoms.iter().map(predicate).chain([None]));
        task.variable_of.resize(none as usize + 1, task.variables.len() as u32);
        task.variables.push(first..none + 1);
    }
    task.basic_variables = task.initial.len();
    let fact = |&atom: &u32| fact_of[literal(atom, true) as usize];
    task.mutex_groups = groups.iter().map(|atoms| atoms.iter().filter_map(fact)).collect();

    let variable_of = task.variable_of.clone();
    let variable = |fact: &Fact| variable_of[*fact as usize];
    let translate = |literals: &[Literal], facts: &mut Vec<Fact>| {
        facts.clear();
        facts.extend(literals.iter().filter_map(|&literal| fact_of[literal as usize]));
        facts.sort_unstable();
    };
    translate(&source.goal, &mut task.goal);
    if task.goal.windows(2).any(|pair| variable(&pair[0]) == variable(&pair[1])) {
        return Err(GroundError::Unsolvable);
    }

    let (mut conditions, mut effects, mut costs) = (Vec::new(), Vec::new(), Vec::new());
    // All deletes of an operator come before its adds, so these wait for the operator's last rule.
    let mut conditional_adds = Rules::default();
    let mut rules = source.living_rules().peekable();
    while let Some(rule) = rules.next() {
        translate(&source.rules.conditions[rule], &mut conditions);
        translate(&source.rules.effects[rule], &mut effects);
        // A variable's "none" is its last fact, so this keeps a new value over it.
        effects.dedup_by_key(|fact| variable(fact));
        match source.roles[rule as usize] {
            Role::Axiom => {
                let head = atom_of(source.rules.effects[rule][0]);
                let stratum = source.strata[head as usize].unwrap_or_default() as usize;
                task.axioms.resize(task.axioms.len().max(stratum + 1), Rules::default());
                task.axioms[stratum].push(&conditions, &effects);
                continue;
            }
            Role::Operator(index) => {
                task.operators.push(&conditions, &effects);
                task.steps.push(source.steps[index].iter().copied());
                costs.push(source.costs[index as usize]);
            }
            Role::Effect(_) => {
                let operator = task.operators.len() as u32 - 1;
                conditions.retain(|&fact| !has(&task.operators.conditions[operator], fact));
                let is_none = |fact: &Fact| task.variables[variable(fact) as usize].end == fact + 1;
                let (mut deletes, adds): (Vec<_>, Vec<_>) =
                    effects.iter().partition(|f| is_none(f));
                let certain = &task.operators.effects[operator];
                deletes.retain(|fact| {
                    certain.binary_search_by_key(&variable(fact), variable).is_err()
                });
                for (facts, rules) in
                    [(deletes, &mut task.conditional), (adds, &mut conditional_adds)]
                {
                    if !facts.is_empty() {
                        rules.push(&conditions, &facts);
                    }
                }
            }
        }
        if rules.peek().is_none_or(|&next| source.owner(next) != source.owner(rule)) {
            if !conditional_adds.is_empty() {
                let adds = std::mem::take(&mut conditional_adds);
                adds.iter()
                    .for_each(|(conditions, facts)| task.conditional.push(conditions, facts));
            }
            task.conditional_ends.push(task.conditional.len() as u32);
        }
    }
    (task.costs, task.cost_scale) = whole_costs(&costs)?;
    Ok(task)
}

/// The atoms of each variable: the largest mutex groups first, then single atoms, then derived ones.
fn partition(source: &Propositional, kept: &[bool], groups: &Lists) -> Lists {
    // "This atom is false" is a fact only if the atom has a variable to itself. A delete can do
    // without that where the atom is known to be true.
    let mut is_free = kept.to_vec();
    let mut isolate = |literal| is_free[atom_of(literal) as usize] &= is_positive(literal);
    source.goal.iter().copied().for_each(&mut isolate);
    for rule in source.living_rules() {
        let conditions = &source.rules.conditions[rule];
        let effects = source.rules.effects[rule].iter();
        let unsure = effects.filter(|&&effect| !has(conditions, negated(effect)));
        conditions.iter().chain(unsure).copied().for_each(&mut isolate);
    }

    let mut variables = Lists::default();
    let mut is_left = kept.to_vec();
    let mut largest: BinaryHeap<_> =
        (0..).zip(groups.iter()).map(|(group, atoms)| (atoms.len(), Reverse(group))).collect();
    while let Some((size, Reverse(group))) = largest.pop() {
        let free = groups[group].iter().copied().filter(|&atom| is_free[atom as usize]);
        let atoms: Vec<_> = free.filter(|&atom| is_left[atom as usize]).collect();
        if atoms.len() == size {
            atoms.iter().for_each(|&atom| is_left[atom as usize] = false);
            variables.push(atoms);
        } else if atoms.len() > 1 {
            largest.push((atoms.len(), Reverse(group)));
        }
    }
    for derived in [false, true] {
        let left = (0..source.atoms()).filter(|&atom| is_left[atom]);
        for atom in left.filter(|&atom| source.strata[atom].is_some() == derived) {
            variables.push([atom as u32]);
        }
    }
    variables
}

/// The costs as whole numbers, and the power of ten that makes them so.
fn whole_costs(costs: &[f64]) -> Result<(Vec<Cost>, u32)> {
    let is_whole = |cost: f64| (cost - cost.round()).abs() <= cost * 1e-12;
    let scale = (0..=MAX_DECIMALS)
        .map(|decimals| 10_u32.pow(decimals))
        .find(|&scale| costs.iter().all(|cost| is_whole(cost * f64::from(scale))))
        .ok_or(GroundError::Unsupported("costs with more than six decimal places"))?;
    let scaled = costs.iter().map(|cost| (cost * f64::from(scale)).round());
    if scaled.clone().any(|cost| cost > MAX_COST) {
        return Err(GroundError::Unsupported("costs with more than nine digits"));
    }
    Ok((scaled.map(|cost| cost as Cost).collect(), scale))
}
