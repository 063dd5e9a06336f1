//! Generators that are compiled in.

use itertools::Itertools;
use serde_json::json;

use crate::sandbox::Sandbox;

const BARMAN: &str = "barman num_cocktails=2 num_ingredients=3 num_shots=4";

#[test]
fn every_listed_domain_passes_its_check() {
    let sandbox = Sandbox::new();
    let list = sandbox.bdl("domains --json").json();
    let list = list.as_array().unwrap();
    assert!(list.contains(&json!({ "name": "gripper", "parameters": ["n"] })));
    assert_eq!(sandbox.bdl("domains").success().lines().count(), list.len());

    let names = list.iter().map(|domain| domain["name"].as_str().unwrap()).join(" ");
    let output = sandbox.bdl(&format!("check {names} --json"));
    assert_eq!(output.stderr, "");
    let checkups = output.json();
    assert_eq!(checkups.as_array().unwrap().len(), list.len());
    for checkup in checkups.as_array().unwrap() {
        assert_eq!(checkup["samples"].as_array().unwrap().len(), 2, "{checkup}");
        assert!(checkup["trials"][0]["witness_cost"].as_f64().unwrap() > 0.0, "{checkup}");
    }
}

#[test]
fn a_task_comes_with_its_domain_and_a_valid_plan() {
    let sandbox = Sandbox::new();
    let generate = |flags: &str| sandbox.bdl(&format!("generate {BARMAN} {flags}")).success();
    let problem = generate("--seed 7 --plan plan --domain-file domain.pddl");
    sandbox.write("problem.pddl", &problem);
    sandbox.bdl("validate domain.pddl problem.pddl plan").success();
    assert_eq!(generate("--seed 7"), problem);
    assert_ne!(generate("--seed 8"), problem);
}

#[test]
fn a_spec_gives_a_built_in_generator_other_ranges() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "small.bdl",
        "domain barman
         param num_ingredients = 3
         param num_shots = linear(base 4..6, slope 0.5..1)
         param num_cocktails = num_shots - 2",
    );
    insta::assert_snapshot!(sandbox.bdl("check small.bdl").success().lines().take(9).join("\n"), @"
    domain barman
      param num_ingredients = 3
      param num_shots = linear(base 4..6, slope 0.5..1)
      param num_cocktails = num_shots - 2
    A sample sequence (num_shots: base 4, slope 1):
      task             1  2  3  4  5  6  ...  30
      num_ingredients  3  3  3  3  3  3  ...   3
      num_shots        4  5  6  7  8  9  ...  33
      num_cocktails    2  3  4  5  6  7  ...  31
    ");
    assert_eq!(
        sandbox.bdl(&format!("generate {}", BARMAN.replace("barman", "small.bdl"))).success(),
        sandbox.bdl(&format!("generate {BARMAN}")).success()
    );

    sandbox.write("copy.bdl", sandbox.bdl("domains barman").success());
    assert_eq!(sandbox.bdl("check copy.bdl").success(), sandbox.bdl("check barman").success());
}

#[test]
fn mistakes_are_explained() {
    let sandbox = Sandbox::new();
    sandbox
        .write("typo.bdl", "domain griper\nparam n = 1")
        .write("extra.bdl", "domain gripper\nparam n = 1\nparam rooms = 2")
        .write("real.bdl", "domain gripper\nparam n = 3 / 2")
        .write("none.bdl", "domain gripper")
        .write("flat.bdl", "domain gripper\nparam n = choice(1, 2)")
        .write(
            "narrow.bdl",
            "domain gripper\nparam n = linear(base 1..5, slope 1)\nrestrict n > 9",
        );
    let commands = [
        "check barmen",
        "check flat",
        "check missing.bdl",
        "check typo.bdl",
        "check extra.bdl",
        "check real.bdl",
        "check none.bdl",
        "check flat.bdl",
        "check narrow.bdl",
        "generate gripper",
        "generate gripper n=many",
        "generate gripper n=3 --plan .",
    ];
    let refusals =
        commands.map(|it| format!("$ bdl {it}\n{}", sandbox.bdl(it).refusal())).join("\n");
    insta::assert_snapshot!(refusals);
}

#[test]
fn parameters_outside_the_rules_or_the_limits_are_refused() {
    let sandbox = Sandbox::new();
    let refusal =
        sandbox.bdl("generate barman num_cocktails=4 num_ingredients=3 num_shots=4").refusal();
    assert!(refusal.contains("not true for num_cocktails=4 num_shots=4"), "{refusal}");
    assert!(sandbox.bdl("generate gripper n=9000000000000").refusal().contains("too large"));
}

#[test]
fn generate_takes_either_a_domain_or_a_set() {
    let sandbox = Sandbox::new();
    for (flags, complaint) in [
        ("", "<DOMAIN>"),
        ("--from set.json", "--out <DIR>"),
        ("gripper n=1 --out out", "cannot be used with"),
        ("gripper --from set.json --out out", "cannot be used with"),
        ("--from set.json --out out", "failed to open file `set.json`"),
    ] {
        let refusal = sandbox.bdl(&format!("generate {flags}")).refusal();
        assert!(refusal.lines().take(2).any(|line| line.contains(complaint)), "{refusal}");
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_domain_file_of_ones_own_is_never_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("domain.pddl", "(define (domain mine))");
    sandbox.bdl("generate gripper n=4 --domain-file domain.pddl").refusal();
    assert_eq!(sandbox.read("domain.pddl"), "(define (domain mine))");
    for (domain, flag) in [("gripper", "--force"), ("blocksworld", "")] {
        sandbox.bdl(&format!("generate {domain} n=4 --domain-file domain.pddl {flag}")).success();
        assert!(sandbox.read("domain.pddl").contains(&format!("(domain {domain}")));
    }
}

#[test]
fn a_domain_that_is_written_for_each_task_needs_no_force() {
    let sandbox = Sandbox::new();
    for orders in [5, 6] {
        let task = format!("openstacks density=20 products=5 orders={orders}");
        sandbox.bdl(&format!("generate {task} --domain-file d.pddl")).success();
    }
    assert!(
        sandbox.read("d.pddl").contains("o6") && !sandbox.read("d.pddl.previous").contains("o6")
    );
}
