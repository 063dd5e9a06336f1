//! Projections: abstractions that keep the variables of a pattern, and forget the others.

use std::cell::OnceCell;

use bdl_ground::{Fact, Lists, Operator, Task, bits};
use rustc_hash::FxHashMap;

use super::behaviour::Behaviour;
use crate::{
    abstraction::{Abstraction, Draft, Label, Transition},
    effort::Effort,
    mapping::{self, AbstractState, DEAD_END, Digit, Mapping},
};

/// Basic variables, in ascending order.
pub(super) type Pattern = Vec<u32>;

pub(super) struct Projector<'a> {
    pub(super) task: &'a Task,
    behaviours: Vec<OnceCell<Behaviour>>,
    /// The goal fact of each basic variable.
    pub(super) goals: Vec<Option<Fact>>,
}

/// The operators that change a pattern, in groups that treat all its variables alike.
struct Labels {
    operators: Lists,
    /// For each label, the digits that it sets, each followed by its new fact.
    effects: Lists,
    is_conditional: Vec<bool>,
    /// For each digit and each of its values, the labels that can start from it, as bits.
    starting: Vec<Vec<u64>>,
    words: usize,
}

impl<'a> Projector<'a> {
    pub(super) fn new(task: &'a Task) -> Self {
        let mut goals = vec![None; task.variables.len()];
        task.goal.iter().for_each(|&it| goals[task.variable_of[it as usize] as usize] = Some(it));
        goals.truncate(task.basic_variables);
        Self { task, behaviours: goals.iter().map(|_| OnceCell::new()).collect(), goals }
    }

    pub(super) fn goal_variables(&self) -> impl Iterator<Item = u32> {
        (0..self.goals.len() as u32).filter(|&variable| self.goals[variable as usize].is_some())
    }

    pub(super) fn behaviour(&self, variable: u32, effort: &mut Effort) -> &Behaviour {
        let new = || Behaviour::new(self.task, variable, effort);
        self.behaviours[variable as usize].get_or_init(new)
    }

    /// The variables that a pattern depends on, and the goal variables that depend on it.
    pub(super) fn neighbours(&self, pattern: &[u32], effort: &mut Effort) -> Vec<u32> {
        let mut neighbours = Vec::new();
        for &variable in pattern {
            neighbours.extend(&self.behaviour(variable, effort).causes);
        }
        for goal in self.goal_variables() {
            let causes = &self.behaviour(goal, effort).causes;
            effort.spend(10 * pattern.len());
            if pattern.iter().any(|variable| causes.binary_search(variable).is_ok()) {
                neighbours.push(goal);
            }
        }
        neighbours.sort();
        neighbours.dedup();
        neighbours.retain(|variable| !pattern.contains(variable));
        neighbours
    }

    /// The part of a projection that the initial state reaches, unless its size would exceed `limit`.
    pub(super) fn project(
        &self,
        pattern: &[u32],
        limit: usize,
        effort: &mut Effort,
    ) -> Option<Abstraction> {
        let (digits, combinations) = self.digits(pattern, 2 * limit)?;
        let labels = self.labels(pattern, effort);
        let mut states = vec![DEAD_END; combinations];
        let mut indices = vec![0, mapping::index(&digits, &self.task.initial) as u32];
        states[indices[1] as usize] = 1;

        let (mut goals, mut transitions) = (Vec::new(), Vec::new());
        let mut loops = vec![false; labels.operators.len()];
        let (mut facts, mut applicable) = (vec![0; digits.len()], vec![0; labels.words]);
        let mut targets = Vec::new();
        let mut source = 1;
        while let Some(&index) = indices.get(source as usize) {
            applicable.fill(u64::MAX);
            let (mut rest, mut is_goal) = (index, true);
            for ((digit, fact), starting) in
                digits.iter().zip(&mut facts).zip(&labels.starting).rev()
            {
                let value = rest / digit.weight;
                rest %= digit.weight;
                *fact = digit.first_fact + value;
                is_goal &= self.goals[digit.variable as usize].is_none_or(|goal| goal == *fact);
                let starting = &starting[value as usize * labels.words..][..labels.words];
                bits::intersect(&mut applicable, starting);
            }
            goals.extend(is_goal.then_some(source));
            let mut steps = digits.len() * (5 + labels.words / 2);
            let mut reach = |label: Label, index: u32| {
                steps += 10;
                let target = &mut states[index as usize];
                if *target == DEAD_END {
                    *target = indices.len() as AbstractState;
                    indices.push(index);
                }
                if *target == source {
                    loops[label as usize] = true;
                } else {
                    transitions.push(Transition { source, label, target: *target });
                }
            };
            for label in bits::members(applicable.iter().copied()) {
                if labels.is_conditional[label as usize] {
                    let operator = labels.operators[label][0];
                    self.outcomes(operator, &digits, &facts, &mut targets);
                    targets.iter().for_each(|&target| reach(label, target));
                    continue;
                }
                let target = labels.effects[label].as_chunks().0.iter().fold(
                    index,
                    |sum, &[digit, fact]| {
                        let rise = fact.wrapping_sub(facts[digit as usize]);
                        sum.wrapping_add(rise.wrapping_mul(digits[digit as usize].weight))
                    },
                );
                reach(label, target);
            }
            effort.spend(steps);
            if 2 * indices.len() + transitions.len() > limit {
                return None;
            }
            source += 1;
        }
        let mapping = Mapping::Projection { digits, states };
        let Labels { operators, .. } = labels;
        let draft = Draft { mapping, states: indices.len(), goals, transitions, operators, loops };
        Some(Abstraction::new(draft, effort))
    }

    /// A pattern's digits, and the number of combinations of its facts if that is within the limit.
    fn digits(&self, pattern: &[u32], limit: usize) -> Option<(Vec<Digit>, usize)> {
        let mut combinations = 1;
        let digits = pattern.iter().map(|&variable| {
            let facts = &self.task.variables[variable as usize];
            let digit = Digit { variable, first_fact: facts.start, weight: combinations as u32 };
            combinations *= facts.len();
            (combinations <= limit).then_some(digit)
        });
        Some((digits.collect::<Option<_>>()?, combinations))
    }

    fn labels(&self, pattern: &[u32], effort: &mut Effort) -> Labels {
        let behaviours: Vec<_> = pattern.iter().map(|&it| self.behaviour(it, effort)).collect();
        let mut changers: Vec<_> = behaviours.iter().flat_map(|it| &it.changers).copied().collect();
        changers.sort();
        changers.dedup();

        // An operator's classes, as the digits of a number, tell its label.
        let (mut keys, mut bound) = (vec![0; changers.len()], 1_u64);
        for Behaviour { classes, class_of, .. } in &behaviours {
            if bound.checked_mul(classes.len() as u64).is_none() {
                bound = renumber(&mut keys);
            }
            for (key, &operator) in keys.iter_mut().zip(&changers) {
                *key += bound * u64::from(class_of[operator as usize]);
            }
            bound *= classes.len() as u64;
        }
        let count = renumber(&mut keys) as usize;
        let label_of: Lists = keys.iter().map(|&label| [label as Label]).collect();
        let members = label_of.inverted(count);
        let operators: Lists =
            members.iter().map(|it| it.iter().map(|&index| changers[index as usize])).collect();

        let words = count.div_ceil(64);
        let values = |&variable: &u32| self.task.variables[variable as usize].len();
        let mut starting: Vec<_> = pattern.iter().map(|it| vec![0; values(it) * words]).collect();
        let (mut effects, mut is_conditional) = (Lists::default(), Vec::new());
        let mut steps = 600 + changers.len() * (20 + pattern.len());
        for (label, members) in operators.iter().enumerate() {
            let classes = || {
                behaviours.iter().map(|it| &it.classes[it.class_of[members[0] as usize] as usize])
            };
            for (class, starting) in classes().zip(&mut starting) {
                for value in class.source_values() {
                    starting[value * words + label / 64] |= 1 << (label % 64);
                    steps += 2;
                }
            }
            let set = (0..).zip(classes()).filter_map(|(digit, it)| Some([digit, it.effect?]));
            effects.push(set.flatten());
            is_conditional.push(classes().any(|class| class.conditional.is_some()));
            steps += 10 * pattern.len();
        }
        effort.spend(steps);
        Labels { operators, effects, is_conditional, starting, words }
    }

    /// The indices of all that an operator with conditional effects may make of a pattern's facts.
    /// An effect with a condition outside the pattern may or may not take place.
    fn outcomes(
        &self,
        operator: Operator,
        digits: &[Digit],
        facts: &[Fact],
        indices: &mut Vec<u32>,
    ) {
        let Task { operators, conditional, variable_of, .. } = self.task;
        let digit =
            |fact: Fact| digits.iter().position(|it| it.variable == variable_of[fact as usize]);
        let mut possible: Vec<_> = facts.iter().map(|&fact| vec![fact]).collect();
        let rules = self.task.conditional_of(operator);
        let rules = rules.map(|rule| (&conditional.conditions[rule], &conditional.effects[rule]));
        for (conditions, effects) in
            [(&[][..], &operators.effects[operator])].into_iter().chain(rules)
        {
            if conditions.iter().any(|&it| digit(it).is_some_and(|digit| facts[digit] != it)) {
                continue;
            }
            let is_certain = conditions.iter().all(|&it| digit(it).is_some());
            for (digit, fact) in effects.iter().filter_map(|&it| Some((digit(it)?, it))) {
                possible[digit].retain(|&other| !is_certain && other != fact);
                possible[digit].push(fact);
            }
        }
        *indices = vec![0];
        for (digit, facts) in digits.iter().zip(possible) {
            let terms = || facts.iter().map(|fact| (fact - digit.first_fact) * digit.weight);
            *indices = indices.iter().flat_map(|sum| terms().map(move |term| sum + term)).collect();
        }
    }
}

/// Replaces keys by consecutive numbers, and returns how many there are.
fn renumber(keys: &mut [u64]) -> u64 {
    let mut numbers = FxHashMap::with_capacity_and_hasher(keys.len().min(256), Default::default());
    for key in keys {
        let next = numbers.len() as u64;
        *key = *numbers.entry(*key).or_insert(next);
    }
    numbers.len() as u64
}

/// A pattern with one more variable.
pub(super) fn extended(pattern: &[u32], variable: u32) -> Pattern {
    let mut larger = pattern.to_vec();
    larger.insert(pattern.partition_point(|&other| other < variable), variable);
    larger
}
