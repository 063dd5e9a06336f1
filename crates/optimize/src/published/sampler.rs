//! A tree-structured Parzen estimator over configurations.

use std::ops::RangeInclusive;

use bdl_spec::{Configuration, Range, Setting, Slopes};
use tpe::TpeOptimizer;

use crate::space::{Random, Space};

/// One estimator for each number of a configuration, in the order of [`numbers`].
pub(crate) struct Sampler(Vec<TpeOptimizer>);

impl Sampler {
    pub(crate) fn new(space: &Space) -> Self {
        let whole = |range: &RangeInclusive<i64>| {
            let range = tpe::range(*range.start() as f64, *range.end() as f64 + 1.0);
            TpeOptimizer::new(tpe::parzen_estimator(), range.expect("no range is empty"))
        };
        let one_of = |count| {
            let range = tpe::categorical_range(count).expect("no choice is empty");
            TpeOptimizer::new(tpe::histogram_estimator(), range)
        };
        let line = |base: &RangeInclusive<i64>, slope: &Slopes| {
            vec![whole(base), whole(&slope.hundredths), one_of(1 + usize::from(slope.may_be_off))]
        };
        let estimators = |range: &Range| match range {
            Range::Choice(values) => vec![one_of(values.len())],
            Range::Linear { base, slope } => line(base, slope),
            Range::Grid { base, slope, skew } => {
                line(base, slope).into_iter().chain([whole(skew)]).collect()
            }
        };
        Self(space.ranges().flat_map(estimators).collect())
    }

    pub(crate) fn ask(&mut self, space: &Space, random: &mut Random) -> Configuration {
        let mut estimators = self.0.iter_mut();
        let mut next = || {
            let estimator = estimators.next().expect("each number has an estimator");
            estimator.ask(random).expect("the ranges are finite").floor() as i64
        };
        let setting = |range: &Range| {
            if let Range::Choice(_) = range {
                return Setting::Choice(next() as usize);
            }
            let (base, rise, is_off) = (next(), next(), next() == 1);
            let slope = if is_off { 0 } else { rise };
            match range {
                Range::Grid { .. } => Setting::Grid { base, slope, skew: next() },
                _ => Setting::Linear { base, slope },
            }
        };
        Configuration(space.ranges().map(setting).collect())
    }

    pub(crate) fn tell(&mut self, space: &Space, configuration: &Configuration, score: f64) {
        let numbers = configuration.0.iter().zip(space.ranges()).flat_map(numbers);
        for (estimator, number) in self.0.iter_mut().zip(numbers) {
            // The middle of the interval that is rounded down to the number.
            let value = number.map_or(f64::NAN, |number| number as f64 + 0.5);
            estimator.tell(value, score).expect("settings are within their ranges");
        }
    }
}

/// A setting as base, slope, whether that is off, and skew. A slope that is off has no value.
fn numbers((setting, range): (&Setting, &Range)) -> Vec<Option<i64>> {
    let line = |base, slope, slopes: &Slopes| {
        let is_off = slope == 0 && slopes.may_be_off;
        vec![Some(base), (!is_off).then_some(slope), Some(is_off.into())]
    };
    match (*setting, range) {
        (Setting::Choice(choice), _) => vec![Some(choice as i64)],
        (Setting::Linear { base, slope }, Range::Linear { slope: slopes, .. }) => {
            line(base, slope, slopes)
        }
        (Setting::Grid { base, slope, skew }, Range::Grid { slope: slopes, .. }) => {
            [line(base, slope, slopes), vec![Some(skew)]].concat()
        }
        _ => unreachable!("a setting is of its range's kind"),
    }
}
