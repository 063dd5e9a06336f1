//! The `bdl` command: flags, progress and exit codes.
//!
//! It is a library so that an outside crate can add its own domains to the whole command.

mod analysis;
mod answer;
mod build;
mod completions;
mod dataset;
mod domain;
mod examples;
mod experiment;
mod force;
mod hunt;
mod planning;
mod portfolio;
mod reformulation;
mod suites;
mod terminal;

use std::{panic, process::ExitCode};

use answer::{Answer, report};
use bdl::{Error, Result, domain::Registry};
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

/// Runs the command that this process was started with.
pub fn main(domains: Registry) -> ExitCode {
    let answer = panic::catch_unwind(|| run(&domains)).unwrap_or_else(|_| {
        Err(Error::internal("this is a fault in bdl; runs that had ended are in the store"))
    });
    ExitCode::from(match answer {
        Ok(Answer::Done) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Code(code)) => code,
        Err(error) => report(&error),
    })
}

/// All commands and flags. Help, completions and the manual's reference are made from this.
pub fn command() -> clap::Command {
    let verbose = Arg::new("verbose").long("verbose").action(ArgAction::SetTrue).global(true);
    let verbose = verbose.help("Say what was decided, and why").display_order(usize::MAX);
    examples::attach(Command::command().arg(verbose))
}

fn run(domains: &Registry) -> Result<Answer> {
    let matches = command().get_matches();
    terminal::set_verbose(matches.get_flag("verbose"));
    match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Domain(command) => command.run(domains),
        Command::Build(command) => command.run(domains),
        Command::Experiment(command) => command.run(domains),
        Command::Analysis(command) => command.run(),
        Command::Planning(command) => command.run(),
        Command::Hunt(flags) => flags.run(domains),
        Command::Dataset(flags) => flags.run(domains),
        Command::Portfolio(command) => command.run(),
        Command::Reformulation(command) => command.run(),
        Command::Completions { shell } => completions::print(shell, &command()),
    }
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
    Analysis(Box<analysis::Command>),
    #[command(flatten)]
    Planning(planning::Command),
    /// Find the smallest task on which a planner crashes, is wrong, or is slow.
    Hunt(Box<hunt::Flags>),
    /// Write training and test tasks of which no two are equal up to renaming.
    Dataset(Box<dataset::Flags>),
    /// Learn, judge and explain portfolios of planners.
    #[command(subcommand)]
    Portfolio(portfolio::Command),
    /// Learn and use other encodings of a domain: macros and entanglements.
    #[command(subcommand)]
    Reformulation(reformulation::Command),
    /// Print a script with which a shell completes commands and flags.
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
}
