//! After tuning: runs at the full limit, where the chosen sequences stop being solvable.

use std::collections::BTreeSet;

use bdl_forecast::Ending;
use bdl_scaling::{Role, USUAL_TASKS};
use bdl_spec::Parameters;

use super::scorer::Model;
use crate::{Probe, ledger::Ledger};

#[derive(Default)]
pub(crate) struct FrontierProbes {
    chosen: Vec<Vec<Parameters>>,
    /// Runs that end early, as at a memory limit, cost little. Still, a round has an end.
    left_in_round: usize,
    in_flight: BTreeSet<u64>,
}

impl FrontierProbes {
    pub(crate) fn aim(&mut self, chosen: &[Vec<Parameters>]) {
        self.chosen = chosen.to_vec();
        self.left_in_round = USUAL_TASKS / 2;
    }

    pub(crate) fn ask(&mut self, model: &Model, ledger: &mut Ledger) -> Option<Probe> {
        let limit = model.scale.limit();
        if self.left_in_round == 0 || ledger.free() < limit {
            return None;
        }
        let (role, task) = self.next(model, ledger)?;
        let probe = ledger.issue(role, task, limit)?;
        self.in_flight.insert(probe.id);
        self.left_in_round -= 1;
        Some(probe)
    }

    /// Whether a probe was one of these.
    pub(crate) fn settle(&mut self, id: u64) -> bool {
        self.in_flight.remove(&id)
    }

    fn next(&self, model: &Model, ledger: &Ledger) -> Option<(Role, &Parameters)> {
        let (forecaster, best) = (&model.forecaster, Role::StateOfTheArt);
        let is_untried = |role, task: &Parameters| {
            let settles = |ending: Ending| ending.settles(model.scale.limit());
            !ledger.is_in_flight(role, task) && !forecaster.endings(role, task).any(settles)
        };
        let most_telling = |role| {
            let is_open = |task: &_| !model.space.spec.is_deterministic() || is_untried(role, task);
            Some((role, forecaster.next_probe(role, &self.chosen, &ledger.pending(role), is_open)?))
        };
        let ends = self
            .chosen
            .iter()
            .filter_map(|it| Some((forecaster.estimates(best, it).pop()?, it.last()?)));
        let (end, hardest) = ends.max_by(|(a, _), (b, _)| a.effort.total_cmp(&b.effort))?;
        if end.effort > model.scale.limit() {
            most_telling(best)
        } else if is_untried(best, hardest) {
            // The forecast that nothing is hard rests on far smaller tasks, so it is put to the test.
            Some((best, hardest))
        } else {
            most_telling(Role::Baseline).or_else(|| most_telling(best))
        }
    }
}
