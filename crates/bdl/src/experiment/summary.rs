//! What to tell the user at the end of an experiment: counts, failures, and results that disagree.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use bdl_exec::Accounting;
use bdl_runs::{Outcome, is_cheaper};
use itertools::Itertools;
use serde::Serialize;

use super::{
    grid::{Cell, Grid},
    names,
};

/// An experiment in brief.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// All runs.
    pub runs: usize,
    /// Those that needed no planner to start.
    pub reused: usize,
    /// Those that have not been made.
    pub missing: usize,
    /// Whether the missing runs are queued on Slurm.
    pub detached: bool,
    /// The planner time that its budget has spent, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spent_seconds: Option<f64>,
    /// In the order in which they were given.
    pub planners: Vec<PlannerSummary>,
    /// Runs that went wrong, grouped by planner and cause.
    pub failures: Vec<Failures>,
    /// How many runs with each outcome the machine may have spoiled. A later command makes them again.
    pub doubtful: BTreeMap<Outcome, usize>,
    /// Runs whose claims a known plan refutes.
    pub contradictions: Vec<Contradiction>,
    /// Times from more than one kind of CPU cannot be compared.
    pub cpu_models: BTreeSet<String>,
    /// The ways in which CPU time was measured.
    pub accounting: BTreeSet<Accounting>,
}

/// One planner's runs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlannerSummary {
    /// The planner.
    pub name: String,
    /// How many runs had each outcome.
    pub outcomes: BTreeMap<Outcome, usize>,
    /// The CPU time of all of them.
    pub cpu_seconds: f64,
}

/// Runs of one planner that went wrong in the same way.
#[derive(Clone, Debug, Serialize)]
pub struct Failures {
    /// The planner.
    pub planner: String,
    /// Their outcome.
    pub outcome: Outcome,
    /// How many there are.
    pub runs: usize,
    /// The first one's task, as `domain:problem`.
    pub task: String,
    /// The first one's cause. All share its first line.
    pub cause: String,
    /// The first one's log.
    pub log: Option<PathBuf>,
}

/// A run that claims what a known plan shows to be false.
#[derive(Clone, Debug, Serialize)]
pub struct Contradiction {
    /// The planner.
    pub planner: String,
    /// The task, as `domain:problem`.
    pub task: String,
    /// The claim, and what refutes it.
    pub message: String,
    #[serde(skip)]
    pub(super) index: usize,
}

impl Summary {
    pub(super) fn new(grid: &Grid, reused: usize, detached: bool) -> Self {
        let names = grid.experiment.planners.iter().map(|planner| planner.name.clone());
        let mut planners: Vec<_> =
            names.map(|name| PlannerSummary { name, ..Default::default() }).collect();
        let mut failures = BTreeMap::new();
        for cell @ Cell { run, .. } in grid.cells() {
            let position = cell.index / grid.experiment.repetitions as usize % planners.len();
            *planners[position].outcomes.entry(run.outcome).or_default() += 1;
            planners[position].cpu_seconds += run.cpu_seconds;
            if let Some(cause) = &run.cause {
                let group = failures.entry((position, run.outcome, cause.lines().next()));
                let log = || grid.experiment.out.join(names::stem(&cell) + ".log");
                let first = || Failures {
                    planner: cell.planner.name.clone(),
                    outcome: run.outcome,
                    runs: 0,
                    task: cell.task.name(),
                    cause: cause.clone(),
                    log: run.outcome.was_run().then(log),
                };
                group.or_insert_with(first).runs += 1;
            }
        }
        let doubtful = grid.runs.iter().filter(|run| run.is_doubtful());
        let sites = || grid.runs.iter().flat_map(|run| &run.site);
        let mut cpu_models = BTreeSet::new();
        cpu_models.extend(sites().map(|site| &site.cpu_model));
        Self {
            runs: grid.runs.len(),
            reused,
            missing: grid.runs.iter().filter(|run| run.outcome == Outcome::Missing).count(),
            detached,
            spent_seconds: None,
            planners,
            failures: failures.into_values().collect(),
            doubtful: doubtful.map(|run| run.outcome).counts().into_iter().collect(),
            contradictions: grid.rows().flat_map(|row| contradictions(&row)).collect(),
            cpu_models: cpu_models.into_iter().cloned().collect(),
            accounting: sites().map(|site| site.accounting).collect(),
        }
    }
}

/// Checks the runs on one task against the cheapest plan that anyone has for it.
fn contradictions(row: &[Cell]) -> Vec<Contradiction> {
    let task = row[0].task;
    let found = row.iter().filter_map(|cell| Some((cell.run.cost()?, Some(&cell.planner.name))));
    let best =
        found.chain(task.upper_bound.map(|cost| (cost, None))).min_by(|a, b| a.0.total_cmp(&b.0));
    let evidence = || match best {
        Some((cost, Some(planner))) => format!("{planner} found a plan of cost {cost}"),
        Some((cost, None)) => format!("a plan of cost {cost} came with the task"),
        None => "the task is known to be solvable".into(),
    };
    let contradiction = |cell: &Cell| {
        let message = match (cell.run.outcome, cell.run.cost().zip(best)) {
            (Outcome::Unsolvable, _) if best.is_some() || task.solvable => {
                format!("says that there is no plan, but {}", evidence())
            }
            (_, Some((cost, (best, _))))
                if cell.planner.optimal == Some(true) && is_cheaper(best, cost) =>
            {
                format!("should be optimal and has cost {cost}, but {}", evidence())
            }
            _ => return None,
        };
        Some(Contradiction {
            planner: cell.algorithm(),
            task: cell.task.name(),
            message,
            index: cell.index,
        })
    };
    row.iter().filter_map(contradiction).collect()
}
