//! The flags that several of the portfolio commands take.

use std::{num::NonZero, path::PathBuf};

use bdl::{
    features::Group,
    portfolio::{self, DescribedTask, Goal, METHODS, Portfolio, Scope, Sources, Split, Target},
    spec::Track,
};
use clap::value_parser;

use crate::{Result, analysis::ReadFlags};

const TASKS: &str = "Tasks and features";

#[derive(clap::Args)]
#[command(mut_arg("benchmarks", |flag| flag.help("Compute features from the tasks in DIR/<domain>").help_heading(TASKS)))]
#[command(mut_arg("sizes", |flag| flag.hide(true)), mut_arg("size_attribute", |flag| flag.hide(true)))]
pub(super) struct StudyFlags {
    /// Experiment folders, Lab properties files, CSV tables or an ASlib scenario.
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Train only on the tasks in this file, one on each line (repeatable).
    #[arg(long, value_name = "LIST", help_heading = TASKS)]
    train: Vec<PathBuf>,
    /// Keep the tasks in this file for testing (repeatable).
    #[arg(long, value_name = "LIST", help_heading = TASKS)]
    test: Vec<PathBuf>,
    /// Take each task's domain from this CSV table, and leave out tasks that it lacks.
    #[arg(long, value_name = "FILE", help_heading = TASKS)]
    task_map: Option<PathBuf>,
    /// Its column of domains [default: family, or else domain].
    #[arg(long, value_name = "NAME", requires = "task_map", help_heading = TASKS)]
    domain_column: Option<String>,
    /// Take features from this CSV or ARFF table [default: a scenario's own].
    #[arg(long, value_name = "FILE", conflicts_with = "benchmarks", help_heading = TASKS)]
    features: Option<PathBuf>,
    /// Which features to compute: syntactic, counts, grounded, probing.
    #[arg(long, value_name = "GROUP", value_delimiter = ',', help_heading = TASKS)]
    #[arg(default_value = "syntactic,counts", requires = "benchmarks")]
    feature_groups: Vec<Group>,
    /// With `optimal`, leave out planners that are known not to be.
    #[arg(long)]
    track: Option<Track>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(clap::Args)]
pub(super) struct GoalFlags {
    /// What to be good at: coverage, time or quality.
    #[arg(long, default_value_t)]
    target: Target,
    /// What a schedule is made for: all, domain or task [default: the method's own].
    #[arg(long)]
    scope: Option<Scope>,
    /// The most planners in a schedule.
    #[arg(long, value_name = "N")]
    size: Option<NonZero<usize>>,
    /// For folds, forests and perceptrons.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub(super) struct FoldFlags {
    /// Test new tasks of known domains, in so many folds.
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// Test unseen domains, in so many folds.
    #[arg(long, value_name = "K", value_parser = value_parser!(u16).range(2..))]
    domain_folds: Option<u16>,
    /// Test unseen domains one by one. This is the default, unless there is a test list or the
    /// results are a scenario with folds of its own.
    #[arg(long)]
    leave_one_domain_out: bool,
}

#[derive(clap::Args)]
pub(crate) struct TaskFlags {
    /// A portfolio file.
    file: PathBuf,
    /// PROBLEM.pddl, DOMAIN.pddl PROBLEM.pddl, a name in the table of features, or a domain's name.
    #[arg(num_args = ..=2)]
    task: Vec<String>,
    /// Look the task up in this table of features, or in this ASlib scenario.
    #[arg(long, value_name = "FILE", requires = "task")]
    features: Option<PathBuf>,
}

impl StudyFlags {
    pub(super) fn sources(self) -> Sources {
        let Self {
            results,
            train,
            test,
            task_map,
            domain_column,
            features,
            mut feature_groups,
            track,
            read,
        } = self;
        feature_groups.sort();
        feature_groups.dedup();
        let options = read.options();
        Sources {
            results,
            options,
            features,
            groups: feature_groups,
            task_map,
            domain_column,
            train,
            test,
            track,
        }
    }
}

impl GoalFlags {
    pub(super) fn goal(&self) -> Goal {
        Goal {
            target: self.target,
            scope: self.scope,
            size: self.size.map(NonZero::get),
            seed: self.seed,
        }
    }
}

impl FoldFlags {
    pub(super) fn split(&self) -> Option<Split> {
        let tasks = self.folds.map(|folds| Split::Tasks(folds.into()));
        let domains = self.domain_folds.map(|folds| Split::Domains(folds.into()));
        tasks.or(domains).or(self.leave_one_domain_out.then_some(Split::EachDomain))
    }
}

impl TaskFlags {
    pub(super) fn read(&self) -> Result<(Portfolio, Option<DescribedTask>)> {
        let portfolio = portfolio::read(&self.file)?;
        let find = || DescribedTask::find(&portfolio, &self.task, self.features.as_deref());
        let described = (!self.task.is_empty()).then(find).transpose()?;
        Ok((portfolio, described))
    }
}

/// The methods and their settings, from their registrations.
pub(super) fn method_help() -> String {
    let mut help =
        "Methods:\n  default\n      neighbours if there are features, and otherwise greedy\n"
            .to_owned();
    for method in METHODS {
        help +=
            &format!("  {} (scope: {})\n      {}\n", method.name, method.scope(), method.summary);
        for setting in method.settings {
            help += &format!(
                "      {}={}: {} ({})\n",
                setting.name,
                setting.default,
                setting.help,
                setting.values()
            );
        }
    }
    help + "  cedalion (scope: all; only for train)\n      \
            Configures each --planner on the tasks, which stand in the place of results\n"
}
