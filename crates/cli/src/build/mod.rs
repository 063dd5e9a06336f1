//! `bdl build`.

mod summary;

use std::{path::PathBuf, time::Duration};

use bdl::{
    build::{Build, Options},
    domain::{Domain, Registry},
    optimize::Method,
    spec::Track,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use serde_json::json;

use crate::{
    Answer, Error, Result,
    experiment::{RunFlags, command_line, parse_duration},
    terminal,
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Build a benchmark set that runs from trivial to out of reach.
    Build(Flags),
}

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Built-in names or .bdl files.
    #[arg(value_name = "DOMAIN", required = true)]
    domains: Vec<String>,
    /// Each set goes into DIR/<domain>.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// `optimal`, or `agile` (also called `satisficing`).
    #[arg(long, default_value_t)]
    track: Track,
    /// How many tasks a set has.
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_TASKS)]
    tasks: usize,
    /// The planner for which a set starts trivial [default: blind, or gbfs-ff if agile].
    #[arg(long, value_name = "PLANNER")]
    baseline: Option<String>,
    /// A set ends out of reach for the fastest of these [default: scp, symbolic, decoupled and the
    /// baseline; if agile, lama, bfws-pruned, lama-pruned and the baseline].
    #[arg(long = "planner", value_name = "PLANNER")]
    planners: Vec<String>,
    /// Planner time for all probes of one domain [default: 10 time limits].
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    budget: Option<Duration>,
    /// Fixes the seeds of the tasks and the designer's choices.
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Run the planners on the finished tasks, and compare with the forecast.
    #[arg(long)]
    verify: bool,
    /// Also write each task's witness plan, as p01.plan and so on.
    #[arg(long)]
    witnesses: bool,
    /// Learn from these results, earlier sets or Autoscale databases first.
    #[arg(long, value_name = "RESULTS", num_args = 1..)]
    runs: Vec<PathBuf>,
    /// Search on a model of the tasks, or as Autoscale does.
    #[arg(long, default_value = "model", value_parser = method_parser())]
    method: Method,
    /// Print a list of what each set.json holds.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunFlags,
}

impl Command {
    pub(crate) fn run(self, registry: &Registry) -> Result<Answer> {
        let Self::Build(flags) = self;
        let settings = flags.run.settings()?;
        let find =
            |name: &String| Ok(registry.find(name)?.supervised(&settings.worker, &settings.stop));
        let domains: Vec<Domain> = flags.domains.iter().map(find).collect::<Result<_>>()?;
        if let Some(name) = domains.iter().map(Domain::name).duplicates().next() {
            return Err(Error::input(format_args!(
                "two domains are named `{name}`, and need the same folder"
            )));
        }
        let is_dry_run = settings.dry_run;
        let build = Build::new(flags.options(), settings)?;
        let (mut cost, mut hanging) = (0.0, 0.0);
        for (_, alike) in domains
            .iter()
            .into_group_map_by(|it| it.is_numeric())
            .into_iter()
            .sorted_by_key(|it| it.0)
        {
            let own: f64 = alike.iter().map(|domain| build.most_cost(domain)).sum::<Result<_>>()?;
            let hangs: f64 = alike.iter().map(|domain| build.most_hanging(domain)).sum();
            terminal::message(summary::intention(build.request_for(alike[0])?, &alike, own, hangs));
            (cost, hanging) = (cost + own, hanging + hangs);
        }
        if is_dry_run {
            return flags
                .print_json(
                    &json!({ "most_planner_seconds": cost, "most_hanging_seconds": hanging }),
                )
                .map(|()| Answer::Done);
        }

        // One domain that fails must not cost a night's work on the others.
        let (mut sets, mut code) = (Vec::new(), 0);
        for domain in &domains {
            let set = build.run(domain, &terminal::Terminal::with_bar(domain.name()));
            match set {
                Ok(set) if flags.json => sets.push(set),
                Ok(set) => terminal::print(summary::of(&set, &flags.out.join(&set.domain)))?,
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => code = code.max(crate::report(&error)),
            }
        }
        if code == 0 || !sets.is_empty() {
            flags.print_json(&sets)?;
        }
        Ok(Answer::Code(code))
    }
}

impl Flags {
    fn options(&self) -> Options {
        Options {
            out: self.out.clone(),
            track: self.track,
            tasks: self.tasks,
            baseline: self.baseline.clone(),
            planners: self.planners.clone(),
            budget: self.budget,
            seed: self.seed,
            verify: self.verify,
            witnesses: self.witnesses,
            runs: self.runs.clone(),
            method: self.method,
            title: Some(command_line()),
        }
    }

    fn print_json(&self, result: &impl serde::Serialize) -> Result<()> {
        if self.json { terminal::print_json(result) } else { Ok(()) }
    }
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["model", "published"])
        .map(|name| if name == "model" { Method::Model } else { Method::Published })
}
