//! What a good set is: the published hard and soft constraints, on forecast times.
//!
//! They are those of Torralba, Seipp and Sievers (ICAPS 2021), unless a comment says otherwise.

use std::{
    collections::{BTreeMap, HashMap},
    ops::{self, RangeInclusive},
};

use bdl_mip::Failure;
use bdl_scaling::{OUT_OF_REACH, Role, USUAL_TASKS};
use bdl_select::program::{Conflicts, Problem, Range, Rule, Strictness, Subsequence};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    explanation::seconds,
    objective::{Miss, Objective, Selection, Unmet, Wish, Wishes},
    sequence::{Sequence, Step},
};

// Counts are for a set of the usual size, and scale with its size.
const SHORTEST_RANGE: usize = 5;
const TRIVIAL_TASKS: RangeInclusive<usize> = 2..=6;
const EASY_TASKS: RangeInclusive<usize> = 8..=15;
/// Not a published rule: it leaves room for better and worse planners than today's.
const SOLVED_TASKS: RangeInclusive<usize> = 11..=19;

/// A count that misses its range by n costs this times n², in the unit of the penalty. Using a
/// task's parameters twice costs as much as a miss by one.
const MISSED_COUNT: f64 = 2.0;

/// The default objective. Its costs are in the unit of the smoothness penalty, of which a sequence
/// has 2 to 15.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GoodSet {
    /// Times the square of the factors of ten by which a sequence ends too soon. Such a set is
    /// spent as planners improve.
    pub too_soon: f64,
    /// Per factor of ten by which it ends too late. Tasks far beyond reach only waste places.
    pub too_late: f64,
    /// For each time between a floor and the cut-off that a subsequence skips at its start. Those
    /// are the times with which the sequence earned its penalty. The published rules lack this.
    pub late_start: f64,
    /// For each sequence. Each needs probes of its own, so of two equally good sets the one with
    /// fewer wins.
    pub another_sequence: f64,
    /// Times the variance of each task's being solved. Where seeds scatter widely, or no probe was
    /// near, the set's results are a lottery. The published rules lack this.
    pub lottery: f64,
}

impl Default for GoodSet {
    fn default() -> Self {
        Self {
            too_soon: 20.0,
            too_late: 1.25,
            late_start: 2.5,
            another_sequence: 2.0,
            lottery: 2.0,
        }
    }
}

impl Objective for GoodSet {
    fn select(&self, sequences: &[Sequence], wishes: &Wishes) -> Result<Selection, Unmet> {
        let ranges = without_needless_copies(self.ranges(sequences, wishes)?, sequences);
        let steps = |range: &Range| &sequences[range.sequence].steps[range.steps.clone()];
        let amounts = |wish, most| {
            ranges.iter().map(|range| count(wish, steps(range), wishes).min(most)).collect()
        };
        let rule = |(wish, wanted): (Wish, RangeInclusive<usize>)| {
            let (most, weight) = match (wish, *wanted.start()) {
                // Beyond a quota nothing counts. Saying so keeps the relaxation from meeting it
                // with a fraction of a long range. Ignoring even the smallest is a miss by two.
                (Wish::Quota(_), 1) => (1, MISSED_COUNT * 2.0 * 2.0),
                (Wish::Quota(_), least) => (least, MISSED_COUNT),
                _ => (usize::MAX, MISSED_COUNT),
            };
            (
                wish,
                Rule { amounts: amounts(wish, most), wanted, strictness: Strictness::Soft(weight) },
            )
        };
        let (counted, mut rules): (Vec<Wish>, Vec<Rule>) = counts(wishes).map(rule).unzip();

        // One trivial task is a must, unless the smallest that the spec allows are not trivial.
        if sequences.iter().any(|sequence| count(Wish::Trivial, &sequence.steps, wishes) > 0) {
            let amounts = amounts(Wish::Trivial, usize::MAX);
            rules.push(Rule { amounts, wanted: 1..=wishes.tasks, strictness: Strictness::Hard });
        }
        let conflicts = Conflicts {
            groups: sharing_a_task(sequences),
            clash_cost: MISSED_COUNT,
            most_clashes: if wishes.may_repeat { wishes.tasks } else { 0 },
        };
        let problem = Problem { tasks: wishes.tasks, ranges, rules, conflicts };
        let choice = if wishes.is_draft { problem.sketch() } else { problem.solve() };
        let chosen = choice.map_err(|failure| diagnose(&problem, failure))?.ranges;

        let part = |&range: &usize| {
            let Range { sequence, steps, .. } = problem.ranges[range].clone();
            Subsequence { sequence, steps }
        };
        let parts = chosen.iter().map(part).collect_vec();
        let counts = counted.into_iter().zip(&problem.rules).map(|(wish, rule)| Miss {
            wish,
            count: rule.sum(&chosen),
            wanted: rule.wanted.clone(),
        });
        let mut misses = counts.collect_vec();
        let reasons = self.reasons(sequences, wishes, &problem, &parts, &misses);
        misses.retain(|it| !it.wanted.contains(&it.count));
        Ok(Selection { parts, misses, reasons })
    }
}

impl GoodSet {
    /// Every subsequence that runs from easy to hard.
    fn ranges(&self, sequences: &[Sequence], wishes: &Wishes) -> Result<Vec<Range>, Unmet> {
        let effort = |step: &Step| step.estimates[wishes.role].effort;
        let efforts = sequences.iter().flat_map(|sequence| &sequence.steps).map(effort);
        let (easiest, hardest) = efforts.minmax().into_option().ok_or(Unmet::TooFewTasks)?;
        let hard = if wishes.must_end_hard { wishes.scale.limit() } else { 0.0 };
        if easiest > wishes.scale.limit() {
            return Err(Unmet::EasyStart { easiest });
        } else if hardest <= hard {
            return Err(Unmet::HardEnd { hardest });
        }
        // Where even the smallest tasks are not easy, those and their like will do.
        let easy = easy_seconds(wishes).max(2.0 * easiest);
        let shortest = share(SHORTEST_RANGE, wishes).clamp(2, SHORTEST_RANGE);

        let mut ranges = Vec::new();
        for (sequence, Sequence { penalty, corner_cost, steps, .. }) in sequences.iter().enumerate()
        {
            let endings = steps.iter().map(|last| self.cost_of_ending(last, wishes)).collect_vec();
            for start in (0..steps.len()).take_while(|&start| effort(&steps[start]) <= easy) {
                let skipped = self.cost_of_skipping(&steps[..start], wishes);
                for end in start + shortest..=steps.len().min(start + wishes.tasks) {
                    if effort(&steps[end - 1]) > hard {
                        let cost = penalty + corner_cost + skipped + endings[end - 1];
                        ranges.push(Range { sequence, steps: start..end, cost });
                    }
                }
            }
        }
        // A plain sum would rank one rough sequence above two smooth ones.
        let least = ranges.iter().map(|range| range.cost).fold(f64::INFINITY, f64::min);
        for Range { sequence, steps, cost } in &mut ranges {
            let lottery = self.cost_of_lottery(&sequences[*sequence].steps[steps.clone()], wishes);
            *cost += self.another_sequence - least + lottery;
        }
        Ok(ranges)
    }

    fn cost_of_skipping(&self, skipped: &[Step], wishes: &Wishes) -> f64 {
        let is_judged = |&(step, role): &(&Step, Role)| {
            (wishes.scale.floor(role)..wishes.scale.cut_off())
                .contains(&step.estimates[role].effort)
        };
        self.late_start
            * skipped.iter().cartesian_product(Role::ALL).filter(is_judged).count() as f64
    }

    fn cost_of_lottery(&self, steps: &[Step], wishes: &Wishes) -> f64 {
        let chances = steps.iter().map(|step| step.estimates[wishes.role].chance_solved);
        self.lottery * chances.map(|chance| chance * (1.0 - chance)).sum::<f64>()
    }

    fn cost_of_ending(&self, last: &Step, wishes: &Wishes) -> f64 {
        let tenfolds = (least_effort(last, wishes) / wishes.scale.limit()).log(OUT_OF_REACH);
        self.too_soon * (1.0 - tenfolds).max(0.0).powi(2)
            + self.too_late * (tenfolds - 2.0).max(0.0)
    }

    /// The costs of the chosen parts, the counts, and the nearest rivals.
    fn reasons(
        &self,
        sequences: &[Sequence],
        wishes: &Wishes,
        problem: &Problem,
        parts: &[Subsequence],
        counts: &[Miss],
    ) -> Vec<String> {
        let describe = |sequence: &Sequence, steps: &ops::Range<usize>| {
            let last = &sequence.steps[steps.end - 1];
            format!(
                "{}, tasks {} to {} ({}): penalty {:.1}, plus {:.1} for its corner, {:.1} for what it skips, {:.1} for luck and {:.1} for ending at {}.",
                sequence.id,
                steps.start + 1,
                steps.end,
                sequence.description,
                sequence.penalty,
                sequence.corner_cost,
                self.cost_of_skipping(&sequence.steps[..steps.start], wishes),
                self.cost_of_lottery(&sequence.steps[steps.clone()], wishes),
                self.cost_of_ending(last, wishes),
                seconds(least_effort(last, wishes)),
            )
        };
        let mut reasons =
            parts.iter().map(|it| describe(&sequences[it.sequence], &it.steps)).collect_vec();
        let count = |Miss { wish, count, wanted }: &Miss| {
            let (least, most) = (wanted.start(), wanted.end());
            match wish {
                Wish::Trivial => format!("{count} trivial tasks ({least} to {most} are wanted)"),
                Wish::Easy => format!("{count} easy ones ({least} to {most})"),
                Wish::Solved => format!("{count} that are solved ({least} to {most})"),
                Wish::Quota(at) => format!("{count} of the {least} for quota {}", at + 1),
            }
        };
        reasons
            .push(format!("The set is forecast to have {}.", counts.iter().map(count).join(", ")));

        // The ranges are in order of cost.
        if let Some(rival) =
            problem.ranges.iter().find(|it| parts.iter().all(|part| part.sequence != it.sequence))
        {
            let costs = describe(&sequences[rival.sequence], &rival.steps);
            reasons.push(format!("The cheapest that is left out, as the counts or the total would be worse, is {costs}"));
        }
        let can_serve = |at: &usize| problem.ranges.iter().any(|range| range.sequence == *at);
        if let Some(smoothest) = sequences
            .iter()
            .position_min_by(|a, b| a.penalty.total_cmp(&b.penalty))
            .filter(|it| !can_serve(it))
        {
            let Sequence { id, penalty, .. } = &sequences[smoothest];
            reasons.push(format!("{id} is smoother (penalty {penalty:.1}), but does not run from easy to out of reach."));
        }
        reasons
    }
}

/// The effort of the role, or of the baseline in the domains where that is faster.
fn least_effort(step: &Step, wishes: &Wishes) -> f64 {
    step.estimates[wishes.role].effort.min(step.estimates.baseline.effort)
}

/// How many tasks of each kind the set should have.
fn counts(wishes: &Wishes) -> impl Iterator<Item = (Wish, RangeInclusive<usize>)> {
    let usual =
        [(Wish::Trivial, TRIVIAL_TASKS), (Wish::Easy, EASY_TASKS), (Wish::Solved, SOLVED_TASKS)];
    let scaled =
        usual.map(|(wish, it)| (wish, share(*it.start(), wishes)..=share(*it.end(), wishes)));
    let quota =
        |(at, &least): (usize, &usize)| (Wish::Quota(at), least.min(wishes.tasks)..=wishes.tasks);
    scaled.into_iter().chain(wishes.quotas.iter().enumerate().map(quota))
}

fn count(wish: Wish, steps: &[Step], wishes: &Wishes) -> usize {
    let share = |step: &Step| match wish {
        Wish::Trivial => f64::from(step.estimates.baseline.effort <= wishes.scale.trivial()),
        Wish::Easy => f64::from(step.estimates[wishes.role].effort <= easy_seconds(wishes)),
        Wish::Solved => step.estimates[wishes.role].chance_solved,
        Wish::Quota(quota) => f64::from(step.quotas[quota]),
    };
    steps.iter().map(share).sum::<f64>().round() as usize
}

fn easy_seconds(wishes: &Wishes) -> f64 {
    wishes.scale.cut_off() + wishes.scale.start_up(Role::StateOfTheArt)
}

/// What a count for the usual number of tasks becomes in this set.
fn share(count: usize, wishes: &Wishes) -> usize {
    ((count * wishes.tasks + USUAL_TASKS / 2) / USUAL_TASKS).max(1)
}

/// Many sequences of a small space have the same tasks. A set can use a subsequence twice at most,
/// and further copies of it would make the solver try them all.
fn without_needless_copies(mut ranges: Vec<Range>, sequences: &[Sequence]) -> Vec<Range> {
    ranges.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let content: Vec<Vec<_>> = (sequences.iter())
        .map(|it| it.steps.iter().map(|step| (step.task, &step.quotas)).collect())
        .collect();
    let mut copies = HashMap::<_, usize>::new();
    ranges.retain(|range| {
        let copies = copies.entry(&content[range.sequence][range.steps.clone()]).or_default();
        *copies += 1;
        *copies <= 2
    });
    ranges
}

/// For each task that several sequences have, where they have it.
fn sharing_a_task(sequences: &[Sequence]) -> Vec<Vec<Subsequence>> {
    let mut holders = BTreeMap::<usize, Vec<Subsequence>>::new();
    for (sequence, Sequence { steps, .. }) in sequences.iter().enumerate() {
        for (at, step) in steps.iter().enumerate() {
            holders.entry(step.task).or_default().push(Subsequence { sequence, steps: at..at + 1 });
        }
    }
    holders.into_values().filter(|group| group.len() > 1).collect()
}

fn diagnose(problem: &Problem, failure: Failure) -> Unmet {
    let without_rules = || Problem { rules: Vec::new(), ..problem.clone() };
    match failure {
        Failure::Stopped => Unmet::Stopped,
        // The only hard rule is that one task be trivial.
        Failure::Infeasible if without_rules().solve().is_ok() => Unmet::TooManySteps,
        Failure::Infeasible => Unmet::TooFewTasks,
    }
}

#[cfg(test)]
mod tests;
