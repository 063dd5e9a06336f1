//! All that can be said about two planners, in each domain and overall.

use std::ops::Range;

use bdl_runs::Results;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Clock, Duel, Estimate, Time, Verdict,
    classical::{self, PairedT, RankSum, Sign, SignedRank, Zeros},
    duel::{correct, paired_runs},
    scaling::{Bee, Fit, Observation, Obstacle, doubt},
};

/// Planner A against planner B.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// A's name.
    pub a: String,
    /// B's name.
    pub b: String,
    /// On all tasks together.
    #[serde(flatten)]
    pub overall: Finding,
    /// In the order of the table's domains. Verdicts are corrected for their number.
    pub domains: Vec<Finding>,
}

/// The comparison on one domain, or on all.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// None for all domains together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// Coverage, speed and cost.
    #[serde(flatten)]
    pub duel: Duel,
    /// Growth with size.
    pub scaling: Scaling,
    /// The textbook tests.
    pub tests: Tests,
}

/// Whose time grows more slowly.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scaling {
    /// By the Bayesian model.
    pub verdict: Verdict,
    /// Over several domains: that the mean of `relative_lead` favours A.
    pub probability_a_scales_better: Option<f64>,
    /// B's `k` less A's, as a share of their mean; over several domains, the mean of that.
    pub relative_lead: Option<Estimate>,
    /// Why there is no probability.
    pub obstacle: Option<Obstacle>,
    /// The fit, for a single domain.
    pub model: Option<Fit>,
    /// The published method, for a single domain.
    pub bee: Option<Bee>,
}

/// The textbook tests, as `bdl compare` applies them.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tests {
    /// On times, where a time-out is slower than any.
    pub sign: Test<Sign>,
    /// Likewise.
    pub rank_sum: Test<RankSum>,
    /// Likewise.
    pub signed_rank: Test<SignedRank>,
    /// On the times of the tasks that both solve.
    pub paired_t: Test<PairedT>,
    /// On their logarithms.
    pub paired_t_log: Test<PairedT>,
    /// On coverage.
    pub mcnemar: Test<()>,
}

/// One test's result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test<Details> {
    /// What it found.
    #[serde(flatten)]
    pub significance: Significance,
    /// Its statistics, and its p-values by other methods and for each side.
    #[serde(flatten)]
    pub details: Option<Details>,
}

/// What all tests have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Significance {
    /// Two-sided. None where the test is undefined.
    pub p_value: Option<f64>,
    /// The same after Holm's correction across domains.
    pub p_value_holm: Option<f64>,
    /// The tasks that it was given.
    pub tasks: usize,
}

impl Comparison {
    /// Compares two columns of a table. The result does not depend on the number of threads.
    pub fn new(results: &Results, planners: [usize; 2]) -> Self {
        let clock = &Clock::of(results);
        let finding = |domain, tasks: Range<usize>, scaling| {
            let duel = Duel::new(results, clock, tasks.clone(), planners);
            let tests = Tests::new(results, clock, tasks, planners, &duel);
            Finding { domain, duel, scaling, tests }
        };
        let mut domains: Vec<Finding> = (results.domains().par_iter())
            .map(|domain| {
                let tasks = observations(results, clock, domain.tasks.clone(), planners);
                let scaling = Scaling::of_domain(&tasks, seed_of(&domain.name));
                finding(Some(domain.name.clone()), domain.tasks.clone(), scaling)
            })
            .collect();
        let overall = finding(None, results.all_tasks(), Scaling::over(&domains));

        Duel::correct(domains.iter_mut().map(|finding| &mut finding.duel));
        let scalings = domains.iter_mut().map(|finding| &mut finding.scaling);
        correct(
            scalings.filter_map(|s| Some((s.model.as_ref()?.doubt(), &mut s.verdict))).collect(),
        );
        Tests::correct(domains.iter_mut().map(|finding| &mut finding.tests));

        let [a, b] = planners.map(|planner| results.planners()[planner].name.clone());
        Self { a, b, overall, domains }
    }
}

/// The tasks of known size on which both planners were run.
fn observations(
    results: &Results,
    clock: &Clock,
    tasks: Range<usize>,
    planners: [usize; 2],
) -> Vec<Observation> {
    let observation = |(task, runs): (usize, [_; 2])| {
        let size = results.tasks()[task].size?;
        Some(Observation { size, times: runs.map(|run| clock.time(run)) })
    };
    paired_runs(results, tasks, planners).filter_map(observation).collect()
}

/// By name, so that a domain's result stays the same when others are left out.
fn seed_of(name: &str) -> u64 {
    name.bytes().fold(0, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()))
}

impl Scaling {
    fn blocked(obstacle: Obstacle) -> Self {
        Self {
            verdict: Verdict::CannotTell,
            probability_a_scales_better: None,
            relative_lead: None,
            obstacle: Some(obstacle),
            model: None,
            bee: None,
        }
    }

    fn of_domain(tasks: &[Observation], seed: u64) -> Self {
        let bee = Bee::fit(tasks, seed);
        match if tasks.is_empty() { Err(Obstacle::NoSizes) } else { Fit::new(tasks, seed) } {
            Err(obstacle) => Self { bee, ..Self::blocked(obstacle) },
            Ok(fit) => Self {
                verdict: fit.verdict(),
                probability_a_scales_better: Some(fit.probability_a_scales_better),
                relative_lead: Some(Estimate::of_draws(fit.relative_leads.iter().copied())),
                obstacle: None,
                model: Some(fit),
                bee,
            },
        }
    }

    fn over(domains: &[Finding]) -> Self {
        let scalings = || domains.iter().map(|finding| &finding.scaling);
        let fitted = scalings().filter(|scaling| scaling.model.is_some()).collect_vec();
        match (domains, &fitted[..]) {
            ([Finding { scaling: only, .. }], _) => return only.clone(),
            (_, [only]) => return (*only).clone(),
            (_, []) => {
                let mut obstacles = scalings().filter_map(|scaling| scaling.obstacle);
                let obstacle = obstacles.find(|&obstacle| obstacle != Obstacle::NoSizes);
                return Self::blocked(obstacle.unwrap_or(Obstacle::NoSizes));
            }
            _ => {}
        }
        let leads =
            scalings().filter_map(|s| Some(&s.model.as_ref()?.relative_leads)).collect_vec();
        let means = (0..leads[0].len())
            .filter_map(|draw| crate::mean(leads.iter().map(|domain| domain[draw])))
            .collect_vec();
        let probability =
            means.iter().filter(|&&lead| lead > 0.0).count() as f64 / means.len() as f64;
        Self {
            verdict: Verdict::new(doubt(probability), probability > 0.5),
            probability_a_scales_better: Some(probability),
            relative_lead: Some(Estimate::of_draws(means)),
            obstacle: None,
            model: None,
            bee: None,
        }
    }
}

impl Tests {
    fn new(
        results: &Results,
        clock: &Clock,
        tasks: Range<usize>,
        planners: [usize; 2],
        duel: &Duel,
    ) -> Self {
        let pairs = |value: &dyn Fn(Time) -> Option<f64>| {
            let runs = paired_runs(results, tasks.clone(), planners).map(|(_, runs)| runs);
            runs.filter_map(|[a, b]| value(clock.recorded(a)).zip(value(clock.recorded(b))))
                .collect_vec()
        };
        let ordered = pairs(&Time::order);
        let measured = pairs(&Time::measured);
        let logarithms = pairs(&|time| Some(time.measured()?.max(clock.resolution).ln()));
        let t_test = |pairs: &[(f64, f64)]| {
            Test::new(pairs.len(), classical::paired_t(pairs), |result| Some(result.p.two_sided))
        };
        let (only_a, only_b) = (duel.coverage.only_a, duel.coverage.only_b);
        Self {
            sign: Test::new(ordered.len(), Some(classical::sign(&ordered)), |result| {
                result.p.map(|p| p.two_sided)
            }),
            rank_sum: Test::new(ordered.len(), classical::rank_sum(&ordered), |result| {
                Some(result.test.best().two_sided)
            }),
            signed_rank: Test::new(
                ordered.len(),
                classical::signed_rank(&ordered, Zeros::Drop),
                |result| Some(result.test.best().two_sided),
            ),
            paired_t: t_test(&measured),
            paired_t_log: t_test(&logarithms),
            mcnemar: Test::new(duel.tasks, Some(()), |()| Some(classical::mcnemar(only_a, only_b))),
        }
    }

    /// Each test's result, in the order of the fields.
    pub fn all(&self) -> [Significance; 6] {
        self.clone().all_mut().map(|significance| *significance)
    }

    fn all_mut(&mut self) -> [&mut Significance; 6] {
        [
            &mut self.sign.significance,
            &mut self.rank_sum.significance,
            &mut self.signed_rank.significance,
            &mut self.paired_t.significance,
            &mut self.paired_t_log.significance,
            &mut self.mcnemar.significance,
        ]
    }

    fn correct<'a>(domains: impl Iterator<Item = &'a mut Self>) {
        let tests = domains.flat_map(|tests| tests.all_mut().into_iter().enumerate());
        let defined = tests.filter(|(_, test)| test.p_value.is_some());
        for family in defined.into_group_map().into_values() {
            let p_values = family.iter().filter_map(|test| test.p_value).collect_vec();
            for (test, adjusted) in family.into_iter().zip(classical::holm(&p_values)) {
                test.p_value_holm = Some(adjusted);
            }
        }
    }
}

impl<Details> Test<Details> {
    fn new(tasks: usize, details: Option<Details>, p: impl Fn(&Details) -> Option<f64>) -> Self {
        let p_value = details.as_ref().and_then(p);
        Self { significance: Significance { p_value, p_value_holm: p_value, tasks }, details }
    }
}
