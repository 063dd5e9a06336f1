//! Two planners on some tasks: who solves more, who is faster, whose plans are cheaper.

use std::ops::Range;

use bdl_runs::{Domain, Results, Run};
use itertools::Itertools;
use serde::Serialize;

use crate::{Clock, Coverage, Ratio, Time, Verdict, classical, share_solved};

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

/// Who needs less of something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Advantage {
    /// By the ratio's test, or by the sign test if there are tasks `at_zero`.
    pub verdict: Verdict,
    /// None unless at least two tasks say something about it.
    #[serde(flatten)]
    pub ratio: Option<Ratio>,
    /// The tasks on which only A needs nothing at all, and those on which only B does. They have no ratio.
    pub at_zero: [usize; 2],
    #[serde(skip)]
    p_value: Option<f64>,
}

impl Duel {
    /// Compares two columns of a table on some of its rows.
    pub fn new(
        results: &Results,
        clock: &Clock,
        tasks: Range<usize>,
        planners: [usize; 2],
    ) -> Self {
        let pairs = || {
            let paired = paired_tasks(results, tasks.clone(), planners);
            paired.map(|task| planners.map(|planner| results.repetitions(task, planner)))
        };
        let times = pairs().map(|runs| runs.map(|runs| runs.iter().map(|run| clock.time(run))));
        let made = pairs().count();
        Self {
            tasks: made,
            missing: tasks.len() - made,
            coverage: Coverage::new(pairs()),
            speed: Advantage::new(Ratio::fit(times, TIMING_NOISE)),
            cost: Advantage::in_cost(&pairs().collect_vec()),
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
            coverage.push((duel.coverage.p_value, &mut duel.coverage.verdict));
            speed.extend(duel.speed.p_value.zip(Some(&mut duel.speed.verdict)));
            cost.extend(duel.cost.p_value.zip(Some(&mut duel.cost.verdict)));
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

/// The rows in which both planners were run.
pub fn paired_tasks(
    results: &Results,
    tasks: Range<usize>,
    planners: [usize; 2],
) -> impl Iterator<Item = usize> {
    tasks.filter(move |&task| {
        // The runs that a budget has chosen are no sample, so no test gets any.
        !results.is_budgeted()
            && planners.iter().all(|&planner| results.run(task, planner).outcome.was_run())
    })
}

/// Those of them that the first solves and the second does not, or solves in fewer of its repetitions.
pub fn only_solved_by(results: &Results, planners: [usize; 2]) -> impl Iterator<Item = usize> {
    paired_tasks(results, results.all_tasks(), planners).filter(move |&task| {
        let [first, second] = planners.map(|it| share_solved(results.repetitions(task, it)));
        first > second
    })
}

impl Advantage {
    fn new(ratio: Option<Ratio>) -> Self {
        let verdict = |ratio: Ratio| Verdict::new(ratio.p_value, ratio.b_over_a.value > 1.0);
        let p_value = ratio.map(|ratio| ratio.p_value);
        Self {
            verdict: ratio.map_or(Verdict::CannotTell, verdict),
            ratio,
            at_zero: [0; 2],
            p_value,
        }
    }

    fn in_cost(tasks: &[[&[Run]; 2]]) -> Self {
        let is_free = |runs: &[Run]| runs.iter().any(|run| run.cost == Some(0.0));
        let pays = |runs: &[Run]| runs.iter().any(|run| run.cost > Some(0.0));
        let at_zero = [0, 1]
            .map(|p| tasks.iter().filter(|runs| is_free(runs[p]) && pays(runs[1 - p])).count());
        let ratios = tasks.iter().map(|runs| {
            // Where all plans are free, they are equally cheap.
            let least = if runs.iter().any(|runs| pays(runs)) { 0.0 } else { 1.0 };
            let positive =
                move |run: &Run| run.cost.map(|cost| cost.max(least)).filter(|&cost| cost > 0.0);
            runs.map(|runs| {
                runs.iter().map(move |run| positive(run).map_or(Time::Unknown, Time::Exactly))
            })
        });
        let by_ratio = Self::new(Ratio::fit(ratios, COST_NOISE));
        if at_zero == [0; 2] {
            return by_ratio;
        }
        let [a, b] = [0, 1].map(|p| {
            let share_cheaper = |runs: &[&[Run]; 2]| {
                let costs = |p: usize| runs[p].iter().filter_map(|run| run.cost);
                let cheaper =
                    costs(p).cartesian_product(costs(1 - p)).filter(|(own, other)| own < other);
                cheaper.count() as f64 / (runs[0].len() * runs[1].len()) as f64
            };
            tasks.iter().map(share_cheaper).sum::<f64>().round() as usize
        });
        let p_value = classical::mcnemar(a, b);
        Self { verdict: Verdict::new(p_value, a > b), at_zero, p_value: Some(p_value), ..by_ratio }
    }
}
