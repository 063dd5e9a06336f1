//! The last search keeps good sequences of every kind that a set might need (MAP-Elites).

use std::collections::BTreeMap;

use bdl_scaling::Role;
use rand::seq::IteratorRandom;

use super::{
    model::Model,
    scorer::Scored,
    search::{Elite, Population},
};
use crate::space::{Random, Sequence};

/// A kind of sequence. A set needs some whose lengths add up, and some for each quota.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Niche {
    /// The state of the art, or the baseline if no task is out of the former's reach.
    role: Role,
    /// The pairs of tasks that are within its reach. `None` if all are.
    length: Option<usize>,
    /// A quota that the middle one of those counts toward.
    quota: Option<usize>,
}

pub(crate) struct Niches<'a> {
    model: &'a Model,
    best: Elite,
    niches: BTreeMap<Niche, Elite>,
}

impl<'a> Niches<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self { model, best: Elite::distinct(model.tuning.population), niches: BTreeMap::new() }
    }

    /// The best sequences and those of all niches, some of them twice.
    pub(crate) fn into_sequences(self) -> impl Iterator<Item = Sequence> {
        [self.best].into_iter().chain(self.niches.into_values()).flat_map(Elite::into_sequences)
    }

    fn niches_of(&self, Scored { sequence, within_reach, .. }: &Scored) -> Vec<Niche> {
        let role = if within_reach.state_of_the_art.is_some() {
            Role::StateOfTheArt
        } else {
            Role::Baseline
        };
        let (spec, length) = (&self.model.space.spec, within_reach[role].map(|count| count / 2));
        let middle = &sequence.tasks[length.unwrap_or(sequence.tasks.len() / 2)];
        let quotas = (0..spec.quotas().len())
            .filter(|&it| spec.satisfies(it, &sequence.configuration, middle));
        quotas.map(Some).chain([None]).map(|quota| Niche { role, length, quota }).collect()
    }
}

impl Population for Niches<'_> {
    fn offer(&mut self, new: &Scored) {
        self.best.offer(new);
        let empty = || Elite::different(self.model.tuning.per_niche);
        for niche in self.niches_of(new) {
            self.niches.entry(niche).or_insert_with(empty).offer(new);
        }
    }

    fn parent(&self, random: &mut Random) -> &Scored {
        self.niches.values().choose(random).expect("something was offered").parent(random)
    }

    fn lag(&self, new: &Scored) -> f64 {
        let behind = |niche| match self.niches.get(&niche) {
            Some(elite) => new.cost - elite.members[0].cost,
            None => f64::NEG_INFINITY,
        };
        self.niches_of(new).into_iter().map(behind).fold(f64::INFINITY, f64::min)
    }
}
