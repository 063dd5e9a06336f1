//! Changing the order of the variables while the search runs.
//!
//! The causal graph says little about the sets that a search will meet (Kissmann and Hoffmann, JAIR
//! 2014), so sifting those sets proposes new orders. Smaller sets do not always have cheaper images,
//! however, so a proposal must also beat the present order on a step that the search has taken.

use std::{collections::hash_map::Entry, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{diagrams::Bdd, encoded::Encoded, side::Side, sifting::Layered};

/// Orders are reconsidered whenever the search's effort has grown by this factor, which keeps their
/// share of the time constant. After an attempt that changed nothing, one turn is left out.
const PERIOD: u64 = 3;

/// The first attempt waits for this much effort, and for twice what it took to encode the task.
const FIRST_DELAY: u64 = 100_000;

/// Sifting may take this many of its own, much cheaper steps for each step of the search.
const SIFTING_RATE: u64 = 2;

/// A trial repeats steps that took at most one part in so many of the effort so far.
const TRIAL_SHARE: u64 = 12;

/// The largest size that earns a trial, in percent of the present one: for the sifted order, and for
/// the sifted reverse order, whose images are often cheaper at the same size.
const PROMISING: [u64; 2] = [92, 130];

pub(crate) struct Reordering {
    due: u64,
    is_first: bool,
}

impl Reordering {
    pub(crate) fn new(encoded: &Encoded<'_>) -> Self {
        Self { due: FIRST_DELAY + 2 * encoded.diagrams.steps(), is_first: true }
    }

    /// Looks for a better order, if the search has spent enough effort since the last look.
    pub(crate) fn attempt(
        &mut self,
        effort: u64,
        sides: &mut [Side; 2],
        encoded: &mut Encoded<'_>,
    ) {
        if effort < self.due {
            return;
        }
        let sample = Layered::new(
            &sides.iter().flat_map(Side::samples).collect::<Vec<_>>(),
            &encoded.encoding.variables,
        );
        let size = sample.size() as u64;
        let reverse: Vec<_> = sample.order().into_iter().rev().collect();
        let reversed = std::mem::take(&mut self.is_first)
            .then(|| sample.clone().arranged(&reverse, &mut (10 * effort)));
        let probes =
            sides.each_mut().map(|side| side.take_probe(effort / TRIAL_SHARE, &encoded.diagrams));
        // An order's score is its sample's size times its trial's effort.
        let (mut present, mut best) = (None, None);
        for (mut proposal, percent) in [sample].into_iter().chain(reversed.flatten()).zip(PROMISING)
        {
            proposal.sift(SIFTING_RATE * effort);
            if proposal.size() as u64 * 100 < size * percent {
                let present = *present.get_or_insert_with(|| {
                    size * encoded.effort(&probes, u64::MAX).unwrap_or_default()
                });
                let to_beat = best.as_ref().map_or(present, |&(score, _)| score);
                best = trial(&proposal, &probes, to_beat, encoded).or(best);
            }
        }
        // The more an order gains, the more it may cost to change to it.
        let has_changed = best.zip(present).is_some_and(|((score, rival), present)| {
            let budget = 2.0 * effort as f64 * present as f64 / score.max(1) as f64;
            change(sides, encoded, rival, budget as u64).is_some()
        });
        self.due = effort * if has_changed { PERIOD } else { PERIOD * PERIOD };
    }
}

/// The score of a proposal's order, and the task under that order, if it beats another score.
fn trial<'a>(
    proposal: &Layered,
    probes: &[Bdd],
    to_beat: u64,
    encoded: &Encoded<'a>,
) -> Option<(u64, Encoded<'a>)> {
    let (order, size) = (proposal.order(), proposal.size().max(1) as u64);
    let budget = to_beat / size;
    let mut allowance = 100 * budget;
    let rearrange =
        |set| Layered::rearrange(set, &encoded.encoding.variables, &order, &mut allowance);
    let probes: Vec<_> = probes.iter().map(rearrange).collect::<Option<_>>()?;
    let rival = Encoded::new(encoded.task, &order);
    Some((size * rival.effort(&probes, budget)?, rival))
}

/// Takes the search over to another order, unless that is over budget or doubles the size of its sets.
fn change<'a>(
    sides: &mut [Side; 2],
    encoded: &mut Encoded<'a>,
    rival: Encoded<'a>,
    mut budget: u64,
) -> Option<()> {
    let (variables, order) = (&encoded.encoding.variables, rival.encoding.order());
    let sets: Vec<_> = sides.iter_mut().flat_map(Side::sets).collect();
    let (mut copies, mut before, mut after) = (FxHashMap::default(), 0, 0);
    for set in &sets {
        if let Entry::Vacant(entry) = copies.entry(Rc::as_ptr(set)) {
            before += set.size();
            after += entry.insert(Layered::rearrange(set, variables, &order, &mut budget)?).size();
        }
    }
    (after <= 2 * before).then(|| {
        sets.into_iter().for_each(|set| *set = copies[&Rc::as_ptr(set)].clone());
        *encoded = rival;
    })
}
