//! Simulated planners: small networks that were fitted to Autoscale's recorded runs.

use std::{
    fmt::{self, Display, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use bdl_scaling::Role;
use bdl_source::Source;
use bdl_spec::{Parameters, Spec, Track};
use itertools::{Itertools, izip};
use serde::Deserialize;

/// A domain and track, with a simulated planner for each role.
#[derive(Deserialize)]
pub struct Simulator {
    pub domain: String,
    pub track: String,
    pub sequences_judged: usize,
    parameters: Vec<String>,
    attributes: Vec<Attribute>,
    baseline: Planner,
    state_of_the_art: Planner,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Attribute {
    Linear {
        name: String,
        start: [i64; 2],
        slope: [f64; 2],
        may_be_constant: bool,
        added_to: Option<String>,
    },
    Enum {
        name: String,
        values: Vec<f64>,
    },
    Grid {
        outputs: [String; 2],
        start: [i64; 2],
        max_difference: [i64; 2],
        slope: [f64; 2],
    },
}

#[derive(Deserialize)]
struct Planner {
    centre: Vec<f64>,
    spread: Vec<f64>,
    w: Vec<Vec<f64>>,
    b: Vec<f64>,
    v: Vec<f64>,
    bias: f64,
    log_trend: Vec<f64>,
    raw_trend: Vec<f64>,
    overhead: f64,
    noise_bias: f64,
    noise_g: f64,
    noise_z: Vec<f64>,
    skew: f64,
    tail: f64,
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Check {
    parameters: Vec<f64>,
    ln_median: f64,
    ln_at_u_0_9: f64,
}

/// The distribution of one planner's time on one task.
pub struct Times<'a> {
    planner: &'a Planner,
    trend: f64,
    scale: f64,
}

impl Simulator {
    /// The folder in `xtask/data` that has ours.
    pub const FOLDER: &str = "simulators";

    /// The simulators in a folder, in the order of their file names.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let paths: Vec<_> = fs_err::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
        let files = paths.iter().filter(|path| path.extension().is_some_and(|end| end == "json"));
        let read = |path| Self::read(path).with_context(|| format!("in {}", path.display()));
        let all: Vec<Self> = files.sorted().map(|path| read(path.as_path())).try_collect()?;
        ensure!(!all.is_empty(), "{} holds no simulator", folder.display());
        Ok(all)
    }

    fn read(path: &Path) -> Result<Self> {
        let simulator: Self = serde_json::from_str(&Source::read(path)?.text)?;
        for planner in [&simulator.baseline, &simulator.state_of_the_art] {
            for Check { parameters, ln_median, ln_at_u_0_9 } in &planner.checks {
                for (chance, expected) in [(0.5, ln_median), (0.9, ln_at_u_0_9)] {
                    let found = planner.times(parameters).quantile(chance).ln();
                    ensure!(
                        (found - expected).abs() < 1e-4,
                        "a check expects {expected}, not {found}"
                    );
                }
            }
        }
        Ok(simulator)
    }

    pub fn track(&self) -> Track {
        if self.track == "opt" { Track::Optimal } else { Track::Agile }
    }

    /// The attribute space as a spec, whose params are the simulator's, in its order.
    pub fn spec(&self) -> Result<Spec> {
        // The names could be keywords, and a parameter may come before the attribute that it adds to.
        let mut text = "domain simulated\n".to_owned();
        for attribute in &self.attributes {
            match attribute {
                Attribute::Linear {
                    name,
                    start: [a, b],
                    slope: [c, d],
                    may_be_constant,
                    added_to,
                } => {
                    let sum = added_to.as_ref().map_or(String::new(), |it| format!("a_{it} + "));
                    let off = if *may_be_constant { "0 or " } else { "" };
                    writeln!(
                        text,
                        "let a_{name} = {sum}linear(base {a}..{b}, slope {off}{c}..{d})"
                    )?;
                }
                Attribute::Enum { name, values } => {
                    writeln!(text, "let a_{name} = choice({})", values.iter().join(", "))?;
                }
                Attribute::Grid {
                    outputs: [x, y],
                    start: [a, b],
                    slope: [c, d],
                    max_difference,
                } => {
                    let ranges = format!("base {a}..{b}, slope {c}..{d}");
                    let skew = max_difference.iter().join("..");
                    writeln!(text, "let (a_{x}, a_{y}) = grid({ranges}, skew {skew})")?;
                }
            }
        }
        for name in &self.parameters {
            writeln!(text, "param p_{name} = a_{name}")?;
        }
        Ok(Spec::parse(&Source::new(&self.domain, text))?)
    }

    pub fn times(&self, role: Role, task: &Parameters) -> Times<'_> {
        match role {
            Role::Baseline => self.baseline.times(&numbers(task)),
            Role::StateOfTheArt => self.state_of_the_art.times(&numbers(task)),
        }
    }
}

impl Display for Simulator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.domain, self.track)
    }
}

/// A simulated task's parameters, which are all numbers.
pub fn numbers(task: &Parameters) -> Vec<f64> {
    task.iter().filter_map(|value| value.to_f64()).collect()
}

impl Planner {
    fn times(&self, parameters: &[f64]) -> Times<'_> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let z: Vec<f64> = izip!(parameters, &self.centre, &self.spread)
            .map(|(value, centre, spread)| (value.ln_1p() - centre) / spread)
            .collect();
        let unit = |(k, (w, b)): (usize, (&Vec<f64>, &f64))| {
            let input = b + dot(w, &z);
            if k < 5 { input.tanh() } else { input.max(0.0) + (-input.abs()).exp().ln_1p() }
        };
        let hidden: Vec<f64> = self.w.iter().zip(&self.b).enumerate().map(unit).collect();
        let trend = self.bias
            + dot(&self.log_trend, &z)
            + dot(&self.raw_trend, parameters)
            + dot(&self.v, &hidden);
        let clamped: Vec<f64> = z.iter().map(|z| z.clamp(-3.0, 3.0)).collect();
        let noise =
            self.noise_bias + self.noise_g * trend.clamp(0.0, 5.0) + dot(&self.noise_z, &clamped);
        Times { planner: self, trend, scale: 0.01 + 2.5 / (1.0 + (-noise).exp()) }
    }
}

impl Times<'_> {
    /// The seconds that a run stays under with this chance.
    pub fn quantile(&self, chance: f64) -> f64 {
        let Planner { overhead, skew, tail, .. } = *self.planner;
        let logistic = (chance / (1.0 - chance)).ln();
        let skewed = logistic + skew * (logistic.hypot(1.0) - 1.0);
        overhead + (self.trend + self.scale * (tail * skewed).sinh() / tail).min(20.0).exp()
    }
}
