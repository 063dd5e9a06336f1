//! Searching for the smallest task on which a planner is wrong.
//!
//! A hunt makes no decision by the clock and charges saved runs as if they were new, so repeating it
//! with the same store goes on where it stopped.

mod allowance;
mod examiner;
mod fault;
mod finding;
mod ladder;
mod races;
mod search;
mod shrinking;

use std::{path::PathBuf, sync::Arc, time::Duration};

use bdl_exec::Planner;
use bdl_formats::suite::SuiteTask;
use bdl_observe::Observer;
use bdl_pddl::read_task;
use bdl_report::Document;
use bdl_source::Source;
pub use fault::Fault;
pub use finding::Finding;
use itertools::Itertools;
use serde::Serialize;

use self::{allowance::Allowance, examiner::Examiner, ladder::Ladder, search::Search};
use crate::{
    Error, Result,
    domain::{Domain, TaskText},
    experiment::Settings,
    files::WholeFolder,
};

const SUMMARY: &str = "hunt.json";

/// What to look for.
pub struct Hunt {
    /// The planner under test. Its plans are held to be cheapest if it is declared optimal.
    pub planner: Arc<Planner>,
    /// Where to look.
    pub scope: Scope,
    /// A rival, and how many times as long the planner must take for a finding.
    pub slower_than: Option<(Arc<Planner>, f64)>,
    /// Planner time in all, that of our own planners included.
    pub budget: Duration,
    /// Fixes the tasks.
    pub seed: u64,
    /// Whether findings are made smaller.
    pub shrinks: bool,
    /// The folder for the findings.
    pub out: PathBuf,
    /// How `bdl status` shows it.
    pub title: String,
    /// `bdl hunt` with the flags that name the planners and their limits, for each finding to quote.
    pub command: String,
}

/// Where a hunt looks.
pub enum Scope {
    /// In these domains, which the user has not named. A numeric one is skipped unless the planner
    /// solves its first task.
    Everywhere(Vec<Domain>),
    /// In these domains, which the user has chosen.
    Domains(Vec<Domain>),
    /// At a task that is known or suspected to show a fault.
    Task(SuiteTask),
}

/// What a hunt has brought. It is the content of `hunt.json`.
#[derive(Serialize)]
pub struct Summary {
    /// The version of this format.
    pub format: u32,
    /// The planner under test.
    pub planner: String,
    /// The tasks that it was tried on, without those of shrinking.
    pub tasks: usize,
    /// All planner time, also that of saved runs.
    pub planner_seconds: f64,
    /// The domains that it does not support.
    pub skipped: Vec<String>,
    /// One for each cause.
    pub findings: Vec<Finding>,
    /// Where it and its rival win.
    #[serde(skip)]
    pub races: Option<Document>,
}

impl Hunt {
    /// Searches, and writes the folder. It does so also when it is interrupted with findings.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Summary> {
        let folder = WholeFolder::claim(&self.out, SUMMARY, settings.writer())?;
        let (ladders, given) = match &self.scope {
            Scope::Everywhere(domains) | Scope::Domains(domains) => {
                (domains.iter().map(|it| Ladder::new(it, self.seed)).try_collect()?, None)
            }
            Scope::Task(files) => {
                let [domain, problem] = [&files.domain_file, &files.problem_file].map(Source::read);
                let (domain, problem) = (domain?, problem?);
                // A planner may well crash on a typing error, and no part can be removed from one.
                read_task(&domain, &problem)?;
                let task = TaskText { domain: domain.text, problem: problem.text, witness: None };
                (Vec::new(), Some((task, &files.problem_file)))
            }
        };
        let planners = [Some(&self.planner), self.slower_than.as_ref().map(|it| &it.0)]
            .into_iter()
            .flatten()
            .cloned()
            .collect_vec();
        let names = ladders.iter().map(|it: &Ladder| it.domain.name()).collect_vec();
        let key = ("hunt", names, given.as_ref().map(|it| it.0.content().digest()), self.seed);
        let mut journal = settings.journal(&key, &self.title, &planners)?;
        let allowance = Allowance::new(settings, settings.runner(&journal)?, self.budget);
        let examiner =
            Examiner::new(settings, allowance, self.planner.clone(), self.slower_than.clone())?;
        let (findings, races, skipped, planner) =
            (Vec::new(), Vec::new(), Vec::new(), &*self.planner.name);
        let mut search = Search {
            examiner,
            observer,
            planner,
            shrinks: self.shrinks,
            findings,
            races,
            tasks: 0,
            answered: 0,
            skipped,
        };
        let ending = match &given {
            Some((task, file)) => search.examine(task, file.display().to_string()),
            None => search.run(ladders, matches!(self.scope, Scope::Domains(_))),
        };

        let Search { examiner, findings, races, tasks, answered, skipped, .. } = search;
        let races = self
            .slower_than
            .as_ref()
            .filter(|_| !races.is_empty())
            .map(|(rival, _)| races::document(&races, [planner, &rival.name]));
        let summary = Summary {
            format: 1,
            planner: planner.into(),
            tasks,
            planner_seconds: examiner.allowance.spent,
            skipped,
            findings,
            races,
        };
        drop(examiner);
        if ending.is_ok() {
            journal.finish()?;
            // To report no fault would pass a planner that was never checked.
            if answered == 0 && summary.findings.is_empty() && given.is_none() {
                return Err(Error::input(format_args!(
                    "{planner} has solved none of the tasks, so nothing was checked\nhelp: `bdl run` on a small task shows why"
                )));
            }
        }
        if ending.is_ok() || !summary.findings.is_empty() {
            folder.write(&self.files(&summary)?)?;
        }
        ending.map(|()| summary)
    }

    fn files(&self, summary: &Summary) -> Result<Vec<(String, String)>> {
        let out = self.out.to_string_lossy();
        let mut files = summary
            .findings
            .iter()
            .flat_map(|it| it.files(&summary.planner, &self.command, &out))
            .collect_vec();
        files.push((
            SUMMARY.into(),
            serde_json::to_string_pretty(summary).map_err(Error::internal)? + "\n",
        ));
        files.extend(summary.races.iter().map(|races| ("races.html".into(), races.to_html())));
        Ok(files)
    }
}
