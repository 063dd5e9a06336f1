//! Domains: a spec together with whatever gives its tasks.
//!
//! A [`Registry`] finds a [`Domain`] by name or by file. Its callers need not know whether the
//! generator is compiled in or is an outside program.

pub(crate) mod calls;
mod check;
mod outside;
mod pool;
mod registry;
mod task;
pub(crate) mod values;

use std::path::{Path, PathBuf};

use bdl_generate::Generator;
use bdl_process::Stop;
use bdl_source::Source;
use bdl_spec::{Origin, ParameterError, Parameters, Spec};
use bdl_store::Digest;
pub use check::{Checkup, PoolSummary, Randomness, Sample, Trial};
pub use pool::PoolTask;
pub use registry::Registry;
pub use task::{CheckedTask, TaskText};

use self::{
    outside::Outside,
    task::{FailedCall, Timing},
};
use crate::{Error, Result};

/// A checked spec with its generator or its pool.
pub struct Domain {
    spec: Spec,
    folder: PathBuf,
    supply: Supply,
}

/// Where the tasks come from.
enum Supply {
    /// The spec is the generator's own, or a user's with the same params.
    Compiled(&'static Generator),
    Outside(Box<Outside>),
    Pool(bdl_spec::Pool),
}

impl Domain {
    /// The name that the spec gives.
    pub fn name(&self) -> &str {
        self.spec.name()
    }

    /// The spec. With its source and [`Self::folder`], [`Registry::restore`] makes this again.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The absolute path of the folder that `./` means.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether its PDDL domain is numeric. A pool's first task decides, and so does the `pddl`
    /// file of an outside generator. One that is not there or cannot be read is not.
    pub fn is_numeric(&self) -> bool {
        let text = match &self.supply {
            Supply::Compiled(generator) => Some(generator.domain().to_owned()),
            Supply::Outside(outside) => outside.domain_text().map(str::to_owned),
            Supply::Pool(_) => self
                .pool()
                .ok()
                .and_then(|tasks| Some(Source::read(&tasks[0].domain_file).ok()?.text)),
        };
        text.is_some_and(|text| {
            bdl_pddl::Domain::parse(&text).is_ok_and(|domain| domain.is_numeric)
        })
    }

    /// The user's files that it was read from: the spec, and the PDDL domain that this names.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let pddl = match self.spec.origin() {
            Origin::Command(command) => command.pddl.as_ref(),
            Origin::BuiltIn | Origin::Pool(_) => None,
        };
        let pddl = pddl.map(|(file, _)| self.folder.join(file));
        pddl.into_iter().chain([self.spec.source().name.clone().into()]).collect()
    }

    /// Names the `bdl` program that supervises an outside generator, in place of the one on the
    /// `PATH`, and a flag that ends such a generator early.
    #[must_use]
    pub fn supervised(mut self, worker: &Path, stop: &Stop) -> Self {
        if let Supply::Outside(outside) = &mut self.supply {
            outside.supervise(worker, stop);
        }
        self
    }

    /// Generates one task. The parameters are checked against the spec; the PDDL is not read.
    pub fn generate(&self, parameters: &Parameters, seed: u64) -> Result<TaskText> {
        self.spec.require(parameters)?;
        match &self.supply {
            Supply::Compiled(generator) => {
                let parameters = self.spec.for_generator(parameters);
                let task = generator.generate(&parameters, seed).map_err(Error::input)?;
                let domain = task.domain.unwrap_or_else(|| generator.domain().to_owned());
                Ok(TaskText { domain, problem: task.problem, witness: Some(task.plan) })
            }
            Supply::Outside(outside) => {
                Ok(outside.generate(parameters, seed, Timing::UNLIMITED)?.0?)
            }
            Supply::Pool(_) => Err(Error::input(format_args!(
                "{} has no generator: its spec chooses from existing `tasks`",
                self.name()
            ))),
        }
    }

    /// Generates one task, type-checks it and validates its witness.
    pub fn generate_checked(&self, parameters: &Parameters, seed: u64) -> Result<CheckedTask> {
        Ok(self.check_task(self.generate(parameters, seed)?, parameters, seed)??)
    }

    /// The same, but an outside generator is ended after `patience` if its spec allows more, and
    /// its failure is an answer rather than an error.
    fn generate_within(
        &self,
        parameters: &Parameters,
        seed: u64,
        patience: Timing,
    ) -> Result<(Result<CheckedTask, FailedCall>, Timing)> {
        let Supply::Outside(outside) = &self.supply else {
            return Ok((Ok(self.generate_checked(parameters, seed)?), Timing::default()));
        };
        self.spec.require(parameters)?;
        Ok(match outside.generate(parameters, seed, patience)? {
            (Ok(task), took) => (self.check_task(task, parameters, seed)?, took),
            (Err(failure), took) => (Err(failure), took),
        })
    }

    /// Type-checks a generated task and validates its witness. A faulty task of a compiled generator
    /// is an error, since the fault is ours.
    pub(crate) fn check_task(
        &self,
        task: TaskText,
        parameters: &Parameters,
        seed: u64,
    ) -> Result<Result<CheckedTask, FailedCall>> {
        let domain_file = match &self.supply {
            Supply::Outside(outside) => outside.domain_file(),
            _ => None,
        };
        let names = [domain_file.unwrap_or("the generated domain"), "the generated problem"];
        let flaw = match task.check(names) {
            Ok(checked) => {
                return Ok(match self.spec.size(parameters) {
                    Ok(size) => Ok(CheckedTask { size: size.unwrap_or(checked.size), ..checked }),
                    Err(error) => Err(FailedCall {
                        cause: "made a task whose `size` cannot be computed".into(),
                        message: error.to_string(),
                        has_hung: false,
                    }),
                });
            }
            Err(flaw) => flaw,
        };
        let message = format!("the generator of {} made a faulty task: {flaw}", self.name());
        match &self.supply {
            Supply::Outside(outside) => Ok(Err(FailedCall {
                cause: format!("made a faulty task: {}", flaw.lines().next().unwrap_or_default()),
                message: format!("{message}\ncommand: {}", outside.command_line(parameters, seed)),
                has_hung: false,
            })),
            _ => Err(Error::internal(format_args!(
                "{message}\ncommand: bdl generate {} {} --seed {seed}",
                self.name(),
                self.spec.describe(parameters)
            ))),
        }
    }

    /// Generates one task for a user. Only an outside generator's output is checked, since that
    /// takes longer than generating and a compiled generator has its tests.
    pub fn generate_usable(&self, parameters: &Parameters, seed: u64) -> Result<TaskText> {
        match self.supply {
            Supply::Outside(_) => Ok(self.generate_checked(parameters, seed)?.task),
            _ => self.generate(parameters, seed),
        }
    }

    /// A hash that changes with the spec, the domain file, any file that the command names, the
    /// output of a compiled generator for its smallest task, or the content of the pool.
    pub fn identity(&self) -> Result<String> {
        let spec = Digest::of_bytes(self.spec.source().text.as_bytes());
        let digest = match &self.supply {
            Supply::Compiled(generator) => {
                let sample = generator.spec().sample(Default::default(), 1).ok();
                let task = sample.and_then(|(_, tasks)| generator.generate(&tasks[0], 1).ok());
                spec.and(generator.domain()).and(task.map(|task| task.problem).unwrap_or_default())
            }
            Supply::Outside(outside) => spec.and(outside.identity()?),
            Supply::Pool(_) => self.pool()?.iter().try_fold(spec, |digest, task| {
                let [domain, problem] = [&task.domain_file, &task.problem_file];
                let named = digest.and(task.file.as_os_str().as_encoded_bytes());
                Result::<_>::Ok(named.and(Digest::of_file(domain)?).and(Digest::of_file(problem)?))
            })?,
        };
        Ok(digest.to_string())
    }
}

impl From<ParameterError> for Error {
    fn from(error: ParameterError) -> Self {
        Self::input(error)
    }
}
