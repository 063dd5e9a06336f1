//! The benchmarks behind the figures in the docs, grouped by what they measure.

mod analysis;
mod command;
mod experiments;
mod generators;
mod optimizer;
mod planning;
mod portfolio;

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
        }
    }
}
