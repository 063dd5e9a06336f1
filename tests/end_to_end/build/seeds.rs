//! Which seeds a set's tasks get, and their witnesses.

use bdl::domain::Registry;
use itertools::Itertools;

use super::{FROM_RECORDS, contents, generators::towers, numbers, with_records};

#[test]
fn sets_and_their_copies_have_typical_tasks() {
    let sandbox = with_records("blocksworld");
    sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench")).success();
    sandbox.bdl("generate --from bench/blocksworld --out copy --seed 1").success();
    let domain = Registry::built_in().find("blocksworld").unwrap();
    for folder in ["bench", "copy"] {
        let set = sandbox.read_json(format!("{folder}/blocksworld/set.json"));
        assert!(numbers(&set, "seed").iter().all(|&seed| seed >= 1e6));
        let (mut ours, mut any) = (0.0, 0.0);
        for (n, length) in numbers(&set, "parameters/n").iter().zip(numbers(&set, "upper_bound")) {
            let parameters = domain.spec().from_pairs([("n", n.to_string())]).unwrap();
            let witness = |seed| domain.generate(&parameters, seed).unwrap().witness.unwrap();
            let lengths = (0..50).map(|seed| witness(seed).lines().count() as f64).collect_vec();
            let mean = lengths.iter().sum::<f64>() / 50.0;
            ours += (length - mean).powi(2);
            any += lengths.iter().map(|length| (length - mean).powi(2)).sum::<f64>() / 50.0;
        }
        assert!(ours < any / 2.0, "{folder}: {ours} against {any}");
    }
}

#[test]
fn witnesses_are_written_on_request() {
    let sandbox = with_records("blocksworld");
    let build = format!("build blocksworld {FROM_RECORDS} --out bench");
    sandbox.bdl(&build).success();
    sandbox.write("bench/blocksworld/p02.plan", "; mine\n");
    let error = sandbox.bdl(&format!("{build} --witnesses")).refusal();
    assert!(error.contains("p02.plan`: it is not the task's witness"), "{error}");
    fs_err::remove_file(sandbox.path("bench/blocksworld/p02.plan")).unwrap();

    sandbox.bdl(&format!("{build} --witnesses")).success();
    sandbox.bdl("generate --from bench/blocksworld --out same --witnesses").success();
    assert_eq!(contents(&sandbox, "same/blocksworld"), contents(&sandbox, "bench/blocksworld"));
    sandbox.bdl("generate --from bench/blocksworld --out copy --witnesses --seed 1").success();
    for set in ["bench/blocksworld", "copy/blocksworld"] {
        sandbox.bdl(&format!("validate {set}/domain.pddl {set}/p30.pddl {set}/p30.plan")).success();
    }
}

#[test]
fn witnesses_that_cannot_come_are_refused_before_any_work() {
    let sandbox = towers("towers");
    let error = sandbox.bdl("build towers.bdl --witnesses --out bench").refusal();
    assert!(error.contains("come without witness plans"), "{error}");
}
