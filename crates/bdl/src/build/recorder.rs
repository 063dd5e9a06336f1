//! Single planner runs, journalled in the order in which they end.
//!
//! That order and the measured times are all that chance brings into a build. So a build resumes
//! by running its code again from the start, while the journal answers in place of the planners.
//! The journal also holds the [`Calls`] of an outside generator.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use bdl_design::Observation;
use bdl_exec::{Job, Planner, Runner, Ticket};
use bdl_formats::set;
use bdl_runs::Outcome;
use bdl_scaling::Role;
use bdl_store::Journal;
use itertools::{Either, Itertools};
use serde::{Deserialize, Serialize};

use super::run_task::{Facts, RunTask};
use crate::{
    Error, Result,
    domain::calls::{Call, Calls},
    experiment::{Settings, next_answer},
};

/// Starts runs, or replays them.
pub(super) struct Recorder<'a> {
    settings: &'a Settings,
    journal: Journal,
    /// Opened for the first run that the journal does not know.
    runner: Option<Runner>,
    entries: Vec<Entry>,
    replayed: usize,
    calls: Calls,
    /// Not yet given to the runner, as the journal may have the answer.
    waiting: VecDeque<Order<'a>>,
    running: BTreeMap<Ticket, (Order<'a>, Facts)>,
}

/// A run that is wanted.
pub(super) struct Order<'a> {
    /// Comes back with the result.
    pub(super) id: u64,
    pub(super) planner: Arc<Planner>,
    pub(super) task: RunTask<'a>,
    pub(super) limit: f64,
}

/// What a build needs to know of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub(super) planner: String,
    pub(super) outcome: Outcome,
    /// The time to the plan, or to the end.
    pub(super) seconds: f64,
    /// All of the planner's time, which is more if it went on to improve its plan.
    pub(super) charge: f64,
    pub(super) memory: u64,
    pub(super) plan_cost: Option<f64>,
    pub(super) task: Facts,
    pub(super) cause: Option<String>,
    /// Whether the machine may be at fault for how it ended.
    #[serde(default)]
    is_doubtful: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    order: String,
    /// How many runs were worth keeping in flight, which decides what was asked next.
    capacity: usize,
    attempt: Attempt,
}

/// A line of the journal.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Run(Entry),
    Call(Call),
}

impl<'a> Recorder<'a> {
    /// `hanging` is the seconds that may be lost to calls of the generator that hang.
    pub(super) fn new(settings: &'a Settings, journal: Journal, hanging: f64) -> Result<Self> {
        let (entries, calls) = journal.entries()?.into_iter().partition_map(|line| match line {
            Line::Run(entry) => Either::Left(entry),
            Line::Call(call) => Either::Right(call),
        });
        let (calls, (waiting, running)) = (Calls::new(hanging, calls), Default::default());
        Ok(Self { settings, journal, runner: None, entries, replayed: 0, calls, waiting, running })
    }

    /// Does work that may call the generator, and journals its calls.
    pub(super) fn generating<T>(
        &mut self,
        work: impl FnOnce(&mut Calls) -> Result<T>,
    ) -> Result<T> {
        let result = work(&mut self.calls);
        self.calls.take_unsaved().iter().try_for_each(|call| self.journal.append(call))?;
        result
    }

    /// Gives up on a generator that makes no task at all. The user will mend it, so its failures must
    /// not answer for it next time.
    pub(super) fn abandon(&mut self) -> Result<()> {
        if self.calls.forgive() {
            self.cut_journal(self.entries.len())?;
        }
        if self.entries.is_empty() {
            // There is nothing to resume.
            self.journal.finish()?;
        }
        Ok(())
    }

    pub(super) fn calls(&self) -> &Calls {
        &self.calls
    }

    /// Lets a finished build start again from the first run for which the machine may be at fault.
    pub(super) fn drop_doubtful_runs(&mut self) -> Result<()> {
        match self.entries.iter().position(|entry| entry.attempt.is_doubtful) {
            Some(first) if self.journal.is_finished() => self.cut_journal(first),
            _ => Ok(()),
        }
    }

    pub(super) fn order(&mut self, order: Order<'a>) {
        self.waiting.push_back(order);
    }

    /// How many more runs are worth ordering now. The first few are all ordered at once.
    pub(super) fn room(&self) -> usize {
        let capacity =
            self.entries[..self.replayed].last().map_or(usize::MAX, |entry| entry.capacity);
        capacity.saturating_sub(self.waiting.len() + self.running.len())
    }

    /// Whether every order has its result.
    pub(super) fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty()
    }

    /// The id and result of the next run to end, or `None` if none is ordered.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Attempt)>> {
        if self.settings.stop.is_requested() {
            return Err(Error::Interrupted);
        } else if self.is_idle() {
            return Ok(None);
        }
        let order = match self.replay()? {
            Some(order) => order,
            None => self.run()?,
        };
        self.replayed += 1;
        Ok(Some((order.id, self.entries[self.replayed - 1].attempt.clone())))
    }

    pub(super) fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }

    /// The order that the next entry answers.
    fn replay(&mut self) -> Result<Option<Order<'a>>> {
        let Some(entry) = self.entries.get(self.replayed) else { return Ok(None) };
        if let Some(position) = self.waiting.iter().position(|it| it.name() == entry.order) {
            let (task, before) = (self.waiting[position].task.clone(), entry.attempt.task);
            if !self.generating(|calls| task.has_changed(before, calls))? {
                return Ok(self.waiting.remove(position));
            }
        }
        // This build has taken another turn, so the rest of the journal is not about it.
        self.cut_journal(self.replayed)?;
        Ok(None)
    }

    fn cut_journal(&mut self, entries: usize) -> Result<()> {
        self.entries.truncate(entries);
        self.journal.restart()?;
        self.calls.all().try_for_each(|call| self.journal.append(call))?;
        Ok(self.entries.iter().try_for_each(|entry| self.journal.append(entry))?)
    }

    /// Starts all waiting orders, and makes an entry for the first that ends.
    fn run(&mut self) -> Result<Order<'a>> {
        let (order, attempt) = loop {
            let Some(order) = self.waiting.pop_front() else {
                let finished = next_answer(self.runner()?)?
                    .ok_or_else(|| Error::internal("the runner has lost a run"))?;
                let (order, facts) = self.running.remove(&finished.ticket).expect("ours");
                let attempt = Attempt::of(&order.planner, &finished.run, facts);
                break (order, attempt);
            };
            match self.generating(|calls| order.task.task(calls))? {
                Ok((task, facts)) => {
                    let limits = self.settings.limits_at(Duration::from_secs_f64(order.limit));
                    let job = Job { planner: order.planner.clone(), task, limits, repetition: 0 };
                    let ticket = self.runner()?.submit(job)?;
                    self.running.insert(ticket, (order, facts));
                }
                Err(cause) => {
                    let attempt = Attempt::without_task(&order.planner, cause.to_string());
                    break (order, attempt);
                }
            }
        };
        let entry = Entry { order: order.name(), capacity: self.runner()?.capacity(), attempt };
        self.journal.append(&entry)?;
        self.entries.push(entry);
        Ok(order)
    }

    fn runner(&mut self) -> Result<&mut Runner> {
        Ok(match &mut self.runner {
            Some(runner) => runner,
            closed => closed.insert(self.settings.runner(&self.journal)?),
        })
    }
}

impl Order<'_> {
    fn name(&self) -> String {
        format!("{}: {} on {} for {} s", self.id, self.planner.name, self.task, self.limit)
    }
}

impl Attempt {
    fn of(planner: &Planner, run: &bdl_exec::Run, task: Facts) -> Self {
        Self {
            planner: planner.name.clone(),
            outcome: run.outcome,
            seconds: run.seconds(),
            charge: run.cpu_seconds,
            memory: run.peak_memory,
            plan_cost: run.cost(),
            task,
            cause: run.cause.clone(),
            is_doubtful: run.is_doubtful(),
        }
    }

    fn without_task(planner: &Planner, cause: String) -> Self {
        Self {
            planner: planner.name.clone(),
            outcome: Outcome::GeneratorFailed,
            seconds: 0.0,
            charge: 0.0,
            memory: 0,
            plan_cost: None,
            task: Facts::default(),
            cause: Some(cause),
            is_doubtful: false,
        }
    }

    pub(super) fn observation(&self) -> Observation {
        let &Self { outcome, seconds, charge, memory, .. } = self;
        let outcome = if self.is_doubtful && outcome == Outcome::OutOfMemory {
            Outcome::Crashed
        } else {
            outcome
        };
        Observation { outcome, seconds, charge, memory: Some(memory) }
    }

    /// The run as a set records it.
    pub(super) fn record(&self, role: Role) -> set::Run {
        let &Self { outcome, seconds, memory, .. } = self;
        set::Run { role, planner: self.planner.clone(), outcome, seconds, memory }
    }
}
