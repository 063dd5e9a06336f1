//! The verdicts in plain words.

use bdl_runs::Outcome;
use bdl_stats::{
    Advantage, Better, Comparison, Estimate, Finding, Repetitions, Verdict,
    scaling::{Growth, Obstacle},
};
use itertools::Itertools;

use super::won;
use crate::{
    Measure, attributes,
    view::{View, unequal_memory},
    words::{self, amount, count, number, with_interval},
};

/// A respect in which planners are compared: what its winner does, and how to find its verdict.
type Aspect = (&'static str, fn(&Finding) -> Verdict);

const COVERAGE: Aspect = ("solves more tasks", |finding| finding.duel.coverage.verdict);
const SPEED: Aspect = ("is faster", |finding| finding.duel.speed.verdict);
const SCALING: Aspect = ("scales better", |finding| finding.scaling.verdict);
const COST: Aspect = ("finds cheaper plans", |finding| finding.duel.cost.verdict);

pub(super) fn lead(view: &View<'_>, comparison: &Comparison, measures: &[Measure]) -> Vec<String> {
    let duel = &comparison.overall.duel;
    let by_domain = |aspect| by_domain(comparison, aspect);
    let mut lead = vec![
        headline(comparison),
        format!("Coverage: {}{}{}", coverage(comparison), causes(comparison), by_domain(COVERAGE)),
        format!("Speed: {}{}{}", speed(comparison), treatment(comparison), by_domain(SPEED)),
        format!("Scaling: {}{}", scaling(comparison), by_domain(SCALING)),
    ];
    lead.extend(cost(comparison).map(|cost| format!("Plan cost: {cost}{}", by_domain(COST))));
    for contrasts in &comparison.attributes {
        let measure = measures.iter().find(|measure| measure.name() == contrasts.name);
        let title = measure.map_or(&contrasts.name, |measure| &measure.title);
        lead.push(attributes::sentence(title, [&comparison.a, &comparison.b], contrasts));
    }
    lead.extend(won::paragraph(comparison, view));
    lead.extend(repetitions(comparison));
    lead.extend(unequal_memory(view.results));
    lead.extend(
        view.results.measure_names().time.iter().map(|name| format!("Times are `{name}`.")),
    );
    if duel.missing > 0 {
        lead.push(format!(
            "Left out: {} on which one of them was not run.",
            count(duel.missing, "task")
        ));
    }
    if view.limit.is_none() && duel.coverage.both < duel.tasks as f64 && view.has_times() {
        lead.push(format!(
            "The results state no time limit, so time-outs count as longer than the slowest solved \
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
        let attributes = comparison.attributes.iter();
        let attributes =
            attributes.filter(|it| it.overall.verdict == winner && it.better != Better::Neither);
        let deeds = won.map(|aspect| aspect.0.to_owned());
        let deeds =
            deeds.chain(attributes.map(|it| format!("does better in {}", it.name))).collect_vec();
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
        amount(coverage.both + coverage.only_a),
        count(overall.duel.tasks, "task"),
        amount(coverage.both + coverage.only_b),
        words::balance(coverage.only_a, coverage.only_b),
        with_interval(coverage.difference.map(|share| 100.0 * share), " percentage points"),
    )
}

/// How each planner fails where the other does not.
fn causes(Comparison { a, b, overall, .. }: &Comparison) -> String {
    let coverage = &overall.duel.coverage;
    let sides = [(a, b, &coverage.losses_b), (b, a, &coverage.losses_a)];
    let sentences =
        sides.into_iter().filter(|side| !side.2.is_empty()).map(|(winner, loser, losses)| {
            let losses = losses.iter().sorted_by(|x, y| y.1.total_cmp(x.1));
            let deeds = losses
                .map(|(&cause, &tasks)| format!("{} on {}", words::failure(cause), amount(tasks)));
            format!(
                " Of the tasks that only {winner} solves, {loser} {}.",
                words::list(&deeds.collect_vec())
            )
        });
    sentences.collect()
}

/// What the verdict on speed makes of failures that are not known to be time-outs.
fn treatment(comparison: &Comparison) -> String {
    let coverage = &comparison.overall.duel.coverage;
    let occurs =
        |cause| [&coverage.losses_a, &coverage.losses_b].iter().any(|it| it.contains_key(&cause));
    let notes = [
        (
            Outcome::OutOfMemory,
            " Running out of memory costs coverage, and does not count as slow.",
        ),
        (
            Outcome::Unsolved,
            " A failure without a stated cause counts as a time-out, unless it is known to have come early.",
        ),
    ];
    notes.into_iter().filter(|note| occurs(note.0)).map(|note| note.1).collect()
}

fn repetitions(Comparison { a, b, repetitions, .. }: &Comparison) -> Option<String> {
    repetitions.iter().find(|it| it.most > 1)?;
    let [of_a, of_b] = repetitions.map(|Repetitions { fewest, most }| match fewest == most {
        true => count(most, "run"),
        false => format!("{fewest} to {most} runs"),
    });
    Some(format!(
        "Repetitions: {a} has {of_a} on a task and {b} {of_b}. Coverage is the mean over them. For speed and \
         cost, each run is compared with each of the other planner's, and a task still counts once. Scaling \
         and the textbook tests of time take the median of equally many runs of both."
    ))
}

fn speed(comparison: &Comparison) -> String {
    let Advantage { verdict, ratio: Some(ratio), .. } = comparison.overall.duel.speed else {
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
        tasks => format!(" and {tasks} where a time-out bounds the ratio"),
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
    let Advantage { verdict, ratio, at_zero, .. } = comparison.overall.duel.cost;
    let free = at_zero.into_iter().zip([&comparison.a, &comparison.b]).filter(|side| side.0 > 0);
    let free = free.map(|(tasks, name)| {
        format!(
            "On {} only {name} finds a plan of cost 0, to which there is no ratio.",
            count(tasks, "task")
        )
    });
    let others = if at_zero == [0; 2] { "task" } else { "other task" };
    let paid = ratio.filter(|ratio| ratio.b_over_a.value != 1.0).map(|ratio| {
        let (cheaper, dearer, factor) = favoured(comparison, ratio.b_over_a);
        format!(
            "{dearer} typically pays {} more than {cheaper}, on {} that both solve.",
            with_interval(factor.map(|factor| 100.0 * (factor - 1.0)), "%"),
            count(ratio.measured, others),
        )
    });
    let sentences = free.chain(paid).join(" ");
    (!sentences.is_empty()).then(|| format!("{}{sentences}", caveat(verdict)))
}

fn scaling(comparison: &Comparison) -> String {
    let Comparison { a, b, overall, domains, .. } = comparison;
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
