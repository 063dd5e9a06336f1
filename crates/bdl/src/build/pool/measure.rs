//! Measuring a pool with growing limits, so that easy tasks are found before hard ones cost much.

use std::collections::VecDeque;

use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role};

use super::Entry;
use crate::{
    Result,
    build::{Stage, races::Field, recorder::Attempt, session::Session},
};

/// Who runs, up to which share of the time limit, for which share of the budget that is left. The
/// baseline only has to show which tasks are trivial.
const ROUNDS: [(Role, f64, f64); 4] = [
    (Role::StateOfTheArt, 0.01, 0.25),
    (Role::Baseline, 0.02, 0.1),
    (Role::StateOfTheArt, 0.1, 0.4),
    (Role::StateOfTheArt, 1.0, 1.0),
];

/// For each role and task, the run with the highest limit, if there was one.
pub(super) fn with_growing_limits(
    session: &mut Session<'_>,
    entries: &[Entry],
) -> Result<PerRole<Vec<Option<Attempt>>>> {
    let mut results = PerRole::from_fn(|_| vec![None::<Attempt>; entries.len()]);
    for (role, limit_share, budget_share) in ROUNDS {
        let scale = session.scale();
        let limit = (limit_share * scale.limit() + scale.floor(role)).min(scale.limit());
        let stage = if limit_share < 1.0 { Stage::Tuning } else { Stage::Frontier };
        let is_open = |result: &Option<Attempt>| {
            result
                .as_ref()
                .is_none_or(|it| matches!(it.outcome, Outcome::OutOfTime | Outcome::OutOfWallTime))
        };
        let mut open: VecDeque<_> =
            (0..entries.len()).filter(|&it| is_open(&results[role][it])).collect();
        // What is left if all that is in flight runs to its limit.
        let mut free = budget_share * session.budget_left();
        let mut reserved = vec![limit; entries.len()];
        loop {
            while free >= limit
                && session.races.recorder.room() > 0
                && let Some(index) = open.pop_front()
            {
                free -= limit;
                let subject = entries[index].subject.clone();
                session.races.start(index as u64, role, subject, limit, Field::Contenders);
            }
            let afford = |id: u64, seconds: f64| {
                let is_affordable = seconds <= free;
                if is_affordable {
                    free -= seconds;
                    reserved[id as usize] += seconds;
                }
                is_affordable
            };
            let Some(race) = session.races.next(afford)? else { break };
            free += reserved[race.id as usize] - race.charge();
            results[role][race.id as usize] = Some(race.decisive().clone());
            session.book(&race, stage)?;
        }
    }
    Ok(results)
}
