//! A scratch folder in which whole process trees are measured.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use bdl_process::{Command, Ending, Limits, Report, Stop, Supervisor};

pub(crate) struct Desk {
    /// The binary to measure.
    pub(crate) bdl: PathBuf,
    /// It is removed with the desk.
    pub(crate) folder: PathBuf,
    supervisor: Supervisor,
}

impl Desk {
    pub(crate) fn new() -> Result<Self> {
        let bdl = bdl_checkout::binary::bdl()?;
        let mut supervisor = Supervisor::start(&bdl)?;
        Ok(Self { bdl, folder: supervisor.fresh_folder()?, supervisor })
    }

    /// Runs a program in the folder. It must succeed.
    pub(crate) fn measure(&mut self, program: &Path, arguments: &[&str]) -> Result<Report> {
        let limits = Limits::new(Duration::from_hours(1), 1 << 40);
        let arguments = arguments.iter().map(Into::into).collect();
        let command = Command { arguments, ..Command::new(program, &self.folder, limits) };
        let report = self.supervisor.run(&command, &Stop::default())?;
        let Report { ending, .. } = &report;
        ensure!(
            *ending == Ending::Exited(0),
            "{} {ending}\n{}",
            program.display(),
            report.log_tail()
        );
        Ok(report)
    }
}
