//! What all builds of one command share: checked options, planners and recorded runs.

use std::sync::Arc;

use bdl_design::{Brief, Constants, GoodSet, Records};
use bdl_exec::{Digest, Journal, Planner};
use bdl_formats::set::Request;
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_spec::Track;
use itertools::Itertools;

use super::{
    folder::Folder,
    options::{self, Options},
    recorded::RecordedFiles,
};
use crate::{Error, Result, domain::Domain, experiment::Settings};

pub(super) struct Setup {
    pub(super) options: Options,
    pub(super) settings: Settings,
    /// What `set.json` records of these.
    pub(super) request: Request,
    /// What the designer is told of them.
    pub(super) brief: Brief,
    /// Those that the brief names, or none if none may run.
    pub(super) planners: Vec<Arc<Planner>>,
    /// Tries the tasks that come without a witness.
    pub(super) prover: Arc<Planner>,
    records: RecordedFiles,
}

impl Setup {
    pub(super) fn new(options: Options, settings: Settings, is_numeric: bool) -> Result<Self> {
        let mut request = options.request(&settings, is_numeric)?;
        let may_run = request.budget > 0.0 || options.verify;
        let mut planners = Vec::new();
        if may_run {
            planners =
                [vec![settings.planner(&request.baseline)?], settings.planners(&request.planners)?]
                    .concat();
            request.baseline.clone_from(&planners[0].name);
            request.planners = planners[1..].iter().map(|it| it.name.clone()).collect();
            if planners[1..]
                .iter()
                .any(|it| it.name == request.baseline && it.identity != planners[0].identity)
            {
                return Err(Error::input(format_args!(
                    "two different planners are named `{}`",
                    request.baseline
                )));
            }
            planners = planners.into_iter().unique_by(|it| it.name.clone()).collect();
        }
        if options.track == Track::Optimal
            && let Some(planner) = planners.iter().find(|planner| planner.optimal == Some(false))
        {
            return Err(Error::input(format_args!(
                "`{}` does not find optimal plans, and the track is optimal\nhelp: add --track agile",
                planner.name
            )));
        }
        let names = [&request.baseline]
            .into_iter()
            .chain(&request.planners)
            .unique()
            .cloned()
            .collect_vec();
        let positions =
            request.planners.iter().filter_map(|name| names.iter().position(|it| it == name));
        let roles = PerRole { baseline: vec![0], state_of_the_art: positions.collect() };
        let prover = settings.planner(options::default_planners(Track::Agile, is_numeric).1[0])?;
        let brief = Brief {
            track: options.track,
            tasks: options.tasks,
            time_limit: request.time_limit,
            memory_limit: request.memory_limit,
            budget: request.budget,
            seed: options.seed,
            method: options.method,
            planners: names,
            roles,
            objective: Arc::new(GoodSet::default()),
            constants: Constants::default(),
        };
        let records = RecordedFiles::read(&options.runs, &brief, &settings)?;
        Ok(Self { options, settings, request, brief, planners, prover, records })
    }

    /// The prover's time for each task.
    pub(super) fn proving_limit(&self) -> f64 {
        TimeScale::new(self.request.time_limit, PerRole::default()).cut_off()
    }

    pub(super) fn recorded(&self, domain: &Domain) -> Result<Records> {
        let records = self.records.of(domain.spec())?;
        let is_unknown = |&role: &Role| {
            // The baseline's runs say nothing of a panel that has other members.
            let (members, baseline) = (&self.brief.roles[role], self.brief.roles.baseline[0]);
            let mut telling = members.iter().filter(|&&it| it != baseline || members.len() == 1);
            telling.all(|&it| records.of(it).next().is_none())
        };
        match Role::ALL.into_iter().find(is_unknown) {
            Some(role) if !self.may_run_planners() => Err(Error::input(format_args!(
                "the recorded runs have none of the {role} on {}, and there is no budget\n\
                 help: name a recorded planner for it with --baseline or --planner, or raise --budget",
                domain.name()
            ))),
            _ => Ok(records),
        }
    }

    pub(super) fn folder<'a>(&'a self, domain: &'a Domain) -> Result<Folder<'a>> {
        let (key, planners) = self.identity(domain)?;
        let recipe = planners.iter().fold(key, |recipe, planner| recipe.and(planner.identity));
        Folder::claim(&self.options.out, domain, &self.settings)?
            .with_witnesses(self.options.witnesses)?
            .for_build(&self.request, recipe)
    }

    pub(super) fn may_run_planners(&self) -> bool {
        self.request.budget > 0.0
    }

    /// Any other difference between two builds shows in the runs that they ask for.
    fn identity(&self, domain: &Domain) -> Result<(Digest, Vec<Arc<Planner>>)> {
        let Settings { memory_kind, wall_limit, .. } = self.settings;
        let Options { tasks, runs, .. } = &self.options;
        let key = (domain.identity()?, &self.request, tasks, runs, memory_kind, wall_limit);
        let mut planners = self.planners.clone();
        planners.push(self.prover.clone());
        Ok((Digest::of(&key), planners))
    }

    pub(super) fn journal(&self, domain: &Domain) -> Result<Journal> {
        let (key, planners) = self.identity(domain)?;
        let title =
            self.options.title.clone().unwrap_or_else(|| format!("the build of {}", domain.name()));
        self.settings.journal(&key, &title, &planners)
    }
}
