//! Do default sets hold against the best planners, and do they end where they are forecast to?

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use bdl::{build::Options, domain::Registry};
use bdl_scaling::Role;
use bdl_simulate::mean;
use bdl_spec::Track;
use itertools::Itertools;

use super::{
    judge::{Judge, Verdict},
    workshop,
};

/// A set holds if the panel solves so many tasks, and no outsider solves more than the first of the
/// next two figures, or leads the panel by more than the second.
const PANEL_SOLVES: RangeInclusive<usize> = 8..=22;
const MOST_FOR_OUTSIDERS: usize = 24;
const LONGEST_LEAD: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[arg(value_name = "TRACK")]
    track: Track,
    /// Built-in names [default: all].
    #[arg(value_name = "DOMAIN")]
    domains: Vec<String>,
    #[command(flatten)]
    workshop: workshop::Flags,
}

struct Row {
    domain: String,
    forecast: f64,
    solved: usize,
    outsiders: Option<Verdict>,
}

impl Flags {
    pub(super) fn run(mut self) -> Result<()> {
        if self.domains.is_empty() {
            self.domains = Registry::built_in().specs().map(|spec| spec.name().into()).collect();
        }
        let (workshop, track) = (self.workshop.open()?, self.track);
        let title = format!("judging {track} sets of {}", self.domains.join(", "));
        let mut judge = Judge::new(&workshop.settings, &title)?;
        println!(
            "| Domain | Forecast | Panel | Fastest at the end | Outsiders | Best outsider | Comparisons | Doublings |"
        );
        println!("|---|--:|--:|---|--:|---|--:|--:|");
        let mut rows = Vec::new();
        for domain in &self.domains {
            let options = Options { track, seed: self.workshop.seed, ..Options::new("") };
            let built = workshop.build(domain, options).context(domain.clone())?;
            let row = Row {
                domain: domain.clone(),
                forecast: built.set.expected_coverage(Role::StateOfTheArt),
                solved: judge.panel(&built)?,
                outsiders: judge.outsiders(&built, &workshop.outsiders(domain, track)?)?,
            };
            let last_solved =
                built.set.tasks.iter().rfind(|it| it.state_of_the_art.chance_solved > 0.5);
            row.print(last_solved.and_then(|task| task.fastest.as_deref()).unwrap_or(""));
            rows.push(row);
        }
        summarise(&rows);
        Ok(())
    }
}

impl Row {
    fn print(&self, fastest: &str) {
        let Self { domain, forecast, solved, .. } = self;
        let judged =
            self.outsiders.as_ref().map_or("| | |".into(), |Verdict { assessment: it, .. }| {
                let best = self.best_outsiders().map(|(name, _)| format!("`{name}`")).join(", ");
                let doublings = 100.0 * it.doublings.unwrap_or(0.0);
                format!(
                    "{} to {} | {best} | {} of {} | {doublings:.0}%",
                    it.min_coverage, it.max_coverage, it.comparisons, it.pairs
                )
            });
        println!("| {domain} | {forecast:.1} | {solved} | `{fastest}` | {judged} |");
    }

    fn best_outsiders(&self) -> impl Iterator<Item = &(String, usize)> {
        self.outsiders.iter().flat_map(|it| it.solved.iter().max_set_by_key(|(_, solved)| *solved))
    }

    fn holds(&self) -> bool {
        let most = MOST_FOR_OUTSIDERS.min(self.solved + LONGEST_LEAD);
        PANEL_SOLVES.contains(&self.solved)
            && self.best_outsiders().all(|&(_, solved)| solved <= most)
    }
}

fn summarise(rows: &[Row]) {
    let errors = rows.iter().map(|row| (row.forecast - row.solved as f64).abs());
    let (average, worst) = (mean(errors.clone()), errors.fold(0.0, f64::max));
    println!("\nThe forecast is off by {average:.2} tasks on average, and by {worst:.1} at worst.");
    let failing = rows.iter().filter(|row| !row.holds()).map(|row| &row.domain).collect_vec();
    println!("Sets that do not hold: {failing:?}");
    let judged =
        rows.iter().filter_map(|row| Some(&row.outsiders.as_ref()?.assessment)).collect_vec();
    if !judged.is_empty() {
        println!(
            "Of the pairs of outsiders, {:.0}% are told apart. Of their doublings, {:.0}% add a task.",
            100.0 * mean(judged.iter().map(|it| it.comparisons as f64 / it.pairs as f64)),
            100.0 * mean(judged.iter().filter_map(|it| it.doublings)),
        );
    }
}
