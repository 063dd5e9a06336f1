//! Our forecasts against Autoscale's, in the replay of `bench frontier`.

use anyhow::Result;
use bdl_simulate::{
    frontier::{Figures, PROBES, Replay},
    released,
};

use super::{
    Check, Context, Findings, Part,
    Tolerance::{AtLeast, AtMost, Within},
};

pub(super) const PART: Part = Part {
    name: "frontier",
    about: "Forecasts of which released tasks are solved, against Autoscale's (replay)",
    files: &["autoscale/data/smac/", "autoscale/data/runs/2022-03-03-"],
    run,
};

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    let report = context.step("forecasting the released sets", || {
        let sets = released::of_21_11(&context.files("/runs/"))?;
        Ok(Replay::read(&context.files("/smac/"), &sets)?.report(PROBES, Default::default()))
    })?;
    let Figures { accuracy, median_log2_error: error, solved_error: miscount } = report.ours;
    let theirs = &report.autoscale;
    let (no_lower, no_higher) = (AtLeast(0.0), AtMost(0.0));
    let intervals = "Share of times in our 80% intervals";
    let checks = [
        Check::target("Accuracy, against Autoscale's", accuracy, theirs.accuracy, no_lower),
        Check::target(
            "Error in time, against Autoscale's",
            error,
            theirs.median_log2_error,
            no_higher,
        ),
        Check::target(
            "Error in coverage, against Autoscale's",
            miscount,
            theirs.solved_error,
            no_higher,
        ),
        Check::target("Accuracy", accuracy, 0.87, no_lower),
        Check::target("Error in time", error, 0.8, no_higher),
        Check::target("Error in coverage", miscount, 1.7, no_higher),
        Check::target(intervals, report.interval_coverage, 0.8, no_lower).known_to_miss(true),
        Check::baseline(intervals, report.interval_coverage, 0.74, AtLeast(0.01)),
        Check::baseline("Autoscale's error in coverage", theirs.solved_error, 3.481, Within(0.001)),
    ];
    findings.check(
        "frontier-forecasts",
        "Where a set stops being solvable (replay)",
        &format!(
            "The model learns from Autoscale's tuning runs, and looks up at most {PROBES} tasks of \
             each of {} released sets; Autoscale's published estimates had no such help. Accuracy \
             (solved or not) and the error in time (median, in doublings) are over the {} other \
             tasks that Autoscale put above 180 s. The error in coverage is the mean, in tasks of 30.",
            report.sets, report.tasks_judged
        ),
        checks.map(|check| check.decimals(3)),
    );
    Ok(())
}
