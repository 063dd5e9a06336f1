//! Making the runs that a budget affords, in batches.
//!
//! A run under a shorter limit enters the results only if it shows what the full limit would give.
//! So the folder lists every run that was ordered, and a later command finds them in the store.

use std::{collections::HashSet, io::Write, time::Duration};

use bdl_budget::{Chooser, Known, Order};
use bdl_exec::{Digest, Job, Journal, Next, Run, Runner};
use bdl_observe::{Observer, units::seconds};
use bdl_runs::Outcome;
use bdl_source::Source;
use fs_err::{File, OpenOptions};
use itertools::Itertools;

use super::{Experiment, Settings, answer::next_answer, live::Live};
use crate::{Error, Result};

const LEDGER: &str = ".bdl-budget";
const LEDGER_HEADER: &str = "bdl budget 1\n";

pub(super) struct Spending<'a> {
    experiment: &'a Experiment,
    settings: &'a Settings,
    chooser: Chooser,
    budget: f64,
    pub(super) spent: f64,
}

impl<'a> Spending<'a> {
    pub(super) fn new(
        experiment: &'a Experiment,
        settings: &'a Settings,
        chooser: Chooser,
        budget: Duration,
    ) -> Self {
        Self { experiment, settings, chooser, budget: budget.as_secs_f64(), spent: 0.0 }
    }

    /// Returns why there is nothing more to wait for. The grid has forecasts however that is.
    pub(super) fn make_runs(
        &mut self,
        live: &Live,
        runner: &mut Runner,
        journal: &mut Journal,
        observer: &dyn Observer,
    ) -> Result<Next> {
        let ending = self.spend(live, runner, journal, observer);
        live.set_forecasts(self.chooser.forecasts());
        match ending {
            Err(Error::Detached) => Ok(Next::Detached),
            ending => ending.map(|()| Next::Idle),
        }
    }

    fn spend(
        &mut self,
        live: &Live,
        runner: &mut Runner,
        journal: &mut Journal,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (mut ledger, listed) = self.open_ledger()?;
        let mut orders = self.recall(&listed, live, runner)?;
        // Should this process be killed, the results must still show that a budget chose them.
        live.set_forecasts(self.chooser.forecasts());
        loop {
            if orders.is_empty() {
                orders = self.chooser.batch(self.budget - self.spent);
                let lines: String = orders
                    .iter()
                    .filter_map(|it| self.job(it))
                    .map(|job| key(&job) + "\n")
                    .collect();
                ledger.write_all(lines.as_bytes())?;
            }
            if orders.is_empty() {
                return Ok(());
            }
            observer.explain(format_args!(
                "{} is spent; the next batch has {} runs",
                seconds(self.spent),
                orders.len()
            ));
            let tickets: Vec<_> = orders
                .iter()
                .filter_map(|it| self.job(it))
                .map(|job| runner.submit(job))
                .try_collect()?;
            while let Some(finished) = next_answer(runner)? {
                let order = orders[(finished.ticket.0 - tickets[0].0) as usize];
                self.take(order, &finished.run);
                let full = self.job(&Order { limit: self.time_limit(), ..order });
                let shown = match order.limit < self.time_limit() {
                    true => runner.cache().recall(full.as_slice())?.pop().flatten(),
                    false => Some(finished.run),
                };
                if let Some(run) = shown {
                    live.add(
                        order.task * self.experiment.planners.len() + order.planner,
                        run,
                        runner.cache().store(),
                    )?;
                }
                journal.set_progress(self.spent as u64, self.budget as u64)?;
                observer.advance(
                    self.spent,
                    self.budget,
                    format_args!("{} of {}", seconds(self.spent), seconds(self.budget)),
                )?;
            }
            orders.clear();
        }
    }

    /// Tells the chooser of the runs that the store has. Returns those that an earlier command has
    /// ordered and not got, as far as the budget allows.
    fn recall(
        &mut self,
        listed: &HashSet<String>,
        live: &Live,
        runner: &Runner,
    ) -> Result<Vec<Order>> {
        let (planners, tasks) = (self.experiment.planners.len(), self.experiment.tasks.len());
        let all = itertools::iproduct!(0..tasks, 0..planners, self.chooser.limits());
        let all = all.map(|(task, planner, limit)| Order { planner, task, limit });
        let jobs = all.filter_map(|order| Some((order, self.job(&order)?)));
        let (orders, jobs): (Vec<_>, Vec<_>) =
            jobs.filter(|(_, job)| listed.contains(&key(job))).unzip();
        let mut pending = Vec::new();
        for (order, run) in orders.into_iter().zip(runner.cache().recall(&jobs)?) {
            match run {
                Some(run) => self.take(order, &run),
                None => pending.push(order),
            }
        }
        let mut left = self.budget - self.spent;
        live.with_grid(|grid| {
            for cell in grid.cells().filter(|cell| cell.run.outcome != Outcome::Missing) {
                self.chooser.tell(
                    cell.index % planners,
                    cell.index / planners,
                    known(cell.run, None),
                );
            }
            pending.retain(|order| {
                let is_wanted = order.limit <= left
                    && grid.runs[order.task * planners + order.planner].outcome == Outcome::Missing;
                left -= if is_wanted { order.limit } else { 0.0 };
                is_wanted
            });
        });
        Ok(pending)
    }

    fn take(&mut self, Order { planner, task, limit }: Order, run: &Run) {
        self.spent += run.cpu_seconds;
        self.chooser.tell(
            planner,
            task,
            known(run, Some(limit).filter(|&it| it < self.time_limit())),
        );
    }

    fn time_limit(&self) -> f64 {
        self.settings.time_limit.as_secs_f64()
    }

    /// `None` if there is no task to run on.
    fn job(&self, &Order { planner, task, limit }: &Order) -> Option<Job> {
        let cpu = if limit < self.time_limit() {
            Duration::from_secs_f64(limit)
        } else {
            self.settings.time_limit
        };
        Some(Job {
            planner: self.experiment.planners[planner].clone(),
            task: self.experiment.tasks[task].content.clone().ok()?,
            limits: self.settings.limits_at(cpu),
            repetition: 0,
        })
    }

    fn open_ledger(&self) -> Result<(File, HashSet<String>)> {
        let path = self.experiment.out.join(LEDGER);
        let mut file = OpenOptions::new().append(true).create(true).open(&path)?;
        let text = Source::read(&path)?.text;
        match text.strip_prefix(LEDGER_HEADER) {
            _ if text.is_empty() => file.write_all(LEDGER_HEADER.as_bytes())?,
            // A line that was torn must not spoil the next.
            Some(_) if !text.ends_with('\n') => file.write_all(b"\n")?,
            Some(_) => {}
            None => {
                return Err(Error::input(format_args!(
                    "`{}` is from another version of bdl",
                    path.display()
                )));
            }
        }
        Ok((file, text.lines().map(str::to_owned).collect()))
    }
}

fn key(job: &Job) -> String {
    format!(
        "{:016x}",
        job.planner.identity.and(job.task.digest()).and(Digest::of(&job.limits)).short()
    )
}

/// What a run shows, which may have had a `shorter` limit than the experiment's.
fn known(run: &Run, shorter: Option<f64>) -> Known {
    match (run.outcome, shorter) {
        (Outcome::Solved, _) => Known::Solved(run.seconds()),
        (Outcome::OutOfTime | Outcome::OutOfWallTime, Some(limit)) => Known::SlowerThan(limit),
        _ => Known::Unsolved,
    }
}
