//! Trying a domain out before any planner time is spent on it.

use std::{
    collections::BTreeSet,
    thread,
    time::{Duration, Instant},
};

use bdl_source::Diagnostic;
use bdl_spec::{Configuration, Origin, Parameters, Range, Setting, Track};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{CheckedTask, Domain, Supply};
use crate::{Error, Result};

/// The length of a sample sequence, which is that of a default set.
const LENGTH: usize = 30;
/// The seed is tried on this task of the sample. The very first may leave nothing to chance.
const SEED_TASK: usize = 4;
const SEEDS: u64 = 5;
/// How many further values of the choices are tried.
const MOST_CHOICES: usize = 20;
/// A generator that takes its seed from the clock repeats itself for this long.
const CLOCK_TICK: Duration = Duration::from_secs(1);

/// What [`Domain::check`] has found. Faults are errors; this holds the rest.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Checkup {
    /// The domain's name.
    pub name: String,
    /// The names of its params.
    pub parameters: Vec<String>,
    /// The search space, as the spec would spell it.
    pub attributes: Vec<String>,
    /// Its `param`, `let` and `accelerate` statements, as they are written.
    pub declarations: Vec<String>,
    /// Whether the spec says that all tasks are solvable.
    pub solvable: bool,
    /// A small sequence for each track that has one.
    pub samples: Vec<Sample>,
    /// The tasks that were generated and type-checked.
    pub trials: Vec<Trial>,
    /// What the generator makes of its seed.
    pub randomness: Option<Randomness>,
    /// The tasks of a spec without a generator.
    pub pool: Option<PoolSummary>,
    /// What the user should put right. Each begins with `warning: `.
    pub warnings: Vec<String>,
}

/// One sequence of the spec.
#[derive(Clone, Debug, Serialize)]
pub struct Sample {
    /// The track whose rules it meets.
    pub track: Track,
    /// Its bases, slopes and choices.
    pub configuration: String,
    /// The parameters of its tasks, by name.
    pub tasks: Vec<Map<String, Json>>,
}

/// One generated task.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// Its parameters, by name.
    pub parameters: Map<String, Json>,
    /// The number of its objects.
    pub objects: usize,
    /// The cost of its witness, which is valid.
    pub witness_cost: Option<f64>,
}

/// What a generator makes of its seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Randomness {
    /// One seed gives one task, and other seeds give others.
    Seeded,
    /// All seeds give one task, as the spec says.
    Deterministic,
    /// All seeds give one task, although the spec does not say `deterministic`.
    SeedIgnored,
    /// One seed gives different files.
    NotReproducible,
}

/// A pool, all of whose tasks are type-correct.
#[derive(Clone, Debug, Serialize)]
pub struct PoolSummary {
    /// The number of problem files.
    pub tasks: usize,
    /// How many of them repeat another.
    pub duplicates: usize,
    /// The groups that the `by` pattern forms.
    pub groups: Vec<String>,
    /// Whether the spec says that all tasks are solvable.
    pub solvable: bool,
}

impl Domain {
    /// Unfolds a sample sequence, tries the generator on it and probes the seed, or reads the pool.
    pub fn check(&self) -> Result<Checkup> {
        let mut checkup = Checkup {
            name: self.name().to_owned(),
            parameters: self.spec.params().iter().map(|param| param.name.clone()).collect(),
            attributes: self.spec.attributes().iter().map(ToString::to_string).collect(),
            declarations: self.spec.declarations().to_vec(),
            solvable: self.spec.origin().is_solvable(),
            ..Checkup::default()
        };
        match &self.supply {
            Supply::Pool(pool) => self.check_pool(pool.solvable, &mut checkup)?,
            _ => self.check_generator(&mut checkup)?,
        }
        // One fault of a generator or of a domain file recurs in every task.
        let headline = |warning: &String| warning.lines().next().map(String::from);
        checkup.warnings = checkup.warnings.into_iter().unique_by(headline).collect();
        Ok(checkup)
    }

    fn check_pool(&self, solvable: bool, checkup: &mut Checkup) -> Result<()> {
        let tasks = self.pool()?;
        let read = tasks.par_iter().map(|task| task.read().map(|it| (it.fingerprint, it.warnings)));
        let mut distinct = BTreeSet::new();
        for outcome in read.collect::<Vec<_>>() {
            let (fingerprint, warnings) = outcome?;
            distinct.insert(fingerprint);
            checkup.warnings.extend(warnings);
        }
        checkup.pool = Some(PoolSummary {
            tasks: tasks.len(),
            duplicates: tasks.len() - distinct.len(),
            groups: tasks.into_iter().filter_map(|task| task.group).unique().collect(),
            solvable,
        });
        Ok(())
    }

    fn check_generator(&self, checkup: &mut Checkup) -> Result<()> {
        let (track, configuration, tasks) = self.sample(checkup)?;
        let middle = &tasks[SEED_TASK.min(tasks.len() - 1)];
        let other_choices = self
            .other_choices(&configuration)
            .filter_map(|other| self.spec.sequence(&other, track, 1).ok()?.pop());
        let trials = [&tasks[0], middle, &tasks[tasks.len() - 1]].into_iter().cloned();
        for parameters in trials.chain(other_choices.take(MOST_CHOICES)).unique() {
            let task = self.generate_checked(&parameters, 1)?;
            if task.goal_holds {
                let parameters = self.spec.describe(&parameters);
                checkup
                    .warnings
                    .push(format!("warning: the goal holds from the start\n  with {parameters}"));
            }
            checkup.trials.push(Trial {
                parameters: self.spec.to_json(&parameters),
                objects: task.objects,
                witness_cost: task.witness_cost,
            });
            checkup.warnings.extend(task.warnings);
        }
        let randomness = self.randomness(middle)?;
        checkup.randomness = Some(randomness);
        let advice = self.seed_advice(randomness).into_iter().chain(self.unused_params());
        checkup.warnings.extend(advice.map(|advice| advice.warning(self.spec.source())));
        Ok(())
    }

    /// Notes a sample for each track, and returns the first.
    fn sample(&self, checkup: &mut Checkup) -> Result<(Track, Configuration, Vec<Parameters>)> {
        let mut found = None;
        let mut reason = String::new();
        for track in Track::ALL {
            match self.spec.sample(track, LENGTH) {
                Ok((configuration, tasks)) => {
                    checkup.samples.push(Sample {
                        track,
                        configuration: self.spec.describe_configuration(&configuration),
                        tasks: tasks.iter().map(|task| self.spec.to_json(task)).collect(),
                    });
                    found.get_or_insert((track, configuration, tasks));
                }
                Err(excluded) => {
                    reason = format!("with the lowest bases, {}", self.spec.explain(&excluded));
                    checkup.warnings.push(format!(
                        "warning: found no sequence for the {track} track; {reason}"
                    ));
                }
            }
        }
        found.ok_or_else(|| {
            Error::input(format_args!("found no sequence that {} allows; {reason}", self.name()))
        })
    }

    /// The configurations that differ from this one in a single choice.
    fn other_choices(&self, configuration: &Configuration) -> impl Iterator<Item = Configuration> {
        self.spec.attributes().iter().enumerate().flat_map(move |(index, attribute)| {
            let values = match &attribute.range {
                Range::Choice(values) => values.len(),
                _ => 0,
            };
            let settings = (0..values).map(Setting::Choice);
            settings.filter(move |other| *other != configuration.0[index]).map(move |setting| {
                let mut other = configuration.clone();
                other.0[index] = setting;
                other
            })
        })
    }

    fn randomness(&self, parameters: &Parameters) -> Result<Randomness> {
        let first = self.generate_checked(parameters, 1)?;
        let since_first = Instant::now();
        let differs = |other: CheckedTask| other.fingerprint != first.fingerprint;
        let varies = (2..=SEEDS)
            .map(|seed| self.generate_checked(parameters, seed))
            .process_results(|mut others| others.any(differs))?;
        if !varies && matches!(self.supply, Supply::Outside(_)) {
            thread::sleep(CLOCK_TICK.saturating_sub(since_first.elapsed()));
        }
        // A generator that picks among few tasks at random may repeat one by luck.
        for _ in 1..SEEDS {
            let again = self.generate(parameters, 1)?;
            if (&again.domain, &again.problem) != (&first.task.domain, &first.task.problem) {
                return Ok(Randomness::NotReproducible);
            }
        }
        Ok(match (varies, self.spec.is_deterministic()) {
            (true, _) => Randomness::Seeded,
            (false, true) => Randomness::Deterministic,
            (false, false) => Randomness::SeedIgnored,
        })
    }

    fn seed_advice(&self, randomness: Randomness) -> Option<Diagnostic> {
        let (span, takes_seed) = match self.spec.origin() {
            Origin::Command(command) => (command.span.clone(), command.takes_seed()),
            _ => (self.spec.name_span(), true),
        };
        let (message, hint) = match randomness {
            Randomness::NotReproducible => (
                "the generator is not reproducible: one seed gave different files",
                "a set could not be made again; look for a clock, or for the order of a hash table",
            ),
            Randomness::SeedIgnored => (
                "the generator ignores the seed: several seeds gave the same task",
                "if it has no randomness, add a line `deterministic` to the spec",
            ),
            Randomness::Seeded if self.spec.is_deterministic() => (
                "the spec says `deterministic`, but other seeds gave other tasks",
                "remove that line, so that a set may use the same parameters twice",
            ),
            Randomness::Seeded | Randomness::Deterministic => return None,
        };
        let advice = Diagnostic::new(span, message).hint(hint);
        Some(if takes_seed { advice } else { advice.label("this has no `{seed}`") })
    }

    fn unused_params(&self) -> impl Iterator<Item = Diagnostic> {
        self.spec.params().iter().enumerate().filter_map(|(index, param)| {
            let Origin::Command(command) = self.spec.origin() else { return None };
            let message = format!("the generator never receives `{}`", param.name);
            let hint = format!("put `{{{}}}` in the command, or declare it with `let`", param.name);
            let unused = Diagnostic::new(param.span.clone(), message).hint(hint);
            (!command.takes_param(index)).then_some(unused)
        })
    }
}
