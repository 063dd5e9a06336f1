//! What a definition of a good set is given, and what it answers.

use std::ops::RangeInclusive;

use bdl_scaling::{Role, TimeScale};
use bdl_select::program::Subsequence;

use crate::sequence::Sequence;

/// What makes a set good. The designer asks it for drafts, which decide where probes go, and at
/// last for the set.
pub trait Objective: Send + Sync {
    /// The best set that subsequences of the `sequences` can form.
    fn select(&self, sequences: &[Sequence], wishes: &Wishes) -> Result<Selection, Unmet>;
}

/// What the user and the spec ask of the set.
#[derive(Clone, Debug)]
pub struct Wishes {
    /// How many tasks it has.
    pub tasks: usize,
    /// What trivial, easy and hard mean.
    pub scale: TimeScale,
    /// Whose reach its last tasks are to exceed.
    pub role: Role,
    /// The least number of tasks for each quota.
    pub quotas: Vec<usize>,
    /// Whether parameters may occur twice, which needs a generator with randomness.
    pub may_repeat: bool,
    /// Whether a sequence must reach a hard task. If not, falling short only costs.
    pub must_end_hard: bool,
    /// Whether the set only guides further probes, so that a good one will do.
    pub is_draft: bool,
}

/// The set that comes closest to the wishes.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// Its subsequences, the cheapest first.
    pub parts: Vec<Subsequence>,
    /// The soft wishes that it misses.
    pub misses: Vec<Miss>,
    /// Why it was preferred to others, in sentences for the user.
    pub reasons: Vec<String>,
}

/// A count that is not what was wished for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// What was counted.
    pub wish: Wish,
    /// The count in the set.
    pub count: usize,
    /// Where it should lie.
    pub wanted: RangeInclusive<usize>,
}

/// A kind of task that the set should have some number of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// The baseline solves it at once.
    Trivial,
    /// It is solved within a tenth of the limit.
    Easy,
    /// It is solved within the limits.
    Solved,
    /// It counts toward the quota at this position.
    Quota(usize),
}

/// The hard constraint that no set meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unmet {
    /// Sequences must start easy, but even the easiest task is out of reach.
    EasyStart {
        /// The effort for that task.
        easiest: f64,
    },
    /// Sequences must end hard, but even the hardest task is not.
    HardEnd {
        /// The effort for that task.
        hardest: f64,
    },
    /// The sequences that run from easy to hard do not have enough different tasks.
    TooFewTasks,
    /// They need more tasks than the set has to get from trivial to hard.
    TooManySteps,
    /// The solver was stopped.
    Stopped,
}
