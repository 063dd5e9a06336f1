//! Where a planner's name was given, so that it can be found again from elsewhere.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

/// What was typed after `--planner`, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// The name, with its definition if that was inline.
    pub text: String,
    /// The working folder.
    #[serde(default)]
    pub folder: PathBuf,
    /// The `bdl.toml` that was read, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<PathBuf>,
}

impl Provenance {
    /// With paths that start in `folder`, so that they hold when a project moves as a whole.
    pub fn relative_to(self, folder: &Path) -> io::Result<Self> {
        let start = fs_err::canonicalize(folder)?;
        Ok(self.map_paths(|path| pathdiff::diff_paths(&path, &start).unwrap_or(path)))
    }

    /// The way back from [`Provenance::relative_to`].
    #[must_use]
    pub fn seen_from(self, folder: &Path) -> Self {
        self.map_paths(|path| folder.join(&path).canonicalize().unwrap_or(folder.join(path)))
    }

    fn map_paths(self, change: impl Fn(PathBuf) -> PathBuf) -> Self {
        Self { folder: change(self.folder), config: self.config.map(change), ..self }
    }
}
