//! Asking the user's validator about a plan for a task that we cannot read.

use std::{env, time::Duration};

use bdl_pddl::{Flaw, Verdict};
use bdl_planners::Validator;
use bdl_process::{Ending, Limits, Scratch, Stop, Supervisor};
use bdl_source::Source;

use crate::{Error, Result};

/// Validating takes far less than planning, unless the planner's limit is very short.
const LEAST_TIME: Duration = Duration::from_secs(60);

/// The verdict, or why there is none. The texts are the domain, the problem and the plan.
pub(crate) fn ask(
    validator: &Validator,
    texts: [&Source; 3],
    limits: Limits,
    supervisor: &mut Supervisor,
    stop: &Stop,
) -> Result<Result<Verdict, String>> {
    let limits = Limits::new(limits.cpu.max(LEAST_TIME), limits.memory);
    let folder = Scratch::new_in(&env::temp_dir())?;
    let command = validator.prepare(texts, folder.path(), limits)?;
    let report = supervisor.run(&command, stop)?;
    let length = texts[2]
        .text
        .lines()
        .filter(|line| line.split(';').next().is_some_and(|it| !it.trim().is_empty()))
        .count();
    Ok(match report.ending {
        Ending::Stopped => return Err(Error::Interrupted),
        Ending::Exited(code) if validator.accepts(code, &report.log) => {
            match validator.cost(&report.log, length) {
                Some(cost) => Ok(Verdict::Valid { cost, length }),
                None => Err(format!("the validator prints no cost\n{}", report.log_tail())),
            }
        }
        // From there on, a shell reports that it could not start a program or that one was killed.
        Ending::Exited(..126 | 255) => {
            let reason = format!("the validator rejects it\n{}", report.log_tail());
            Ok(Verdict::Invalid(Flaw { step: None, reason, condition: None }))
        }
        ref ending => Err(format!("the validator {ending}\n{}", report.log_tail())),
    })
}
