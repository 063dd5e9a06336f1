//! `bdl check`

use bdl::domain::{Checkup, PoolSummary, Randomness, Registry, Sample, Trial};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::{Result, terminal};

/// A sample shows this many tasks from its start, and its last.
const FIRST_TASKS: usize = 6;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Built-in names or .bdl files.
    #[arg(required = true, value_name = "DOMAIN", value_hint = clap::ValueHint::FilePath)]
    domains: Vec<String>,
    /// Print the findings as JSON, a list with an entry per domain.
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn run(self, registry: &Registry) -> Result<()> {
        let domains: Vec<_> =
            self.domains.iter().map(|name| super::find(registry, name)).try_collect()?;
        let mut checkups = Vec::new();
        for domain in domains {
            let checkup = domain.check()?;
            if !self.json {
                let gap = if checkups.is_empty() { "" } else { "\n" };
                terminal::print(format_args!("{gap}{}\n", lines(&checkup).join("\n")))?;
            }
            checkup.warnings.iter().for_each(terminal::message);
            checkups.push(checkup);
        }
        if self.json { terminal::print_json(&checkups) } else { Ok(()) }
    }
}

fn lines(checkup: &Checkup) -> Vec<String> {
    let mut lines = vec![format!("domain {}", checkup.name)];
    lines.extend(checkup.declarations.iter().map(|declaration| format!("  {declaration}")));
    let all_alike = checkup.samples.len() > 1
        && checkup.samples.iter().map(|sample| &sample.configuration).all_equal();
    for sample in checkup.samples.iter().dedup_by(|_, _| all_alike) {
        let track =
            if all_alike { String::new() } else { format!(" for the {} track", sample.track) };
        lines.push(format!("A sample sequence{track} ({}):", sample.configuration));
        lines.push(table(&checkup.parameters, sample));
    }
    lines.extend(trials(&checkup.trials, checkup.solvable));
    lines.extend(checkup.randomness.map(|randomness| seed(randomness).to_owned()));
    lines.extend(checkup.pool.iter().flat_map(pool));
    lines
}

/// A row per param, since there may be many.
fn table(names: &[String], Sample { tasks, .. }: &Sample) -> String {
    let row = |name: &str, cell: &dyn Fn(usize) -> String| {
        let mut row = vec![format!("  {name}")];
        row.extend((0..tasks.len().min(FIRST_TASKS)).map(cell));
        row.extend((tasks.len() > FIRST_TASKS + 1).then(|| "...".to_owned()));
        row.extend((tasks.len() > FIRST_TASKS).then(|| cell(tasks.len() - 1)));
        row
    };
    let plain = |value: &Json| value.as_str().map_or_else(|| value.to_string(), String::from);
    let params = names.iter().map(|name| row(name, &|index| plain(&tasks[index][name])));
    terminal::table([row("task", &|index| (index + 1).to_string())].into_iter().chain(params))
}

fn trials(trials: &[Trial], solvable: bool) -> Vec<String> {
    let Some((fewest, most)) = trials.iter().map(|trial| trial.objects).minmax().into_option()
    else {
        return Vec::new();
    };
    let witnesses = match trials.iter().filter(|trial| trial.witness_cost.is_some()).count() {
        0 if solvable => "They have no witness plans, but the spec says `solvable`.".to_owned(),
        0 => {
            "They have no witness plans, so `bdl build` will have a planner try the set.".to_owned()
        }
        all if all == trials.len() => "Their witness plans are valid.".to_owned(),
        some => format!("Only {some} of them came with a witness plan; those are valid."),
    };
    let count = trials.len();
    vec![
        format!("Generated {count} tasks with {fewest} to {most} objects; all are type-correct."),
        witnesses,
    ]
}

fn seed(randomness: Randomness) -> &'static str {
    match randomness {
        Randomness::Seeded => "The same seed gives the same task, and other seeds give others.",
        Randomness::Deterministic => "The generator is deterministic, as the spec says.",
        Randomness::SeedIgnored => "The seed is ignored.",
        Randomness::NotReproducible => "The same seed gives different tasks.",
    }
}

fn pool(PoolSummary { tasks, duplicates, groups, solvable }: &PoolSummary) -> Vec<String> {
    let mut lines =
        vec![format!("Tasks in the pool: {tasks}, all type-correct. Duplicates: {duplicates}.")];
    if !groups.is_empty() {
        lines.push(format!("Groups: {}.", groups.join(", ")));
    }
    if !solvable {
        lines.push(
            "The spec does not say `solvable`, so a set takes only tasks that a planner solves."
                .into(),
        );
    }
    lines
}
