//! States as bits, and facts as sets of states.

use std::ops::Range;

use bdl_ground::{Fact, Task};
use biodivine_lib_bdd::BddVariable;

use crate::diagrams::{Bdd, Diagrams, valuation, variable};

/// A variable's values are told apart by halving their range again and again. Every pattern of bits
/// then stands for some value, and no set needs to rule out unused ones.
pub(crate) struct Encoding {
    /// The basic variables from the top of the BDDs down, each with its number of bits.
    pub(crate) variables: Vec<(u32, usize)>,
    /// The bits of each basic variable.
    pub(crate) bits: Vec<Range<u32>>,
    /// The states in which each fact holds, derived ones included.
    pub(crate) old: Vec<Bdd>,
    /// The transitions after which each fact of a basic variable holds.
    pub(crate) new: Vec<Bdd>,
}

/// The number of bits of a variable with these facts.
fn width(facts: &Range<Fact>) -> u32 {
    facts.len().next_power_of_two().ilog2()
}

impl Encoding {
    pub(crate) fn state_bits(task: &Task) -> u32 {
        task.variables[..task.basic_variables].iter().map(width).sum()
    }

    pub(crate) fn new(task: &Task, order: &[u32], diagrams: &Diagrams) -> Self {
        let mut bits = vec![0..0; task.basic_variables];
        let mut next = 0;
        for &variable in order {
            bits[variable as usize] = next..next + width(&task.variables[variable as usize]);
            next = bits[variable as usize].end;
        }
        let variables = order.iter().map(|&it| (it, bits[it as usize].len())).collect();
        let mut encoding = Self { variables, bits, old: Vec::new(), new: Vec::new() };
        for fact in (0..task.facts() as Fact).filter(|&fact| task.is_basic(fact)) {
            encoding.old.push(diagrams.cube(encoding.values(task, fact, false)));
            encoding.new.push(diagrams.cube(encoding.values(task, fact, true)));
        }
        encoding.derive(task, diagrams);
        encoding
    }

    pub(crate) fn order(&self) -> Vec<u32> {
        self.variables.iter().map(|&(variable, _)| variable).collect()
    }

    /// The transitions before which some facts hold, and after which some others do.
    pub(crate) fn all(
        &self,
        task: &Task,
        before: &[Fact],
        after: &[Fact],
        diagrams: &Diagrams,
    ) -> Bdd {
        let (basic, derived) = before.split_at(before.partition_point(|&it| task.is_basic(it)));
        if basic.windows(2).any(|it| {
            task.variable_of[it[0] as usize] == task.variable_of[it[1] as usize] && it[0] != it[1]
        }) {
            return diagrams.constant(false);
        }
        let old = basic.iter().flat_map(|&fact| self.values(task, fact, false));
        let cube =
            diagrams.cube(old.chain(after.iter().flat_map(|&it| self.values(task, it, true))));
        diagrams.all(derived.iter().map(|&fact| self.old[fact as usize].clone()).chain([cube]))
    }

    /// The bits that stand for a basic fact, before or after a transition.
    fn values(
        &self,
        task: &Task,
        fact: Fact,
        is_new: bool,
    ) -> impl Iterator<Item = (BddVariable, bool)> + use<> {
        let index = task.variable_of[fact as usize] as usize;
        let bits = self.bits[index].clone().map(move |bit| variable(bit, is_new));
        bits.zip(code(task.variables[index].clone(), fact))
    }

    /// The fact of each variable in a state.
    pub(crate) fn decode(&self, task: &Task, state: &[bool]) -> Vec<Fact> {
        let state = valuation(state);
        let holds = |&fact: &Fact| self.old[fact as usize].eval_in(&state);
        task.variables.iter().filter_map(|facts| facts.clone().find(holds)).collect()
    }

    /// Expresses derived facts in basic ones (Speck, Geißer, Mattmüller and Torralba, ICAPS 2019).
    fn derive(&mut self, task: &Task, diagrams: &Diagrams) {
        for _ in task.basic_variables..task.variables.len() {
            self.old.extend([diagrams.constant(false), diagrams.constant(true)]);
        }
        for stratum in &task.axioms {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (conditions, head) in stratum.iter() {
                    let (head, body) =
                        (head[0] as usize, self.all(task, conditions, &[], diagrams));
                    let states = diagrams.or(&self.old[head], &body);
                    has_grown |= !diagrams.and_not(&body, &self.old[head]).is_false();
                    self.old[head + 1] = diagrams.and_not(&diagrams.constant(true), &states);
                    self.old[head] = states;
                }
            }
        }
    }
}

/// Whether a fact is in the upper half, for each halving of its variable's facts.
fn code(mut facts: Range<Fact>, fact: Fact) -> impl Iterator<Item = bool> {
    std::iter::from_fn(move || {
        let middle = (facts.len() > 1).then(|| facts.start + facts.len() as Fact / 2)?;
        facts = if fact < middle { facts.start..middle } else { middle..facts.end };
        Some(fact >= middle)
    })
}
