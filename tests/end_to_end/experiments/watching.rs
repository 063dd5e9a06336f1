//! Reports on an experiment that is still running.

use super::bench::{Bench, wait_until};

#[test]
fn a_report_shows_the_runs_so_far_and_earlier_results_are_kept_once() {
    let bench = Bench::new(3);
    bench.experiment("--planner lmcut");
    bench.planner("it", "grep -q spare-3 problem.pddl && await $SANDBOX/go; solve", "");
    let mut running = bench.start("run suite --out exp --planner it --jobs 1");
    let coverage = || bench.bdl("report exp --only coverage").stdout;
    // No run ends after the second, so nothing but the clock can have brought it into the results.
    wait_until(|| coverage().contains("2 of 2"));
    assert!(bench.bdl("report exp").success().contains("Missing: 1 of 3 runs."));

    bench.write("go", "");
    assert!(running.wait().unwrap().success());
    assert!(bench.bdl("report exp --format csv").success().ends_with("Total,3,3\n"));
    assert!(bench.read("exp/properties.previous").contains("lmcut"));
    assert!(!bench.path("exp/properties.previous-2").exists());
}
