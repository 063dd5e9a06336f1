//! What a good set is: the published hard and soft constraints, on forecast times.

use std::{
    collections::{BTreeMap, HashMap},
    ops::RangeInclusive,
};

use bdl_mip::Failure;
use bdl_scaling::{Role, TimeScale};

use crate::program::{Conflicts, Problem, Range, Rule, Stretch, Strictness};

// Counts are for a set of this many tasks, and scale with its size.
const USUAL_TASKS: usize = 30;
const SHORTEST_RANGE: usize = 5;
const TRIVIAL_TASKS: RangeInclusive<usize> = 2..=6;
const EASY_TASKS: RangeInclusive<usize> = 8..=15;
/// Not a published rule: it leaves room for better and worse planners than today's.
const SOLVED_TASKS: RangeInclusive<usize> = 11..=19;

// Times are for a limit of 30 minutes, and scale with the limit.
const HARD_SECONDS: f64 = 2000.0;
const VERY_HARD_SECONDS: RangeInclusive<f64> = 18_000.0..=180_000.0;

// Costs are in the unit of the smoothness penalty, of which a sequence has 2 to 15.
/// Times the square of the miss.
const MISSED_COUNT: f64 = 2.0;
/// However small a quota is, a set without any such task costs this much.
const IGNORED_QUOTA: f64 = 8.0;
const REPEATED_PARAMETERS: f64 = 2.0;
/// Each sequence needs probes of its own, so of two equally good sets the one with fewer wins.
const ANOTHER_SEQUENCE: f64 = 1.0;
/// Times the square of the factors of ten. A set that ends too soon is spent as planners improve.
const ENDS_TOO_SOON: f64 = 20.0;
/// Per factor of ten. Tasks far beyond reach only waste places in the set.
const ENDS_TOO_LATE: f64 = 5.0;

/// Growing tasks, of which the set may take one stretch.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// What taking any of it costs: how unevenly its runtimes grow.
    pub penalty: f64,
    /// Its tasks, in order.
    pub tasks: Vec<Task>,
}

/// What is expected of one task.
#[derive(Clone, Debug)]
pub struct Task {
    /// Equal for tasks with equal parameters, in any sequence.
    pub identity: usize,
    /// The baseline's effort in seconds.
    pub baseline_effort: f64,
    /// The effort of the planner that the set is scaled to.
    pub effort: f64,
    /// That planner's chance of solving it.
    pub chance_solved: f64,
    /// For each of [`Wishes::quotas`], whether this task counts toward it.
    pub quotas: Vec<bool>,
}

/// What the set should be like.
#[derive(Clone, Debug)]
pub struct Wishes {
    /// How many tasks it has.
    pub tasks: usize,
    /// What trivial, easy and hard mean.
    pub scale: TimeScale,
    /// The least number of tasks for each quota.
    pub quotas: Vec<usize>,
    /// Whether parameters may occur twice, which needs a generator with randomness.
    pub may_repeat: bool,
    /// Whether a sequence must reach a hard task. If not, falling short only costs.
    pub must_end_hard: bool,
    /// Whether a good set will do, as it only guides further probes. That saves time on large sets.
    pub is_draft: bool,
}

/// The set that comes closest to the wishes.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Its stretches of the sequences offered, the cheapest first.
    pub parts: Vec<Stretch>,
    /// The soft wishes that it misses.
    pub misses: Vec<Miss>,
}

/// A count that is not what was wished for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// What was counted.
    pub wish: Wish,
    /// The count in the set.
    pub count: usize,
    /// Where it should lie.
    pub wanted: RangeInclusive<usize>,
}

/// A kind of task that the set should have some number of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// The baseline solves it at once.
    Trivial,
    /// It is solved within a tenth of the limit.
    Easy,
    /// It is solved within the limits.
    Solved,
    /// It counts toward the quota at this position.
    Quota(usize),
}

/// The hard constraint that no set meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unmet {
    /// Sequences must start easy, but even the easiest task is out of reach.
    EasyStart {
        /// The effort for that task.
        easiest: f64,
    },
    /// Sequences must end hard, but even the hardest task is not.
    HardEnd {
        /// The effort for that task.
        hardest: f64,
    },
    /// The sequences that run from easy to hard do not have enough different tasks.
    TooFewTasks,
    /// They need more tasks than the set has to get from trivial to hard.
    TooManySteps,
    /// The solver was stopped.
    Stopped,
}

/// Chooses stretches of the sequences that together run smoothly from trivial to out of reach.
pub fn select(sequences: &[Sequence], wishes: &Wishes) -> Result<Selection, Unmet> {
    let ranges = without_needless_copies(wishes.ranges(sequences)?, sequences);
    let tasks = |range: &Range| &sequences[range.sequence].tasks[range.steps.clone()];
    let (counted, mut rules): (Vec<Wish>, Vec<Rule>) = wishes
        .counts()
        .map(|(wish, wanted)| {
            let (most, weight) = match (wish, *wanted.start()) {
                // Beyond a quota nothing counts. Saying so keeps the relaxation from meeting it
                // with a fraction of a long range.
                (Wish::Quota(_), least @ 1..) => {
                    (least, MISSED_COUNT.max(IGNORED_QUOTA / least.pow(2) as f64))
                }
                _ => (usize::MAX, MISSED_COUNT),
            };
            let amounts = ranges.iter().map(|r| wishes.count(wish, tasks(r)).min(most)).collect();
            (wish, Rule { amounts, wanted, strictness: Strictness::Soft(weight) })
        })
        .unzip();

    // One trivial task is a must, unless the smallest that the spec allows are not trivial.
    if sequences.iter().any(|sequence| wishes.count(Wish::Trivial, &sequence.tasks) > 0) {
        let amounts = ranges.iter().map(|r| wishes.count(Wish::Trivial, tasks(r))).collect();
        rules.push(Rule { amounts, wanted: 1..=wishes.tasks, strictness: Strictness::Hard });
    }

    let conflicts = Conflicts {
        groups: sharing_a_task(sequences),
        clash_cost: REPEATED_PARAMETERS,
        most_clashes: if wishes.may_repeat { wishes.tasks } else { 0 },
    };
    let problem = Problem { tasks: wishes.tasks, ranges, rules, conflicts };
    let choice = if wishes.is_draft { problem.sketch() } else { problem.solve() };
    let chosen = choice.map_err(|failure| diagnose(&problem, failure))?.ranges;

    let parts = chosen.iter().map(|&range| &problem.ranges[range]);
    let missed = counted.into_iter().zip(&problem.rules).filter(|(_, rule)| rule.miss(&chosen) > 0);
    Ok(Selection {
        parts: parts.map(|r| Stretch { sequence: r.sequence, steps: r.steps.clone() }).collect(),
        misses: missed
            .map(|(wish, rule)| Miss {
                wish,
                count: rule.sum(&chosen),
                wanted: rule.wanted.clone(),
            })
            .collect(),
    })
}

impl Wishes {
    /// Every stretch that runs from easy to hard.
    fn ranges(&self, sequences: &[Sequence]) -> Result<Vec<Range>, Unmet> {
        let efforts = || sequences.iter().flat_map(|s| &s.tasks).map(|task| task.effort);
        let easiest = efforts().reduce(f64::min).ok_or(Unmet::TooFewTasks)?;
        let hardest = efforts().fold(easiest, f64::max);
        let hard = if self.must_end_hard { self.scale.scaled(HARD_SECONDS) } else { 0.0 };
        if easiest > self.scale.limit() {
            return Err(Unmet::EasyStart { easiest });
        } else if hardest <= hard {
            return Err(Unmet::HardEnd { hardest });
        }
        // Where even the smallest tasks are not easy, those and their like will do.
        let easy = self.easy_seconds().max(2.0 * easiest);
        let shortest = self.share(SHORTEST_RANGE).clamp(2, SHORTEST_RANGE);

        let mut ranges = Vec::new();
        for (sequence, Sequence { penalty, tasks }) in sequences.iter().enumerate() {
            for start in (0..tasks.len()).take_while(|&start| tasks[start].effort <= easy) {
                for end in start + shortest..=tasks.len().min(start + self.tasks) {
                    let Task { effort, baseline_effort, .. } = tasks[end - 1];
                    if effort > hard {
                        // In some domains the baseline is the faster one.
                        let cost = penalty + self.cost_of_ending_at(effort.min(baseline_effort));
                        ranges.push(Range { sequence, steps: start..end, cost });
                    }
                }
            }
        }
        // A plain sum would rank one rough sequence above two smooth ones.
        let least = ranges.iter().map(|range| range.cost).fold(f64::INFINITY, f64::min);
        ranges.iter_mut().for_each(|range| range.cost += ANOTHER_SEQUENCE - least);
        Ok(ranges)
    }

    fn cost_of_ending_at(&self, effort: f64) -> f64 {
        let tenfolds_above = |published: &f64| (effort / self.scale.scaled(*published)).log10();
        ENDS_TOO_SOON * tenfolds_above(VERY_HARD_SECONDS.start()).min(0.0).powi(2)
            + ENDS_TOO_LATE * tenfolds_above(VERY_HARD_SECONDS.end()).max(0.0)
    }

    /// How many tasks of each kind the set should have.
    fn counts(&self) -> impl Iterator<Item = (Wish, RangeInclusive<usize>)> {
        let usual = [
            (Wish::Trivial, TRIVIAL_TASKS),
            (Wish::Easy, EASY_TASKS),
            (Wish::Solved, SOLVED_TASKS),
        ];
        let scaled = usual.map(|(wish, n)| (wish, self.share(*n.start())..=self.share(*n.end())));
        let quotas = self.quotas.iter().enumerate();
        scaled.into_iter().chain(
            quotas.map(|(quota, &least)| (Wish::Quota(quota), least.min(self.tasks)..=self.tasks)),
        )
    }

    fn count(&self, wish: Wish, tasks: &[Task]) -> usize {
        let share = |task: &Task| match wish {
            Wish::Trivial => f64::from(task.baseline_effort <= self.scale.trivial()),
            Wish::Easy => f64::from(task.effort <= self.easy_seconds()),
            Wish::Solved => task.chance_solved,
            Wish::Quota(quota) => f64::from(task.quotas[quota]),
        };
        tasks.iter().map(share).sum::<f64>().round() as usize
    }

    fn easy_seconds(&self) -> f64 {
        self.scale.cut_off() + self.scale.start_up(Role::StateOfTheArt)
    }

    /// What a count for the usual number of tasks becomes in this set.
    fn share(&self, count: usize) -> usize {
        ((count * self.tasks + USUAL_TASKS / 2) / USUAL_TASKS).max(1)
    }
}

/// Many sequences of a small space have the same tasks. A set can use a stretch twice at most, and
/// further copies of it would make the solver try them all.
fn without_needless_copies(mut ranges: Vec<Range>, sequences: &[Sequence]) -> Vec<Range> {
    ranges.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let content: Vec<Vec<_>> = (sequences.iter())
        .map(|it| it.tasks.iter().map(|task| (task.identity, &task.quotas)).collect())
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
fn sharing_a_task(sequences: &[Sequence]) -> Vec<Vec<Stretch>> {
    let mut holders = BTreeMap::<usize, Vec<Stretch>>::new();
    for (sequence, Sequence { tasks, .. }) in sequences.iter().enumerate() {
        for (step, task) in tasks.iter().enumerate() {
            let place = Stretch { sequence, steps: step..step + 1 };
            holders.entry(task.identity).or_default().push(place);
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
mod tests {
    use std::ops;

    use bdl_scaling::PerRole;

    use super::*;

    /// Tasks from `first` seconds up, where the baseline is five times slower.
    fn sequence(first_identity: usize, first: f64, growth: f64, penalty: f64) -> Sequence {
        let task = |step: usize| {
            let effort = first * growth.powi(step as i32);
            Task {
                identity: first_identity + step,
                baseline_effort: 5.0 * effort,
                effort,
                chance_solved: f64::from(effort <= 1800.0),
                quotas: vec![first_identity >= 1000],
            }
        };
        Sequence { penalty, tasks: (0..30).map(task).collect() }
    }

    fn wishes() -> Wishes {
        let scale = TimeScale::new(1800.0, PerRole::default());
        Wishes {
            tasks: 30,
            scale,
            quotas: vec![0],
            may_repeat: true,
            must_end_hard: true,
            is_draft: false,
        }
    }

    fn chosen(sequences: &[Sequence], wishes: &Wishes) -> Vec<(usize, ops::Range<usize>)> {
        let parts = select(sequences, wishes).unwrap().parts;
        parts.into_iter().map(|part| (part.sequence, part.steps)).collect()
    }

    #[test]
    fn one_sequence_that_spans_the_scale_is_taken_whole() {
        let sequences = [sequence(0, 1.0, 1.5, 5.0), sequence(100, 1.0, 1.5, 3.0)];
        assert_eq!(chosen(&sequences, &wishes()), [(1, 0..30)]);
        assert_eq!(chosen(&sequences, &Wishes { is_draft: true, ..wishes() }), [(1, 0..30)]);
        assert_eq!(select(&sequences, &wishes()).unwrap().misses, []);
    }

    #[test]
    fn steep_sequences_share_the_set_and_end_just_out_of_reach() {
        let sequences = [0, 100, 200, 300].map(|identity| sequence(identity, 1.0, 3.0, 5.0));
        let parts = chosen(&sequences, &wishes());
        assert_eq!(parts.iter().map(|(_, steps)| steps.len()).sum::<usize>(), 30);
        for (sequence, steps) in parts {
            assert!(VERY_HARD_SECONDS.contains(&sequences[sequence].tasks[steps.end - 1].effort));
        }
    }

    #[test]
    fn two_smooth_sequences_beat_a_rough_one() {
        let smooth = [0, 100].map(|identity| sequence(identity, 2.0, 2.0, 5.0));
        let parts = chosen(&[&smooth[..], &[sequence(200, 1.0, 1.5, 8.0)]].concat(), &wishes());
        assert_eq!(parts.iter().map(|&(sequence, _)| sequence).sum::<usize>(), 1, "{parts:?}");
    }

    #[test]
    fn a_set_also_ends_out_of_reach_for_a_baseline_that_is_faster() {
        let mut sequences = [sequence(0, 1.0, 1.5, 3.0), sequence(100, 1.0, 1.5, 5.0)];
        sequences[0].tasks.iter_mut().for_each(|task| task.baseline_effort = task.effort / 100.0);
        assert_eq!(chosen(&sequences, &wishes()), [(1, 0..30)]);
    }

    #[test]
    fn parameters_occur_twice_at_most_and_once_without_randomness() {
        let copies = [0, 0, 0].map(|identity| sequence(identity, 1.0, 4.0, 5.0));
        assert_eq!(chosen(&copies, &wishes()).len(), 2);
        assert_eq!(chosen(&copies, &Wishes { may_repeat: false, ..wishes() }).len(), 1);
    }

    #[test]
    fn a_quota_brings_in_a_worse_sequence_or_is_reported() {
        let sequences = [sequence(0, 1.0, 1.5, 3.0), sequence(1000, 1.0, 1.5, 9.0)];
        assert_eq!(chosen(&sequences, &Wishes { quotas: vec![1], ..wishes() }), [(1, 0..30)]);
        let wishes = Wishes { quotas: vec![4], ..wishes() };
        assert_eq!(chosen(&sequences, &wishes), [(1, 0..30)]);
        let miss = Miss { wish: Wish::Quota(0), count: 0, wanted: 4..=30 };
        assert_eq!(select(&sequences[..1], &wishes).unwrap().misses, [miss]);
    }

    #[test]
    fn quotas_are_met_even_if_that_takes_ranges_which_look_poor() {
        let slow = |index: usize| {
            let mut sequence = sequence(100 * index, 4.0, 1.45 + index as f64 / 2000.0, 5.0);
            let kind = index.is_multiple_of(2);
            sequence.tasks.iter_mut().for_each(|task| task.quotas = vec![kind, !kind]);
            sequence
        };
        let sequences: Vec<_> = (0..100).map(slow).collect();
        let selection = select(&sequences, &Wishes { quotas: vec![10, 10], ..wishes() }).unwrap();
        assert!(selection.misses.iter().all(|miss| !matches!(miss.wish, Wish::Quota(_))));
    }

    #[test]
    fn the_smallest_tasks_are_kept_even_if_they_are_not_trivial() {
        let selection = select(&[sequence(0, 200.0, 1.25, 5.0)], &wishes()).unwrap();
        assert_eq!(selection.parts, [Stretch { sequence: 0, steps: 0..30 }]);
        assert_eq!(selection.misses[0], Miss { wish: Wish::Trivial, count: 0, wanted: 2..=6 });
    }

    #[test]
    fn an_unmet_hard_constraint_is_named() {
        let unmet = |sequence, tasks| select(&[sequence], &Wishes { tasks, ..wishes() }).err();
        let flat = |seconds| sequence(0, seconds, 1.0, 5.0);
        assert_eq!(unmet(flat(4.0), 30), Some(Unmet::HardEnd { hardest: 4.0 }));
        assert_eq!(unmet(flat(4e3), 30), Some(Unmet::EasyStart { easiest: 4e3 }));
        assert_eq!(unmet(sequence(0, 1.0, 2.0, 5.0), 40), Some(Unmet::TooFewTasks));
        assert_eq!(unmet(sequence(0, 1.0, 1.5, 5.0), 10), Some(Unmet::TooManySteps));
    }
}
