//! Making a finding smaller: first through its generator, and then part by part.

use bdl_spec::Value;

use super::{
    examiner::Examiner,
    fault::Evidence,
    ladder::{GeneratedTask, Ladder, growing, with_value},
};
use crate::{Error, Result, domain::TaskText};

/// Lowers each parameter to its floor, halfway there, or by 1, as long as the fault remains.
pub(super) fn lower_parameters(
    examiner: &mut Examiner,
    ladder: &Ladder,
    generated: &mut GeneratedTask,
    evidence: &mut Evidence,
    limit: f64,
) -> Result<()> {
    let spec = ladder.domain.spec();
    for (at, floor) in growing(spec, &ladder.floor) {
        'lower: while let Some(value) =
            generated.parameters[at].to_int::<i64>().filter(|&value| value > floor)
        {
            let mut values = vec![floor, i64::midpoint(floor, value), value - 1];
            values.dedup();
            for parameters in values
                .into_iter()
                .filter_map(|value| with_value(spec, &generated.parameters, at, Value::Int(value)))
                .collect::<Vec<_>>()
            {
                let task = match ladder.domain.generate_usable(&parameters, generated.seed) {
                    Err(Error::Input(_)) => continue,
                    task => task?,
                };
                if let Some(smaller) = examiner.reproduce(&evidence.fault, task.clone(), limit)? {
                    (*generated, *evidence) =
                        (GeneratedTask { parameters, task, seed: generated.seed }, smaller);
                    continue 'lower;
                }
            }
            break;
        }
    }
    Ok(())
}

/// Returns whether it came to its end within the budget. The evidence holds however it ends.
pub(super) fn remove_parts(
    examiner: &mut Examiner,
    evidence: &mut Evidence,
    limit: f64,
) -> Result<bool> {
    let plans =
        |evidence: &Evidence| evidence.task.witness.iter().chain(&evidence.plan).cloned().collect();
    let Some(task) = evidence.task.read() else { return Ok(false) };
    let ended = bdl_shrink::shrink(task, plans(evidence), |[domain, problem]| {
        if examiner.allowance.left() <= examiner.start_up[0] {
            return Err(None);
        }
        let task = TaskText {
            domain: domain.clone(),
            problem: problem.clone(),
            witness: evidence.task.witness.clone(),
        };
        let smaller = examiner.reproduce(&evidence.fault, task, limit).map_err(Some)?;
        Ok(smaller.map(|smaller| {
            *evidence = smaller;
            plans(evidence)
        }))
    });
    match ended {
        Err(Some(error)) => Err(error),
        ended => Ok(ended.is_ok()),
    }
}
