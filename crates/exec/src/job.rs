//! What to run.

use std::{
    io,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use bdl_process::Limits;
use bdl_store::Digest;
use serde::{Deserialize, Serialize};

use crate::{Error, Planner, Result};

/// One planner on one task.
#[derive(Clone, Debug)]
pub struct Job {
    /// What runs.
    pub planner: Arc<Planner>,
    /// What it runs on.
    pub task: TaskContent,
    /// What it may use.
    pub limits: Limits,
    /// Counts from 0. Each repetition is a run of its own.
    pub repetition: u32,
}

/// A job that has to be run, and where its run goes in the store.
#[derive(Clone, Debug)]
pub struct Order {
    /// Equal for jobs that one run answers.
    pub id: Digest,
    /// Under which the store keeps the run.
    pub key: Digest,
    /// What is run.
    pub job: Job,
}

/// A PDDL domain and problem, known by their content. Clones are cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskContent {
    digest: Digest,
    content: Arc<Content>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    domain: Option<Arc<str>>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Content {
    Texts([String; 2]),
    /// Files are read again for each run, so that a large suite takes no memory.
    Files([PathBuf; 2]),
}

impl TaskContent {
    /// A task that is in memory.
    pub fn from_text(domain: impl AsRef<str>, problem: impl AsRef<str>) -> Self {
        let texts = [domain.as_ref(), problem.as_ref()];
        Self {
            digest: digest(&texts),
            content: Arc::new(Content::Texts(texts.map(str::to_owned))),
            domain: None,
        }
    }

    /// A task on disk. Its files must not change until its runs are done.
    pub fn from_files(domain: &Path, problem: &Path) -> io::Result<Self> {
        [domain, problem].into_iter().try_for_each(bdl_source::Source::check_size)?;
        let digest = Digest::of_file(domain)?.and(Digest::of_file(problem)?);
        let files = [path::absolute(domain)?, path::absolute(problem)?];
        Ok(Self { digest, content: Arc::new(Content::Files(files)), domain: None })
    }

    /// Names the domain of a task on disk, for planners that go by it.
    #[must_use]
    pub fn in_domain(self, name: &str) -> Self {
        Self { domain: Some(name.into()), ..self }
    }

    /// The hash of its bytes, wherever they come from.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The name of its domain, which by default is that of its problem's folder.
    pub(crate) fn domain(&self) -> Option<&str> {
        let Content::Files([_, problem]) = &*self.content else { return None };
        self.domain.as_deref().or(problem.parent()?.file_name()?.to_str())
    }

    /// The bytes of the domain and of the problem.
    pub fn read(&self) -> Result<[Vec<u8>; 2]> {
        match &*self.content {
            Content::Texts(texts) => Ok(texts.clone().map(String::into_bytes)),
            Content::Files([domain, problem]) => {
                let bytes = [fs_err::read(domain)?, fs_err::read(problem)?];
                if digest(&bytes) != self.digest {
                    return Err(Error::Setup(format!(
                        "`{}` or its domain changed during the experiment\nhelp: repeat the command \
                         to run the new version",
                        problem.display()
                    )));
                }
                Ok(bytes)
            }
        }
    }
}

fn digest([domain, problem]: &[impl AsRef<[u8]>; 2]) -> Digest {
    Digest::of_bytes(domain.as_ref()).and(Digest::of_bytes(problem.as_ref()))
}
