//! Benchmarks, reproduction and scaffolding: `cargo xtask --help`.

mod bench;

use clap::Parser;

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(benchmark) => benchmark.run(),
    }
}

/// Chores of the bdl project.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Measure speed or quality, beside the peers where there are any.
    #[command(subcommand)]
    Bench(bench::Benchmark),
}
