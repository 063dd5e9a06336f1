//! One pass of h²: the pairs of facts that some moves reach.

use super::{disambiguation::Moves, pairs::Pairs};
use crate::{
    Fact, Operator, Task,
    bits::{contains, insert, intersect, members, remove_range},
};

/// The `possible` pairs that are reached from those within `start`, and the operators that apply on
/// the way. `None` if the effort runs out.
pub(super) fn explore(
    task: &Task,
    possible: &Pairs,
    start: &[u64],
    moves: &Moves,
    effort: &mut usize,
) -> Option<(Pairs, Vec<Operator>)> {
    let mut pairs = possible.emptied();
    let mut reached = start.to_vec();
    for fact in members(start.iter().copied()) {
        pairs.row_mut(fact).copy_from_slice(start);
        intersect(pairs.row_mut(fact), possible.row(fact));
    }
    let count = moves.operators.len() as u32;
    let mut applies = vec![false; count as usize];
    // A move is tried again only if the row of a fact that it needs has grown since the last try.
    let mut now = 1_u64;
    let mut grown_at = vec![now; possible.facts as usize];
    let mut tried_at = vec![0; count as usize];
    let (mut beside, mut new) = (possible.no_facts(), possible.no_facts());
    for sweep in 0.. {
        let mut has_grown = false;
        *effort = effort.checked_sub(moves.needs.items().len())?;
        // Sweeping to and fro carries pairs far along chains of moves in either order.
        for index in (0..count).map(|it| if sweep % 2 == 0 { it } else { count - 1 - it }) {
            let (needs, tried_at) = (&moves.needs[index], &mut tried_at[index as usize]);
            if !needs.is_empty() && needs.iter().all(|&it| grown_at[it as usize] < *tried_at) {
                continue;
            }
            now += 1;
            *tried_at = now;
            let applies = &mut applies[index as usize];
            *applies = *applies || all_pairs(&pairs, needs);
            if !*applies {
                continue;
            }

            let (gives, may_give) = (&moves.gives[index], &moves.may_give[index]);
            let mut steps = (needs.len() + 2 * gives.len() + may_give.len()) * (beside.len() + 4);
            beside.copy_from_slice(&reached);
            needs.iter().for_each(|&fact| intersect(&mut beside, pairs.row(fact)));
            for &variable in &moves.overwrites[index] {
                remove_range(&mut beside, &task.variables[variable as usize]);
            }
            gives.iter().chain(may_give).for_each(|&fact| _ = insert(&mut beside, fact));
            gives.iter().for_each(|&fact| intersect(&mut beside, possible.row(fact)));
            for &fact in gives.iter().chain(may_give).filter(|&&fact| contains(&beside, fact)) {
                let mut any = 0;
                let rows = pairs.row_mut(fact).iter_mut().zip(possible.row(fact));
                for (((row, possible), beside), new) in rows.zip(&beside).zip(&mut new) {
                    *new = beside & possible & !*row;
                    *row |= *new;
                    any |= *new;
                }
                if any != 0 {
                    has_grown = true;
                    insert(&mut reached, fact);
                    grown_at[fact as usize] = now;
                    for other in members(new.iter().copied()) {
                        insert(pairs.row_mut(other), fact);
                        grown_at[other as usize] = now;
                        steps += 2;
                    }
                }
            }
            *effort = effort.checked_sub(steps)?;
        }
        if !has_grown {
            break;
        }
    }
    let applied = moves.operators.iter().zip(applies).filter(|it| it.1).map(|it| *it.0);
    Some((pairs, applied.collect()))
}

fn all_pairs(pairs: &Pairs, facts: &[Fact]) -> bool {
    (0..facts.len()).all(|last| facts[..=last].iter().all(|&other| pairs.has(facts[last], other)))
}
