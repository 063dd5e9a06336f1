//! Tasks that differ in one parameter of their generator.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use bdl_exec::TaskContent;
use bdl_spec::Parameters;
use itertools::Itertools;
use rayon::prelude::*;

use super::{NamedTask, Settings, SweepPoint};
use crate::{
    Error, Result,
    domain::{
        Domain,
        values::{Defaults, values},
    },
};

/// Far more than a curve needs, and few enough to refuse a slip at once.
const MOST_TASKS: usize = 100_000;
/// For all problem files together, since they are held in memory.
const MOST_BYTES: usize = 256 << 20;

/// One parameter varies, the others are held, and each value gets several seeds.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The parameter that varies.
    pub parameter: String,
    /// Its values: single ones, `FROM..TO` or `FROM..TO:STEP`, with commas between them.
    pub values: String,
    /// Values for other parameters. The rest get the smallest that suit every task of the sweep.
    pub held: Vec<(String, String)>,
    /// Tasks for each value.
    pub seeds: u64,
    /// The first of the seeds. All values get the same ones.
    pub first_seed: u64,
}

impl Sweep {
    /// Generates the tasks. One whose generator fails stays as a gap, unless all do.
    pub fn tasks(&self, domain: &Domain, settings: &Settings) -> Result<Vec<NamedTask>> {
        let spec = domain.spec();
        let varied = spec.param_index(&self.parameter)?;
        let values = values(&self.values)?;
        let seeds = if spec.is_deterministic() { 1 } else { self.seeds };
        if (values.len() as u64).saturating_mul(seeds) > MOST_TASKS as u64 {
            return Err(too_many());
        }
        let with_held =
            |value| self.held.iter().cloned().chain([(self.parameter.clone(), value)]).collect();
        let points =
            Defaults::new(spec).complete(&values.into_iter().map(with_held).collect_vec())?;
        let others = spec
            .params()
            .iter()
            .zip(points[0].iter())
            .filter(|(param, _)| param.name != self.parameter);
        let others = others.map(|(param, value)| format!("{}={value}", param.name)).join(" ");
        if !others.is_empty() {
            settings.notify.tell(format_args!("holding {others}"));
        }

        let seeds = (0..seeds).map(|offset| self.first_seed.wrapping_add(offset));
        let wanted = points.iter().cartesian_product(seeds).collect_vec();
        check_size(estimated_bytes(domain, &wanted, settings)?)?;
        let bytes = AtomicUsize::new(0);
        let generate = |&(parameters, seed): &(&Parameters, u64)| {
            if settings.stop.is_requested() {
                return Err(Error::Interrupted);
            }
            check_size(bytes.load(Relaxed))?;
            let mut checked = domain.generate_checked(parameters, seed)?;
            checked.task.witness = None;
            bytes.fetch_add(checked.task.problem.len(), Relaxed);
            Ok(checked)
        };
        let generated: Vec<_> = wanted.par_iter().map(generate).collect();
        check_size(bytes.into_inner())?;
        let mut errors = generated.iter().filter_map(|task| task.as_ref().err());
        let all_failed = generated.iter().all(Result::is_err);
        if let Some(error) = errors.find(|error| all_failed || !matches!(error, Error::Input(_))) {
            return Err(error.clone());
        }

        let mut seen = HashSet::new();
        let mut tasks = Vec::new();
        for (&(parameters, seed), checked) in wanted.iter().zip(generated) {
            let value = &parameters[varied];
            // The same task twice would count as two observations.
            if checked.as_ref().is_ok_and(|checked| !seen.insert((value, checked.fingerprint))) {
                continue;
            }
            let problem = format!("{}-{value}-seed-{seed}.pddl", self.parameter);
            let content = match &checked {
                Ok(checked) => {
                    Ok(TaskContent::from_text(&checked.task.domain, &checked.task.problem))
                }
                Err(error) => Err(error.to_string()),
            };
            let upper_bound = checked.as_ref().ok().and_then(|checked| checked.witness_cost);
            tasks.push(NamedTask {
                size: checked.ok().map(|checked| checked.size),
                parameters: Some(Box::new(spec.to_json(parameters))),
                upper_bound,
                sweep: Some(Box::new(SweepPoint {
                    parameter: self.parameter.clone(),
                    value: value.to_json(),
                    seed,
                })),
                ..NamedTask::new(domain.name().to_owned(), problem, content)
            });
        }
        if tasks.len() < wanted.len() {
            let repeats = wanted.len() - tasks.len();
            settings
                .notify
                .tell(format_args!("tasks left out because another seed gave the same: {repeats}"));
        }
        Ok(tasks)
    }
}

/// The size of all problems, judged by the middle one of each eighth. That errs low where tasks grow
/// ever faster. A sweep with few tasks is not worth judging.
fn estimated_bytes(
    domain: &Domain,
    wanted: &[(&Parameters, u64)],
    settings: &Settings,
) -> Result<usize> {
    const PARTS: usize = 8;
    let mut bytes = 0;
    if wanted.len() <= 4 * PARTS {
        return Ok(bytes);
    }
    for part in wanted.chunks(wanted.len().div_ceil(PARTS)) {
        let (parameters, seed) = part[part.len() / 2];
        match domain.generate(parameters, seed) {
            _ if settings.stop.is_requested() => return Err(Error::Interrupted),
            Ok(task) => bytes += task.problem.len() * part.len(),
            Err(Error::Input(_)) => {}
            Err(error) => return Err(error),
        }
        if bytes > MOST_BYTES {
            break;
        }
    }
    Ok(bytes)
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "the tasks of a sweep may take {} MiB, and these take about {} MiB or more\n\
         help: use fewer --seeds, or a step as in `1..3000:100`",
        MOST_BYTES >> 20,
        bytes >> 20
    )))
}

fn too_many() -> Error {
    Error::input(format_args!("a sweep has at most {MOST_TASKS} tasks"))
}
