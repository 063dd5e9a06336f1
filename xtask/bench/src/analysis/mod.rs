//! Benchmarks of reports and statistics.

pub mod calibration;
mod repetitions;
mod speed;

use std::path::PathBuf;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// False alarms and power of `bdl compare`'s verdict on scaling, in a simulation.
    Calibration {
        /// Simulated domains per setting.
        #[arg(long, default_value_t = 2000)]
        repetitions: u64,
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// False alarms and power of all of `bdl compare`'s verdicts, by the planners' repetitions.
    Repetitions {
        /// Simulated comparisons per row.
        #[arg(long, default_value_t = 1000)]
        comparisons: u64,
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// The CPU time and memory of reports and comparisons, beside Lab (`pip install lab`).
    Reports {
        /// The reference data, whose `autoscale` folder has the recorded runs.
        #[arg(long, env = "BDL_DATA")]
        data: PathBuf,
    },
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Calibration { repetitions, seed } => calibration::run(repetitions, seed),
            Self::Repetitions { comparisons, seed } => repetitions::run(comparisons, seed),
            Self::Reports { data } => speed::run(&data),
        }
    }
}
