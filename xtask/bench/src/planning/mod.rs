//! Benchmarks of the embedded planners, the validator and features, beside Fast Downward and VAL.

mod corpus;
mod features;
mod laboratory;
mod numeric;
mod planners;
mod tracks;
mod validator;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// Run the embedded planners and Fast Downward on a sample of STRIPS tasks. Resumes.
    Planners(planners::Flags),
    /// Run a track's strongest planners beside their peers on Autoscale's released tasks. Resumes.
    Track(tracks::Flags),
    /// Compare verdicts and speed with VAL's, and optimal costs with Fast Downward's. Resumes.
    Validator(validator::Flags),
    /// Run the numeric planners beside ENHSP, and the validator beside VAL on ENHSP's plans. Resumes.
    Numeric(numeric::Flags),
    /// Time `bdl features` on a suite.
    Features(features::Flags),
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Planners(flags) => flags.run(),
            Self::Track(flags) => flags.run(),
            Self::Validator(flags) => flags.run(),
            Self::Numeric(flags) => flags.run(),
            Self::Features(flags) => flags.run(),
        }
    }
}
