//! `bdl reformulation`.

mod learn;

use std::{ffi::OsString, path::PathBuf};

use bdl::{
    Error,
    pddl::Verdict,
    planning::Task,
    reformulation::{EncodingFile, Wrapper},
};
use serde_json::json;

use crate::{
    Answer, Result,
    force::ForceFlag,
    suites::SuiteFlags,
    terminal::{self, Terminal},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Learn macros and entanglements from plans for small tasks.
    Learn(Box<learn::Flags>),
    /// Write tasks under an encoding, as plain PDDL.
    Apply {
        /// A file that `learn` wrote.
        encoding: PathBuf,
        #[command(flatten)]
        suites: SuiteFlags,
        /// A new or empty folder.
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        force: ForceFlag,
    },
    /// Map a plan for a changed task back, and validate it against the original.
    Restore(Restore),
    /// Run a planner under an encoding for another bdl process.
    #[command(hide = true)]
    Run {
        #[arg(long)]
        encoding: PathBuf,
        domain: PathBuf,
        problem: PathBuf,
        #[arg(long)]
        plan: PathBuf,
        #[arg(long)]
        folder: PathBuf,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
}

#[derive(clap::Args)]
pub(crate) struct Restore {
    /// The file that the task was changed with.
    encoding: PathBuf,
    /// The original PDDL domain.
    domain: PathBuf,
    /// The original PDDL problem.
    problem: PathBuf,
    /// The plan for the changed task.
    plan: PathBuf,
    /// Print the plan and its cost as JSON.
    #[arg(long)]
    json: bool,
}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        match self {
            Self::Learn(flags) => flags.run().map(|()| Answer::Done),
            Self::Apply { encoding, suites, out, force } => {
                for omission in EncodingFile::read(&encoding)?.export(
                    &suites.tasks()?,
                    &out,
                    &force.writer(),
                )? {
                    terminal::message(format_args!("{omission}, whose tasks are unchanged"));
                }
                Ok(Answer::Done)
            }
            Self::Restore(flags) => flags.run(),
            Self::Run { encoding, domain, problem, plan, folder, command } => {
                let wrapper = Wrapper { encoding, domain, problem, plan, folder, command };
                wrapper.run(&Terminal::default()).map(Answer::Code)
            }
        }
    }
}

impl Restore {
    fn run(self) -> Result<Answer> {
        let task = Task::read(&self.domain, &self.problem)?;
        let restored = EncodingFile::read(&self.encoding)?.restore(&task, &self.plan)?;
        match &restored.verdict {
            Verdict::Valid { cost, length } if self.json => {
                let plan: Vec<_> = restored.steps.iter().map(ToString::to_string).collect();
                terminal::print_json(
                    &json!({ "cost": terminal::json_number(*cost), "length": length, "plan": plan }),
                )?;
            }
            Verdict::Valid { cost, .. } => {
                terminal::print(format_args!("{}; cost = {cost}\n", restored.text()))?;
            }
            Verdict::Invalid(flaw) => {
                terminal::message(format_args!("invalid for the original task: {flaw}"));
                return Ok(Answer::No);
            }
            Verdict::Unchecked(why) => return Err(Error::input(why)),
        }
        Ok(Answer::Done)
    }
}
