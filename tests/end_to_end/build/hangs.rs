//! Builds with outside generators that hang.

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
fn a_build_ends_when_the_time_that_it_allowed_for_hangs_is_lost() {
    // Every other call hangs, so no task runs out of seeds.
    let turn = r#""$(dirname "$0")/turn""#;
    let sandbox = hanging_if(&format!("! mkdir {turn} && rmdir {turn}"));
    let build = format!("build towers.bdl {FROM_RECORDS} --out bench");
    let error = sandbox.bdl(&build).refusal();
    assert!(error.contains("used up the 30s allowed for that"), "{error}");
    // At the spec's limit of 4 s on the clock, only 8 would have fitted.
    assert!(sandbox.read("hangs").lines().count() > 8);
}
