//! The search for one schedule: which runs to buy, and which slices to take.
//!
//! The schedule grows from its start, to a horizon that is four times further in each stage. So
//! many configurations are tried for a moment, and only promising ones for long.

use std::collections::HashSet;

use itertools::Itertools;
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{
    Cedalion, Laboratory, Probe,
    evidence::{Evidence, Move},
    proposals::proposals,
};
use crate::{Target, allot::STEPS};

/// Each stage's horizon as a share of the time limit, and its share of the budget that is left.
/// Later trials cost more, so the stages get one, two, three and four tenths.
const STAGES: [(f64, f64); 4] =
    [(1.0 / 64.0, 1.0 / 10.0), (1.0 / 16.0, 2.0 / 9.0), (1.0 / 4.0, 3.0 / 7.0), (1.0, 1.0)];

pub(super) struct Search<'a, L> {
    settings: Cedalion,
    laboratory: &'a mut L,
    evidence: Evidence,
    random: ChaCha8Rng,
    /// In random order, so that any first part of them is a fair sample.
    tasks: Vec<usize>,
    open: Vec<usize>,
    /// The seconds from the end of the schedule so far to the horizon.
    room: f64,
    /// The candidates that have had their trial in this stage.
    tried: HashSet<usize>,
    spent: f64,
}

impl<'a, L: Laboratory> Search<'a, L> {
    pub(super) fn new(settings: Cedalion, mut tasks: Vec<usize>, laboratory: &'a mut L) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(settings.goal.seed);
        tasks.shuffle(&mut random);
        let evidence = Evidence::new(settings.goal.target, settings.time_limit / f64::from(STEPS));
        let (open, tried) = (tasks.clone(), HashSet::new());
        Self { settings, laboratory, evidence, random, tasks, open, room: 0.0, tried, spent: 0.0 }
    }

    pub(super) fn evidence(&self) -> &Evidence {
        &self.evidence
    }

    pub(super) fn spent(&self) -> f64 {
        self.spent
    }

    /// The slices, in the order in which they were taken.
    pub(super) fn run(&mut self) -> Result<Vec<(String, f64)>, L::Error> {
        for choices in self.laboratory.defaults() {
            self.admit(choices);
        }
        let mut turns: Vec<(String, f64)> = Vec::new();
        for (horizon, share) in STAGES {
            let until = self.spent + (self.settings.budget - self.spent) * share;
            self.room =
                self.settings.time_limit * horizon - turns.iter().map(|it| it.1).sum::<f64>();
            self.tried.clear();
            if self.settings.goal.target == Target::Quality {
                // With more time, a plan that was the best known may not stay so.
                self.open.clone_from(&self.tasks);
            }
            loop {
                // Half is kept for the tasks that the next slice leaves.
                let goes_on = self.explore(self.spent.midpoint(until))? && self.spent < until;
                match self.best_move() {
                    Some(best) => {
                        let name = &self.evidence.candidates[best.candidate].variant.name;
                        turns.push((name.clone(), best.seconds));
                        self.evidence.make(best);
                        self.room -= best.seconds;
                        self.open.retain(|&task| !self.evidence.is_done(task));
                    }
                    None if goes_on => {}
                    None => break,
                }
            }
        }
        if self.settings.goal.target != Target::Time {
            self.evidence.drop_needless_members(self.settings.time_limit);
            turns.retain(|(name, _)| self.evidence.is_member(name));
        }
        Ok(turns)
    }

    fn best_move(&self) -> Option<Move> {
        let moves =
            self.eligible().filter_map(|it| self.evidence.best_move(it, &self.open, self.room));
        moves.min_by(|a, b| b.rate.total_cmp(&a.rate))
    }

    /// All candidates, or only the members once there are as many as allowed.
    fn eligible(&self) -> impl Iterator<Item = usize> {
        let is_full = self.is_full();
        self.evidence.candidates.iter().positions(move |it| !is_full || it.allotted > 0.0)
    }

    fn is_full(&self) -> bool {
        let members = self.evidence.candidates.iter().filter(|it| it.allotted > 0.0).count();
        self.settings.goal.size.is_some_and(|size| members >= size)
    }

    /// Tries candidates until so much is spent. Returns whether there may be more to try.
    fn explore(&mut self, until: f64) -> Result<bool, L::Error> {
        /// Less room than this part of the limit is not worth any run.
        const LEAST_ROOM: f64 = 1.0 / 500.0;
        if self.open.is_empty() || self.room < self.settings.time_limit * LEAST_ROOM {
            return Ok(false);
        }
        while self.spent < until {
            // Enough to keep all workers busy, but no more than the time that is left allows.
            let affordable = (until - self.spent) / (self.room * self.open.len() as f64);
            let wanted = self.laboratory.capacity() / self.open.len();
            let count = wanted.min(affordable as usize).max(1);
            let challengers = (0..count).map_while(|_| self.challenger()).collect_vec();
            if challengers.is_empty() || !self.race(challengers)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Two times in three the most promising that has not had its trial, and otherwise a new one.
    fn challenger(&mut self) -> Option<usize> {
        let waiting = self.eligible().filter(|candidate| !self.tried.contains(candidate));
        let merits = waiting.map(|candidate| (self.evidence.merit(candidate), candidate));
        let known = merits.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate);
        let challenger = match self.tried.len() % 3 {
            2 => self.propose().or(known),
            _ => known.or_else(|| self.propose()),
        }?;
        self.tried.insert(challenger);
        Some(challenger)
    }

    fn propose(&mut self) -> Option<usize> {
        if self.is_full() {
            return None;
        }
        let evidence = &self.evidence;
        let score = |candidate| {
            let best = evidence.best_move(candidate, &self.open, self.room);
            ([best.map_or(0.0, |it| it.rate), evidence.merit(candidate)], candidate)
        };
        let scores = (0..evidence.candidates.len()).map(score);
        let best_first = scores.sorted_by(|a, b| b.0.partial_cmp(&a.0).expect("they are numbers"));
        let ranking =
            best_first.map(|(_, candidate)| &evidence.candidates[candidate]).collect_vec();
        let proposals = proposals(&self.laboratory.sizes(), &ranking, &mut self.random);
        proposals.into_iter().find_map(|choices| self.admit(choices))
    }

    /// A new candidate, unless it is illegal or known.
    fn admit(&mut self, choices: Vec<usize>) -> Option<usize> {
        let variant = self.laboratory.configuration(&choices)?;
        let is_new = self.evidence.candidates.iter().all(|it| it.variant.name != variant.name);
        is_new.then(|| self.evidence.add(variant, choices))
    }

    /// Runs them on a third of the open tasks, and those who keep up there on the rest. Returns
    /// whether the budget sufficed.
    fn race(&mut self, mut challengers: Vec<usize>) -> Result<bool, L::Error> {
        /// Fewer tasks say too little.
        const SMALLEST_HEAT: usize = 8;
        let open = self.open.clone();
        let (heat, rest) = open.split_at((open.len() / 3).max(SMALLEST_HEAT).min(open.len()));
        if !self.measure(&challengers, heat)? {
            return Ok(false);
        }
        let gain = |candidate| self.evidence.gain(candidate, heat, self.room);
        let best = self.eligible().map(gain).fold(0.0, f64::max);
        // One task more or less is luck.
        challengers.retain(|&challenger| gain(challenger) >= (best / 2.0).min(best - 1.0));
        self.measure(&challengers, rest)
    }

    /// Makes the runs that are not known, and never starts more than the budget could pay for.
    fn measure(&mut self, candidates: &[usize], tasks: &[usize]) -> Result<bool, L::Error> {
        let runs = candidates.iter().cartesian_product(tasks).map(|(&candidate, &task)| {
            (candidate, task, self.evidence.candidates[candidate].allotted + self.room)
        });
        let mut wanted =
            runs.filter(|&(it, task, cut)| !self.evidence.knows(it, task, cut)).collect_vec();
        while !wanted.is_empty() {
            let mut left = self.settings.budget - self.spent;
            let is_affordable = |&&(.., seconds): &&(usize, usize, f64)| {
                left -= seconds;
                left >= 0.0
            };
            let batch =
                wanted.drain(..wanted.iter().take_while(is_affordable).count()).collect_vec();
            if batch.is_empty() {
                return Ok(false);
            }
            let probe = |&(candidate, task, seconds): &(usize, usize, f64)| Probe {
                planner: &self.evidence.candidates[candidate].variant.name,
                task,
                seconds,
            };
            let results = self.laboratory.run(&batch.iter().map(probe).collect_vec())?;
            for ((candidate, task, seconds), run) in batch.into_iter().zip(results) {
                self.spent += run.seconds;
                self.evidence.record(candidate, task, run, seconds);
            }
        }
        Ok(true)
    }
}
