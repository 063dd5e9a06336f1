//! Task lists, maps and tables of features, as people write them.

use insta::assert_snapshot;
use itertools::Itertools;

use super::sandbox;

#[test]
fn a_list_may_spell_its_tasks_in_any_usual_way() {
    let sandbox = sandbox();
    sandbox.write("test.txt", "\u{feff}# held out\r\nd0 p1\r\n\r\nd1:p2.pddl\r\nd2/p3  # small\r\n\"d3\";\"p4\"\r\nd9 p1\r\n");
    let output = sandbox.bdl("portfolio evaluate runs.csv --test test.txt --json");
    assert_snapshot!(output.stderr, @"warning: the results have no task for 1 line of test.txt, such as `d9:p1`");
    assert_eq!(output.json()["tasks"], 4);
}

#[test]
fn a_spreadsheet_gives_the_same_portfolio_as_the_clean_table() {
    let sandbox = sandbox();
    let saved = |line: &str| {
        let [domain, problem, width, size] = line.split(',').collect_array().unwrap();
        let decimals = if width == "width" { "" } else { ",0" };
        format!("{size};{problem};checked;{width}{decimals};{domain}\r\n")
    };
    sandbox.write(
        "saved.csv",
        format!("Features\r\n\r\n{}", sandbox.read("features.csv").lines().map(saved).join("")),
    );
    sandbox.write("test.txt", "d0 p1\n").write("test.csv", "problem,why,domain\np1,too easy,d0\n");
    let [clean, saved] =
        [("features.csv", "test.txt"), ("saved.csv", "test.csv")].map(|(features, test)| {
            sandbox
                .bdl(&format!(
                    "portfolio train runs.csv --features {features} --test {test} --out p.json"
                ))
                .success();
            sandbox.read("p.json")
        });
    assert_eq!(clean, saved);
}

#[test]
fn a_map_regroups_tasks_and_leaves_out_the_rest() {
    let sandbox = sandbox();
    let rows = (0..5)
        .cartesian_product(1..=10)
        .map(|(domain, size)| format!("d{domain},p{size},f{}\n", domain / 2));
    sandbox.write("map.csv", format!("domain,problem,family\n{}", rows.format("")));
    let output = sandbox
        .bdl("portfolio evaluate runs.csv --task-map map.csv --features features.csv --json");
    assert_snapshot!(output.stderr, @"note: left out, as not in map.csv: 10 tasks, such as `d5:p1.pddl`");
    let found = output.json();
    assert_eq!([&found["tasks"], &found["domains"], &found["folds"]], [50, 3, 3]);
}

#[test]
fn both_spellings_of_an_accent_name_one_family() {
    let sandbox = sandbox();
    let family = |size: usize| ["d\u{e9}pots", "de\u{301}pots", "grid"][size % 3];
    let rows = (1..=10).map(|size| format!("d0,p{size},{}\n", family(size)));
    sandbox.write("map.csv", format!("domain,problem,family\n{}", rows.format("")));
    let found = sandbox.bdl("portfolio evaluate runs.csv --task-map map.csv --json").json();
    assert_eq!([&found["tasks"], &found["domains"]], [10, 2]);
}

#[test]
fn a_run_that_was_not_made_counts_against_nobody() {
    let sandbox = sandbox();
    sandbox
        .write("runs.csv", sandbox.read("runs.csv").replace("d0,p9.pddl,narrow,1,72,10,100\n", ""));
    let output = sandbox.bdl("portfolio evaluate runs.csv --json");
    assert_snapshot!(output.stderr, @"note: left out, as not run by every planner: 1 task, such as `d0:p9.pddl`");
    let found = output.json();
    assert_eq!([&found["tasks"], &found["methods"]["oracle"]["solved"]], [59, 59]);
}

#[test]
fn a_shorter_limit_makes_a_shorter_schedule() {
    let trained = sandbox()
        .bdl("portfolio train runs.csv --time-limit 40 --method single-best --out p.json --json")
        .json();
    assert_eq!(
        (trained["schedule"][0]["seconds"].as_f64(), trained["solved"].as_u64()),
        (Some(40.0), Some(20))
    );
}

#[test]
fn doubtful_files_are_refused_with_their_cause() {
    let sandbox = sandbox();
    let cases = [
        ("--test x", "p1\n"),
        ("--test x", "blocks p1\n"),
        ("--test x --train x", "d0 p1\n"),
        ("--features x", "task,width\nd0:p1,2\nd0:p2,broad\n"),
        ("--features x", "task,width\nd0:p1,2\nd0:p1,3\n"),
        ("--features x", "task,width,width\nd0:p1,2,3\n"),
        ("--task-map x", "task,group\nd0:p1,a\n"),
        ("--domain-folds 7", ""),
    ];
    let refusal = |(flags, text)| {
        sandbox.write("x", text).bdl(&format!("portfolio evaluate runs.csv {flags}")).refusal()
    };
    assert_snapshot!(cases.map(refusal).concat(), @"
    error: in x, `p1` could be one of several tasks
    help: give its domain too
    error: x has none of the results' tasks
    help: the results have names like `d0:p1.pddl`
    error: `d0:p1.pddl` is listed for both training and testing
    error: under `width`, `broad` is not a number
     --> x:3:1
      |
    3 | d0:p2,broad
      | ^^^^^^^^^^^
    error: in x, `d0:p1` has two entries that differ
    error: x: two columns are named `width`
    error: no column is named `family` or `domain`
     --> x:1:1
      |
    1 | task,group
      | ^^^^^^^^^^
      |
      = help: name the column of domains with --domain-column
    error: 7 folds need as many domains, and there are 6
    help: choose other folds, or give the tasks domains with --task-map or --domain-from
    ");
}
