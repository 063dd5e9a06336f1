//! What the live benchmark is asked to measure.

use std::path::PathBuf;

use super::cases::CASES;

/// Build sets with real planners and measure them. It takes over a CPU hour, and resumes.
#[derive(clap::Args)]
pub(crate) struct Live {
    /// Keeps the planners, the sets and all runs, so that the same command goes on where it stopped.
    #[arg(long, value_name = "DIR", default_value = "target/bench/live")]
    pub(super) out: PathBuf,
    /// Only these cases.
    #[arg(long = "case", value_name = "NAME", value_parser = CASES.map(|case| case.name))]
    pub(super) cases: Vec<String>,
    /// The penalty is the mean over so many new seeds for each task. With 0, neither it nor the
    /// published method is measured.
    #[arg(long, value_name = "N", default_value_t = 8)]
    pub(super) draws: u64,
    /// Multiply each case's time limit by this.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    pub(super) time_factor: f64,
    /// The seed of the builds.
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Runs at a time.
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) jobs: usize,
    /// Print one entry for each case.
    #[arg(long)]
    pub(super) json: bool,
}

impl Live {
    pub(super) fn config(&self) -> PathBuf {
        self.out.join("bdl.toml")
    }
}
