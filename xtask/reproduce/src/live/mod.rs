//! The whole method with real planners, through the `bdl` command. Its run store resumes the work.

mod ablation;
mod flags;
mod fuel;
mod sets;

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

pub(super) use self::flags::Flags;
use super::{Context, Findings, Part};

pub(super) const PART: Part = Part {
    name: "live",
    about: "New sets, the FF/HSP ablation and the fuel sweep, with real planner runs",
    files: &[],
    run,
};

/// The limit of each run in the ablation and the sweep, at either scale.
const STUDY_SECONDS: f64 = 1.0;

/// What all three experiments are made with.
struct Laboratory<'a> {
    flags: &'a Flags,
    bdl: PathBuf,
    folder: PathBuf,
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    let laboratory = &Laboratory::new(context.live, context.out)?;
    sets::run(laboratory, findings)?;
    ablation::run(laboratory, findings)?;
    fuel::run(laboratory, findings)
}

/// The most that the part can cost, in words. It runs no planner, but fails if one is unknown.
pub(super) fn cost(flags: &Flags, out: &Path) -> Result<String> {
    let laboratory = &Laboratory::new(flags, out)?;
    let studies = (ablation::RUNS + fuel::RUNS) as f64 * STUDY_SECONDS;
    let (sets, [building, running]) = sets::cost(laboratory)?;
    let [building, running, studies, all] =
        [building, running, studies, building + running + studies].map(|seconds| {
            if seconds < 7200.0 {
                format!("{:.0} min", (seconds / 60.0).ceil())
            } else {
                format!("{:.0} h", (seconds / 3600.0).ceil())
            }
        });
    Ok(format!(
        "`live` takes at most {all} of planner time: {building} to build {}, {running} to run the \
         planners on them, and {studies} for the ablation and the sweep.",
        report::words::count(sets, "set")
    ))
}

impl<'a> Laboratory<'a> {
    fn new(flags: &'a Flags, out: &Path) -> Result<Self> {
        Ok(Self { flags, bdl: binary::bdl()?, folder: std::path::absolute(out)?.join("live") })
    }

    /// A subcommand that runs planners here and writes to `out`. Only its progress is shown.
    fn command(&self, subcommand: &str, seconds: f64, out: &Path) -> Command {
        let mut command = Command::new(&self.bdl);
        command.args([subcommand, "--time-limit", &format!("{seconds}s"), "--out"]).arg(out);
        command.args(self.local_flags()).stdout(Stdio::null());
        command
    }

    fn local_flags(&self) -> Vec<OsString> {
        let mut words = vec!["--store".into(), self.folder.join("store").into()];
        words.extend(self.flags.jobs.map(|jobs| format!("--jobs={jobs}").into()));
        words
    }
}

fn read(experiment: PathBuf) -> Result<Results> {
    Ok(analysis::read(&[experiment], &ReadOptions::default(), &|note| eprintln!("  {note}"))?)
}

/// One table or plot of `bdl report`.
fn reported(results: &Results, name: &str) -> Result<Item> {
    let mut document = report::report(results, None, &Contents::Named(vec![name.into()]))?;
    document.items.pop().with_context(|| format!("the report has no `{name}`"))
}
