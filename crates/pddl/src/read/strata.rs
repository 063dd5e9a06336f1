//! Ordering derived predicates so that none is negated before it is fully known.

use super::{Expr, Result};
use crate::{Condition, Domain};

/// The validator recurses once per stratum. Competition domains have at most three.
const MAX_STRATA: u32 = 50;

/// Gives each derived predicate the lowest possible stratum. `heads` are the axioms' places.
pub(super) fn assign(domain: &mut Domain, heads: &[Expr<'_>]) -> Result<()> {
    // For each predicate, the axioms that use it, and by how much they must lie above it.
    let mut users = vec![Vec::new(); domain.predicates.len()];
    let mut raised = Vec::new();
    for (index, axiom) in domain.axioms.iter().enumerate() {
        domain.predicates[axiom.predicate].stratum = Some(0);
        raised.push(axiom.predicate);
        axiom.body.walk(true, &mut |condition, positive| {
            if let Condition::Atom(atom) = condition {
                users[atom.symbol as usize].push((index, u32::from(!positive)));
            }
        });
    }
    raised.sort_unstable();
    raised.dedup();
    while let Some(used) = raised.pop() {
        for &(index, step) in &users[used as usize] {
            let user = domain.axioms[index].predicate;
            let needed = domain.predicates[used].stratum.map(|stratum| stratum + step);
            if needed == Some(MAX_STRATA) {
                let error = heads[index].error("this rule rests on a cycle through negation");
                let rule = format!("negations of derived predicates may chain {MAX_STRATA} deep");
                return Err(error.hint(rule + ", and never form a cycle").into());
            }
            if needed > domain.predicates[user].stratum {
                domain.predicates[user].stratum = needed;
                raised.push(user);
            }
        }
    }
    Ok(())
}
