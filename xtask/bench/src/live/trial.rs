//! One case being measured, through the `bdl` command.

use std::{
    fmt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use bdl::runs::{Outcome, Run};
use bdl_formats::{
    results,
    set::{FILE_NAME, Set, TaskEntry},
};
use bdl_scaling::{PerRole, Role, TimeScale, penalty};
use bdl_simulate::mean;
use bdl_source::Source;
use itertools::Itertools;
use serde::Serialize;

use super::{cases::Case, flags::Live};

/// The published method gets twenty times the two time limits that ours tunes for.
const PUBLISHED_LIMITS: f64 = 40.0;

/// To see that a planner solves some tasks and not all, so many from first to last are enough.
pub(super) const SAMPLE: usize = 6;

/// What was measured of one case.
#[derive(Serialize)]
pub(super) struct Entry {
    pub case: &'static str,
    pub time_limit: f64,
    /// For the state of the art, as is the next figure.
    pub forecast: f64,
    pub solved: usize,
    pub sample_solved_by_outsider: usize,
    pub comparison: Option<Comparison>,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    pub ours: Penalty,
    pub published: Penalty,
    /// By the state of the art. A set that is smooth but never gets hard has them all solved.
    pub published_sample_solved: usize,
}

/// The mean penalty of a set's sequences, over draws of new seeds.
#[derive(Serialize)]
pub(super) struct Penalty {
    pub mean: f64,
    standard_error: f64,
}

impl fmt::Display for Penalty {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:5.2} ±{:.2}", self.mean, self.standard_error)
    }
}

pub(super) struct Trial<'a> {
    flags: &'a Live,
    bdl: &'a Path,
    case: &'a Case,
    limit: f64,
    folder: PathBuf,
}

/// A set and the folder that holds its tasks.
struct Built {
    set: Set,
    folder: PathBuf,
}

impl<'a> Trial<'a> {
    pub(super) fn new(flags: &'a Live, bdl: &'a Path, case: &'a Case) -> Self {
        let limit = case.seconds * flags.time_factor;
        let folder = flags.out.join(format!("{}-{limit}s-seed-{}", case.name, flags.seed));
        Self { flags, bdl, case, limit, folder }
    }

    pub(super) fn measure(&self) -> Result<Entry> {
        let [_, state_of_the_art, outsider] = self.case.planners;
        let ours = self.build("model", &[])?;
        let is_compared = self.case.is_compared && self.flags.draws > 0;
        Ok(Entry {
            case: self.case.name,
            time_limit: self.limit,
            forecast: ours.set.expected_coverage(Role::StateOfTheArt),
            solved: self.solved(&ours, state_of_the_art, ours.set.tasks.len())?,
            sample_solved_by_outsider: self.solved(&ours, outsider, SAMPLE)?,
            comparison: is_compared.then(|| self.compare(&ours)).transpose()?,
        })
    }

    fn compare(&self, ours: &Built) -> Result<Comparison> {
        let budget = format!("{}s", PUBLISHED_LIMITS * self.limit);
        let published = self.build("published", &["--budget", &budget])?;
        // Both sets are judged at the same floors.
        let quickest = |role| {
            let runs = ours.set.probes.iter().map(|probe| &probe.run);
            let solved = runs.filter(|run| run.role == role && run.outcome == Outcome::Solved);
            solved.map(|run| run.seconds).reduce(f64::min).unwrap_or(0.0)
        };
        let scale = TimeScale::new(self.limit, PerRole::from_fn(quickest));
        Ok(Comparison {
            ours: self.fresh_penalty(ours, scale)?,
            published: self.fresh_penalty(&published, scale)?,
            published_sample_solved: self.solved(&published, self.case.planners[1], SAMPLE)?,
        })
    }

    fn build(&self, method: &str, more: &[&str]) -> Result<Built> {
        let Case { name, domain, track, planners: [baseline, planner, _], .. } = self.case;
        eprintln!("{name}: building with --method {method}");
        let mut build = self.running("build", self.limit);
        build.args([domain, "--track", track, "--baseline", baseline, "--planner", planner]);
        build.args(["--method", method, "--seed", &self.flags.seed.to_string()]).args(more);
        self.write_set(&mut build, method)
    }

    /// Runs a command that writes a set to `--out`.
    fn write_set(&self, command: &mut Command, subfolder: &str) -> Result<Built> {
        let out = self.folder.join(subfolder);
        finish(command.args(["--force", "--out"]).arg(&out))?;
        let folder = out.join(self.case.domain);
        Ok(Built { set: Set::parse(&Source::read(folder.join(FILE_NAME))?)?, folder })
    }

    /// How many of `count` evenly spaced tasks the planner solves.
    fn solved(&self, built: &Built, planner: &str, count: usize) -> Result<usize> {
        eprintln!("{}: running {planner} on {count} tasks", self.case.name);
        let tasks = &built.set.tasks;
        let sample = (0..count).map(|index| &tasks[index * (tasks.len() - 1) / (count - 1)]);
        let runs = sample.map(|task| self.run(built, task, planner, self.limit));
        runs.process_results(|runs| runs.filter(Run::is_solved).count())
    }

    fn fresh_penalty(&self, built: &Built, scale: TimeScale) -> Result<Penalty> {
        eprintln!("{}: drawing new seeds for {}", self.case.name, built.set.request.method);
        let of_draw = |draw: u64| {
            let mut generate = Command::new(self.bdl);
            generate.args(["generate", "--seed", &(self.flags.seed + draw).to_string(), "--from"]);
            let fresh = self.write_set(generate.arg(built.folder.join(FILE_NAME)), "fresh")?;
            let pairs = (0..fresh.set.sequences.len()).cartesian_product(Role::ALL);
            let penalties = pairs.map(|(at, role)| self.penalty(&fresh, at, role, scale));
            Ok(penalties.sum::<Result<f64>>()? / fresh.set.sequences.len() as f64)
        };
        let draws = (1..=self.flags.draws).map(of_draw).collect::<Result<Vec<f64>>>()?;
        let average = mean(draws.iter().copied());
        let variance = mean(draws.iter().map(|draw| (draw - average).powi(2)));
        Ok(Penalty { mean: average, standard_error: (variance / (draws.len() - 1) as f64).sqrt() })
    }

    /// Runs a role along a sequence, up to its first time-out.
    fn penalty(&self, built: &Built, sequence: usize, role: Role, scale: TimeScale) -> Result<f64> {
        let [baseline, state_of_the_art, _] = self.case.planners;
        let planner = PerRole { baseline, state_of_the_art }[role];
        let tasks = built.set.tasks.iter().filter(|task| task.sequence == sequence);
        let runs = tasks.map(|task| self.run(built, task, planner, scale.cut_off()));
        let times = runs.process_results(|runs| {
            runs.map(|run| run.time).take_while(Option::is_some).collect_vec()
        })?;
        Ok(penalty(&times, scale.floor(role)))
    }

    fn run(&self, built: &Built, task: &TaskEntry, planner: &str, limit: f64) -> Result<Run> {
        let out = tempfile::tempdir()?;
        let mut run = self.running("run", limit);
        run.arg(built.folder.join(&task.file)).args(["--planner", planner, "--out"]);
        finish(run.arg(out.path()))?;
        let results = results::read(&[out.path().to_owned()], &Default::default(), &|_| {})?;
        results.runs().first().copied().context("an experiment has no run")
    }

    /// A subcommand that runs planners.
    fn running(&self, subcommand: &str, limit: f64) -> Command {
        let mut command = Command::new(self.bdl);
        command.args([subcommand, "--time-limit", &format!("{limit}s")]);
        command.args(["--memory-limit", self.case.memory, "--jobs", &self.flags.jobs.to_string()]);
        command.arg("--config").arg(self.flags.config());
        command.arg("--store").arg(self.flags.out.join("store"));
        command
    }
}

fn finish(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
