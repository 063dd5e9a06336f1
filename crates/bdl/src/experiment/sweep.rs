//! Tasks that differ in one parameter of their generator.

use std::{
    collections::HashSet,
    iter,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use bdl_exec::TaskContent;
use bdl_spec::{Parameters, Real, Spec, Track};
use itertools::Itertools;
use rayon::prelude::*;

use super::{NamedTask, Settings, SweepPoint};
use crate::{Error, Result, domain::Domain};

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
        let points = self.points(spec, &values)?;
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

    /// The parameters for each value. Those that the user left open come from the first task of
    /// the spec's smallest sequence with which every value meets the spec's requirements.
    fn points(&self, spec: &Spec, values: &[String]) -> Result<Vec<Parameters>> {
        const STEPS_TRIED: usize = 200;
        let is_open =
            |name: &str| name != self.parameter && self.held.iter().all(|(held, _)| held != name);
        let with_defaults = |defaults: &[bdl_spec::Value]| -> Result<Vec<Parameters>> {
            let open = spec.params().iter().zip(defaults).filter(|(param, _)| is_open(&param.name));
            let fixed = open
                .map(|(param, value)| (param.name.clone(), value.to_string()))
                .chain(self.held.clone());
            let point = |value: &String| {
                let parameters = spec
                    .from_pairs(fixed.clone().chain([(self.parameter.clone(), value.clone())]))?;
                spec.require(&parameters)?;
                Ok(parameters)
            };
            values.iter().map(point).process_results(|points| points.unique().collect())
        };
        let sequence = [STEPS_TRIED, 2]
            .into_iter()
            .find_map(|length| spec.sample(Track::default(), length).ok());
        let sequence = sequence.map(|(_, tasks)| tasks).unwrap_or_default();
        let first = with_defaults(sequence.first().map_or(&[], |task| task));
        first.or_else(|error| {
            sequence.iter().skip(1).find_map(|task| with_defaults(task).ok()).ok_or(error)
        })
    }
}

/// Expands ranges exactly, so that `0.1..0.3:0.1` ends at 0.3.
fn values(text: &str) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for item in text.split(',').map(str::trim) {
        let Some((from, rest)) = item.split_once("..") else {
            values.push(item.to_owned());
            continue;
        };
        let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
        match [from, to, step].map(|number| number.trim().parse::<Real>()) {
            [Ok(from), Ok(to), Ok(step)] if from <= to && step > Real::from(0) => {
                let range = iter::successors(Some(from), |value| value.checked_add(step).ok());
                values.extend(
                    range
                        .take_while(|value| *value <= to)
                        .take(MOST_TASKS + 1)
                        .map(|it| it.to_string()),
                );
            }
            _ => {
                return Err(Error::input(format_args!(
                    "`{item}` is not a rising range\nhelp: write it like `2..10` or `0.1..0.9:0.2`"
                )));
            }
        }
        if values.len() > MOST_TASKS {
            return Err(too_many());
        }
    }
    Ok(values)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(values("1..3, 10..25:10,red").unwrap(), ["1", "2", "3", "10", "20", "red"]);
        assert_eq!(values("0.1..0.3:0.1").unwrap(), ["0.1", "0.2", "0.3"]);
        for bad in ["3..1", "1..3:0", "1..", "1..1000000000"] {
            assert!(values(bad).is_err(), "{bad}");
        }
    }
}
