//! The `bdl` binary that benchmarks measure.

use std::{env, path::PathBuf, process::Command};

use anyhow::{Result, ensure};

/// The binary that `BDL` names, or else a fresh release build of this checkout.
pub fn bdl() -> Result<PathBuf> {
    if let Some(path) = env::var_os("BDL") {
        return Ok(std::path::absolute(path)?);
    }
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--release"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    ensure!(build.args(["--package", "bdl-cli"]).status()?.success(), "cannot build bdl");
    // `cargo xtask` is itself a release build, in the same folder.
    Ok(env::current_exe()?.with_file_name("bdl"))
}
