//! A pool's tasks as sequences for the objective.

use bdl_scaling::{Estimate, OUT_OF_REACH, PerRole, Role, penalty};
use itertools::Itertools;

use crate::{
    objective::Wishes,
    sequence::{Sequence, SequenceId, Step},
};

/// Sequences by difficulty bend by these powers, so that easy tasks can be traded for hard ones.
const BENDS: [f64; 5] = [1.0, 0.8, 1.25, 0.6, 1.6];

/// What is known of a pool's task before it is run.
#[derive(Clone, Debug)]
pub struct PoolEntry {
    /// The size of its files.
    pub bytes: usize,
    /// Its group, if the spec forms groups.
    pub group: Option<String>,
    /// Its place in the natural order of the names.
    pub rank: usize,
}

pub(super) struct PoolSequences<'a> {
    pub entries: &'a [PoolEntry],
    pub estimates: &'a PerRole<Vec<Estimate>>,
    /// Positions of the tasks that may be taken. There are enough for a set.
    pub usable: &'a [usize],
    pub wishes: &'a Wishes,
}

impl PoolSequences<'_> {
    /// Each of the spec's groups in the order of its names, and a long one thinned out too.
    pub(super) fn by_name(&self) -> Vec<Sequence> {
        let named =
            self.usable.iter().filter_map(|&it| Some((self.entries[it].group.as_ref()?, it)));
        let groups =
            named.sorted_by_key(|&(group, it)| (group, self.entries[it].rank)).chunk_by(|it| it.0);
        let mut sequences = Vec::new();
        for (name, group) in &groups {
            let tasks = group.map(|(_, task)| task).collect_vec();
            for stride in 1..=tasks.len().div_ceil(self.wishes.tasks) {
                let thinned = tasks.iter().copied().step_by(stride).collect_vec();
                let every =
                    if stride > 1 { format!(", one task in {stride}") } else { String::new() };
                sequences.push(self.sequence(
                    sequences.len(),
                    format!("group {name}{every}"),
                    &thinned,
                ));
            }
        }
        sequences
    }

    /// Whole sets whose times grow as evenly as the pool allows.
    pub(super) fn by_difficulty(&self) -> Vec<Sequence> {
        let effort = |task: &usize| self.estimates.state_of_the_art[*task].effort;
        let sorted = self
            .usable
            .iter()
            .copied()
            .sorted_by(|a, b| effort(a).total_cmp(&effort(b)))
            .collect_vec();
        let (places, bottom) = (self.wishes.tasks, effort(&sorted[0]));
        // The middle of where a set should end, if the pool goes that far.
        let end = OUT_OF_REACH * OUT_OF_REACH.sqrt() * self.wishes.scale.limit();
        let top = effort(&sorted[sorted.len() - 1]).min(end);
        let bent = |(id, bend): (usize, f64)| {
            let mut next = 0;
            let task = |place: usize| {
                let target =
                    bottom * (top / bottom).powf((place as f64 / (places - 1) as f64).powf(bend));
                let latest = sorted.len() - (places - place);
                next = sorted.partition_point(|task| effort(task) < target).clamp(next, latest) + 1;
                sorted[next - 1]
            };
            self.sequence(id, "by measured difficulty".into(), &(0..places).map(task).collect_vec())
        };
        BENDS.into_iter().enumerate().map(bent).collect()
    }

    fn sequence(&self, id: usize, description: String, tasks: &[usize]) -> Sequence {
        let (role, scale) = (Role::StateOfTheArt, self.wishes.scale);
        let efforts = tasks.iter().map(|&task| self.estimates[role][task].effort);
        let times =
            efforts.map(|effort| (effort <= scale.cut_off()).then_some(effort)).collect_vec();
        let step = |&task: &usize| Step {
            task,
            estimates: PerRole::from_fn(|role| self.estimates[role][task]),
            fastest: None,
            quotas: Vec::new(),
        };
        Sequence {
            id: SequenceId(id),
            description,
            penalty: penalty(&times, scale.floor(role)),
            corner_cost: 0.0,
            steps: tasks.iter().map(step).collect(),
        }
    }
}
