//! The fewest training tasks that lead to the optimal schedule (after Núñez et al.).
//!
//! A set of tasks suffices if its own optimal schedule solves all that the full set's does. A shorter
//! rival schedule would win unless the set has a task that the rival misses. So we collect rivals,
//! and ask for the smallest set that has such a task for each, until that set suffices.

use std::collections::BTreeMap;

use bdl_mip::Program;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Dataset, Goal,
    allot::{Allotment, Demands, greedy},
    methods::best_allotment,
    training::{Training, Weights},
};

/// Millions of runs for each search, as for the method `optimal`.
const EFFORT: u64 = 2000;
/// After so many rivals, the proof is given up.
const MOST_RIVALS: usize = 300;
const MOST_NODES: u32 = 100;

/// Tasks from which the method `optimal` learns the same coverage as from all.
#[derive(Clone, Debug, Serialize)]
pub struct SmallestSet {
    /// As `domain:problem`. None of them can be left out.
    pub tasks: Vec<String>,
    /// No smaller set forces that schedule. It is the number of `tasks` if they are proven fewest.
    pub at_least: usize,
    /// The number of tasks that they were chosen from.
    pub of: usize,
}

/// The smallest set among some tasks, for coverage and without a size limit.
pub fn smallest_set(data: &Dataset, tasks: &[usize]) -> SmallestSet {
    let tasks = tasks.iter().copied().sorted().collect_vec();
    let training = Training::new(data, &tasks, &Goal::default(), false);
    let demands = training.demands(Weights::Tasks);
    let (optimum, _) = best_allotment(&demands, training.size, EFFORT);
    let earned = demands.earnings(&optimum);
    let wanted = demands.filter(|demand| earned[demand.task as usize] > 0.0);
    let solved = earned.iter().positions(|&earned| earned > 0.0).collect();
    let mut search = Search { training, wanted, solved, optimum, rivals: Vec::new() };

    let mut best = search.complete(Vec::new());
    let mut at_least = 0;
    while search.rivals.len() < MOST_RIVALS
        && let Some((start, bound)) = search.hit_all_rivals()
    {
        at_least = at_least.max(bound);
        if start.len() >= best.len() {
            break;
        }
        best = std::cmp::min_by_key(best, search.complete(start), Vec::len);
    }
    let names = best.iter().map(|&task| data.task_name(tasks[task])).collect();
    SmallestSet { tasks: names, at_least: at_least.min(best.len()), of: tasks.len() }
}

struct Search<'a> {
    training: Training<'a>,
    optimum: Allotment,
    /// The tasks that it solves, and their demands.
    solved: Vec<usize>,
    wanted: Demands,
    /// For each rival, those of them that it misses.
    rivals: Vec<Vec<usize>>,
}

impl Search<'_> {
    /// Adds tasks to a set until it suffices, then drops those that it can do without.
    fn complete(&mut self, mut set: Vec<usize>) -> Vec<usize> {
        while let Some(missed) = self.rival(&set) {
            // Tasks that few planners solve are the informative ones.
            let solvers = |&task: &usize| {
                self.training.tasks[task].runs.iter().filter(|run| run.is_solved()).count()
            };
            let Some(next) =
                missed.into_iter().filter(|task| !set.contains(task)).min_by_key(solvers)
            else {
                // Only a search that was cut off can miss a task that it was given.
                return self.solved.clone();
            };
            set.insert(set.partition_point(|&task| task < next), next);
        }
        for task in set.clone() {
            let without = set.iter().copied().filter(|&other| other != task).collect_vec();
            // A known rival shows at no cost that the task is needed.
            let is_hit =
                |missed: &Vec<usize>| without.iter().any(|task| missed.binary_search(task).is_ok());
            if self.rivals.iter().all(is_hit) && self.rival(&without).is_none() {
                set = without;
            }
        }
        set
    }

    /// What the optimal schedule for a set misses, if anything.
    fn rival(&mut self, set: &[usize]) -> Option<Vec<usize>> {
        let few =
            self.training.on(set.iter().map(|&task| self.training.tasks[task].clone()).collect());
        let (rival, _) = best_allotment(&few.demands(Weights::Tasks), few.size, EFFORT);
        // A rival that uses all the time that it may misses less, and so says more.
        let longer = greedy(&self.wanted, rival.clone(), self.optimum.total().saturating_sub(1));
        let missed = |allotment: &Allotment| {
            let earned = self.wanted.earnings(allotment);
            self.solved.iter().copied().filter(|&task| earned[task] == 0.0).collect_vec()
        };
        let missed =
            [missed(&longer), missed(&rival)].into_iter().find(|missed| !missed.is_empty())?;
        self.rivals.push(missed.clone());
        Some(missed)
    }

    /// The fewest tasks of which every rival misses one, and a lower bound on their number.
    fn hit_all_rivals(&self) -> Option<(Vec<usize>, usize)> {
        let (mut program, mut variables) = (Program::default(), BTreeMap::new());
        for missed in &self.rivals {
            let mut term = |&task: &usize| {
                (*variables.entry(task).or_insert_with(|| program.binary(1.0)), 1.0)
            };
            let terms = missed.iter().map(&mut term).collect_vec();
            program.constrain(terms, 1.0..);
        }
        let solution = (!variables.is_empty()).then(|| program.solve(MOST_NODES).ok())??;
        let set = variables.into_iter().filter(|&(_, variable)| solution.is_set(variable));
        Some((set.map(|(task, _)| task).collect(), (solution.bound - 1e-6).ceil() as usize))
    }
}
