//! Every alias of Fast Downward's driver works, and every ending of a preset has its outcome.

use itertools::Itertools;

use super::bench::{Bench, column, problem};

#[test]
#[ignore = "needs Fast Downward"]
fn every_alias_solves_a_task_also_under_a_short_limit() {
    let bench = Bench::new(1);
    let refusal = bench.bdl("run suite --out exp --planner fd:no-such-thing").refusal();
    let aliases = refusal.split_once("it has ").unwrap().1.trim().split(", ").collect_vec();
    assert!(aliases.contains(&"seq-sat-fdss-2023") && aliases.contains(&"seq-opt-fdss-1"));
    let flags = aliases.iter().map(|alias| format!("--planner fd:{alias}")).join(" ");
    for run in bench.experiment(&format!("{flags} --time-limit 2s --wall-limit 5m")) {
        assert_eq!(run["cost"], 1.0, "{run}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_forks_own_aliases_work_and_only_its_portfolios_get_limits() {
    let bench = Bench::new(1);
    let driver = "import sys\nprint('quick\\nour-mix' if '--show-aliases' in sys.argv else ' '.join(sys.argv[3:-2]))";
    bench.write("fork/fast-downward.py", driver).write("fork/driver/portfolios/our_mix.py", "");
    bench.write("fork/builds/release/bin/downward", "").configure("presets.fd = 'fork'");
    bench.experiment("--planner fd:quick --planner fd:our-mix --time-limit 1m --memory-limit 1G");
    assert_eq!(
        ["quick", "our-mix"].map(|it| bench.read(format!("exp/runs/fd:{it}/lamps/p1.pddl.log"))),
        [
            "--alias quick\n",
            "--overall-time-limit 60 --overall-memory-limit 992M --alias our-mix\n"
        ]
    );
    assert!(
        bench.bdl("run suite --out exp --planner fd:our-mx").refusal().contains("mean `our-mix`?")
    );
}

#[test]
#[ignore = "needs Python"]
fn every_exit_code_of_the_driver_has_its_outcome() {
    let bench = Bench::new(1);
    bench.write("driver.sh", "#!/bin/sh\nexit $(echo \"$6\" | tr -dc 0-9)\n");
    bench.run(bench.command("install").args(["driver.sh", "driver"])).success();
    bench.configure("presets.fd = './driver'");
    let table: [(&str, &[u8]); 6] = [
        ("unsolvable", &[10, 11]),
        ("gave-up", &[0, 12, 13]),
        ("out-of-memory", &[20, 22]),
        ("out-of-time", &[21, 23, 24]),
        ("unsupported", &[34, 37]),
        ("crashed", &[30, 31, 32, 33, 35, 36]),
    ];
    for (outcome, codes) in table {
        let flags = codes.iter().map(|code| format!("--planner 'fd:exit({code})'")).join(" ");
        assert_eq!(
            column(&bench.experiment(&flags), "outcome"),
            vec![outcome; codes.len()].join(" ")
        );
    }
}

#[test]
#[ignore = "needs SymK and LAPKT"]
fn a_proof_that_there_is_no_plan_is_told_from_giving_up() {
    let bench = Bench::new(0);
    bench.write("suite/lamps/p1.pddl", problem(1, "(on spare-1)"));
    let flags = "--planner symk --planner 'symk:sym_fw()' --planner 'symk:sym_bd(bound=1)' --planner lapkt:bfws";
    assert_eq!(
        column(&bench.experiment(flags), "outcome"),
        "unsolvable unsolvable gave-up unsolvable"
    );
}
