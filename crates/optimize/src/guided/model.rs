//! What sequences are searched in, and scored on.

use bdl_forecast::{Forecaster, Levels};
use bdl_scaling::{Role, TimeScale};

use crate::{Tuning, ledger::Runner, space::Space};

pub(crate) struct Model {
    pub space: Space,
    pub forecaster: Forecaster,
    pub scale: TimeScale,
    pub tuning: Tuning,
}

/// The levels between which times are judged.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub levels: Levels,
    pub floor: f64,
    pub cut_off: f64,
}

impl Model {
    /// Each planner that takes part, as it is asked for in a probe.
    pub(crate) fn runners(&self) -> impl Iterator<Item = (usize, Runner)> {
        let members = self.forecaster.panel().members();
        members.map(|(planner, role)| (planner, Runner { role, planner: Some(planner) }))
    }

    pub(crate) fn planners(&self, role: Role) -> &[usize] {
        &self.forecaster.panel().roles[role]
    }

    /// The limits of the runs after tuning: the cut-off, the time limit, and one between them.
    pub(crate) fn long_limits(&self) -> [f64; 3] {
        let (cut_off, limit) = (self.scale.cut_off(), self.scale.limit());
        [cut_off, (cut_off * limit).sqrt(), limit]
    }

    /// The floor and cut-off of the fastest of some planners. If all run out of memory before the
    /// cut-off, that ends the window, and the floor makes way as far as start-up lets it.
    pub(crate) fn window(&self, planners: &[usize]) -> Window {
        let (mut start_up, mut finest, mut full) = (f64::INFINITY, f64::INFINITY, 0.0_f64);
        for model in planners.iter().map(|&it| self.forecaster.planner(it)) {
            let levels = model.levels();
            start_up = start_up.min(levels.start_up());
            finest = finest.min(levels.seconds(model.runtime().resolution));
            full = full.max(levels.seconds(model.out_of_memory_at().unwrap_or(f64::INFINITY)));
        }
        let levels = Levels::new(self.scale, start_up);
        let lowest = TimeScale::lowest_floor(start_up).max(finest).min(levels.floor());
        let cut_off = full.min(self.scale.cut_off());
        let floor = (cut_off / TimeScale::NARROWEST_WINDOW).clamp(lowest, levels.floor());
        Window {
            levels,
            floor: levels.level(floor),
            cut_off: levels.level(cut_off.max(2.0 * floor)),
        }
    }
}
