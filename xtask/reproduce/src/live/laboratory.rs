//! What the experiments share: the command that runs planners, and reading its results.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context as _, Result};
use bdl::{
    analysis::{self, ReadOptions},
    report::{self, Contents, Item},
    runs::Results,
};
use bdl_checkout::binary;

use super::Flags;

/// The limit of each run in the ablation and the sweep, at either scale.
pub(super) const STUDY_SECONDS: f64 = 1.0;

/// What all three experiments are made with.
pub(super) struct Laboratory<'a> {
    pub(super) flags: &'a Flags,
    pub(super) bdl: PathBuf,
    pub(super) folder: PathBuf,
}

impl<'a> Laboratory<'a> {
    pub(super) fn new(flags: &'a Flags, out: &Path) -> Result<Self> {
        Ok(Self { flags, bdl: binary::bdl()?, folder: std::path::absolute(out)?.join("live") })
    }

    /// A subcommand that runs planners here and writes to `out`. Only its progress is shown.
    pub(super) fn command(&self, subcommand: &str, seconds: f64, out: &Path) -> Command {
        let mut command = Command::new(&self.bdl);
        command.args([subcommand, "--time-limit", &format!("{seconds}s"), "--out"]).arg(out);
        command.args(self.local_flags()).stdout(Stdio::null());
        command
    }

    pub(super) fn local_flags(&self) -> Vec<OsString> {
        let mut words = vec!["--store".into(), self.folder.join("store").into()];
        words.extend(self.flags.jobs.map(|jobs| format!("--jobs={jobs}").into()));
        words
    }
}

pub(super) fn read(experiment: PathBuf) -> Result<Results> {
    Ok(analysis::read(&[experiment], &ReadOptions::default(), &|note| eprintln!("  {note}"))?)
}

/// One table or plot of `bdl report`.
pub(super) fn reported(results: &Results, name: &str) -> Result<Item> {
    let mut document = report::report(results, None, &[], &Contents::Named(vec![name.into()]))?;
    document.items.pop().with_context(|| format!("the report has no `{name}`"))
}
