//! How good a sequence is on the model.

use std::f64::consts::LN_2;

use bdl_forecast::{Features, Forecaster};
use bdl_scaling::{MISSING_PENALTY, OUT_OF_REACH, PerRole, Role, TIMES_JUDGED, TimeScale};
use rayon::prelude::*;

use super::samples::{Belief, Samples, Window};
use crate::{
    Tuning,
    candidate::Footprint,
    space::{Random, Sequence, Space},
};

/// The cost of a sequence whose tasks all fail: as much as that of one without a usable time.
const FAILURE_COST: f64 = (Role::ALL.len() * TIMES_JUDGED) as f64 * MISSING_PENALTY;

/// What sequences are searched in, and scored on.
pub(crate) struct Model {
    pub space: Space,
    pub forecaster: Forecaster,
    pub scale: TimeScale,
    pub tuning: Tuning,
}

/// Scores sequences under one set of posterior samples.
pub(crate) struct Scorer<'a> {
    pub model: &'a Model,
    pub blocks: usize,
    samples: PerRole<Samples<'a>>,
    /// The level from which a task is out of the role's reach.
    out_of_reach: PerRole<f64>,
}

/// A sequence with its score.
#[derive(Clone)]
pub(crate) struct Scored {
    pub sequence: Sequence,
    pub footprint: Footprint,
    pub penalty: f64,
    /// What the search minimises: the penalty, and the costs of failing and of ending too soon.
    pub cost: f64,
    /// The number of tasks before the first that is out of the role's reach, if one is.
    pub within_reach: PerRole<Option<usize>>,
}

impl Model {
    /// The role's floor and cut-off. If memory runs out before the cut-off, that ends the window,
    /// and the floor makes way as far as start-up lets it.
    pub(crate) fn window(&self, role: Role) -> Window {
        let (scale, runtime) = (self.scale, self.forecaster.runtime(role));
        let levels = runtime.levels;
        let lowest =
            scale.lowest_floor(role).max(levels.seconds(runtime.resolution)).min(scale.floor(role));
        let wall = self.forecaster.wall(role).map_or(f64::INFINITY, |wall| levels.seconds(wall));
        let cut_off = wall.min(scale.cut_off());
        let floor = (cut_off / TimeScale::NARROWEST_WINDOW).clamp(lowest, scale.floor(role));
        Window { floor: levels.level(floor), cut_off: levels.level(cut_off.max(2.0 * floor)) }
    }
}

impl<'a> Scorer<'a> {
    /// A scorer with so many `blocks` of samples.
    pub(crate) fn new(
        model: &'a Model,
        belief: Belief,
        blocks: usize,
        random: &mut Random,
    ) -> Self {
        let Model { forecaster, space, .. } = model;
        let samples = PerRole::from_fn(|role| {
            Samples::new(
                forecaster.runtime(role),
                model.window(role),
                belief,
                blocks,
                space.length,
                random,
            )
        });
        let out_of_reach = PerRole::from_fn(|role| {
            let limit = forecaster.runtime(role).levels.limit();
            forecaster.wall(role).map_or(limit, |wall| wall.min(limit)) + OUT_OF_REACH.ln()
        });
        Self { model, blocks, samples, out_of_reach }
    }

    /// The scores in all blocks, computed on all threads.
    pub(crate) fn score_all(&self, sequences: Vec<Sequence>) -> Vec<Scored> {
        sequences.into_par_iter().map(|sequence| self.score(sequence, self.blocks)).collect()
    }

    /// The score in the first so many blocks.
    pub(crate) fn score(&self, sequence: Sequence, blocks: usize) -> Scored {
        let (Model { space, forecaster, scale, tuning }, tasks) = (self.model, &sequence.tasks);
        let has_gates = !space.gates_are_waived(&sequence.configuration);
        let mut points = Vec::with_capacity(tasks.len());
        let mut relevant = vec![false; tasks.len()];
        let mut features = Features::default();
        let (mut penalty, mut gate_chance, mut shortfall) = (0.0, 1.0, 0.0_f64);

        let within_reach = PerRole::from_fn(|role| {
            let Samples { runtime, window, .. } = self.samples[role];
            let gates = scale.gates().map(|gate| runtime.levels.level(gate));
            let gates = if role == Role::Baseline && has_gates { &gates[..] } else { &[] };
            let relevant_levels = window.floor - LN_2..window.cut_off;

            let mut walk = self.samples[role].walk(blocks);
            let (mut highest, mut within_reach) = (f64::NEG_INFINITY, None);
            for (at, task) in tasks.iter().enumerate() {
                if at == points.len() {
                    points.push(forecaster.axes().coordinates(task));
                }
                runtime.basis.fill(&points[at], &mut features);
                let level = walk.step(&features, gates.get(at).copied().unwrap_or(f64::INFINITY));
                highest = highest.max(level);
                relevant[at] |= relevant_levels.contains(&level) && within_reach.is_none();
                within_reach = within_reach.or((highest > self.out_of_reach[role]).then_some(at));
                if walk.is_over && within_reach.is_some() {
                    break;
                }
            }
            penalty += walk.penalty();
            gate_chance *= walk.gate_chance();
            shortfall += (self.out_of_reach[role] - highest).max(0.0).powi(2);
            within_reach
        });

        let last = within_reach.state_of_the_art.unwrap_or(tasks.len() - 1);
        let failures =
            [0, last / 2, last].map(|at| forecaster.chance_failed(Role::StateOfTheArt, &tasks[at]));
        let cost = penalty
            + tuning.gate_cost * (1.0 - gate_chance)
            + FAILURE_COST * failures.iter().sum::<f64>() / failures.len() as f64
            + tuning.shortfall_cost * shortfall;
        let footprint = Footprint::new(tasks, |at| relevant[at]);
        Scored { sequence, footprint, penalty, cost, within_reach }
    }
}
