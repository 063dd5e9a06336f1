//! The classical tests applied to two planners' runs: which runs each of them may see.

use std::ops::Range;

use bdl_runs::Results;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Clock, Duel, Time,
    classical::{self, PairedT, RankSum, Sign, SignedRank, Zeros},
    paired_tasks,
};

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

impl Tests {
    pub(crate) fn new(
        results: &Results,
        clock: &Clock,
        tasks: Range<usize>,
        planners: [usize; 2],
        duel: &Duel,
    ) -> Self {
        let paired = paired_tasks(results, tasks, planners);
        let times = paired.map(|task| clock.matched(results, task, planners)).collect_vec();
        let pairs = |value: &dyn Fn(Time) -> Option<f64>| {
            times.iter().filter_map(|&[a, b]| value(a).zip(value(b))).collect_vec()
        };
        let ordered = pairs(&Time::order);
        let measured = pairs(&Time::measured);
        let logarithms = pairs(&|time| Some(time.measured()?.max(clock.resolution).ln()));
        let t_test = |pairs: &[(f64, f64)]| {
            Test::new(pairs.len(), classical::paired_t(pairs), |result| Some(result.p.two_sided))
        };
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
            mcnemar: Test::new(duel.tasks, Some(()), |()| Some(duel.coverage.p_value)),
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

    pub(crate) fn correct<'a>(domains: impl Iterator<Item = &'a mut Self>) {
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
