//! Measuring a finished set.

use bdl_scaling::Role;
use itertools::Itertools;

use crate::{
    probe::{Observation, Probe, Prober},
    races::Races,
    start_up::Calibration,
};

/// Runs every planner on each of a set's tasks at the full limit, outside the budget.
pub struct Verification(Races<usize>);

impl Verification {
    /// The verification of so many tasks, which it names by their positions.
    pub fn new(tasks: usize, calibration: &Calibration) -> Self {
        let mut races = Races::new(calibration, None);
        for (id, (task, role)) in (0..).zip((0..tasks).cartesian_product(Role::ALL)) {
            races.start(id, role, task, calibration.scale.limit());
        }
        Self(races)
    }
}

impl Prober for Verification {
    type Task = usize;

    fn ask(&mut self, max: usize) -> Vec<Probe<usize>> {
        self.0.hand_out(max)
    }

    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        Some(self.0.tell(id, observation, |_| true)?.decisive().0)
    }
}
