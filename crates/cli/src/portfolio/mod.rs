//! `bdl portfolio`.

mod flags;
mod solve;
mod train;

use std::{path::PathBuf, sync::Arc};

use bdl::{
    experiment::Settings,
    files::Kind,
    planners::Assignment,
    portfolio::{self, Explanation, Findings, Protocol},
};

use self::flags::{FoldFlags, GoalFlags, StudyFlags, TaskFlags, method_help};
use crate::{
    Answer, Result,
    analysis::OutputFlags,
    experiment::worker,
    force::ForceFlag,
    terminal::{self, Terminal},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn a portfolio from results or from runs of its own, and write it to a file.
    #[command(after_long_help = method_help())]
    Train(Box<train::Train>),
    /// Compare methods on tasks that they were not trained on.
    #[command(after_long_help = method_help())]
    Evaluate(Box<Evaluate>),
    /// Show what a portfolio has learned, or why it gives a task its schedule.
    Explain {
        #[command(flatten)]
        described: TaskFlags,
        /// Print JSON.
        #[arg(long)]
        json: bool,
    },
    /// Run a portfolio on one task.
    Solve(solve::Solve),
    /// Run a portfolio for another bdl process.
    #[command(name = Assignment::COMMAND, hide = true)]
    Work(solve::Work),
    /// Write a schedule as a portfolio file of Fast Downward.
    Export(Export),
}

#[derive(clap::Args)]
pub(crate) struct Evaluate {
    /// A method to add to the default and the yardsticks, or `all` (repeatable; --help lists them).
    #[arg(long, short)]
    method: Vec<String>,
    /// Add the grid of single-pick selectors, by label and model.
    #[arg(long)]
    grid: bool,
    /// Also find the fewest training tasks that give the optimal schedule.
    #[arg(long)]
    smallest_set: bool,
    #[command(flatten)]
    folds: FoldFlags,
    #[command(flatten)]
    goal: GoalFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    study: StudyFlags,
}

#[derive(clap::Args)]
pub(crate) struct Export {
    #[command(flatten)]
    described: TaskFlags,
    /// Write to this file, not to standard output.
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The search of a planner that is neither a preset nor in bdl.toml (repeatable).
    #[arg(long, value_name = "PLANNER=SEARCH")]
    search: Vec<String>,
    /// Read this file in place of ./bdl.toml.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        match self {
            Self::Train(train) => train.run()?,
            Self::Evaluate(evaluate) => evaluate.run()?,
            Self::Explain { described, json } => explain(&described, json)?,
            Self::Solve(solve) => return solve.run(),
            Self::Work(work) => return work.run(),
            Self::Export(export) => export.run()?,
        }
        Ok(Answer::Done)
    }
}

impl Evaluate {
    fn run(self) -> Result<()> {
        let Self { method: methods, grid, smallest_set, .. } = self;
        let (sources, goal) = (self.study.sources(), self.goal.goal());
        let output = self.output.output(&sources.paths(), &sources.options)?;
        let study = sources.read(goal.target, &Terminal::default())?;
        let protocol = Protocol { methods, goal, split: self.folds.split(), grid, smallest_set };
        let findings = portfolio::evaluate(&study, &protocol, &Terminal::with_bar("training"))?;
        let document =
            findings.document(&output.contents(Findings::MAIN_TABLE, Findings::MAIN_TABLE))?;
        terminal::print(output.deliver(&document, &findings)?)
    }
}

fn explain(flags: &TaskFlags, json: bool) -> Result<()> {
    let (portfolio, described) = flags.read()?;
    let explanation = portfolio::explain(&portfolio, described.as_ref());
    if let Explanation::Task(choice) = &explanation {
        choice
            .warnings
            .iter()
            .for_each(|warning| terminal::message(format_args!("warning: {warning}")));
    }
    if json {
        terminal::print_json(&explanation)
    } else {
        terminal::print(explanation.document().to_text())
    }
}

impl Export {
    fn run(self) -> Result<()> {
        let (portfolio, described) = self.described.read()?;
        let settings = Settings {
            config: self.config,
            notify: Arc::new(Terminal::default()),
            ..Settings::new(worker()?)
        };
        let text = portfolio::export(&portfolio, described.as_ref(), &self.search, &settings)?;
        match self.out {
            Some(out) => self.force.writer().write(&out, Kind::DownwardPortfolio, text),
            None => terminal::print(text),
        }
    }
}
