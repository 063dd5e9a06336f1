//! `bdl portfolio train --method cedalion`.

use insta::assert_snapshot;
use itertools::Itertools;

use crate::experiments::bench::{Bench, column};

const TRAIN: &str = "portfolio train suite --method cedalion --planner it --out p.json \
                     --time-limit 64s --memory-limit 200M";

/// Four tasks, of which `only=N` solves the Nth and `only=[12]` two. The others solve nothing.
fn bench() -> Bench {
    let bench = Bench::new(4);
    bench.script("it", r#"grep -q "spare-$2" problem.pddl && solve; exit 0"#);
    bench.configure(
        "[planners.it]\ncommand = 'sh it.sh {plan} {kind}'\nfiles = []\n\
         options = { kind = ['none', '{only}'], only = [9, '[12]', 3, 4] }",
    );
    bench
}

#[test]
fn it_combines_configurations_and_pays_for_no_run_twice() {
    let bench = bench();
    let trained = bench.bdl(&format!("{TRAIN} --json")).json();
    assert_eq!([&trained["solved"], &trained["configurations"], &trained["reused"]], [4, 5, 0]);
    assert_eq!(trained["runs"], bench.starts());
    let members =
        trained["schedule"].as_array().unwrap().iter().map(|it| it["planner"].as_str().unwrap());
    assert_snapshot!(members.sorted().join(" "), @"it:kind={only},only=3 it:kind={only},only=4 it:kind={only},only=[12]");

    let file = bench.read("p.json");
    let again = bench.bdl(&format!("{TRAIN} --json")).json();
    assert_eq!((&again["reused"], bench.read("p.json")), (&trained["runs"], file));
    assert_eq!(column(&bench.experiment("--planner p.json"), "coverage"), "1 1 1 1");
}

#[test]
fn it_says_its_cost_first_and_refuses_what_it_cannot_do() {
    let bench = bench();
    assert_snapshot!(bench.bdl(&format!("{TRAIN} --dry-run")).stderr, @"
    configuring on 4 tasks under 64s and 200M
    this costs at most 21.3m of planner time
    ");
    bench.write("list", "p1.pddl").write("other.json", "[]");
    let commands = [
        format!("{TRAIN} --test list"),
        format!("{TRAIN} --scope task"),
        format!("{TRAIN} --budget 0.1s"),
        TRAIN.replace("--planner it", ""),
        TRAIN.replace("p.json", "other.json"),
        TRAIN.replace("cedalion", "greedy --budget 1h"),
    ];
    let refusals = commands.map(|command| bench.bdl(&command).refusal());
    let errors = refusals.iter().map(|text| &text[text.find("error").unwrap()..]);
    assert_snapshot!(errors.collect::<String>(), @"
    error: cedalion reads no results to choose from
    help: name just the training tasks, as for `bdl run`
    error: the scope of `cedalion` is `all` or `domain`, not `task`
    error: no configuration that was tried solves any task
    help: give easier tasks, or more --time-limit or --budget
    error: `cedalion` needs a planner to configure
    help: give --planner, with `options` in bdl.toml
    error: will not replace `other.json`: it is not a portfolio
    help: write somewhere else, or add --force
    error: --budget, --slurm and --dry-run are for --method cedalion
    ");
    assert!(bench.starts() == 0 && !bench.path("p.json").exists());
}

#[test]
#[ignore = "needs Slurm"]
fn it_configures_on_slurm() {
    let trained = bench().bdl(&format!("{TRAIN} --slurm --json")).json();
    assert_eq!(trained["solved"], 4);
}
