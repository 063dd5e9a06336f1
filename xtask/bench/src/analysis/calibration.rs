//! How often the scaling verdict is wrong, on simulated planners whose growth is known.

use anyhow::Result;
use bdl::{
    runs::{Builder, Outcome, Results, Run},
    stats::{Comparison, SIGNIFICANCE, Verdict, scaling::Obstacle},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{StandardNormal, StudentT};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

const LIMIT: f64 = 1800.0;

/// Two tasks of each size `n` from 1 to 30, which take `start_up + 2^(a + k n + d + e)` seconds.
/// `d` belongs to the task and `e` to the run. Arrays are for planners A and B.
#[derive(Clone, Copy)]
pub struct Setting {
    start_up: [f64; 2],
    a: [f64; 2],
    k: [f64; 2],
    sd_d: f64,
    sd_e: f64,
    /// `e` follows Student's distribution with three degrees of freedom, times `sd_e`.
    heavy_tails: bool,
    /// `log2(n)` takes the place of `n`.
    polynomial: bool,
}

/// Percentages of simulated domains. Where `k` differs, only right verdicts count.
#[derive(Serialize, Deserialize)]
pub struct Rates {
    pub verdict: f64,
    pub bee: f64,
    not_converged: f64,
    too_few_runs: f64,
}

pub fn settings() -> [(&'static str, Setting); 12] {
    let clean = Setting {
        start_up: [0.0; 2],
        a: [-12.0; 2],
        k: [0.5; 2],
        sd_d: 0.0,
        sd_e: 1.0,
        heavy_tails: false,
        polynomial: false,
    };
    let shared = Setting { sd_d: 2.0, sd_e: 0.7, ..clean };
    let all = Setting { a: [-7.0, -1.0], start_up: [0.01, 1.0], ..shared };
    let all_unequal = Setting { a: [-7.0, -3.0], k: [0.5, 0.6], ..all };
    let polynomial = Setting { polynomial: true, a: [-10.0, -4.0], k: [4.0; 2], ..all };
    [
        ("clean", clean),
        ("limit", Setting { a: [-7.0, 1.0], sd_e: 2.0, ..clean }),
        ("overhead", Setting { a: [-8.0; 2], start_up: [0.01, 1.0], ..clean }),
        ("shared", shared),
        ("all three", all),
        ("power, shared", Setting { a: [-12.0, -13.0], k: [0.5, 0.55], ..shared }),
        ("power, all three", all_unequal),
        ("heavy tails", Setting { heavy_tails: true, ..all }),
        ("power, heavy tails", Setting { heavy_tails: true, ..all_unequal }),
        ("polynomial", polynomial),
        ("power, polynomial", Setting { a: [-10.0, -8.0], k: [4.0, 5.0], ..polynomial }),
        ("limit, little noise", Setting { a: [-7.0, 1.0], sd_e: 0.2, ..clean }),
    ]
}

pub(super) fn run(repetitions: u64, seed: u64) -> Result<()> {
    println!(
        "Percent of {repetitions} simulated domains; where k differs, only right verdicts count."
    );
    println!("| Setting | k differs | Verdict | BEE | Not converged | Too few runs |");
    println!("|---|---|---|---|---|---|");
    for (name, setting) in settings() {
        let Rates { verdict, bee, not_converged, too_few_runs } =
            setting.rates(repetitions, seed)?;
        let differs = if setting.differs() { "yes" } else { "no" };
        let cells = [verdict, bee, not_converged, too_few_runs].map(|it| format!("{it:.1}"));
        println!("| {name} | {differs} | {} |", cells.join(" | "));
    }
    Ok(())
}

impl Setting {
    /// Whether A scales better.
    pub fn differs(&self) -> bool {
        self.k[0] != self.k[1]
    }

    pub fn rates(&self, repetitions: u64, seed: u64) -> Result<Rates> {
        let differs = self.differs();
        let repeat = |repetition| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(repetition);
            let results = self.simulate(&format!("d{repetition}"), &mut random)?;
            let scaling = Comparison::new(&results, [0, 1]).overall.scaling;
            let by_bee = scaling.bee.map_or(0.5, |bee| bee.probability_a_scales_better);
            Ok([
                scaling.verdict == Verdict::A || (scaling.verdict == Verdict::B && !differs),
                by_bee > 1.0 - SIGNIFICANCE / 2.0 || (by_bee < SIGNIFICANCE / 2.0 && !differs),
                scaling.obstacle == Some(Obstacle::NotConverged),
                scaling.obstacle == Some(Obstacle::TooFewRuns),
            ])
        };
        let rows: Vec<[bool; 4]> =
            (0..repetitions).into_par_iter().map(repeat).collect::<Result<_>>()?;
        let percent =
            |i: usize| 100.0 * rows.iter().filter(|row| row[i]).count() as f64 / rows.len() as f64;
        let [verdict, bee, not_converged, too_few_runs] = std::array::from_fn(percent);
        Ok(Rates { verdict, bee, not_converged, too_few_runs })
    }

    fn simulate(&self, domain: &str, random: &mut ChaCha8Rng) -> Result<Results> {
        let heavy = StudentT::new(3.0)?;
        let mut table = Builder::default();
        for index in 0..60 {
            let n = f64::from(index / 2 + 1);
            let (row, task) = table.task(domain, &format!("p{index}"));
            task.size = Some(n);
            let x = if self.polynomial { n.log2() } else { n };
            let d = self.sd_d * random.sample::<f64, _>(StandardNormal);
            for (p, name) in ["A", "B"].into_iter().enumerate() {
                let e = if self.heavy_tails {
                    random.sample(heavy)
                } else {
                    random.sample(StandardNormal)
                };
                let seconds =
                    self.start_up[p] + (self.a[p] + self.k[p] * x + d + self.sd_e * e).exp2();
                let run = if seconds < LIMIT {
                    Run::solved_in(seconds)
                } else {
                    Run::new(Outcome::OutOfTime)
                };
                let column = table.planner(name).0;
                table.add(row, column, 0, Run { time_limit: Some(LIMIT), ..run });
            }
        }
        Ok(table.finish()?)
    }
}
