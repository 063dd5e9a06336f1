//! Benchmarks of the generators, against the tasks and times of Autoscale's, and the competitions' tasks.

mod competitions;
mod counterparts;
mod difficulty;
mod expansions;
mod growth;
mod released;
mod speed;
mod texts;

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
    Difficulty(Comparison),
    /// The same for the domains that Autoscale does not scale, beside the competitions' tasks.
    Competitions(Comparison),
}

#[derive(clap::Args)]
pub(crate) struct Comparison {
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
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Generators { reference } => speed::run(&reference),
            Self::Difficulty(Comparison { reference, store, seeds, seconds }) => {
                difficulty::run(&reference, expansions::Search::open(store, seconds)?, seeds)
            }
            Self::Competitions(Comparison { reference, store, seeds, seconds }) => {
                competitions::run(&reference, expansions::Search::open(store, seconds)?, seeds)
            }
        }
    }
}
