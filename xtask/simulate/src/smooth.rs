//! The yardstick's smooth simulators, which were fitted to Autoscale's recorded runs.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use bdl_scaling::{PerRole, Role};
use bdl_source::Source;
use bdl_spec::{Parameters, Spec, Track};
use itertools::Itertools;
use serde::Deserialize;

use crate::{
    figures::{MEMORY_LIMIT, TIME_LIMIT},
    network::{Network, Times},
    simulator::{SimulatedPlanner, Simulator, numbers, read_folder},
};

/// A domain and track, with a simulated planner for each role.
#[derive(Deserialize)]
pub struct SmoothSimulator {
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
    #[serde(flatten)]
    network: Network,
    checks: Vec<Check>,
}

#[derive(Deserialize)]
struct Check {
    parameters: Vec<f64>,
    ln_median: f64,
    ln_at_u_0_9: f64,
}

impl SmoothSimulator {
    /// The folder in `xtask/data` that has ours.
    pub const FOLDER: &str = "simulators";

    /// The simulators in a folder, in the order of their file names.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        read_folder(folder, Self::parse)
    }

    pub(crate) fn parse(json: &str) -> Result<Self> {
        let simulator: Self = serde_json::from_str(json)?;
        for planner in [&simulator.baseline, &simulator.state_of_the_art] {
            for Check { parameters, ln_median, ln_at_u_0_9 } in &planner.checks {
                for (chance, expected) in [(0.5, ln_median), (0.9, ln_at_u_0_9)] {
                    let found = planner.network.times(parameters).quantile(chance).ln();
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

    /// The same as a case for whole builds. Its planners never get stuck, and need no memory.
    pub(crate) fn for_builds(&self) -> Result<Simulator> {
        let planner = |name: &str, planner: &Planner| SimulatedPlanner {
            name: name.into(),
            time: planner.network.clone(),
            stuck: vec![f64::MIN],
            base_memory: 1e6,
            memory: vec![0.0, 0.5],
        };
        Ok(Simulator {
            domain: self.domain.clone(),
            track: self.track().to_string(),
            held_out: false,
            spec: self.spec()?.source().text.clone(),
            time_limit: TIME_LIMIT,
            memory_limit: MEMORY_LIMIT,
            fails_above: BTreeMap::new(),
            roles: PerRole { baseline: vec![0], state_of_the_art: vec![1] },
            shared_luck: 0.0,
            planners: vec![
                planner("baseline", &self.baseline),
                planner("best", &self.state_of_the_art),
            ],
        })
    }

    pub(crate) fn times(&self, role: Role, task: &Parameters) -> Times<'_> {
        match role {
            Role::Baseline => self.baseline.network.times(&numbers(task)),
            Role::StateOfTheArt => self.state_of_the_art.network.times(&numbers(task)),
        }
    }
}

impl Display for SmoothSimulator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.domain, self.track)
    }
}
