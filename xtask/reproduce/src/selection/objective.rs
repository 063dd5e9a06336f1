//! The logged integer program, as data for our selector.

use std::ops::RangeInclusive;

use bdl::select::program::{Conflicts, Problem, Range, Rule, Strictness};
use bdl_spec::Spec;

use super::{accidents, evaluation::Evaluated, records::TASKS};

const SHORTEST_RANGE: usize = 5;
/// A range starts no later than at the first task that takes longer than this.
const EASY_SECONDS: f64 = 300.0;
/// It ends no sooner than at the first task that takes longer than this.
const HARD_SECONDS: f64 = 2000.0;
/// Ending outside of this costs [`BAD_END`] times the factor by which it does.
const LAST_SECONDS: RangeInclusive<f64> = 18_000.0..=180_000.0;
const BAD_END: f64 = 100.0;

const SOLVED_TASKS: RangeInclusive<usize> = 3..=15;
const MOST_TRIVIAL_TASKS: usize = 6;
const MISSED_COUNT: Strictness = Strictness::Soft(2.0);
const LEAST_TRIVIAL_TASKS: usize = 2;
const OVERLAP: f64 = 100.0;

/// The ranges of the `offered` sequences, which keep their positions as their numbers.
pub(super) fn problem(spec: &Spec, sequences: &[Evaluated], offered: &[usize]) -> Problem {
    let ranges = Vec::from_iter(offered.iter().flat_map(|&it| ranges(it, &sequences[it])));
    let rule = |wanted, strictness, amount: &dyn Fn(&Range) -> usize| Rule {
        amounts: ranges.iter().map(amount).collect(),
        wanted,
        strictness,
    };
    let solved = |it: &Range| sequences[it.sequence].solved.saturating_sub(it.steps.start);
    let trivial = |it: &Range| sequences[it.sequence].trivial.saturating_sub(it.steps.start);
    let mut rules = vec![
        rule(SOLVED_TASKS, MISSED_COUNT, &solved),
        rule(0..=MOST_TRIVIAL_TASKS, MISSED_COUNT, &trivial),
        rule(LEAST_TRIVIAL_TASKS..=usize::MAX, Strictness::Hard, &trivial),
    ];
    for (position, quota) in spec.quotas().iter().enumerate() {
        // Each quota holds for all tasks of a sequence, or for none.
        let counts = |it: &Evaluated| spec.satisfies(position, &it.configuration, &it.first_task);
        let counts = Vec::from_iter(sequences.iter().map(counts));
        let amount = |it: &Range| if counts[it.sequence] { it.steps.len() } else { 0 };
        rules.push(rule(quota.count..=TASKS, accidents::QUOTAS, &amount));
    }
    let conflicts = Conflicts {
        groups: accidents::overlaps(offered.iter().map(|&it| (it, &sequences[it].tasks[..]))),
        clash_cost: OVERLAP,
        most_clashes: usize::from(!spec.is_deterministic()),
    };
    Problem { tasks: TASKS, ranges, rules, conflicts }
}

fn ranges(sequence: usize, evaluated: &Evaluated) -> impl Iterator<Item = Range> {
    let (seconds, length) = (&evaluated.seconds, evaluated.seconds.len());
    let first_above = |limit| seconds.iter().position(|&time| time > limit).unwrap_or(length);
    let starts = length.min(first_above(EASY_SECONDS) + 1);
    let first_end = starts.max(first_above(HARD_SECONDS)).min(length - 1);
    (first_end..length).flat_map(move |last| {
        let cost = evaluated.penalty() + cost_of_ending_at(seconds[last]);
        let ranges = (0..starts).map(move |first| Range { sequence, steps: first..last + 1, cost });
        ranges.filter(|range| range.steps.len() >= SHORTEST_RANGE)
    })
}

fn cost_of_ending_at(seconds: f64) -> f64 {
    let factor = (LAST_SECONDS.start() / seconds).max(seconds / LAST_SECONDS.end());
    if factor > 1.0 { BAD_END * factor } else { 0.0 }
}
