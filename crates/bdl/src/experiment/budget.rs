//! A budget for an experiment, and what is known of its tasks before it is spent.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use bdl_budget::{Chooser, Contestant, Difficulty, Hint, TaskHints};
use bdl_runs::{Results, natural_order};
use itertools::Itertools;

use super::{Experiment, NamedTask, Settings};
use crate::{
    Error, Result,
    analysis::{self, ReadOptions},
};

/// Each batch weighs some thousand hypotheses on every task, and keeps them for every domain.
const MOST_TASKS: usize = 20_000;
const MOST_DOMAINS: usize = 500;

/// The most that an experiment may spend.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// Planner time. It includes what earlier budgets have spent on the same runs and folder.
    pub time: Duration,
    /// Results of any planners on the same tasks, which tell how hard each is.
    pub runs: Vec<PathBuf>,
}

impl Budget {
    pub(super) fn chooser(&self, experiment: &Experiment, settings: &Settings) -> Result<Chooser> {
        let Experiment { tasks, planners, repetitions, .. } = experiment;
        let domains: HashMap<&str, usize> =
            tasks.iter().map(|task| &*task.domain).unique().zip(0..).collect();
        if *repetitions > 1 {
            return Err(Error::input(
                "a budget chooses single runs\nhelp: leave out --repetitions or --budget",
            ));
        } else if tasks.len() > MOST_TASKS || domains.len() > MOST_DOMAINS {
            return Err(Error::input(format_args!(
                "a budget is for at most {MOST_TASKS} tasks in {MOST_DOMAINS} domains"
            )));
        }
        let mut hints = tasks
            .iter()
            .map(|task| TaskHints {
                domain: domains[&*task.domain],
                size: 0.0,
                hints: [0, 1]
                    .map(|role| task.forecast_seconds.map(|it| Hint::About(it[role])))
                    .into(),
            })
            .collect_vec();
        for (rank, at) in by_size(tasks).enumerate() {
            hints[at].size = rank as f64;
        }
        if !self.runs.is_empty() {
            let earlier = analysis::read(&self.runs, &ReadOptions::default(), &*settings.notify)?;
            add_hints(&mut hints, tasks, &earlier, settings)?;
        }
        let contestants = planners.iter().map(|planner| Contestant {
            can_be_cut_short: !planner.knows_its_limits(),
            seed: planner.identity.and(&planner.name).short(),
        });
        Ok(Chooser::new(
            Difficulty::new(&hints, settings.time_limit.as_secs_f64()),
            contestants.collect(),
        ))
    }
}

/// Where a set states no sizes, authors have nearly always numbered their tasks from small to large.
fn by_size(tasks: &[NamedTask]) -> impl Iterator<Item = usize> {
    (0..tasks.len()).sorted_by(|&a, &b| {
        let [size_a, size_b] = [a, b].map(|at| tasks[at].size.unwrap_or_default());
        size_a.total_cmp(&size_b).then_with(|| natural_order(&tasks[a].problem, &tasks[b].problem))
    })
}

fn add_hints(
    hints: &mut [TaskHints],
    tasks: &[NamedTask],
    earlier: &Results,
    settings: &Settings,
) -> Result<()> {
    let rows: HashMap<String, usize> =
        earlier.all_tasks().map(|row| (earlier.task_name(row), row)).collect();
    let mut found = 0;
    for (task, TaskHints { hints, .. }) in tasks.iter().zip(hints) {
        let row = rows.get(&task.name());
        found += usize::from(row.is_some());
        hints.extend(
            (0..earlier.planners().len()).map(|planner| Hint::of(earlier.run(*row?, planner))),
        );
    }
    if found == 0 {
        return Err(Error::input(format_args!(
            "the earlier results have none of these tasks\nhelp: they have `{}`, where the experiment has `{}`",
            earlier.task_name(0),
            tasks[0].name()
        )));
    } else if found < tasks.len() {
        settings
            .notify
            .note(format_args!("the earlier results have {found} of the {} tasks", tasks.len()));
    }
    Ok(())
}
