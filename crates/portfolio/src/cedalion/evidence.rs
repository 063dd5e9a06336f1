//! What the runs so far say about each configuration, and what it would add to the portfolio.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Measurement, Variant};
use crate::Target;

pub(super) struct Evidence {
    target: Target,
    /// No slice grows by less, so that noise in tiny times does not decide.
    step: f64,
    pub(super) candidates: Vec<Candidate>,
    tasks: BTreeMap<usize, Standing>,
}

pub(super) struct Candidate {
    pub(super) variant: Variant,
    pub(super) choices: Vec<usize>,
    /// The seconds that it has in the portfolio.
    pub(super) allotted: f64,
    /// By task: the latest run, and the seconds that this was allowed.
    runs: BTreeMap<usize, (Measurement, f64)>,
}

/// A task that some configuration solves.
struct Standing {
    solvers: usize,
    cheapest: f64,
    /// The cost of the portfolio's plan.
    held: Option<f64>,
}

/// More seconds for a candidate.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) candidate: usize,
    pub(super) seconds: f64,
    /// The gain per second.
    pub(super) rate: f64,
}

impl Evidence {
    pub(super) fn new(target: Target, step: f64) -> Self {
        Self { target, step, candidates: Vec::new(), tasks: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, variant: Variant, choices: Vec<usize>) -> usize {
        self.candidates.push(Candidate { variant, choices, allotted: 0.0, runs: BTreeMap::new() });
        self.candidates.len() - 1
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.candidates.iter().filter(|it| !it.runs.is_empty()).map(|it| it.variant.name.as_str())
    }

    pub(super) fn record(&mut self, candidate: usize, task: usize, run: Measurement, allowed: f64) {
        let runs = &mut self.candidates[candidate].runs;
        if let Some(cost) = run.plans.iter().map(|&(_, cost)| cost).reduce(f64::min) {
            let new = Standing { solvers: 0, cheapest: cost, held: None };
            let standing = self.tasks.entry(task).or_insert(new);
            standing.cheapest = standing.cheapest.min(cost);
            standing.solvers += usize::from(runs.get(&task).is_none_or(|it| it.0.plans.is_empty()));
        }
        runs.insert(task, (run, allowed));
    }

    /// Whether a run of so many seconds would say nothing new.
    pub(super) fn knows(&self, candidate: usize, task: usize, seconds: f64) -> bool {
        self.candidates[candidate].runs.get(&task).is_some_and(|(run, allowed)| {
            let is_enough = !run.plans.is_empty() && self.target != Target::Quality;
            is_enough || !run.was_cut_off || *allowed >= seconds - self.step
        })
    }

    /// Whether the portfolio has a plan that is as good as any known.
    pub(super) fn is_done(&self, task: usize) -> bool {
        self.tasks.get(&task).is_some_and(|it| self.worth(it, it.held) >= 1.0)
    }

    pub(super) fn solved(&self) -> usize {
        self.tasks.values().filter(|task| task.held.is_some()).count()
    }

    /// The slice of at most `room` more seconds that adds the most per second on these tasks.
    pub(super) fn best_move(&self, candidate: usize, tasks: &[usize], room: f64) -> Option<Move> {
        let mut total = 0.0;
        let moves = self.gains(candidate, tasks, room).into_iter().map(|(seconds, gain)| {
            total += gain;
            Move { candidate, seconds, rate: total / seconds }
        });
        moves.max_by(|a, b| a.rate.total_cmp(&b.rate))
    }

    /// What all of `room` would add on these tasks.
    pub(super) fn gain(&self, candidate: usize, tasks: &[usize], room: f64) -> f64 {
        self.gains(candidate, tasks, room).iter().map(|&(_, gain)| gain).sum()
    }

    /// How promising a candidate is on tasks that it has not met: each that it has solved counts,
    /// and the more the fewer others have.
    pub(super) fn merit(&self, candidate: usize) -> f64 {
        let of_run = |(task, (run, _)): (&usize, &(Measurement, f64))| {
            let (standing, &(_, cost)) = (self.tasks.get(task)?, run.plans.last()?);
            Some(self.worth(standing, Some(cost)) / standing.solvers as f64)
        };
        self.candidates[candidate].runs.iter().filter_map(of_run).sum()
    }

    pub(super) fn make(&mut self, Move { candidate, seconds, .. }: Move) {
        let candidate = &mut self.candidates[candidate];
        candidate.allotted += seconds;
        let in_time = |plan: &&(f64, f64)| plan.0 <= candidate.allotted + self.step / 1000.0;
        for (task, (run, _)) in &candidate.runs {
            let costs = run.plans.iter().filter(in_time).map(|&(_, cost)| cost);
            if let Some(standing) = self.tasks.get_mut(task) {
                standing.held = costs.chain(standing.held).reduce(f64::min);
            }
        }
    }

    /// Drops each member without which the others, stretched to `limit`, are known to do as well.
    /// An early slice often wins only tasks that a later, longer one solves too.
    pub(super) fn drop_needless_members(&mut self, limit: f64) {
        let seconds = |it: &usize| self.candidates[*it].allotted;
        let members = (0..self.candidates.len()).filter(|it| seconds(it) > 0.0);
        let shortest_first = members.sorted_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        let mut kept = shortest_first.collect_vec();
        for member in kept.clone() {
            let others = kept.iter().copied().filter(|&it| it != member).collect_vec();
            if !others.is_empty() && self.score(&others, limit) >= self.score(&kept, limit) {
                kept = others;
                self.candidates[member].allotted = 0.0;
            }
        }
        let held = self.tasks.keys().map(|&task| self.plan_cost(&kept, task, limit)).collect_vec();
        self.tasks.values_mut().zip(held).for_each(|(standing, held)| standing.held = held);
    }

    pub(super) fn is_member(&self, name: &str) -> bool {
        self.candidates.iter().any(|it| it.variant.name == name && it.allotted > 0.0)
    }

    fn score(&self, members: &[usize], limit: f64) -> f64 {
        let worth = |(&task, standing)| self.worth(standing, self.plan_cost(members, task, limit));
        self.tasks.iter().map(worth).sum()
    }

    /// The cheapest plan that the members are known to find, if their slices fill `limit`.
    fn plan_cost(&self, members: &[usize], task: usize, limit: f64) -> Option<f64> {
        let members = || members.iter().map(|&member| &self.candidates[member]);
        let stretch = limit / members().map(|member| member.allotted).sum::<f64>();
        let costs = members().filter_map(|member| {
            let seconds = stretch * member.allotted + self.step / 1000.0;
            let plans = member.runs.get(&task)?.0.plans.iter();
            plans.filter(|plan| plan.0 <= seconds).map(|plan| plan.1).reduce(f64::min)
        });
        costs.reduce(f64::min)
    }

    /// Each plan that would improve the portfolio: the seconds to add for it, and by how much.
    fn gains(&self, candidate: usize, tasks: &[usize], room: f64) -> Vec<(f64, f64)> {
        let Candidate { runs, allotted, .. } = &self.candidates[candidate];
        let mut gains = Vec::new();
        for task in tasks {
            let Some(((run, _), standing)) = runs.get(task).zip(self.tasks.get(task)) else {
                continue;
            };
            let mut earned = self.worth(standing, standing.held);
            for &(seconds, cost) in &run.plans {
                let (added, worth) =
                    ((seconds - allotted).max(self.step), self.worth(standing, Some(cost)));
                if added <= room && worth > earned {
                    gains.push((added, worth - earned));
                    earned = worth;
                }
            }
        }
        gains.sort_by(|a, b| a.0.total_cmp(&b.0));
        gains
    }

    fn worth(&self, task: &Standing, cost: Option<f64>) -> f64 {
        match cost {
            None => 0.0,
            Some(cost) if self.target == Target::Quality && cost > task.cheapest => {
                task.cheapest / cost
            }
            Some(_) => 1.0,
        }
    }
}
