//! Whole builds against simulated planners, each judged on seeds that it never saw.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use bdl_checkout::data;
use bdl_design::{
    Brief, Choice, Constants, Designer, GoodSet, Observation, Probe, Prober, Records, Refusal,
    Shortlist, StartUp, StartUpTask, Unmet,
};
use bdl_optimize::Method;
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale, USUAL_TASKS, penalty};
use bdl_spec::Spec;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    figures::{TIME_LIMIT, mean},
    simulator::{self, SimulatedTask, Simulator, read_folder},
    smooth::SmoothSimulator,
};

/// The seeds on which a set is judged. Probes have lower ones.
const FRESH_SEEDS: Range<u64> = 1 << 32..(1 << 32) + 64;

/// A set ends too soon if every task is more likely solved than not with so many times the limits.
const OUT_OF_REACH: f64 = 10.0;

/// As on two cores.
const IN_FLIGHT: usize = 2;

/// Build whole sets with simulated planners, and judge them on new seeds.
#[derive(clap::Args)]
pub struct Builds {
    /// A folder with one JSON file for each case, in our format or in that of `bench optimizer`
    /// [default: those fitted to our planners].
    #[arg(long, value_name = "DIR")]
    simulators: Option<PathBuf>,
    /// Repeat with so many seeds.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// The first of the seeds.
    #[arg(long, value_name = "N", default_value_t = 0)]
    first_seed: u64,
    /// Give a constant another value, as in `policy.rounds=5`.
    #[arg(long = "with", value_name = "GROUP.NAME=VALUE")]
    changes: Vec<String>,
    /// Leave out the cases that are held out, as while constants are chosen.
    #[arg(long)]
    tuning_only: bool,
    /// Print one entry for each case and seed.
    #[arg(long)]
    json: bool,
}

/// All that may differ between two designers.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Variant {
    #[serde(flatten)]
    pub constants: Constants,
    pub objective: GoodSet,
}

/// One build, with its scores.
#[derive(Serialize)]
pub struct Entry {
    pub case: String,
    pub held_out: bool,
    seed: u64,
    /// In time limits.
    pub spent: f64,
    /// `None` if the build gave no set.
    #[serde(flatten)]
    pub scores: Option<Scores>,
    /// Then this is its error.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Scores {
    /// The mean over the set's subsequences, each taken alone.
    pub fresh_penalty: f64,
    /// The tasks that the state of the art is forecast to solve, and those that it does on average.
    pub forecast: f64,
    pub solved: f64,
    pub solved_error: f64,
    /// The mean error on single copies of the set, which has their luck on top.
    pub drawn_error: f64,
    pub ends_too_soon: bool,
    pub sequences: usize,
}

impl Builds {
    pub fn run(self) -> Result<()> {
        let mut simulators =
            read_simulators(&self.simulators.unwrap_or_else(|| data::path(simulator::FOLDER)))?;
        simulators.retain(|it| !(self.tuning_only && it.held_out));
        let mut constants = serde_json::to_value(Variant::default())?;
        for change in &self.changes {
            let (name, value) = change.split_once('=').context("a change needs a `=`")?;
            let constant = constants.pointer_mut(&format!("/{}", name.replace('.', "/")));
            *constant.with_context(|| format!("there is no constant `{name}`"))? = value.parse()?;
        }
        let seeds = self.first_seed..self.first_seed.saturating_add(self.seeds);
        let entries = build_all(&simulators, seeds, serde_json::from_value(constants)?)?;
        if self.json {
            println!("{}", serde_json::to_string(&entries)?);
        } else {
            print(&entries);
        }
        Ok(())
    }
}

pub(crate) fn read_simulators(folder: &Path) -> Result<Vec<Simulator>> {
    read_folder(folder, |json| match serde_json::from_str::<serde_json::Value>(json)? {
        fields if fields.get("planners").is_some() => Ok(serde_json::from_value(fields)?),
        _ => SmoothSimulator::parse(json)?.for_builds(),
    })
}

/// A build for each simulator and seed, in that order.
fn build_all(simulators: &[Simulator], seeds: Range<u64>, variant: Variant) -> Result<Vec<Entry>> {
    let cases = simulators.iter().cartesian_product(seeds).collect_vec();
    cases.into_par_iter().map(|(simulator, seed)| build(simulator, seed, variant)).collect()
}

pub(crate) fn build(simulator: &Simulator, seed: u64, variant: Variant) -> Result<Entry> {
    let (spec, limit) = (simulator.parse_spec()?, simulator.time_limit);
    let brief = Brief {
        track: simulator.track()?,
        tasks: USUAL_TASKS,
        time_limit: limit,
        memory_limit: simulator.memory_limit,
        budget: Brief::BUDGET_IN_LIMITS * limit,
        seed,
        method: Method::Model,
        planners: simulator.planners.iter().map(|planner| planner.name.clone()).collect(),
        roles: simulator.roles.clone(),
        objective: Arc::new(variant.objective),
        constants: variant.constants,
    };
    let run = |parameters: &_, seed, planner, limit| {
        simulator.task(&spec, parameters).run(planner, seed, limit, simulator.memory_limit as f64)
    };

    let (_, smallest) = spec.sample(brief.track, 1).map_err(|why| anyhow!(spec.explain(&why)))?;
    let mut start_up = StartUp::new(&brief);
    let mut spent = serve(&mut start_up, |probe| match probe.task {
        StartUpTask::Smallest => run(&smallest[0], seed, probe.planner, probe.limit),
        StartUpTask::Tiny => {
            let seconds = simulator.planners[probe.planner].time.overhead * limit / TIME_LIMIT;
            Observation { outcome: Outcome::Solved, seconds, charge: seconds, memory: None }
        }
    });
    let calibration = start_up.finish().map_err(|it| anyhow!("{it:?} in {}", simulator.name()))?;
    let mut designer = Designer::new(&spec, &brief, &calibration, Records::default())?;
    spent += serve(&mut designer, |Probe { task, planner, limit, .. }| {
        run(&task.parameters, task.seed, planner, limit)
    });
    let mut shortlist = designer.finish();
    let choice = choose_what_can_be_generated(simulator, &spec, &mut shortlist);
    Ok(Entry {
        case: simulator.name(),
        held_out: simulator.held_out,
        seed,
        spent: spent / limit,
        scores: choice.as_ref().ok().map(|choice| score(simulator, &spec, &shortlist, choice)),
        error: choice.err().map(|unmet| unmet.explain(&spec, &brief)),
    })
}

/// Answers all probes, the one that ends first next. Returns the planner time spent.
fn serve<P: Prober>(prober: &mut P, run: impl Fn(Probe<P::Task>) -> Observation) -> f64 {
    let (mut now, mut spent, mut running) = (0.0, 0.0, Vec::new());
    loop {
        for probe in prober.ask(IN_FLIGHT - running.len()) {
            let (id, observation) = (probe.id, run(probe));
            running.push((now + observation.charge, id, observation));
        }
        running.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((end, id, observation)) = running.pop() else { return spent };
        (now, spent) = (end, spent + observation.charge);
        prober.tell(id, observation);
    }
}

fn choose_what_can_be_generated(
    simulator: &Simulator,
    spec: &Spec,
    shortlist: &mut Shortlist,
) -> Result<Choice, Unmet> {
    loop {
        let choice = shortlist.choose()?;
        let mut steps = choice.steps().into_iter().map(|(_, step)| step);
        match steps
            .find(|step| !simulator.task(spec, shortlist.parameters(step)).can_be_generated())
        {
            Some(step) => shortlist.refuse(&choice, step, Refusal::Failed),
            None => return Ok(choice),
        }
    }
}

fn score(simulator: &Simulator, spec: &Spec, shortlist: &Shortlist, choice: &Choice) -> Scores {
    let limit = simulator.time_limit;
    let parts: Vec<Vec<SimulatedTask>> = (choice.parts.iter())
        .map(|part| {
            part.steps.iter().map(|step| simulator.task(spec, shortlist.parameters(step))).collect()
        })
        .collect();
    // The role's best time with so many times the limits, if it solves the task.
    let best = |task: &SimulatedTask, role: Role, seed, factor: f64| {
        let memory_limit = factor * simulator.memory_limit as f64;
        let runs = simulator.roles[role]
            .iter()
            .map(|&it| task.run(it, seed, factor * limit, memory_limit));
        runs.filter(|run| run.outcome == Outcome::Solved).map(|run| run.seconds).reduce(f64::min)
    };
    let chance_solved = |task, factor| {
        mean(
            FRESH_SEEDS
                .map(|seed| f64::from(best(task, Role::StateOfTheArt, seed, factor).is_some())),
        )
    };

    let overhead =
        |&planner: &usize| simulator.planners[planner].time.overhead * limit / TIME_LIMIT;
    let start_up =
        PerRole::from_fn(|role| simulator.roles[role].iter().map(overhead).fold(limit, f64::min));
    let scale = TimeScale::new(limit, start_up);
    let of_draw = |(part, seed): (&Vec<SimulatedTask>, u64)| {
        let of_role = |role| {
            let times = part
                .iter()
                .map(|task| best(task, role, seed, 1.0).filter(|&it| it < scale.cut_off()));
            penalty(&times.take_while(Option::is_some).collect_vec(), scale.floor(role))
        };
        Role::ALL.map(of_role).iter().sum()
    };
    let forecast = choice.expected_coverage(Role::StateOfTheArt);
    let solved = parts.iter().flatten().map(|task| chance_solved(task, 1.0)).sum();
    let solved_in_copy = |seed| {
        parts
            .iter()
            .flatten()
            .zip(0..)
            .filter(|&(task, at)| best(task, Role::StateOfTheArt, seed + (at << 8), 1.0).is_some())
            .count()
    };
    Scores {
        drawn_error: mean(FRESH_SEEDS.map(|seed| f64::abs(forecast - solved_in_copy(seed) as f64))),
        fresh_penalty: mean(parts.iter().cartesian_product(FRESH_SEEDS).map(of_draw)),
        forecast,
        solved,
        solved_error: f64::abs(forecast - solved),
        ends_too_soon: parts.iter().flatten().all(|task| chance_solved(task, OUT_OF_REACH) > 0.5),
        sequences: parts.len(),
    }
}

fn print(entries: &[Entry]) {
    println!(
        "{:<22} penalty  solved  error   bias  drawn  too soon  sequences  no set  limits spent",
        "simulated"
    );
    for case in entries.chunk_by(|a, b| a.case == b.case) {
        let mark = if case[0].held_out { "*" } else { "" };
        print_row(&format!("{}{mark}", case[0].case), &case.iter().collect_vec());
    }
    for (name, held_out) in [("mean, used in tuning", false), ("mean, * held out", true)] {
        let group = entries.iter().filter(|entry| entry.held_out == held_out).collect_vec();
        if !group.is_empty() {
            print_row(name, &group);
        }
    }
}

fn print_row(name: &str, entries: &[&Entry]) {
    let of =
        |figure: fn(Scores) -> f64| mean(entries.iter().filter_map(|it| it.scores).map(figure));
    println!(
        "{name:<22} {:7.2}  {:6.1}  {:5.2}  {:5.1}  {:5.2}  {:7.0}%  {:9.1}  {:6}  {:12.1}",
        of(|it| it.fresh_penalty),
        of(|it| it.solved),
        of(|it| it.solved_error),
        of(|it| it.forecast - it.solved),
        of(|it| it.drawn_error),
        100.0 * of(|it| f64::from(it.ends_too_soon)),
        of(|it| it.sequences as f64),
        entries.iter().filter(|entry| entry.scores.is_none()).count(),
        mean(entries.iter().map(|entry| entry.spent)),
    );
}
