//! The protocols, and what they print.

use insta::assert_snapshot;
use itertools::Itertools;

use super::sandbox;
use crate::sandbox::Sandbox;

#[test]
fn methods_stand_beside_the_yardsticks() {
    let command = "portfolio evaluate runs.csv --features features.csv --method tree --method greedy --smallest-set";
    assert_snapshot!(sandbox().bdl(command).success(), @"
    The default method, neighbours:trees=30, solves 60 of 60 tasks in 6 domains.

    Protocol: leaving out one domain at a time; 100 s for each task.

    Methods
      method       kind         solved      %    95% interval       over single best  PAR10
    ───────────────────────────────────────────────────────────────────────────────────────
      default      schedule         60  100.0   54.1 to 100.0  +33.3 (-20.9 to 87.5)   40.9
      tree         single pick      60  100.0   54.1 to 100.0  +33.3 (-20.9 to 87.5)     44
      greedy       schedule         46   76.7   38.7 to 100.0   +10.0 (-6.3 to 26.3)    260
      single-best  single pick      40   66.7   12.5 to 100.0                           363
      uniform      schedule         24   40.0    40.0 to 40.0  -26.7 (-80.9 to 27.5)    612
      hindsight    bound            46   76.7   38.7 to 100.0   +10.0 (-6.3 to 26.3)    260
      oracle       bound            60  100.0  100.0 to 100.0  +33.3 (-20.9 to 87.5)   39.5
    Simulated from recorded runs; time for features is not charged. A schedule runs several planners on
    a task and a single pick runs one, so the two are not like for like. Intervals are for other
    domains. `hindsight` is the best static schedule for the tested tasks themselves, and `oracle` picks
    each task's best planner.

    What each planner adds
      planner  alone  marginal  Shapley
    ───────────────────────────────────
      narrow      40        28       34
      wide        20        14       17
      quick       18         0        9
    On the tested tasks. `marginal` is what the oracle would lose without the planner. The Shapley
    values share out the oracle's score, so planners that are alike do not hide each other.

    The smallest training set: 2 tasks
      task
    ─────────────
      d0:p10.pddl
      d2:p1.pddl
    They give the same optimal schedule for coverage as all 60 training tasks. No smaller set forces it.
    ");
}

#[test]
fn every_method_runs_for_every_target() {
    let sandbox = sandbox();
    for target in ["coverage", "time", "quality"] {
        let command = format!(
            "portfolio evaluate runs.csv --features features.csv --method all --folds 2 --target {target} --json"
        );
        let methods = &sandbox.bdl(&command).json()["methods"];
        let score = |name: &str| methods[name]["score"].as_f64().unwrap();
        assert_eq!(methods.as_object().unwrap().len(), bdl::portfolio::METHODS.len() + 3);
        assert!(methods.as_object().unwrap().keys().all(|name| score(name) <= score("oracle")));
        assert!(score("default") > score("single-best"), "{target}");
    }
}

#[test]
fn results_on_the_test_list_do_not_reach_the_portfolio() {
    let sandbox = sandbox();
    sandbox.write("test.txt", "d4 p9\nd5 p9\nd5 p10\n");
    let is_tested =
        |line: &str| ["d4,p9.", "d5,p9.", "d5,p10."].iter().any(|task| line.starts_with(task));
    let swap =
        |line: &str| line.replace("narrow", "_").replace("wide", "narrow").replace('_', "wide");
    let runs = sandbox.read("runs.csv");
    sandbox.write(
        "swapped.csv",
        runs.lines().map(|line| if is_tested(line) { swap(line) } else { line.into() }).join("\n"),
    );
    let [honest, swapped] = ["runs.csv", "swapped.csv"].map(|runs| {
        let flags = format!("{runs} --features features.csv --test test.txt");
        sandbox.bdl(&format!("portfolio train {flags} --out p.json")).success();
        let solved =
            sandbox.bdl(&format!("portfolio evaluate {flags} --json")).json()["methods"]["default"]
                ["solved"]
                .clone();
        (sandbox.read("p.json"), solved)
    });
    assert_eq!(honest.0, swapped.0);
    assert_eq!([honest.1, swapped.1], [3, 0]);
}

#[test]
fn a_scenario_brings_its_features_and_folds() {
    let arff = |columns: &str, rows: Vec<String>| {
        let columns =
            columns.split(',').map(|name| format!("@ATTRIBUTE {name} NUMERIC\n")).join("");
        format!(
            "% A comment\n@RELATION r\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n{columns}@DATA\n{}\n",
            rows.join("\n")
        )
    };
    let (mut runs, mut features, mut folds) = (Vec::new(), Vec::new(), Vec::new());
    for task in 0..24 {
        let (name, (winner, loser)) =
            (format!("'sat/crafted/f{task}.cnf'"), if task < 12 { ("a", "b") } else { ("b", "a") });
        runs.extend([
            format!("{name},1,{winner},4000,ok"),
            format!("{name},1,{loser},5000,timeout"),
        ]);
        features.push(format!(
            "{name},1,{},{}",
            task / 12 * 50,
            if task % 5 == 0 { "?" } else { "-1e-3" }
        ));
        folds.extend([format!("{name},1,{}", task % 3 + 1), format!("{name},2,1")]);
    }
    let sandbox = Sandbox::new();
    sandbox.write("sat/description.txt", "algorithm_cutoff_time: 5000\n");
    sandbox.write("sat/algorithm_runs.arff", arff("algorithm,runtime,runstatus", runs));
    sandbox.write("sat/feature_values.arff", arff("'clause ratio',cost", features));
    sandbox.write("sat/cv.arff", arff("fold", folds));
    let found = sandbox.bdl("portfolio evaluate sat --json").json();
    assert_eq!(found["protocol"], "the scenario's own 3 folds");
    let solved = ["default", "single-best", "uniform", "hindsight"]
        .map(|name| found["methods"][name]["solved"].clone());
    assert_eq!(solved, [24, 12, 0, 12]);

    // A solution takes 4000 of the 5000 s, so it is lost where both steps together take over 1000.
    let costs = (0..24).map(|task| {
        format!("'sat/crafted/f{task}.cnf',1,600,{}", ["600", "?", "0", "0"][task % 4])
    });
    sandbox.write("sat/feature_costs.arff", arff("basic,probing", costs.collect()));
    let charged = sandbox.bdl("portfolio evaluate sat --method tree --json").json();
    assert_eq!(charged["feature_seconds"], 750.0);
    assert_eq!(charged["methods"]["tree"]["solved"], 18);
    assert_eq!(charged["methods"]["tree"]["par10"], (18.0 * 4600.0 + 6.0 * 50_000.0) / 24.0);
    for name in ["single-best", "hindsight", "oracle"] {
        assert_eq!(charged["methods"][name]["par10"], found["methods"][name]["par10"]);
    }
}

#[test]
fn the_grid_has_a_cell_for_each_label_and_model() {
    let command =
        "portfolio evaluate runs.csv --features features.csv --grid --folds 2 --only grid";
    assert_snapshot!(sandbox().bdl(command).success(), @"
    Labels and models
      label     lasso 0    0.1      1      2      5  mlp 3  mlp 5  forest   tree
    ────────────────────────────────────────────────────────────────────────────
      solved      100.0  100.0  100.0  100.0   66.7  100.0  100.0   100.0  100.0
      log-time     91.7   91.7   90.0   91.7   90.0  100.0  100.0   100.0  100.0
      time        100.0  100.0  100.0  100.0  100.0  100.0  100.0   100.0  100.0
    Percent, for single picks. The layout is that of Ferber and Seipp's poster; the models, folds and
    figures are ours. Lasso columns are headed by their penalty, and perceptrons by their layers.
    ");
}
