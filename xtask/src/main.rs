//! Benchmarks, reproduction and scaffolding: `cargo xtask --help`.

mod bench;
mod new_domain;
mod slurm;

use clap::Parser;

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(benchmark) => benchmark.run(),
        Task::NewDomain(flags) => flags.run(),
        Task::Slurm(flags) => flags.run(),
    }
}

/// Chores of the bdl project.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Measure speed or quality, beside the peers where there are any.
    #[command(subcommand)]
    Bench(bench::Benchmark),
    /// Create a crate under `domains/` and add it to the built-in domains.
    NewDomain(new_domain::Flags),
    /// Run a command beside a throw-away one-node Slurm (needs root).
    Slurm(slurm::Flags),
}
