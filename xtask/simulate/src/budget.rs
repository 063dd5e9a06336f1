//! Replaying `bdl run --budget` on recorded results.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bdl_budget::{Chooser, Contestant, Difficulty, Hint, Known, Order, TaskHints};
use bdl_formats::results;
use bdl_runs::{Builder, Details, Outcome, Results, Run};
use bdl_stats::{Estimate, Outlook};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use crate::mean;

/// Leave out one recorded planner at a time, and place it among the others on a budget.
#[derive(clap::Args)]
pub struct Budget {
    /// Results with one time limit, in which every planner has run on every task.
    #[arg(long, value_name = "FILE")]
    runs: PathBuf,
    /// The budget, as a share of what all of the planner's runs took.
    #[arg(long, value_name = "S")]
    share: f64,
    /// Print the figures as JSON.
    #[arg(long)]
    json: bool,
}

struct Placement {
    coverage: Estimate,
    share_spent: f64,
}

impl Budget {
    /// Measures, and prints the figures.
    pub fn run(self) -> Result<()> {
        let results = results::read(&[&self.runs], &results::Options::default(), &|_| {})?;
        let limit = results.time_limit().context("the results state no time limit")?;
        let planners = 0..results.planners().len();
        ensure!(
            planners.len() > 1 && self.share > 0.0,
            "it takes two planners and a share above 0"
        );
        let solved = |planner| {
            results.column(results.all_tasks(), planner).filter(|run| run.is_solved()).count()
                as f64
        };
        let truths = planners.clone().map(solved).collect_vec();
        let placements: Vec<Placement> = planners
            .clone()
            .into_par_iter()
            .map(|it| place(&results, it, limit, self.share))
            .collect::<Result<_>>()?;

        // Planners with equal coverage have no order to get right, and a forecast tie counts half.
        let pairs = planners
            .clone()
            .cartesian_product(planners)
            .filter(|&(own, other)| truths[own] != truths[other]);
        let pair_accuracy = mean(pairs.map(|(own, other)| {
            let agreement =
                (placements[own].coverage.value - truths[other]) * (truths[own] - truths[other]);
            if agreement == 0.0 { 0.5 } else { f64::from(agreement > 0.0) }
        }));
        let all = || placements.iter().map(|it| it.coverage).zip(&truths);
        let figures = json!({
            "pair_accuracy": pair_accuracy,
            "share_spent": mean(placements.iter().map(|it| it.share_spent)),
            "interval_coverage": mean(all().map(|(it, truth)| f64::from((it.low..=it.high).contains(truth)))),
            "interval_width": mean(all().map(|(it, _)| it.high - it.low)),
            "mean_error": mean(all().map(|(it, truth)| (it.value - truth).abs())),
            "bias": mean(all().map(|(it, truth)| it.value - truth)),
        });
        if self.json {
            println!("{figures}");
            return Ok(());
        }
        println!("| Planner | Coverage | Estimate | 90% interval |\n|---|--:|--:|--:|");
        for (planner, (Estimate { value, low, high }, truth)) in
            results.planners().iter().zip(all())
        {
            println!("| {} | {truth} | {value} | {low} to {high} |", planner.name);
        }
        println!();
        for (name, value) in figures.as_object().into_iter().flatten() {
            println!("{name}: {:.3}", value.as_f64().unwrap_or(f64::NAN));
        }
        Ok(())
    }
}

fn place(results: &Results, planner: usize, time_limit: f64, share: f64) -> Result<Placement> {
    let hints = |task: usize| {
        let others = results.row(task).iter().enumerate().filter(|&(other, _)| other != planner);
        let hints = others.map(|(_, run)| Hint::of(run)).collect();
        TaskHints { domain: results.tasks()[task].domain, size: task as f64, hints }
    };
    let difficulty = Difficulty::new(&results.all_tasks().map(hints).collect_vec(), time_limit);
    let mut chooser =
        Chooser::new(difficulty, vec![Contestant { can_be_cut_short: true, seed: planner as u64 }]);
    let seconds = |task| {
        let run = results.run(task, planner);
        run.time.or(run.failed_after).unwrap_or(time_limit).min(time_limit)
    };
    let (full, mut spent) = (results.all_tasks().map(seconds).sum::<f64>(), 0.0);
    while let orders @ [_, ..] = &chooser.batch(share * full - spent)[..] {
        for &Order { task, limit, .. } in orders {
            let known = match results.run(task, planner).is_solved() {
                _ if seconds(task) > limit => Known::SlowerThan(limit),
                true => Known::Solved(seconds(task)),
                false => Known::Unsolved,
            };
            chooser.tell(0, task, known);
            spent += seconds(task).min(limit);
        }
    }

    // The interval is the one that a report would show.
    let mut table = Builder::default();
    let column = table.planner("left out").0;
    for (task, forecast) in chooser.forecasts().remove(0).into_iter().enumerate() {
        let row = table.task("all", &task.to_string()).0;
        table.add(row, column, 0, Run::new(Outcome::Missing));
        table.describe(Details { forecast: Some(forecast.into()), ..Details::default() });
    }
    let coverage = Outlook::new(&table.finish()?, results.all_tasks(), column).coverage;
    Ok(Placement { coverage, share_spent: spent / full })
}
