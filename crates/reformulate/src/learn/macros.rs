//! Learning macros: the pairs of steps that cover most of the plans, and that are cheap to have.

use std::collections::{BTreeMap, HashSet};

use super::{Candidate, Example, Rejection, instances, pairs::pairs};
use crate::{Encoding, Entanglement, Macro};

/// A macro that covers less of the plans saves too little to pay for its instances.
const LEAST_SHARE: f64 = 0.1;

/// A macro may multiply the ground actions of a training task by this much.
const MOST_GROWTH: usize = 2;

/// The steps that a use of a macro would replace, counted through all plans.
type Use = [usize; 2];

/// Tries macros for a domain that has these entanglements, until `most` are accepted. Each is the
/// one that covers most of the steps that those before it have left.
pub fn learn_macros(
    examples: &[Example],
    entanglements: &[Entanglement],
    most: usize,
) -> Vec<Candidate<Macro>> {
    let mut open = BTreeMap::<Macro, Vec<Use>>::new();
    let mut steps = 0;
    for example in examples {
        for (pair, places) in pairs(example) {
            open.entry(pair).or_default().push(places.map(|place| steps + place));
        }
        steps += example.plan.len();
    }
    let mut accepted = Encoding { entanglements: entanglements.to_vec(), macros: Vec::new() };
    let mut covered = HashSet::new();
    let mut tried = Vec::new();
    while accepted.macros.len() < most
        && let Some((change, gain)) = take_best(&mut open, &covered)
        && gain.len() as f64 >= LEAST_SHARE * steps as f64
    {
        let (support, rejection) = (gain.len(), judge(examples, &accepted, &change).err());
        if rejection.is_none() {
            accepted.macros.push(change.clone());
            covered.extend(gain);
        }
        tried.push(Candidate { change, support, steps, rejection });
    }
    tried
}

/// The macro that covers most steps besides those that are `covered`, and those steps.
fn take_best(
    open: &mut BTreeMap<Macro, Vec<Use>>,
    covered: &HashSet<usize>,
) -> Option<(Macro, HashSet<usize>)> {
    let gain = |uses: &[Use]| {
        let mut gained = HashSet::new();
        for &pair in uses {
            if pair.iter().all(|step| !covered.contains(step) && !gained.contains(step)) {
                gained.extend(pair);
            }
        }
        gained
    };
    let gains = open.iter().map(|(change, uses)| (change, gain(uses)));
    let (best, gain) = gains.max_by_key(|(_, gain)| gain.len())?;
    open.remove_entry(&best.clone()).map(|(best, _)| (best, gain))
}

fn judge(examples: &[Example], accepted: &Encoding, change: &Macro) -> Result<(), Rejection> {
    let entangled = Encoding { entanglements: accepted.entanglements.clone(), macros: Vec::new() };
    let with_it = Encoding { macros: vec![change.clone()], ..entangled.clone() };
    let mut sizes =
        instances(examples, &entangled)?.into_iter().zip(instances(examples, &with_it)?);
    match sizes.all(|(before, after)| after.div_ceil(MOST_GROWTH) <= before && after < usize::MAX) {
        true => Ok(()),
        false => Err(Rejection::TooManyInstances),
    }
}
