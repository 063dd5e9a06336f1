//! What a user can ask of a build.

use std::{ops::RangeInclusive, path::PathBuf, time::Duration};

use bdl_design::Brief;
use bdl_formats::set::Request;
use bdl_optimize::Method;
use bdl_spec::Track;
use itertools::Itertools;

use crate::{Error, Result, experiment::Settings};

/// What to build. The limits and the store are in [`Settings`].
#[derive(Clone, Debug)]
pub struct Options {
    /// Each set goes into a folder in here, named after its domain.
    pub out: PathBuf,
    /// Whether plans must be optimal.
    pub track: Track,
    /// How many tasks a set has, within [`Self::TASKS`].
    pub tasks: usize,
    /// The planner for which a set starts trivial. By default it is an embedded one.
    pub baseline: Option<String>,
    /// The planners for which a set ends out of reach. By default they are the strongest embedded
    /// one of each family, and the baseline.
    pub planners: Vec<String>,
    /// The planner time for all probes of one domain. By default it is ten time limits.
    pub budget: Option<Duration>,
    /// Fixes the seeds of all tasks, and the designer's choices.
    pub seed: u64,
    /// Whether to run the planners on the finished tasks.
    pub verify: bool,
    /// Whether to write each task's witness plan beside it.
    pub witnesses: bool,
    /// Results, earlier sets or Autoscale databases to learn from.
    pub runs: Vec<PathBuf>,
    /// How to tune.
    pub method: Method,
    /// What `bdl status` calls this build.
    pub title: Option<String>,
}

impl Options {
    /// The sizes that a set may have.
    pub const TASKS: RangeInclusive<usize> = 2..=200;
    /// As in Autoscale's sets.
    pub const DEFAULT_TASKS: usize = bdl_scaling::USUAL_TASKS;

    /// The command's defaults.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            out: out.into(),
            track: Track::default(),
            tasks: Self::DEFAULT_TASKS,
            baseline: None,
            planners: Vec::new(),
            budget: None,
            seed: 0,
            verify: false,
            witnesses: false,
            runs: Vec::new(),
            method: Method::default(),
            title: None,
        }
    }

    /// Checks the options and fills in the defaults.
    pub(super) fn request(&self, settings: &Settings, is_numeric: bool) -> Result<Request> {
        if !Self::TASKS.contains(&self.tasks) {
            let (least, most, tasks) = (Self::TASKS.start(), Self::TASKS.end(), self.tasks);
            return Err(Error::input(format_args!(
                "a set has {least} to {most} tasks, not {tasks}"
            )));
        }
        let time_limit = settings.time_limit.as_secs_f64();
        let budget =
            self.budget.map_or(Brief::BUDGET_IN_LIMITS * time_limit, |it| it.as_secs_f64());
        let rests_on_records = budget == 0.0 && !self.runs.is_empty();
        if budget < time_limit / 2.0 && !rests_on_records {
            return Err(Error::input(
                "a budget under half the time limit buys too few runs to rest a set on\n\
                 help: raise --budget, or use recorded runs alone with --runs and --budget 0",
            ));
        }
        let (baseline, families) = default_planners(self.track, is_numeric);
        let baseline = self.baseline.as_deref().unwrap_or(baseline);
        Ok(Request {
            track: self.track.to_string(),
            method: match self.method {
                Method::Model => "model".into(),
                Method::Published => "published".into(),
            },
            seed: self.seed,
            time_limit,
            memory_limit: settings.memory_limit,
            budget,
            baseline: baseline.into(),
            planners: match &self.planners[..] {
                [] => families.iter().copied().chain([baseline]).unique().map(Into::into).collect(),
                named => named.to_vec(),
            },
        })
    }
}

/// The baseline, and the families of the state of the art with the most successful first.
pub(super) fn default_planners(
    track: Track,
    is_numeric: bool,
) -> (&'static str, &'static [&'static str]) {
    match track {
        Track::Optimal if is_numeric => ("blind", &["hmax"]),
        Track::Agile if is_numeric => ("gbfs-ff", &["numeric"]),
        Track::Optimal => ("blind", &["scp", "symbolic", "decoupled"]),
        Track::Agile => ("gbfs-ff", &["lama", "bfws-pruned", "lama-pruned"]),
    }
}
