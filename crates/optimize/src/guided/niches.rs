//! The last search keeps good sequences of every kind that the selector might need.

use std::collections::BTreeMap;

use bdl_scaling::Role;
use bdl_spec::{Setting, Spec};
use rand::{RngExt, seq::IteratorRandom};

use super::{
    judge::Scored,
    search::{Pool, Population},
};
use crate::{
    Random,
    candidate::{FEWEST_CANDIDATES, MOST_CANDIDATES, split_redundant},
    space::Sequence,
};

/// The sequences kept for their cost alone, and for each niche.
const BEST: usize = 50;
const PER_NICHE: usize = 4;

/// A kind of sequence. A set needs ranges whose lengths add up, from trivial to out of reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Niche {
    /// So many tasks are within the role's reach, in pairs. `None` if all are.
    Length(Role, Option<usize>),
    /// So many tasks are trivial, up to a dozen and in pairs.
    Trivial(usize, Pace),
    /// An attribute has this choice.
    Choice(usize, usize, Pace),
    /// The middle task within reach counts for this quota.
    Quota(usize, Pace),
}

/// The tens of tasks that are within the reach of the state of the art. `None` if all are.
type Pace = Option<usize>;

pub(crate) struct Niches<'a> {
    spec: &'a Spec,
    best: Pool,
    niches: BTreeMap<Niche, Pool>,
    /// Every sequence offered, up to a number, for a space so small that most are redundant.
    spare: Vec<Scored>,
}

impl<'a> Niches<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self { spec, best: Pool::new(BEST), niches: BTreeMap::new(), spare: Vec::new() }
    }

    /// The best sequences and the leaders of the niches.
    pub(crate) fn into_sequences(self) -> Vec<Sequence> {
        let of_rank = |rank| self.niches.values().filter_map(move |pool| pool.members.get(rank));
        let kept = self.best.members.iter().chain((0..PER_NICHE).flat_map(of_rank));
        let (distinct, redundant) = split_redundant(kept, |it| &it.footprint);
        let mut kept: Vec<&Scored> = distinct.into_iter().take(MOST_CANDIDATES).collect();
        kept.extend(redundant.into_iter().take(MOST_CANDIDATES - kept.len()));

        let mut spare: Vec<&Scored> = self.spare.iter().collect();
        spare.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        for next in spare {
            let is_known = |other: &&Scored| other.footprint.has_same_tasks(&next.footprint);
            if kept.len() < FEWEST_CANDIDATES && !kept.iter().any(is_known) {
                kept.push(next);
            }
        }
        kept.into_iter().map(|it| it.sequence.clone()).collect()
    }

    fn niches_of(&self, scored: &Scored) -> Vec<Niche> {
        let Scored { sequence, within_reach, trivial, .. } = scored;
        let pace = within_reach.state_of_the_art.map(|count| count / 10);
        let role = if pace.is_some() { Role::StateOfTheArt } else { Role::Baseline };
        let mut niches = vec![
            Niche::Length(role, within_reach[role].map(|count| count / 2)),
            Niche::Trivial(trivial.div_ceil(2).min(6), pace),
        ];
        for (attribute, setting) in sequence.configuration.0.iter().enumerate() {
            if let Setting::Choice(choice) = *setting {
                niches.push(Niche::Choice(attribute, choice, pace));
            }
        }
        let middle = &sequence.tasks[within_reach[role].unwrap_or(sequence.tasks.len()) / 2];
        let counts = |&quota: &usize| self.spec.satisfies(quota, &sequence.configuration, middle);
        niches
            .extend((0..self.spec.quotas().len()).filter(counts).map(|it| Niche::Quota(it, pace)));
        niches
    }
}

impl Population for Niches<'_> {
    fn offer(&mut self, new: &Scored) {
        self.best.offer(new);
        for niche in self.niches_of(new) {
            self.niches.entry(niche).or_insert_with(|| Pool::new(PER_NICHE)).offer(new);
        }
        if self.spare.len() < 10 * FEWEST_CANDIDATES {
            self.spare.push(new.clone());
        }
    }

    fn parent(&self, random: &mut Random) -> &Scored {
        let niche = self.niches.values().choose(random).filter(|_| random.random_bool(0.75));
        niche.unwrap_or(&self.best).parent(random)
    }

    fn handicap(&self, new: &Scored) -> f64 {
        let behind = |niche| match self.niches.get(&niche) {
            Some(pool) => new.cost - pool.members[0].cost,
            None => f64::NEG_INFINITY,
        };
        self.niches_of(new).into_iter().map(behind).fold(f64::INFINITY, f64::min)
    }
}
