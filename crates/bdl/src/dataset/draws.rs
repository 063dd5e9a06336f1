//! Drawing the tasks of all splits together, so that no two are equal up to renaming.

use std::{collections::VecDeque, sync::Arc};

use bdl_exec::Digest;
use bdl_formats::set::NamedValues;
use bdl_pddl::{Problem, Verdict, validate};
use bdl_renaming::{Classes, Shape};
use bdl_report::words::count;
use bdl_source::Source;
use bdl_spec::Parameters;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::split::Split;
use crate::{Error, Result, domain::Domain};

/// Far above real use. Telling so many apart takes some gigabytes.
const MOST_TASKS: usize = 2_000_000;
/// So many tasks are generated at once. It does not depend on the machine, so neither does the dataset.
const BATCH: usize = 256;
/// A combination of parameters counts as exhausted after `LEAST_MISSES + MISSES_PER_TASK * found`
/// draws in a row without a new task. If its tasks are equally likely, hardly any is then missed.
const LEAST_MISSES: usize = 200;
const MISSES_PER_TASK: usize = 10;
/// Outside generators take their seed as a signed number of 32 bits.
const SEEDS: u64 = (1 << 31) - 1;

/// One task of a dataset. It is a line of its split's file.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// The name of its split.
    pub split: String,
    /// The text of its domain.
    pub domain: Arc<str>,
    /// The text of its problem.
    pub problem: String,
    /// A valid plan, if there is a witness or a planner has found one.
    pub plan: Option<String>,
    /// The cost of that plan.
    pub cost: Option<f64>,
    /// Whether an optimal planner has found it.
    pub optimal: bool,
    /// What the generator was given.
    pub parameters: NamedValues,
    /// The generator's seed.
    pub seed: u64,
}

/// The tasks of all splits, mixed. It ends with an error if a split's space holds too few.
pub struct Draws {
    domain: Domain,
    spaces: Vec<Space>,
    classes: Classes,
    /// The domain that was last read, which is nearly always that of the next task too.
    last_domain: Option<(Arc<str>, bdl_pddl::Domain)>,
    seed: u64,
    ready: VecDeque<Record>,
}

struct Space {
    split: Split,
    points: Vec<Point>,
    /// The positions of the points that may still give new tasks. They take turns.
    open: VecDeque<usize>,
    found: usize,
    /// How often the generator gave no sound task, and why it last did not.
    failures: usize,
    last_failure: Option<Error>,
}

struct Point {
    parameters: Parameters,
    found: usize,
    misses: usize,
}

impl Draws {
    /// Checks the splits. Nothing is generated yet.
    pub fn new(domain: Domain, splits: &[Split], seed: u64) -> Result<Self> {
        if let Some(name) = splits.iter().map(|split| &split.name).duplicates().next() {
            return Err(Error::input(format_args!("two splits are named `{name}`")));
        } else if splits.iter().fold(0, |sum: usize, split| sum.saturating_add(split.tasks))
            > MOST_TASKS
        {
            return Err(Error::input(format_args!("a dataset has at most {MOST_TASKS} tasks")));
        }
        let space = |split: &Split| {
            let points = split
                .space(domain.spec())?
                .into_iter()
                .map(|parameters| Point { parameters, found: 0, misses: 0 })
                .collect_vec();
            // With fewer tasks than points, those that are taken must not be the smallest.
            let open = (0..points.len())
                .sorted_by_cached_key(|at| Digest::of(&(seed, at)).short())
                .collect();
            Result::<_>::Ok(Space {
                split: split.clone(),
                points,
                open,
                found: 0,
                failures: 0,
                last_failure: None,
            })
        };
        let (spaces, seed) =
            (splits.iter().map(space).try_collect()?, Digest::of(&seed).short() % SEEDS);
        Ok(Self {
            domain,
            spaces,
            classes: Classes::default(),
            last_domain: None,
            seed,
            ready: VecDeque::new(),
        })
    }

    /// Draws one batch, which may bring no new task. Returns `false` once all splits are full.
    pub fn advance(&mut self) -> Result<bool> {
        let wanted = self.plan()?;
        let draw = |&(split, point, seed): &(usize, usize, u64)| {
            self.draw(&self.spaces[split], point, seed)
        };
        let drawn: Vec<_> = wanted.par_iter().map(draw).collect();
        for (&(split, at, _), drawn) in wanted.iter().zip(drawn) {
            let space = &mut self.spaces[split];
            let point = &mut space.points[at];
            point.misses += 1;
            match drawn {
                Ok(Some((record, shape))) => {
                    if self.last_domain.is_none() {
                        self.last_domain = bdl_pddl::Domain::parse(&record.domain)
                            .ok()
                            .map(|read| (record.domain.clone(), read));
                    }
                    if self.classes.insert(shape).1 {
                        (space.found, point.found, point.misses) =
                            (space.found + 1, point.found + 1, 0);
                        self.ready.push_back(record);
                    }
                }
                Ok(None) => {}
                Err(error @ Error::Input(_)) => {
                    (space.failures, space.last_failure) = (space.failures + 1, Some(error))
                }
                Err(error) => return Err(error),
            }
        }
        Ok(!wanted.is_empty())
    }

    /// The next task that has been drawn, if any is waiting.
    pub fn pop(&mut self) -> Option<Record> {
        self.ready.pop_front()
    }

    /// For each split that leaves parameters out, the values that they get.
    pub fn defaults(&self) -> impl Iterator<Item = String> {
        self.spaces.iter().filter_map(|Space { split, points, .. }| {
            let params = self.domain.spec().params().iter().enumerate();
            let open = params.filter(|(_, param)| split.values.iter().all(|it| it.0 != param.name));
            let values = open.map(|(at, param)| {
                let values = points.iter().map(|point| &point.parameters[at]).unique();
                format!("{}={}", param.name, values.format(","))
            });
            let values = values.collect_vec();
            (!values.is_empty())
                .then(|| format!("the split `{}` has {}", split.name, values.join(" ")))
        })
    }

    /// A warning for each split on which the generator has failed. Other draws took the place of
    /// those, so such a split may lack a whole range of its parameters.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        self.spaces.iter().filter_map(Space::account_of_failures)
    }

    /// The split, the point and the seed of each draw. The split that is least full goes next, so
    /// that where two share a small space, each gets its share.
    fn plan(&mut self) -> Result<Vec<(usize, usize, u64)>> {
        let is_deterministic = self.domain.spec().is_deterministic();
        let (mut planned, mut wanted) = (vec![0; self.spaces.len()], Vec::new());
        while wanted.len() < BATCH {
            let fill = |at: usize| {
                (self.spaces[at].found + planned[at]) as f64 / self.spaces[at].split.tasks as f64
            };
            let Some(at) = (0..self.spaces.len())
                .filter(|&at| fill(at) < 1.0)
                .min_by(|&a, &b| fill(a).total_cmp(&fill(b)))
            else {
                break;
            };
            let space = &mut self.spaces[at];
            let Some(point) = space.open.pop_front() else {
                return if wanted.is_empty() { Err(self.too_few(at)) } else { Ok(wanted) };
            };
            let Point { found, misses, .. } = space.points[point];
            if misses < LEAST_MISSES + MISSES_PER_TASK * found {
                space.open.extend((!is_deterministic).then_some(point));
                self.seed = self.seed % SEEDS + 1;
                planned[at] += 1;
                wanted.push((at, point, self.seed));
            }
        }
        Ok(wanted)
    }

    /// `None` if the goal holds from the start.
    fn draw(&self, space: &Space, point: usize, seed: u64) -> Result<Option<(Record, Shape)>> {
        let parameters = &space.points[point].parameters;
        let task = self.domain.generate(parameters, seed)?;
        let unreadable = |error: bdl_pddl::ReadError, text: &str| {
            Error::input(error.locate(&Source::new("the generated task", text)))
        };
        let own;
        let (text, domain) =
            match self.last_domain.as_ref().filter(|(text, _)| **text == task.domain) {
                Some(known) => known,
                None => {
                    own = (
                        task.domain.as_str().into(),
                        bdl_pddl::Domain::parse(&task.domain)
                            .map_err(|it| unreadable(it, &task.domain))?,
                    );
                    &own
                }
            };
        let problem =
            Problem::parse(domain, &task.problem).map_err(|it| unreadable(it, &task.problem))?;
        let cost = match task
            .witness
            .as_ref()
            .map(|plan| validate(domain, &problem, &Source::new("the witness", plan)))
        {
            _ if problem.goal_holds_initially(domain) => return Ok(None),
            None => None,
            Some(Verdict::Valid { cost, .. }) => Some(cost),
            Some(Verdict::Invalid(flaw)) => {
                return Err(Error::input(format_args!(
                    "the generator's witness is invalid: {flaw}"
                )));
            }
            Some(Verdict::Unchecked(error)) => return Err(error.into()),
        };
        let (split, parameters) =
            (space.split.name.clone(), self.domain.spec().to_json(parameters));
        let record = Record {
            split,
            domain: text.clone(),
            problem: task.problem,
            plan: task.witness,
            cost,
            optimal: false,
            parameters,
            seed,
        };
        Ok(Some((record, Shape::new(domain, &problem))))
    }

    fn too_few(&self, at: usize) -> Error {
        let space @ Space { split: Split { name, tasks, .. }, found, last_failure, points, .. } =
            &self.spaces[at];
        if let Some(failure) = last_failure.clone().filter(|_| *found == 0) {
            return failure;
        }
        let others = self
            .spaces
            .iter()
            .filter(|other| other.split.name != *name)
            .flat_map(|other| &other.points);
        let taken: usize = others
            .filter(|other| points.iter().any(|own| own.parameters == other.parameters))
            .map(|other| other.found)
            .sum();
        let shared =
            if taken > 0 { format!(", of which other splits have {taken}") } else { String::new() };
        let failures =
            space.account_of_failures().map(|it| format!("\nnote: {it}")).unwrap_or_default();
        Error::input(format_args!(
            "the split `{name}` needs {tasks} tasks, but its parameters give only {} that differ up to renaming{shared}{failures}\n\
             help: ask for fewer, or widen its ranges",
            found + taken
        ))
    }
}

impl Space {
    fn account_of_failures(&self) -> Option<String> {
        let (draws, name) = (count(self.failures, "draw"), &self.split.name);
        let last = self.last_failure.as_ref()?;
        Some(format!(
            "the generator failed on {draws} for the split `{name}`. The last time: {last}"
        ))
    }
}

impl Iterator for Draws {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.advance() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    self.spaces.clear();
                    return Some(Err(error));
                }
            }
        }
        self.pop().map(Ok)
    }
}
