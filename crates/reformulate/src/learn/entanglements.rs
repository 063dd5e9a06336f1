//! Learning outer entanglements (Chrpa and Barták 2009).
//!
//! Plans of a satisficing planner take detours, so an entanglement may have exceptions in them. It
//! is accepted only if the planner can do without those, and the new plans then replace the old.
//! They have fewer detours, which often reveals the next entanglement.

use bdl_pddl::Step;
use itertools::Itertools;

use super::{Candidate, Example, Rejection, instances};
use crate::{Anchor, Encoding, Entanglement, Pattern, Reformulation};

/// Fewer uses of an action agree with an entanglement by chance too easily.
const FEWEST_USES: usize = 10;

/// A plan for each of some tasks, or `None` if the planner failed on one of them.
pub type Plans = Option<Vec<Vec<Step>>>;

/// Tries the entanglements that the plans break in at most the share `flaws` of their action's
/// uses, those with the fewest exceptions first. `solve` runs the planner. In the end, the
/// examples' plans keep to all entanglements that were accepted.
pub fn learn_entanglements<E>(
    examples: &mut [Example],
    flaws: f64,
    mut solve: impl FnMut(&[Reformulation]) -> Result<Plans, E>,
) -> Result<Vec<Candidate<Entanglement>>, E> {
    let mut open = conceivable(examples);
    let mut accepted = Encoding::default();
    let Ok(mut sizes) = instances(examples, &accepted) else { unreachable!("nothing changes") };
    let mut tried = Vec::new();
    while let Some((change, tally)) = take_best(&mut open, examples, flaws) {
        let mut encoding = accepted.clone();
        encoding.entanglements.push(change.clone());
        let rejection = match instances(examples, &encoding) {
            Err(refusal) => Some(refusal.into()),
            // It rules nothing out, so it is not worth a mention.
            Ok(smaller) if smaller == sizes => continue,
            Ok(smaller) if replan(examples, &tally.broken_in, &encoding, &mut solve)? => {
                (accepted, sizes) = (encoding, smaller);
                None
            }
            Ok(_) => Some(Rejection::LosesATask),
        };
        tried.push(Candidate { change, support: tally.agreeing, steps: tally.uses, rejection });
    }
    Ok(tried)
}

/// Each action of the first example with each atom that can change, for each anchor.
fn conceivable(examples: &[Example]) -> Vec<Entanglement> {
    let Some(Example { domain, .. }) = examples.first() else { return Vec::new() };
    let is_static = domain.static_predicates();
    let mut all = Vec::new();
    for ((name, action), anchor) in domain
        .all_actions()
        .collect_vec()
        .into_iter()
        .cartesian_product([Anchor::Init, Anchor::Goal])
    {
        let pattern = Pattern::of_action(domain.actions.name(name), action);
        for atom in anchor.atoms(domain, action) {
            if !is_static[atom.symbol as usize] && !atom.terms.is_empty() {
                let atom = pattern.show_atom(domain, atom);
                all.push(Entanglement { action: pattern.clone(), atom, anchor });
            }
        }
    }
    all
}

/// How the plans use an entanglement's action.
#[derive(Default)]
struct Tally {
    uses: usize,
    agreeing: usize,
    /// The examples whose plans have an exception.
    broken_in: Vec<usize>,
}

impl Tally {
    fn of(entanglement: &Entanglement, examples: &[Example]) -> Self {
        let (mut tally, mut buffer) = (Self::default(), Vec::new());
        for (index, Example { domain, problem, plan }) in examples.iter().enumerate() {
            let Ok((action, atom)) = entanglement.find(domain) else { continue };
            let uses = plan.iter().filter(|step| step.0 == action).collect_vec();
            if uses.is_empty() {
                continue;
            }
            let facts = entanglement.anchor.facts(problem);
            let agreeing = uses
                .iter()
                .filter(|step| {
                    facts.find(atom.symbol, atom.arguments(&step.1, &mut buffer)).is_some()
                })
                .count();
            tally.uses += uses.len();
            tally.agreeing += agreeing;
            tally.broken_in.extend((agreeing < uses.len()).then_some(index));
        }
        tally
    }

    fn flaws(&self) -> f64 {
        (self.uses - self.agreeing) as f64 / self.uses as f64
    }
}

fn take_best(
    open: &mut Vec<Entanglement>,
    examples: &[Example],
    flaws: f64,
) -> Option<(Entanglement, Tally)> {
    let (index, tally) = (open.iter().map(|each| Tally::of(each, examples)).enumerate())
        .filter(|(_, tally)| tally.uses >= FEWEST_USES && tally.flaws() <= flaws)
        .min_by(|(_, a), (_, b)| a.flaws().total_cmp(&b.flaws()))?;
    Some((open.remove(index), tally))
}

/// Gives some examples plans under an encoding that fits them. Returns whether all got one.
fn replan<E>(
    examples: &mut [Example],
    indices: &[usize],
    encoding: &Encoding,
    solve: &mut impl FnMut(&[Reformulation]) -> Result<Plans, E>,
) -> Result<bool, E> {
    let apply = |&index: &usize| encoding.apply(&examples[index].domain, &examples[index].problem);
    let tasks = indices.iter().flat_map(apply).collect_vec();
    let Some(plans) = solve(&tasks)? else { return Ok(false) };
    indices.iter().zip(plans).for_each(|(&index, plan)| examples[index].set_plan(&plan));
    Ok(true)
}
