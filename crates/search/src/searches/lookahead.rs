//! A search that follows each relaxed plan as far as it works in the real task, after Vidal's YAHSP.
//!
//! On a large easy task, one evaluation then pays for many steps. On others, such a walk can lead deep
//! into a region without a plan. The search therefore starts again when it is stuck, with ties broken
//! anew. Its patience grows without bound, so it stays complete.

use bdl_ground::{Operator, bits};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    alternation::{Alternation, Estimates},
    explorer::Explorer,
    team::Teammate,
};
use crate::{
    heuristics::Heuristic,
    search::{GO_ON, Search, Statistics, Step},
};

/// A run ends after a multiple of this many evaluations without a new best estimate.
const PATIENCE: u64 = 50;

pub(super) struct Lookahead<'a> {
    search: Alternation<'a>,
    random: ChaCha8Rng,
    run: u64,
    evaluations_without_progress: u64,
    /// If a walk led to the current state, the estimates where it began.
    before_walk: Option<Estimates>,
    goals: Vec<u64>,
    /// What the relaxed plan achieves, and the walk has not yet.
    subgoals: Vec<u64>,
    /// The operators that the walk could take next, and for each fact how many of them need it.
    candidates: Vec<Operator>,
    users: Vec<u32>,
    walking_effort: u64,
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(search: Alternation<'a>) -> Self {
        let task = search.explorer.space.task;
        Self {
            search,
            random: ChaCha8Rng::seed_from_u64(0),
            run: 1,
            evaluations_without_progress: 0,
            before_walk: None,
            goals: bits::of(task.facts(), task.goal.iter().copied()),
            subgoals: Vec::new(),
            candidates: Vec::new(),
            users: vec![0; task.facts()],
            walking_effort: 0,
        }
    }

    /// Walks from the state that was evaluated last. Each step uses up a subgoal.
    fn walk(&mut self) {
        let facts = self.users.len();
        self.subgoals = bits::of(facts, self.search.explorer.heuristic.subgoals());
        while !self.search.explorer.space.is_goal()
            && let Some(operator) = self.choose()
        {
            self.search.explorer.space.effects(operator, |it| bits::remove(&mut self.subgoals, it));
            self.search.apply(operator);
        }
    }

    /// Of the operators that achieve a subgoal, one that disables the fewest others: a truck is loaded
    /// before it leaves. It may undo a goal only if it is in the relaxed plan.
    fn choose(&mut self) -> Option<Operator> {
        let Self { goals, subgoals, candidates, users, .. } = self;
        let Explorer { space, heuristic, .. } = &mut self.search.explorer;
        space.applicable(candidates);
        self.walking_effort += 100 + 10 * candidates.len() as u64 + 5 * space.facts().len() as u64;
        candidates.retain(|&operator| {
            let (mut helps, mut harms) = (false, false);
            space.changes(operator, |old, new| {
                helps |= bits::contains(subgoals, new);
                harms |= bits::contains(goals, old);
            });
            helps && (!harms || heuristic.is_helpful(operator))
        });
        candidates.shuffle(&mut self.random);

        let conditions = || candidates.iter().flat_map(|&it| &space.task.operators.conditions[it]);
        conditions().for_each(|&fact| users[fact as usize] += 1);
        let best = candidates.iter().copied().min_by_key(|&operator| {
            let (mut disabled, mut gained) = (0, 0);
            space.changes(operator, |old, new| {
                disabled = users[old as usize].max(disabled);
                gained += i32::from(bits::contains(subgoals, new));
                gained += i32::from(bits::contains(goals, new));
            });
            (disabled, !heuristic.is_helpful(operator), -gained)
        });
        conditions().for_each(|&fact| users[fact as usize] = 0);
        best
    }
}

impl Search for Lookahead<'_> {
    fn step(&mut self) -> Step {
        self.search.explorer.check_goal()?;
        if self.evaluations_without_progress > PATIENCE * luby(self.run) {
            self.search.restart();
            self.search.explorer.heuristic.shuffle(&mut self.random);
            (self.run, self.evaluations_without_progress) = (self.run + 1, 0);
        }
        self.evaluations_without_progress += 1;
        let before_walk = self.before_walk.take();
        let Some(estimates) = self.search.expand() else { return self.search.advance() };
        self.search.explorer.operators.shuffle(&mut self.random);
        let is_progress = self.search.queue(estimates);
        if is_progress {
            self.evaluations_without_progress = 0;
        }

        // One walk follows another only while they pay.
        let has_improved =
            |[ff, landmarks]: Estimates| estimates[0] < ff || estimates[1] < landmarks;
        if is_progress || before_walk.is_none_or(has_improved) {
            self.walk();
            if self.search.close() {
                self.before_walk = Some(estimates);
                return GO_ON;
            }
        }
        self.search.advance()
    }

    fn statistics(&self) -> Statistics {
        self.search.statistics()
    }
}

impl Teammate for Lookahead<'_> {
    fn effort(&self) -> u64 {
        self.search.effort() + self.walking_effort
    }
}

/// The sequence 1, 1, 2, 1, 1, 2, 4, 1, ... of Luby, Sinclair and Zuckerman, counted from 1. As a
/// schedule of restarts it is within a logarithmic factor of the best, whatever the task.
fn luby(position: u64) -> u64 {
    let power = 1 << position.ilog2();
    if position == 2 * power - 1 { power } else { luby(position - power + 1) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn restarts_follow_the_published_sequence() {
        let sequence: Vec<_> = (1..=15).map(super::luby).collect();
        assert_eq!(sequence, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
