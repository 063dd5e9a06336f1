//! A pool's tasks as sequences for the selector.

use bdl_scaling::{Estimate, PerRole, Role, penalty};
use bdl_select::Wishes;
use itertools::Itertools;

use super::Entry;
use crate::build::choose::{Offer, Step};

/// A ladder ends at this many time limits, if the pool goes that far.
const TOP_LIMITS: f64 = 30.0;
/// Ladders bend by these powers, so that the selector can trade easy tasks for hard ones.
const BENDS: [f64; 5] = [1.0, 0.8, 1.25, 0.6, 1.6];

pub(super) struct Offers<'a> {
    pub(super) entries: &'a [Entry],
    pub(super) estimates: &'a [PerRole<Estimate>],
    /// Positions of the tasks that may be taken. There are enough for a set.
    pub(super) usable: Vec<usize>,
    pub(super) wishes: &'a Wishes,
}

impl Offers<'_> {
    /// Each of the spec's groups in the order of its names, and a long one thinned out too.
    pub(super) fn by_name(&self) -> Vec<Offer<usize>> {
        let named = self
            .usable
            .iter()
            .filter_map(|&it| Some((self.entries[it].origin.group.as_ref()?, it)));
        let groups =
            named.sorted_by_key(|&(group, it)| (group, self.entries[it].rank)).chunk_by(|it| it.0);
        let mut offers = Vec::new();
        for (name, group) in &groups {
            let tasks = group.map(|(_, task)| task).collect_vec();
            for stride in 1..=tasks.len().div_ceil(self.wishes.tasks) {
                let thinned = tasks.iter().copied().step_by(stride).collect_vec();
                let every =
                    if stride > 1 { format!(", one task in {stride}") } else { String::new() };
                offers.push(self.offer(format!("group {name}{every}"), &thinned));
            }
        }
        offers
    }

    /// Whole sets whose times grow as evenly as the pool allows.
    pub(super) fn by_difficulty(&self) -> Vec<Offer<usize>> {
        let effort = |task: &usize| self.estimates[*task].state_of_the_art.effort;
        let sorted = self
            .usable
            .iter()
            .copied()
            .sorted_by(|a, b| effort(a).total_cmp(&effort(b)))
            .collect_vec();
        let (places, bottom) = (self.wishes.tasks, effort(&sorted[0]));
        let top = effort(&sorted[sorted.len() - 1]).min(TOP_LIMITS * self.wishes.scale.limit());
        let ladder = |bend: f64| {
            let mut next = 0;
            let rung = |place: usize| {
                let target =
                    bottom * (top / bottom).powf((place as f64 / (places - 1) as f64).powf(bend));
                let latest = sorted.len() - (places - place);
                next = sorted.partition_point(|task| effort(task) < target).clamp(next, latest) + 1;
                sorted[next - 1]
            };
            self.offer("by measured difficulty".into(), &(0..places).map(rung).collect_vec())
        };
        BENDS.map(ladder).into()
    }

    fn offer(&self, description: String, tasks: &[usize]) -> Offer<usize> {
        let (role, scale) = (Role::StateOfTheArt, self.wishes.scale);
        let efforts = tasks.iter().map(|&task| self.estimates[task][role].effort);
        let times =
            efforts.map(|effort| (effort <= scale.cut_off()).then_some(effort)).collect_vec();
        let step =
            |&task: &usize| Step { task, estimates: self.estimates[task], quotas: Vec::new() };
        let (penalty, steps) =
            (penalty(&times, scale.floor(role)), tasks.iter().map(step).collect());
        Offer { description, penalty, handicap: 0.0, steps }
    }
}
