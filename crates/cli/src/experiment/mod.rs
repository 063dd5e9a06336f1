//! `bdl run`, `bdl sweep`, `bdl status`, `bdl clean`, `bdl planners`, and what workers are asked to do.

mod clean;
mod flags;
mod planners;
mod run;
mod status;
mod summary;
pub(crate) mod units;

use std::path::PathBuf;

use bdl::{
    domain::Registry,
    exec::Stop,
    experiment::{SUPERVISE, supervise},
    slurm,
};
pub(crate) use flags::{RunFlags, WorkerFlags, command_line, parse_limit, worker};
pub(crate) use units::parse_duration;

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run planners on benchmark tasks.
    Run(run::Run),
    /// Run planners on tasks that differ in one generator parameter.
    Sweep(run::Sweep),
    /// Show the store's unfinished work, also on Slurm.
    Status(status::Status),
    /// Remove the store's runs that no command will use again, or all that are old.
    Clean(clean::Clean),
    /// List the planners that are available here, and how to install the rest.
    Planners(planners::Planners),
    /// Run commands under limits for another bdl process.
    #[command(name = SUPERVISE, hide = true)]
    Supervise,
    /// Make the runs of one task of a Slurm array.
    #[command(name = slurm::WORK, hide = true)]
    ArrayTask { store: PathBuf, attempt: String, array: u64, index: usize },
}

impl Command {
    pub(crate) fn run(self, domains: &Registry) -> Result<Answer> {
        match self {
            Self::Run(command) => return command.run(),
            Self::Sweep(command) => return command.run(domains),
            Self::Status(command) => command.run()?,
            Self::Clean(command) => command.run()?,
            Self::Planners(command) => command.run()?,
            Self::Supervise => supervise()?,
            Self::ArrayTask { store, attempt, array, index } => {
                // Slurm hands the soft limits of the login shell to its jobs.
                bdl::exec::raise_inherited_limits()?;
                slurm::work(&store, &attempt, array, index, &worker()?, &Stop::on_signals()?)?;
            }
        }
        Ok(Answer::Done)
    }
}
