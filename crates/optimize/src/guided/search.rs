//! Evolutionary search for good sequences on the model.

use bdl_spec::Configuration;
use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::judge::{Judge, Scored};
use crate::{Random, space::Sequence};

/// The children that are scored together, on all threads.
const GENERATION: usize = 48;

/// One child in so many owes nothing to the pool.
const STRANGER_ONE_IN: u32 = 12;

/// Children are first scored in one block of worlds, and one in so many goes on to the others.
const FINALIST_ONE_IN: usize = 4;

/// A pool of the best sequences, none of which repeats another.
#[derive(Clone)]
pub(crate) struct Pool {
    /// Best first.
    pub members: Vec<Scored>,
    capacity: usize,
}

impl Pool {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { members: Vec::new(), capacity }
    }
}

/// What the search breeds from, and keeps its finds in.
pub(crate) trait Population {
    fn offer(&mut self, new: &Scored);
    /// There is one once something was offered.
    fn parent(&self, random: &mut Random) -> &Scored;
    /// How much worse a sequence is than its closest rivals.
    fn handicap(&self, new: &Scored) -> f64;
}

impl Population for Pool {
    fn offer(&mut self, new: &Scored) {
        let rank = self.members.partition_point(|member| member.cost <= new.cost);
        let repeats = |member: &Scored| member.footprint.is_redundant_with(&new.footprint);
        if rank < self.capacity && !self.members[..rank].iter().any(repeats) {
            self.members.retain(|member| !repeats(member));
            self.members.insert(rank, new.clone());
            self.members.truncate(self.capacity);
        }
    }

    fn parent(&self, random: &mut Random) -> &Scored {
        let mut rank = || random.random_range(0..self.members.len());
        &self.members[rank().min(rank())]
    }

    fn handicap(&self, new: &Scored) -> f64 {
        new.cost
    }
}

/// Offers `population` the `founders`, of which there must be some, and the best of so many
/// `children`, scored in so many `blocks` of worlds.
pub(crate) fn evolve(
    population: &mut impl Population,
    judge: &Judge,
    founders: Vec<Sequence>,
    (children, blocks): (usize, usize),
    random: &mut Random,
) {
    let space = judge.space;
    let mut seen: FxHashSet<Configuration> = FxHashSet::default();
    let founders = founders.into_iter().filter(|it| seen.insert(it.configuration.clone()));
    judge
        .score_all(founders.collect(), blocks)
        .iter()
        .for_each(|founder| population.offer(founder));

    for _ in 0..children.div_ceil(GENERATION) {
        let breed = |_| {
            if random.random_ratio(1, STRANGER_ONE_IN) {
                return space.draw(random);
            }
            let [parent, mate] =
                [(); 2].map(|()| &population.parent(random).sequence.configuration);
            space.vary(parent, mate, random)
        };
        let brood = (0..2 * GENERATION).map(breed).filter(|child| seen.insert(child.clone()));
        let brood: Vec<Configuration> = brood.take(GENERATION).collect();
        let mut scored: Vec<Scored> = (brood.into_par_iter())
            .filter_map(|child| Some(judge.score(space.expand(child)?, 1)))
            .collect();
        if blocks > 1 {
            scored.sort_by(|a, b| population.handicap(a).total_cmp(&population.handicap(b)));
            let finalists = scored.into_iter().take(GENERATION / FINALIST_ONE_IN);
            scored = judge.score_all(finalists.map(|finalist| finalist.sequence).collect(), blocks);
        }
        scored.iter().for_each(|child| population.offer(child));
    }
}
