//! Where the logs of an experiment's runs are.

use std::path::{Path, PathBuf};

/// The folder that each run's `run_dir` starts from.
pub(super) enum Logs {
    /// `run_dir` is the log's path without `.log`.
    Ours(PathBuf),
    /// `run_dir` is a folder with a `run.log`.
    Labs(PathBuf),
}

impl Logs {
    /// None if they are not at hand, as when only the results were copied from a cluster. Nor has
    /// `properties.previous` any, since later runs have taken the places of its logs.
    pub(super) fn of(properties: &Path) -> Option<Self> {
        ["properties", "properties.xz"].iter().find(|name| properties.ends_with(name))?;
        let folder = properties.parent()?;
        if folder.join("runs").is_dir() {
            return Some(Self::Ours(folder.to_owned()));
        }
        // Lab fetches the results of `exp` into `exp-eval`.
        let experiment = Path::new(folder.to_str()?.strip_suffix("-eval")?);
        experiment.is_dir().then(|| Self::Labs(experiment.to_owned()))
    }

    /// Lab may have fetched a run from another `experiment`, which then lies beside this one.
    pub(super) fn path(&self, run_dir: &str, experiment: &str) -> Option<PathBuf> {
        match self {
            _ if run_dir.is_empty() || run_dir.starts_with('/') => None,
            Self::Ours(folder) => Some(folder.join(format!("{run_dir}.log"))),
            Self::Labs(folder) => {
                let folder =
                    if experiment.is_empty() { folder } else { &folder.with_file_name(experiment) };
                Some(folder.join(run_dir).join("run.log"))
            }
        }
    }
}
