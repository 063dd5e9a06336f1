//! Builds with outside generators that hang.

use itertools::Itertools;

use super::{
    FROM_RECORDS, contents,
    generators::{build, towers},
    numbers,
};
use crate::sandbox::Sandbox;

/// Its generator notes each call for which `condition` holds in the file `hangs`, and then waits.
fn hanging_if(condition: &str) -> Sandbox {
    let hang = r#"echo "$n $seed" >> "$(dirname "$0")/hangs"; exec sleep 600"#;
    let sandbox = towers(&format!("if {condition}; then {hang}; fi; towers"));
    sandbox.write("towers.bdl", sandbox.read("towers.bdl").replace("}\"", "}\" within 2"));
    sandbox
}

#[test]
fn a_seed_that_hangs_is_passed_over_and_paid_for_once() {
    // One call for the smallest task, one for a probe and one for the set.
    let once = |name, seeds| format!(r#"{{ [ {seeds} ] && mkdir "$(dirname "$0")/{name}"; }}"#);
    let again = r#"grep -qx "$n $seed" "$(dirname "$0")/hangs""#;
    let (probe, task) = (once("probe", "$seed -gt 40"), once("task", "$seed -gt 1000000"));
    let sandbox = hanging_if(&format!("[ $seed = 1 ] || {again} || {probe} || {task}"));
    let build = "build towers.bdl --time-limit 0.5s --budget 1s --tasks 10 --out bench";
    let output = sandbox.bdl(build);
    assert!(output.stderr.contains("and 30s more if a generator hangs"), "{}", output.stderr);
    let summary = output.success();
    assert!(summary.contains("reached the wall-clock limit"), "{summary}");
    let (hangs, files) = (sandbox.read("hangs"), contents(&sandbox, "bench/towers"));
    assert_eq!(hangs.lines().count(), 3);
    for (_, seed) in hangs.lines().filter_map(|line| line.split_once(' ')) {
        assert!(files["set.json"].contains(&format!(" {seed}")), "{seed}");
    }

    assert_eq!(sandbox.bdl(build).success(), summary);
    assert_eq!((sandbox.read("hangs"), contents(&sandbox, "bench/towers")), (hangs, files));
}

#[test]
fn a_generator_that_hangs_at_the_start_is_tried_again_once_mended() {
    let sandbox = hanging_if(r#"[ ! -e "$(dirname "$0")/mended" ]"#);
    let error = sandbox.bdl(&format!("build towers.bdl {FROM_RECORDS} --out bench")).refusal();
    assert!(error.contains("wall-clock limit"), "{error}");
    assert_eq!(sandbox.read("hangs"), "5 1\n5 2\n5 3\n");
    sandbox.write("mended", "");
    assert_eq!(numbers(&build(&sandbox), "seed").len(), 30);
}

#[test]
fn a_build_stops_when_its_time_for_hangs_is_lost_and_goes_on_from_there() {
    // The first seed for each number of blocks hangs, and the very first takes 20 s to do so.
    let first = r#""$(dirname "$0")/first-$n""#;
    let sandbox =
        hanging_if(&format!("[ -e {first} ] || echo $seed > {first}; [ $seed = $(cat {first}) ]"));
    sandbox.write("towers.bdl", sandbox.read("towers.bdl").replace("within 2", "within 10"));
    let build = || sandbox.bdl(&format!("build towers.bdl {FROM_RECORDS} --out bench"));
    let error = build().refusal();
    assert!(error.contains("used up the 30s allowed for calls that hang"), "{error}");
    assert!(std::iter::repeat_with(build).take(9).any(|it| !it.stderr.contains("error: ")));
    assert!(sandbox.read("hangs").lines().all_unique());
}
