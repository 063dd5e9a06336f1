//! After tuning: runs at the full limit, where the chosen sequences stop being solvable.

use std::collections::BTreeMap;

use bdl_scaling::Role;
use bdl_spec::Parameters;

use crate::{Ending, Forecaster, Probe, ledger::Ledger};

/// Runs that end early, as at a memory limit, cost little. Still, a round makes no more than these.
const MOST_PER_ROUND: usize = 16;

/// The baseline's frontier comes first if the state of the art is expected to miss fewer tasks than this.
const FEWEST_MISSED: f64 = 2.0;

pub(crate) struct Probing {
    limit: f64,
    is_deterministic: bool,
    chosen: Vec<Vec<Parameters>>,
    left_in_round: usize,
    /// For each probe in flight, its sequence up to its own task.
    in_flight: BTreeMap<u64, Vec<Parameters>>,
}

impl Probing {
    pub(crate) fn new(limit: f64, is_deterministic: bool) -> Self {
        let (chosen, in_flight) = Default::default();
        Self { limit, is_deterministic, chosen, left_in_round: 0, in_flight }
    }

    pub(crate) fn aim(&mut self, chosen: &[Vec<Parameters>]) {
        self.chosen = chosen.to_vec();
        self.left_in_round = MOST_PER_ROUND;
    }

    pub(crate) fn ask(&mut self, forecaster: &Forecaster, ledger: &mut Ledger) -> Option<Probe> {
        if self.left_in_round == 0 || ledger.free() < self.limit {
            return None;
        }
        let estimates =
            self.chosen.iter().flat_map(|it| forecaster.estimates(Role::StateOfTheArt, it));
        let missed: f64 = estimates.map(|estimate| 1.0 - estimate.chance_solved).sum();
        let mut roles = Role::ALL.into_iter().skip(usize::from(missed >= FEWEST_MISSED));
        let (role, sequence) =
            roles.find_map(|role| Some((role, self.next(forecaster, ledger, role)?)))?;
        let probe = ledger.issue(role, sequence.last()?, self.limit)?;
        self.in_flight.insert(probe.id, sequence);
        self.left_in_round -= 1;
        Some(probe)
    }

    /// The sequence up to the task of a probe, if that was one of these.
    pub(crate) fn settle(&mut self, id: u64) -> Option<Vec<Parameters>> {
        self.in_flight.remove(&id)
    }

    fn next(
        &self,
        forecaster: &Forecaster,
        ledger: &Ledger,
        role: Role,
    ) -> Option<Vec<Parameters>> {
        let pending = ledger.pending(role);
        let is_final = |ending: Ending| ending.settles(self.limit);
        let is_open = |task: &Parameters| {
            !self.is_deterministic
                || !(pending.contains(&task) || forecaster.endings(role, task).any(is_final))
        };
        forecaster.next_probe(role, &self.chosen, &pending, is_open).map(<[_]>::to_vec)
    }
}
