//! How long training, evaluating and choosing take.

use anyhow::Result;
use bdl::{
    planning::Task,
    portfolio::{self, DescribedTask},
    stats::{quantile, sorted},
};
use cpu_time::ThreadTime;

use super::public::PublicSet;

/// The tasks that are chosen for, spread evenly over the benchmark.
const CHOICES: usize = 100;

pub(super) fn run(set: &mut PublicSet) -> Result<()> {
    let train = format!("train {}", PublicSet::TRAIN);
    let (trained, seconds) = set.public(&format!("{train} --method optimal"))?;
    println!("The optimal schedule, {}: {seconds:.2} s", trained["gap"]);
    let (_, seconds) = set.public("evaluate --leave-one-domain-out")?;
    println!("Leaving out each family, for the default and the yardsticks: {seconds:.2} s");
    let (_, seconds) = set.public(&train)?;
    println!("Training the default: {seconds:.2} s");

    let tasks = set.tasks()?;
    let mut times = Vec::new();
    for files in tasks.iter().step_by(tasks.len().div_ceil(CHOICES)) {
        let clock = ThreadTime::now();
        let portfolio = portfolio::read(&set.path(PublicSet::ANSWER))?;
        let read = clock.elapsed();
        let task = Task::read(&files.domain_file, &files.problem_file)?;
        let profile = DescribedTask::of_task(&portfolio, &task, &files.domain)?;
        let described = clock.elapsed();
        std::hint::black_box(portfolio.choose(profile.task()));
        let all = clock.elapsed();
        times.push([read, described - read, all - described, all]);
    }
    let steps = ["Reading the portfolio", "Features from PDDL", "Choosing", "All three"];
    for (index, step) in steps.iter().enumerate() {
        let times = sorted(times.iter().map(|times| times[index].as_secs_f64() * 1e3));
        let [median, most] = [0.5, 1.0].map(|share| quantile(&times, share));
        println!("{step}, {} tasks: median {median:.2} ms, at most {most:.2} ms", times.len());
    }
    Ok(())
}
