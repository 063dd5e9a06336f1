//! `bdl hunt`: exit code 1 if it has found something, and 0 if not.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bdl::{
    Error,
    domain::Registry,
    exec::Planner,
    hunt::{Hunt, Scope, Summary},
    observe::units,
    planning::find_tasks,
    report::words::count,
};
use clap::ValueHint;
use itertools::Itertools;

use crate::{
    Answer, Result,
    experiment::{WorkerFlags, command_line, parse_limit},
    terminal::{self, Terminal},
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The planner under test: a name that `bdl planners` lists, or 'NAME=COMMAND {domain} {problem} {plan}'.
    #[arg(long)]
    planner: String,
    /// Hold its plans to be cheapest ones, though it is not declared optimal.
    #[arg(long)]
    optimal: bool,
    /// Search only this built-in domain or .bdl file. Repeat it for more [default: all built-in ones].
    #[arg(long = "domain", value_name = "DOMAIN", value_hint = ValueHint::FilePath)]
    domains: Vec<String>,
    /// Shrink this task, and search no others: a problem file, or DOMAIN.pddl PROBLEM.pddl.
    #[arg(long, value_name = "TASK", num_args = 1..=2, conflicts_with = "domains", value_hint = ValueHint::FilePath)]
    from: Vec<String>,
    /// Also look for tasks on which it takes many times as long as this planner.
    #[arg(long, value_name = "PLANNER")]
    slower_than: Option<String>,
    /// How many times as long.
    #[arg(long, value_name = "N", default_value_t = 10, requires = "slower_than", value_parser = clap::value_parser!(u32).range(2..))]
    factor: u32,
    /// Planner time in all. A fifth is kept for shrinking.
    #[arg(long, value_name = "TIME", value_parser = parse_limit, default_value = "10m")]
    budget: Duration,
    /// The most CPU time for one run.
    #[arg(long, value_name = "TIME", value_parser = parse_limit, default_value = "10s")]
    time_limit: Duration,
    /// Fixes the tasks.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Leave each finding as it is found.
    #[arg(long)]
    no_shrink: bool,
    /// The folder for the findings.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the findings as JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    workers: WorkerFlags,
}

impl Flags {
    pub(crate) fn run(self, registry: &Registry) -> Result<Answer> {
        let settings = self.workers.settings(self.time_limit)?;
        if settings.slurm {
            return Err(Error::input(
                "a hunt makes short runs one after another, so a queue would only slow it\nhelp: start it in a job with `srun`",
            ));
        }
        let find =
            |name: &str| Ok(registry.find(name)?.supervised(&settings.worker, &settings.stop));
        let scope = match (&self.from[..], &self.domains[..]) {
            ([], []) => Scope::Everywhere(
                registry.specs().map(|spec| find(spec.name())).collect::<Result<_>>()?,
            ),
            ([], names) => {
                Scope::Domains(names.iter().unique().map(|name| find(name)).collect::<Result<_>>()?)
            }
            (files, _) => Scope::Task(
                find_tasks(files, None, &Terminal::default())?.into_iter().exactly_one().map_err(
                    |all| Error::input(format_args!("--from takes one task, not {}", all.count())),
                )?,
            ),
        };
        let mut planner = settings.planner(&self.planner)?;
        if self.optimal {
            Arc::<Planner>::make_mut(&mut planner).optimal = Some(true);
        } else if planner.optimal.is_none() {
            terminal::message(format_args!(
                "note: {} is not declared optimal, so the cost of its plans is not checked; --optimal does that",
                planner.name
            ));
        }
        let rival = self.slower_than.as_deref().map(|name| settings.planner(name)).transpose()?;
        if settings.dry_run {
            terminal::print(format_args!(
                "at most {} of planner time\n",
                units::duration(self.budget)
            ))?;
            return Ok(Answer::Done);
        }
        let hunt = Hunt {
            planner,
            scope,
            slower_than: rival.map(|rival| (rival, self.factor.into())),
            budget: self.budget,
            seed: self.seed,
            shrinks: !self.no_shrink,
            out: self.out.clone(),
            title: command_line(),
            command: self.command(&settings),
        };
        let summary = hunt.run(&settings, &Terminal::with_bar("hunting"))?;
        if self.json {
            terminal::print_json(&summary)?
        } else {
            terminal::print(self.summary(&summary))?
        }
        Ok(if summary.findings.is_empty() { Answer::Done } else { Answer::No })
    }

    fn command(&self, settings: &bdl::experiment::Settings) -> String {
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let mut words = vec![format!("bdl hunt --planner {}", quoted(&self.planner))];
        words.extend(self.optimal.then(|| "--optimal".into()));
        words.extend(
            self.slower_than
                .iter()
                .map(|rival| format!("--slower-than {} --factor {}", quoted(rival), self.factor)),
        );
        words.extend(
            settings
                .config
                .iter()
                .map(|file| format!("--config {}", quoted(&file.to_string_lossy()))),
        );
        words.push(format!(
            "--time-limit {} --memory-limit {}",
            units::duration(self.time_limit),
            units::memory(settings.memory_limit)
        ));
        words.join(" ")
    }

    fn summary(&self, summary: &Summary) -> String {
        let mut lines = Vec::new();
        lines.extend(summary.races.iter().map(|races| {
            let table = bdl::report::Document { items: races.items[..1].into(), ..races.clone() };
            format!(
                "{}\nThe picture is in {}.\n",
                table.to_text().trim_end(),
                self.out.join("races.html").display()
            )
        }));
        for finding in &summary.findings {
            let [before, after] = finding.objects;
            let unfinished = if finding.is_minimal || self.no_shrink {
                ""
            } else {
                "; a larger --budget shrinks it further"
            };
            lines.push(format!(
                "{}: {} {}\n  {}\n  {}, down from {before}; seen in {}{unfinished}",
                self.out.join(&finding.folder).display(),
                summary.planner,
                finding.fault,
                finding.account,
                count(after, "object"),
                count(finding.found_in.len(), "domain"),
            ));
        }
        if !summary.skipped.is_empty() {
            lines.push(format!("Not supported: {}", summary.skipped.iter().sorted().join(", ")));
        }
        lines.push(format!(
            "{} on {}, in {} of planner time\n",
            count(summary.findings.len(), "finding"),
            count(summary.tasks, "task"),
            units::seconds(summary.planner_seconds)
        ));
        // A planner's words must not steer the terminal.
        lines.join("\n").replace(|it: char| it.is_control() && it != '\n', " ")
    }
}
