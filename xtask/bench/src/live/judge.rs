//! Running planners on a finished set.
//!
//! Failures would take nearly all of the time. So a planner leaves a sequence after some in a row,
//! and the tasks that it leaves count as failed. Every count is thus a lower bound.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, bail};
use bdl::{
    exec::{Job, Journal, Next, Planner, Runner, TaskContent},
    experiment::Settings,
    runs::Outcome,
    stats::{Assessment, assess},
};
use bdl_formats::{results, set::TaskEntry};
use bdl_scaling::{Role, TimeScale, penalty};
use itertools::Itertools;

use super::workshop::Built;

/// The failures in a row that end a sequence for an outsider, and for the panel, whose count is
/// set against the forecast.
const OUTSIDERS_PATIENCE: usize = 2;
const PANELS_PATIENCE: usize = 3;

pub(super) struct Judge<'a> {
    settings: &'a Settings,
    runner: Runner,
    /// The runner needs it to stay open.
    _journal: Journal,
}

/// How the outsiders did on a set.
pub(super) struct Verdict {
    /// The name of each, with the tasks that it solves.
    pub solved: Vec<(String, usize)>,
    pub assessment: Assessment,
}

impl<'a> Judge<'a> {
    /// Two processes can work side by side if their judges have different `title`s.
    pub(super) fn new(settings: &'a Settings, title: &str) -> Result<Self> {
        let journal = settings.journal(&title, title, &[])?;
        Ok(Self { settings, runner: settings.runner(&journal)?, _journal: journal })
    }

    /// How many tasks some planner of the set's state of the art solves. Beside the set it writes
    /// who solved each, to be set against the forecasts.
    pub(super) fn panel(&mut self, built: &Built) -> Result<usize> {
        let (panel, limit) =
            (self.settings.planners(&built.set.request.planners)?, built.set.request.time_limit);
        let mut table = csv::Writer::from_path(built.folder.with_extension("panel.csv"))?;
        table.write_record(["problem", "algorithm", "time"])?;
        let times = climb(built, PANELS_PATIENCE, |task| {
            for planner in panel.iter().sorted_by_key(|it| Some(&it.name) != task.fastest.as_ref())
            {
                if let Some(time) = self.run(planner, built, task, limit)? {
                    table.serialize((&task.file, &planner.name, time))?;
                    return Ok(Some(time));
                }
            }
            Ok(None)
        })?;
        table.flush()?;
        Ok(times.iter().flatten().count())
    }

    /// Runs the outsiders, if there are any, and writes their results beside the set.
    pub(super) fn outsiders(&mut self, built: &Built, names: &[String]) -> Result<Option<Verdict>> {
        if names.is_empty() {
            return Ok(None);
        }
        let (set, file) = (&built.set, built.folder.with_extension("csv"));
        let (mut table, mut solved) = (csv::Writer::from_path(&file)?, Vec::new());
        table.write_record(["domain", "problem", "algorithm", "coverage", "time"])?;
        for planner in self.settings.planners(names)? {
            let run = |task: &_| self.run(&planner, built, task, set.request.time_limit);
            let times = climb(built, OUTSIDERS_PATIENCE, run)?;
            for (task, time) in set.tasks.iter().zip(&times) {
                table.serialize((
                    &set.domain,
                    &task.file,
                    &planner.name,
                    u8::from(time.is_some()),
                    time,
                ))?;
            }
            solved.push((planner.name.clone(), times.iter().flatten().count()));
        }
        table.flush()?;
        let options =
            results::Options { time_limit: Some(set.request.time_limit), ..Default::default() };
        Ok(Some(Verdict {
            solved,
            assessment: assess(&results::read(&[file], &options, &|_| {})?).remove(0),
        }))
    }

    /// The mean penalty of the set's sequences.
    pub(super) fn penalty(&mut self, built: &Built, scale: TimeScale) -> Result<f64> {
        let (set, mut sum) = (&built.set, 0.0);
        for role in Role::ALL {
            let planners = match role {
                Role::Baseline => vec![self.settings.planner(&set.request.baseline)?],
                Role::StateOfTheArt => self.settings.planners(&set.request.planners)?,
            };
            let times = climb(built, 1, |task| {
                planners.iter().try_fold(None, |best: Option<f64>, planner| {
                    let limit = best.unwrap_or(scale.cut_off());
                    Ok(self.run(planner, built, task, limit)?.or(best))
                })
            })?;
            for sequence in 0..set.sequences.len() {
                let own =
                    set.tasks.iter().zip(&times).filter(|(task, _)| task.sequence == sequence);
                sum += penalty(&own.map(|(_, &time)| time).collect_vec(), scale.floor(role));
            }
        }
        Ok(sum / set.sequences.len() as f64)
    }

    /// The time to solve a task, if the limit is enough.
    fn run(
        &mut self,
        planner: &Arc<Planner>,
        built: &Built,
        task: &TaskEntry,
        limit: f64,
    ) -> Result<Option<f64>> {
        let [domain, problem] = [&task.domain_file, &task.file].map(|file| built.folder.join(file));
        let limits = self.settings.limits_at(Duration::from_secs_f64(limit));
        let task = TaskContent::from_files(&domain, &problem)?;
        self.runner.submit(Job { planner: planner.clone(), task, limits, repetition: 0 })?;
        let Next::Finished(finished) = self.runner.wait()? else { bail!("a run was lost") };
        let run = finished.run;
        if run.outcome != Outcome::Solved && !run.outcome.hit_a_limit() {
            eprintln!("{} on {}: {}", planner.name, problem.display(), run.outcome);
        }
        Ok((run.outcome == Outcome::Solved).then(|| run.seconds()))
    }
}

/// The time of each task, going up each sequence until `patience` tasks in a row have none.
fn climb(
    built: &Built,
    patience: usize,
    mut solve: impl FnMut(&TaskEntry) -> Result<Option<f64>>,
) -> Result<Vec<Option<f64>>> {
    let mut failures = vec![0; built.set.sequences.len()];
    let time = |task: &TaskEntry| {
        let failures = &mut failures[task.sequence];
        let time = if *failures < patience { solve(task)? } else { None };
        *failures = if time.is_some() { 0 } else { *failures + 1 };
        Ok(time)
    };
    built.set.tasks.iter().map(time).collect()
}
