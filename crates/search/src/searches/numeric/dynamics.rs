//! What holds in a state of a numeric task, and where its operators lead.
//!
//! A state is a row of words: the bits of each fluent's value, and then a bit for each atom.

use bdl_ground::{Linear, Lists, NumericTask, Operator, Test, bits};

pub(super) struct Dynamics<'a> {
    pub(super) task: &'a NumericTask,
    pub(super) fluents: usize,
    /// Each operator is listed under the rarest atom that it needs, or else in a last list.
    by_atom: Lists,
}

impl<'a> Dynamics<'a> {
    pub(super) fn new(task: &'a NumericTask) -> Self {
        let atoms = task.initial_atoms.len();
        let needed = |operator: usize| {
            let tests = task.operators[operator][0].condition.iter();
            tests.filter_map(
                |test| if let Test::Atom(atom, true) = *test { Some(atom) } else { None },
            )
        };
        let mut users = vec![0; atoms];
        (0..task.operators.len()).flat_map(needed).for_each(|atom| users[atom as usize] += 1);
        let key = |operator| {
            [needed(operator).min_by_key(|&atom| users[atom as usize]).unwrap_or(atoms as u32)]
        };
        let keys: Lists = (0..task.operators.len()).map(key).collect();
        Self { task, fluents: task.initial_values.len(), by_atom: keys.inverted(atoms + 1) }
    }

    pub(super) fn initial(&self) -> Vec<u64> {
        let NumericTask { initial_atoms: atoms, initial_values: values, .. } = self.task;
        let atoms =
            bits::of(atoms.len(), (0..atoms.len() as u32).filter(|&atom| atoms[atom as usize]));
        values.iter().map(|&value| sum(0.0, value).to_bits()).chain(atoms).collect()
    }

    #[inline]
    pub(super) fn value(&self, state: &[u64], linear: &Linear) -> f64 {
        let terms = linear.terms.iter();
        terms.fold(linear.constant, |sum, &(fluent, factor)| {
            sum + factor * f64::from_bits(state[fluent as usize])
        })
    }

    #[inline]
    pub(super) fn is_true(&self, state: &[u64], atom: u32) -> bool {
        bits::contains(&state[self.fluents..], atom)
    }

    pub(super) fn holds(&self, state: &[u64], tests: &[Test]) -> bool {
        tests.iter().all(|&test| match test {
            Test::Atom(atom, truth) => self.is_true(state, atom) == truth,
            Test::Inequality(at) => {
                let inequality = &self.task.inequalities[at as usize];
                inequality.holds_at(self.value(state, &inequality.surplus))
            }
            Test::Disjunction(at) => {
                self.task.disjunctions[at as usize].iter().any(|it| self.holds(state, it))
            }
        })
    }

    pub(super) fn is_goal(&self, state: &[u64]) -> bool {
        self.holds(state, &self.task.goal)
    }

    #[inline]
    pub(super) fn allows(&self, state: &[u64], operator: Operator) -> bool {
        self.holds(state, &self.task.operators[operator as usize][0].condition)
    }

    /// Lists the operators whose precondition holds, and returns how many it has tried.
    pub(super) fn applicable(&self, state: &[u64], found: &mut Vec<Operator>) -> u64 {
        found.clear();
        let keys = bits::members(state[self.fluents..].iter().copied()).chain([self
            .task
            .initial_atoms
            .len()
            as u32]);
        let mut tried = 0;
        for candidates in keys.map(|key| &self.by_atom[key]) {
            found.extend(candidates.iter().filter(|&&operator| self.allows(state, operator)));
            tried += candidates.len() as u64;
        }
        tried
    }

    /// Writes the successor under an operator whose precondition holds, and returns the cost. `None`
    /// means that an effect has no value, so that the operator does not apply after all.
    pub(super) fn apply(
        &self,
        state: &[u64],
        operator: Operator,
        successor: &mut Vec<u64>,
    ) -> Option<f64> {
        successor.clear();
        successor.extend_from_slice(state);
        let (values, atoms) = successor.split_at_mut(self.fluents);
        let (always, conditional) = self.task.operators[operator as usize].split_first()?;
        let effects = || {
            [always]
                .into_iter()
                .chain(conditional.iter().filter(|it| self.holds(state, &it.condition)))
        };
        let mut cost = 0.0;
        for effect in effects() {
            cost += self.value(state, &effect.cost);
            effect.atoms.iter().filter(|it| !it.1).for_each(|it| bits::remove(atoms, it.0));
            for assignment in &effect.assignments {
                let slot = &mut values[assignment.fluent as usize];
                let old = if assignment.is_additive { f64::from_bits(*slot) } else { 0.0 };
                *slot = Some(sum(old, self.value(state, &assignment.value)))
                    .filter(|it| it.is_finite())?
                    .to_bits();
            }
        }
        effects()
            .flat_map(|it| &it.atoms)
            .filter(|it| it.1)
            .for_each(|it| _ = bits::insert(atoms, it.0));
        Some(cost).filter(|cost| !cost.is_nan())
    }
}

/// A sum without the noise of floating point, so that sums of decimals are equal whatever their order.
/// Other numbers, such as thirds, are not rounded, since those errors would add up.
#[inline]
fn sum(one: f64, other: f64) -> f64 {
    let (exact, size) = (one + other, one.abs() + other.abs());
    // Larger values have no nine places in floating point.
    let places = if size < 1e5 { 1e9 } else { 1e4 };
    let rounded = (exact * places + 0.5_f64.copysign(exact)) as i64 as f64 / places;
    if (rounded - exact).abs() <= 4.0 * f64::EPSILON * size.max(1.0) { rounded } else { exact }
}
