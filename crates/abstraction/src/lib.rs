//! An admissible heuristic that improves while A* runs: the maximum over saturated cost partitionings
//! of pattern databases and Cartesian abstractions.
//!
//! Nothing is prepared in advance. [`OnlineScp::refine`] takes about as many steps as the search
//! does, so an easy task gets a small heuristic and a hard task a large one. The steps go to new
//! abstractions, and to partitionings for the states that the search expands (Seipp, 2021).
//!
//! | Module | Job |
//! |---|---|
//! | `schedule` | Shares out the steps |
//! | `patterns`, `cartesian` | Make abstractions, a `round` at a time |
//! | `pool` | Keeps their transitions, and partitions the costs among them |
//! | `estimator` | Keeps the partitionings that pay, in `tables` that evaluate all at once |

mod abstraction;
mod cartesian;
mod cursor;
mod distances;
mod effort;
mod estimator;
mod mapping;
mod patterns;
mod pool;
mod round;
mod samples;
mod schedule;
mod tables;

use abstraction::MAX_COST;
use bdl_ground::{Cost, Fact, Task};
use cartesian::Cartesian;
use distances::Distances;
use effort::Effort;
use estimator::Estimator;
use patterns::Patterns;
use pool::Pool;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use round::Round;
use samples::Samples;
use schedule::{Activity, STEPS_PER_SIZE, Schedule};

/// The expanded states for which abstractions are refined.
const SAMPLES: usize = 64;

/// The tables may take this many bytes for each unit of the pool's size.
const TABLE_BYTES: usize = 24;

/// The heuristic. It is admissible only on states that the initial state can reach, and may call
/// any other a dead end.
pub struct OnlineScp<'a> {
    schedule: Schedule,
    patterns: Patterns<'a>,
    cartesian: Cartesian<'a>,
    pool: Pool,
    estimator: Estimator,
    expanded: Samples,
    random: ChaCha8Rng,
}

impl<'a> OnlineScp<'a> {
    /// The heuristic for a task with the given operator costs. It knows little as yet.
    pub fn new(task: &'a Task, costs: impl Iterator<Item = Cost>) -> Self {
        let costs: Vec<_> = costs.map(|cost| cost.min(MAX_COST)).collect();
        // No abstraction looks at a derived variable, so any value will do.
        let mut state = task.initial.clone();
        state.extend(task.variables[task.basic_variables..].iter().map(|facts| facts.start));
        let mut heuristic = Self {
            schedule: Schedule::new(task.facts() + task.operators.len()),
            patterns: Patterns::new(task),
            cartesian: Cartesian::new(task),
            estimator: Estimator::new(&state, &costs),
            pool: Pool::new(costs),
            expanded: Samples::new(SAMPLES, &state),
            random: ChaCha8Rng::seed_from_u64(0),
        };
        heuristic.refine(&state, 0);
        heuristic
    }

    /// The estimate for a state, or `None` if no plan starts there. It is quickest for states like
    /// the one that was last given to `refine`.
    #[inline]
    pub fn estimate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.estimator.evaluate(state)
    }

    /// The steps that estimates have taken.
    pub fn steps(&self) -> u64 {
        self.estimator.steps
    }

    /// Tells of a state that is being expanded, and of all the steps that the search has taken.
    pub fn refine(&mut self, state: &[Fact], searched: u64) {
        self.expanded.offer(state);
        self.estimator.anchor(state);
        let Some((activity, mut effort)) = self.schedule.next(searched) else { return };
        let cartesian_use = self.estimator.cartesian_use;
        if activity != Activity::Partitioning {
            self.make_abstractions(activity, &mut effort);
        }

        // Cartesian abstractions are slow to look up, so they have to beat partitionings without them.
        let with_cartesian = activity == Activity::Cartesian
            || self.random.random_bool(cartesian_use.clamp(0.1, 0.8));
        let has_risen = self.partition(state, with_cartesian, &mut effort);
        self.estimator.tidy(TABLE_BYTES * self.schedule.pool_limit(), &mut effort);
        self.estimator.anchor(state);
        self.pool.shrink(self.schedule.pool_limit());
        self.schedule.record(activity, &effort, has_risen, cartesian_use);
    }

    fn make_abstractions(&mut self, activity: Activity, effort: &mut Effort) {
        let room = self.schedule.pool_limit();
        let mut round = Round {
            costs: self.pool.costs.clone(),
            samples: self.expanded.states(),
            size_limit: (effort.left() as usize / STEPS_PER_SIZE).min(room / 3).max(1000),
            room,
            distances: Distances::default(),
            effort,
            random: &mut self.random,
            pool: &mut self.pool,
        };
        match activity {
            Activity::SystematicPatterns => self.patterns.select_systematic(&mut round),
            Activity::GrownPatterns => self.patterns.grow(&mut round),
            Activity::Cartesian => self.cartesian.refine(&mut round),
            Activity::Partitioning => {}
        }
    }

    /// Tries to raise a state's estimate, and says whether that worked.
    fn partition(&mut self, state: &[Fact], with_cartesian: bool, effort: &mut Effort) -> bool {
        let Self { estimator, pool, random, .. } = self;
        effort.spend(500);
        let Some(old) = estimator.evaluate(state) else { return false };
        if let Some(abstraction) = pool.refute(state) {
            estimator.add_dead_ends(&abstraction.mapping);
            return true;
        }
        let order = pool.order(state, with_cartesian, random, effort);
        let better = pool.partition(&order, state, old, effort);
        better.map(|(new, partitioning)| estimator.add(&partitioning, new, effort)).is_some()
    }
}
