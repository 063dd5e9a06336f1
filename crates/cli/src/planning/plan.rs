//! `bdl plan`, which is also how every other command runs an embedded planner.

use std::path::PathBuf;

use bdl::{
    Error,
    files::Kind,
    planning::{Attempt, TaskError},
    runs::Outcome,
    search::{NAMED_PLANNERS, Planner, Statistics},
};
use itertools::Itertools;
use serde_json::json;

use super::TaskFiles;
use crate::{Answer, Result, experiment::units, force::ForceFlag, terminal};

#[derive(clap::Args)]
#[command(after_long_help = planner_help())]
pub(crate) struct Flags {
    #[command(flatten)]
    task: TaskFiles,
    /// A named planner, or a search with options such as 'astar(heuristic=hmax)' [default: bfws, or numeric for a numeric task].
    #[arg(long)]
    planner: Option<String>,
    /// Write the plan to this file instead of printing it.
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The most memory to use, or `none`.
    #[arg(long, value_name = "SIZE", default_value = units::DEFAULT_MEMORY, value_parser = parse_limit)]
    memory_limit: MemoryLimit,
    /// Print the result, the plan and the search's statistics as JSON.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: ForceFlag,
}

#[derive(Clone)]
struct MemoryLimit(Option<u64>);

fn parse_limit(text: &str) -> Result<MemoryLimit, String> {
    Ok(MemoryLimit(if text == "none" { None } else { Some(units::parse_memory(text)?) }))
}

fn planner_help() -> String {
    let named = NAMED_PLANNERS.iter().map(|each| format!("{:13}{}", each.name, each.description));
    let searches = Planner::searches().map(|(call, what)| format!("{call}\n      {what}"));
    let line = |(name, what): (String, &str)| format!("{name:11} {what}");
    format!(
        "Named planners:\n  {}\n\nSearches, with the defaults of their options:\n  {}\n\n\
         Heuristics:\n  {}\n\nOptions of searches:\n  {}",
        named.format("\n  "),
        searches.format("\n  "),
        Planner::heuristics().map(line).format("\n  "),
        Planner::options().map(line).format("\n  "),
    )
}

impl Flags {
    pub(super) fn run(self) -> Result<Answer> {
        let parse = |text: &str| text.parse::<Planner>().map_err(Error::input);
        let planner = self.planner.as_deref().map(parse).transpose()?;
        let writer = self.force.writer().reading([&self.task.domain, &self.task.problem]);
        if let Some(file) = &self.plan {
            writer.check(file, Kind::Plan)?;
        }
        if let Some(bytes) = self.memory_limit.0 {
            bdl::planning::limit_memory(bytes)?;
        }
        let task = match self.task.read() {
            Err(error @ TaskError::Unsupported(_)) => return unsupported(error),
            task => task?,
        };
        let planner = planner.map_or_else(|| parse(task.default_planner()), Ok)?;
        let attempt = task.solve(&planner);
        let Attempt { outcome, plan, cause, statistics } = &attempt;
        if let (Outcome::Unsupported, Some(cause)) = (outcome, cause) {
            return unsupported(cause);
        }

        match (plan, &self.plan) {
            (Some(plan), Some(file)) => writer.write(file, Kind::Plan, plan.to_string())?,
            (Some(plan), None) if !self.json => terminal::print(plan)?,
            _ => {}
        }
        let Statistics { expansions, evaluations, generated, .. } = statistics;
        terminal::message(format!(
            "expansions: {expansions}\nevaluations: {evaluations}\ngenerated: {generated}\n\
             result: {outcome}"
        ));
        if self.json {
            terminal::print_json(&json!({
                "result": outcome,
                "planner": planner.to_string(),
                "optimal": planner.is_optimal(),
                "cost": plan.as_ref().map(|plan| terminal::json_number(plan.cost)),
                "length": plan.as_ref().map(|plan| plan.steps.len()),
                "plan": plan.as_ref().map(|plan| &plan.steps),
                "expansions": expansions,
                "evaluations": evaluations,
                "generated": generated,
            }))?;
        }
        Ok(if plan.is_some() { Answer::Done } else { Answer::No })
    }
}

/// The line tells a runner that the input was not simply bad.
fn unsupported(why: impl std::fmt::Display) -> Result<Answer> {
    terminal::message(format!("result: {}", Outcome::Unsupported));
    Err(Error::input(why))
}
