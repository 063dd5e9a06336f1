//! The `bdl` command: flags, progress and exit codes.
//!
//! It is a library so that an outside crate can add its own domains to the whole command.

mod analysis;
mod build;
mod domain;
mod experiment;
mod planning;
mod portfolio;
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
        Command::Portfolio(command) => command.run(),
    };
    ExitCode::from(match answer {
        Ok(Answer::Done) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Code(code)) => code,
        Err(error) => report(&error),
    })
}

/// Tells the user of an error, and returns its exit code.
fn report(error: &Error) -> u8 {
    let (heading, code) = match error {
        Error::Detached => ("", 0),
        Error::Input(_) => ("error: ", 2),
        Error::Internal(_) => ("error: ", 3),
        Error::Interrupted => ("", 130),
    };
    terminal::message(format_args!("{heading}{error}"));
    code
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
    /// Learn, judge and explain portfolios of planners.
    #[command(subcommand)]
    Portfolio(portfolio::Command),
}

/// How a command that did its work ends.
enum Answer {
    Done,
    /// A negative answer, such as no plan or an invalid one.
    No,
    /// An exit code whose cause has been reported.
    Code(u8),
}
