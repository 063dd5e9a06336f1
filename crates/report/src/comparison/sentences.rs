//! The verdicts in plain words.

use bdl_stats::{
    Advantage, Comparison, Estimate, Finding, Verdict,
    scaling::{Growth, Obstacle},
};
use itertools::Itertools;

use crate::{
    view::View,
    words::{self, count, number},
};

/// A respect in which planners are compared: what its winner does, and how to find its verdict.
type Aspect = (&'static str, fn(&Finding) -> Verdict);

const COVERAGE: Aspect = ("solves more tasks", |finding| finding.duel.coverage.verdict);
const SPEED: Aspect = ("is faster", |finding| finding.duel.speed.verdict);
const SCALING: Aspect = ("scales better", |finding| finding.scaling.verdict);
const COST: Aspect = ("finds cheaper plans", |finding| finding.duel.cost.verdict);

pub(super) fn lead(view: &View<'_>, comparison: &Comparison) -> Vec<String> {
    let duel = &comparison.overall.duel;
    let by_domain = |aspect| by_domain(comparison, aspect);
    let mut lead = vec![
        headline(comparison),
        format!("Coverage: {}{}", coverage(comparison), by_domain(COVERAGE)),
        format!("Speed: {}{}", speed(comparison), by_domain(SPEED)),
        format!("Scaling: {}{}", scaling(comparison), by_domain(SCALING)),
    ];
    lead.extend(cost(comparison).map(|cost| format!("Plan cost: {cost}{}", by_domain(COST))));
    if duel.missing > 0 {
        lead.push(format!(
            "Left out: {} on which one of them was not run.",
            count(duel.missing, "task")
        ));
    }
    if view.limit.is_none() && duel.coverage.both < duel.tasks && view.has_times() {
        lead.push(format!(
            "The results state no time limit, so unsolved runs count as longer than the slowest solved \
             one ({} s). Give the limit with --time-limit.",
            number(view.horizon())
        ));
    }
    lead
}

fn headline(comparison: &Comparison) -> String {
    let clause = |(name, winner): (&String, Verdict)| {
        let won = [COVERAGE, SPEED, SCALING, COST]
            .into_iter()
            .filter(|a| a.1(&comparison.overall) == winner);
        let deeds = won.map(|aspect| aspect.0).collect_vec();
        (!deeds.is_empty()).then(|| format!("{name} {}", words::list(&deeds)))
    };
    let sides = [(&comparison.a, Verdict::A), (&comparison.b, Verdict::B)];
    let scope = if comparison.domains.len() > 1 { "Over these domains, " } else { "" };
    match sides.into_iter().filter_map(clause).join(", but ") {
        none if none.is_empty() => {
            format!(
                "These runs cannot tell whether {} or {} is better overall.",
                comparison.a, comparison.b
            )
        }
        clauses => format!("{scope}{clauses}."),
    }
}

fn by_domain(comparison: &Comparison, (_, verdict): Aspect) -> String {
    let domains =
        |wanted| comparison.domains.iter().filter(|finding| verdict(finding) == wanted).count();
    let [a, b, open] = [Verdict::A, Verdict::B, Verdict::CannotTell].map(domains);
    if comparison.domains.len() == 1 || a + b == 0 {
        return String::new();
    }
    let (a, name_a, name_b) = (count(a, "domain"), &comparison.a, &comparison.b);
    format!(" {name_a} wins in {a} and {name_b} in {b}; cannot tell in {open}.")
}

/// `cannot tell. ` where that is the verdict.
fn caveat(verdict: Verdict) -> &'static str {
    if verdict == Verdict::CannotTell { "cannot tell. " } else { "" }
}

fn with_interval(estimate: Estimate, unit: &str) -> String {
    format!("{}{unit} (95% interval {})", number(estimate.value), words::interval(estimate))
}

/// The planner that a ratio of B to A favours, the other, and the ratio as seen from the first.
fn favoured(comparison: &Comparison, b_over_a: Estimate) -> (&str, &str, Estimate) {
    match b_over_a.value >= 1.0 {
        true => (&comparison.a, &comparison.b, b_over_a),
        false => (&comparison.b, &comparison.a, b_over_a.map(f64::recip)),
    }
}

fn coverage(comparison: &Comparison) -> String {
    let Comparison { a, b, overall, .. } = comparison;
    let coverage = &overall.duel.coverage;
    format!(
        "{}{a} solves {} of {} and {b} {} ({}), a difference of {}.",
        caveat(coverage.verdict),
        coverage.both + coverage.only_a,
        count(overall.duel.tasks, "task"),
        coverage.both + coverage.only_b,
        words::balance(coverage.only_a, coverage.only_b),
        with_interval(coverage.difference.map(|share| 100.0 * share), " percentage points"),
    )
}

fn speed(comparison: &Comparison) -> String {
    let Advantage { verdict, ratio: Some(ratio) } = comparison.overall.duel.speed else {
        return "cannot tell. Fewer than two tasks have a time.".to_owned();
    };
    let (faster, slower, factor) = favoured(comparison, ratio.b_over_a);
    let value = if factor.value.is_finite() {
        number(factor.value)
    } else {
        "an unknown number of".to_owned()
    };
    let bounded = match ratio.bounded {
        0 => String::new(),
        tasks => format!(" and {tasks} where a limit bounds the ratio"),
    };
    format!(
        "{}{slower} typically takes {value} times as long as {faster} (95% interval {}), going by {} \
         that both solve{bounded}.",
        caveat(verdict),
        words::ratio_interval(factor),
        count(ratio.measured, "task"),
    )
}

/// None if costs are unknown or all equal, as they are for optimal planners.
fn cost(comparison: &Comparison) -> Option<String> {
    let Advantage { verdict, ratio } = comparison.overall.duel.cost;
    let ratio = ratio.filter(|ratio| ratio.b_over_a.value != 1.0)?;
    let (cheaper, dearer, factor) = favoured(comparison, ratio.b_over_a);
    Some(format!(
        "{}{dearer} typically pays {} more than {cheaper}, on {} that both solve.",
        caveat(verdict),
        with_interval(factor.map(|factor| 100.0 * (factor - 1.0)), "%"),
        count(ratio.measured, "task"),
    ))
}

fn scaling(comparison: &Comparison) -> String {
    let Comparison { a, b, overall, domains } = comparison;
    let scaling = &overall.scaling;
    let (Some(probability), Some(lead)) =
        (scaling.probability_a_scales_better, scaling.relative_lead)
    else {
        return match scaling.obstacle {
            Some(Obstacle::NotConverged) => "no verdict, as the model's sampler has not converged.",
            Some(Obstacle::TooFewRuns) => {
                "cannot tell. Each planner needs five solved tasks, of three sizes, that take clearly \
                 longer than its fastest."
            }
            _ => {
                "cannot tell without the tasks' sizes. Give a size column, --sizes FILE, or \
                 --benchmarks DIR with the task files or their set.json."
            }
        }
        .to_owned();
    };
    let fitted = domains.iter().filter(|finding| finding.scaling.model.is_some()).collect_vec();
    let (better, sign) = if lead.value >= 0.0 { (a, 1.0) } else { (b, -1.0) };
    let lead = with_interval(lead.map(|lead| 100.0 * sign * lead), "%");
    let basis = match (&scaling.model, &fitted[0].domain) {
        (Some(fit), Some(domain)) => {
            let [of_a, of_b] = fit.curves.map(|curve| match fit.growth {
                Growth::Exponential => format!("2^({} size)", number(curve.k.value)),
                Growth::Polynomial => format!("size^{}", number(curve.k.value)),
            });
            format!("In {domain}, time grows as {of_a} for {a} and as {of_b} for {b}")
        }
        _ => format!("That is the mean over the {} domains with a model", fitted.len()),
    };
    format!(
        "{}{better} leads in growth rate by {lead}. {basis}. The probability that {a} scales better is {}.",
        caveat(scaling.verdict),
        words::probability(probability),
    )
}
