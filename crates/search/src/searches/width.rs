//! Best-first width search, after BFWS(f5) of Lipovetzky and Geffner.
//!
//! States that bring something new go first, and among those the ones that have made most progress:
//! the fewest goals left, then the most subgoals reached of a relaxed plan. "New" is judged among
//! states of equal progress. The relaxed plan is computed only where a goal is gained, so most steps
//! cost no heuristic.

use std::cmp::Ordering;

use bdl_ground::{Fact, Operator, Task, bits};

use super::{
    edges::{EdgeList, EdgeStore, Edges},
    explorer::Explorer,
    greedy::Lazy,
    novelty::Novelty,
    open_list::OpenList,
    team::{Team, Teammate},
};
use crate::{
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
    let width = Width::new(Explorer::new(&transitions, options, ff()));
    if !options.is_on(&GREEDY) {
        return monitor.run(width);
    }
    let explorer = Explorer::new(&transitions, options, ff() as Box<dyn Heuristic>);
    monitor.run(Team(width, Lazy::new(explorer, true)))
}

struct Width<'a> {
    explorer: Explorer<'a, RelaxedPlan<'a>>,
    goals: Vec<u64>,
    nodes: Vec<Node>,
    /// The sets of subgoals that are still to be reached.
    agendas: Registry,
    novelty: Novelty<Progress>,
    store: EdgeStore,
    /// The edges to states with a new fact. Of equal ones, the first of each parent goes before the
    /// second of any. A choice among a thousand alike objects would otherwise be tried in every way.
    new_fact: OpenList<(Progress, u32), Edges>,
    /// Pairs are dear, so they are looked at only when the edge comes up.
    perhaps_new_pair: EdgeList<Progress>,
    nothing_new: OpenList<Progress, Edge>,
    /// Each operator of a state, with whether it brings a new fact and the progress after it.
    rated: Vec<((bool, Progress), Operator)>,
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    goals_left: u32,
    subgoals_reached: u32,
}

/// More progress comes first.
impl Ord for Progress {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.goals_left, other.subgoals_reached).cmp(&(other.goals_left, self.subgoals_reached))
    }
}

impl PartialOrd for Progress {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> Width<'a> {
    fn new(explorer: Explorer<'a, RelaxedPlan<'a>>) -> Self {
        let task = explorer.space.task;
        // A registry needs rows of at least a word.
        let agenda = bits::empty(task.facts().max(1));
        Self {
            explorer,
            goals: bits::of(task.facts(), task.goal.iter().copied()),
            nodes: Vec::new(),
            agendas: Registry::new(agenda.len()),
            novelty: Novelty::new(task.facts()),
            store: EdgeStore::default(),
            new_fact: OpenList::new(),
            perhaps_new_pair: EdgeList::new(),
            nothing_new: OpenList::new(),
            rated: Vec::new(),
            changed: Vec::new(),
            state: Vec::new(),
            agenda,
            pair_effort: 0,
        }
    }

    /// Moves to the next new state, and returns its parent.
    fn advance(&mut self) -> Option<Node> {
        loop {
            let edge = self.pop()?;
            if self.explorer.space.follow(edge) {
                return Some(self.nodes[edge.parent as usize]);
            }
        }
    }

    fn pop(&mut self) -> Option<Edge> {
        if let Some(((progress, taken), mut edges)) = self.new_fact.pop() {
            let edge = edges.take(&self.store);
            if !edges.is_empty() {
                self.new_fact.push((progress, taken + 1), edges);
            }
            return Some(edge);
        }
        while let Some(edge) = self.perhaps_new_pair.pop(&self.store) {
            self.explorer.space.visit(edge.parent);
            let progress = self.look_ahead(self.nodes[edge.parent as usize], edge.operator);
            let space = &self.explorer.space;
            self.state.clear();
            self.state.extend_from_slice(space.facts());
            for &fact in &self.changed {
                self.state[space.task.variable_of[fact as usize] as usize] = fact;
            }
            self.pair_effort += 50 + self.state.len() as u64;
            if self.novelty.has_new_pair(progress, &self.changed, &self.state) {
                return Some(edge);
            }
            self.nothing_new.push(progress, edge);
        }
        self.nothing_new.pop().map(|(_, edge)| edge)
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
            let facts = space.task.facts().max(1);
            self.explorer.evaluate()?;
            self.agenda = bits::of(facts, self.explorer.heuristic.subgoals());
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
        space.changes(operator, |old, new| {
            self.changed.push(new);
            goals_left += u32::from(bits::contains(&self.goals, old));
            goals_left = goals_left.saturating_sub(bits::contains(&self.goals, new).into());
            subgoals_reached += u32::from(bits::contains(agenda, new));
        });
        if goals_left < node.progress.goals_left {
            subgoals_reached = 0;
        }
        Progress { goals_left, subgoals_reached }
    }
}

impl Search for Width<'_> {
    fn step(&mut self) -> Step {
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
        self.rated.clear();
        for index in 0..self.explorer.operators.len() {
            let operator = self.explorer.operators[index];
            let progress = self.look_ahead(node, operator);
            let is_new = self.novelty.has_new_fact(progress, &self.changed);
            self.rated.push(((is_new, progress), operator));
        }
        self.rated.sort_by_key(|(key, _)| *key);
        for group in self.rated.chunk_by(|a, b| a.0 == b.0) {
            let edges = self.store.add(self.explorer.space.current(), group.iter().map(|it| it.1));
            match group[0].0 {
                (true, progress) => self.new_fact.push((progress, 0), edges),
                (false, progress) => self.perhaps_new_pair.push(progress, edges),
            }
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

impl Teammate for Width<'_> {
    fn effort(&self) -> u64 {
        self.explorer.effort() + self.pair_effort
    }
}
