//! Which sequences are offered to the selector: the smoothest ones that are unlike each other.
//!
//! A sequence is named by its position among the evaluated ones.

use std::iter;

use bdl_scaling::Role;
use bdl_spec::{Attribute, Range, Setting, Spec};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evaluation::Evaluated;

/// For each value of a choice, so there may be more in all.
const ENOUGH: usize = 1000;
/// The first batch has the penalties up to this, and each later one those up to 1 more.
const FIRST_BATCH: f64 = 20.0;
/// Each pass over a batch tolerates a tenth more redundancy.
const PASSES: usize = 7;
const FIRST_TOLERANCE: f64 = 0.2;
/// So many that are hard for the state of the art are preferred to any number of others.
const ENOUGH_HARD: usize = 5;

pub(super) fn pick(spec: &Spec, sequences: &[Evaluated]) -> Vec<usize> {
    let picker = Picker {
        sequences,
        tasks: sequences.iter().map(|it| it.tasks.iter().copied().collect()).collect(),
    };
    let mut shelves = shelves(spec).into_iter().map(|label| (label, Vec::new())).collect_vec();
    let penalty = |&sequence: &usize| sequences[sequence].penalty();
    let by_penalty = (0..sequences.len()).sorted_by(|a, b| penalty(a).total_cmp(&penalty(b)));
    let batch = |sequence: &usize| penalty(sequence).ceil().max(FIRST_BATCH);

    let mut candidates = FxHashSet::default();
    for batch in by_penalty.as_slice().chunk_by(|a, b| batch(a) == batch(b)) {
        if candidates.len() >= ENOUGH {
            break;
        }
        for (label, held) in &mut shelves {
            let belongs = |&sequence: &usize| {
                label.is_none_or(|(at, setting)| sequences[sequence].configuration.0[at] == setting)
            };
            let picked = picker.unlike(batch.iter().copied().filter(belongs), held);
            held.extend(picked.into_iter().filter(|&it| candidates.insert(it)));
        }
    }
    candidates.into_iter().sorted().collect()
}

/// A set is scaled to one role, so the candidates of the other are left out.
pub(super) fn of_one_mode(candidates: &[usize], sequences: &[Evaluated]) -> Vec<usize> {
    let (easy, hard): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|&&it| sequences[it].mode == Role::Baseline);
    if hard.len() >= easy.len().min(ENOUGH_HARD) { hard } else { easy }
}

/// Sequences compete only with those that have the same value of some choice. This lists each
/// choice's position with each of its settings, or else `None` for all sequences together.
fn shelves(spec: &Spec) -> Vec<Option<(usize, Setting)>> {
    let attributes = spec.attributes().iter().enumerate();
    let published = attributes.filter(|(_, it)| it.name != Attribute::ACCELERATION);
    let of_choices = published.flat_map(|(at, attribute)| {
        let values = if let Range::Choice(values) = &attribute.range { values.len() } else { 0 };
        (0..values).map(move |value| Some((at, Setting::Choice(value))))
    });
    of_choices.pad_using(1, |_| None).collect()
}

struct Picker<'a> {
    sequences: &'a [Evaluated],
    tasks: Vec<FxHashSet<usize>>,
}

impl Picker<'_> {
    /// Those of the pool that are not too like one that is held, or picked before them.
    fn unlike(&self, pool: impl Iterator<Item = usize>, held: &[usize]) -> Vec<usize> {
        // Each with how many of the kept ones it has passed, as it would pass those again.
        let mut pool = pool.map(|sequence| (sequence, 0)).collect_vec();
        let mut kept = held.to_vec();
        for tolerance in iter::successors(Some(FIRST_TOLERANCE), |it| Some(it + 0.1)).take(PASSES) {
            pool.retain_mut(|(sequence, passed)| {
                if kept.len() >= ENOUGH {
                    return false;
                }
                let is_unlike = |&&other: &&usize| {
                    self.share(*sequence, other) < tolerance
                        || self.share(other, *sequence) < tolerance
                };
                *passed += kept[*passed..].iter().take_while(is_unlike).count();
                let is_picked = *passed == kept.len();
                kept.extend(is_picked.then_some(*sequence));
                !is_picked
            });
        }
        kept.split_off(held.len())
    }

    /// How much of what is informative in a sequence the other has too.
    fn share(&self, sequence: usize, other: usize) -> f64 {
        let informative = &self.sequences[sequence].informative;
        let shared = informative.iter().filter(|task| self.tasks[other].contains(task));
        shared.count() as f64 / informative.len() as f64
    }
}
