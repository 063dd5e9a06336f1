//! Learning encodings: solve the training tasks, learn from the plans, and write the files.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use bdl_exec::{Planner, Run};
use bdl_formats::suite::SuiteTask;
use bdl_observe::Observer;
use bdl_reformulate::{Encodings, Example, learn_entanglements, learn_macros, unfit_for_macros};
use bdl_spec::Track;
use itertools::Itertools;

use super::{DomainFindings, Kind, teacher::Teacher};
use crate::{Error, Result, experiment::Settings, files, planning::Task};

/// What to learn encodings from, and where to put them.
#[derive(Clone, Debug)]
pub struct Training {
    /// How `bdl status` shows it, ideally the command to repeat.
    pub title: String,
    /// Finds the plans. The encodings are then for any planner.
    pub planner: Arc<Planner>,
    /// Small tasks, of one domain or of several.
    pub tasks: Vec<SuiteTask>,
    /// For the optimal track only macros are learned.
    pub track: Track,
    /// The most macros that a domain gets.
    pub macros: usize,
    /// The share of an action's uses that may break an entanglement, if it is to be tried.
    pub flaws: f64,
    /// The folder for the files.
    pub out: PathBuf,
}

/// A training task, and what the planner made of it.
struct Attempt<'a> {
    files: &'a SuiteTask,
    task: Task,
    run: Run,
}

impl Training {
    /// Each macro slows the search down, so few are worth having.
    pub const DEFAULT_MACROS: usize = 3;
    /// Greedy planners take many detours, and what is tried is then checked.
    pub const DEFAULT_FLAWS: f64 = 0.4;

    /// The command's defaults.
    pub fn new(planner: Arc<Planner>, tasks: Vec<SuiteTask>, out: impl Into<PathBuf>) -> Self {
        Self {
            title: "learning encodings".into(),
            planner,
            tasks,
            track: Track::Agile,
            macros: Self::DEFAULT_MACROS,
            flaws: Self::DEFAULT_FLAWS,
            out: out.into(),
        }
    }

    /// The encodings that are learned for its track.
    pub fn kinds(&self) -> &'static [Kind] {
        match self.track {
            Track::Optimal => &[Kind::Macros],
            Track::Agile => &[Kind::Macros, Kind::Entanglements, Kind::Both],
        }
    }

    /// Writes a file for each of its [kinds](Self::kinds), and returns what it found for each domain.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Vec<DomainFindings>> {
        if !(0.0..1.0).contains(&self.flaws) {
            return Err(Error::input(format_args!(
                "the share of flaws is from 0 to under 1, not {}",
                self.flaws
            )));
        }
        for kind in self.kinds() {
            settings.writer().check(&self.out.join(kind.file_name()), files::Kind::Encoding)?;
        }
        let (tasks, contents): (Vec<_>, Vec<_>) = self.tasks.iter().map(read).try_collect()?;
        let digests = contents.iter().map(bdl_exec::TaskContent::digest).collect_vec();
        let key = ("reformulation", digests, self.flaws, self.kinds(), settings.limits());
        let mut journal =
            settings.journal(&key, &self.title, std::slice::from_ref(&self.planner))?;
        if journal.is_finished() && !settings.detach {
            journal.restart()?;
        }
        let runner = settings.runner(&journal)?;
        let mut teacher = Teacher { planner: &self.planner, settings, runner, observer };
        let runs = teacher.run(contents, settings.time_limit)?;

        let mut domains = BTreeMap::<String, Vec<Attempt>>::new();
        for ((files, task), run) in self.tasks.iter().zip(tasks).zip(runs) {
            domains.entry(task.domain.name.clone()).or_default().push(Attempt { files, task, run });
        }
        let learn = |(domain, attempts)| self.learn(domain, attempts, &mut teacher);
        let by_domain: Vec<DomainFindings> = domains.into_iter().map(learn).try_collect()?;
        drop(teacher);
        journal.finish()?;
        self.write(&by_domain, settings)?;
        Ok(by_domain)
    }

    fn learn(
        &self,
        domain: String,
        attempts: Vec<Attempt>,
        teacher: &mut Teacher,
    ) -> Result<DomainFindings> {
        let unfit = attempts.iter().flat_map(|attempt| unfit_for_macros(&attempt.task.domain));
        let unfit_for_macros = unfit.map(|misfit| misfit.to_string()).unique().collect();
        let mut learned = DomainFindings { domain, unfit_for_macros, ..DomainFindings::default() };
        let (mut examples, mut slowest) = (Vec::new(), 0.0);
        for Attempt { files, task, run } in attempts {
            match teacher.plan(&run, &task.domain)? {
                Some(plan) => {
                    examples.push(Example::new(task.domain, task.problem, &plan));
                    slowest = run.seconds().max(slowest);
                }
                None => {
                    learned
                        .unsolved
                        .push(format!("{}:{} ({})", files.domain, files.problem, run.outcome));
                }
            }
        }
        learned.plans = examples.len();
        learned.add_macros(Kind::Macros, learn_macros(&examples, &[], self.macros), &[]);
        if self.kinds().contains(&Kind::Entanglements) {
            let limit = trial_limit(slowest).min(teacher.settings.time_limit);
            let solve = |tasks: &[_]| teacher.solve_all(tasks, limit);
            let tried = learn_entanglements(&mut examples, self.flaws, solve)?;
            let entanglements = learned.add_entanglements(tried);
            let tried = learn_macros(&examples, &entanglements, self.macros);
            learned.add_macros(Kind::Both, tried, &entanglements);
        }
        Ok(learned)
    }

    fn write(&self, by_domain: &[DomainFindings], settings: &Settings) -> Result<()> {
        if by_domain.iter().all(|learned| learned.plans == 0) {
            let first = by_domain.iter().flat_map(|learned| &learned.unsolved).take(3).format(", ");
            return Err(Error::input(format_args!(
                "`{}` solved no training task, so there is nothing to learn from: {first}\nhelp: \
                 use smaller tasks, or see with `bdl run` why it fails",
                self.planner.name
            )));
        }
        let file = |kind: &Kind| {
            let entry = |learned: &DomainFindings| {
                (learned.domain.clone(), learned.encodings[kind].clone())
            };
            let text = by_domain.iter().map(entry).collect::<Encodings>().to_json();
            (self.out.join(kind.file_name()), files::Kind::Encoding, text)
        };
        settings.writer().write_all(self.kinds().iter().map(file))
    }
}

fn read(files: &SuiteTask) -> Result<(Task, bdl_exec::TaskContent)> {
    let SuiteTask { domain_file, problem_file, .. } = files;
    let task = Task::read(domain_file, problem_file)?;
    task.require_classical("macros and entanglements")?;
    Ok((task, bdl_exec::TaskContent::from_files(domain_file, problem_file)?))
}

/// A wrong entanglement often leaves a task that no search can exhaust. One that makes a training
/// task much harder than the hardest was before is of no use either.
fn trial_limit(slowest_seconds: f64) -> Duration {
    const PATIENCE: f64 = 5.0;
    Duration::from_secs_f64((PATIENCE * slowest_seconds).ceil().max(1.0))
}
