//! After tuning: long runs, where the chosen sequences stop being solvable.

use std::collections::BTreeSet;

use bdl_forecast::{FrontierProbe, Inquiry};
use bdl_scaling::{Role, USUAL_TASKS};
use bdl_spec::Parameters;

use super::model::Model;
use crate::{
    Probe,
    ledger::{Ledger, Runner},
};

#[derive(Default)]
pub(crate) struct FrontierProbes {
    chosen: Vec<Vec<Parameters>>,
    /// Runs that end early, as at a memory limit, cost little. Still, a round has an end.
    left_in_round: usize,
    in_flight: BTreeSet<u64>,
}

/// A run that promises less than this for each cut-off that it costs is not worth making, even if
/// the budget is left over.
const NEGLIGIBLE: f64 = 4e-5;

impl FrontierProbes {
    pub(crate) fn aim(&mut self, chosen: &[Vec<Parameters>]) {
        self.chosen = chosen.to_vec();
        self.left_in_round = USUAL_TASKS;
    }

    pub(crate) fn ask(&mut self, model: &Model, ledger: &mut Ledger) -> Option<Probe> {
        if self.left_in_round == 0 || ledger.free() < model.scale.limit() {
            return None;
        }
        let pending: Vec<FrontierProbe> = ledger.pending().collect();
        let (role, FrontierProbe { planner, task, limit }) = self.next(model, &pending)?;
        let probe = ledger.issue(Runner { role, planner: Some(planner) }, task, limit)?;
        self.in_flight.insert(probe.id);
        self.left_in_round -= 1;
        Some(probe)
    }

    /// Whether a probe was one of these.
    pub(crate) fn settle(&mut self, id: u64) -> bool {
        self.in_flight.remove(&id)
    }

    fn next<'a>(
        &'a self,
        model: &Model,
        pending: &[FrontierProbe<'_>],
    ) -> Option<(Role, FrontierProbe<'a>)> {
        let (Model { forecaster, scale, .. }, best) = (model, Role::StateOfTheArt);
        let is_new = |&FrontierProbe { planner, task, limit }: &FrontierProbe| {
            !pending.iter().any(|it| (it.planner, it.task) == (planner, task))
                && !forecaster.planner(planner).endings(task).any(|it| it.settles(limit))
        };
        let limits = &model.long_limits();
        let most_telling = |role| {
            // The model overrates what short runs say of long ones, so none counts as cheap.
            let overhead = scale.cut_off();
            let inquiry = Inquiry { role, pending, limits, overhead, least_value: NEGLIGIBLE };
            let is_open =
                |probe: &FrontierProbe| !model.space.spec.is_deterministic() || is_new(probe);
            Some((role, forecaster.next_probe(&self.chosen, &inquiry, is_open)?))
        };
        let ends =
            self.chosen.iter().filter_map(|it| Some((forecaster.estimate(it).pop()?, it.last()?)));
        let (end, task) = ends.max_by(|(a, _), (b, _)| {
            a.estimates[best].effort.total_cmp(&b.estimates[best].effort)
        })?;
        let hardest = FrontierProbe { planner: end.fastest?, task, limit: scale.limit() };
        if end.estimates[best].effort > scale.limit() {
            most_telling(best)
        } else if is_new(&hardest) {
            // The forecast that nothing is hard rests on far smaller tasks, so it is put to the test.
            Some((best, hardest))
        } else {
            most_telling(Role::Baseline).or_else(|| most_telling(best))
        }
    }
}
