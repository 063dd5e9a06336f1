//! Sets that are built with real planners, and judged by planners that took no part.

mod judge;
mod rival;
mod sets;
mod workshop;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// Build default sets, and run the panel and outsiders on them. It takes CPU hours, and resumes.
    Sets(sets::Flags),
    /// Set our method against Autoscale's, with real planners. It takes CPU hours, and resumes.
    Rival(rival::Flags),
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Sets(flags) => flags.run(),
            Self::Rival(flags) => flags.run(),
        }
    }
}
