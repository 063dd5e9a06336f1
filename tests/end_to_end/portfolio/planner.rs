//! A portfolio file as a `--planner`.

use insta::assert_snapshot;

use super::schedule;
use crate::experiments::bench::{Bench, DOMAIN, column, problem};

#[test]
fn its_runs_are_kept_until_it_or_a_member_changes() {
    let bench = Bench::new(1);
    bench.planner("quits", "exit 0", "files = []").planner("good", "solve 2", "files = []");
    schedule(&bench, &[("quits", 1.0), ("good", 1.0)]);
    let starts = |flags: &str| {
        let before = bench.starts();
        let runs = bench.experiment(&format!("--planner p.json{flags}"));
        (bench.starts() - before, column(&runs, "cost"))
    };
    assert_eq!([starts(""), starts("")], [(2, "2.0".into()), (0, "2.0".into())]);
    assert_eq!([starts(" --time-limit 9s").0, starts(":mode=round-robin").0], [2, 2]);
    bench.script("good", "solve 1");
    assert_eq!(starts(""), (2, "1.0".into()));
    schedule(&bench, &[("good", 1.0)]);
    assert_eq!([starts("").0, starts("").0], [1, 0]);

    // Neither a member that may call anything, nor one that may have been unlucky, is trusted.
    bench.planner("script", "solve", "").planner("crash", "exit 1", "files = []");
    schedule(&bench, &[("script", 1.0)]);
    assert_eq!(starts("").0, 1);
    assert!(bench.bdl("run suite --out exp --planner p.json").refusal().contains("--reuse p.json"));
    schedule(&bench, &[("crash", 1.0)]);
    assert_eq!([starts("").0, starts("").0], [1, 1]);
}

#[test]
fn the_runs_limits_are_shared_out_and_all_members_are_counted() {
    let bench = Bench::new(1);
    bench.planner("spin", "setsid sh -c 'while :; do :; done' & wait", "");
    // Memory is sampled, so on a busy machine gigabytes per second could pass both limits at once.
    bench.planner("hog", "while head -c 4M /dev/zero; do sleep 0.01; done | tail", "");
    bench.planner("slow", "echo working; burn 100; solve", "");
    // The file's own limit is far longer.
    schedule(&bench, &[("spin", 10.0), ("hog", 300.0), ("slow", 100.0)]);
    let runs =
        bench.experiment("--planner p.json --time-limit 4.1s --wall-limit 5m --memory-limit 200M");
    let [all, members] = ["cpu_time", "members_time"].map(|name| runs[0][name].as_f64().unwrap());
    assert!(runs[0]["outcome"] == "solved" && (0.19..all).contains(&members), "{runs:?}");
    assert!(bench.read("exp/runs/p.json/lamps/p1.pddl.log").contains("working\n== slow: solved"));

    schedule(&bench, &[("spin", 1.0), ("slow", 1.0)]);
    let modes = "--planner p.json --planner p.json:mode=round-robin --planner p.json:cores=2";
    let runs = bench.experiment(&format!("{modes} --time-limit 0.1s --wall-limit 5m"));
    assert_eq!(column(&runs, "outcome"), "out-of-time out-of-time out-of-time");
    assert_eq!(bench.processes(), []);
}

#[test]
fn for_quality_it_is_an_anytime_planner() {
    let bench = Bench::new(1);
    bench.planner("dear", "solve 3", "").planner("cheap", "solve 2", "");
    schedule(&bench, &[("dear", 1.0), ("cheap", 1.0), ("lmcut", 1.0)]);
    bench.write("p.json", bench.read("p.json").replacen('{', r#"{"target": "quality","#, 1));
    let runs = bench.experiment("--planner p.json");
    assert_eq!([column(&runs, "cost:all"), column(&runs, "optimal")], ["[3.0,2.0,1.0]", "null"]);
}

#[test]
fn a_schedule_per_domain_goes_by_the_folder_even_for_equal_tasks() {
    let bench = Bench::new(1);
    bench
        .write("suite/other/domain.pddl", DOMAIN)
        .write("suite/other/p1.pddl", problem(1, "(on a)"));
    bench.planner("one", "solve 1", "files = []").planner("two", "solve 2", "files = []");
    let table = "domain,problem,algorithm,coverage,time\n\
                 lamps,p,one,1,1\nlamps,p,two,0,\nother,p,one,0,\nother,p,two,1,1";
    bench.write("runs.csv", table);
    bench.bdl("portfolio train runs.csv --time-limit 9s --scope domain --out p.json").success();
    assert_eq!(column(&bench.experiment("--planner p.json"), "cost"), "1.0 2.0");
}

#[test]
fn it_finds_its_members_from_another_folder_or_names_the_missing_one() {
    let bench = Bench::new(1);
    bench.planner("declared", "solve 3", "").script("inline", "solve 2");
    let planners = "--planner declared --planner 'inline=sh inline.sh {plan}' --planner alias=bfws";
    bench.experiment(&format!("{planners} --time-limit 30s"));
    bench
        .bdl("portfolio train exp --method uniform --target quality --out models/p.json")
        .success();
    let run_in = |folder: &str, file: &str| {
        fs_err::create_dir_all(bench.path(folder)).unwrap();
        let arguments = format!("run ../suite --planner {file} --out exp");
        bench.run(bench.marked(crate::sandbox::BDL, &arguments).current_dir(bench.path(folder)))
    };
    run_in("elsewhere", "../models/p.json").success();
    let log = bench.read("elsewhere/exp/runs/%2E.%2Fmodels%2Fp.json/lamps/p1.pddl.log");
    assert_eq!(log.matches(": solved after").count(), 3, "{log}");

    bench.write("alone/deep/p.json", bench.read("models/p.json"));
    assert_snapshot!(run_in("alone", "deep/p.json").refusal(), @"
    error: planner `deep/p.json`: cannot use the portfolio's member `inline`: planner `inline`: cannot find the file `inline.sh`
    help: declare it in bdl.toml, or add --planner 'inline=DEFINITION'
    ");
}

#[test]
fn a_portfolio_that_is_declared_under_the_name_of_its_member_is_refused() {
    let bench = Bench::new(1);
    schedule(&bench, &[("lama", 1.0)]);
    bench.configure("[planners.lama]\nplanner = 'p.json'");
    let refusal = bench.bdl("run suite --out exp --planner lama").refusal();
    assert!(refusal.contains("`lama` is a part of itself"), "{refusal}");
}

#[test]
fn a_member_can_be_a_portfolio_but_not_the_same_one() {
    let bench = Bench::new(1);
    schedule(&bench, &[("blind", 1.0)]);
    bench.write("inner.json", bench.read("p.json"));
    schedule(&bench, &[("inner.json", 1.0)]);
    let runs = bench.experiment("--planner p.json");
    assert_eq!([column(&runs, "outcome"), column(&runs, "optimal")], ["solved", "true"]);
    schedule(&bench, &[("p.json", 1.0)]);
    let refusal =
        |planner| bench.bdl(&format!("run suite --out exp --planner {planner}")).refusal();
    assert_snapshot!(["p.json", "q.json", "inner.json:mode=fast"].map(refusal).concat(), @"
    error: planner `p.json`: cannot use the portfolio's member `p.json`: `p.json` is a part of itself
    help: declare it in bdl.toml, or add --planner 'p.json=DEFINITION'
    error: planner `q.json`: failed to open file `./q.json`: No such file or directory (os error 2)
    error: planner `inner.json:mode=fast`: in `mode=fast`: unknown variant `fast`, expected one of `sequence`, `round-robin`, `parallel`
    ");
}

#[test]
#[ignore = "needs Slurm"]
fn it_runs_on_slurm() {
    let bench = Bench::new(1);
    bench.planner("quits", "exit 0", "");
    schedule(&bench, &[("quits", 1.0), ("lmcut", 1.0)]);
    assert_eq!(
        column(&bench.experiment("--planner p.json --slurm --memory-limit 200M"), "cost"),
        "1.0"
    );
}
