//! The whole method with real planners, through the `bdl` command. Its run store resumes the work.

mod ablation;
mod flags;
mod fuel;
mod laboratory;
mod sets;

use std::path::Path;

use anyhow::Result;
use bdl::report;

use self::laboratory::{Laboratory, STUDY_SECONDS};
use super::{Context, Findings, Part};

pub(super) use self::flags::Flags;

pub(super) const PART: Part = Part {
    name: "live",
    about: "New sets, the FF/HSP ablation and the fuel sweep, with real planner runs",
    files: &[],
    run,
};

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
