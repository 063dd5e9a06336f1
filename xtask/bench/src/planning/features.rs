//! The speed of `bdl features` on a suite.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bdl::formats::suite;

use crate::experiments::Desk;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A folder of domains, or one domain's folder.
    suite: PathBuf,
    /// The groups to time, each in a run of its own.
    #[arg(long, value_delimiter = ',', default_value = "syntactic,counts")]
    groups: Vec<String>,
}

impl Flags {
    pub(super) fn run(self) -> Result<()> {
        let folder = std::path::absolute(&self.suite)?;
        let folder = folder.to_str().context("the suite's path is not UTF-8")?;
        let tasks = suite::find(&[folder])?.len();
        let mut desk = Desk::new()?;
        for group in &self.groups {
            let report =
                desk.measure(&desk.bdl.clone(), &["features", folder, "--groups", group])?;
            println!("{group}: {:.2} s of CPU time for {tasks} tasks", report.cpu.as_secs_f64());
        }
        Ok(())
    }
}
