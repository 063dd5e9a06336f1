//! Best-first width search, after BFWS(f5) of Lipovetzky and Geffner.
//!
//! States that bring something new go first, and among those the ones that have made most progress:
//! the fewest goals left, then the most subgoals reached of a relaxed plan. "New" is judged among
//! states of equal progress. The relaxed plan is computed only where a goal is gained, so most steps
//! cost no heuristic.

use bdl_ground::{Fact, Operator, Task};

use super::{
    explorer::Explorer,
    greedy::Lazy,
    novelty::{Novelty, Progress},
    open_list::OpenList,
};
use crate::{
    bits,
    heuristics::{COSTS, Estimate, Heuristic, Inputs, RelaxedPlan},
    options::{Options, Parameter, Values},
    search::{Ending, GO_ON, Monitor, Search, SearchComponent, Statistics, Step},
    space::{Edge, Registry, Transitions, push_gently},
};

pub(super) const WIDTH: SearchComponent = SearchComponent {
    name: "width",
    description: "Best-first width search",
    options: &[(&GREEDY, "false"), (&COSTS, "unit")],
    prunes: true,
    is_optimal: |_| false,
    run,
};

const GREEDY: Parameter = Parameter {
    name: "greedy",
    values: Values::Switch,
    description: "Give half of the effort to lazy-ff",
};

fn run(task: &Task, options: &Options, monitor: &mut Monitor<'_>) -> Ending {
    let (inputs, transitions) = (Inputs::new(task, options), Transitions::new(task));
    let ff = || Box::new(RelaxedPlan::new(inputs.relaxation(), Estimate::Ff));
    let partner = options
        .is_on(&GREEDY)
        .then(|| Lazy::new(Explorer::new(&transitions, options, ff() as Box<dyn Heuristic>), true));
    monitor.run(Width::new(Explorer::new(&transitions, options, ff()), partner))
}

struct Width<'a> {
    explorer: Explorer<'a, RelaxedPlan<'a>>,
    /// A search that gets half of the effort. The two are strong in different domains.
    partner: Option<Lazy<'a>>,
    goals: Vec<u64>,
    nodes: Vec<Node>,
    /// The sets of subgoals that are still to be reached.
    agendas: Registry,
    novelty: Novelty,
    open: OpenList<(Rank, Progress), Edge>,
    changed: Vec<Fact>,
    state: Vec<Fact>,
    agenda: Vec<u64>,
    /// The effort of `has_new_pair`, which the explorer does not see.
    pair_effort: u64,
}

#[derive(Clone, Copy)]
struct Node {
    progress: Progress,
    agenda: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    NewFact,
    /// Pairs are dear, so they are looked at only when the edge comes up.
    PerhapsNewPair,
    NothingNew,
}

impl<'a> Width<'a> {
    fn new(explorer: Explorer<'a, RelaxedPlan<'a>>, partner: Option<Lazy<'a>>) -> Self {
        let task = explorer.space.task;
        // A registry needs rows of at least a word.
        let agenda = bits::empty(task.facts().max(1));
        let mut goals = agenda.clone();
        task.goal.iter().for_each(|&fact| _ = bits::insert(&mut goals, fact));
        Self {
            explorer,
            partner,
            goals,
            nodes: Vec::new(),
            agendas: Registry::new(agenda.len()),
            novelty: Novelty::new(task.facts()),
            open: OpenList::new(),
            changed: Vec::new(),
            state: Vec::new(),
            agenda,
            pair_effort: 0,
        }
    }

    /// Moves to the next new state, and returns its parent.
    fn advance(&mut self) -> Option<Node> {
        loop {
            let ((rank, progress), edge) = self.open.pop()?;
            let parent = self.nodes[edge.parent as usize];
            if rank == Rank::PerhapsNewPair {
                self.explorer.space.visit(edge.parent);
                self.look_ahead(parent, edge.operator);
                let space = &self.explorer.space;
                self.state.clear();
                self.state.extend_from_slice(space.facts());
                for &fact in &self.changed {
                    self.state[space.task.variable_of[fact as usize] as usize] = fact;
                }
                self.pair_effort += 50 + self.state.len() as u64;
                if !self.novelty.has_new_pair(progress, &self.changed, &self.state) {
                    self.open.push((Rank::NothingNew, progress), edge);
                    continue;
                }
            }
            if self.explorer.space.follow(edge) {
                return Some(parent);
            }
        }
    }

    /// The node of the current state, which is new. `None` for a dead end.
    fn assess(&mut self, parent: Option<Node>) -> Option<Node> {
        let space = &self.explorer.space;
        let goals_left = space.task.goal.iter().filter(|&&goal| !space.holds(goal)).count() as u32;
        let mut subgoals_reached = 0;
        if let Some(parent) = parent.filter(|parent| parent.progress.goals_left <= goals_left) {
            subgoals_reached = parent.progress.subgoals_reached;
            self.agenda.copy_from_slice(self.agendas.get(parent.agenda));
            for &fact in space.facts() {
                if bits::contains(&self.agenda, fact) {
                    bits::remove(&mut self.agenda, fact);
                    subgoals_reached += 1;
                }
            }
            if subgoals_reached == parent.progress.subgoals_reached {
                return Some(Node {
                    progress: Progress { goals_left, subgoals_reached },
                    ..parent
                });
            }
        } else {
            let facts = space.task.facts() as Fact;
            self.explorer.evaluate()?;
            self.agenda.fill(0);
            for fact in self.explorer.heuristic.subgoals().filter(|&fact| fact < facts) {
                bits::insert(&mut self.agenda, fact);
            }
        }
        let agenda = self.agendas.insert(&self.agenda).0;
        Some(Node { progress: Progress { goals_left, subgoals_reached }, agenda })
    }

    /// The progress after an operator, as far as its effects tell. They are left in `changed`.
    fn look_ahead(&mut self, node: Node, operator: Operator) -> Progress {
        let space = &self.explorer.space;
        let agenda = self.agendas.get(node.agenda);
        let Progress { mut goals_left, mut subgoals_reached } = node.progress;
        self.changed.clear();
        space.effects(operator, |new| {
            let old = space.facts()[space.task.variable_of[new as usize] as usize];
            if new != old {
                self.changed.push(new);
                goals_left += u32::from(bits::contains(&self.goals, old));
                goals_left = goals_left.saturating_sub(bits::contains(&self.goals, new).into());
                subgoals_reached += u32::from(bits::contains(agenda, new));
            }
        });
        if goals_left < node.progress.goals_left {
            subgoals_reached = 0;
        }
        Progress { goals_left, subgoals_reached }
    }
}

impl Search for Width<'_> {
    fn step(&mut self) -> Step {
        if let Some(partner) = &mut self.partner
            && partner.explorer.effort() < self.explorer.effort() + self.pair_effort
        {
            return partner.step();
        }
        let parent = match self.nodes.is_empty() {
            true => None,
            false => match self.advance() {
                None => return Step::Break(Ending::Unsolvable),
                parent => parent,
            },
        };
        self.explorer.check_goal()?;
        let Some(node) = self.assess(parent) else {
            // A dead end has no edges, so its node is never read.
            let progress = Progress { goals_left: 0, subgoals_reached: 0 };
            push_gently(&mut self.nodes, Node { progress, agenda: 0 });
            return GO_ON;
        };
        push_gently(&mut self.nodes, node);
        self.explorer.expand();
        for index in 0..self.explorer.operators.len() {
            let operator = self.explorer.operators[index];
            let progress = self.look_ahead(node, operator);
            let is_new = self.novelty.has_new_fact(progress, &self.changed);
            let rank = if is_new { Rank::NewFact } else { Rank::PerhapsNewPair };
            let edge = Edge { parent: self.explorer.space.current(), operator };
            self.open.push((rank, progress), edge);
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        let own = self.explorer.statistics;
        let other = self.partner.as_ref().map(Lazy::statistics).unwrap_or_default();
        Statistics {
            expansions: own.expansions + other.expansions,
            evaluations: own.evaluations + other.evaluations,
            generated: own.generated + other.generated,
            dead_ends: own.dead_ends + other.dead_ends,
            initial_estimate: own.initial_estimate,
            best_estimate: own.best_estimate.into_iter().chain(other.best_estimate).min(),
        }
    }
}
