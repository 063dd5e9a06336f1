//! How time and output grow from the largest released task to one with ten times its objects.

use anyhow::Result;
use bdl::{
    domain::Domain,
    spec::{Parameters, Value},
};
use cpu_time::ThreadTime;

const FACTOR: f64 = 10.0;
const SEEDS: u64 = 9;

pub(super) struct Growth {
    /// Those of the larger task.
    pub(super) parameters: Parameters,
    /// The mean size of its problem and plan.
    pub(super) bytes: f64,
    /// The larger task's output, as a multiple of the smaller one's.
    pub(super) output: f64,
    /// The same for CPU time. It is measured in this process, as start-up would hide the growth.
    pub(super) time: f64,
}

impl Growth {
    pub(super) fn measure(domain: &Domain, largest: &Parameters) -> Result<Self> {
        let pairs = domain.spec().params().iter().zip(largest.iter());
        let scale = |(param, value): (&bdl::spec::Param, &Value)| match value {
            Value::Int(count) if param.grows => {
                Value::Int((*count as f64 * factor(domain.name(), &param.name)).round() as i64)
            }
            _ => value.clone(),
        };
        let parameters = pairs.map(scale).collect();
        let (small, large) = (cost(domain, largest)?, cost(domain, &parameters)?);
        Ok(Self { parameters, bytes: large.0, output: large.0 / small.0, time: large.1 / small.1 })
    }
}

/// What a count is multiplied by, so that the objects become ten times as many.
fn factor(domain: &str, param: &str) -> f64 {
    match (domain, param) {
        (_, "x" | "y" | "x_grid" | "y_grid" | "num_rows" | "num_columns") => FACTOR.sqrt(),
        ("logistics", "num_cities" | "city_size") => FACTOR.sqrt(),
        ("termes", "min_height" | "max_height") => 1.0,
        // 27 crates fill 7 containers, and 270 fill 68.
        ("storage", "containers") => 68.0 / 7.0,
        _ => FACTOR,
    }
}

/// The mean bytes and seconds of a task.
fn cost(domain: &Domain, parameters: &Parameters) -> Result<(f64, f64)> {
    let (start, mut bytes) = (ThreadTime::now(), 0);
    for seed in 0..SEEDS {
        let task = domain.generate(parameters, seed)?;
        bytes += task.domain.len() + task.problem.len() + task.witness.map_or(0, |plan| plan.len());
    }
    Ok((bytes as f64 / SEEDS as f64, start.elapsed().as_secs_f64() / SEEDS as f64))
}
