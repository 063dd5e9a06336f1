//! How often each verdict names a winner, when two planners have some numbers of repetitions.

use anyhow::Result;
use bdl::{
    runs::{Builder, Outcome, Results, Run},
    stats::{Comparison, SIGNIFICANCE, Verdict},
};
use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal};
use rayon::prelude::*;

const LIMIT: f64 = 1800.0;
const COUNTS: [[u32; 2]; 6] = [[1, 1], [1, 2], [2, 2], [2, 5], [4, 3], [1, 10]];

/// A task of each size `n` from 1 to 40, which takes `2^(n / 2 - 5 + d + e)` seconds. `d` is drawn
/// for each task and `e` for each run.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// `e` is normal.
    Normal,
    /// `e` is exponential, and one run in twenty is out of memory.
    Skewed,
    /// As `Normal`, but B takes 1.5 times as long, so that verdicts on speed are right.
    Slower,
}

pub(super) fn run(comparisons: u64, seed: u64) -> Result<()> {
    println!("Percent of {comparisons} simulated comparisons that name a winner.");
    println!(
        "| Setting | Repetitions | Coverage | Speed | Plan cost | Scaling | Most of any textbook test |"
    );
    println!("|---|---|---|---|---|---|---|");
    let settings = [
        ("normal", Setting::Normal),
        ("skewed", Setting::Skewed),
        ("B is slower", Setting::Slower),
    ];
    for ((name, setting), counts) in iproduct!(settings, COUNTS) {
        let compare = |number| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(number);
            let found = Comparison::new(&setting.simulate(counts, &mut random)?, [0, 1]).overall;
            let duel = found.duel;
            let verdicts = [
                duel.coverage.verdict,
                duel.speed.verdict,
                duel.cost.verdict,
                found.scaling.verdict,
            ];
            let tests =
                found.tests.all().map(|test| test.p_value.is_some_and(|p| p <= SIGNIFICANCE));
            Ok(verdicts
                .map(|verdict| verdict != Verdict::CannotTell)
                .into_iter()
                .chain(tests)
                .collect())
        };
        let rows: Vec<Vec<bool>> =
            (0..comparisons).into_par_iter().map(compare).collect::<Result<_>>()?;
        let percent =
            |i: usize| 100.0 * rows.iter().filter(|row| row[i]).count() as f64 / rows.len() as f64;
        let cells = (0..4).map(percent).chain((4..10).map(percent).reduce(f64::max));
        let cells = cells.map(|percent| format!("{percent:.1}")).join(" | ");
        println!("| {name} | {}:{} | {cells} |", counts[0], counts[1]);
    }
    Ok(())
}

impl Setting {
    fn simulate(self, counts: [u32; 2], random: &mut ChaCha8Rng) -> Result<Results> {
        let mut table = Builder::default();
        let columns = ["A", "B"].map(|name| table.planner(name).0);
        for size in (1..=40).map(f64::from) {
            let (row, task) = table.task("simulated", &format!("p{size}"));
            task.size = Some(size);
            let level = size / 2.0 - 5.0 + random.sample::<f64, _>(StandardNormal);
            for (column, repetition) in
                columns.into_iter().flat_map(|it| iproduct!([it], 0..counts[it]))
            {
                let factor = if self == Self::Slower && column == 1 { 1.5 } else { 1.0 };
                let seconds = factor * (level + 1.5 * self.noise(random)).exp2();
                let cost = (10.0 * size * (0.2 * self.noise(random)).exp()).round();
                let run = match seconds < LIMIT {
                    _ if self == Self::Skewed && random.random_bool(0.05) => {
                        Run::new(Outcome::OutOfMemory)
                    }
                    true => Run { cost: Some(cost), ..Run::solved_in(seconds) },
                    false => Run::new(Outcome::OutOfTime),
                };
                table.add(row, column, repetition, Run { time_limit: Some(LIMIT), ..run });
            }
        }
        Ok(table.finish()?)
    }

    /// With deviation 1.
    fn noise(self, random: &mut ChaCha8Rng) -> f64 {
        if self == Self::Skewed { random.sample(Exp1) } else { random.sample(StandardNormal) }
    }
}
