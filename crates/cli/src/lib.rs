//! The `bdl` command: flags, progress and exit codes.
//!
//! It is a library so that an outside crate can add its own domains to the whole command.

mod analysis;
mod build;
mod domain;
mod experiment;
mod planning;
mod terminal;

use std::process::ExitCode;

use bdl::{Error, Result, domain::Registry};
use clap::Parser;

/// Runs the command that this process was started with.
pub fn main(domains: Registry) -> ExitCode {
    let answer = match Command::parse() {
        Command::Domain(command) => command.run(&domains),
        Command::Build(command) => command.run(&domains),
        Command::Experiment(command) => command.run(&domains),
        Command::Analysis(command) => command.run(),
        Command::Planning(command) => command.run(),
    };
    ExitCode::from(match answer {
        Ok(Answer::Done) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Code(code)) => code,
        Err(error) => {
            terminal::message(format_args!("error: {error}"));
            match error {
                Error::Input(_) => 2,
                Error::Internal(_) => 3,
                Error::Interrupted => 130,
            }
        }
    })
}

/// Build planning benchmarks that tell planners apart, run planners on them, and say what the
/// results mean.
#[derive(Parser)]
#[command(name = "bdl", version)]
enum Command {
    #[command(flatten)]
    Domain(domain::Command),
    #[command(flatten)]
    Build(build::Command),
    #[command(flatten)]
    Experiment(experiment::Command),
    #[command(flatten)]
    Analysis(analysis::Command),
    #[command(flatten)]
    Planning(planning::Command),
}

/// How a command that did its work ends.
enum Answer {
    Done,
    /// A negative answer, such as no plan or an invalid one.
    No,
    /// An exit code that only `bdl` itself reads, from one of its own workers.
    Code(u8),
}
