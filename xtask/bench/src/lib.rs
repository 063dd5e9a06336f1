//! The benchmarks behind the figures in the docs, grouped by what they measure.

#![expect(missing_docs, reason = "its public items are only what the reproduction shares")]

pub mod analysis;
mod experiments;
mod generators;
pub mod optimizer;
mod planning;
pub mod portfolio;
mod reformulation;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Flags {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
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

impl Flags {
    /// Measures, and prints the figures.
    pub fn run(self) -> Result<()> {
        match self.benchmark {
            Benchmark::Optimizer(benchmark) => benchmark.run(),
            Benchmark::Generators(benchmark) => benchmark.run(),
            Benchmark::Planning(benchmark) => benchmark.run(),
            Benchmark::Experiments(benchmark) => benchmark.run(),
            Benchmark::Analysis(benchmark) => benchmark.run(),
            Benchmark::Portfolio(benchmark) => benchmark.run(),
            Benchmark::LivePortfolio(benchmark) => benchmark.run(),
            Benchmark::Reformulation(flags) => flags.run(),
        }
    }
}
