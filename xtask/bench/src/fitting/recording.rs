//! Real runs of the embedded planners along random sequences, for a simulator to be fitted to.

use std::time::Duration;

use anyhow::{Result, bail};
use bdl::{
    domain::Domain,
    exec::{Job, Next, Runner, TaskContent},
    experiment::Settings,
    runs::Outcome,
};
use bdl_simulate::{fit::RecordedRun, simulator::numbers};
use bdl_spec::{Configuration, Parameters, Range, Setting, Spec, Track};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The limit of the simulated builds, and of the longest recorded runs.
pub(super) const TIME_LIMIT: f64 = 3.0;

/// The planner time for each planner on each domain.
const SECONDS_PER_PLANNER: f64 = 30.0;

/// One sequence in so many is run at the full limit, and the others at a tenth of it.
const FULL_LIMIT_ONE_IN: usize = 6;

/// Generating is not charged, so a domain whose tasks are all easy must end in another way.
const MOST_SEQUENCES: usize = 60;

/// No planner solves a task of so many bytes within the limit.
const LARGEST_TASK: usize = 10 << 20;

/// Runs the planners up random sequences, each until it has failed a few times in a row.
pub(super) fn record(
    domain: &Domain,
    track: Track,
    names: &[&str],
    settings: &Settings,
) -> Result<Vec<RecordedRun>> {
    let (spec, planners) = (domain.spec(), settings.planners(names)?);
    let journal = settings.journal(&domain.name(), "recording runs for a simulator", &[])?;
    let mut runner = settings.runner(&journal)?;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut runs: Vec<RecordedRun> = Vec::new();
    for index in 0..MOST_SEQUENCES {
        let spent: f64 = runs.iter().map(|run| run.seconds).sum();
        if spent > SECONDS_PER_PLANNER * names.len() as f64 {
            break;
        }
        let (limit, seeds, patience) = if index % FULL_LIMIT_ONE_IN == 0 {
            (TIME_LIMIT, 1, 1)
        } else {
            (TIME_LIMIT / 10.0, 2, 3)
        };
        let limits = settings.limits_at(Duration::from_secs_f64(limit));
        let sequence = random_sequence(spec, track, &mut random);
        let mut failures_in_a_row = vec![0; names.len()];
        // Every step of a slowly growing sequence would cost much and add little.
        let steps = std::iter::successors(Some(0), |step| Some(step + 1 + step / 4));
        for (parameters, _) in
            steps.map_while(|step| sequence.get(step)).cartesian_product(0..seeds)
        {
            let seed = random.random_range(0..1 << 30);
            let left = failures_in_a_row.iter().positions(|&it| it < patience).collect_vec();
            if left.is_empty() {
                break;
            }
            let Ok(files) = domain.generate(parameters, seed) else { continue };
            if files.problem.len() > LARGEST_TASK {
                break;
            }
            let task = TaskContent::from_text(&files.domain, &files.problem);
            for planner in left {
                let job = Job {
                    planner: planners[planner].clone(),
                    task: task.clone(),
                    limits,
                    repetition: 0,
                };
                let run = finish(&mut runner, job)?;
                let is_solved = run.outcome == Outcome::Solved;
                failures_in_a_row[planner] =
                    if is_solved { 0 } else { failures_in_a_row[planner] + 1 };
                if is_solved || run.outcome.hit_a_limit() {
                    let (seconds, memory) = (run.seconds(), run.peak_memory);
                    let parameters = numbers(parameters);
                    runs.push(RecordedRun {
                        planner,
                        parameters,
                        seed,
                        is_solved,
                        seconds,
                        memory,
                    });
                }
            }
        }
    }
    Ok(runs)
}

fn finish(runner: &mut Runner, job: Job) -> Result<bdl::exec::Run> {
    runner.submit(job)?;
    let Next::Finished(finished) = runner.wait()? else { bail!("a run was lost") };
    Ok(finished.run)
}

/// It leans to low bases and slopes, since most of a space is out of reach from the first task on.
fn random_sequence(spec: &Spec, track: Track, random: &mut ChaCha8Rng) -> Vec<Parameters> {
    loop {
        let Configuration(mut settings) = spec.draw(random);
        let lean: f64 = random.random_range(0.0..if track == Track::Optimal { 0.6 } else { 1.0 });
        for (setting, attribute) in settings.iter_mut().zip(spec.attributes()) {
            if let (
                Setting::Linear { base, slope } | Setting::Grid { base, slope, .. },
                Range::Linear { base: bases, slope: slopes }
                | Range::Grid { base: bases, slope: slopes, .. },
            ) = (setting, &attribute.range)
            {
                let toward = |lowest: i64, value: i64| {
                    lowest + (lean * (value - lowest) as f64).round() as i64
                };
                *base = toward(*bases.start(), *base);
                *slope = toward(*slopes.hundredths.start().min(slope), *slope);
            }
        }
        if let Ok(tasks) = spec.sequence(&Configuration(settings), track, 30) {
            return tasks;
        }
    }
}
