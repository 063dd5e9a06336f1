//! Training, the file, and its explanation.

use insta::assert_snapshot;

use super::sandbox;
use crate::sandbox::Sandbox;

#[test]
fn a_static_portfolio_is_a_short_file() {
    let sandbox = sandbox();
    assert_snapshot!(sandbox.bdl("portfolio train runs.csv --method optimal --out new/p.json").success(), @"
    One schedule, for coverage within 100 s, learned by optimal:effort=2000 from 60 tasks in 6 domains.

    Its score of 46 is proven best.

    It solves 46 of those tasks in simulation; `bdl portfolio evaluate` says what to expect on others.

    Schedule
      planner  seconds  when
    ──────────────────────────────────────────────────────────────────────
      quick       1.22  █·················································
      narrow      98.8  ·█████████████████████████████████████████████████
    ");
    assert_snapshot!(sandbox.read("new/p.json"), @r#"
    {
     "version": 1,
     "method": "optimal:effort=2000",
     "target": "coverage",
     "time_limit": 100.0,
     "schedule": [
      {"planner":"quick","seconds":1.2222222222222223},
      {"planner":"narrow","seconds":98.77777777777777}
     ],
     "gap": {
      "score": 46.0,
      "bound": 46.0
     },
     "trained_on": {
      "d0": 10,
      "d1": 10,
      "d2": 10,
      "d3": 10,
      "d4": 10,
      "d5": 10
     },
     "policy": "fixed"
    }
    "#);
}

#[test]
fn a_tree_is_explained_by_its_rules() {
    let sandbox = sandbox();
    sandbox.bdl("portfolio train runs.csv --features features.csv --method tree:presolve=0.1 --out p.json").success();
    assert_snapshot!(sandbox.bdl("portfolio explain p.json").success(), @"
    A schedule per task, for coverage within 100 s, learned by
    tree:label=solved,depth=3,weights=domains,presolve=0.1,backups=0 from 60 tasks in 6 domains.

    General schedule
      planner  seconds  when
    ──────────────────────────────────────────────────────────────────────
      quick       1.22  █·················································
      narrow      98.8  ·█████████████████████████████████████████████████
    For tasks about which the model can say nothing.

    Schedule for each pick
      pick    seconds in all
    ────────────────────────────
      narrow  quick 1, narrow 99
      wide    quick 1, wide 99

    Rules
      pick    if
    ─────────────────────
      narrow  width <= 11
      wide    width > 11

    Features that matter
      feature     %
    ───────────────
      width    75.4
      size     24.6
    Percent of what the model goes by.
    ");
    assert_snapshot!(sandbox.bdl("portfolio explain p.json d2:p7 --features features.csv").success(), @"
    The tree picks `wide`, since width > 11.

    Schedule
      planner  seconds  when
    ──────────────────────────────────────────────────────────────────────
      quick          1  █·················································
      wide          99  ·█████████████████████████████████████████████████

    Planners
      planner  share of the votes
    ─────────────────────────────
      wide                      1
      narrow                    0
      quick                     0

    Features behind the choice
      feature  lead
    ───────────────
      width       2
    What the first planner's lead over the second would lose, if the feature had its median in training.
    ");
}

#[test]
fn a_linear_model_is_explained_by_its_weights() {
    let sandbox = sandbox();
    sandbox
        .bdl("portfolio train runs.csv --features features.csv --method lasso --out p.json")
        .success();
    let overview = sandbox.bdl("portfolio explain p.json --json").json();
    let largest = |planner: &str| &overview["weights"][planner][0];
    assert_eq!(
        (&largest("wide")["name"], &largest("quick")["name"]),
        (&"width".into(), &"size".into())
    );
    assert!(
        largest("wide")["value"].as_f64() > Some(0.4)
            && largest("narrow")["value"].as_f64() < Some(-0.4)
    );
    assert_eq!(overview["importance"][0]["name"], "width");
}

#[test]
fn a_domain_has_its_schedule_and_an_unseen_one_a_warning() {
    let sandbox = sandbox();
    sandbox.bdl("portfolio train runs.csv --method asap --out p.json").success();
    let first = |task| {
        sandbox.bdl(&format!("portfolio explain p.json {task} --json")).json()["schedule"][0]["planner"].clone()
    };
    assert_eq!([first("d2"), first("d5:p1"), first("d0")], ["wide", "wide", "narrow"]);
    assert_snapshot!(sandbox.bdl("portfolio explain p.json other").stderr, @"warning: the training had no task of the domain `other`");
}

#[test]
fn features_come_from_task_files_in_training_and_in_use() {
    let sandbox = Sandbox::new();
    let mut runs = "task,small,large\n".to_owned();
    for n in (2..=12).chain([60]) {
        let folder = if n == 60 { "new" } else { "tasks/gripper" };
        sandbox.write(format!("{folder}/domain.pddl"), "");
        let task = sandbox
            .bdl(&format!("generate gripper n={n} --domain-file {folder}/domain.pddl"))
            .success();
        sandbox.write(format!("{folder}/p{n}.pddl"), task);
    }
    (2..=12).for_each(|n| {
        runs += &format!("gripper:p{n}.pddl,{}\n", if n < 7 { "9,-" } else { "-,9" })
    });
    sandbox.write("runs.csv", runs);
    sandbox
        .bdl("portfolio train runs.csv --time-limit 10 --benchmarks tasks --out p.json")
        .success();
    for (task, planner) in [("p2", "small"), ("p12", "large")] {
        let choice = sandbox
            .bdl(&format!("portfolio explain p.json tasks/gripper/{task}.pddl --json"))
            .json();
        assert_eq!(
            (&choice["schedule"][0]["planner"], &choice["warnings"][0]),
            (&planner.into(), &().into())
        );
    }
    let stranger = sandbox.bdl("portfolio explain p.json new/domain.pddl new/p60.pddl");
    assert!(stranger.stderr.contains("lies outside what the training saw"), "{stranger:?}");
    assert!(stranger.success().contains("general schedule"));
}

#[test]
fn a_file_of_another_version_or_with_a_flaw_is_refused() {
    let sandbox = sandbox();
    sandbox.bdl("portfolio train runs.csv --out p.json").success();
    let good = sandbox.read("p.json");
    let refusal = |old, new| {
        assert!(good.contains(old));
        sandbox
            .write("bad.json", good.replacen(old, new, 1))
            .bdl("portfolio explain bad.json")
            .refusal()
    };
    let edits = [
        ("\"version\": 1", "\"version\": 2, \"cores\": 4"),
        ("\"seconds\":", "\"seconds\":-"),
        ("\"time_limit\": 100.0", "\"time_limit\": 10"),
        ("\"coverage\"", "\"luck\""),
    ];
    assert_snapshot!(edits.map(|(old, new)| refusal(old, new)).concat(), @r#"
    error: this portfolio has version 2, and this bdl reads 1
     --> bad.json:2:2
      |
    2 |  "version": 2, "cores": 4,
      |  ^^^^^^^^^
      |
      = help: make it again with `bdl portfolio train`, or use the bdl that wrote it
    error: bad.json is no valid portfolio: a schedule or a slice is empty
    error: bad.json is no valid portfolio: a schedule takes 100 s, which is over the time limit
    error: cannot read the portfolio: unknown variant `luck`, expected one of `coverage`, `time`, `quality` at line 4 column 17
     --> bad.json:4:17
      |
    4 |  "target": "luck",
      |                 ^
      |
      = help: `bdl portfolio train` writes portfolio files
    "#);
}

#[test]
fn bad_requests_are_refused_and_lose_nothing() {
    let sandbox = sandbox();
    let before = sandbox.read("features.csv");
    let flags = [
        "--out features.csv --features features.csv",
        "--out p.json --method gredy",
        "--out p.json --method forest",
        "--out p.json --method lasso:alpha=-1",
        "--out p.json --method greedy:depth=2",
        "--out p.json --method greedy --scope task",
    ];
    let refusals =
        flags.map(|flags| sandbox.bdl(&format!("portfolio train runs.csv {flags}")).refusal());
    assert_snapshot!(refusals.concat(), @"
    error: will not replace `features.csv`: it is one of the inputs
    help: write somewhere else, or add --force
    error: unknown method `gredy`
    help: did you mean `greedy`?
    error: `forest` chooses by a task's features, and there are none
    help: give a table of them with --features, or the task files with --benchmarks
    error: `alpha` takes a number from 0 to 1000000, not `-1`
    error: `greedy` has no setting `depth`; it has weights
    error: the scope of `greedy` is `all` or `domain`, not `task`
    ");
    assert!(sandbox.read("features.csv") == before && !sandbox.path("p.json").exists());
}
