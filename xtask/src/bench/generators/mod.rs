//! Benchmarks of generators.

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {}
    }
}
