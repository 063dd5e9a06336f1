//! Benchmarks, reproduction and scaffolding: `cargo xtask --help`.

mod docs;
mod install;
mod new_domain;
mod slurm;
mod wheel;

use clap::Parser;

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(benchmark) => benchmark.run(),
        Task::Docs(flags) => flags.run(),
        Task::InstallCheck(flags) => flags.run(),
        Task::NewDomain(flags) => flags.run(),
        Task::Reproduce(flags) => std::process::exit(flags.run()),
        Task::Slurm(flags) => flags.run(),
        Task::Wheel(flags) => flags.run(),
    }
}

/// Chores of the bdl project.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Measure speed or quality, beside the peers where there are any.
    Bench(bdl_bench::Flags),
    /// Write the generated pages under `docs/reference` again.
    Docs(docs::Flags),
    /// Install the last commit from git and from its packaged crates, and build a set with each.
    InstallCheck(install::Flags),
    /// Create a crate under `domains/` and add it to the built-in domains.
    NewDomain(new_domain::Flags),
    /// Compute the results of the papers again, and report each beside its published value.
    Reproduce(bdl_reproduce::Flags),
    /// Run a command beside a throw-away one-node Slurm (needs root).
    Slurm(slurm::Flags),
    /// Build one wheel with the Python module and the command.
    Wheel(wheel::Flags),
}

#[test]
fn the_flags_of_all_chores_fit_together() {
    <Task as clap::CommandFactory>::command().debug_assert();
}
