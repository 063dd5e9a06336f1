//! The benchmarks behind the figures in the docs, grouped by what they measure.

pub(crate) mod analysis;
pub(crate) mod command;
mod experiments;
mod generators;
pub(crate) mod optimizer;
mod planning;
pub(crate) mod portfolio;
mod reformulation;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    #[command(flatten)]
    Optimizer(optimizer::Benchmark),
    #[command(flatten)]
    Generators(generators::Benchmark),
    #[command(flatten)]
    Planning(planning::Benchmark),
    #[command(flatten)]
    Experiments(experiments::Benchmark),
    #[command(flatten)]
    Analysis(analysis::Benchmark),
    #[command(flatten)]
    Portfolio(portfolio::Benchmark),
    #[command(flatten)]
    LivePortfolio(portfolio::live::Benchmark),
    /// Learn encodings from small tasks, and run planners under them on large ones. Resumes.
    Reformulation(reformulation::Flags),
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Optimizer(benchmark) => benchmark.run(),
            Self::Generators(benchmark) => benchmark.run(),
            Self::Planning(benchmark) => benchmark.run(),
            Self::Experiments(benchmark) => benchmark.run(),
            Self::Analysis(benchmark) => benchmark.run(),
            Self::Portfolio(benchmark) => benchmark.run(),
            Self::LivePortfolio(benchmark) => benchmark.run(),
            Self::Reformulation(flags) => flags.run(),
        }
    }
}
