//! The forecasts in replay: fit to Autoscale's tuning runs, and predict its released tasks.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use bdl_forecast::{Ending, Forecaster, Inquiry, Priors, Purpose};
use bdl_formats::autoscale;
use bdl_scaling::{Estimate, Panel, PerRole, Role};
use bdl_spec::{Parameters, Type, Value};
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use crate::{
    figures::{MEMORY_LIMIT, TIME_LIMIT, mean},
    released::{self, ReleasedTask, Sets},
};

/// The most tasks of a set whose result is looked up, unless a flag says otherwise.
pub const PROBES: usize = 6;

const ROLE: Role = Role::StateOfTheArt;

/// A whole number that takes more values than this in the recorded runs is a size, not a choice.
const MOST_CHOICES: usize = 6;

/// Forecast which released Autoscale tasks are solved, from its tuning runs and a few probes.
#[derive(clap::Args)]
pub struct Frontier {
    /// The folder that holds `autoscale/data`.
    #[arg(long, value_name = "DIR", env = "BDL_DATA")]
    data: PathBuf,
    /// A CSV file of tasks: track, domain, parameters, estimated_runtime, actual_runtime
    /// [default: the release 21.11].
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// The most tasks of a set whose result may be looked up.
    #[arg(long, value_name = "N", default_value_t = PROBES)]
    probes: usize,
    /// Fail if the accuracy is below this.
    #[arg(long, value_name = "ACCURACY", default_value_t = 0.0, hide_default_value = true)]
    at_least: f64,
    /// Print the figures as JSON.
    #[arg(long)]
    json: bool,
}

/// A task with both forecasts and the truth.
struct Case {
    ours: Estimate,
    autoscale_seconds: f64,
    actual_seconds: Option<f64>,
    is_probed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub sets: usize,
    probes: usize,
    /// The unprobed tasks that Autoscale put above its cut-off.
    pub tasks_judged: usize,
    #[serde(flatten)]
    pub ours: Figures,
    /// The share of the solved ones among them whose time lies in our 80% interval.
    pub interval_coverage: f64,
    pub autoscale: Figures,
}

#[derive(Serialize, Deserialize)]
pub struct Figures {
    pub accuracy: f64,
    pub median_log2_error: f64,
    pub solved_error: f64,
}

impl Frontier {
    pub fn run(self) -> Result<()> {
        let report = Replay::of_release(&self.data, self.tasks.as_deref())?
            .report(self.probes, Priors::default());
        if self.json {
            println!("{}", serde_json::to_string_pretty(&report)?);
        } else {
            report.print();
        }
        ensure!(report.ours.accuracy >= self.at_least, "the accuracy is below {}", self.at_least);
        Ok(())
    }
}

/// Each set with the tuning runs of its domain.
pub struct Replay(Vec<(Vec<autoscale::RecordedRuns>, Vec<ReleasedTask>)>);

impl Replay {
    /// The sets of a table, or else of the release 21.11. `data` holds `autoscale/data`.
    pub fn of_release(data: &Path, table: Option<&Path>) -> Result<Self> {
        let files = |folder| -> Result<Vec<PathBuf>> {
            let entries = fs_err::read_dir(data.join("autoscale/data").join(folder))?;
            Ok(entries.map_ok(|entry| entry.path()).try_collect()?)
        };
        let sets = match table {
            Some(table) => released::read(table)?,
            None => released::of_21_11(&files("runs")?)?,
        };
        Self::read(&files("smac")?, &sets)
    }

    pub fn read(databases: &[PathBuf], sets: &Sets) -> Result<Self> {
        let mut all = Vec::new();
        for (track, domains) in sets {
            let mut recorded = recorded_runs(databases, track)?;
            for (domain, tasks) in domains {
                let runs = recorded.remove(domain).filter(|runs| !runs.is_empty());
                let runs = runs.with_context(|| format!("no recorded runs of {track} {domain}"))?;
                all.push((runs, tasks.clone()));
            }
        }
        Ok(Self(all))
    }

    /// Forecasts each set, and looks up the results of up to so many of its tasks.
    pub fn report(&self, probes: usize, priors: Priors) -> Report {
        Report::new(
            &self.0.iter().map(|(runs, tasks)| forecast(runs, tasks, probes, priors)).collect_vec(),
        )
    }
}

/// The runs of the state of the art in all rounds of a track, by domain.
fn recorded_runs(
    databases: &[PathBuf],
    track: &str,
) -> Result<BTreeMap<String, Vec<autoscale::RecordedRuns>>> {
    let mut runs: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for path in released::of_track(databases, track) {
        for (domain, autoscale::Domain { runs: tasks, .. }) in autoscale::read(path)? {
            runs.entry(domain).or_default().extend(tasks.state_of_the_art);
        }
    }
    Ok(runs)
}

/// Forecasts one set. The truth reaches the forecaster only where it asks for it.
fn forecast(
    runs: &[autoscale::RecordedRuns],
    rows: &[ReleasedTask],
    probes: usize,
    priors: Priors,
) -> Vec<Case> {
    let is_shared = |name: &&String| {
        rows.iter().any(|task| task.parameters.contains_key(*name))
            && runs.iter().all(|run| run.parameters.contains_key(*name))
    };
    let names = runs[0].parameters.keys().filter(is_shared).collect_vec();
    let recorded: Vec<Parameters> = runs
        .iter()
        .map(|run| names.iter().map(|&name| value(&run.parameters[name])).collect())
        .collect();
    // A few tasks are the competition's and have no parameters. They are taken for a typical one.
    let parameters = |task: &ReleasedTask| -> Parameters {
        let of = |(at, &name): (usize, &&String)| match task.parameters.get(name) {
            Some(serde_json::Value::String(text)) => value(text),
            Some(number) => value(&number.to_string()),
            None => recorded[recorded.len() / 2][at].clone(),
        };
        names.iter().enumerate().map(of).collect()
    };
    let tasks = rows.iter().map(parameters).collect_vec();

    let grows = |at: usize| {
        let values: BTreeSet<&Value> = recorded.iter().map(|task| &task[at]).collect();
        values.len() > MOST_CHOICES && values.iter().all(|value| matches!(value, Value::Int(_)))
    };
    let growing = (0..names.len()).map(grows).collect_vec();
    let sequences = split_into_sequences(&tasks, &growing);
    let quickest =
        runs.iter().flat_map(|run| run.seconds.iter().flatten()).fold(1.0, |a, &b| b.min(a));
    // The one recorded planner plays both roles.
    let panel = Panel { start_ups: vec![quickest], roles: PerRole::from_fn(|_| vec![0]) };
    let mut forecaster =
        Forecaster::new(panel, (TIME_LIMIT, MEMORY_LIMIT), &growing, &recorded, priors);
    for (task, run) in recorded.iter().zip(runs) {
        for &seconds in &run.seconds {
            forecaster.learn(
                0,
                task.clone(),
                ending(seconds, autoscale::TIME_LIMIT),
                Purpose::Recorded,
            );
        }
    }

    let mut probed: Vec<usize> = Vec::new();
    for _ in 0..probes {
        let unprobed =
            |task: &_| (0..tasks.len()).find(|at| tasks[*at] == *task && !probed.contains(at));
        // The number of probes is fixed, so their times do not count.
        let (limits, overhead) = (&[TIME_LIMIT], 1e3 * TIME_LIMIT);
        let inquiry = Inquiry { role: ROLE, pending: &[], limits, overhead, least_value: 0.0 };
        let next =
            forecaster.next_probe(&sequences, &inquiry, |probe| unprobed(probe.task).is_some());
        let Some(at) = next.and_then(|trial| unprobed(trial.task)) else { break };
        let ending = ending(rows[at].actual_seconds, TIME_LIMIT);
        forecaster.learn(0, tasks[at].clone(), ending, Purpose::Frontier);
        probed.push(at);
    }
    let estimates =
        sequences.iter().flat_map(|it| forecaster.estimate(it)).map(|it| it.estimates[ROLE]);
    let case = |(at, (ours, row)): (usize, (Estimate, &ReleasedTask))| Case {
        ours,
        autoscale_seconds: row.estimated_seconds,
        actual_seconds: row.actual_seconds,
        is_probed: probed.contains(&at),
    };
    estimates.zip(rows).enumerate().map(case).collect()
}

fn value(text: &str) -> Value {
    let number = Type::Int.parse(text).or_else(|| Type::Real.parse(text));
    number.unwrap_or_else(|| Value::Text(text.into()))
}

fn ending(seconds: Option<f64>, limit: f64) -> Ending {
    seconds.map_or(Ending::Unsolved { limit }, |seconds| Ending::Solved { seconds, memory: None })
}

/// A set lists its sequences one after the other. A new one starts where a choice changes or a
/// size shrinks, though a grid may trade a little width for height.
fn split_into_sequences(tasks: &[Parameters], growing: &[bool]) -> Vec<Vec<Parameters>> {
    let volume = |task: &Parameters| -> f64 {
        let sizes = task.iter().zip(growing).filter(|&(_, &grows)| grows);
        sizes.filter_map(|(size, _)| size.to_f64()).map(|size| size.abs() + 1.0).product()
    };
    let follows = |(before, next, &grows): (&Value, &Value, &bool)| {
        before == next || (grows && next.to_f64() >= before.to_f64().map(|size| 0.8 * size))
    };
    let continues = |before: &Parameters, next: &Parameters| {
        volume(before) <= volume(next) && izip!(&**before, &**next, growing).all(follows)
    };
    tasks.chunk_by(continues).map(<[_]>::to_vec).collect()
}

impl Report {
    fn new(sets: &[Vec<Case>]) -> Self {
        let covers = |case: &Case| {
            let (low, high) = case.ours.seconds.interval();
            Some(f64::from((low..=high).contains(&case.actual_seconds?)))
        };
        Self {
            sets: sets.len(),
            probes: sets.iter().flatten().filter(|case| case.is_probed).count(),
            tasks_judged: judged(sets).count(),
            ours: Figures::new(sets, |case| (case.ours.seconds.median, case.ours.chance_solved)),
            interval_coverage: mean(judged(sets).filter_map(covers)),
            autoscale: Figures::new(sets, |case| {
                (case.autoscale_seconds, f64::from(case.autoscale_seconds <= TIME_LIMIT))
            }),
        }
    }

    fn print(&self) {
        let Self { sets, probes, tasks_judged, interval_coverage, .. } = self;
        println!("replayed: {sets} sets, {probes} probes, {tasks_judged} unprobed hard tasks");
        println!("           accuracy  median log2 error  error in tasks solved");
        for (name, figures) in [("bdl", &self.ours), ("Autoscale", &self.autoscale)] {
            let Figures { accuracy, median_log2_error, solved_error } = figures;
            println!("{name:<10} {accuracy:8.3}  {median_log2_error:17.2}  {solved_error:21.2}");
        }
        println!("our 80% intervals hold {:.0}% of the times", 100.0 * interval_coverage);
    }
}

fn judged(sets: &[Vec<Case>]) -> impl Iterator<Item = &Case> {
    sets.iter().flatten().filter(|it| !it.is_probed && it.autoscale_seconds > autoscale::TIME_LIMIT)
}

impl Figures {
    /// `forecast` gives a task's time and its chance of being solved.
    fn new(sets: &[Vec<Case>], forecast: fn(&Case) -> (f64, f64)) -> Self {
        let is_right = |case: &Case| (forecast(case).1 >= 0.5) == case.actual_seconds.is_some();
        let error = |case: &Case| Some((forecast(case).0 / case.actual_seconds?).log2().abs());
        let errors = judged(sets).filter_map(error).sorted_by(f64::total_cmp).collect_vec();
        let middle = errors.len().saturating_sub(1) / 2..(errors.len() / 2 + 1).min(errors.len());
        let surplus = |case: &Case| forecast(case).1 - f64::from(case.actual_seconds.is_some());
        Self {
            accuracy: mean(judged(sets).map(|case| f64::from(is_right(case)))),
            median_log2_error: mean(errors[middle].iter().copied()),
            solved_error: mean(sets.iter().map(|set| set.iter().map(surplus).sum::<f64>().abs())),
        }
    }
}
