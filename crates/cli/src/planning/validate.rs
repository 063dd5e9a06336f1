//! `bdl validate`: exit code 0 for a valid plan, 1 for an invalid one, 2 if it could not be checked.

use std::path::PathBuf;

use bdl::{Error, pddl::Verdict, planning::TaskError};
use serde_json::json;

use super::TaskFiles;
use crate::{Answer, Result, terminal};

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    task: TaskFiles,
    /// The plan, with one `(action argument...)` per step.
    plan: PathBuf,
    /// Print the verdict as JSON.
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn run(self) -> Result<Answer> {
        let verdict = match self.task.read() {
            Err(TaskError::Unsupported(why)) => Verdict::Unchecked(why),
            task => task?.validate(&self.plan)?,
        };
        let (line, json, answer) = match verdict {
            Verdict::Valid { cost, length } => (
                format!("valid: cost {cost}, length {length}"),
                json!({ "verdict": "valid", "cost": terminal::json_number(cost), "length": length }),
                Ok(Answer::Done),
            ),
            Verdict::Invalid(flaw) => (
                format!("invalid: {flaw}"),
                json!({ "verdict": "invalid", "step": flaw.step, "reason": flaw.reason }),
                Ok(Answer::No),
            ),
            Verdict::Unchecked(why) => (
                "could not check".into(),
                json!({ "verdict": "unchecked", "reason": why.to_string() }),
                Err(Error::input(why)),
            ),
        };
        if self.json {
            terminal::print_json(&json)?
        } else {
            terminal::print(line + "\n")?
        }
        answer
    }
}
