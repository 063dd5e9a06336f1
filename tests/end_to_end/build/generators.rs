//! Builds with outside generators that misbehave.

use bdl::exec::Digest;
use itertools::Itertools;

use super::{FROM_RECORDS, column, numbers, sound_set, with_records};
use crate::sandbox::{BDL, Sandbox};

/// The domain `towers`, whose generator is a script around blocksworld's.
pub(super) fn towers(script: &str) -> Sandbox {
    let sandbox = with_records("towers");
    sandbox.bdl("generate blocksworld n=3 --domain-file domain.pddl").success();
    let domain = sandbox.read("domain.pddl").replacen("(arm-empty)", "(arm-empty) (never)", 1);
    let spec = "domain towers\npddl \"domain.pddl\"\ncommand \"sh ./towers.sh {n} {seed}\"\n\
                param n = linear(base 5..10, slope 1..5)\n";
    let prelude =
        format!("n=$1 seed=$2\ntowers() {{ '{BDL}' generate blocksworld n=$n --seed $seed; }}");
    sandbox.write("domain.pddl", domain).write("towers.bdl", spec);
    sandbox.write("towers.sh", format!("{prelude}\n{script}\n"));
    sandbox
}

pub(super) fn build(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.bdl(&format!("build towers.bdl {FROM_RECORDS} --out bench")).success();
    sound_set(sandbox, "bench/towers", 30)
}

#[test]
fn a_generator_that_often_fails_gets_other_seeds() {
    let sandbox = towers("[ $((seed % 3)) = 0 ] && towers");
    assert!(numbers(&build(&sandbox), "seed").iter().all(|seed| seed % 3.0 == 0.0));
    sandbox.bdl("generate --from bench/towers --out elsewhere/deeper").success();
    assert_eq!(
        sandbox.read("elsewhere/deeper/towers/p30.pddl"),
        sandbox.read("bench/towers/p30.pddl")
    );
}

#[test]
fn failed_calls_are_shown_with_their_parameters_seeds_and_causes() {
    let sandbox =
        towers(r#"[ $((seed % 4)) != 0 ] && towers || { echo "$0: <no luck>" >&2; exit 3; }"#);
    let summary = sandbox.bdl(&format!("build towers.bdl {FROM_RECORDS} --out bench")).success();
    let set = sound_set(&sandbox, "bench/towers", 30);
    let (first, cause) =
        (&set["generator_failures"][0], "exited with code 3: ./towers.sh: <no luck>");
    let (blocks, seed) = (&first["parameters"]["n"], first["seeds"][0].as_u64().unwrap());
    assert_eq!((first["cause"].as_str(), seed % 4), (Some(cause), 0));
    assert!(summary.contains(&format!("such as n={blocks} --seed {seed}: {cause}")), "{summary}");
}

#[test]
fn a_generator_may_print_its_paths() {
    let sandbox =
        towers(r#"cd /; { echo "; $0 $3 in $OLDPWD, $(realpath "$0")"; towers; } > "$3""#);
    sandbox.write("towers.bdl", sandbox.read("towers.bdl").replace("{seed}", "{seed} {problem}"));
    assert_eq!(sandbox.bdl("check towers.bdl --json").json()[0]["randomness"], "seeded");
    build(&sandbox);
    let task = sandbox.read("bench/towers/p07.pddl");
    assert!(task.starts_with("; ./towers.sh ./problem.pddl in ., ./towers.sh\n"), "{task}");

    for file in ["towers.sh", "domain.pddl", "bench/towers/set.json"] {
        sandbox.write(format!("moved/{file}"), sandbox.read(file));
    }
    sandbox.bdl("generate --from moved/bench/towers --out same --trust").success();
    assert_eq!(sandbox.read("same/towers/p07.pddl"), task);
    sandbox.bdl("generate --from moved/bench/towers --out unseen --trust --seed 1").success();

    sandbox.write("alone/bench/towers/set.json", sandbox.read("bench/towers/set.json"));
    let regenerate = "generate --from alone/bench/towers --out found --trust";
    assert!(sandbox.bdl(regenerate).refusal().contains("--spec-folder"));
    sandbox.bdl(&format!("{regenerate} --spec-folder moved")).success();
    assert_eq!(sandbox.read("found/towers/p07.pddl"), task);
}

#[test]
fn a_set_whose_tasks_hold_the_folder_of_the_spec_still_comes_out() {
    let sandbox = towers(r#"echo "; $(realpath "$0")"; towers"#);
    let mut set = build(&sandbox);
    let script = fs_err::canonicalize(sandbox.path("towers.sh")).unwrap();
    let stored =
        sandbox.read("bench/towers/p01.pddl").replace("./towers.sh", script.to_str().unwrap());
    set["tasks"][0]["sha256"] = Digest::of_bytes(stored.as_bytes()).to_string().into();
    sandbox.write("bench/towers/set.json", set.to_string());
    sandbox.bdl("generate --from bench/towers --out same").success();
    assert_eq!(sandbox.read("same/towers/p01.pddl"), stored);
}

#[test]
fn pddl_that_other_planners_refuse_is_named_at_once_and_in_the_set() {
    let sandbox = towers("towers | sed 's/(:domain [^)]*)/(:domain other)/'");
    let output = sandbox.bdl(&format!("build towers.bdl {FROM_RECORDS} --out bench"));
    assert!(output.stderr.contains("warning: the problem names the domain `other`"));
    let note = "may refuse 30 of the tasks. In the first, the problem names the domain `other`";
    assert!(output.success().contains(note));
    assert!(sandbox.read("bench/towers/set.json").contains(note));
}

#[test]
fn a_generator_that_ignores_its_seed_still_gives_different_tasks() {
    let sandbox = towers("seed=1; towers");
    super::write_database(&sandbox, "towers", [|n| 5_f64.powf(n - 6.0), |n| 4_f64.powf(n - 6.0)]);
    assert!(column(&build(&sandbox), "parameters").iter().all_unique());
}

#[test]
fn sequences_stop_short_of_what_the_generator_cannot_make() {
    let sandbox = towers("[ $n -le 30 ] && towers");
    assert!(numbers(&build(&sandbox), "parameters/n").iter().all(|&n| n <= 30.0));
}

#[test]
fn a_generator_that_always_fails_is_one_error() {
    let sandbox = towers("echo 'no licence' >&2; exit 3");
    let error = sandbox.bdl("build towers.bdl --time-limit 1s --out bench").refusal();
    assert!(error.contains("no licence") && error.matches("error: ").count() == 1, "{error}");
    assert!(!sandbox.path("bench").exists());
}

#[test]
fn tasks_without_a_witness_are_tried_and_unsolvable_ones_drawn_again() {
    let sandbox =
        towers("[ $((seed % 3)) != 0 ] && towers || towers | sed 's/(:goal *(and/& (never)/'");
    let build = "build towers.bdl --time-limit 2s --budget 3s --tasks 10 --out bench";
    let summary = sandbox.bdl(build).success();
    let set = sound_set(&sandbox, "bench/towers", 10);
    assert!(numbers(&set, "seed").iter().all(|seed| seed % 3.0 != 0.0), "{summary}");
    assert_eq!(set["tasks"][0]["solvable"], "planner");
    assert!(summary.contains("ended as `unsolvable`; none counts as hard"), "{summary}");
}

#[test]
fn tasks_of_a_generator_that_is_called_solvable_are_not_tried() {
    let sandbox = towers("towers");
    sandbox.write("towers.bdl", sandbox.read("towers.bdl").replace("}\"", "}\" solvable"));
    let cost = sandbox.bdl("build towers.bdl --time-limit 10s --out bench --dry-run --json").json();
    assert_eq!(cost["most_planner_seconds"], 100.0);
    build(&sandbox);
    sandbox.bdl("generate --from bench/towers --out copy --seed 1").success();
    for set in ["bench/towers/set.json", "copy/towers/set.json"] {
        assert_eq!(column(&sandbox.read_json(set), "solvable"), ["spec"; 30]);
    }
}

#[test]
fn probes_are_made_again_when_a_generator_changes_out_of_sight() {
    let sandbox = towers("[ $n -gt 5 ] && n=$((n + $(cat \"$(dirname \"$0\")/extra\"))); towers");
    for extra in [0.0_f64, 1.0] {
        sandbox.write("extra", extra.to_string());
        let build = "build towers.bdl --time-limit 1s --budget 1s --tasks 4 --out bench --force";
        sandbox.bdl(build).success();
        for probe in sound_set(&sandbox, "bench/towers", 4)["probes"].as_array().unwrap() {
            let blocks = probe["parameters"]["n"].as_f64().unwrap();
            assert_eq!(probe["size"], if blocks > 5.0 { blocks + extra } else { blocks });
        }
    }
}
