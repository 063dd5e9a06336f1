//! Fast Downward and VAL read what we write.

use super::generate;
use crate::sandbox::{Sandbox, val_accepts};

/// Without types, with a constant, and with costs from a function.
const DOMAINS: [(&str, &str); 3] = [
    ("blocks", "blocksworld n=6"),
    ("snacks", "childsnack num_children=2 const_ratio=1 num_trays=2 gluten_factor=0.6"),
    (
        "lifts",
        "elevators num_areas=2 area_size=2 passengers=3 fast_elevators=1 slow_elevators=1 \
         fast_cost=3 stop_fast_cost=1 fast_capacity=3 slow_cost=1 stop_slow_cost=5 slow_capacity=2",
    ),
];

#[test]
#[ignore = "needs Fast Downward and VAL"]
fn macros_keep_the_optimal_cost_and_val_accepts_the_plans_before_and_after() {
    let sandbox = Sandbox::new();
    for (folder, call) in DOMAINS {
        generate(&sandbox, &format!("small/{folder}"), call, 4);
    }
    let lessons = sandbox.bdl("reformulation learn small --out learned --json").json();
    for lesson in lessons.as_array().unwrap() {
        let macros = lesson["findings"]["macros"].as_array().unwrap();
        assert!(macros.iter().any(|finding| finding["rejection"].is_null()), "{lesson}");
    }
    let firsts = DOMAINS.map(|(folder, _)| format!("small/{folder}:p1")).join(" ");
    sandbox
        .bdl(&format!("run {firsts} --planner fd:lmcut+learned/macros.json --out exp"))
        .success();
    for record in sandbox.read_json("exp/properties").as_object().unwrap().values() {
        let folder = format!("small/{}", record["domain"].as_str().unwrap());
        let plan = format!("plan {folder}/domain.pddl {folder}/p1.pddl --planner lmcut --json");
        let optimal = sandbox.bdl(&plan).json()["cost"].as_f64().unwrap();
        assert_eq!(record["cost"], optimal, "{record}");
    }

    sandbox.bdl(&format!("reformulation apply learned/both.json {firsts} --out changed")).success();
    sandbox.bdl("run changed --planner fd:lama-first --out outside").success();
    for record in sandbox.read_json("outside/properties").as_object().unwrap().values() {
        let name = record["domain"].as_str().unwrap();
        let plan = format!("outside/runs/fd:lama-first/{name}/p1.pddl.plan");
        let accepts = |root: &str, plan: &str| {
            let [domain, problem] =
                ["domain", "p1"].map(|file| sandbox.path(format!("{root}/{name}/{file}.pddl")));
            val_accepts(&domain, &problem, &sandbox.path(plan))
        };
        assert!(accepts("changed", &plan), "{name}");
        let task = format!("small/{name}/domain.pddl small/{name}/p1.pddl");
        let restored =
            sandbox.bdl(&format!("reformulation restore learned/both.json {task} {plan}"));
        sandbox.write("restored", restored.success());
        assert!(accepts("small", "restored"), "{name}");
    }
}
