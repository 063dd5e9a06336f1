//! Which run on a domain takes most variance out of a planner's coverage, per second.

use crate::{
    belief::{Belief, OpenTask},
    curve::{Chances, LIMIT_STEP, LIMITS, limit},
};

/// One run. Times are in time limits.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub task: usize,
    pub limit: f64,
    /// The variance that it is expected to remove, over the time that it is expected to take.
    pub value: f64,
}

/// What a belief expects of one open task.
pub(crate) struct Prospect {
    pub chances: Chances,
    /// For each limit, the chance of a plan within it times the coverage that is then expected.
    within: Chances,
    /// The same for no plan within it.
    beyond: Chances,
}

impl Belief {
    /// The mean and the variance of the number of open tasks that are solved.
    pub(crate) fn moments(&self) -> (f64, f64) {
        let mean: f64 = self.hypotheses.iter().map(|it| it.weight * it.solved).sum();
        let variances = self.hypotheses.iter().map(|it| {
            let luck = self
                .open
                .iter()
                .map(|task| it.chances(task)[LIMITS - 1])
                .map(|chance| chance * (1.0 - chance));
            it.weight * ((it.solved - mean).powi(2) + luck.sum::<f64>())
        });
        (mean, variances.sum())
    }

    pub(crate) fn prospect(&self, task: &OpenTask) -> Prospect {
        let [mut chances, mut within, mut beyond] = [[0.0; LIMITS]; 3];
        for hypothesis in &self.hypotheses {
            let (own, weight) = (hypothesis.chances(task), hypothesis.weight);
            let others = hypothesis.solved - own[LIMITS - 1];
            for at in 0..LIMITS {
                chances[at] += weight * own[at];
                within[at] += weight * own[at] * (others + 1.0);
                beyond[at] += weight * ((1.0 - own[at]) * others + own[LIMITS - 1] - own[at]);
            }
        }
        Prospect { chances, within, beyond }
    }

    /// The best run whose limit lies between these two.
    pub(crate) fn best(&self, shortest: f64, longest: f64) -> Option<Candidate> {
        let candidates = self.open.iter().flat_map(|task| {
            let prospect = self.prospect(task);
            let limits =
                (task.passed..LIMITS).filter(|&at| (shortest..=longest).contains(&limit(at)));
            limits.map(move |at| Candidate {
                task: task.task,
                limit: limit(at),
                value: prospect.gain(at) / prospect.cost(at),
            })
        });
        candidates.max_by(|a, b| a.value.total_cmp(&b.value))
    }
}

impl Prospect {
    /// The time limits that a run under one of the limits is expected to take.
    pub(crate) fn cost(&self, last: usize) -> f64 {
        let if_solved =
            (0..=last).map(|at| step(&self.chances, at) * limit(at) / LIMIT_STEP.sqrt());
        if_solved.sum::<f64>() + (1.0 - self.chances[last]) * limit(last)
    }

    /// The variance of the expected coverage, over the ways in which that run can end.
    fn gain(&self, last: usize) -> f64 {
        let mean = self.within[last] + self.beyond[last];
        let endings = (0..=last).map(|at| (step(&self.chances, at), step(&self.within, at)));
        let endings = endings.chain([(1.0 - self.chances[last], self.beyond[last])]);
        endings
            .filter(|&(chance, _)| chance > f64::EPSILON)
            .map(|(chance, sum)| (sum - chance * mean).powi(2) / chance)
            .sum()
    }
}

fn step(sums: &Chances, at: usize) -> f64 {
    sums[at] - at.checked_sub(1).map_or(0.0, |before| sums[before])
}
