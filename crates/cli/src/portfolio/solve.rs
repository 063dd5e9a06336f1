//! `bdl portfolio solve`, and the form of it that workers are asked for.

use std::{num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use bdl::{
    Error,
    exec::Stop,
    experiment::Settings,
    portfolio::{self, Mode, Sharing, Solution, Solver, Target},
    spec::Track,
};
use serde_json::json;

use crate::{
    Answer, Result,
    experiment::{
        parse_limit,
        units::{DEFAULT_MEMORY, parse_memory},
        worker,
    },
    force::ForceFlag,
    terminal,
};

#[derive(clap::Args)]
pub(crate) struct Solve {
    /// A portfolio file.
    file: PathBuf,
    /// The PDDL domain.
    domain: PathBuf,
    /// The PDDL problem.
    problem: PathBuf,
    /// Write the plan to this file instead of printing it. Each better plan replaces it at once.
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// sequence, round-robin or parallel [default: as the schedule was learned].
    #[arg(long)]
    mode: Option<Mode>,
    /// Run in parallel on so many cores [default in that mode: all].
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroUsize>,
    /// With `quality` it goes on after the first plan [default: the portfolio's].
    #[arg(long)]
    target: Option<Target>,
    /// With `optimal`, refuse members that are known not to be optimal.
    #[arg(long)]
    track: Option<Track>,
    /// CPU time for all members together [default: the portfolio's, for each core].
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    time_limit: Option<Duration>,
    /// Resident memory for all members together, also the suspended ones.
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, default_value = DEFAULT_MEMORY)]
    memory_limit: u64,
    /// What a member is, if not what it was in training (repeatable).
    #[arg(long = "planner", value_name = "NAME=DEFINITION")]
    planners: Vec<String>,
    /// Read this file in place of ./bdl.toml.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the result, the plan and each member's part as JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: ForceFlag,
}

#[derive(clap::Args)]
pub(crate) struct Work {
    assignment: PathBuf,
    domain: PathBuf,
    problem: PathBuf,
    plan: PathBuf,
}

impl Solve {
    pub(super) fn run(self) -> Result<Answer> {
        let Self { mode, cores, target, track, time_limit, planners, plan, .. } = self;
        let settings = Settings {
            memory_limit: self.memory_limit,
            config: self.config,
            force: self.force.force,
            stop: Stop::on_signals()?,
            notify: Arc::new(terminal::Terminal::default()),
            ..Settings::new(worker()?)
        };
        let sharing = Sharing { mode, cores };
        let solver = Solver { sharing, target, track, time_limit, planners, plan_file: plan };
        let solution = match solver.solve(&self.file, [&self.domain, &self.problem], &settings) {
            // There is nothing to resume.
            Err(Error::Interrupted) => return Ok(Answer::Code(INTERRUPTED)),
            solution => solution?,
        };
        terminal::message(format_args!("result: {}", solution.outcome));
        match &solution.best {
            _ if self.json => terminal::print_json(&to_json(&solution))?,
            Some(best) if solver.plan_file.is_none() => terminal::print(&best.text)?,
            _ => {}
        }
        Ok(if solution.best.is_some() { Answer::Done } else { Answer::No })
    }
}

/// As a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

fn to_json(Solution { outcome, best, members }: &Solution) -> serde_json::Value {
    let best = best.as_ref();
    json!({
        "result": outcome,
        "planner": best.map(|best| &best.planner),
        "optimal": best.map(|best| best.is_optimal),
        "cost": best.map(|best| terminal::json_number(best.plan.cost)),
        "length": best.map(|best| best.plan.length),
        "plan": best.map(|best| best.steps.iter().map(ToString::to_string).collect::<Vec<_>>()),
        "members": members,
    })
}

impl Work {
    pub(super) fn run(self) -> Result<Answer> {
        let (task, stop) = ([&*self.domain, &self.problem], Stop::on_signals()?);
        match portfolio::work(&self.assignment, task, &self.plan, &worker()?, &stop) {
            Err(Error::Interrupted) => Ok(Answer::Code(INTERRUPTED)),
            code => code.map(Answer::Code),
        }
    }
}
