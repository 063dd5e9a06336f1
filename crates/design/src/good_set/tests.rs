//! What is chosen among sequences whose times are known.

use bdl_scaling::{Estimate, Forecast, PerRole, TimeScale};

use super::*;
use crate::sequence::SequenceId;

/// Tasks from `first` seconds up, where the baseline is five times slower.
fn sequence(first_identity: usize, first: f64, growth: f64, penalty: f64) -> Sequence {
    let task = |step: usize| {
        let effort = first * growth.powi(step as i32);
        let estimate = |effort: f64| Estimate {
            seconds: Forecast { median: effort, spread: 0.1 },
            memory: None,
            effort,
            chance_solved: f64::from(effort <= 1800.0),
        };
        Step {
            task: first_identity + step,
            fastest: None,
            estimates: PerRole {
                baseline: estimate(5.0 * effort),
                state_of_the_art: estimate(effort),
            },
            quotas: vec![first_identity >= 1000],
        }
    };
    let (id, description) = (SequenceId(first_identity), format!("from {first} s, times {growth}"));
    Sequence { id, description, penalty, corner_cost: 0.0, steps: (0..30).map(task).collect() }
}

fn select(sequences: &[Sequence], wishes: &Wishes) -> Result<Selection, Unmet> {
    GoodSet::default().select(sequences, wishes)
}

/// It would rather take another sequence than go far beyond reach.
fn thrifty() -> GoodSet {
    GoodSet { too_late: 2.5, ..GoodSet::default() }
}

fn wishes() -> Wishes {
    let scale = TimeScale::new(1800.0, PerRole::default());
    Wishes {
        tasks: 30,
        scale,
        role: Role::StateOfTheArt,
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
    let parts = thrifty().select(&sequences, &wishes()).unwrap().parts;
    assert_eq!(parts.iter().map(|part| part.steps.len()).sum::<usize>(), 30);
    for Subsequence { sequence, steps } in parts {
        let last = &sequences[sequence].steps[steps.end - 1];
        assert!((18_000.0..=180_000.0).contains(&last.estimates.state_of_the_art.effort));
    }
}

#[test]
fn two_smooth_sequences_beat_a_rough_one() {
    let smooth = [0, 100].map(|identity| sequence(identity, 4.0, 2.0, 5.0));
    let parts = chosen(&[&smooth[..], &[sequence(200, 1.0, 1.5, 8.0)]].concat(), &wishes());
    assert_eq!(parts.iter().map(|&(sequence, _)| sequence).sum::<usize>(), 1, "{parts:?}");
}

#[test]
fn a_set_also_ends_out_of_reach_for_a_baseline_that_is_faster() {
    let mut sequences = [sequence(0, 1.0, 1.5, 3.0), sequence(100, 1.0, 1.5, 5.0)];
    sequences[0].steps.iter_mut().for_each(|task| {
        task.estimates.baseline.effort = task.estimates.state_of_the_art.effort / 100.0
    });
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
        sequence.steps.iter_mut().for_each(|task| task.quotas = vec![kind, !kind]);
        sequence
    };
    let sequences: Vec<_> = (0..100).map(slow).collect();
    let selection = select(&sequences, &Wishes { quotas: vec![10, 10], ..wishes() }).unwrap();
    assert!(selection.misses.iter().all(|miss| !matches!(miss.wish, Wish::Quota(_))));
}

#[test]
fn the_smallest_tasks_are_kept_even_if_they_are_not_trivial() {
    let selection = select(&[sequence(0, 200.0, 1.25, 5.0)], &wishes()).unwrap();
    assert_eq!(selection.parts, [Subsequence { sequence: 0, steps: 0..30 }]);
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

#[test]
fn a_smooth_start_earns_nothing_once_it_is_skipped() {
    // Two of the steep ones would have too many easy tasks, unless one starts late.
    let steep = [0, 100].map(|identity| sequence(identity, 0.5, 1.8, 5.0));
    let sequences = [&steep[..], &[sequence(200, 1.0, 1.5, 9.5)]].concat();
    let parts = thrifty().select(&sequences, &wishes()).unwrap().parts;
    assert_eq!(parts, [Subsequence { sequence: 2, steps: 0..30 }]);
    let heedless = GoodSet { late_start: 0.0, ..thrifty() };
    let parts = heedless.select(&sequences, &wishes()).unwrap().parts;
    assert!(parts.len() == 2 && parts.iter().any(|part| part.steps.start > 5), "{parts:?}");
}

#[test]
fn the_reasons_give_each_cost_and_the_rivals() {
    let sequences =
        [sequence(0, 1.0, 1.1, 1.0), sequence(100, 1.0, 1.5, 3.0), sequence(200, 1.0, 1.35, 2.0)];
    insta::assert_snapshot!(select(&sequences, &wishes()).unwrap().reasons.join("\n"));
}
