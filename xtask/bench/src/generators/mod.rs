//! Benchmarks of the generators, against the tasks and times of Autoscale's.

mod difficulty;
mod expansions;
mod growth;
mod released;
mod speed;

use std::path::PathBuf;

use anyhow::Result;
use released::Reference;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// Speed of `bdl generate` beside the upstream generators, and its growth with size.
    Generators {
        #[command(flatten)]
        reference: Reference,
    },
    /// Size and difficulty of generated tasks beside the released ones. Needs Fast Downward.
    Difficulty {
        #[command(flatten)]
        reference: Reference,
        /// Keeps the planner's runs, so that only changed tasks are run again.
        #[arg(long, default_value = "target/difficulty")]
        store: PathBuf,
        /// Generated tasks for each released one.
        #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(2..))]
        seeds: u64,
        /// The planner's time limit.
        #[arg(long, default_value_t = 2)]
        seconds: u64,
    },
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Generators { reference } => speed::run(&reference),
            Self::Difficulty { reference, store, seeds, seconds } => {
                difficulty::run(&reference, expansions::Search::open(store, seconds)?, seeds)
            }
        }
    }
}
