//! The presets, on the real planners where those can be installed, and Lab on our results.

use serde_json::Value;

use super::bench::{Bench, column, problem};
use crate::sandbox::{BDL, val_accepts};

#[test]
#[ignore = "needs Fast Downward, SymK, LAPKT and VAL"]
fn every_preset_solves_a_task() {
    let bench = Bench::new(1);
    let presets = "fd:blind fd:lmcut fd:ipdb fd:merge-and-shrink fd:gbfs-ff fd:lama-first fd:lama \
        fd:seq-opt-lmcut fd:astar(hmax()) lapkt:bfws symk";
    let flags: String = presets.split(' ').map(|preset| format!(" --planner '{preset}'")).collect();
    for run in bench.experiment(&flags) {
        assert_eq!((&run["outcome"], &run["cost"]), (&"solved".into(), &1.0.into()), "{run}");
        assert!(run["expansions"].is_u64() || run["algorithm"] == "symk", "{run}");
        let plan = format!("exp/{}.plan", run["run_dir"].as_str().unwrap());
        let [domain, problem, plan] =
            ["suite/lamps/domain.pddl", "suite/lamps/p1.pddl", &plan].map(|it| bench.path(it));
        assert!(val_accepts(&domain, &problem, &plan));
    }
    assert_eq!(
        bench.bdl(&format!("run suite --out exp --dry-run --json {flags}")).json()["to_make"],
        0
    );
}

#[test]
#[ignore = "needs Fast Downward and LAPKT"]
fn presets_tell_their_failures_apart() {
    let bench = Bench::new(0);
    bench.write("suite/lamps/p1.pddl", problem(1, "(and (on a) (off a))"));
    let runs = bench
        .experiment("--planner fd:blind --planner lapkt:bfws --planner 'fd:astar(nonsense())'");
    assert_eq!(column(&runs, "outcome"), "unsolvable gave-up crashed");

    bench.bdl("generate gripper n=40 --force --domain-file suite/lamps/domain.pddl").success();
    bench.write("suite/lamps/p1.pddl", bench.bdl("generate gripper n=40").success());
    assert_eq!(
        column(
            &bench.experiment("--planner fd:blind --time-limit 0.5s --wall-limit 5m"),
            "outcome"
        ),
        "out-of-time"
    );
    assert_eq!(
        column(&bench.experiment("--planner fd:blind --memory-limit 60M"), "outcome"),
        "out-of-memory"
    );
    assert_eq!(bench.processes(), []);
}

/// Apptainer itself does not run where we test.
#[test]
fn an_image_is_called_by_the_ipc_convention() {
    let bench = Bench::new(1);
    bench.write("planner.sif", "first").configure("[presets]\napptainer = './stand-in'");
    bench.write(
        "stand-in.sh",
        "#!/bin/sh\necho \"$*\" | sed \"s|$PWD|PWD|g\"; ls; echo '(switch-on a)' > \"$8\"",
    );
    bench.run(bench.command("install").args(["stand-in.sh", "stand-in"])).success();
    assert_eq!(column(&bench.experiment("--planner apptainer:planner.sif"), "outcome"), "solved");
    let call = format!(
        "run -C -H PWD {} PWD/domain.pddl PWD/problem.pddl PWD/sas_plan",
        bench.path("planner.sif").display()
    );
    assert_eq!(
        bench.read("exp/runs/apptainer:planner.sif/lamps/p1.pddl.log"),
        call + "\ndomain.pddl\nproblem.pddl\n"
    );

    let to_make = || {
        bench.bdl("run suite --planner apptainer:planner.sif --out exp --dry-run --json").json()["to_make"].take()
    };
    assert_eq!(to_make(), 0);
    bench.write("planner.sif", "other");
    assert_eq!(to_make(), 1);

    bench.write(
        "stand-in",
        format!("#!/bin/sh\necho rebuilt > '{}'", bench.path("planner.sif").display()),
    );
    let refusal = bench.bdl("run suite --planner apptainer:planner.sif --out exp").refusal();
    assert!(refusal.contains("planner.sif` changed while"), "{refusal}");
}

#[test]
fn what_is_not_installed_comes_with_advice() {
    let bench = Bench::new(1);
    let bare = |arguments| bench.run(bench.marked(BDL, arguments).env("PATH", ""));
    let planners = bare("planners --json").json();
    let problem = |name: &str| {
        &planners.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["problem"]
    };
    assert_eq!(problem("lmcut"), &Value::Null);
    assert!(problem("symk").as_str().unwrap().contains("pip install up-symk"));
    insta::assert_snapshot!(bare("run suite --planner fd:lmcut --out exp").refusal(), @r#"
    error: planner `fd:lmcut`: Fast Downward is not installed
    help: run `pip install up-fast-downward`, or set `fd = "PATH/fast-downward.py"` under [presets] in bdl.toml
    "#);
    insta::assert_snapshot!(bare("run suite --planner lmcut --out exp --slurm").refusal(), @"
    error: Slurm's commands are not on the PATH
    help: use --slurm on a login node of a cluster
    ");
}

#[test]
#[ignore = "needs Lab"]
fn lab_shows_the_same_coverage() {
    let bench = Bench::new(3);
    bench.planner("some", "grep -q spare-2 problem.pddl && exit 1; solve", "");
    bench.experiment("--planner lmcut --planner some --repetitions 2");
    let report = "from downward.reports.absolute import AbsoluteReport
AbsoluteReport(attributes=['coverage', 'cost', 'planner_time', 'error'], format='txt')('exp', 'report.txt')";
    bench.run(bench.command("python3").args(["-c", report])).success();
    let report = bench.read("report.txt");
    let row = report
        .lines()
        .find(|line| line.contains("coverage - Sum"))
        .unwrap_or_else(|| panic!("{report}"));
    let counts: Vec<_> =
        row.split(|char: char| !char.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    assert_eq!(counts, ["3", "3", "2", "2"], "{row}");
}
