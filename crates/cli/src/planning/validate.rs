//! `bdl validate`: exit code 0 for a valid plan, 1 for an invalid one, 2 if it could not be checked.

use std::{
    io::{self, BufRead, BufReader},
    path::{Path, PathBuf},
};

use bdl::{
    Error,
    pddl::Verdict,
    planning::{CheckedLine, TaskError, validate_lines},
};
use serde_json::{Value, json};

use super::TaskFiles;
use crate::{Answer, Result, terminal};

#[derive(clap::Args)]
#[command(override_usage = "bdl validate <DOMAIN> <PROBLEM> <PLAN> [--json]
       bdl validate --batch <FILE>")]
pub(crate) struct Flags {
    /// The PDDL domain.
    #[arg(required_unless_present = "batch")]
    domain: Option<PathBuf>,
    /// The PDDL problem.
    #[arg(required_unless_present = "batch")]
    problem: Option<PathBuf>,
    /// The plan, with one `(action argument...)` per step.
    #[arg(required_unless_present = "batch")]
    plan: Option<PathBuf>,
    /// Print the verdict as JSON.
    #[arg(long)]
    json: bool,
    /// Read lines of JSON with the texts `domain`, `problem` and `plan`, and print one with a verdict for each. `-` is standard input.
    #[arg(long, value_name = "FILE", conflicts_with = "domain")]
    batch: Option<PathBuf>,
}

impl Flags {
    pub(super) fn run(self) -> Result<Answer> {
        let (Some(domain), Some(problem), Some(plan)) = (self.domain, self.problem, self.plan)
        else {
            return batch(&self.batch.expect("clap demands a task or a batch"));
        };
        let (verdict, is_maximized) = match (TaskFiles { domain, problem }).read() {
            Err(TaskError::Unsupported(why)) => (Verdict::Unchecked(why), false),
            task => {
                let task = task?;
                (task.validate(&plan)?, task.problem.metric.is_some_and(|it| it.is_maximized))
            }
        };
        let (line, answer) = match &verdict {
            Verdict::Valid { cost, length } if is_maximized => (
                format!(
                    "valid: cost {cost}, length {length}; the metric, which is maximised, is {}",
                    0.0 - cost
                ),
                Ok(Answer::Done),
            ),
            Verdict::Valid { cost, length } => {
                (format!("valid: cost {cost}, length {length}"), Ok(Answer::Done))
            }
            Verdict::Invalid(flaw) => (format!("invalid: {flaw}"), Ok(Answer::No)),
            Verdict::Unchecked(why) => ("could not check".into(), Err(Error::input(why))),
        };
        if self.json {
            terminal::print_json(&to_json(verdict))?
        } else {
            terminal::print(line + "\n")?
        }
        answer
    }
}

/// The answer is no unless every plan is valid.
fn batch(file: &Path) -> Result<Answer> {
    let input: Box<dyn BufRead> = match file == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(fs_err::File::open(file)?)),
    };
    let (mut lines, mut valid, mut invalid) = (0, 0, 0);
    validate_lines(input, |verdicts| {
        let show = |CheckedLine { number, id, verdict }| {
            lines += 1;
            valid += usize::from(matches!(verdict, Ok(Verdict::Valid { .. })));
            invalid += usize::from(matches!(verdict, Ok(Verdict::Invalid(_))));
            let mut json = verdict.map_or_else(unchecked, to_json);
            json["line"] = number.into();
            if let Some(id) = id {
                json["id"] = id;
            }
            format!("{json}\n")
        };
        terminal::print(verdicts.into_iter().map(show).collect::<String>())
    })?;
    if lines == 0 {
        return Err(Error::input(format_args!("`{}` has no lines", file.display())));
    }
    let unchecked = lines - valid - invalid;
    terminal::message(format_args!(
        "valid plans: {valid} of {lines}, with {invalid} invalid and {unchecked} unchecked"
    ));
    Ok(if valid == lines { Answer::Done } else { Answer::No })
}

fn to_json(verdict: Verdict) -> Value {
    match verdict {
        Verdict::Valid { cost, length } => {
            json!({ "verdict": "valid", "cost": terminal::json_number(cost), "length": length })
        }
        Verdict::Invalid(flaw) => {
            json!({ "verdict": "invalid", "step": flaw.step, "reason": flaw.reason, "condition": flaw.condition })
        }
        Verdict::Unchecked(why) => unchecked(why.to_string()),
    }
}

fn unchecked(reason: String) -> Value {
    json!({ "verdict": "unchecked", "reason": reason })
}
