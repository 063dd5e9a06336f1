//! Sharing out a time limit among planners, so that the tasks they solve are worth the most.
//!
//! Time is counted in whole steps here, and order plays no part. Methods that differ in which tasks
//! they care for differ only in the [`Demands`] that they pose.

mod arrange;
mod greedy;
mod optimal;
mod relaxation;
mod subset;
#[cfg(test)]
mod tests;

pub(crate) use arrange::{arrange, seconds};
pub(crate) use greedy::{greedy, greedy_moves};
pub(crate) use optimal::{Optimum, optimal, shortest};
pub(crate) use subset::{equal_shares, within_size};

/// The steps in any time limit. They are seconds under the customary limit, as in the literature.
pub(crate) const STEPS: u32 = 1800;

/// For each planner, the tasks that it solves, the quickest first.
#[derive(Clone, Debug)]
pub(crate) struct Demands {
    tasks: usize,
    by_planner: Vec<Vec<Demand>>,
}

/// With this many steps, a planner earns so much on a task. Only the best on a task counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Demand {
    pub(crate) steps: u32,
    pub(crate) task: u32,
    pub(crate) worth: f64,
}

/// The steps that each planner gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Allotment(pub(crate) Vec<u32>);

impl Demands {
    /// Collects what `offer(task, planner)` says: the steps needed, at least one, and the worth.
    pub(crate) fn new(
        tasks: usize,
        planners: usize,
        offer: impl Fn(usize, usize) -> Option<(u32, f64)>,
    ) -> Self {
        let of_planner = |planner| {
            let demand = |task| {
                offer(task, planner).map(|(steps, worth)| Demand {
                    steps,
                    task: task as u32,
                    worth,
                })
            };
            let mut demands: Vec<_> = (0..tasks).filter_map(demand).collect();
            demands.sort_unstable_by_key(|demand| demand.steps);
            demands
        };
        Self { tasks, by_planner: (0..planners).map(of_planner).collect() }
    }

    pub(crate) fn planners(&self) -> usize {
        self.by_planner.len()
    }

    /// What a planner solves within so many steps.
    pub(crate) fn within(&self, planner: usize, steps: u32) -> &[Demand] {
        let demands = &self.by_planner[planner];
        &demands[..demands.partition_point(|demand| demand.steps <= steps)]
    }

    /// Only what each planner solves within its steps.
    pub(crate) fn met_by(&self, allotment: &Allotment) -> Self {
        let met = |(planner, &steps)| self.within(planner, steps).to_vec();
        Self { tasks: self.tasks, by_planner: allotment.0.iter().enumerate().map(met).collect() }
    }

    /// As if only these planners solved anything.
    pub(crate) fn of_planners(&self, planners: &[usize]) -> Self {
        self.met_by(&Allotment::none(self.planners()).with(planners, STEPS))
    }

    /// Only the demands that pass a test.
    pub(crate) fn filter(&self, keep: impl Fn(&Demand) -> bool) -> Self {
        let kept = |demands: &Vec<Demand>| demands.iter().copied().filter(&keep).collect();
        Self { tasks: self.tasks, by_planner: self.by_planner.iter().map(kept).collect() }
    }

    /// What an allotment earns on each task.
    pub(crate) fn earnings(&self, allotment: &Allotment) -> Vec<f64> {
        let mut earned = vec![0.0; self.tasks];
        for planner in allotment.members() {
            earn(&mut earned, self.within(planner, allotment.0[planner]));
        }
        earned
    }

    /// What an allotment earns in all.
    pub(crate) fn worth(&self, allotment: &Allotment) -> f64 {
        self.earnings(allotment).iter().sum()
    }

    /// What a planner would add to `earned` with so many steps.
    pub(crate) fn gain(&self, earned: &[f64], planner: usize, steps: u32) -> f64 {
        self.within(planner, steps).iter().map(|demand| demand.gain(earned)).sum()
    }

    fn len(&self) -> usize {
        self.by_planner.iter().map(Vec::len).sum()
    }
}

impl Demand {
    fn gain(&self, earned: &[f64]) -> f64 {
        let gain = self.worth - earned[self.task as usize];
        if gain > 0.0 { gain } else { 0.0 }
    }
}

fn earn(earned: &mut [f64], demands: &[Demand]) {
    for demand in demands {
        let earned = &mut earned[demand.task as usize];
        *earned = earned.max(demand.worth);
    }
}

impl Allotment {
    pub(crate) fn none(planners: usize) -> Self {
        Self(vec![0; planners])
    }

    /// Gives each of some planners so many steps.
    pub(crate) fn with(mut self, planners: &[usize], steps: u32) -> Self {
        planners.iter().for_each(|&planner| self.0[planner] = steps);
        self
    }

    /// The planners that get any time.
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&planner| self.0[planner] > 0)
    }

    pub(crate) fn total(&self) -> u32 {
        self.0.iter().sum()
    }

    /// Stretches all shares alike until they take `budget` steps, as unseen tasks may need longer.
    pub(crate) fn fill(mut self, budget: u32) -> Self {
        let total = self.total().max(1);
        self.0.iter_mut().for_each(|steps| *steps = *steps * budget / total);
        if let Some(longest) = self.members().max_by_key(|&planner| self.0[planner]) {
            self.0[longest] += budget - self.total();
        }
        self
    }
}
