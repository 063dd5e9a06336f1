//! Tasks for training and testing learned planners, of which no two are equal up to renaming.

mod draws;
mod obfuscate;
mod split;

use std::{borrow::Cow, path::PathBuf, sync::Arc};

use bdl_exec::{Job, Planner, TaskContent};
use bdl_observe::{Observer, Tally};
use bdl_report::words::count;
pub use draws::{Draws, Record};
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
pub use split::Split;

use crate::{
    Error, Result,
    domain::Domain,
    experiment::{Settings, next_answer},
    files::WholeFolder,
};

const SUMMARY: &str = "dataset.json";
/// For the texts of all tasks, which are held in memory.
const MOST_BYTES: usize = 4 << 30;

/// What to write.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// Their names must differ.
    pub splits: Vec<Split>,
    /// Fixes the tasks, and the names of `obfuscates`.
    pub seed: u64,
    /// Its plans take the place of the witnesses, where it finds any.
    pub planner: Option<Arc<Planner>>,
    /// Whether all names are replaced.
    pub obfuscates: bool,
    /// It gets a folder and a file `NAME.jsonl` for each split.
    pub out: PathBuf,
    /// How `bdl status` shows it.
    pub title: String,
}

impl Dataset {
    /// Draws the tasks and writes the folder, as a whole or not at all.
    pub fn write(
        &self,
        domain: Domain,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<()> {
        let folder = WholeFolder::claim(&self.out, SUMMARY, settings.writer())?;
        let summary = json!({
            "format": 1, "domain": domain.name(), "seed": self.seed, "splits": self.splits, "obfuscated": self.obfuscates,
            "planner": self.planner.as_ref().map(|planner| &planner.name),
        });
        let mut records = self.draw(domain, settings, observer)?;
        if let Some(planner) = &self.planner {
            self.solve(planner, &mut records, settings, observer)?;
        }
        if self.obfuscates {
            records.par_iter_mut().try_for_each(|record| record.obfuscate(self.seed))?;
        }
        let mut files = vec![(SUMMARY.to_owned(), Cow::from(format!("{summary:#}\n")))];
        for Split { name, tasks, .. } in &self.splits {
            let own = records.iter().filter(|record| record.split == *name).collect_vec();
            let shared = own.iter().map(|record| &*record.domain).all_equal_value().ok();
            files.extend(shared.map(|domain| (format!("{name}/domain.pddl"), domain.into())));
            let (mut lines, digits) = (String::new(), tasks.to_string().len());
            for (number, record) in (1..).zip(own) {
                let file = format!("p{number:0digits$}.pddl");
                files.extend(
                    shared
                        .is_none()
                        .then(|| (format!("{name}/domain-{file}"), Cow::from(&*record.domain))),
                );
                files.push((format!("{name}/{file}"), record.problem.as_str().into()));
                lines.extend([&serde_json::to_string(record).map_err(Error::internal)?, "\n"]);
            }
            files.push((format!("{name}.jsonl"), lines.into()));
        }
        folder.write(&files)
    }

    fn draw(
        &self,
        domain: Domain,
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<Vec<Record>> {
        let mut draws = Draws::new(domain, &self.splits, self.seed)?;
        draws.defaults().for_each(|values| observer.tell(values));
        let total: usize = self.splits.iter().map(|split| split.tasks).sum();
        let (mut records, mut bytes) = (Vec::new(), 0);
        while draws.advance()? {
            while let Some(record) = draws.pop() {
                bytes += record.domain.len()
                    + record.problem.len()
                    + record.plan.as_ref().map_or(0, String::len);
                records.push(record);
            }
            if settings.stop.is_requested() {
                return Err(Error::Interrupted);
            } else if bytes / records.len().max(1) * total > MOST_BYTES {
                return Err(Error::input(format_args!(
                    "the texts of a dataset may take {} GiB, and these would take more\nhelp: Python's `bdl.dataset` gives them one by one",
                    MOST_BYTES >> 30
                )));
            }
            observer.advance(
                records.len() as f64,
                total as f64,
                format_args!("{} of {total} tasks", records.len()),
            )?;
        }
        draws.failures().for_each(|failure| observer.warn(failure));
        Ok(records)
    }

    /// A task that the planner does not solve stays, since to drop it would favour easy ones.
    fn solve(
        &self,
        planner: &Arc<Planner>,
        records: &mut [Record],
        settings: &Settings,
        observer: &dyn Observer,
    ) -> Result<()> {
        let tasks = records
            .iter()
            .map(|record| TaskContent::from_text(&*record.domain, &record.problem))
            .collect_vec();
        let key = (
            "dataset",
            tasks.iter().map(TaskContent::digest).reduce(|all, task| all.and(task)),
            settings.limits(),
        );
        let mut journal = settings.journal(&key, &self.title, std::slice::from_ref(planner))?;
        let mut runner = settings.runner(&journal)?;
        for task in tasks {
            runner.submit(Job {
                planner: planner.clone(),
                task,
                limits: settings.limits(),
                repetition: 0,
            })?;
        }
        let (progress, mut failures) = (Tally::new(observer, records.len(), "plans"), Vec::new());
        while let Some(finished) = next_answer(&mut runner)? {
            let (record, run) = (&mut records[finished.ticket.0 as usize], finished.run);
            match run.cost() {
                Some(cost) => {
                    record.plan = runner.cache().store().output(run.id)?.plan;
                    (record.cost, record.optimal) =
                        (Some(cost), run.optimal_cost(planner).is_some());
                }
                None => failures.push(run.outcome),
            }
            progress.add_one()?;
        }
        drop(runner);
        if !failures.is_empty() {
            let outcomes = failures
                .iter()
                .sorted()
                .dedup_with_count()
                .map(|(count, outcome)| format!("{count} {outcome}"))
                .join(", ");
            observer.warn(format_args!(
                "{} has no plan for {} ({outcomes}); they keep their witness, if they have one",
                planner.name,
                count(failures.len(), "task")
            ));
        }
        Ok(journal.finish()?)
    }
}
