//! An experiment's output folder, which is a view of the store.
//!
//! ```text
//! properties                              all results so far, in Lab's format
//! properties.previous, .previous-2, ...   what it held before, if that had other runs
//! runs/PLANNER/DOMAIN/PROBLEM.log, .plan  written as each run ends
//! tasks/DOMAIN/                           the tasks of a sweep
//! .bdl-planners                           what each name meant, for portfolios
//! .bdl-experiment                         marks the folder as ours, and says what runs/ holds
//! ```

use std::{
    collections::{HashMap, HashSet},
    fs::TryLockError,
    io::{ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use bdl_exec::Digest;
use bdl_observe::Observer;
use bdl_runs::Outcome;
use bdl_store::{Store, write_atomically, write_unsynced};
use fs_err::{File, OpenOptions};
use itertools::Itertools;

use super::{
    Summary,
    grid::{Cell, Grid},
    names::stem,
    properties,
};
use crate::{
    Error, Result,
    files::{self, Writer, previous},
};

const INDEX: &str = ".bdl-experiment";
const INDEX_HEADER: &str = "bdl experiment 1\n";
const PROPERTIES: &str = "properties";
const PREVIOUS: &str = "properties.previous";

pub(super) struct Folder {
    path: PathBuf,
    /// Locked. Each line has the hashes of a path and of the run that was written there.
    index: File,
    written: HashMap<u64, u64>,
    /// Whether a run has replaced another since `properties` was written.
    has_replaced: bool,
    /// The paths of the present experiment's runs.
    in_use: HashSet<u64>,
}

impl Folder {
    /// Refuses a folder in which we would write over someone else's files.
    pub(super) fn check(path: &Path, writer: &Writer) -> Result<()> {
        files::check_folder(path, path)?;
        let ours =
            [PROPERTIES, "properties.xz", PREVIOUS, "runs", "tasks"].map(|name| path.join(name));
        match ours.iter().find(|file| file.exists()) {
            Some(file) if !path.join(INDEX).exists() => {
                writer.refuse(file, "it is not from an experiment of bdl")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let mut index =
            OpenOptions::new().read(true).append(true).create(true).open(path.join(INDEX))?;
        // On a file system without locks, the folder is merely unguarded.
        if let Err(TryLockError::WouldBlock) = index.file().try_lock() {
            return Err(Error::input(format_args!(
                "another experiment is writing to `{}`",
                path.display()
            )));
        }
        let mut bytes = Vec::new();
        index.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.strip_prefix(INDEX_HEADER).unwrap_or_default().lines();
        let entries = lines.filter_map(|line| {
            line.split(' ').map(|it| u64::from_str_radix(it, 16).ok()).collect_tuple()
        });
        let entries: Vec<(u64, u64)> = entries.filter_map(|(path, run)| path.zip(run)).collect();
        let written: HashMap<u64, u64> = entries.iter().copied().collect();
        let has_replaced = entries.iter().any(|(path, run)| written[path] != *run);
        let mut folder =
            Self { path: path.to_owned(), index, written, has_replaced, in_use: HashSet::new() };
        if !text.starts_with(INDEX_HEADER) || !text.ends_with('\n') {
            folder.rewrite_index()?;
        }
        Ok(folder)
    }

    /// Writes a run's log and plan, unless they are there.
    pub(super) fn export(&mut self, cell: &Cell, store: &Store) -> Result<()> {
        let run = cell.run;
        if !run.outcome.was_run() {
            return Ok(());
        }
        let stem = stem(cell);
        let (place, version) =
            (Digest::of_bytes(stem.as_bytes()).short(), Digest::of(&(run.id, run.outcome)).short());
        let [log, plan] =
            ["log", "plan"].map(|extension| self.path.join(format!("{stem}.{extension}")));
        self.in_use.insert(place);
        let before = self.written.get(&place).copied();
        if before == Some(version) && log.exists() {
            return Ok(());
        }
        self.has_replaced |= before.is_some_and(|before| before != version);

        let output = store.output(run.id)?;
        fs_err::create_dir_all(log.parent().unwrap_or(&self.path))?;
        write_unsynced(&log, output.log)?;
        // A run under a lower limit may stand for one that went on to find a plan.
        match output.plan.filter(|_| run.outcome != Outcome::OutOfTime) {
            Some(text) => write_unsynced(&plan, text)?,
            None => remove_if_there(&plan)?,
        }
        self.index.write_all(format!("{place:x} {version:x}\n").as_bytes())?;
        self.written.insert(place, version);
        Ok(())
    }

    /// Writes `properties`. If the old file has runs that the new one lacks, it is kept.
    pub(super) fn write_results(
        &mut self,
        grid: &Grid,
        summary: &Summary,
        observer: &dyn Observer,
    ) -> Result<()> {
        let path = self.path.join(PROPERTIES);
        let drops_runs = self.has_replaced || self.in_use.len() < self.written.len();
        if path.exists() && (drops_runs || !is_as_we_write_it(&path)?) {
            let previous = previous::keep(&path)?;
            observer.tell(format_args!(
                "the folder held other results, which are now in {}",
                previous.display()
            ));
        }
        crate::portfolio::record_planners(&self.path, &grid.experiment.planners)?;
        write_atomically(&path, |file| properties::write(file, grid, &summary.contradictions))?;
        if drops_runs {
            self.has_replaced = false;
            self.written.retain(|place, _| self.in_use.contains(place));
            self.rewrite_index()?;
        }
        Ok(())
    }

    /// In place, since the lock is on this file. Lost lines only make us write logs again.
    fn rewrite_index(&mut self) -> Result<()> {
        let lines = self.written.iter().map(|(place, version)| format!("{place:x} {version:x}\n"));
        self.index.set_len(0)?;
        Ok(self
            .index
            .write_all([INDEX_HEADER.to_owned()].into_iter().chain(lines).join("").as_bytes())?)
    }
}

/// Lab's fetchers and parsers indent the `properties` that they write, and we do not.
fn is_as_we_write_it(properties: &Path) -> Result<bool> {
    const START: &[u8] = b"{\n\"";
    let mut start = Vec::new();
    File::open(properties)?.take(START.len() as u64).read_to_end(&mut start)?;
    Ok(start == START)
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs_err::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}
