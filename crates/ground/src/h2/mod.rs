//! Pruning with h² mutexes, forwards and backwards (Alcázar and Torralba, ICAPS 2015).
//!
//! Two facts are *mutex* if no plan passes through a state that has both. A forward pass finds the
//! pairs that cannot be reached from the initial state, and a backward pass those from which the goal
//! cannot be reached. Each pass leaves out the pairs and operators that earlier ones ruled out, so
//! they take turns until one finds nothing new.
//!
//! Conditions on derived variables are taken to hold, and conditional effects may or may not fire.

mod disambiguation;
mod pairs;
mod reachability;
mod reduction;

use disambiguation::{Direction, Disambiguator};
use pairs::Pairs;

use crate::{Fact, Operator, Task, bits};

/// The passes may take this many steps for each fact that the task mentions. A step is about one
/// machine word of the table of pairs, which is quadratic in the task.
const EFFORT_PER_ITEM: usize = 4000;

/// A task without the operators and facts that are in no plan.
pub struct Pruned {
    /// It has the same plans as the original, and knows its mutexes unless they were too dear.
    pub task: Task,
    /// The number that each operator has in the original task.
    pub original_operators: Vec<Operator>,
}

struct Tables {
    /// The pairs that are not mutex.
    possible: Pairs,
    /// The mutexes that backward passes found.
    dead_ends: Pairs,
}

/// The mutexes prove that there is no plan.
struct Unsolvable;

/// Prunes a task, or returns `None` if that proves it unsolvable.
pub fn prune(task: &Task) -> Option<Pruned> {
    let lists = [&task.operators.conditions, &task.operators.effects, &task.conditional.effects];
    let size = task.facts() + lists.iter().map(|it| it.items().len()).sum::<usize>();
    let effort = EFFORT_PER_ITEM * size;
    let mut operators = (0..task.costs.len() as Operator).collect();
    let is_affordable = task.facts().pow(2) <= effort / 4;
    let tables = is_affordable.then(|| take_turns(task, &mut operators, effort));
    let tables = tables.transpose().ok()?;
    let (mut task, original_operators, renamed) = reduction::reduce(task, operators)?;
    if let Some(tables) = tables {
        tables.describe(&mut task, &renamed);
    }
    Some(Pruned { task, original_operators })
}

fn take_turns(
    task: &Task,
    operators: &mut Vec<Operator>,
    mut effort: usize,
) -> Result<Tables, Unsolvable> {
    let mut possible = Pairs::all(task);
    let mut dead_ends = possible.emptied();
    let groups = task.exhaustive_groups();
    let directions = [Direction::Forward, Direction::Backward].into_iter().cycle();
    for (turn, direction) in directions.enumerate() {
        let count = operators.len();
        let mut disambiguator = Disambiguator::new(task, &possible, &groups);
        let initial = disambiguator.facts_beside(&task.initial).ok_or(Unsolvable)?;
        let goal = disambiguator.facts_beside(&task.goal).ok_or(Unsolvable)?;
        let Some(moves) = disambiguator.moves(operators, direction, &mut effort) else { break };
        let start = if direction == Direction::Forward { initial } else { goal };
        let Some((reached, applied)) =
            reachability::explore(task, &possible, &start, &moves, &mut effort)
        else {
            break;
        };
        *operators = applied;
        if direction == Direction::Backward {
            dead_ends.add_difference(&possible, &reached);
        }
        if turn > 0 && reached == possible && operators.len() == count {
            break;
        }
        possible = reached;
    }
    Ok(Tables { possible, dead_ends })
}

impl Tables {
    /// Gives a reduced task its mutexes. `renamed` says what became of each original fact.
    fn describe(&self, task: &mut Task, renamed: &[Option<Fact>]) {
        let renamed = &renamed[..self.possible.facts as usize];
        let lists = |pairs: &Pairs, flip: u64| {
            let mut lists = vec![Vec::new(); task.facts()];
            for (old, fact) in (0..).zip(renamed).filter_map(|(old, new)| Some((old, (*new)?))) {
                let own = &task.variables[task.variable_of[fact as usize] as usize];
                let others = bits::members(pairs.row(old).iter().map(|word| word ^ flip));
                let others = others.filter_map(|other| *renamed.get(other as usize)?);
                lists[fact as usize].extend(others.filter(|other| !own.contains(other)));
                lists[fact as usize].sort_unstable();
            }
            lists.into_iter().collect()
        };
        (task.mutexes, task.backward_mutexes) =
            (lists(&self.possible, u64::MAX), lists(&self.dead_ends, 0));
    }
}
