//! `bdl portfolio train`.

use std::{path::PathBuf, time::Duration};

use bdl::{
    Error,
    experiment::{Settings, suite_tasks},
    files::Kind,
    portfolio::{self, Cedalion, Configurator, DEFAULT, Sources, Trained},
};

use super::flags::{GoalFlags, StudyFlags};
use crate::{
    Result,
    experiment::{WorkerFlags, command_line, parse_limit, units},
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
#[command(mut_arg("results", |it| it.help("Results of any kind; for cedalion, the training tasks")))]
#[command(mut_arg("only_planners", |it| it.help("Keep only these planners; for cedalion, those to configure (repeatable)")))]
#[command(mut_arg("time_limit", |it| it.help("The schedule's length [default: the results' limit; for cedalion, 30m]")))]
pub(crate) struct Train {
    /// The file to write.
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// NAME or NAME:SETTING=VALUE,... (--help lists them).
    #[arg(long, short, default_value = DEFAULT)]
    method: String,
    /// Print JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    study: StudyFlags,
    #[command(flatten)]
    workers: WorkerFlags,
    /// Planner time for all of cedalion's runs [default: 5 time limits for each task].
    #[arg(long, value_name = "TIME", value_parser = parse_limit)]
    budget: Option<Duration>,
}

impl Train {
    pub(super) fn run(self) -> Result<()> {
        let Self { out, method, json, goal, study, workers, budget } = self;
        let (sources, goal) = (study.sources(), goal.goal());
        let writer = workers.force.writer().reading(sources.paths());
        writer.check(&out, Kind::Portfolio)?;
        let trained = if method.eq_ignore_ascii_case(Cedalion::NAME) {
            let limit = sources.options.files.time_limit.map(Duration::from_secs_f64);
            let settings = workers.settings(limit.unwrap_or(Settings::DEFAULT_TIME_LIMIT))?;
            let (title, track) = (command_line(), sources.track);
            let (suites, planners) = suites_and_planners(sources)?;
            let tasks = suite_tasks(&suites, &settings)?;
            configure(&Configurator { title, planners, tasks, goal, track, budget }, &settings)?
        } else if budget.is_some() || workers.slurm || workers.dry_run {
            return Err(Error::input("--budget, --slurm and --dry-run are for --method cedalion"));
        } else {
            Some(portfolio::train(
                &sources.read(goal.target, &Terminal::default())?,
                &method,
                &goal,
            )?)
        };
        let Some(trained) = trained else { return Ok(()) };
        portfolio::save(&out, &trained.portfolio, &writer)?;
        if json {
            terminal::print_json(&trained)
        } else {
            terminal::print(trained.document().to_text())
        }
    }
}

/// Flags that choose among results would be ignored, and test tasks trained on.
fn suites_and_planners(sources: Sources) -> Result<(Vec<String>, Vec<String>)> {
    let selection = &sources.options.selection;
    if sources.paths().len() > sources.results.len()
        || selection.domains.len() + selection.excluded.len() > 0
    {
        return Err(Error::input(
            "cedalion reads no results to choose from\nhelp: name just the training tasks, as for `bdl run`",
        ));
    }
    let suites = sources.results.iter().map(|path| path.to_string_lossy().into_owned());
    Ok((suites.collect(), sources.options.selection.planners))
}

fn configure(configurator: &Configurator, settings: &Settings) -> Result<Option<Trained>> {
    let budget = configurator.budget(settings);
    terminal::message(format_args!(
        "configuring on {} tasks under {} and {}\nthis costs at most {} of planner time",
        configurator.tasks.len(),
        units::duration(settings.time_limit),
        units::memory(settings.memory_limit),
        units::duration(budget),
    ));
    configurator.run(settings, &Terminal::with_bar("configuring"))
}
