//! The subgoaling relaxation (Scala, Haslum, Thiébaux and Ramírez, 2016), as rules between nodes.
//!
//! Each inequality is achieved on its own, by repeating an effect that raises its surplus. Where the
//! rise depends on the state, that it is positive becomes a further subgoal (Li, Scala, Haslum and
//! Bogomolov, 2018).

use bdl_ground::{Inequality, Linear, Lists, NumericTask, Operator, TOLERANCE, Test};
use rustc_hash::FxHashMap;

use super::changes::Changes;

/// Subgoals of subgoals could go on for ever. Deeper rises are taken to be positive.
const DEEPEST_SUBGOAL: usize = 2;

/// An atom that is true or false, a disjunction, or an inequality, in this order.
pub(super) type Node = u32;

pub(super) struct Relaxation {
    /// The task's, and then the subgoals.
    pub(super) inequalities: Vec<Inequality>,
    pub(super) first_inequality: Node,
    first_disjunction: Node,
    pub(super) rules: Vec<Rule>,
    pub(super) conditions: Lists,
    /// The rules that need each node.
    pub(super) users: Lists,
    pub(super) goal: Vec<Node>,
}

pub(super) struct Rule {
    /// `None` for a part of a disjunction.
    pub(super) operator: Option<Operator>,
    /// A lower bound.
    pub(super) cost: f64,
    pub(super) achieved: Vec<Node>,
    /// The inequalities whose surplus it can raise.
    pub(super) rises: Vec<(u32, Rise)>,
}

pub(super) enum Rise {
    Constant(f64),
    /// It depends on the state, or on the operator's other effects.
    Varying(Linear),
    /// It sets the surplus to this, which is too little. So other rises must follow, which it may
    /// shorten, or allow by giving the surplus a value.
    Reset(f64),
}

impl Relaxation {
    pub(super) fn new(task: &NumericTask) -> Self {
        let first_disjunction = 2 * task.initial_atoms.len() as Node;
        let mut this = Self {
            inequalities: task.inequalities.clone(),
            first_inequality: first_disjunction + task.disjunctions.len() as Node,
            first_disjunction,
            rules: Vec::new(),
            conditions: Lists::default(),
            users: Lists::default(),
            goal: Vec::new(),
        };
        this.goal = this.nodes(&task.goal);
        for (operator, all) in (0..).zip(&task.operators) {
            let cost = all[0].cost.as_constant().unwrap_or(0.0).max(0.0);
            for effect in all {
                let achieved = effect
                    .atoms
                    .iter()
                    .map(|&(atom, truth)| this.node(Test::Atom(atom, truth)))
                    .collect();
                this.add(
                    this.nodes(&effect.condition),
                    Rule { operator: Some(operator), cost, achieved, rises: Vec::new() },
                );
            }
        }
        for (at, disjuncts) in (0..).zip(&task.disjunctions) {
            for disjunct in disjuncts {
                let achieved = vec![this.node(Test::Disjunction(at))];
                this.add(
                    this.nodes(disjunct),
                    Rule { operator: None, cost: 0.0, achieved, rises: Vec::new() },
                );
            }
        }
        this.add_rises(&Changes::new(task));
        this.users = this.conditions.inverted(this.len());
        this
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        self.first_inequality as usize + self.inequalities.len()
    }

    #[inline]
    pub(super) fn node(&self, test: Test) -> Node {
        match test {
            Test::Atom(atom, truth) => 2 * atom + Node::from(truth),
            Test::Disjunction(at) => self.first_disjunction + at,
            Test::Inequality(at) => self.first_inequality + at,
        }
    }

    fn nodes(&self, tests: &[Test]) -> Vec<Node> {
        tests.iter().map(|&test| self.node(test)).collect()
    }

    fn add(&mut self, conditions: Vec<Node>, rule: Rule) {
        self.conditions.push(conditions);
        self.rules.push(rule);
    }

    /// The first rules are those of the effects, in the same order.
    fn add_rises(&mut self, changes: &Changes<'_>) {
        let mut numbers: FxHashMap<Inequality, u32> =
            self.inequalities.iter().cloned().zip(0..).collect();
        let mut depths = vec![0; self.inequalities.len()];
        let mut at = 0;
        while let Some(inequality) = self.inequalities.get(at as usize).cloned() {
            for rule in changes.of(&inequality.surplus) {
                let (effect, is_alone) = changes.effects[rule as usize];
                let (sets, rise) =
                    (effect.sets(&inequality.surplus), effect.rise(&inequality.surplus));
                let result = inequality.surplus.clone().plus(1.0, &rise).as_constant();
                let too_little = result.filter(|&it| !inequality.holds_at(it));
                let rise = match (rise.as_constant(), too_little) {
                    (Some(constant), _) if constant <= TOLERANCE || constant.is_nan() => continue,
                    (Some(constant), _) if is_alone => Rise::Constant(constant),
                    (None, Some(surplus)) if sets && is_alone => Rise::Reset(surplus),
                    (None, _) if !sets && depths[at as usize] < DEEPEST_SUBGOAL => {
                        let subgoal = *numbers
                            .entry(Inequality { surplus: rise.clone(), is_strict: true })
                            .or_insert_with_key(|new| {
                                self.inequalities.push(new.clone());
                                depths.push(depths[at as usize] + 1);
                                depths.len() as u32 - 1
                            });
                        let mut conditions = self.conditions[rule].to_vec();
                        let subgoal = self.node(Test::Inequality(subgoal));
                        conditions.extend(Some(subgoal).filter(|it| !conditions.contains(it)));
                        let Rule { operator, cost, .. } = self.rules[rule as usize];
                        self.add(
                            conditions,
                            Rule {
                                operator,
                                cost,
                                achieved: Vec::new(),
                                rises: vec![(at, Rise::Varying(rise))],
                            },
                        );
                        continue;
                    }
                    _ => Rise::Varying(rise),
                };
                self.rules[rule as usize].rises.push((at, rise));
            }
            at += 1;
        }
    }
}
