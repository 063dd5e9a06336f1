//! Evolutionary search for good sequences on the model.

use bdl_spec::Configuration;
use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::scorer::{Scored, Scorer};
use crate::{
    candidate::Footprint,
    space::{Random, Sequence},
};

/// What the search breeds from, and keeps its finds in.
pub(crate) trait Population {
    fn offer(&mut self, new: &Scored);
    /// There is one once something was offered.
    fn parent(&self, random: &mut Random) -> &Scored;
    /// How much worse a sequence is than its closest rivals.
    fn lag(&self, new: &Scored) -> f64;
}

/// The best sequences, none of which repeats another.
pub(crate) struct Elite {
    /// Best first.
    pub members: Vec<Scored>,
    capacity: usize,
    repeats: fn(&Footprint, &Footprint) -> bool,
}

impl Elite {
    /// One that has no two sequences with nearly the same relevant tasks.
    pub(crate) fn distinct(capacity: usize) -> Self {
        Self { members: Vec::new(), capacity, repeats: Footprint::is_redundant_with }
    }

    /// One that only has no sequence twice.
    pub(crate) fn different(capacity: usize) -> Self {
        Self { members: Vec::new(), capacity, repeats: Footprint::has_same_tasks }
    }

    pub(crate) fn into_sequences(self) -> Vec<Sequence> {
        self.members.into_iter().map(|member| member.sequence).collect()
    }
}

impl Population for Elite {
    fn offer(&mut self, new: &Scored) {
        let rank = self.members.partition_point(|member| member.cost <= new.cost);
        let repeats = |member: &Scored| (self.repeats)(&member.footprint, &new.footprint);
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

    fn lag(&self, new: &Scored) -> f64 {
        new.cost
    }
}

/// Offers `population` the `founders`, of which there must be some, and then so many generations of
/// their offspring. Children are first scored in one block, and only the best in all.
pub(crate) fn evolve(
    population: &mut impl Population,
    scorer: &Scorer,
    founders: Vec<Sequence>,
    generations: usize,
    random: &mut Random,
) {
    let (space, size) = (&scorer.model.space, scorer.model.tuning.population);
    let mut seen: FxHashSet<Configuration> = FxHashSet::default();
    let founders = founders.into_iter().filter(|it| seen.insert(it.configuration.clone()));
    scorer.score_all(founders.collect()).iter().for_each(|founder| population.offer(founder));

    for _ in 0..generations {
        let breed = |_| space.vary(&population.parent(random).sequence.configuration, random);
        let brood = (0..2 * size).map(breed).filter(|child| seen.insert(child.clone()));
        let mut children: Vec<Scored> = (brood.collect::<Vec<_>>().into_par_iter())
            .filter_map(|child| Some(scorer.score(space.expand(child)?, 1)))
            .collect();
        if scorer.blocks > 1 {
            children.sort_by(|a, b| population.lag(a).total_cmp(&population.lag(b)));
            children = scorer
                .score_all(children.into_iter().take(size / 2).map(|it| it.sequence).collect());
        }
        children.iter().for_each(|child| population.offer(child));
    }
}
