//! The calls that one build makes to an outside generator, and what it may lose to those that hang.
//!
//! They are journalled. So a build that is resumed or repeated passes over the same seeds, without
//! waiting for any of them again.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use bdl_formats::set::GeneratorFailure;
use bdl_observe::units;
use bdl_spec::{Origin, Parameters};
use serde::{Deserialize, Serialize};

use super::{CheckedTask, Domain, FailedCall, Timing};
use crate::{Error, Result};

/// A failure that took this many seconds is not worth seeing twice.
const SLOW: f64 = 1.0;
/// Once the generator has hung, a call may take this many times as long as the slowest that worked.
/// The factor applies again after each slow failure, since the task may be larger than any before.
const MARGIN: f64 = 4.0;
/// Shorter limits would end sound calls on a busy machine.
const LEAST_PATIENCE: Timing = Timing { cpu: 0.1, wall: 1.0 };
/// After so many slow failures, the parameters are more likely at fault than the seeds.
const MOST_SLOW_FAILURES: i32 = 3;

/// What a build knows of its generator's calls.
pub(crate) struct Calls {
    /// The seconds on the clock that all hangs together may take.
    allowance: f64,
    /// What this command has lost of them. Earlier ones kept their own promises.
    lost: f64,
    known: BTreeMap<Key, Call>,
    /// Not in the journal yet.
    unsaved: Vec<Call>,
    /// The failures that this build has met, as the journal may hold those of an abandoned course.
    met: BTreeSet<(Parameters, u64)>,
}

/// The parameters as they are typed, and the seed.
type Key = (String, u64);

/// One call, as it is journalled.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Call {
    key: Key,
    took: Timing,
    failure: Option<FailedCall>,
}

/// A task with its seed, or the error that the seed gave.
pub(crate) type Seeded = Result<(u64, CheckedTask), String>;

impl Domain {
    /// The most seconds that a build with this budget loses to calls that hang. That is one call
    /// which waits for all that its spec allows, and half as much again for later ones, or more if
    /// the budget pays for many probes.
    pub(crate) fn allowance_for_hangs(&self, budget: f64) -> f64 {
        const LEAST: f64 = 30.0;
        let Origin::Command(command) = self.spec.origin() else { return 0.0 };
        (3.0 * command.time_limit.as_secs_f64()).max(budget / 2.0).max(LEAST)
    }
}

impl Calls {
    pub(crate) fn new(allowance: f64, journalled: Vec<Call>) -> Self {
        let known = journalled.into_iter().map(|call| (call.key.clone(), call)).collect();
        Self { allowance, lost: 0.0, known, unsaved: Vec::new(), met: BTreeSet::new() }
    }

    /// What each seed gives, until the generator seems stuck on these parameters.
    pub(crate) fn tasks(
        &mut self,
        domain: &Domain,
        parameters: &Parameters,
        seeds: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = Result<Seeded>> {
        seeds.scan(0, |slow_failures, seed| {
            (*slow_failures < MOST_SLOW_FAILURES)
                .then(|| self.make(domain, parameters, seed, slow_failures))
        })
    }

    /// The calls to add to the journal.
    pub(crate) fn take_unsaved(&mut self) -> Vec<Call> {
        mem::take(&mut self.unsaved)
    }

    /// All calls, for a journal that begins again.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Call> {
        self.known.values()
    }

    /// Lets slow failures be tried again, and says whether there were any.
    pub(crate) fn forgive(&mut self) -> bool {
        let before = self.known.len();
        self.known.retain(|_, call| !call.is_slow_failure());
        self.known.len() < before
    }

    /// The failed seeds for each parameters and cause, as a set records them.
    pub(crate) fn failures(&self, domain: &Domain) -> Vec<GeneratorFailure> {
        let mut seeds = BTreeMap::<_, Vec<u64>>::new();
        for (parameters, seed) in &self.met {
            let call = self.known.get(&(domain.spec().describe(parameters), *seed));
            if let Some(failure) = call.and_then(|call| call.failure.as_ref()) {
                seeds.entry((parameters, &failure.cause)).or_default().push(*seed);
            }
        }
        let entries = seeds.into_iter().map(|((parameters, cause), seeds)| GeneratorFailure {
            parameters: domain.spec().to_json(parameters),
            seeds,
            cause: cause.clone(),
        });
        entries.collect()
    }

    /// Calls the generator, unless that has failed slowly before.
    fn make(
        &mut self,
        domain: &Domain,
        parameters: &Parameters,
        seed: u64,
        slow_failures: &mut i32,
    ) -> Result<Seeded> {
        let key = (domain.spec().describe(parameters), seed);
        let known = self.known.get(&key);
        if known.is_none_or(|call| !call.is_slow_failure()) {
            let patience = self.patience(domain, known.is_some(), *slow_failures)?;
            let (outcome, took) = domain.generate_within(parameters, seed, patience)?;
            let call = Call { key: key.clone(), took, failure: outcome.as_ref().err().cloned() };
            self.lost += if call.has_hung() { took.wall } else { 0.0 };
            self.remember(call);
            if let Ok(task) = outcome {
                return Ok(Ok((seed, task)));
            }
        }
        self.met.insert((parameters.clone(), seed));
        let call = &self.known[&key];
        *slow_failures += i32::from(call.is_slow_failure());
        Ok(Err(call.failure.as_ref().expect("it has failed").message.clone()))
    }

    /// A call that ends as it did before keeps its first record, so that a repeated build writes the
    /// same bytes.
    fn remember(&mut self, call: Call) {
        let ending = |call: &Call| call.failure.as_ref().map(|failure| failure.has_hung);
        if self.known.get(&call.key).is_none_or(|known| ending(known) != ending(&call)) {
            self.unsaved.push(call.clone());
            self.known.insert(call.key.clone(), call);
        }
    }

    /// How long a call may take. It gets all that the spec allows if it has ended by itself before,
    /// or if the generator has never hung. So no clock chooses among a sound generator's seeds.
    fn patience(&self, domain: &Domain, is_known: bool, slow_failures: i32) -> Result<Timing> {
        let Some(hang) = self.all().find(|call| call.has_hung()) else {
            return Ok(Timing::UNLIMITED);
        };
        let usual = |clock: fn(Timing) -> f64| {
            let worked = self.all().filter(|call| call.failure.is_none());
            worked.map(|call| MARGIN * clock(call.took)).fold(clock(LEAST_PATIENCE), f64::max)
        };
        let (cpu, wall) = (usual(|it| it.cpu), usual(|it| it.wall));
        let left = self.allowance - self.lost;
        // With less than the slowest call has needed, sound ones would be taken for hangs.
        if left < LEAST_PATIENCE.wall.max(wall / MARGIN) {
            let (parameters, seed) = &hang.key;
            return Err(Error::input(format_args!(
                "the generator of {} has used up the {} allowed for calls that hang\n\
                 note: there were {} of them, such as that for {parameters} with seed {seed}\n\
                 help: a build goes on if you repeat it, and does not wait for these again; if the \
                 generator is only slow, give it more time with `within`",
                domain.name(),
                units::seconds(self.allowance),
                self.all().filter(|call| call.has_hung()).count(),
            )));
        }
        let factor = if is_known { f64::INFINITY } else { MARGIN.powi(slow_failures) };
        Ok(Timing { cpu: factor * cpu, wall: left.min(factor * wall) })
    }
}

impl Call {
    fn has_hung(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.has_hung)
    }

    fn is_slow_failure(&self) -> bool {
        self.has_hung() || self.failure.is_some() && self.took.wall >= SLOW
    }
}
