//! Two planners on some tasks: who solves more, who is faster, whose plans are cheaper.

use std::ops::Range;

use bdl_runs::{Domain, Results, Run};
use serde::Serialize;

use crate::{Clock, Estimate, Ratio, Time, Verdict, classical};

/// The same run, made again, easily takes a tenth more or less time.
const TIMING_NOISE: f64 = 0.1;
const COST_NOISE: f64 = 0.01;

/// How planner A does against planner B.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    /// The tasks on which both were run.
    pub tasks: usize,
    /// The other tasks, which are left out.
    pub missing: usize,
    /// Who solves more.
    pub coverage: Coverage,
    /// Who is faster.
    pub speed: Advantage,
    /// Whose plans are cheaper, on the tasks that both solve.
    pub cost: Advantage,
}

/// The tasks that two planners solve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// By McNemar's exact test.
    pub verdict: Verdict,
    /// Solved by both.
    pub both: usize,
    /// Solved by A alone.
    pub only_a: usize,
    /// Solved by B alone.
    pub only_b: usize,
    /// Solved by neither.
    pub neither: usize,
    /// A's share of solved tasks less B's, with Bonett and Price's interval.
    pub difference: Estimate,
}

/// Who needs less of something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Advantage {
    /// By the ratio's test.
    pub verdict: Verdict,
    /// None unless at least two tasks say something about it.
    #[serde(flatten)]
    pub ratio: Option<Ratio>,
}

impl Duel {
    /// Compares two columns of a table on some of its rows.
    pub fn new(
        results: &Results,
        clock: &Clock,
        tasks: Range<usize>,
        planners: [usize; 2],
    ) -> Self {
        let pairs = || paired_runs(results, tasks.clone(), planners).map(|(_, runs)| runs);
        let count = |solved| pairs().filter(|runs| runs.map(Run::is_solved) == solved).count();
        let coverage =
            Coverage::new([[true, true], [true, false], [false, true], [false, false]].map(count));
        let times = pairs().map(|[a, b]| (clock.time(a), clock.time(b)));
        let costs = pairs().filter_map(|[a, b]| Some(positive_costs(a.cost?, b.cost?)));
        let made = pairs().count();
        Self {
            tasks: made,
            missing: tasks.len() - made,
            coverage,
            speed: Advantage::new(Ratio::fit(times, TIMING_NOISE)),
            cost: Advantage::new(Ratio::fit(costs, COST_NOISE)),
        }
    }

    /// The duel in each domain of a table, with verdicts that allow for the number of domains.
    pub fn by_domain(results: &Results, clock: &Clock, planners: [usize; 2]) -> Vec<Self> {
        let duel = |domain: &Domain| Self::new(results, clock, domain.tasks.clone(), planners);
        let mut duels: Vec<_> = results.domains().iter().map(duel).collect();
        Self::correct(&mut duels);
        duels
    }

    /// Withdraws the verdicts that do not survive Holm's correction for all of `duels`.
    pub fn correct<'a>(duels: impl IntoIterator<Item = &'a mut Self>) {
        let (mut coverage, mut speed, mut cost) = (Vec::new(), Vec::new(), Vec::new());
        for duel in duels {
            let p_value = classical::mcnemar(duel.coverage.only_a, duel.coverage.only_b);
            coverage.push((p_value, &mut duel.coverage.verdict));
            speed.extend(duel.speed.ratio.map(|ratio| (ratio.p_value, &mut duel.speed.verdict)));
            cost.extend(duel.cost.ratio.map(|ratio| (ratio.p_value, &mut duel.cost.verdict)));
        }
        [coverage, speed, cost].into_iter().for_each(correct);
    }
}

/// Withdraws those of a family of verdicts, each with its p-value, that Holm's correction rejects.
pub(crate) fn correct(family: Vec<(f64, &mut Verdict)>) {
    let p_values: Vec<f64> = family.iter().map(|test| test.0).collect();
    for (p_value, (_, verdict)) in classical::holm(&p_values).into_iter().zip(family) {
        *verdict = Verdict::new(p_value, *verdict == Verdict::A);
    }
}

/// The rows in which both planners were run, each with those runs.
pub fn paired_runs(
    results: &Results,
    tasks: Range<usize>,
    planners: [usize; 2],
) -> impl Iterator<Item = (usize, [&Run; 2])> {
    let rows = tasks.map(move |task| (task, planners.map(|planner| results.run(task, planner))));
    rows.filter(|(_, runs)| runs.iter().all(|run| run.outcome.was_run()))
}

/// A free plan has no ratio to another. It counts as costing half the other, or half a unit.
fn positive_costs(a: f64, b: f64) -> (Time, Time) {
    let free = if a + b > 0.0 { (a + b).min(1.0) / 2.0 } else { 1.0 };
    let positive = |cost: f64| Time::Exactly(if cost > 0.0 { cost } else { free });
    (positive(a), positive(b))
}

impl Coverage {
    fn new([both, only_a, only_b, neither]: [usize; 4]) -> Self {
        let tasks = (both + only_a + only_b + neither) as f64;
        let [a, b] = [only_a, only_b].map(|only| (only as f64 + 1.0) / (tasks + 2.0));
        let Estimate { low, high, .. } =
            Estimate::normal(a - b, ((a + b - (a - b).powi(2)) / (tasks + 2.0)).sqrt());
        let value = (only_a as f64 - only_b as f64) / tasks.max(1.0);
        let difference = Estimate { value, low: low.max(-1.0), high: high.min(1.0) };
        let verdict = Verdict::new(classical::mcnemar(only_a, only_b), only_a > only_b);
        Self { verdict, both, only_a, only_b, neither, difference }
    }
}

impl Advantage {
    fn new(ratio: Option<Ratio>) -> Self {
        let verdict = |ratio: Ratio| Verdict::new(ratio.p_value, ratio.b_over_a.value > 1.0);
        Self { verdict: ratio.map_or(Verdict::CannotTell, verdict), ratio }
    }
}
