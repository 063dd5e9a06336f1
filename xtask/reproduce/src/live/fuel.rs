//! Hoffmann's sweep of Nomystery: the same tasks, with less and less fuel to spare.

use anyhow::{Context, Result};
use bdl::{report::Item, stats::mean};
use itertools::Itertools;

use super::laboratory::{Laboratory, STUDY_SECONDS, read, reported};
use crate::{Check, Findings, Tolerance::AtLeast};

const HELD: [&str; 4] = ["locations=9", "packages=9", "edgefactor=1.5", "edgeweight=25"];
/// The fuel, as a multiple of what is needed.
const FUEL: [f64; 5] = [1.0, 1.1, 1.25, 1.5, 2.0];
const SEEDS: usize = 10;
/// FF's own search, and a complete one with the same heuristic.
const PLANNERS: [&str; 2] = ["ehc", "lazy-ff"];
pub(super) const RUNS: usize = FUEL.len() * SEEDS * PLANNERS.len();

/// A drop in coverage by so many points is one that nobody would overlook.
const CLEAR_DROP: f64 = 30.0;

pub(super) fn run(laboratory: &Laboratory, findings: &mut Findings) -> Result<()> {
    eprintln!("  the fuel sweep");
    let out = laboratory.folder.join("fuel");
    let mut sweep = laboratory.command("sweep", STUDY_SECONDS, &out);
    sweep.arg("nomystery").args(HELD).arg(format!("--seeds={SEEDS}"));
    sweep.arg(format!("--vary=constrainedness={}", FUEL.iter().join(",")));
    bdl_checkout::run(sweep.args(PLANNERS.map(|planner| format!("--planner={planner}"))))?;
    let results = &read(out)?;

    let percent_solved = |planner: &str, fuel: f64| {
        let column = results.planner(planner)?;
        let has_fuel = |&task: &usize| {
            results.tasks()[task].sweep().is_some_and(|(_, value)| value.parse() == Ok(fuel))
        };
        let runs = results.all_tasks().filter(has_fuel).map(|task| results.run(task, column));
        mean(runs.map(|run| 100.0 * f64::from(run.is_solved())))
    };
    let [least, .., most] = FUEL;
    let check = |planner| {
        let ends = percent_solved(planner, most).zip(percent_solved(planner, least));
        let (ample, scarce) = ends.with_context(|| format!("the sweep lacks runs of {planner}"))?;
        let label =
            format!("{planner}: points of coverage lost from {most} times the fuel to {least}");
        anyhow::Ok(Check::target(label, ample - scarce, CLEAR_DROP, AtLeast(0.0)))
    };
    findings.check(
        "live-fuel",
        "Nomystery with less and less fuel (real planners)",
        "Hoffmann (2011) changes only the ratio of available to needed fuel. A relaxed plan ignores \
         that fuel is used up, so such planners should fail as the ratio nears 1. His result is a \
         plot for other planners, so only its direction can be compared.",
        PLANNERS.into_iter().map(check).collect::<Result<Vec<_>>>()?,
    );
    let plot = reported(results, "sweep-plot")?;
    findings.show("live-fuel-plot", Item { title: "Nomystery by fuel".to_owned(), ..plot });
    Ok(())
}
