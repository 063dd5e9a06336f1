//! Building the wheel that holds the Python module and the command.

use std::{path::PathBuf, process::Command};

use anyhow::Result;
use bdl_checkout::{run, workspace};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The folder for the wheel.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Build with the profile of the tests, which compiles faster.
    #[arg(long)]
    debug: bool,
    /// The platform tag to demand, such as manylinux2014 [default: the oldest that this machine's libraries allow].
    #[arg(long, value_name = "TAG")]
    compatibility: Option<String>,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let profile = if self.debug { "dev" } else { "release" };
        let compatibility = self.compatibility.as_deref().unwrap_or("pypi");
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "wheel", "--no-deps", "--no-cache-dir", "--wheel-dir"])
            .arg(self.out)
            .arg(workspace());
        run(pip.env(
            "MATURIN_PEP517_ARGS",
            format!("--profile={profile} --compatibility {compatibility}"),
        ))
        .map(drop)
    }
}
