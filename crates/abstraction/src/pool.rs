//! The abstractions at hand, and saturated cost partitionings over them.
//!
//! Each abstraction in turn takes the costs that it needs and leaves the rest to later ones, so the
//! sum of their distances is admissible (Seipp, Keller and Helmert, 2020). A first pass keeps only
//! the distances up to that of one state, and a second shares out what is left (Seipp and Helmert, 2019).

use std::rc::Rc;

use bdl_ground::{Cost, Fact};
use rand::{Rng, RngExt};

use crate::{abstraction::Abstraction, distances::Distances, effort::Effort, mapping::Mapping};

/// Scores are raised at random by up to this share, so that orders differ even for like states.
const NOISE: f64 = 0.5;

/// The distances in some abstractions, whose sum is admissible.
pub(crate) type Partitioning = Vec<(Rc<Mapping>, Vec<Cost>)>;

pub(crate) struct Pool {
    pub(crate) costs: Vec<Cost>,
    members: Vec<Member>,
    /// What is left of each operator's cost if every member takes all that it wants.
    surplus: Vec<i64>,
    /// Whether the members' `stolen` are out of date.
    has_changed: bool,
    distances: Distances,
}

struct Member {
    abstraction: Abstraction,
    /// Its distances and saturated costs if it comes first.
    distances: Vec<Cost>,
    wanted: Vec<i32>,
    /// How much of what it wants others want too.
    stolen: i64,
    /// The orders tried since it last helped to raise an estimate.
    idle: u64,
    is_new: bool,
}

impl Pool {
    pub(crate) fn new(costs: Vec<Cost>) -> Self {
        Self {
            surplus: costs.iter().map(|&cost| cost.into()).collect(),
            costs,
            members: Vec::new(),
            has_changed: false,
            distances: Distances::default(),
        }
    }

    pub(crate) fn add(&mut self, abstraction: Abstraction, effort: &mut Effort) {
        self.distances.compute(&abstraction, &self.costs, None, effort);
        self.distances.saturate(&abstraction, effort);
        let (distances, wanted) =
            (self.distances.of_states.clone(), self.distances.saturated.clone());
        let member = Member { abstraction, distances, wanted, stolen: 0, idle: 0, is_new: true };
        member.wants().for_each(|(operator, wanted)| self.surplus[operator] -= wanted);
        self.members.push(member);
        self.has_changed = true;
    }

    /// Drops members until their sizes add up to at most `limit`, first large ones that lie idle.
    pub(crate) fn shrink(&mut self, limit: usize) {
        let mut size: usize = self.members.iter().map(|it| it.abstraction.size()).sum();
        if size > limit {
            self.members.sort_by_key(|it| it.idle * it.abstraction.size() as u64);
            self.has_changed = true;
        }
        while size > limit
            && let Some(member) = self.members.pop()
        {
            member.wants().for_each(|(operator, wanted)| self.surplus[operator] += wanted);
            size -= member.abstraction.size();
        }
    }

    /// The smallest abstraction that shows a state to be a dead end.
    pub(crate) fn refute(&self, state: &[Fact]) -> Option<&Abstraction> {
        let abstractions = self.members.iter().map(|it| &it.abstraction);
        abstractions.filter(|it| it.refutes(state)).min_by_key(|it| it.size())
    }

    /// A partitioning that is made for a state, and what it gives that state, if that is above `estimate`.
    pub(crate) fn partition(
        &mut self,
        order: &[usize],
        state: &[Fact],
        estimate: Cost,
        effort: &mut Effort,
    ) -> Option<(Cost, Partitioning)> {
        let Self { members, distances, .. } = self;
        let mut costs = self.costs.clone();
        effort.spend(costs.len() / 4);
        let mut sum: Cost = 0;
        let mut tables = vec![Vec::new(); members.len()];
        for &index in order {
            let Member { abstraction, distances: alone, idle, .. } = &mut members[index];
            *idle += 1;
            let perimeter = abstraction.mapping.of(state);
            if alone[perimeter as usize] > 0 {
                distances.compute(abstraction, &costs, Some(perimeter), effort);
                distances.consume(abstraction, &mut costs, effort);
                if distances.radius > 0 {
                    sum = sum.saturating_add(distances.radius);
                    tables[index].clone_from(&distances.of_states);
                }
            }
        }
        if sum <= estimate {
            return None;
        }

        let mut partitioning = Vec::new();
        for &index in order {
            let Member { abstraction, idle, .. } = &mut members[index];
            let mut table = std::mem::take(&mut tables[index]);
            if !table.is_empty() {
                *idle = 0;
            }
            distances.compute(abstraction, &costs, None, effort);
            distances.consume(abstraction, &mut costs, effort);
            if distances.radius > 0 {
                table.resize(abstraction.states(), 0);
                for (entry, &more) in table.iter_mut().zip(&distances.of_states) {
                    *entry += more;
                }
            }
            if !table.is_empty() {
                partitioning.push((Rc::clone(&abstraction.mapping), table));
            }
        }
        Some((sum, partitioning))
    }

    /// First come the members that give the state much, and take little from the others. New
    /// members lead once, in the order in which they were made to complement each other.
    pub(crate) fn order(
        &mut self,
        state: &[Fact],
        with_cartesian: bool,
        random: &mut impl Rng,
        effort: &mut Effort,
    ) -> Vec<usize> {
        if std::mem::take(&mut self.has_changed) {
            for member in &mut self.members {
                let stolen = member.wants().map(|(operator, wanted)| {
                    let spare = self.surplus[operator] + wanted;
                    if spare >= 0 { (wanted - spare).max(0) } else { wanted.max(spare) }
                });
                member.stolen = stolen.sum();
                effort.spend(2 * member.abstraction.operators.items().len());
            }
        }
        effort.spend(100 * self.members.len());
        let noise = NOISE * random.random::<f64>();
        let scores: Vec<_> = (self.members.iter_mut())
            .map(|it| {
                if std::mem::take(&mut it.is_new) {
                    return f64::INFINITY;
                }
                let distance = it.distances[it.abstraction.mapping.of(state) as usize];
                f64::from(distance) / it.stolen.max(1) as f64
                    * (1.0 + noise * random.random::<f64>())
            })
            .collect();
        let mut order: Vec<_> = (0..scores.len()).collect();
        order.retain(|&it| with_cartesian || !self.members[it].abstraction.mapping.is_cartesian());
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        order
    }
}

impl Member {
    /// Operators, each with the cost that this member wants of it.
    fn wants(&self) -> impl Iterator<Item = (usize, i64)> {
        let labels = self.abstraction.operators.iter().zip(&self.wanted);
        labels.flat_map(|(operators, &cost)| {
            operators.iter().map(move |&it| (it as usize, cost.into()))
        })
    }
}
