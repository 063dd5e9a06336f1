//! The tasks of one domain, from the smallest that its spec allows upwards.

use std::collections::HashSet;

use bdl_exec::Digest;
use bdl_spec::{Parameters, Spec, Track, Value};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    Error, Result,
    domain::{Domain, TaskText},
};

/// After so many draws in a row without a new task, the domain has no more to offer.
const MOST_MISSES: usize = 50;
/// Larger tasks cost us more time than they cost a fast planner.
const MOST_BYTES: usize = 200_000;

pub(super) struct Ladder<'a> {
    pub(super) domain: &'a Domain,
    /// The planner time that its tasks have taken.
    pub(super) spent: f64,
    pub(super) floor: Parameters,
    /// The level of the last task, and the highest so far.
    level: usize,
    top: usize,
    /// The lowest level that was too hard, and the time limit under which it was.
    ceiling: Option<(usize, f64)>,
    seen: HashSet<Digest>,
    random: ChaCha8Rng,
}

/// A generated task, and how to get it again.
#[derive(Clone)]
pub(super) struct GeneratedTask {
    pub(super) parameters: Parameters,
    pub(super) seed: u64,
    pub(super) task: TaskText,
}

impl<'a> Ladder<'a> {
    pub(super) fn new(domain: &'a Domain, seed: u64) -> Result<Self> {
        let spec = domain.spec();
        let (_, tasks) = spec
            .sample(Track::default(), 2)
            .map_err(|excluded| Error::input(spec.explain(&excluded)))?;
        let mut floor = tasks[0].clone();
        let lower = |floor: &Parameters| {
            growing(spec, floor)
                .filter(|&(_, value)| value > 1)
                .find_map(|(at, value)| with_value(spec, floor, at, Value::Int(value - 1)))
        };
        while let Some(lower) = lower(&floor) {
            floor = lower;
        }
        let random = ChaCha8Rng::seed_from_u64(Digest::of(&(seed, domain.name())).short());
        Ok(Self {
            domain,
            spent: 0.0,
            floor,
            level: 0,
            top: 0,
            ceiling: None,
            seen: HashSet::new(),
            random,
        })
    }

    /// A task that it has not given before. It climbs until tasks are too hard for the `limit`, and
    /// then draws from the levels below.
    pub(super) fn next(&mut self, limit: f64) -> Result<Option<GeneratedTask>> {
        self.ceiling.take_if(|(_, under)| limit > *under);
        let mut failure = None;
        for _ in 0..MOST_MISSES {
            self.level = match self.ceiling {
                Some((ceiling, _)) => self.random.random_range(0..ceiling.max(2)),
                None => self.top,
            };
            self.top = self.top.max(self.level + 1);
            let (parameters, seed) = (self.draw(), self.random.random_range(1..1_000_000));
            match self.domain.generate_usable(&parameters, seed) {
                Ok(task) if task.bytes() > MOST_BYTES && !self.seen.is_empty() => {
                    self.mark_too_hard(f64::INFINITY)
                }
                Ok(task) if self.seen.insert(task.content().digest()) => {
                    return Ok(Some(GeneratedTask { parameters, seed, task }));
                }
                Ok(_) => {}
                Err(error @ Error::Input(_)) => failure = Some(error),
                Err(error) => return Err(error),
            }
        }
        failure.filter(|_| self.seen.is_empty()).map_or(Ok(None), Err)
    }

    /// Records that the last task was too hard under `limit`, so that later ones come from below it.
    pub(super) fn mark_too_hard(&mut self, limit: f64) {
        (self.ceiling, self.top) = (Some((self.level, limit)), self.level);
    }

    /// Raises random parameters of the floor by 1. Their number grows ever faster with the level.
    fn draw(&mut self) -> Parameters {
        let (spec, mut parameters) = (self.domain.spec(), self.floor.clone());
        for at in 0..parameters.len() {
            let level = spec.levels(at).and_then(|levels| levels.choose(&mut self.random).cloned());
            parameters = level
                .and_then(|value| with_value(spec, &parameters, at, value))
                .unwrap_or(parameters);
        }
        for _ in 0..self.level + self.level * self.level / 8 {
            let raised: Vec<_> = growing(spec, &parameters)
                .filter_map(|(at, value)| with_value(spec, &parameters, at, Value::Int(value + 1)))
                .collect();
            parameters = raised.choose(&mut self.random).cloned().unwrap_or(parameters);
        }
        parameters
    }
}

/// The position and the value of each whole number that the spec lets grow.
pub(super) fn growing<'a>(
    spec: &'a Spec,
    parameters: &'a Parameters,
) -> impl Iterator<Item = (usize, i64)> + 'a {
    let all = spec.params().iter().zip(parameters.iter()).enumerate();
    all.filter(|(_, (param, _))| param.grows)
        .filter_map(|(at, (_, value))| Some((at, value.to_int()?)))
}

/// The parameters with one value changed, if the spec allows that.
pub(super) fn with_value(
    spec: &Spec,
    parameters: &Parameters,
    at: usize,
    value: Value,
) -> Option<Parameters> {
    let mut values = parameters.to_vec();
    values[at] = value;
    Some(values.into_iter().collect()).filter(|changed| spec.require(changed).is_ok())
}
