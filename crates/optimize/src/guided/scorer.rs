//! How good a sequence is on the model.

use std::f64::consts::LN_2;

use bdl_forecast::Features;
use bdl_scaling::{MISSING_PENALTY, OUT_OF_REACH, PerRole, Role, TIMES_JUDGED};
use rayon::prelude::*;

use super::{
    model::{Model, Window},
    samples::{Belief, Luck, Samples},
    walk::Walk,
};
use crate::{
    candidate::Footprint,
    space::{Random, Sequence},
};

/// The cost of a sequence whose tasks all fail: as much as that of one without a usable time.
const FAILURE_COST: f64 = (Role::ALL.len() * TIMES_JUDGED) as f64 * MISSING_PENALTY;

/// Scores sequences under one set of posterior samples.
pub(crate) struct Scorer<'a> {
    pub model: &'a Model,
    pub blocks: usize,
    windows: PerRole<Window>,
    members: Vec<Member<'a>>,
}

/// A planner of the panel.
struct Member<'a> {
    samples: Samples<'a>,
    /// Each of its roles, with the level of its start-up on that role's scale.
    roles: Vec<(Role, f32)>,
    /// The level from which a task is out of its reach.
    out_of_reach: f64,
}

/// How far one planner has come on a sequence.
#[derive(Clone)]
struct Progress {
    highest: f64,
    /// The number of tasks before the first that is out of its reach, if one was.
    within_reach: Option<usize>,
}

/// A sequence with its score.
#[derive(Clone)]
pub(crate) struct Scored {
    pub sequence: Sequence,
    pub footprint: Footprint,
    pub penalty: f64,
    pub corner_cost: f64,
    /// What the search minimises: those two, and the costs of failing and of ending too soon.
    pub cost: f64,
    /// The number of tasks before the first that is out of the role's reach, if one is.
    pub within_reach: PerRole<Option<usize>>,
}

impl<'a> Scorer<'a> {
    /// A scorer with so many `blocks` of samples.
    pub(crate) fn new(
        model: &'a Model,
        belief: Belief,
        blocks: usize,
        random: &mut Random,
    ) -> Self {
        let (forecaster, luck) = (&model.forecaster, Luck::new(blocks, model.space.length, random));
        let windows = PerRole::from_fn(|role| model.window(model.planners(role)));
        let member = |(planner, _)| {
            let own = forecaster.planner(planner);
            let (start_up, limit) = (own.levels().start_up(), own.levels().limit());
            let roles = forecaster.panel().roles_of(planner);
            Member {
                samples: Samples::new(own.runtime(), belief, &luck, random),
                roles: roles
                    .map(|role| (role, windows[role].levels.level(start_up) as f32))
                    .collect(),
                out_of_reach: own.out_of_memory_at().map_or(limit, |full| full.min(limit))
                    + OUT_OF_REACH.ln(),
            }
        };
        Self { model, blocks, windows, members: model.runners().map(member).collect() }
    }

    /// The scores in all blocks, computed on all threads.
    pub(crate) fn score_all(&self, sequences: Vec<Sequence>) -> Vec<Scored> {
        sequences.into_par_iter().map(|sequence| self.score(sequence, self.blocks)).collect()
    }

    /// The score in the first so many blocks.
    pub(crate) fn score(&self, sequence: Sequence, blocks: usize) -> Scored {
        let (Model { space, forecaster, scale, tuning }, tasks) = (self.model, &sequence.tasks);
        let gates = scale.gates().map(|gate| self.windows.baseline.levels.level(gate));
        let gates = if space.gates_are_waived(&sequence.configuration) { &[] } else { &gates[..] };
        let mut walks = PerRole::from_fn(|role| Walk::new(self.windows[role], blocks));
        let start = Progress { highest: f64::NEG_INFINITY, within_reach: None };
        let mut progress = vec![start; self.members.len()];
        let (mut relevant, mut features) = (vec![false; tasks.len()], Features::default());

        for (at, task) in tasks.iter().enumerate() {
            if progress.iter().all(|it| it.within_reach.is_some()) && at > gates.len() {
                break;
            }
            let point = forecaster.axes().coordinates(task);
            let mut medians = PerRole::from_fn(|_| f64::INFINITY);
            for (Member { samples, roles, out_of_reach }, own) in
                self.members.iter().zip(&mut progress)
            {
                if own.within_reach.is_some() {
                    continue;
                }
                samples.runtime.fill(&point, &mut features);
                let level = samples.trend(&features);
                own.highest = own.highest.max(level);
                own.within_reach = (own.highest > *out_of_reach).then_some(at);
                roles.iter().for_each(|&(role, _)| medians[role] = medians[role].min(level));
                if roles.iter().any(|&(role, _)| !walks[role].is_over) {
                    for (block, levels) in (0..blocks).zip(samples.levels(&features, at)) {
                        roles.iter().for_each(|&(role, start_up)| {
                            walks[role].enter(block, &levels, start_up)
                        });
                    }
                }
            }
            walks.baseline.step(gates.get(at).copied().unwrap_or(f64::INFINITY));
            walks.state_of_the_art.step(f64::INFINITY);
            relevant[at] = Role::ALL.into_iter().any(|role| {
                let Window { floor, cut_off, .. } = self.windows[role];
                (floor - LN_2..cut_off).contains(&medians[role])
            });
        }

        let (mut within_reach, mut shortfall) =
            (PerRole::from_fn(|_| Some(0)), PerRole::<f64>::default());
        for (member, own) in self.members.iter().zip(progress) {
            for &(role, _) in &member.roles {
                within_reach[role] =
                    within_reach[role].zip(own.within_reach).map(|(a, b)| a.max(b));
                shortfall[role] = shortfall[role].max(member.out_of_reach - own.highest);
            }
        }
        let last = within_reach.state_of_the_art.unwrap_or(tasks.len() - 1);
        let failures = [0, last / 2, last].map(|at| forecaster.chance_failed(&tasks[at]));
        let penalty = walks.baseline.penalty() + walks.state_of_the_art.penalty();
        let corner_cost = tuning.corner_cost * space.switched_off(&tasks[last / 2]) as f64;
        let cost = penalty
            + corner_cost
            + tuning.gate_cost * (1.0 - walks.baseline.gate_chance())
            + FAILURE_COST * failures.iter().sum::<f64>() / failures.len() as f64
            + tuning.shortfall_cost
                * (shortfall.baseline.powi(2) + shortfall.state_of_the_art.powi(2));
        let footprint = Footprint::new(tasks, |at| relevant[at]);
        Scored { sequence, footprint, penalty, corner_cost, cost, within_reach }
    }
}
