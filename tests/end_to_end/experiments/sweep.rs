//! Experiments over one generator parameter, and over our own sets.

use serde_json::json;

use super::bench::{Bench, DOMAIN, column, problem};

#[test]
fn a_sweep_varies_one_parameter_and_holds_the_rest() {
    let bench = Bench::new(0);
    let output = bench.bdl("sweep barman num_ingredients=3 --vary num_cocktails=2..3 --seeds 2 --planner lazy-ff --out exp");
    assert!(output.stderr.starts_with("holding num_shots=4 num_ingredients=3\n"), "{output:?}");
    let runs = bench.runs();
    assert_eq!([column(&runs, "sweep_value"), column(&runs, "sweep_seed")], ["2 2 3 3", "1 2 1 2"]);
    assert_eq!(
        runs[3]["parameters"],
        json!({"num_cocktails": 3, "num_shots": 4, "num_ingredients": 3})
    );
    assert_eq!(column(&runs, "coverage"), "1 1 1 1");

    let again = bench.bdl("run exp/tasks --planner lazy-ff --out again --json").json();
    assert_eq!([&again["runs"], &again["reused"]], [4, 4]);

    bench
        .bdl("sweep barman --vary num_cocktails=1 --seeds 1 --planner lazy-ff --out exp")
        .success();
    assert_eq!(
        bench.bdl("run exp/tasks --planner blind --out again --dry-run --json").json()["runs"],
        1
    );
}

#[test]
fn a_failed_generator_is_a_gap_and_an_ignored_seed_adds_nothing() {
    let bench = Bench::new(0);
    let spec = "domain lamps\npddl \"domain.pddl\"\ncommand \"sh ./make.sh {n} {seed}\"\nparam n = linear(base 1..2, slope 1)";
    let generator =
        format!("[ $1 = 2 ] && exit 1\necho '{}' | sed s/spare-0/spare-$1/", problem(0, "(on a)"));
    bench.write("lamps.bdl", spec).write("domain.pddl", DOMAIN).write("make.sh", generator);
    bench.bdl("sweep lamps.bdl --vary n=1,2,3 --seeds 2 --planner blind --out exp").success();
    assert_eq!(column(&bench.runs(), "outcome"), "solved generator-failed generator-failed solved");
    bench.bdl("sweep lamps.bdl --vary n=2 --planner blind --out other").refusal();
}

#[test]
fn a_wrong_sweep_is_refused() {
    let bench = Bench::new(0);
    let refusal = |arguments| {
        bench.bdl(&format!("sweep barman {arguments} --planner blind --out exp")).refusal()
    };
    assert!(refusal("--vary num_coctails=1,2").contains("did you mean `num_cocktails`?"));
    assert!(refusal("--vary num_cocktails=1,x").contains("not `x`"));
    assert!(refusal("num_shots=3 --vary num_cocktails=1..5").contains("num_shots > num_cocktails"));
    assert!(!bench.path("exp").exists());
}

#[test]
fn a_set_gives_its_sizes_and_parameters() {
    let bench = Bench::new(0);
    bench.bdl("build gripper --tasks 3 --time-limit 1s --budget 1s --out bench").success();
    bench.write("bench/gripper/p03.pddl", bench.read("bench/gripper/p02.pddl"));
    bench.bdl("run bench --planner nothing=true --out exp").success();
    let (set, runs) = (bench.read_json("bench/gripper/set.json"), bench.runs());
    assert_eq!(
        [&runs[1]["size"], &runs[1]["parameters"]],
        [&set["tasks"][1]["size"], &set["tasks"][1]["parameters"]]
    );
    assert_eq!(runs[2]["parameters"], json!(null));
}
