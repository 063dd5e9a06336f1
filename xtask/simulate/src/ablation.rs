//! What each layer and constant of the designer is worth.
//!
//! Single builds scatter widely, so changing one constant at a time would take days. Here each
//! build changes several at random, and least squares tells their effects apart.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bdl_checkout::data;
use itertools::Itertools;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::Value;

use crate::{
    builds::{self, Variant},
    frontier::{PROBES, Replay},
    simulator,
};

/// The constants at whose smallest value a whole layer is off. Others are halved.
const LAYERS: [&str; 12] = [
    "bend",
    "interaction",
    "waves",
    "noise_slope",
    "outliers",
    "onset",
    "error_per_level",
    "error_per_distance",
    "suspected_gap",
    "thompson_draws",
    "gate_cost",
    "late_start",
];

/// In one build of so many a constant is lowered, and in another it is doubled.
const CHANGED_ONE_IN: usize = 8;

/// Measure what each constant of the designer is worth, in whole builds and in replay.
#[derive(clap::Args)]
pub struct Ablation {
    /// As for `bench builds`. Cases that are held out take no part.
    #[arg(long, value_name = "DIR")]
    simulators: Option<PathBuf>,
    /// The number of builds.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(200..))]
    builds: u64,
    /// The first of their seeds.
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    first_seed: u64,
    /// The folder that holds `autoscale/data`, to replay its sets for each prior too.
    #[arg(long, value_name = "DIR", env = "BDL_DATA")]
    data: Option<PathBuf>,
}

/// Another value for one constant.
struct Change {
    group: String,
    name: String,
    label: &'static str,
    value: Value,
}

impl Ablation {
    pub fn run(self) -> Result<()> {
        let mut simulators = builds::read_simulators(
            &self.simulators.unwrap_or_else(|| data::path(simulator::FOLDER)),
        )?;
        simulators.retain(|simulator| !simulator.held_out);
        let (defaults, cases) = (serde_json::to_value(Variant::default())?, simulators.len());
        let changes = changes(&defaults).context("a constant is no number")?;
        let variant = |changes: &[&Change]| {
            let mut constants = defaults.clone();
            changes.iter().for_each(|it| constants[&it.group][&it.name] = it.value.clone());
            serde_json::from_value::<Variant>(constants)
        };

        let build = |seed: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let draws = (0..changes.len() / 2).map(|_| random.random_range(0..CHANGED_ONE_IN));
            let is_made = draws.flat_map(|draw| [draw == 0, draw == 1]).collect_vec();
            let made = changes.iter().zip(&is_made).filter(|it| *it.1).map(|it| it.0).collect_vec();
            let case = seed as usize % cases;
            let scores = builds::build(&simulators[case], seed, variant(&made)?)?.scores;
            let factors = is_made.into_iter().chain((0..cases).map(|it| it == case)).map(f64::from);
            Ok(scores.map(|it| {
                (
                    factors.collect_vec(),
                    [it.fresh_penalty, it.solved_error, 100.0 * f64::from(it.ends_too_soon)],
                )
            }))
        };
        let seeds = self.first_seed..self.first_seed.saturating_add(self.builds);
        let rows: Vec<_> = seeds.into_par_iter().map(build).collect::<Result<_>>()?;
        let rows = rows.into_iter().flatten().collect_vec();
        let factors =
            DMatrix::from_fn(rows.len(), changes.len() + cases, |row, at| rows[row].0[at]);
        let scores = DMatrix::from_fn(rows.len(), 3, |row, at| rows[row].1[at]);
        let inverse = factors.tr_mul(&factors).try_inverse().context("there are too few builds")?;
        let effects = &inverse * factors.tr_mul(&scores);
        let residuals = scores - &factors * &effects;
        let error = |change: usize, score: usize| {
            let variance =
                residuals.column(score).norm_squared() / (rows.len() - factors.ncols()) as f64;
            (variance * inverse[(change, change)]).sqrt()
        };

        let replay = self.data.map(|data| Replay::of_release(&data, None)).transpose()?;
        let figures =
            |replay: &Replay, it: Variant| replay.report(PROBES, it.constants.priors).ours;
        let replay = replay.map(|replay| (figures(&replay, Variant::default()), replay));
        println!(
            "{} builds gave a set. The standard errors are about {:.2}, {:.2} and {:.0}; bold is over two.\n",
            rows.len(),
            error(0, 0),
            error(0, 1),
            error(0, 2)
        );
        println!(
            "| Constant | Value | Changed to | Penalty | Error in tasks solved | Too soon, % | Replay: accuracy, % | Replay: error in tasks solved |\n|---|--:|---|--:|--:|--:|--:|--:|"
        );
        for (at, pair) in changes.chunks(2).enumerate() {
            let effect = |score: usize, digits: usize| {
                let shown = |change| match effects[(change, score)] {
                    effect if effect.abs() > 2.0 * error(change, score) => {
                        format!("**{effect:+.digits$}**")
                    }
                    effect => format!("{effect:+.digits$}"),
                };
                [2 * at, 2 * at + 1].map(shown).join(" / ")
            };
            let Change { group, name, label, .. } = &pair[0];
            let (mut accuracies, mut errors) = (Vec::new(), Vec::new());
            if let Some((usual, replay)) = replay.as_ref().filter(|_| group == "priors") {
                for change in pair {
                    let changed = figures(replay, variant(&[change])?);
                    accuracies.push(format!("{:+.1}", 100.0 * (changed.accuracy - usual.accuracy)));
                    errors.push(format!("{:+.1}", changed.solved_error - usual.solved_error));
                }
            }
            let cells = [
                effect(0, 1),
                effect(1, 1),
                effect(2, 0),
                accuracies.join(" / "),
                errors.join(" / "),
            ]
            .join(" | ");
            println!(
                "| `{name}` | {} | {label} / {} | {cells} |",
                defaults[group][name], pair[1].label
            );
        }
        Ok(())
    }
}

/// For each constant a lower value, and then twice its own.
fn changes(defaults: &Value) -> Option<Vec<Change>> {
    let mut changes = Vec::new();
    for (group, constants) in defaults.as_object()? {
        for (name, default) in constants.as_object()? {
            let lower = if LAYERS.contains(&name.as_str()) { ("off", 1e-6) } else { ("half", 0.5) };
            for (label, factor) in [lower, ("double", 2.0)] {
                let value = factor * default.as_f64()?;
                let value =
                    if default.is_u64() { (value.round() as u64).into() } else { value.into() };
                changes.push(Change { group: group.clone(), name: name.clone(), label, value });
            }
        }
    }
    Some(changes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layer_is_a_constant_of_the_designer() {
        let changes = changes(&serde_json::to_value(Variant::default()).unwrap()).unwrap();
        assert_eq!(changes.iter().filter(|change| change.label == "off").count(), LAYERS.len());
    }
}
