//! What the operators do to one variable.

use bdl_ground::{Fact, Operator, Task, bits};
use rustc_hash::FxHashMap;

use crate::effort::Effort;

/// Operators fall into classes that treat the variable alike.
pub(super) struct Behaviour {
    pub(super) classes: Vec<Class>,
    pub(super) class_of: Vec<u32>,
    /// The operators that may change the variable.
    pub(super) changers: Vec<Operator>,
    /// The other variables whose values decide whether those operators apply.
    pub(super) causes: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Class {
    /// The facts from which the operators can start, as bits. Mutexes with their other conditions
    /// and effects rule some out (Haslum, Bonet and Geffner, 2005).
    pub(super) sources: Vec<u64>,
    pub(super) effect: Option<Fact>,
    /// An operator with conditional effects is in a class of its own.
    pub(super) conditional: Option<Operator>,
}

impl Behaviour {
    pub(super) fn new(task: &Task, variable: u32, effort: &mut Effort) -> Self {
        let facts = task.variables[variable as usize].clone();
        let words = facts.len().div_ceil(64);
        let bit =
            |fact: Fact| ((fact - facts.start) as usize / 64, 1 << ((fact - facts.start) % 64));
        // For each fact of the task, the facts of this variable that can hold beside it.
        let mut all = vec![0; words];
        facts.clone().map(bit).for_each(|(word, bit)| all[word] |= bit);
        let mut beside = all.repeat(task.facts());
        for fact in facts.clone() {
            let (word, bit) = bit(fact);
            let siblings = facts.clone().filter(|&other| other != fact);
            let mutexes = if task.mutexes.is_empty() { &[] } else { &task.mutexes[fact] };
            for other in siblings.chain(mutexes.iter().copied()) {
                beside[other as usize * words + word] &= !bit;
            }
        }

        let mut numbers = FxHashMap::default();
        let mut behaviour = Self {
            classes: Vec::new(),
            class_of: Vec::with_capacity(task.operators.len()),
            changers: Vec::new(),
            causes: Vec::new(),
        };
        let mut is_cause = vec![false; task.variables.len()];
        let mut class = Class { sources: all.clone(), effect: None, conditional: None };
        for (operator, (conditions, effects)) in (0..).zip(task.operators.iter()) {
            let rules = task.conditional_of(operator);
            let is_set = |rule| task.conditional.effects[rule].iter().any(|it| facts.contains(it));
            class.effect = effects.iter().copied().find(|it| facts.contains(it));
            class.conditional = rules.clone().any(is_set).then_some(operator);
            class.sources.copy_from_slice(&all);
            let stays = class.effect.is_none() && rules.is_empty();
            for &fact in conditions.iter().chain(if stays { effects } else { &[] }) {
                let allowed = &beside[fact as usize * words..][..words];
                bits::intersect(&mut class.sources, allowed);
            }
            behaviour.class_of.push(numbers.get(&class).copied().unwrap_or_else(|| {
                numbers.insert(class.clone(), behaviour.classes.len() as u32);
                behaviour.classes.push(class.clone());
                behaviour.classes.len() as u32 - 1
            }));
            if class.effect.is_some() || class.conditional.is_some() {
                behaviour.changers.push(operator);
                let of_rules = rules.filter(|&rule| is_set(rule));
                let of_rules = of_rules.flat_map(|rule| &task.conditional.conditions[rule]);
                for &fact in conditions.iter().chain(of_rules) {
                    is_cause[task.variable_of[fact as usize] as usize] = true;
                }
            }
        }
        let others = (0..task.basic_variables as u32).filter(|&other| other != variable);
        behaviour.causes = others.filter(|&other| is_cause[other as usize]).collect();
        effort.spend(beside.len() + 35 * task.operators.len());
        behaviour
    }
}

impl Class {
    /// The positions of its sources among the variable's facts.
    pub(super) fn source_values(&self) -> impl Iterator<Item = usize> {
        bits::members(self.sources.iter().copied()).map(|it| it as usize)
    }
}
