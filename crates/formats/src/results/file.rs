//! Finding and opening a file of results.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use bdl_runs::TableError;
use bdl_source::{Source, SourceError};

pub(super) const ASLIB_RUNS: &str = "algorithm_runs.arff";

/// Why results cannot be read. Each message names the cause and, if there is one, the flag.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// A file cannot be opened.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A cell is wrong.
    #[error(transparent)]
    Cell(#[from] SourceError),
    /// The runs do not make a table.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A file as a whole is wrong or ambiguous.
    #[error("{0}")]
    Content(String),
}

/// The file that holds the runs of a folder, or else `path` itself.
pub fn results_file(path: &Path) -> Result<PathBuf, ReadError> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    // Lab fetches the results of `exp` into `exp-eval`.
    let mut fetched = path.components().as_path().as_os_str().to_owned();
    fetched.push("-eval");
    let files = |dir: &Path| ["properties", "properties.xz", ASLIB_RUNS].map(|it| dir.join(it));
    [path, fetched.as_ref()].into_iter().flat_map(files).find(|it| it.is_file()).ok_or_else(|| {
        ReadError::Content(format!(
            "{} holds no results: it has neither `properties` nor `{ASLIB_RUNS}`\n\
             help: `bdl run TASKS --planner NAME --out DIR` makes results from tasks",
            path.display()
        ))
    })
}

pub(super) fn read_text(path: &Path, file: impl BufRead) -> Result<Source, ReadError> {
    /// Room for ten million runs.
    const MOST_BYTES: u64 = 1 << 30;
    let too_large = || {
        ReadError::Content(format!(
            "{} is larger than 1 GiB, the limit for a table",
            path.display()
        ))
    };
    if path.metadata().is_ok_and(|file| file.len() > MOST_BYTES) {
        return Err(too_large());
    }
    // A pipe or a compressed file states no length.
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(too_large());
    }
    Ok(Source::decode(path.display().to_string(), &bytes))
}

pub(super) fn unreadable(path: &Path, error: io::Error) -> ReadError {
    ReadError::Content(format!("cannot read {}: {error}", path.display()))
}
