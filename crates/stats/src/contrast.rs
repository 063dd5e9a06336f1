//! Two planners' values of an attribute, task by task.

use std::ops::Range;

use bdl_runs::Results;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Attribute, Better, Estimate, Scale, Verdict,
    classical::{self, Zeros},
    duel::correct,
    mean, paired_tasks,
};

/// Planner A against planner B in one attribute.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contrasts {
    /// The attribute's name.
    pub name: String,
    /// Where neither is better, a verdict names the planner with the lower values.
    pub better: Better,
    /// On all tasks together.
    #[serde(flatten)]
    pub overall: Contrast,
    /// In the order of the table's domains. Verdicts are corrected for their number.
    pub domains: Vec<Contrast>,
}

/// The same on one domain, or on all.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contrast {
    /// None for all domains together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// Whose values are better.
    pub verdict: Verdict,
    /// The larger of the paired t-test's and the signed-rank test's. The first can be swayed by one
    /// huge value or by a few equal ones, and the second may contradict the interval.
    pub p_value: Option<f64>,
    /// The tasks on which both have a value.
    pub tasks: usize,
    /// Those of them on which A's value is lower, and those on which B's is.
    pub lower: [usize; 2],
    /// The tasks on which only A has a value, and those on which only B has. They are left out.
    pub unpaired: [usize; 2],
    /// On a logarithmic scale, the geometric mean of the ratios.
    pub b_over_a: Option<Estimate>,
    /// On a linear scale, the mean of the differences.
    pub b_minus_a: Option<Estimate>,
}

impl Contrasts {
    /// Compares two columns of the table that the attribute belongs to.
    pub fn new(results: &Results, attribute: &Attribute, planners: [usize; 2]) -> Self {
        let contrast = |domain, tasks| Contrast::new(results, attribute, planners, domain, tasks);
        let domains = results.domains().iter();
        let mut domains =
            domains.map(|it| contrast(Some(it.name.clone()), it.tasks.clone())).collect_vec();
        correct(domains.iter_mut().filter_map(|it| Some((it.p_value?, &mut it.verdict))).collect());
        let (name, better) = (attribute.name.clone(), attribute.rules.better);
        Self { name, better, overall: contrast(None, results.all_tasks()), domains }
    }
}

impl Contrast {
    fn new(
        results: &Results,
        attribute: &Attribute,
        planners: [usize; 2],
        domain: Option<String>,
        tasks: Range<usize>,
    ) -> Self {
        let is_log = attribute.rules.scale == Scale::Log;
        let scaled = |value| if is_log { attribute.logarithm(value) } else { value };
        let (mut pairs, mut lower, mut unpaired) = (Vec::new(), [0; 2], [0; 2]);
        for task in paired_tasks(results, tasks, planners) {
            match planners.map(|planner| attribute.value(results, task, planner)) {
                [Some(a), Some(b)] => {
                    lower[usize::from(b < a)] += usize::from(a != b);
                    pairs.push((scaled(b), scaled(a)));
                }
                [None, None] => {}
                [a, _] => unpaired[usize::from(a.is_none())] += 1,
            }
        }
        let (difference, p_value) = test(&pairs).unzip();
        let b_is_higher = difference.is_some_and(|difference| difference.value > 0.0);
        let a_leads = b_is_higher != (attribute.rules.better == Better::Higher);
        Self {
            domain,
            verdict: Verdict::new(p_value.unwrap_or(1.0), a_leads),
            p_value,
            tasks: pairs.len(),
            lower,
            unpaired,
            b_over_a: difference.filter(|_| is_log).map(|difference| difference.map(f64::exp)),
            b_minus_a: difference.filter(|_| !is_log),
        }
    }
}

/// The mean of the first less the second, and the p-value against 0. It takes two pairs.
fn test(pairs: &[(f64, f64)]) -> Option<(Estimate, f64)> {
    let value =
        mean(pairs.iter().map(|(first, second)| first - second)).filter(|_| pairs.len() > 1)?;
    let by_ranks = classical::signed_rank(pairs, Zeros::Drop)
        .filter(|ranks| (ranks.w_plus > ranks.w_minus) == (value > 0.0))
        .map_or(1.0, |ranks| ranks.test.best().two_sided);
    Some(match classical::paired_t(pairs) {
        Some(by_mean) => (by_mean.difference, by_mean.p.two_sided.max(by_ranks)),
        None => (Estimate { value, low: value, high: value }, by_ranks),
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::SIGNIFICANCE;

    #[test]
    fn equal_differences_need_six_tasks() {
        let p_value = |tasks| test(&vec![(1.0, 0.0); tasks]).unwrap().1;
        assert!(p_value(5) > SIGNIFICANCE && p_value(6) <= SIGNIFICANCE);
    }

    #[test]
    fn equal_planners_seldom_get_a_verdict_and_none_contradicts_its_interval() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut draw = || random.random_range(0.0..8.0_f64).exp().floor();
        let tests =
            (0..1000).filter_map(|_| test(&(0..20).map(|_| (draw(), draw())).collect_vec()));
        let wrong = tests.filter(|test| test.1 <= SIGNIFICANCE).collect_vec();
        assert!((1..=50).contains(&wrong.len()), "{}", wrong.len());
        assert!(wrong.iter().all(|(difference, _)| difference.low * difference.high > 0.0));
    }
}
