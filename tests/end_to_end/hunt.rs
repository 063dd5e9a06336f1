//! `bdl hunt` on planners with planted faults.

use serde_json::Value;

use crate::sandbox::{BDL, Sandbox};

/// Each has a domain that can show it, the kind of finding, and a script. That has the task in `$1`
/// and `$2` and the plan in `$3`. `plan` runs one of our planners, and `draft` writes to `steps`.
const FAULTS: [(&str, &str, &str, &str); 10] = [
    ("an inadmissible heuristic", "blocksworld", "suboptimal", "plan 'astar(heuristic=hadd)'"),
    ("ignored costs", "transport", "suboptimal", "sed -i '/:metric/d' $2; plan lmcut"),
    (
        "a lost delete effect",
        "gripper",
        "invalid-plan",
        "sed -i 's/(not (free [^)]*))//' $1; plan lmcut",
    ),
    (
        "a delete effect too many",
        "gripper",
        "unsolvable",
        "sed -i 's/(not (free /(not (ball ?ball)) &/' $1; plan lmcut",
    ),
    ("a lost last step", "ferry", "invalid-plan", "draft && sed '$d' steps > $3"),
    ("steps in reverse", "miconic", "invalid-plan", "draft && tac steps > $3"),
    (
        "swapped arguments",
        "visitall",
        "invalid-plan",
        r"draft && sed -E 's/ (\S+) (\S+)\)/ \2 \1)/' steps > $3",
    ),
    (
        "a bound on the depth",
        "blocksworld",
        "unsolvable",
        "draft && [ $(wc -l < steps) -lt 7 ] && cp steps $3",
    ),
    (
        "a full buffer",
        "spanner",
        "crash",
        "draft || exit; [ $(wc -l < steps) -gt 4 ] && kill -SEGV $$; cp steps $3",
    ),
    (
        "a failed assertion",
        "ferry",
        "crash",
        "grep -q '(not' $1 && { echo \"bad literal at byte $(wc -c < $1)\"; exit 3; }; plan lmcut",
    ),
];

fn with_planner(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let plan = format!("d=$1 p=$2 f=$3; plan() {{ {BDL} plan $d $p --plan $f --planner \"$1\"; }}");
    let draft = "draft() { f=found; plan lmcut && sed '/^;/d' found > steps; }";
    let table = "command = 'sh ./mine.sh {domain} {problem} {plan}'\nfiles = []\noptimal = true\nexit-codes = { unsolvable = [1] }";
    sandbox
        .write("mine.sh", format!("{plan}\n{draft}\n{script}\n"))
        .write("bdl.toml", format!("[planners.mine]\n{table}"));
    sandbox
}

fn hunt(sandbox: &Sandbox, flags: &str) -> Value {
    let output = sandbox.bdl(&format!("hunt {flags} --wall-limit 5m --out faults --json"));
    let summary: Value =
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert_eq!(output.code, Some(i32::from(summary["findings"][0].is_object())), "{output:?}");
    summary
}

#[test]
fn each_planted_fault_is_found_and_shrunk_to_ten_objects() {
    for (fault, domain, kind, script) in FAULTS {
        let summary =
            hunt(&with_planner(script), &format!("--planner mine --domain {domain} --budget 60s"));
        let finding = &summary["findings"][0];
        assert!(finding["kind"] == kind && finding["is_minimal"] == true, "{fault}: {summary}");
        assert!(finding["objects"][1].as_u64().unwrap() <= 10, "{fault}: {summary}");
    }
}

#[test]
fn a_finding_proves_its_point_and_shows_again_until_it_is_mended() {
    let sandbox = with_planner(FAULTS[0].3);
    let flags = "--planner mine --domain blocksworld --domain depots --budget 60s";
    let summary = hunt(&sandbox, flags);
    assert_eq!(summary["findings"][0]["found_in"].as_array().unwrap().len(), 2, "{summary}");
    let cost = |plan| {
        let task = "faults/suboptimal/domain.pddl faults/suboptimal/problem.pddl";
        sandbox.bdl(&format!("validate {task} faults/suboptimal/{plan} --json")).json()["cost"]
            .as_f64()
    };
    assert!(cost("proof.plan") < cost("planner.plan"));

    let runs = || sandbox.bdl("status --json").json()["runs"].clone();
    let before = runs();
    assert_eq!((hunt(&sandbox, flags), runs()), (summary, before));

    let again = sandbox
        .read("faults/suboptimal/README.txt")
        .lines()
        .last()
        .unwrap()
        .replacen("bdl", BDL, 1);
    let code = || {
        sandbox.run(sandbox.command("sh").args(["-c", &again]).env("TMPDIR", sandbox.path(""))).code
    };
    assert_eq!(code(), Some(1));
    sandbox.write("mine.sh", sandbox.read("mine.sh").replace("hadd", "hmax"));
    assert_eq!(code(), Some(0));
}

#[test]
fn a_large_task_of_the_users_is_shrunk() {
    let sandbox = with_planner(&FAULTS[2].3.replace("lmcut", "lama"));
    sandbox.write(
        "big/p.pddl",
        sandbox.bdl("generate gripper n=60 --domain-file big/domain.pddl").success(),
    );
    let finding = &hunt(&sandbox, "--planner mine --from big/p.pddl")["findings"][0];
    assert!(
        finding["objects"][0] == 64 && finding["objects"][1].as_u64().unwrap() <= 6,
        "{finding}"
    );
}

#[test]
fn a_sound_planner_is_not_accused_and_unsupported_is_no_finding() {
    let summary =
        hunt(&Sandbox::new(), "--planner lmcut --domain ferry --domain counters --budget 1s");
    assert!(summary["findings"][0].is_null() && summary["skipped"][0] == "counters", "{summary}");
    assert!(summary["tasks"].as_u64().unwrap() > 3, "{summary}");
    let refusal = with_planner("exit 0")
        .bdl("hunt --planner mine --domain gripper --budget 0.1s --out x")
        .refusal();
    assert!(refusal.contains("nothing was checked"), "{refusal}");
}

#[test]
fn a_task_that_was_not_checked_is_neither_a_finding_nor_a_pass() {
    let refusal = |script, edit: fn(String) -> String, budget| {
        let sandbox = with_planner(script);
        let problem = sandbox.bdl("generate gripper n=2 --domain-file t/domain.pddl").success();
        sandbox.write("t/p.pddl", edit(problem));
        let command = format!("hunt --planner mine --from t/p.pddl --budget {budget} --out faults");
        sandbox.bdl(&command).refusal()
    };
    let typo = refusal("exit 3", |problem| problem.replace("(free", "(fre"), "10s");
    assert!(typo.contains("`fre`"), "{typo}");
    let spent = refusal("exit 3", |problem| problem, "1ms");
    assert!(spent.contains("the budget ended"), "{spent}");
    let garbled = refusal("echo '((( x' > $3", |problem| problem, "10s");
    assert!(garbled.contains("cannot be checked"), "{garbled}");
}

#[test]
fn an_anytime_planner_that_is_cut_off_has_not_claimed_its_plan_to_be_cheapest() {
    let detour = "(move rooma roomb) (move roomb rooma)";
    let sandbox = with_planner(&format!(
        "draft; (echo '{detour}'; cat steps) > $3.1; cp $3.1 $3.2; while :; do :; done"
    ));
    let problem = sandbox.bdl("generate gripper n=2 --domain-file t/domain.pddl").success();
    sandbox.write("t/p.pddl", problem);
    let summary = hunt(&sandbox, "--planner mine --from t/p.pddl --time-limit 0.5s");
    assert!(summary["findings"][0].is_null(), "{summary}");
}

#[test]
fn a_race_says_where_each_planner_wins() {
    let sandbox = Sandbox::new();
    let summary = hunt(
        &sandbox,
        "--planner blind --slower-than lama --domain gripper --budget 8s --no-shrink",
    );
    assert_eq!(summary["findings"][0]["kind"], "slower");
    let page = sandbox.read("faults/races.html");
    assert!(
        page.contains("lama wins") && page.contains("with n &gt;= ") && page.contains("<svg"),
        "{page}"
    );
}
