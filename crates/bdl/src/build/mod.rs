//! Building a benchmark set.
//!
//! A [`Build`] measures how long its planners take to start, lets the optimiser buy runs, selects
//! stretches of the best sequences, probes where they stop being solvable, selects again, and only
//! then generates the set's tasks. For a pool, growing limits take the optimiser's place.
//!
//! ```no_run
//! use bdl::{build::{Build, Options}, domain::Registry, experiment::Settings};
//!
//! let build = Build::new(Options::new("bench"), Settings::new("/usr/local/bin/bdl"))?;
//! let set = build.run(&Registry::built_in().find("barman")?, &|_| {})?;
//! println!("{} tasks for {} s of planner time", set.tasks.len(), set.planner_seconds);
//! # Ok::<(), bdl::Error>(())
//! ```

mod choose;
mod draw;
mod folder;
mod generated;
mod member;
mod offers;
mod options;
mod pool;
mod races;
mod recorded;
mod recorder;
mod regenerate;
mod roster;
mod session;
mod start_up;
mod subject;
mod trust;
mod tune;

use std::{slice, sync::Arc};

use bdl_exec::{Digest, Journal, Planner};
use bdl_formats::set::{Request, Set};
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_spec::{Origin, Output, Track};
pub use options::Options;
pub use regenerate::Regeneration;

use self::{
    draw::{Refusal, draw},
    folder::Folder,
    recorded::{RecordedRun, Records},
    session::Session,
    subject::Subject,
};
use crate::{Error, Result, domain::Domain, experiment::Settings};

/// Options that have been checked, and their planners. It builds any number of domains.
pub struct Build {
    options: Options,
    settings: Settings,
    request: Request,
    planners: PerRole<Vec<Arc<Planner>>>,
    /// Tries the tasks that come without a witness.
    prover: Arc<Planner>,
    records: Records,
}

/// How far a build is.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing.
    pub stage: Stage,
    /// Planner seconds while it probes, and runs after that.
    pub done: f64,
    /// What `done` will be at most.
    pub total: f64,
}

/// The parts of a build in which planners run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Short probes, to find smooth sequences.
    Tuning,
    /// Probes at the full limit, to find where tasks stop being solvable.
    Frontier,
    /// A satisficing planner tries the tasks that have no witness.
    Proving,
    /// The planners run on the finished tasks.
    Verifying,
}

impl Build {
    /// Finds the planners and reads the recorded runs. Nothing is run or written.
    pub fn new(options: Options, settings: Settings) -> Result<Self> {
        let mut request = options.request(&settings)?;
        let may_run = request.budget > 0.0 || options.verify;
        let mut planners = PerRole::<Vec<_>>::default();
        if may_run {
            planners.baseline = vec![settings.planner(&request.baseline)?];
            planners.state_of_the_art = settings.planners(&request.planners)?;
            request.baseline.clone_from(&planners.baseline[0].name);
            request.planners = planners.state_of_the_art.iter().map(|it| it.name.clone()).collect();
        }
        let mut all = planners.baseline.iter().chain(&planners.state_of_the_art);
        if options.track == Track::Optimal
            && let Some(planner) = all.find(|planner| planner.optimal == Some(false))
        {
            return Err(Error::input(format_args!(
                "`{}` does not find optimal plans, and the track is optimal\nhelp: add --track agile",
                planner.name
            )));
        }
        let baseline = slice::from_ref(&request.baseline);
        let names = PerRole { baseline, state_of_the_art: request.planners.as_slice() };
        let records = Records::read(&options.runs, names, &settings)?;
        let prover = settings.planner(options::default_planners(Track::Agile).state_of_the_art)?;
        Ok(Self { options, settings, request, planners, prover, records })
    }

    /// What is asked for, with all defaults filled in.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Checks what can be checked of a domain without running anything, and returns the most
    /// planner seconds that its set can cost.
    pub fn most_cost(&self, domain: &Domain) -> Result<f64> {
        self.folder(domain)?;
        self.recorded(domain)?;
        let planners: usize = Role::ALL.map(|role| self.planners[role].len()).iter().sum();
        let verified = if self.options.verify { self.options.tasks * planners } else { 0 };
        let verifying = verified as f64 * self.request.time_limit;
        Ok(self.request.budget + self.most_proving(domain)? + verifying)
    }

    /// The planner seconds for finding plans where there are no witnesses.
    fn most_proving(&self, domain: &Domain) -> Result<f64> {
        let unproven = match domain.spec().origin() {
            _ if !self.may_run_planners() => 0,
            Origin::Command(command) if !command.writes(Output::Plan) => self.options.tasks,
            Origin::Pool(pool) if !pool.solvable => {
                pool::most_measured(domain, self.options.tasks)?
            }
            _ => 0,
        };
        let scale = TimeScale::new(self.request.time_limit, PerRole::default());
        Ok(unproven as f64 * scale.cut_off())
    }

    /// Builds a domain's set and writes its folder, or goes on with a build that was stopped.
    pub fn run(&self, domain: &Domain, progress: &dyn Fn(Progress)) -> Result<Set> {
        let folder = self.folder(domain)?;
        let spec = domain.spec();
        let recorded = self.recorded(domain)?;
        let (pool, smallest) = if let Origin::Pool(_) = spec.origin() {
            let pool = pool::Pool::read(domain, self)?;
            let smallest = pool.smallest();
            (Some(pool), smallest)
        } else {
            (None, self.smallest_task(domain)?)
        };
        let start_up = recorded::fastest(&recorded);
        let mut session = Session::open(self, domain, &smallest, start_up, progress)?;
        let content = match pool {
            Some(pool) => pool.make(&mut session),
            None => tune::tune(&mut session, recorded).and_then(|offers| {
                let (choice, members) = generated::make(&mut session, offers)?;
                member::describe(&mut session, &choice, members)
            }),
        };
        // That there is no set is an answer too. A lost run or a full disk leaves work to resume.
        let has_no_set =
            matches!(content, Err(Error::Input(_))) && session.races.recorder.is_idle();
        // The journal is still held, so a second build of the same set writes after this one.
        let set = content.and_then(|content| folder.write(content));
        if set.is_ok() || has_no_set {
            session.races.recorder.journal().finish()?;
        }
        set
    }

    fn recorded(&self, domain: &Domain) -> Result<Vec<RecordedRun>> {
        let runs = self.records.of(domain.spec())?;
        let is_unknown = |role: &Role| runs.iter().all(|run| run.role != *role);
        match Role::ALL.into_iter().find(is_unknown) {
            Some(role) if !self.may_run_planners() => Err(Error::input(format_args!(
                "the recorded runs have none of the {role} on {}, and there is no budget\n\
                 help: name a recorded planner for it with --baseline or --planner, or raise --budget",
                domain.name()
            ))),
            _ => Ok(runs),
        }
    }

    fn smallest_task(&self, domain: &Domain) -> Result<Subject<'_>> {
        let spec = domain.spec();
        let (_, tasks) = spec
            .sample(self.options.track, self.options.tasks)
            .map_err(|excluded| Error::input(spec.explain(&excluded)))?;
        let mut drawn = draw(domain, &tasks[0], 1.., |_| true)?;
        // The very smallest tasks may all have a goal that holds from the start.
        if let (Err(Refusal::Exhausted(_)), Some(next)) = (&drawn, tasks.get(1)) {
            drawn = draw(domain, next, 1.., |_| true)?;
        }
        let (seed, task) = drawn.map_err(Error::input)?;
        Ok(Subject::ready(&task, seed))
    }

    fn folder<'a>(&'a self, domain: &'a Domain) -> Result<Folder<'a>> {
        let (key, planners) = self.identity(domain)?;
        let recipe = planners.iter().fold(key, |recipe, planner| recipe.and(planner.identity));
        Folder::claim(&self.options.out, domain, &self.settings)?.for_build(&self.request, recipe)
    }

    fn may_run_planners(&self) -> bool {
        self.request.budget > 0.0
    }

    /// Any other difference between two builds shows in the runs that they ask for.
    fn identity(&self, domain: &Domain) -> Result<(Digest, Vec<Arc<Planner>>)> {
        let Settings { memory_kind, wall_limit, .. } = self.settings;
        let Options { tasks, runs, .. } = &self.options;
        let key = (domain.identity()?, &self.request, tasks, runs, memory_kind, wall_limit);
        let mut planners = [&self.planners.baseline[..], &self.planners.state_of_the_art].concat();
        planners.push(self.prover.clone());
        Ok((Digest::of(&key), planners))
    }

    fn journal(&self, domain: &Domain) -> Result<Journal> {
        let (key, planners) = self.identity(domain)?;
        let title =
            self.options.title.clone().unwrap_or_else(|| format!("the build of {}", domain.name()));
        self.settings.journal(&key, &title, &planners)
    }
}
