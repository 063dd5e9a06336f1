//! The benchmarks behind the figures in the docs, grouped by what they measure.

#![expect(missing_docs, reason = "its public items are only what the reproduction shares")]

pub mod analysis;
mod experiments;
mod fitting;
mod generators;
mod live;
mod planning;
pub mod portfolio;
mod reformulation;

use anyhow::Result;
use bdl_simulate::{ablation, budget, builds, frontier, yardstick};

#[derive(clap::Args)]
pub struct Flags {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    Builds(builds::Builds),
    Ablation(ablation::Ablation),
    Optimizer(yardstick::Yardstick),
    Frontier(frontier::Frontier),
    Budget(budget::Budget),
    /// Fit the simulators of `builds` to real runs. It takes half an hour of planner time, and resumes.
    Fit(fitting::Flags),
    #[command(flatten)]
    Live(live::Benchmark),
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
            Benchmark::Builds(benchmark) => benchmark.run(),
            Benchmark::Ablation(benchmark) => benchmark.run(),
            Benchmark::Frontier(benchmark) => benchmark.run(),
            Benchmark::Budget(benchmark) => benchmark.run(),
            Benchmark::Fit(benchmark) => benchmark.run(),
            Benchmark::Live(benchmark) => benchmark.run(),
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
