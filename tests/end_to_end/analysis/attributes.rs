//! Any attribute: its tables, its plot and its verdict, and that the tables are Lab's.

use insta::assert_snapshot;
use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::with_runs;
use crate::sandbox::Sandbox;

/// Small enough to check by hand. `b` is stopped on `tpp:p2`, and sees nothing on `grid:p2`.
const COUNTS: &str = "\
domain,problem,algorithm,outcome,time,pruned,seen,Memory (KB)
grid,p1,a,solved,1,1,2,100
grid,p1,b,solved,2,1,4,400
grid,p2,a,solved,1,3,4,100
grid,p2,b,solved,8,0,0,100
grid,p3,a,solved,9,1,1,1000
grid,p3,b,solved,3,1,2,2000
tpp,p1,a,solved,1,1,10,10
tpp,p1,b,solved,1,9,10,40
tpp,p2,a,solved,5,1,5,50
tpp,p2,b,timeout,,7,8,9000
";

const SHARE: &str =
    "[attributes.share]\nvalue = 'pruned / seen'\naggregate = 'mean'\nbetter = 'higher'\n";

#[test]
fn a_derived_attribute_says_which_tasks_it_rests_on() {
    let sandbox = with_runs(COUNTS);
    sandbox.write("bdl.toml", SHARE);
    let only = "summary,share,share-tasks,share-verdicts,share-scatter";
    assert_snapshot!(
        sandbox.bdl(&format!("report runs.csv --attribute share --only {only}")).success()
    );
}

#[test]
fn an_attribute_carries_its_aggregate_and_its_tasks() {
    let sandbox = with_runs(COUNTS);
    for (declaration, total) in [
        ("from = ['absent', 'memory_kb']", "4,1210,2540"),
        ("value = 'memory_kb'\nover = 'common'", "5,1260,11540"),
        ("value = 'memory_kb'\naggregate = 'median'", "4,100,250"),
        ("value = 'memory_kb'\naggregate = 'max'", "4,1000,2000"),
        ("value = 'if coverage == 1 then time else 10 * time_limit'\nover = 'all'", "5,17,114"),
        ("value = 'share >= 0.5'\naggregate = 'percent'", "3,50,75"),
    ] {
        sandbox.write("bdl.toml", format!("{SHARE}[attributes.it]\n{declaration}"));
        let table =
            sandbox.bdl("report runs.csv --time-limit 10 --attribute it --format csv").success();
        assert!(table.ends_with(&format!("Total,{total}\n")), "{declaration}\n{table}");
    }
    // What a run has counted after the cut-off is gone with it.
    let early = sandbox.bdl("report runs.csv --attribute seen --cut-off 2s --format csv").success();
    assert!(early.ends_with("Total,2,12,14\n"), "{early}");
}

#[test]
fn an_unsolved_run_lies_on_the_border_and_has_no_value() {
    let points =
        with_runs(COUNTS).bdl("report runs.csv --attribute seen --only seen-scatter --format csv");
    assert!(
        points.success().ends_with("seen,tpp,dots,10,10,tpp:p1\nseen,tpp,unsolved,5,,tpp:p2\n")
    );
}

#[test]
fn compare_has_a_verdict_on_it_and_names_the_tasks_won_and_lost() {
    let mut runs =
        "problem,algorithm,coverage,time,cut,memory\nwon,a,1,1,1,1\nwon,b,0,,,\n".to_owned();
    for task in 1..=8 {
        runs += &format!("p{task},a,1,1,{task},{task}\np{task},b,1,1,{},{}\n", task + 2, 4 * task);
    }
    let sandbox = with_runs(&runs);
    sandbox.write("bdl.toml", "attributes.cut = { better = 'higher', scale = 'linear' }");
    let compare = |flags| sandbox.bdl(&format!("compare runs.csv --attribute memory,cut {flags}"));
    let json = compare("--json").json();
    let [memory, cut] = [0, 1].map(|index| &json["attributes"][index]);
    assert_eq!([&memory["verdict"], &cut["verdict"]], ["a", "b"]);
    assert!((memory["b_over_a"]["value"].as_f64().unwrap() - 4.0).abs() < 1e-9);
    assert_eq!((&cut["b_minus_a"]["value"], &cut["unpaired"]), (&json!(2.0), &json!([1, 0])));
    assert_eq!((&json["won"], &json["lost"]), (&json!(["tasks:won"]), &json!([])));
    let text = compare("").success();
    assert!(text.starts_with("a does better in memory, but b does better in cut."), "{text}");
    assert!(text.contains("Won and lost: Only a solves tasks:won."), "{text}");
}

#[test]
fn mistakes_are_named() {
    let sandbox = with_runs(COUNTS);
    for (declarations, cause) in [
        ("a.value = 'prunde / seen'", "did you mean `pruned`?"),
        ("a.value = 'pruned /'", "expected an expression"),
        ("a.value = 'b + 1'\nb.value = 'a'", "defined in terms of itself"),
        ("a.agregate = 'sum'", "did you mean `aggregate`?"),
        ("a.aggregate = 'geomean'", "unknown value `geomean`"),
        ("a = { value = '1 - seen', aggregate = 'geometric-mean' }", "has no geometric mean"),
        ("a.from = ['domain']", "`grid` is not a number"),
    ] {
        sandbox.write("bdl.toml", format!("[attributes]\n{declarations}"));
        let refusal = sandbox.bdl("report runs.csv --attribute a").refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

/// Runs as Lab's parsers for Fast Downward leave them, in domains of different sizes.
fn properties() -> Value {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let mut runs = serde_json::Map::new();
    for (domain, task, algorithm) in iproduct!(1..=4, 1..=20, ["base", "mine", "other"]) {
        let mut draw = |most: f64| random.random_range(0.0..most.ln()).exp();
        let (solved, seconds) = (draw(100.0) < 40.0, draw(1000.0));
        let id = [algorithm.to_owned(), format!("domain{domain}"), format!("p{task}.pddl")];
        let mut run = json!({
            "id": id, "algorithm": id[0], "domain": id[1], "problem": id[2], "coverage": u8::from(solved),
            "error": if solved { "success" } else { "search-out-of-time" },
            "initial_h_value": draw(50.0) as u64, "translator_operators": draw(1e5) as u64,
            "score_total_time": if solved { 1.0 / draw(9.0) } else { 0.0 },
        });
        let counts = ["cost", "expansions", "generated", "memory", "expansions_until_last_jump"];
        for name in counts.into_iter().filter(|_| solved) {
            run[name] = json!(draw(1e9) as u64);
            (run["total_time"], run["search_time"]) = (json!(seconds), json!(seconds / 3.0));
        }
        runs.extend((task <= 5 * domain).then(|| (id.join("-"), run)));
    }
    runs.into()
}

#[test]
#[ignore = "needs Lab"]
fn the_tables_equal_those_of_labs_absolute_report() {
    const ATTRIBUTES: &str = "coverage,cost,expansions,generated,memory,expansions_until_last_jump,\
        search_time,total_time,initial_h_value,translator_operators,score_total_time,rate";
    let sandbox = Sandbox::new();
    sandbox.write("exp-eval/properties", properties().to_string());
    sandbox.write(
        "bdl.toml",
        "attributes.rate = { value = 'expansions / search_time', aggregate = 'mean' }",
    );
    let mut python = sandbox.command("python3");
    sandbox.run(python.args(["-c", include_str!("lab_tables.py"), ATTRIBUTES])).success();
    let theirs = sandbox.read_json("lab.json");
    let ours = sandbox.bdl(&format!("report exp-eval --attribute {ATTRIBUTES} --json")).json();

    let mut compared = 0;
    for (name, ending) in iproduct!(ATTRIBUTES.split(','), ["", "-tasks"]) {
        let name = format!("{name}{ending}");
        let table = &ours["tables"][&name];
        let (columns, rows) =
            (table["columns"].as_array().unwrap(), table["rows"].as_array().unwrap());
        let row_of = |key: &str| {
            let is_it = |row: &&Value| match key.split_once(':') {
                Some((domain, task)) => row[0] == domain && row[1] == task,
                None if key == "last" => row[0] == "Domains alike" || row[0] == "Total",
                None => row[0] == key,
            };
            rows.iter().find(is_it).unwrap()
        };
        for (key, figures) in theirs[&name].as_object().unwrap() {
            for (planner, figure) in figures.as_object().unwrap() {
                let (column, _) =
                    columns.iter().find_position(|it| *it == planner.as_str()).unwrap();
                let (ours, labs) = (row_of(key)[column].as_f64(), figure.as_f64());
                let is_close = ours.zip(labs).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * b.abs());
                assert!(is_close || ours == labs, "{name} {key} {planner}: {ours:?}, not {labs:?}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 12 * 3 * (4 + 1 + 50));
}
