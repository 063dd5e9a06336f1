//! Running planners and tools one at a time, with the product's own runner and store.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use bdl::{
    exec::{Job, Journal, Next, Reuse, Run, Runner, Stop, TaskContent},
    experiment::Settings,
    formats::suite::SuiteTask,
    runs::Outcome,
};
use bdl_checkout::binary;
use bdl_process::{Command, Report, Supervisor};

/// On quicker tasks the start of Python would decide the comparison.
pub(super) const SLOW_SECONDS: f64 = 1.0;

#[derive(clap::Args)]
pub(super) struct Place {
    /// A checkout of aibasel/downward-benchmarks.
    pub(super) corpus: PathBuf,
    /// Where runs are kept, so that each is paid for once.
    #[arg(long, value_name = "DIR", default_value = "target/bench-store")]
    store: PathBuf,
}

pub(super) struct Laboratory {
    settings: Settings,
    runner: Runner,
    supervisor: Supervisor,
    /// The runner needs it to stay open.
    _journal: Journal,
}

impl Laboratory {
    pub(super) fn open(place: &Place, title: &str) -> Result<Self> {
        let (store, stop) = (place.store.clone(), Stop::on_signals()?);
        // Only CPU time is compared, so a busy machine should not end a run.
        let wall_limit = Some(Duration::from_secs(3600));
        // A peer that is a script could have changed unseen. Whoever changes one takes a new store.
        let (jobs, reuse) = (Some(1), vec![Reuse::ALL.to_owned()]);
        let settings =
            Settings { store, stop, wall_limit, jobs, reuse, ..Settings::new(binary::bdl()?) };
        let journal = settings.journal(&title, title, &[])?;
        let (runner, supervisor) =
            (settings.runner(&journal)?, Supervisor::start(&settings.worker)?);
        Ok(Self { settings, runner, supervisor, _journal: journal })
    }

    pub(super) fn bdl(&self) -> PathBuf {
        self.settings.worker.clone()
    }

    /// One run for each task, in their order.
    pub(super) fn run(
        &mut self,
        planner: &str,
        tasks: &[SuiteTask],
        limit: Duration,
    ) -> Result<Vec<Run>> {
        let (planner, limits) = (self.settings.planner(planner)?, self.settings.limits_at(limit));
        let run = |files: &SuiteTask| {
            let task = TaskContent::from_files(&files.domain_file, &files.problem_file)?;
            self.runner.submit(Job { planner: planner.clone(), task, limits, repetition: 0 })?;
            let Next::Finished(finished) = self.runner.wait()? else { bail!("a run was lost") };
            if !finished.cached {
                let Run { outcome, cpu_seconds, .. } = finished.run;
                eprintln!("{} on {}: {outcome}, {cpu_seconds:.2} s", planner.name, name(files));
            }
            Ok(finished.run)
        };
        tasks.iter().map(run).collect()
    }

    /// A run's plan, if it has one, and its log.
    pub(super) fn output(&self, run: &Run) -> Result<(Option<String>, String)> {
        let output = self.runner.cache().store().output(run.id)?;
        Ok((output.plan, String::from_utf8_lossy(&output.log).into_owned()))
    }

    /// Runs a program that is not a planner. Its time is not cached.
    pub(super) fn tool(&mut self, program: &Path, arguments: &[&OsStr]) -> Result<Report> {
        let limits = self.settings.limits_at(Duration::from_secs(60));
        let command = Command::new(program, self.supervisor.fresh_folder()?, limits);
        let arguments = arguments.iter().map(Into::into).collect();
        let report = self.supervisor.run(&Command { arguments, ..command }, &self.settings.stop)?;
        if let bdl_process::Ending::NotStarted(_) | bdl_process::Ending::Stopped = report.ending {
            bail!("{} {}", program.display(), report.ending);
        }
        Ok(report)
    }
}

pub(super) fn name(task: &SuiteTask) -> String {
    format!("{}:{}", task.domain, task.problem)
}

/// The geometric mean and the range of some ratios.
pub(super) fn summary(ratios: &[f64]) -> String {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let [low, high] = [f64::min, f64::max].map(|pick| ratios.iter().copied().fold(mean, pick));
    format!("{mean:.3} ({low:.3} to {high:.3}, {} tasks)", ratios.len())
}

/// Whether our run failed for another reason than a limit, or contradicts theirs.
pub(super) fn is_faulty(ours: &Run, theirs: &Run, is_optimal: bool) -> bool {
    match (ours.outcome, theirs.outcome) {
        (Outcome::Solved, Outcome::Solved) => is_optimal && ours.cost() != theirs.cost(),
        (Outcome::Solved, Outcome::Unsolvable) | (Outcome::Unsolvable, Outcome::Solved) => true,
        (Outcome::Solved | Outcome::Unsolvable, _) => false,
        (other, _) => !other.hit_a_limit(),
    }
}

pub(super) fn describe(run: &Run) -> String {
    let cost = run.cost().map(|cost| format!(", cost {cost}")).unwrap_or_default();
    format!("{} ({:.2} s, {} MiB{cost})", run.outcome, run.cpu_seconds, run.peak_memory >> 20)
}
