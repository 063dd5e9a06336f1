//! The task without deletes, as plain rules that all heuristics share.
//!
//! An operator with conditional effects also adds a fact of its own, which those effects need, so it
//! is paid for once. Axioms are free, and a derived variable may always be taken to be false. Each
//! plan of the task is thus a relaxed plan of the same cost, and admissible heuristics stay so.

use std::cell::OnceCell;

use bdl_ground::{Fact, Operator, Rules, Task};

use super::{costs::Costs, factoring::Factored, network::Network};

pub(crate) struct Relaxation {
    /// The task's operators under their own numbers, then the free rules, and last the goal rule.
    /// Each has a condition, and adds only facts that some rule needs.
    pub(crate) network: Network,
    /// A fact that holds in every state.
    pub(crate) truth: Fact,
    /// The fact that the goal rule adds.
    pub(crate) goal: Fact,
    pub(super) variable_of: Vec<u32>,
    factored: OnceCell<Option<Factored>>,
}

impl Relaxation {
    pub(crate) fn new(task: &Task, costs: Costs) -> Self {
        let (truth, goal) = (task.facts() as Fact, task.facts() as Fact + 1);
        let mut is_needed = vec![false; task.facts()];
        let all = [&task.operators, &task.conditional].into_iter().chain(&task.axioms);
        for &fact in all.flat_map(|rules| rules.conditions.items()).chain(&task.goal) {
            is_needed[fact as usize] = true;
        }
        for facts in &task.variables[task.basic_variables..] {
            is_needed[facts.end as usize - 1] = false;
        }
        let needed = |facts| needed(facts, &is_needed);

        let mut rules = Rules::default();
        let mut add = |conditions: (&[Fact], Option<Fact>), effects: (&[Fact], Option<Fact>)| {
            let is_empty = self::needed(conditions.0, &is_needed).next().is_none();
            let extra = conditions.1.or(is_empty.then_some(truth));
            rules.conditions.push(self::needed(conditions.0, &is_needed).chain(extra));
            rules.effects.push(self::needed(effects.0, &is_needed).chain(effects.1));
        };
        let mut facts = goal + 1;
        let mut markers = Vec::new();
        for (operator, (conditions, effects)) in (0 as Operator..).zip(task.operators.iter()) {
            let marker = (!task.conditional_of(operator).is_empty()).then_some(facts);
            facts += Fact::from(marker.is_some());
            markers.extend(task.conditional_of(operator).map(|_| marker));
            add((conditions, None), (effects, marker));
        }
        for ((conditions, effects), marker) in task.conditional.iter().zip(markers) {
            if needed(effects).next().is_some() {
                add((conditions, marker), (effects, None));
            }
        }
        for (conditions, effects) in task.axioms.iter().flat_map(Rules::iter) {
            add((conditions, None), (effects, None));
        }
        add((&task.goal, None), (&[], Some(goal)));

        let mut costs: Vec<_> = task.costs.iter().map(|&cost| costs.of(cost)).collect();
        costs.resize(rules.len(), 0);
        let network = Network::new(rules, costs, facts as usize);
        Self {
            network,
            truth,
            goal,
            variable_of: task.variable_of.clone(),
            factored: OnceCell::new(),
        }
    }

    /// A smaller network with the same cost of the goal, if there is one.
    pub(super) fn factored(&self) -> Option<&Factored> {
        self.factored.get_or_init(|| Factored::new(&self.network, &self.variable_of)).as_ref()
    }
}

fn needed(facts: &[Fact], is_needed: &[bool]) -> impl Iterator<Item = Fact> {
    facts.iter().copied().filter(|&fact| is_needed[fact as usize])
}
