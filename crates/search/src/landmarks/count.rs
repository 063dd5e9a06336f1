//! The number of landmarks that a path has yet to achieve, or to achieve again.

use bdl_ground::{Fact, Lists, Task, bits};

use super::{graph, reasonable};
use crate::{heuristics::Relaxation, space::Registry};

#[derive(Clone)]
pub(crate) struct LandmarkCount {
    /// The landmarks that each fact makes true.
    landmarks_of: Lists,
    goals: Vec<u64>,
    enables: Lists,
    reasonable_predecessors: Lists,
    /// The landmarks that have a reasonable predecessor.
    ordered: Vec<u64>,
    /// The sets of landmarks that paths have reached.
    sets: Registry,
    reached: Vec<u64>,
    holding: Vec<u64>,
}

/// How far a path has come.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    set: u32,
    pub(crate) landmarks_left: u32,
}

impl LandmarkCount {
    /// With `reasonable`, a landmark also counts again while one that will destroy it is still to come.
    pub(crate) fn new(task: &Task, relaxation: &Relaxation, reasonable: bool) -> Self {
        let landmarks = graph::find(task, relaxation);
        let facts: Lists = landmarks.iter().map(|it| it.facts.iter().copied()).collect();
        let reasonable_predecessors = match reasonable {
            true => reasonable::predecessors(task, &landmarks),
            false => landmarks.iter().map(|_| []).collect(),
        };
        // A registry needs rows of at least a word.
        let count = landmarks.len().max(1);
        let empty = bits::empty(count);
        let ids = 0..landmarks.len() as u32;
        let goals = bits::of(count, ids.clone().filter(|&id| landmarks[id as usize].is_goal));
        let ordered = bits::of(count, ids.filter(|&id| !reasonable_predecessors[id].is_empty()));
        Self {
            landmarks_of: facts.inverted(task.facts()),
            goals,
            enables: landmarks.iter().map(|it| it.enables.iter().copied()).collect(),
            reasonable_predecessors,
            ordered,
            sets: Registry::new(empty.len()),
            reached: empty.clone(),
            holding: empty,
        }
    }

    /// Extends a path by a state, or starts one there.
    pub(crate) fn advance(&mut self, path: Option<Reached>, state: &[Fact]) -> Reached {
        let Self { reached, holding, .. } = self;
        holding.fill(0);
        for &fact in state {
            self.landmarks_of[fact].iter().for_each(|&id| _ = bits::insert(holding, id));
        }
        reached.copy_from_slice(holding);
        if let Some(path) = path {
            bits::insert_all(reached, self.sets.get(path.set));
        }

        let any_left = |ids: &[u32]| ids.iter().any(|&id| !bits::contains(reached, id));
        let is_needed_again = |&id: &u32| {
            let is_lost = !bits::contains(holding, id);
            is_lost && (bits::contains(&self.goals, id) || any_left(&self.enables[id]))
                || bits::contains(&self.ordered, id) && any_left(&self.reasonable_predecessors[id])
        };
        let words = reached.iter().zip(&*holding).zip(&self.ordered);
        let doubtful = words.map(|((reached, holding), ordered)| reached & (!holding | ordered));
        let again = bits::members(doubtful).filter(is_needed_again).count() as u32;
        let never =
            self.enables.len() as u32 - reached.iter().map(|it| it.count_ones()).sum::<u32>();
        Reached { set: self.sets.insert(reached).0, landmarks_left: never + again }
    }
}

#[cfg(test)]
mod tests {
    use bdl_ground::{Limits, ground};
    use bdl_pddl::{Domain, Problem};
    use rand::{SeedableRng, seq::IndexedRandom};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        heuristics::Inputs,
        options::Options,
        random_task::random_task,
        space::{Space, Transitions},
    };

    /// The count in each state of a walk, and whether it ends in a goal. `choose` picks the steps.
    fn walk(task: &Task, mut choose: impl FnMut(&[u32]) -> Option<u32>) -> (Vec<u32>, bool) {
        let (options, transitions) = (Options::default(), Transitions::new(task));
        let mut count = LandmarkCount::new(task, Inputs::new(task, &options).relaxation(), true);
        let mut space = Space::new(&transitions, false);
        let mut path = vec![count.advance(None, space.facts())];
        let (mut operators, mut successors) = (Vec::new(), Vec::new());
        while !space.is_goal() && path.len() < 200 {
            space.applicable(&mut operators);
            let Some(operator) = choose(&operators) else { break };
            space.successors(&[operator], &mut successors);
            space.visit(successors[0].id);
            path.push(count.advance(path.last().copied(), space.facts()));
        }
        (path.iter().map(|it| it.landmarks_left).collect(), space.is_goal())
    }

    #[test]
    fn every_plan_achieves_every_landmark() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let mut beyond_goals = 0;
        for _ in 0..1000 {
            let task = random_task(random);
            if let (counts, true) = walk(&task, |operators| operators.choose(random).copied()) {
                assert_eq!(counts.last(), Some(&0));
                beyond_goals += usize::from(counts[0] as usize > task.goal.len());
            }
        }
        assert!(beyond_goals > 20, "only {beyond_goals} plans had more landmarks than goals");
    }

    #[test]
    fn a_goal_does_not_count_while_another_has_to_undo_it() {
        let domain = "(define (domain room) (:constants left right)
            (:predicates (open) (shut) (holds ?hand) (delivered))
            (:action open :precondition (shut) :effect (and (open) (not (shut))))
            (:action shut :precondition (open) :effect (and (shut) (not (open))))
            (:action take :parameters (?hand) :effect (holds ?hand))
            (:action deliver :parameters (?hand) :precondition (and (open) (holds ?hand))
              :effect (delivered)))";
        let problem = "(define (problem p) (:init (shut)) (:goal (and (shut) (delivered))))";
        let domain = Domain::parse(domain).unwrap();
        let problem = Problem::parse(&domain, problem).unwrap();
        let task = ground(&domain, &problem, Limits::default()).unwrap();
        let mut plan = ["(take right)", "(open)", "(deliver right)", "(shut)"].into_iter();
        let (counts, _) = walk(&task, |operators| {
            let step = plan.next()?;
            operators.iter().copied().find(|&it| task.show(it, &domain, &problem) == step)
        });
        // Holding with either hand, open, delivered, and shut although it holds at first.
        assert_eq!(counts, [4, 3, 2, 1, 0]);
    }
}
