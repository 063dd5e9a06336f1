//! Before the frontier is probed: can a planner that has lost on small tasks still win on large ones?
//!
//! Tuning has paid little for such a planner, so its model is a guess that cannot be asked. Instead
//! it is run where the leader reaches the cut-off. If it beats its forecast there, it is run again
//! where the leader reaches the limit.

use bdl_forecast::Ending;
use bdl_scaling::Role;
use bdl_spec::Parameters;

use super::model::Model;
use crate::{
    Probe,
    ledger::{Ledger, Runner},
};

/// One planner against the best of the others, on one sequence.
pub(crate) struct Challenge {
    planner: usize,
    /// The runs that are still to be made, the next one last.
    stages: Vec<Stage>,
    /// The probe that is awaited.
    in_flight: Option<u64>,
}

struct Stage {
    task: Parameters,
    limit: f64,
    /// The seconds that the planner was expected to need, before the challenge began.
    forecast: f64,
}

impl Challenge {
    pub(crate) fn all(model: &Model, sequence: &[Parameters]) -> Vec<Self> {
        let (Model { forecaster, scale, .. }, role) = (model, Role::StateOfTheArt);
        let forecasts = forecaster.estimate(sequence);
        let last_within = |seconds| {
            forecasts.iter().rposition(|it| it.estimates[role].effort <= seconds).unwrap_or(0)
        };
        let [_, between, limit] = model.long_limits();
        let stages = [(last_within(limit), limit), (last_within(scale.cut_off()), between)];
        let challenge = |&planner: &usize| {
            let own = forecaster.planner(planner).estimates(sequence);
            let stage = |(at, limit): (usize, f64)| Stage {
                task: sequence[at].clone(),
                limit,
                forecast: own[at].effort,
            };
            Self { planner, stages: stages.map(stage).into(), in_flight: None }
        };
        let leader = forecasts[stages[0].0].fastest;
        model
            .planners(role)
            .iter()
            .filter(|&&planner| Some(planner) != leader)
            .map(challenge)
            .collect()
    }

    pub(crate) fn ask(&mut self, ledger: &mut Ledger) -> Option<Probe> {
        let Stage { task, limit, .. } = self.stages.last().filter(|_| self.in_flight.is_none())?;
        let runner = Runner { role: Role::StateOfTheArt, planner: Some(self.planner) };
        ledger.issue(runner, task, *limit).inspect(|probe| self.in_flight = Some(probe.id))
    }

    /// Takes in the answer to a probe, which may be another's.
    pub(crate) fn tell(&mut self, id: u64, ending: Ending) {
        if self.in_flight.take_if(|own| *own == id).is_some() {
            let Stage { forecast, .. } = self.stages.pop().expect("it was asked");
            if !ending.solved_in().is_some_and(|seconds| seconds < 0.5 * forecast) {
                self.stages.clear();
            }
        }
    }
}
