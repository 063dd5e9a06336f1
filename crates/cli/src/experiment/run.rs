//! `bdl run` and `bdl sweep`.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use bdl::{
    domain::Registry,
    experiment::{self, Budget, Experiment, NamedTask, Settings, named_tasks},
};
use clap::ValueHint;

use super::{RunFlags, command_line, parse_limit, summary, units::parse_pair};
use crate::{
    Answer, Result,
    suites::SuiteFlags,
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
pub(crate) struct Run {
    #[command(flatten)]
    suites: SuiteFlags,
    /// Spend at most this much planner time, on the runs that say most about coverage. Reports estimate the rest.
    #[arg(long, value_name = "TIME", value_parser = parse_limit, conflicts_with = "repetitions")]
    budget: Option<Duration>,
    /// Earlier results on the same tasks, which tell the budget how hard each is. Repeat it for more.
    #[arg(long, value_name = "RESULTS", requires = "budget")]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

#[derive(clap::Args)]
pub(crate) struct Sweep {
    /// A built-in domain or a .bdl file.
    #[arg(value_hint = ValueHint::FilePath)]
    domain: String,
    /// Values for the other parameters [default: the smallest that suit all tasks].
    #[arg(value_name = "NAME=VALUE", value_parser = parse_pair)]
    held: Vec<(String, String)>,
    /// The parameter to vary, with values such as 2,4,8 or 2..10 or 0.1..0.9:0.2.
    #[arg(long, value_name = "NAME=VALUES", value_parser = parse_pair)]
    vary: (String, String),
    /// Tasks for each value.
    #[arg(long, value_name = "N", default_value = "5")]
    seeds: NonZeroU32,
    /// The generator's first seed.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    experiment: ExperimentFlags,
}

#[derive(clap::Args)]
struct ExperimentFlags {
    /// A name that `bdl planners` lists, or 'NAME=COMMAND {domain} {problem} {plan}'. Repeat it for more.
    #[arg(long = "planner", value_name = "PLANNER", required = true)]
    planners: Vec<String>,
    /// The folder for `properties`, plans and logs.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Runs of each planner on each task. A command's {seed} counts them from 1.
    #[arg(long, value_name = "N", default_value = "1")]
    repetitions: NonZeroU32,
    /// Print the summary as JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: RunFlags,
}

impl Run {
    pub(crate) fn run(self) -> Result<Answer> {
        let budget = self.budget.map(|time| Budget { time, runs: self.runs });
        self.experiment.run(budget.as_ref(), |_| named_tasks(&self.suites.tasks()?))
    }
}

impl Sweep {
    pub(crate) fn run(self, domains: &Registry) -> Result<Answer> {
        let Self { domain, held, vary: (parameter, values), seeds, seed, experiment } = self;
        let sweep = experiment::Sweep {
            parameter,
            values,
            held,
            seeds: seeds.get().into(),
            first_seed: seed,
        };
        let domain = domains.find(&domain)?;
        experiment.run(None, |settings| {
            sweep.tasks(&domain.supervised(&settings.worker, &settings.stop), settings)
        })
    }
}

impl ExperimentFlags {
    fn run(
        self,
        budget: Option<&Budget>,
        tasks: impl FnOnce(&Settings) -> Result<Vec<NamedTask>>,
    ) -> Result<Answer> {
        let settings = self.running.settings()?;
        let experiment = Experiment {
            title: command_line(),
            planners: settings.planners(&self.planners)?,
            tasks: tasks(&settings)?,
            repetitions: self.repetitions.get(),
            out: self.out,
        };
        if settings.dry_run {
            let cost =
                budget.into_iter().fold(experiment.cost(&settings)?, experiment::Cost::within);
            if self.json {
                terminal::print_json(&cost)?;
            } else {
                terminal::print(summary::cost(&cost, &experiment, &settings) + "\n")?;
            }
            return Ok(Answer::Done);
        }

        let prepared = match budget {
            Some(budget) => experiment.prepare_within(budget, &settings)?,
            None => experiment.prepare(&settings)?,
        };
        terminal::message(summary::cost(prepared.cost(), &experiment, &settings));
        let summary = prepared.run(&Terminal::with_bar("running"))?;
        if self.json {
            terminal::print_json(&summary)?;
        } else {
            terminal::print(summary::table(&summary))?;
        }
        summary::remarks(&summary, &experiment, &settings).iter().for_each(terminal::message);
        Ok(if summary.missing > 0 && !summary.detached && budget.is_none() {
            Answer::No
        } else {
            Answer::Done
        })
    }
}
