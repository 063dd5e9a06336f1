//! The optimiser against simulated planners, scored on draws that it never saw.

use std::{ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use bdl_checkout::data;
use bdl_optimize::{Candidate, Ending, Method, Observation, Optimizer, Settings};
use bdl_scaling::{PerRole, Role, TimeScale, penalty};
use bdl_spec::{Parameters, Setting, Spec};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, distr::Open01};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{
    figures::{MEMORY_LIMIT, TIME_LIMIT, cpu_seconds, mean, published_scale},
    network::Times,
    simulator::numbers,
    smooth::SmoothSimulator,
};

const FRESH_DRAWS: usize = 512;

/// The score of each sequence that an answer lacks.
const MISSING: f64 = 20.0;

/// A task is relevant to its sequence if a median time lies between this and the cut-off.
const RELEVANT_SECONDS: f64 = 2.0;

/// Tune on simulated planners, and score the answer on fresh draws.
#[derive(clap::Args)]
pub struct Yardstick {
    /// A folder with one JSON file for each pair of simulated planners [default: the project's].
    #[arg(long, value_name = "DIR")]
    simulators: Option<PathBuf>,
    /// The budget for each pair, in hours of simulated planner time.
    #[arg(long, value_name = "H", default_value_t = 0.5)]
    hours: f64,
    /// Repeat with so many seeds.
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The first of the seeds.
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_seed: u64,
    /// Ask for so many probes at a time, and answer none before all are handed out.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    in_flight: u16,
    /// How to tune.
    #[arg(long, default_value = "model", value_parser = ["model", "published"])]
    method: String,
    /// Fail if the mean penalty is above this.
    #[arg(long, value_name = "PENALTY", default_value_t = f64::INFINITY, hide_default_value = true)]
    at_most: f64,
    /// Print one entry for each pair and seed.
    #[arg(long)]
    json: bool,
}

/// How to tune.
#[derive(Clone, Copy)]
pub struct Trial {
    pub method: Method,
    pub hours: f64,
    pub in_flight: usize,
}

/// The scores of several answers.
#[derive(Serialize, Deserialize)]
pub struct Means {
    pub penalty: f64,
    pub gates: f64,
}

/// One answer, with its scores.
#[derive(Serialize)]
pub struct Entry {
    domain: String,
    track: String,
    seed: u64,
    hours_spent: f64,
    fresh_penalty: f64,
    /// What the optimiser claimed for the judged sequences.
    own_penalty: f64,
    gate_pass_rate: f64,
    probes: usize,
    /// The optimiser's own, over all threads.
    cpu_seconds: f64,
    sequences: Vec<Vec<Vec<serde_json::Number>>>,
}

impl Yardstick {
    pub fn run(self) -> Result<()> {
        ensure!(self.hours >= 0.0 && self.hours.is_finite(), "--hours must not be negative");
        let method = if self.method == "model" { Method::Model } else { Method::Published };
        let trial = Trial { method, hours: self.hours, in_flight: self.in_flight.into() };
        let folder = self.simulators.unwrap_or_else(|| data::path(SmoothSimulator::FOLDER));
        let seeds = self.first_seed..self.first_seed.saturating_add(self.seeds);
        let mut entries = Vec::new();
        for simulator in SmoothSimulator::read_all(&folder)? {
            entries.extend(trial.repeat(&simulator, seeds.clone())?);
        }
        if self.json {
            println!("{}", serde_json::to_string(&entries)?);
        } else {
            println!("{:<18} penalty  claimed  gates  hours  probes  CPU s", "simulated");
            for pair in entries.chunks(self.seeds as usize) {
                print_row(&format!("{}-{}", pair[0].domain, pair[0].track), pair);
            }
            print_row("mean", &entries);
        }
        ensure!(
            Means::of(&entries).penalty <= self.at_most,
            "the penalty is above {}",
            self.at_most
        );
        Ok(())
    }
}

impl Trial {
    /// An answer for each seed.
    pub fn repeat(self, simulator: &SmoothSimulator, seeds: Range<u64>) -> Result<Vec<Entry>> {
        let spec = simulator.spec()?;
        seeds.map(|seed| self.tune(simulator, &spec, seed)).collect()
    }

    fn tune(self, simulator: &SmoothSimulator, spec: &Spec, seed: u64) -> Result<Entry> {
        let mut noise = ChaCha8Rng::seed_from_u64(seed);
        noise.set_stream(1);
        let mut run = |role, task: &_| simulator.times(role, task).quantile(noise.sample(Open01));

        // As in a build, the start-up is measured on the smallest task and paid for.
        let track = simulator.track();
        let (_, smallest) =
            spec.sample(track, 1).map_err(|why| anyhow::anyhow!(spec.explain(&why)))?;
        let longest = published_scale(PerRole::default()).floor(Role::Baseline) / 3.0;
        let start_up = PerRole::from_fn(|role| run(role, &smallest[0]).min(longest));
        let start_ups = start_up.baseline + start_up.state_of_the_art;
        let settings = Settings {
            track,
            scale: TimeScale::new(TIME_LIMIT, start_up),
            memory_limit: MEMORY_LIMIT,
            length: 30,
            seed,
            budget: self.hours * 3600.0 - start_ups,
            method: self.method,
        };

        let started = cpu_seconds();
        let mut optimizer = Optimizer::new(spec, settings)?;
        let mut probes = 0;
        loop {
            let batch = optimizer.ask(self.in_flight);
            if batch.is_empty() {
                break;
            }
            probes += batch.len();
            for probe in batch {
                let seconds = run(probe.role, &probe.parameters);
                let ending = if seconds < probe.limit {
                    Ending::Solved { seconds, memory: None }
                } else {
                    Ending::OutOfTime { seconds: probe.limit, memory: None }
                };
                optimizer.tell(probe.id, Observation { charge: seconds.min(probe.limit), ending });
            }
        }
        let candidates = optimizer.candidates();
        let cpu_seconds = cpu_seconds() - started;

        let judged = judged(simulator, &candidates);
        noise.set_stream(2);
        let scores = judged.iter().map(|it| score(simulator, spec, it, &mut noise)).collect_vec();
        let missing = (simulator.sequences_judged - judged.len()) as f64;
        let total = scores.iter().map(|score| score.penalty).sum::<f64>() + MISSING * missing;
        let vector =
            |task: &Parameters| numbers(task).iter().map(|n| n.to_string().parse()).try_collect();
        let vectors =
            |it: &&Candidate| it.tasks.iter().map(|it| vector(&it.parameters)).try_collect();
        Ok(Entry {
            domain: simulator.domain.clone(),
            track: simulator.track.clone(),
            seed,
            hours_spent: (optimizer.spent() + start_ups) / 3600.0,
            fresh_penalty: total / simulator.sequences_judged as f64,
            own_penalty: mean(judged.iter().map(|candidate| candidate.penalty)),
            gate_pass_rate: mean(scores.iter().map(|score| score.gate_pass_rate)),
            probes,
            cpu_seconds,
            sequences: judged.iter().map(vectors).try_collect()?,
        })
    }
}

impl Means {
    pub fn of(entries: &[Entry]) -> Self {
        Self {
            penalty: mean(entries.iter().map(|entry| entry.fresh_penalty)),
            gates: mean(entries.iter().map(|entry| entry.gate_pass_rate)),
        }
    }
}

/// The first candidates that, by the true medians, repeat no earlier one.
fn judged<'a>(simulator: &SmoothSimulator, candidates: &'a [Candidate]) -> Vec<&'a Candidate> {
    let window = RELEVANT_SECONDS..=published_scale(PerRole::default()).cut_off();
    let is_relevant = |task: &&Parameters| {
        Role::ALL.iter().any(|&role| window.contains(&simulator.times(role, task).quantile(0.5)))
    };
    let contains_most_of = |one: &Candidate, other: &Candidate| {
        let tasks = other.tasks.iter().map(|task| &task.parameters);
        let relevant = tasks.filter(is_relevant).collect_vec();
        let shared = one.tasks.iter().filter(|task| relevant.contains(&&task.parameters)).count();
        5 * shared >= 4 * relevant.len()
    };
    let mut judged: Vec<&Candidate> = Vec::new();
    for next in candidates {
        let repeats = |it: &&Candidate| contains_most_of(it, next) && contains_most_of(next, it);
        if judged.len() < simulator.sequences_judged && !judged.iter().any(repeats) {
            judged.push(next);
        }
    }
    judged
}

struct Score {
    penalty: f64,
    gate_pass_rate: f64,
}

/// The means over fresh draws, at the published thresholds.
fn score(
    simulator: &SmoothSimulator,
    spec: &Spec,
    candidate: &Candidate,
    noise: &mut ChaCha8Rng,
) -> Score {
    let scale = published_scale(PerRole::default());
    let times: PerRole<Vec<Times>> = PerRole::from_fn(|role| {
        candidate.tasks.iter().map(|task| simulator.times(role, &task.parameters)).collect()
    });
    let mut draw = |times: &Times| times.quantile(noise.sample(Open01));
    let penalties = (0..FRESH_DRAWS).cartesian_product(Role::ALL).map(|(_, role)| {
        let solved = times[role].iter().map(&mut draw).take_while(|&time| time <= scale.cut_off());
        penalty(&solved.map(Some).collect_vec(), scale.floor(role))
    });
    let penalty = penalties.sum::<f64>() / FRESH_DRAWS as f64;

    let base = |setting: &Setting| match *setting {
        Setting::Linear { base, .. } | Setting::Grid { base, .. } => Some(base),
        Setting::Choice(_) => None,
    };
    let is_waived = candidate.configuration.0.iter().map(base).eq(spec.lowest().0.iter().map(base));
    let mut passes = || times.baseline.iter().zip(scale.gates()).all(|(it, gate)| draw(it) <= gate);
    Score {
        penalty,
        gate_pass_rate: mean((0..FRESH_DRAWS).map(|_| f64::from(is_waived || passes()))),
    }
}

fn print_row(name: &str, entries: &[Entry]) {
    let Means { penalty, gates } = Means::of(entries);
    let of = |value: fn(&Entry) -> f64| mean(entries.iter().map(value));
    println!(
        "{name:<18} {penalty:7.2}  {:7.2}  {gates:5.2}  {:5.2}  {:6.0}  {:5.2}",
        of(|entry| entry.own_penalty),
        of(|entry| entry.hours_spent),
        of(|entry| entry.probes as f64),
        of(|entry| entry.cpu_seconds),
    );
}
