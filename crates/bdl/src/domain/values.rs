//! The values that a user gives for parameters, and those that are left open.

use std::iter;

use bdl_spec::{Parameters, Real, Spec, Track, Value};
use itertools::Itertools;

use crate::{Error, Result};

/// Far more than a curve needs, and few enough to refuse a slip at once.
pub(crate) const MOST_VALUES: usize = 100_000;

/// Fills in the parameters that a user leaves open, from the tasks of the spec's smallest sequence.
pub(crate) struct Defaults<'a> {
    spec: &'a Spec,
    sequence: Vec<Parameters>,
}

impl<'a> Defaults<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        const STEPS_TRIED: usize = 200;
        let sample = [STEPS_TRIED, 2]
            .into_iter()
            .find_map(|length| spec.sample(Track::default(), length).ok());
        Self { spec, sequence: sample.map(|(_, tasks)| tasks).unwrap_or_default() }
    }

    /// Completes each list of names and values from the same task: the first with which all meet the
    /// spec's requirements.
    pub(crate) fn complete(&self, given: &[Vec<(String, String)>]) -> Result<Vec<Parameters>> {
        let spec = self.spec;
        let with = |defaults: &[Value]| {
            let complete = |given: &Vec<(String, String)>| {
                let open = spec
                    .params()
                    .iter()
                    .zip(defaults)
                    .filter(|(param, _)| given.iter().all(|it| it.0 != param.name));
                let parameters = spec.from_pairs(
                    open.map(|(param, value)| (param.name.clone(), value.to_string()))
                        .chain(given.clone()),
                )?;
                spec.require(&parameters)?;
                Ok(parameters)
            };
            given.iter().map(complete).process_results(|all| all.unique().collect())
        };
        let first: Result<_> = with(self.sequence.first().map_or(&[], |task| task));
        first.or_else(|error| {
            self.sequence.iter().skip(1).find_map(|task| with(task).ok()).ok_or(error)
        })
    }
}

/// Expands ranges exactly, so that `0.1..0.3:0.1` ends at 0.3.
pub(crate) fn values(text: &str) -> Result<Vec<String>> {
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
                        .take(MOST_VALUES + 1)
                        .map(|it| it.to_string()),
                );
            }
            _ => {
                return Err(Error::input(format_args!(
                    "`{item}` is not a rising range\nhelp: write it like `2..10` or `0.1..0.9:0.2`"
                )));
            }
        }
        if values.len() > MOST_VALUES {
            return Err(Error::input(format_args!("a parameter has at most {MOST_VALUES} values")));
        }
    }
    Ok(values)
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
