//! Installing `bdl` in both ways that users do, and building a set with each result.
//!
//! It checks what is committed. Both installations compile into the usual target folder with the
//! workspace's profiles and locked versions, so only our own crates are compiled again.

use std::{
    collections::BTreeMap,
    env,
    fs::Permissions,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use bdl_checkout::{run, workspace};
use bdl_formats::set::{self, Set};
use bdl_source::Source;
use toml::{Table, Value};

/// The package that has the binary.
const PACKAGE: &str = "bdl-cli";
const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
/// The user and the group that root gives the installed program to.
const NOBODY: u32 = 65534;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Install debug builds, which share more with the tests and compile faster.
    #[arg(long)]
    debug: bool,
    /// Try only this way.
    #[arg(long)]
    only: Option<Way>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Way {
    /// `cargo install --git`
    Git,
    /// From the crates that `cargo package --workspace` builds.
    Packages,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        for way in self.only.map_or(vec![Way::Packages, Way::Git], |way| vec![way]) {
            let readable = Permissions::from_mode(0o755);
            let scratch = tempfile::Builder::new().permissions(readable).tempdir()?;
            let scratch = scratch.path();
            // Cargo would take our crates from an earlier check for those of this commit.
            let mut clean = cargo(workspace());
            clean.args(["clean", "--workspace"]).args((!self.debug).then_some("--release"));
            run(clean.arg("--target-dir").arg(target_folder()))?;

            let mut install = cargo(scratch);
            install.args(["install", "--locked"]).args(self.debug.then_some("--debug"));
            install.arg("--root").arg(scratch).arg("--target-dir").arg(target_folder());
            match way {
                Way::Git => {
                    install.args(["--git", &format!("file://{}", workspace().display()), PACKAGE])
                }
                Way::Packages => {
                    let crates = package(scratch)?;
                    let settings = scratch.join("registry.toml");
                    fs_err::write(&settings, stand_in_for_registry(&crates)?.to_string())?;
                    install.arg("--offline").arg("--config").arg(settings);
                    install.arg("--path").arg(&crates[PACKAGE])
                }
            };
            run(&mut install)?;
            // Nothing that the program was compiled from may be needed to run it.
            if way == Way::Packages {
                fs_err::remove_dir_all(scratch.join("sources"))?;
            }
            let tasks = build_a_set(&scratch.join("bin/bdl"), &scratch.join("empty"))?;
            println!("{way:?}: installed, and built a set of {tasks} tasks without root");
        }
        Ok(())
    }
}

/// The folder of each crate, by name.
type Crates = BTreeMap<String, PathBuf>;

/// Packages a clone of the repository, and unpacks each crate that is meant for a registry.
fn package(scratch: &Path) -> Result<Crates> {
    let [clone, unpacked] = ["clone", "unpacked"].map(|name| scratch.join("sources").join(name));
    run(Command::new("git").args(["clone", "--quiet"]).args([workspace(), &clone]))?;
    // The installation compiles them all, so verifying each would do that twice.
    let flags = ["--workspace", "--locked", "--no-verify", "--quiet", "--target-dir=target"];
    run(cargo(&clone).arg("package").args(flags))?;

    fs_err::create_dir(&unpacked)?;
    for entry in fs_err::read_dir(clone.join("target/package"))? {
        let archive = entry?.path();
        if archive.extension().is_some_and(|extension| extension == "crate") {
            run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&unpacked))?;
        }
    }
    let mut crates = Crates::new();
    for entry in fs_err::read_dir(unpacked)? {
        let folder = entry?.path();
        let package = &manifest(&folder)?["package"];
        if package.get("publish") == Some(&Value::Boolean(false)) {
            continue;
        }
        let name = package["name"].as_str().context("a package has a name")?;
        for key in ["description", "license", "rust-version"] {
            ensure!(package.get(key).is_some(), "the manifest of {name} has no `{key}`");
        }
        for file in LICENCES {
            ensure!(folder.join(file).is_file(), "{name} lacks a link to the workspace's {file}");
        }
        crates.insert(name.to_owned(), folder);
    }
    Ok(crates)
}

/// Cargo settings under which the unpacked crates find one another, as they would once published.
fn stand_in_for_registry(crates: &Crates) -> Result<Table> {
    let patch = |(name, folder): (&String, &PathBuf)| {
        let place = Table::from_iter([("path".into(), folder.display().to_string().into())]);
        (name.clone(), Value::Table(place))
    };
    let patches: Table = crates.iter().filter(|(name, _)| *name != PACKAGE).map(patch).collect();
    let profile = manifest(workspace())?["profile"].clone();
    let patch = Table::from_iter([("crates-io".into(), patches.into())]);
    Ok(Table::from_iter([("profile".into(), profile), ("patch".into(), patch.into())]))
}

/// Returns the number of tasks.
fn build_a_set(bdl: &Path, folder: &Path) -> Result<usize> {
    fs_err::create_dir(folder)?;
    let mut build = Command::new(bdl);
    build.args(["build", "barman", "--track=agile", "--time-limit=2s", "--out=bench"]);
    if rustix::process::getuid().is_root() {
        fs_err::os::unix::fs::chown(folder, Some(NOBODY), Some(NOBODY))?;
        build.uid(NOBODY).gid(NOBODY);
    }
    run(build.current_dir(folder).env_clear())?;

    let folder = folder.join("bench/barman");
    let set = Set::parse(&Source::read(folder.join(set::FILE_NAME))?)?;
    for task in &set.tasks {
        ensure!(folder.join(&task.file).is_file(), "the set lacks {}", task.file);
    }
    Ok(set.tasks.len())
}

fn manifest(folder: &Path) -> Result<Table> {
    Ok(fs_err::read_to_string(folder.join("Cargo.toml"))?.parse()?)
}

fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    // These sources are compiled once and thrown away.
    cargo.current_dir(folder).env("CARGO_INCREMENTAL", "0");
    cargo
}

fn target_folder() -> PathBuf {
    workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}
