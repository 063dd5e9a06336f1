//! The small tables that come with the project, in `xtask/data`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::de::DeserializeOwned;

/// A file or folder in `xtask/data`.
pub fn path(name: &str) -> PathBuf {
    crate::workspace().join("xtask/data").join(name)
}

/// The rows of a CSV file in `xtask/data`.
pub fn rows<Row: DeserializeOwned>(name: &str) -> Result<Vec<Row>> {
    rows_at(&path(name))
}

/// The rows of any CSV file.
pub fn rows_at<Row: DeserializeOwned>(path: &Path) -> Result<Vec<Row>> {
    let rows = csv::Reader::from_reader(fs_err::File::open(path)?).into_deserialize();
    rows.try_collect().with_context(|| format!("in {}", path.display()))
}
