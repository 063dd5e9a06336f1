//! Benchmarks of the optimiser and its forecasts: in simulation, in replay, and with real planners.

pub mod frontier;
mod live;
pub mod released;
pub mod simulator;
pub mod yardstick;

use anyhow::Result;
use bdl_scaling::{PerRole, TimeScale};

// The limits of Autoscale's runs.
const TIME_LIMIT: f64 = 1800.0;
const MEMORY_LIMIT: u64 = 3584 << 20;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    Optimizer(yardstick::Yardstick),
    Frontier(frontier::Frontier),
    Live(live::Live),
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Optimizer(benchmark) => benchmark.run(),
            Self::Frontier(benchmark) => benchmark.run(),
            Self::Live(benchmark) => benchmark.run(),
        }
    }
}

fn published_scale(start_up: PerRole<f64>) -> TimeScale {
    TimeScale::new(TIME_LIMIT, start_up)
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    bdl::stats::mean(values).unwrap_or(f64::NAN)
}
