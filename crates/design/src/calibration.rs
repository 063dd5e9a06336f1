//! The planners' start-up times, and the thresholds that follow from them.

use bdl_scaling::{Panel, Role, TimeScale};
use itertools::Itertools;

use crate::{brief::Brief, explanation::seconds, records::Records};

/// What is known before tuning begins.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The thresholds for these planners.
    pub scale: TimeScale,
    /// The planners that can handle the domain.
    pub panel: Panel,
    /// The planner time that is left for probes.
    pub budget: f64,
}

impl Calibration {
    /// For a build that may run no planner. Those take part that have records, of which each role
    /// needs one, and the shortest recorded time stands in for the start-up.
    pub fn without_runs(brief: &Brief, records: &Records) -> Self {
        let shortest =
            |planner| records.of(planner).filter_map(|it| it.solved_in()).reduce(f64::min);
        let start_ups = (0..brief.planners.len()).map(|it| shortest(it).unwrap_or(0.0)).collect();
        let mut panel = Panel { start_ups, roles: brief.roles.clone() };
        for role in Role::ALL {
            panel.roles[role].retain(|&planner| records.of(planner).next().is_some());
        }
        Self { scale: panel.scale(brief.time_limit), panel, budget: 0.0 }
    }

    /// What the reader of the set should know about its planners.
    pub fn notes(&self, brief: &Brief) -> Vec<String> {
        let reason =
            if brief.budget > 0.0 { "cannot handle this domain" } else { "has no recorded runs" };
        let names = brief.planners.iter().enumerate();
        let left_out = names.filter(|&(planner, _)| self.panel.roles_of(planner).next().is_none());
        let mut notes = left_out.map(|(_, name)| format!("`{name}` {reason}.")).collect_vec();
        if !self.scale.is_sensible() {
            let start_up =
                Role::ALL.map(|role| self.scale.start_up(role)).into_iter().fold(0.0, f64::max);
            notes.push(format!(
                "The time limit is so short that the {} which a planner needs to start blur the \
                 times of easy tasks. The smallest sensible time limit is {:.0}s.",
                seconds(start_up),
                self.scale.smallest_sensible_limit().ceil()
            ));
        }
        notes
    }

    /// What follows from the start-up times, for the user.
    pub fn explanation(&self) -> String {
        let of_role = |role| {
            let [start_up, floor] =
                [self.scale.start_up(role), self.scale.floor(role)].map(seconds);
            format!("The {role} takes {start_up} to start, so its times count from {floor} on.")
        };
        format!(
            "{}\nA sequence is smooth if those times grow by a factor of 1.5 to 2 from task to \
             task, up to {}. Its penalty says how far it is from that, and 0 is ideal.",
            Role::ALL.map(of_role).join("\n"),
            seconds(self.scale.cut_off()),
        )
    }
}
