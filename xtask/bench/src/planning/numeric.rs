//! The numeric planners beside ENHSP, and the validator beside VAL, on the tasks of IPC 2023.
//!
//! A planner goes through a domain's tasks by their numbers, and leaves it after some failures in a
//! row. The tasks that it leaves count as failed, so all counts are lower bounds.

use std::{slice, time::Duration};

use anyhow::{Result, ensure};
use bdl::{exec::Run, formats::suite::SuiteTask, planning::find_tasks, runs::Outcome};
use itertools::Itertools;

use super::{
    laboratory::{Laboratory, Place, describe, is_faulty, name, summary},
    validator::Trial,
};

/// Ours, and then the peers.
const PLANNERS: [&str; 3] = ["numeric", "enhsp:sat-hmrphj", "enhsp:sat-hadd"];
/// On quicker tasks the start of Java would decide the comparison.
const SLOW_SECONDS: f64 = 2.0;
/// ENHSP is asked for an optimal cost only where ours comes this quickly.
const QUICK: Duration = Duration::from_millis(200);
/// So many tasks of each domain are given to the validators and to the optimal planners.
const CHECKED: usize = 3;

#[derive(clap::Args)]
#[command(mut_arg("corpus", |it| it.help("A checkout of ipc2023-numeric/ipc2023-dataset")))]
pub(crate) struct Flags {
    #[command(flatten)]
    place: Place,
    /// CPU time for each run.
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    /// A planner leaves a domain after this many failures in a row.
    #[arg(long, default_value_t = 2)]
    failures: usize,
    /// Only make ENHSP's satisficing runs, which outlast changes to bdl.
    #[arg(long)]
    peers_only: bool,
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let tasks = find_tasks(&[self.place.corpus.to_string_lossy()], None, &|_| {})?;
        let mut trial = Trial::new(Laboratory::open(&self.place, "numeric benchmark")?);
        let mut times: [Vec<Option<f64>>; 3] = Default::default();
        println!(
            "| Domain | {} |\n|---|--:|--:|--:|",
            PLANNERS.map(|it| format!("`{it}`")).join(" | ")
        );
        for tasks in tasks.chunk_by(|a, b| a.domain == b.domain) {
            let mut counts = Vec::new();
            for (at, planner) in PLANNERS.into_iter().enumerate().skip(self.peers_only.into()) {
                let runs = self.climb(&mut trial, planner, tasks)?;
                let time = |task| {
                    runs.get(task)
                        .filter(|run: &&Run| run.outcome == Outcome::Solved)
                        .map(|run| run.cpu_seconds)
                };
                times[at].extend((0..tasks.len()).map(time));
                let solved =
                    tasks.iter().zip(&runs).filter(|(_, run)| run.outcome == Outcome::Solved);
                counts.push(solved.clone().count());
                for (task, run) in solved.take(CHECKED).filter(|_| at == 1 && !self.peers_only) {
                    let plan = trial.laboratory.output(run)?.0.unwrap_or_default();
                    trial.check_with_damage(task, &plan)?;
                }
            }
            for task in tasks.iter().take(CHECKED).filter(|_| !self.peers_only) {
                self.check_optimal_cost(&mut trial, task)?;
            }
            println!("| {} | {} |", tasks[0].domain, counts.iter().format(" | "));
        }
        println!(
            "| All | {} |\n",
            times.iter().map(|it| it.iter().flatten().count()).format(" | ")
        );
        for (peer, theirs) in PLANNERS.iter().zip(&times).skip(1) {
            let slow = times[0].iter().zip(theirs).filter_map(|(ours, theirs)| {
                Some(
                    ours.unwrap_or(2.0 * self.seconds as f64)
                        / theirs.filter(|&it| it >= SLOW_SECONDS)?,
                )
            });
            println!(
                "CPU time ratio, where {peer} needs {SLOW_SECONDS} s: {}",
                summary(&slow.collect_vec())
            );
        }
        println!("{} plans compared with VAL, {} of them valid", trial.plans, trial.valid);
        println!("{} optimal costs compared with ENHSP", trial.costs);
        ensure!(trial.faults == 0, "{} disagreements", trial.faults);
        Ok(())
    }

    fn climb(&self, trial: &mut Trial, planner: &str, tasks: &[SuiteTask]) -> Result<Vec<Run>> {
        let (mut runs, mut failures) = (Vec::new(), 0);
        for task in tasks {
            let run = trial
                .laboratory
                .run(planner, slice::from_ref(task), Duration::from_secs(self.seconds))?
                .remove(0);
            if let Outcome::InvalidPlan | Outcome::UncheckedPlan | Outcome::Unsupported =
                run.outcome
            {
                trial.fault(
                    task,
                    format!("{planner}: {}", run.cause.as_deref().unwrap_or_default()),
                );
            }
            failures = if run.outcome == Outcome::Solved { 0 } else { failures + 1 };
            runs.push(run);
            if failures >= self.failures {
                break;
            }
        }
        Ok(runs)
    }

    fn check_optimal_cost(&self, trial: &mut Trial, task: &SuiteTask) -> Result<()> {
        let mut run = |planner, limit| {
            anyhow::Ok(trial.laboratory.run(planner, slice::from_ref(task), limit)?.remove(0))
        };
        let ours = run("hmax", QUICK)?;
        if ours.outcome != Outcome::Solved {
            return Ok(());
        }
        let theirs = run("enhsp:opt-hrmax", Duration::from_secs(self.seconds))?;
        trial.costs += usize::from(theirs.outcome == Outcome::Solved);
        let both = format!("hmax {}, but opt-hrmax {}", describe(&ours), describe(&theirs));
        if ours.cost() < theirs.cost() {
            // ENHSP's plan is not optimal, unless VAL disagrees with us about ours.
            println!("{}: {both}", name(task));
            let plan = trial.laboratory.output(&ours)?.0.unwrap_or_default();
            trial.compare(task, "the cheaper plan", &plan)?;
        } else if is_faulty(&ours, &theirs, true) {
            trial.fault(task, both);
        }
        Ok(())
    }
}
