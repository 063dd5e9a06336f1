//! The planner whose plans are learned from.

use std::{sync::Arc, time::Duration};

use bdl_exec::{Job, Planner, Run, Runner, TaskContent};
use bdl_observe::Observer;
use bdl_pddl::{Domain, Step, read_plan};
use bdl_reformulate::{Plans, Reformulation};
use bdl_runs::Outcome;

use crate::{
    Result,
    experiment::{Settings, next_answer},
};

pub(super) struct Teacher<'a> {
    pub(super) planner: &'a Arc<Planner>,
    pub(super) settings: &'a Settings,
    pub(super) runner: Runner,
    pub(super) observer: &'a dyn Observer,
}

impl Teacher<'_> {
    /// A run for each task, in their order.
    pub(super) fn run(
        &mut self,
        tasks: impl IntoIterator<Item = TaskContent>,
        limit: Duration,
    ) -> Result<Vec<Run>> {
        let limits = self.settings.limits_at(limit);
        let mut submitted = 0;
        for task in tasks {
            let job = Job { planner: self.planner.clone(), task, limits, repetition: 0 };
            submitted = self.runner.submit(job)?.0 + 1;
        }
        let mut runs = Vec::new();
        loop {
            let ended = submitted - self.runner.in_flight() as u64;
            self.observer.advance(
                ended as f64,
                submitted as f64,
                format_args!("{ended} of {submitted} runs"),
            )?;
            let Some(finished) = next_answer(&mut self.runner)? else { break };
            runs.push(finished);
        }
        runs.sort_by_key(|finished| finished.ticket);
        Ok(runs.into_iter().map(|finished| finished.run).collect())
    }

    /// The run's best valid plan, if it has one.
    pub(super) fn plan(&self, run: &Run, domain: &Domain) -> Result<Option<Vec<Step>>> {
        if run.outcome != Outcome::Solved {
            return Ok(None);
        }
        let text = self.runner.cache().store().output(run.id)?.plan;
        Ok(text.and_then(|text| read_plan(&text, |name| domain.has_action(name)).ok()))
    }

    /// Plans for all tasks. One failure settles the answer, so no more start after it.
    pub(super) fn solve_all(&mut self, tasks: &[Reformulation], limit: Duration) -> Result<Plans> {
        let mut plans = Vec::new();
        for batch in tasks.chunks(self.runner.capacity().max(1)) {
            let texts = batch.iter().map(Reformulation::to_pddl);
            let runs = self.run(
                texts.map(|[domain, problem]| TaskContent::from_text(domain, problem)),
                limit,
            )?;
            for (run, task) in runs.iter().zip(batch) {
                let Some(plan) = self.plan(run, task.domain())? else { return Ok(None) };
                plans.push(plan);
            }
        }
        Ok(Some(plans))
    }
}
