//! Building a benchmark set.
//!
//! All decisions are those of [`bdl_design`]. A [`Build`] makes the runs that it asks for, journals
//! them, generates the tasks that it chooses, and writes the folder.
//!
//! ```no_run
//! use bdl::{build::{Build, Options}, domain::Registry, experiment::Settings};
//!
//! let build = Build::new(Options::new("bench"), Settings::new("/usr/local/bin/bdl"))?;
//! let set = build.run(&Registry::built_in().find("barman")?, &|_| {})?;
//! println!("{} tasks for {} s of planner time", set.tasks.len(), set.planner_seconds);
//! # Ok::<(), bdl::Error>(())
//! ```

mod describe;
mod draw;
mod folder;
mod generated;
mod options;
mod pool;
mod recorded;
mod recorder;
mod regenerate;
mod run_task;
mod session;
mod setup;
mod start_up;
mod trust;
mod typical;

use std::sync::OnceLock;

use bdl_design::Calibration;
use bdl_formats::set::{self, Request, Set};
use bdl_observe::Observer;
use bdl_spec::{Origin, Output};
pub use options::Options;
pub use regenerate::Regeneration;

use self::{
    draw::{NoTask, draw},
    pool::Pool,
    recorder::Recorder,
    run_task::RunTask,
    session::Session,
    setup::Setup,
};
use crate::{
    Error, Result,
    domain::{Domain, calls::Calls},
    experiment::Settings,
};

/// Options that have been checked, and their planners. It builds any number of domains.
pub struct Build {
    classical: Setup,
    /// Made when the first numeric domain asks for it.
    numeric: OnceLock<Result<Setup>>,
}

impl Build {
    /// Finds the planners and reads the recorded runs. Nothing is run or written.
    pub fn new(options: Options, settings: Settings) -> Result<Self> {
        Ok(Self { classical: Setup::new(options, settings, false)?, numeric: OnceLock::new() })
    }

    fn setup(&self, domain: &Domain) -> Result<&Setup> {
        let Setup { options, settings, .. } = &self.classical;
        if !domain.is_numeric() {
            return Ok(&self.classical);
        }
        self.numeric
            .get_or_init(|| Setup::new(options.clone(), settings.clone(), true))
            .as_ref()
            .map_err(Error::clone)
    }

    /// What is asked for, with all defaults filled in as for a classical domain.
    pub fn request(&self) -> &Request {
        &self.classical.request
    }

    /// The same for one domain. A numeric one has other default planners.
    pub fn request_for(&self, domain: &Domain) -> Result<&Request> {
        Ok(&self.setup(domain)?.request)
    }

    /// Checks what can be checked of a domain without running anything, and returns the most
    /// planner seconds that its set can cost.
    pub fn most_cost(&self, domain: &Domain) -> Result<f64> {
        let setup = self.setup(domain)?;
        setup.folder(domain)?;
        setup.recorded(domain)?;
        let planners = setup.brief.planners.len();
        let verified =
            if self.classical.options.verify { self.classical.options.tasks * planners } else { 0 };
        let verifying = verified as f64 * self.classical.request.time_limit;
        Ok(self.classical.request.budget + self.most_proving(domain)? + verifying)
    }

    /// The most seconds on the clock that a build loses if the domain's generator hangs.
    pub fn most_hanging(&self, domain: &Domain) -> f64 {
        domain.allowance_for_hangs(self.classical.request.budget)
    }

    /// The planner seconds for finding plans where there are no witnesses.
    fn most_proving(&self, domain: &Domain) -> Result<f64> {
        let unproven = match domain.spec().origin() {
            _ if !self.classical.may_run_planners() || domain.spec().origin().is_solvable() => 0,
            Origin::Command(command) if !command.writes(Output::Plan) => {
                self.classical.options.tasks
            }
            Origin::Pool(_) => pool::most_measured(domain, self.classical.options.tasks)?,
            _ => 0,
        };
        Ok(unproven as f64 * self.classical.proving_limit())
    }

    /// Builds a domain's set and writes its folder, or goes on with a build that was stopped.
    pub fn run(&self, domain: &Domain, observer: &dyn Observer) -> Result<Set> {
        let setup = self.setup(domain)?;
        let (folder, records) = (setup.folder(domain)?, setup.recorded(domain)?);
        let is_pool = matches!(domain.spec().origin(), Origin::Pool(_));
        let pool = is_pool.then(|| Pool::read(domain, setup)).transpose()?;
        let journal = setup.journal(domain)?;
        let mut recorder = Recorder::new(&setup.settings, journal, self.most_hanging(domain))?;
        let smallest = match &pool {
            Some(pool) => Ok(pool.smallest()),
            None => recorder.generating(|calls| self.smallest_task(domain, calls, observer)),
        };
        if let Err(Error::Input(_)) = smallest {
            recorder.abandon()?;
        }
        let smallest = smallest?;
        // Repeating a finished set must give its bytes, whatever its probes met with.
        if !folder.path().join(set::FILE_NAME).exists() {
            recorder.drop_doubtful_runs()?;
        }
        let mut session =
            Session::new(setup, domain, recorder, self.most_proving(domain)?, observer);
        let calibration = if setup.may_run_planners() {
            start_up::measure(&mut session, &smallest)?
        } else {
            Calibration::without_runs(&setup.brief, &records)
        };
        observer.explain(calibration.explanation());
        session.notes = calibration.notes(&setup.brief);
        let chosen = match pool {
            Some(pool) => pool.make(&mut session, &calibration),
            None => generated::make(&mut session, &calibration, records),
        };
        let content = chosen.and_then(|(choice, tasks)| {
            describe::describe(&mut session, &calibration, &choice, tasks)
        });

        // That there is no set is an answer too. A lost run or a full disk leaves work to resume.
        let has_no_set = matches!(content, Err(Error::Input(_))) && session.recorder.is_idle();
        // The journal is still held, so a second build of the same set writes after this one.
        let set = content.and_then(|content| folder.write(content));
        if set.is_ok() || has_no_set {
            session.recorder.journal().finish()?;
        }
        set
    }

    fn smallest_task(
        &self,
        domain: &Domain,
        calls: &mut Calls,
        observer: &dyn Observer,
    ) -> Result<RunTask<'_>> {
        let spec = domain.spec();
        let (_, tasks) = spec
            .sample(self.classical.options.track, self.classical.options.tasks)
            .map_err(|excluded| Error::input(spec.explain(&excluded)))?;
        let mut drawn = draw(domain, calls, &tasks[0], 1.., |_| true)?;
        // The very smallest tasks may all have a goal that holds from the start.
        if let (Err(NoTask::Exhausted(_)), Some(next)) = (&drawn, tasks.get(1)) {
            drawn = draw(domain, calls, next, 1.., |_| true)?;
        }
        let (seed, task) = drawn.map_err(Error::input)?;
        for warning in &task.warnings {
            observer.warn(warning.trim_start_matches("warning: "));
        }
        Ok(RunTask::ready(&task, seed))
    }
}
