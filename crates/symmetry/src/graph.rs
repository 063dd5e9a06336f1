//! The problem description graph, whose automorphisms are the task's structural symmetries.

use std::ops::Range;

use bdl_ground::{Cost, Fact, Lists, Task};

/// Facts come first and keep their numbers. Then come variables, operators and other rules.
pub(crate) type Vertex = u32;

/// An automorphism maps each vertex to one of the same colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Colour {
    Fact { is_goal: bool, is_default: bool },
    Variable,
    Operator(Cost),
    ConditionalEffect { level: u32 },
    Axiom { stratum: usize },
}

/// Arcs lead from a variable to its facts, from conditions to their rule, from a rule to its
/// effects, and from an operator to its conditional effects. The initial state is left out: two
/// states are equally far from the goal whether or not the way to them is alike.
pub(crate) struct Graph {
    pub(crate) colours: Vec<Colour>,
    pub(crate) successors: Lists,
    pub(crate) predecessors: Lists,
    pub(crate) variables: Range<Vertex>,
    pub(crate) operators: Range<Vertex>,
}

impl Graph {
    pub(crate) fn new(task: &Task) -> Self {
        let variables = task.facts() as Vertex..(task.facts() + task.variables.len()) as Vertex;
        let operators = variables.end..variables.end + task.operators.len() as Vertex;
        let mut colours = Vec::new();
        let mut successors = Lists::default();

        let mut is_goal = vec![false; task.facts()];
        task.goal.iter().for_each(|&fact| is_goal[fact as usize] = true);
        let rules = || [&task.operators, &task.conditional].into_iter().chain(&task.axioms);
        let conditions = rules().flat_map(|rules| rules.conditions.iter());
        let conditions: Lists = conditions.map(|facts| facts.iter().copied()).collect();
        for (fact, users) in (0_u32..).zip(conditions.inverted(task.facts()).iter()) {
            let variable = task.variable_of[fact as usize] as usize;
            let is_derived = variable >= task.basic_variables;
            colours.push(Colour::Fact {
                is_goal: is_goal[fact as usize],
                is_default: is_derived && task.variables[variable].end == fact + 1,
            });
            successors.push(users.iter().map(|rule| operators.start + rule));
        }
        for facts in &task.variables {
            colours.push(Colour::Variable);
            successors.push(facts.clone());
        }
        for (operator, effects) in (0..).zip(task.operators.effects.iter()) {
            colours.push(Colour::Operator(task.costs[operator as usize]));
            let conditional = task.conditional_of(operator).map(|rule| operators.end + rule);
            successors.push(effects.iter().copied().chain(conditional));
        }
        for (effects, level) in task.conditional.effects.iter().zip(levels(task)) {
            colours.push(Colour::ConditionalEffect { level });
            successors.push(effects.iter().copied());
        }
        for (stratum, axioms) in task.axioms.iter().enumerate() {
            for effects in axioms.effects.iter() {
                colours.push(Colour::Axiom { stratum });
                successors.push(effects.iter().copied());
            }
        }
        let predecessors = successors.inverted(colours.len());
        Self { colours, successors, predecessors, variables, operators }
    }

    pub(crate) fn len(&self) -> usize {
        self.colours.len()
    }
}

/// A later conditional effect overrides an earlier one, and a symmetry must keep that order. So each
/// gets a level above those of the effects that it may override.
fn levels(task: &Task) -> Vec<u32> {
    let mut levels = Vec::new();
    let mut latest: Vec<Option<(u32, Fact, u32)>> = vec![None; task.variables.len()];
    let variable = |fact: Fact| task.variable_of[fact as usize] as usize;
    for operator in 0..task.operators.len() as u32 {
        for rule in task.conditional_of(operator) {
            let effects = &task.conditional.effects[rule];
            let bounds = effects.iter().filter_map(|&fact| {
                let (owner, earlier, level) = latest[variable(fact)]?;
                (owner == operator).then_some(level + u32::from(earlier != fact))
            });
            let level = bounds.max().unwrap_or(0);
            effects.iter().for_each(|&fact| latest[variable(fact)] = Some((operator, fact, level)));
            levels.push(level);
        }
    }
    levels
}
