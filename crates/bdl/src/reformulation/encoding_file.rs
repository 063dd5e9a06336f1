//! An encoding file: applying it to a task, and mapping plans back.

use std::path::{Path, PathBuf};

use bdl_pddl::{Step, Verdict, validate};
use bdl_reformulate::{Encodings, Reformulation};
use bdl_source::Source;
use itertools::Itertools;

use crate::{Error, Result, planning::Task};

/// An encoding file that has been read.
#[derive(Clone, Debug)]
pub struct EncodingFile {
    path: PathBuf,
    encodings: Encodings,
}

/// What a planner can still be trusted with under the encoding in a file. Macros keep every plan
/// and its cost. Entanglements promise nothing.
pub(crate) fn inspect(path: &Path) -> Result<bdl_planners::Encoding> {
    let is_exact = !EncodingFile::read(path)?.encodings.has_entanglements();
    Ok(bdl_planners::Encoding { keeps_solutions: is_exact, keeps_optimality: is_exact })
}

/// A plan in the actions of the original task.
#[derive(Clone, Debug, PartialEq)]
pub struct Restored {
    /// The steps, with each macro replaced by its own.
    pub steps: Vec<Step>,
    /// What the validator says of them, for the original task.
    pub verdict: Verdict,
}

impl Restored {
    /// The text of its plan file.
    pub fn text(&self) -> String {
        plan_text(&self.steps)
    }
}

impl EncodingFile {
    /// Reads and checks the file. Whether it fits a domain shows when it is applied.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), encodings: Encodings::parse(&Source::read(path)?)? })
    }

    /// The task under the file's encoding for its domain. If there is none, nothing changes.
    pub fn apply(&self, task: &Task) -> Result<Reformulation> {
        if self.omission(task).is_none() {
            task.require_classical("macros and entanglements")?;
        }
        let Task { domain, problem, .. } = task;
        let encoding = self.encodings.get(&domain.name).cloned().unwrap_or_default();
        encoding.apply(domain, problem).map_err(|refusal| {
            Error::input(format_args!(
                "`{}` does not fit the domain `{}`: {refusal}\nhelp: if the domain has changed, \
                 learn the encoding again",
                self.path.display(),
                domain.name
            ))
        })
    }

    /// Maps a plan for the changed task back, and validates it against the original.
    pub fn restore(&self, original: &Task, plan_file: &Path) -> Result<Restored> {
        let plan = Source::read(plan_file)?;
        let restorer = self.apply(original)?.into_restorer();
        let steps = restorer.read(&plan.text).map_err(|error| error.locate(&plan))?;
        let restored = Source::new("the restored plan", plan_text(&steps));
        Ok(Restored { steps, verdict: validate(&original.domain, &original.problem, &restored) })
    }

    /// What to tell the user if [`Self::apply`] leaves a task as it is, for want of an encoding.
    pub(super) fn omission(&self, task: &Task) -> Option<String> {
        let (path, name) = (self.path.display(), &task.domain.name);
        let is_missing = self.encodings.get(name).is_none();
        is_missing.then(|| format!("`{path}` has no encoding for the domain `{name}`"))
    }
}

pub(super) fn plan_text(steps: &[Step]) -> String {
    steps.iter().format_with("", |step, write| write(&format_args!("{step}\n"))).to_string()
}
