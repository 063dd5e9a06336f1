//! Running a portfolio on one task.

mod contest;
mod planner;
mod sharing;
mod solution;

use std::{
    env,
    path::{self, Path, PathBuf},
    time::Duration,
};

use bdl_exec::Stage;
use bdl_portfolio::Target;
use bdl_process::own_cpu_time;
use bdl_spec::Track;

use self::contest::{Contest, Event};
pub(crate) use self::planner::portfolio_file;
pub use self::{
    planner::work,
    sharing::Sharing,
    solution::{Found, MemberRun, Solution},
};
use super::described::choose;
use crate::{
    Error, Result,
    experiment::Settings,
    files::{self, Kind},
    planning::{Task, find_tasks},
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
        read.warnings.iter().for_each(|warning| settings.notify.tell(warning));
        let named =
            find_tasks(&[task[1].to_string_lossy()], Some(task[0]), &|_| {}).unwrap_or_default();
        let domain = named.first().map(|files| files.domain.as_str());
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
                settings.notify.tell(run);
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
