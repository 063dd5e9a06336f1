//! Cedalion on real runs: planners' options from `bdl.toml`, and runs from the store where it has them.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bdl_exec::{Job, Journal, Limit, Planner, Run, Runner, TaskContent};
use bdl_observe::Observer;
use bdl_planners::{Catalog, Space};
use bdl_portfolio::{Cedalion, Goal, Laboratory, Measurement, Probe, Variant};
use bdl_runs::Outcome;
use bdl_spec::Track;
use itertools::Itertools;

use super::{Effort, Trained};
use crate::{
    Error, Result,
    experiment::{NamedTask, Settings, next_answer},
};

/// A search for a portfolio among the configurations of planners.
#[derive(Clone, Debug)]
pub struct Configurator {
    /// How `bdl status` shows it, ideally the command to repeat.
    pub title: String,
    /// Those with options in `bdl.toml` are configured, and others take part as they are.
    pub planners: Vec<String>,
    /// What to train on.
    pub tasks: Vec<NamedTask>,
    /// What the portfolio is for.
    pub goal: Goal,
    /// On the optimal track, configurations that are known not to be optimal are left out.
    pub track: Option<Track>,
    /// Planner time for all runs together.
    pub budget: Option<Duration>,
}

impl Configurator {
    /// The most planner time that it takes. By default, five configurations could use up the time
    /// limit on every task.
    pub fn budget(&self, settings: &Settings) -> Duration {
        const FULL_RUNS_PER_TASK: f64 = 5.0;
        let usual = || settings.time_limit.mul_f64(FULL_RUNS_PER_TASK * self.tasks.len() as f64);
        self.budget.unwrap_or_else(usual)
    }

    /// Searches for the portfolio. A dry run only checks the input.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Option<Trained>> {
        let (time_limit, budget) =
            (settings.time_limit.as_secs_f64(), self.budget(settings).as_secs_f64());
        let cedalion = Cedalion { goal: self.goal, time_limit, budget };
        cedalion.scope()?;
        let tasks = self.tasks.iter().map(|task| task.content.clone().map_err(Error::input));
        let tasks: Vec<TaskContent> = tasks.try_collect()?;
        let config = settings.read_config()?;
        let catalog = settings.catalog(&config, settings.existing_store()?)?;
        let mut family = Family::new(catalog, &self.planners, self.track)?;
        let defaults = family.default_planners()?;
        if settings.dry_run {
            return Ok(None);
        }

        let digests = tasks.iter().map(TaskContent::digest).collect_vec();
        let key = (Cedalion::NAME, digests, settings.limits(), budget, self.goal.seed);
        let mut journal = settings.journal(&key, &self.title, &defaults)?;
        if journal.is_finished() && !settings.detach {
            journal.restart()?;
        }
        let runner = settings.runner(&journal)?;
        let (effort, failure) = Default::default();
        let mut bench =
            Bench { family, tasks, settings, runner, journal, budget, effort, failure, observer };
        let domains = self.tasks.iter().map(|task| task.domain.as_str()).collect_vec();
        let configured = cedalion.configure(&domains, &mut bench);
        if let Some(failure) = &bench.failure {
            settings.notify.warn(format_args!("some runs failed, the first of them by {failure}"));
        }
        let configured = configured?;
        bench.journal.finish()?;

        let mut portfolio = configured.portfolio;
        portfolio.optimal = self.track == Some(Track::Optimal);
        let provenance =
            |name: &String| Some((name.clone(), bench.family.planners[name].provenance.clone()?));
        portfolio.definitions = portfolio.members().into_iter().filter_map(provenance).collect();
        let effort = Some(Effort { configurations: configured.configurations, ..bench.effort });
        Ok(Some(Trained {
            overview: portfolio.overview(),
            portfolio,
            solved: configured.solved,
            effort,
        }))
    }
}

/// All planners as one: its first option chooses among them, and then come the options of each.
struct Family<'a> {
    catalog: Catalog<'a>,
    spaces: Vec<Space>,
    track: Option<Track>,
    /// The configurations so far, by name.
    planners: HashMap<String, Arc<Planner>>,
}

impl<'a> Family<'a> {
    fn new(catalog: Catalog<'a>, names: &[String], track: Option<Track>) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::input(
                "`cedalion` needs a planner to configure\nhelp: give --planner, with `options` in bdl.toml",
            ));
        }
        let spaces = names.iter().map(|name| catalog.space(name.trim())).try_collect()?;
        Ok(Self { catalog, spaces, track, planners: HashMap::new() })
    }

    fn sizes(&self) -> Vec<usize> {
        [self.spaces.len()].into_iter().chain(self.spaces.iter().flat_map(Space::sizes)).collect()
    }

    /// Each planner with the first value of each option.
    fn defaults(&self) -> Vec<Vec<usize>> {
        let rest = vec![0; self.sizes().len() - 1];
        (0..self.spaces.len()).map(|planner| [&[planner], &rest[..]].concat()).collect()
    }

    /// These must be legal, so that a slip in `bdl.toml` is not taken for a bad configuration.
    fn default_planners(&mut self) -> Result<Vec<Arc<Planner>>> {
        self.defaults().iter().map(|choices| Ok(self.configuration(choices)?.0)).collect()
    }

    fn configuration(&mut self, choices: &[usize]) -> Result<(Arc<Planner>, Vec<bool>)> {
        let (space, others) = (&self.spaces[choices[0]], &self.spaces[..choices[0]]);
        let start = 1 + others.iter().map(|space| space.sizes().len()).sum::<usize>();
        let combination = space.combination(&choices[start..]);
        let mut in_use = vec![false; choices.len()];
        in_use[0] = true;
        in_use[start..][..combination.in_use.len()].copy_from_slice(&combination.in_use);
        let planner = match self.planners.get(&combination.name) {
            Some(planner) => Arc::clone(planner),
            None => self.catalog.resolve_one(&combination.name)?,
        };
        self.planners.insert(planner.name.clone(), Arc::clone(&planner));
        Ok((planner, in_use))
    }
}

struct Bench<'a> {
    family: Family<'a>,
    tasks: Vec<TaskContent>,
    settings: &'a Settings,
    /// It is dropped before its journal.
    runner: Runner,
    journal: Journal,
    budget: f64,
    effort: Effort,
    /// The first crash or wrong plan.
    failure: Option<String>,
    observer: &'a dyn Observer,
}

impl Laboratory for Bench<'_> {
    type Error = Error;

    fn sizes(&self) -> Vec<usize> {
        self.family.sizes()
    }

    fn defaults(&self) -> Vec<Vec<usize>> {
        self.family.defaults()
    }

    fn configuration(&mut self, choices: &[usize]) -> Option<Variant> {
        let (planner, in_use) = self.family.configuration(choices).ok()?;
        let is_off_track =
            self.family.track == Some(Track::Optimal) && planner.optimal == Some(false);
        (!is_off_track).then(|| Variant { name: planner.name.clone(), in_use })
    }

    fn capacity(&self) -> usize {
        self.runner.capacity()
    }

    fn run(&mut self, probes: &[Probe<'_>]) -> Result<Vec<Measurement>> {
        let mut positions = HashMap::new();
        for (position, &Probe { planner, task, seconds }) in probes.iter().enumerate() {
            let (planner, task) =
                (Arc::clone(&self.family.planners[planner]), self.tasks[task].clone());
            let limits = self.settings.limits_at(Duration::from_secs_f64(seconds));
            positions.insert(
                self.runner.submit(Job { planner, task, limits, repetition: 0 })?,
                position,
            );
        }
        let mut results = vec![Measurement::default(); probes.len()];
        while let Some(finished) = next_answer(&mut self.runner)? {
            let (position, run) = (positions[&finished.ticket], finished.run);
            if matches!(
                run.outcome,
                Outcome::Crashed | Outcome::InvalidPlan | Outcome::UncheckedPlan
            ) {
                let cause = run.cause.as_deref().unwrap_or_default();
                self.failure
                    .get_or_insert(format!("`{}`, which {cause}", probes[position].planner));
            }
            self.effort.planner_seconds += run.cpu_seconds;
            self.effort.runs += 1;
            self.effort.reused += usize::from(finished.cached);
            self.journal.set_progress(self.effort.planner_seconds as u64, self.budget as u64)?;
            let Effort { planner_seconds, runs, .. } = self.effort;
            self.observer.advance(planner_seconds, self.budget, format_args!("{runs} runs"))?;
            results[position] = measurement(&run);
        }
        Ok(results)
    }
}

fn measurement(run: &Run) -> Measurement {
    Measurement {
        plans: run.plans.iter().map(|plan| (plan.seconds, plan.cost)).collect(),
        seconds: run.cpu_seconds,
        was_cut_off: matches!(run.limit_reached, Some(Limit::Cpu | Limit::Wall)),
    }
}
