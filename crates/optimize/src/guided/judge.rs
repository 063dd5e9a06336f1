//! How good a sequence is on the model.

use bdl_scaling::{PerRole, Role, TimeScale};
use rayon::prelude::*;

use super::worlds::{Belief, Window, Worlds};
use crate::{
    Forecaster, Random,
    candidate::{Footprint, RELEVANT_FROM},
    forecast::Features,
    space::{Sequence, Space},
};

/// The cost of failing the gates for certain. Up to the tolerated chance a quarter of it applies.
const GATE_COST: f64 = 6.0;
const GATE_RISK_TOLERATED: f64 = 0.1;

/// The cost of a sequence whose tasks all fail: as much as that of one without a usable time.
const FAILURE_COST: f64 = 20.0;

/// A sequence is out of reach from so many time limits on.
const OUT_OF_REACH: f64 = 10.0;

/// The penalty cannot tell sequences apart if all their tasks are too easy, or all too hard. Then
/// this small cost decides: per level that the last task falls short of being out of reach, and per
/// task that is lacking for a few to be within reach.
const TIE_BREAK: f64 = 0.03;
const FEWEST_WITHIN_REACH: usize = 6;

/// Scores sequences in one set of possible worlds.
pub(crate) struct Judge<'a> {
    pub space: &'a Space,
    forecaster: &'a Forecaster,
    scale: TimeScale,
    worlds: PerRole<Worlds<'a>>,
    /// The level from which a task is out of the role's reach.
    out_of_reach: PerRole<f64>,
}

/// A sequence with its score.
#[derive(Clone)]
pub(crate) struct Scored {
    pub sequence: Sequence,
    pub footprint: Footprint,
    pub penalty: f64,
    /// What the search minimises: the penalty and the costs above.
    pub cost: f64,
    /// The number of tasks that are trivial.
    pub trivial: usize,
    /// The number of tasks before the first that is out of the role's reach, if one is.
    pub within_reach: PerRole<Option<usize>>,
}

/// The role's floor and cut-off. If memory runs out before the cut-off, that ends the window, and
/// the floor makes way as far as start-up lets it.
pub(crate) fn window(forecaster: &Forecaster, scale: TimeScale, role: Role) -> Window {
    let clock = forecaster.runtime(role).clock;
    let lowest = scale.lowest_floor(role).max(scale.floor(role) / 100.0);
    let wall = forecaster.wall(role).map_or(f64::INFINITY, |wall| clock.seconds(wall));
    let cut_off = wall.max(2.0 * lowest).min(scale.cut_off());
    let floor = (cut_off / TimeScale::NARROWEST_WINDOW).clamp(lowest, scale.floor(role));
    Window { floor: clock.level(floor), cut_off: clock.level(cut_off.max(2.0 * floor)) }
}

impl<'a> Judge<'a> {
    /// A judge with up to so many `blocks` of worlds.
    pub(crate) fn new(
        (space, forecaster, scale): (&'a Space, &'a Forecaster, TimeScale),
        belief: Belief,
        blocks: usize,
        random: &mut Random,
    ) -> Self {
        let worlds = PerRole::from_fn(|role| {
            let window = window(forecaster, scale, role);
            Worlds::new(forecaster.runtime(role), window, belief, (blocks, space.length), random)
        });
        let out_of_reach = PerRole::from_fn(|role| {
            let limit = forecaster.runtime(role).clock.limit();
            forecaster.wall(role).map_or(limit, |wall| wall.min(limit)) + OUT_OF_REACH.ln()
        });
        Self { space, forecaster, scale, worlds, out_of_reach }
    }

    /// As [`Judge::score`], on all threads.
    pub(crate) fn score_all(&self, sequences: Vec<Sequence>, blocks: usize) -> Vec<Scored> {
        sequences.into_par_iter().map(|sequence| self.score(sequence, blocks)).collect()
    }

    /// The score in the first so many blocks of worlds.
    pub(crate) fn score(&self, sequence: Sequence, blocks: usize) -> Scored {
        let tasks = &sequence.tasks;
        let is_waived = self.space.gates_are_waived(&sequence.configuration);
        let mut points = Vec::with_capacity(tasks.len());
        let mut relevant = vec![false; tasks.len()];
        let mut features = Features::default();
        let (mut penalty, mut gate_chance, mut trivial, mut shortfall) = (0.0, 1.0, 0, 0.0);

        let within_reach = PerRole::from_fn(|role| {
            let Worlds { runtime, window, .. } = self.worlds[role];
            let clock = runtime.clock;
            let is_baseline = role == Role::Baseline;
            let gates = self.scale.gates().map(|gate| clock.level(gate));
            let gates = if is_baseline && !is_waived { &gates[..] } else { &[] };
            let trivial_level = clock.level(self.scale.trivial());
            let relevant_levels = window.floor + RELEVANT_FROM.ln()..window.cut_off;
            let out_of_reach = self.out_of_reach[role];

            let mut walk = self.worlds[role].walk(blocks);
            let (mut highest, mut within_reach) = (f64::NEG_INFINITY, None);
            for (at, task) in tasks.iter().enumerate() {
                if at == points.len() {
                    points.push(self.forecaster.axes().coordinates(task));
                }
                runtime.basis.fill(&points[at], &mut features);
                let level = walk.step(&features, gates.get(at).copied().unwrap_or(f64::INFINITY));
                highest = highest.max(level);
                relevant[at] |= relevant_levels.contains(&level) && within_reach.is_none();
                trivial += usize::from(is_baseline && highest < trivial_level);
                within_reach = within_reach.or((highest > out_of_reach).then_some(at));
                if walk.is_over && within_reach.is_some() {
                    break;
                }
            }
            penalty += walk.penalty();
            gate_chance *= walk.gate_chance();
            shortfall += within_reach.map_or(out_of_reach - highest, |count| {
                if is_baseline { 0.0 } else { FEWEST_WITHIN_REACH.saturating_sub(count) as f64 }
            });
            within_reach
        });

        let last = within_reach.state_of_the_art.unwrap_or(tasks.len() - 1);
        let chance_failed =
            |at: usize| self.forecaster.chance_failed(Role::StateOfTheArt, &tasks[at]);
        let chance_failed = [0, last / 2, last].map(chance_failed).iter().sum::<f64>() / 3.0;
        let risk = 1.0 - gate_chance;
        let cost = penalty
            + GATE_COST * (0.25 * risk + 0.75 * (risk - GATE_RISK_TOLERATED).max(0.0))
            + FAILURE_COST * chance_failed
            + TIE_BREAK * shortfall;
        let footprint = Footprint::new(tasks, |at| relevant[at]);
        Scored { sequence, footprint, penalty, cost, trivial, within_reach }
    }
}
