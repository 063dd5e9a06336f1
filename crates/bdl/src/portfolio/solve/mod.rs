//! Running a portfolio on one task.

mod contest;
mod planner;

use std::{
    env,
    num::NonZeroUsize,
    path::{self, Path, PathBuf},
    thread,
    time::Duration,
};

use bdl_exec::{Plan, Stage};
use bdl_portfolio::{Mode, Portfolio, Schedule, Scope, Target};
use bdl_process::own_cpu_time;
use bdl_report::words::number;
use bdl_runs::Outcome;
use bdl_spec::Track;
use serde::{Deserialize, Serialize};

use self::contest::{Contest, Event};
pub(crate) use self::planner::portfolio_file;
pub use self::planner::work;
use super::Subject;
use crate::{
    Error, Result,
    experiment::Settings,
    files::{self, Kind},
    planning::Task,
};

/// How to run a portfolio. The default runs it as it was learned.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    /// How its planners share the machine.
    pub sharing: Sharing,
    /// With [`Target::Quality`] it goes on after the first plan.
    pub target: Option<Target>,
    /// On the optimal track, a member that is known not to be optimal is an error.
    pub track: Option<Track>,
    /// CPU time for all members together. By default each core has the portfolio's own limit.
    pub time_limit: Option<Duration>,
    /// `NAME=DEFINITION`s of members, which come before all others.
    pub planners: Vec<String>,
    /// Gets each plan that is better than the one before, as soon as it is found.
    pub plan_file: Option<PathBuf>,
}

/// How the planners of a schedule share the machine.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sharing {
    /// By default parallel if there are `cores`, and otherwise as the schedule was simulated.
    pub mode: Option<Mode>,
    /// For the parallel mode. By default it has all that there are.
    pub cores: Option<NonZeroUsize>,
}

/// What came of running a portfolio.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Solved, or else the most telling of the members' outcomes.
    pub outcome: Outcome,
    /// The best plan.
    pub best: Option<Found>,
    /// The members that were started, in the order in which they ended.
    pub members: Vec<MemberRun>,
}

/// A plan that we have validated.
#[derive(Clone, Debug)]
pub struct Found {
    /// The member that found it.
    pub planner: String,
    /// Its cost and length.
    pub plan: Plan,
    /// As the member wrote it.
    pub text: String,
    /// Whether an optimal member has vouched for it.
    pub is_optimal: bool,
}

/// One member's part.
#[derive(Clone, Debug, Serialize)]
pub struct MemberRun {
    /// Its name.
    pub planner: String,
    /// `None` if it was ended because the portfolio had its answer.
    pub outcome: Option<Outcome>,
    /// Its CPU time.
    pub seconds: f64,
    /// That of its best plan.
    pub cost: Option<f64>,
    /// What went wrong, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip)]
    is_false_start: bool,
}

impl Solver {
    /// Runs the portfolio in a file. Of the settings, the time limit and the store play no part.
    pub fn solve(&self, file: &Path, task: [&Path; 2], settings: &Settings) -> Result<Solution> {
        let started = own_cpu_time();
        let mut portfolio = super::read(file)?;
        portfolio.optimal |= self.track == Some(Track::Optimal);
        portfolio.target = self.target.unwrap_or(portfolio.target);
        if let Some(plan_file) = &self.plan_file {
            settings.writer().reading([task[0], task[1], file]).check(plan_file, Kind::Plan)?;
        }
        let (read, texts) = Task::read_with_sources(task[0], task[1])?;
        read.warnings.iter().for_each(|warning| (settings.notify)(warning));
        let problem_file = path::absolute(task[1])?;
        let domain = problem_file.parent().and_then(|folder| folder.file_name()?.to_str());
        let schedule = choose(&portfolio, &read, domain, &*settings.notify)?;
        let lanes = self.sharing.settled()?.lanes(&schedule);

        let needed = schedule.merged();
        let needed = planner::describe(&portfolio, needed.slices.iter().map(|it| &it.planner));
        let config = settings.read_config()?;
        let members =
            settings.catalog(&config, None)?.members_for_once(&needed, file, &self.planners)?;

        let own_limit = Duration::from_secs_f64(portfolio.time_limit * lanes.len() as f64);
        let stage = Stage {
            worker: &path::absolute(&settings.worker)?,
            scratch: &env::temp_dir(),
            texts: &texts,
            task: (&read.domain, &read.problem),
            domain,
            limits: settings.limits_at(self.time_limit.unwrap_or(own_limit)),
            repetition: 0,
            stop: settings.stop.branch(),
        };
        let listener = |event: Event<'_>| match (event, &self.plan_file) {
            (Event::Improved(found), Some(file)) => Ok(files::replace(file, &found.text)?),
            (Event::Improved(_), None) => Ok(()),
            (Event::Ended(run, _), _) => {
                (settings.notify)(&run.to_string());
                Ok(())
            }
        };
        let contest = Contest::new(&stage, &portfolio, &members, &listener);
        let solution = contest.run(&lanes, own_cpu_time() - started)?;
        if solution.best.is_none() && settings.stop.is_requested() {
            return Err(Error::Interrupted);
        }
        Ok(solution)
    }
}

impl Sharing {
    /// With the number of cores, if and only if it is parallel.
    fn settled(self) -> Result<Self> {
        let cores = match (self.mode, self.cores) {
            (None | Some(Mode::Parallel), Some(cores)) => cores,
            (Some(Mode::Parallel), None) => thread::available_parallelism()?,
            (_, None) => return Ok(self),
            (Some(mode), Some(_)) => {
                return Err(Error::input(format_args!("the mode `{mode}` runs on one core")));
            }
        };
        Ok(Self { mode: Some(Mode::Parallel), cores: Some(cores) })
    }

    fn lanes(self, schedule: &Schedule) -> Vec<Schedule> {
        schedule.lanes(self.mode.unwrap_or(schedule.own_mode()), self.cores.map_or(1, usize::from))
    }
}

impl std::fmt::Display for MemberRun {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let outcome = self.outcome.map_or("stopped".into(), |outcome| outcome.to_string());
        write!(formatter, "{}: {outcome} after {} s", self.planner, number(self.seconds))?;
        self.cost.iter().try_for_each(|&cost| write!(formatter, ", cost {}", number(cost)))?;
        let mut lines = self.cause.iter().flat_map(|cause| cause.lines());
        lines.try_for_each(|line| write!(formatter, "\n  {line}"))
    }
}

fn choose(
    portfolio: &Portfolio,
    task: &Task,
    folder: Option<&str>,
    notify: &dyn Fn(&str),
) -> Result<Schedule> {
    let subject = Subject::of_task(portfolio, task, folder.unwrap_or(&task.domain.name))?;
    let domain = subject.task().domain;
    if portfolio.scope() == Scope::Domain && !portfolio.knows_domain(domain) {
        notify(&format!(
            "note: the training had no domain `{domain}`, so the general schedule runs"
        ));
    }
    Ok(portfolio.choose(subject.task()))
}
